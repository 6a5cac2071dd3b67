"""Models side by side. The address holds their ids and nothing is stored, so it shows only what their links do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from analyses.models import ID_PATTERN
from analyses.options import Fields
from analyses.report.comparing.scripts import ScriptedChange, comparison_in_python, comparison_in_r
from analyses.report.exports.downloads import data_csv
from analyses.report.exports.scripts import Recipe
from analyses.services.access import browser_digest, not_found, open_analysis, remember_browser
from analyses.services.blocks import ANSWERED_WITH_A_BLOCK, add_block
from analyses.services.comparing import MAX_MODELS, Candidate, compare, room_for
from analyses.services.shared_rows import on_shared_rows
from analyses.text.notices import Denied, Option, Refusal
from analyses.views.common import answers_to, render_in_place
from analyses.views.comparing_page import Place, address_of, page_context
from analyses.web.downloads import download, download_in_parts, used_table
from analyses.web.looking import ViewForm

_SCRIPTS = {"compare.py": comparison_in_python, "compare.R": comparison_in_r}


@require_http_methods(["GET", "HEAD", "POST"])
def comparison(request: HttpRequest) -> HttpResponse:
    places = _places(request)
    if request.method != "POST":
        if not places:
            return redirect("mine")
        status = 200 if any(place.model for place in places) else places[0].status
        return render(request, "comparing/page.html", page_context(request, places), status=status)
    sent = dict(request.POST.lists())
    try:
        ids = _changed(request, places, sent)
    except Denied:
        raise
    except Refusal as refusal:
        context = page_context(request, places, sent) | {"refusal": refusal, "answers": _answers(refusal, sent)}
        return render_in_place(request, "comparing/page.html", context, refusal.status)
    return remember_browser(request, redirect(address_of(request, ids)))


def _answers(refusal: Refusal, sent: Fields) -> list[Option]:
    """The refusal's ways forward that a block can take, each sending the block again."""
    usable = [option for option in refusal.options if all(name in ANSWERED_WITH_A_BLOCK for name, _ in option.fields)]
    block = {name: values for name, values in sent.items() if name != "csrfmiddlewaretoken"}
    return answers_to(Refusal(refusal.code, refusal.message, options=tuple(usable)), block)


def _places(request: HttpRequest) -> list[Place]:
    ids = list(dict.fromkeys(request.GET.getlist("m")))
    if len(ids) > MAX_MODELS:
        raise _too_many()
    places = []
    for number, analysis_id in enumerate(ids, 1):
        try:
            places.append(Place(number, analysis_id, Candidate(open_analysis(request, analysis_id))))
        except Denied as denial:
            places.append(Place(number, analysis_id, None, denial.code, denial.status))
    return places


def _too_many() -> Refusal:
    return Refusal("too_many_values", f"Up to {MAX_MODELS} models go side by side. Take one out first.", field="other")


def _changed(request: HttpRequest, places: Sequence[Place], sent: Fields) -> list[str]:
    """Does what one of the page's forms asks, and gives the ids that the page then shows."""
    ids, digest = [place.id for place in places], browser_digest(request)
    if "share_rows_of" in sent:
        return _with_shared_rows(request, places, digest)
    if len(ids) >= MAX_MODELS:
        raise _too_many()
    if "other" in sent:
        return [*ids, _other_id(request, ids)]
    last = next((place.model for place in reversed(places) if place.model), None)
    if last is None:
        raise not_found()
    added = add_block(opened=last.opened, block=sent, owner_digest=digest).analysis.pk
    return [*(each for each in ids if each != added), added]


def _other_id(request: HttpRequest, ids: Sequence[str]) -> str:
    found = ID_PATTERN.findall(" ".join(request.POST.getlist("other")))
    if not found:
        raise Refusal("bad_option", "Choose one of your analyses, or paste the link to one.", field="other")
    if found[-1] in ids:
        raise Refusal("bad_option", "That model is in the table already.", field="other")
    try:
        return open_analysis(request, found[-1]).analysis.pk
    except Denied as denial:
        raise Refusal(denial.code, denial.message, field="other") from None


def _with_shared_rows(request: HttpRequest, places: Sequence[Place], digest: str) -> list[str]:
    models = {place.id: place.model for place in places if place.model}
    if (anchor := models.get(request.POST["share_rows_of"])) is None:
        raise Refusal("deleted", "One of these models is gone, so nothing was refitted.", field="with")
    made = on_shared_rows(list(models.values()), anchor, [digest] * len(models))
    new = {old: created for old, created in zip(models, made, strict=True) if created}
    if new:
        rows = next(iter(new.values())).fit.model.n
        messages.info(request, f"Refitted on the {rows:,} rows that they share. The earlier analyses are unchanged.")
    if any(created.fit.spec.filters != models[old].fit.spec.filters for old, created in new.items()):
        messages.info(request, "Filters leave out the other rows, so each new link also shows the filters' columns.")
    return [new[place.id].analysis.pk if place.id in new else place.id for place in places]


@require_safe
def comparison_script(request: HttpRequest, name: str) -> HttpResponse:
    confidence = ViewForm(request.GET).view_or_refusal().confidence
    models = {place.number: place.model for place in _places(request) if place.model and place.model.fit.exact}
    if not models:
        raise not_found()
    changes = []
    with room_for(*models.values()):
        for (a, one), (b, other) in pairwise(models.items()):
            try:
                change = compare(one, other)
            except Denied:
                raise
            except Refusal:
                continue
            changes.append(ScriptedChange(*((a, b) if change.first is one.fit else (b, a)), change))
        recipes = {
            number: replace(Recipe.of(model.rows.table, model.fit, confidence), data_file=f"model{number}.csv")
            for number, model in models.items()
        }
        return download(_SCRIPTS[name](recipes, changes), name)


@require_safe
def model_csv(request: HttpRequest, number: int) -> HttpResponseBase:
    """A model's data.csv, under the name by which the comparison's scripts read it."""
    model = next((place.model for place in _places(request) if place.number == number), None)
    if model is None:
        raise not_found()
    with used_table(model.opened) as table:
        return download_in_parts(data_csv(table, model.fit), f"model{number}.csv")
