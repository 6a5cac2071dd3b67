"""What the page of models side by side shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise
from typing import Any

from django.db.models import Case, When
from django.http import HttpRequest
from django.urls import reverse

from analyses.fitting.comparing.change import Change
from analyses.fitting.comparing.rows import DifferentRows
from analyses.model.expressions.tree import names_in
from analyses.model.expressions.writing import typed_interaction
from analyses.models import Analysis
from analyses.options import Fields
from analyses.report.comparing.documents import as_latex, as_word_html
from analyses.report.comparing.paper import Beneath, PaperColumn, paper_table
from analyses.report.comparing.sentences import change_apa, change_reading, criteria_gaps, effect_label
from analyses.report.comparing.steps import change_steps
from analyses.report.derivation.steps import Derivation
from analyses.report.exports.scripts.recipe import EMBEDDED_CELLS
from analyses.report.prose.listings import comparison_rows
from analyses.services.access import OWNER_COOKIE, Opened, digest_of, is_preview
from analyses.services.blocks import predictors_of
from analyses.services.comparing import MAX_MODELS, Candidate, compare
from analyses.services.differences import model_in_words
from analyses.services.sharing import visible_columns
from analyses.tables.table import Kind
from analyses.text.notices import Denied, Refusal
from analyses.web.looking import ViewForm

_ANALYSES_OFFERED = 50
_PAIRS_OFFERED = 45
_PAIRS_UNFOLDED = 6
_LASTING = ("beneath", "confidence", "as")


@dataclass(frozen=True)
class Place:
    """One of the ids in the address. A model keeps its number when another is gone."""

    number: int
    id: str
    model: Candidate | None
    why_gone: str = ""  # deleted, withdrawn or not_found
    status: int = 200


def address_of(request: HttpRequest, ids: Iterable[str], name: str = "comparison", *args: Any) -> str:
    kept = {key: request.GET[key] for key in _LASTING if request.GET.get(key)}
    return reverse(name, args=args, query={"m": list(ids)} | kept)


def page_context(request: HttpRequest, places: Sequence[Place], sent: Fields | None = None) -> dict[str, Any]:
    """The page's context. `sent` is a form that was refused, to be shown again as it was filled in."""
    form, ids = ViewForm(request.GET), [place.id for place in places]
    view = form.view()
    beneath = next((each for each in Beneath if each == request.GET.get("beneath")), Beneath.ERROR)
    models = {place.number: place.model for place in places if place.model}
    pairs = [_pair(*both) for both in pairwise(models.items())]
    address = address_of(request, ids)
    context = {
        "places": [_listed(request, place, ids) for place in places],
        "address": address,
        "link": request.build_absolute_uri(address.removesuffix("&as=viewer")),
        "pairs": pairs,
        "view": view,
        "sent": sent or {},
        "has_room": len(places) < MAX_MODELS,
    }
    if not models:
        return context
    changes: list[Change | None] = [None, *(pair.get("change") for pair in pairs)]
    entries = [
        PaperColumn(n, each.fit, each.criteria, change)
        for (n, each), change in zip(models.items(), changes, strict=True)
    ]
    table = paper_table(entries, beneath, view.confidence)
    number, last = list(models.items())[-1]
    scripted = {number: each.fit for number, each in models.items() if each.fit.exact}
    return context | {
        "table": table,
        "latex": as_latex(table),
        "word_html": as_word_html(table),
        "beneath": beneath,
        "beneath_choices": list(Beneath),
        "derivation": Derivation([step for pair in pairs for step in pair.get("steps", ())]),
        "apa": " ".join(pair["apa"] for pair in pairs if pair.get("apa")),
        "addable": {"number": number, **_block(last.opened)} if last.fit.exact else None,
        "own_analyses": _own_analyses(request, ids, last.opened.analysis.source_id),
        "scripts": {kind: address_of(request, ids, f"comparison_{kind}") for kind in ("r", "python") if scripted},
        "unscripted": [number for number in models if number not in scripted],
        "data_files": {
            n: address_of(request, ids, "model_csv", n)
            for n, fit in scripted.items()
            if fit.model.n * len(fit.spec.columns) > EMBEDDED_CELLS
        },
    }


def _listed(request: HttpRequest, place: Place, ids: list[str]) -> dict[str, Any]:
    at, others = place.number - 1, [each for each in ids if each != place.id]
    return {
        "place": place,
        "options": place.model and "; ".join(model_in_words(place.model.fit)),
        "without": address_of(request, others) if others else "",
        "earlier": address_of(request, [*others[: at - 1], place.id, *others[at - 1 :]]) if at else "",
    }


def _pair(left: tuple[int, Candidate], right: tuple[int, Candidate]) -> dict[str, Any]:
    (a, first), (b, second) = left, right
    about = {"left": a, "right": b}
    try:
        change = compare(first, second)
    except Denied:
        raise
    except DifferentRows as refusal:
        return about | {"why_not": refusal.worded(f"Model {a}", f"Model {b}"), "anchor": second.opened.analysis.pk}
    except Refusal as refusal:
        return about | {"why_not": refusal.message}
    if change.first is not first.fit:
        (a, first), (b, second) = right, left
    criteria, names = (first.criteria, second.criteria), (f"Model {a}", f"Model {b}")
    return about | {
        "left": a,
        "right": b,
        "change": change,
        "reading": change_reading(change, criteria, names),
        "criteria_changes": criteria_gaps(criteria),
        "apa": change_apa(change, names),
        "steps": change_steps(change, criteria, (a, b)),
        "comparisons": change.cross_check and comparison_rows(change.cross_check),
    }


def _block(opened: Opened) -> dict[str, Any]:
    """What can be ticked: the columns that the model lacks, and interactions of those that it has."""
    fit, columns, present = opened.fit, visible_columns(opened), predictors_of(opened)
    taken = {*present.x, *names_in(fit.spec.y)}
    unused = [info for info in columns if info.name not in taken]
    crossed = set(map(frozenset, present.interactions))
    uncrossed = (pair for pair in combinations(present.bases, 2) if frozenset(pair) not in crossed)
    pairs = list(islice(uncrossed, _PAIRS_OFFERED))
    return {
        "is_owner": opened.is_owner,
        "columns": [info.name for info in unused],
        "codable": [info.name for info in unused if info.kind is Kind.NUMBER and info.name not in fit.spec.x_columns],
        "interactions": {typed_interaction(pair, columns): effect_label(fit, pair) for pair in pairs},
        "has_few_interactions": len(pairs) <= _PAIRS_UNFOLDED,
    }


def _own_analyses(request: HttpRequest, ids: list[str], source_id: str) -> list[Analysis]:
    """This browser's others: those of the same data first, and the latest first."""
    secret = None if is_preview(request) else request.COOKIES.get(OWNER_COOKIE)
    if not secret:
        return []
    owned = Analysis.objects.filter(keys__digest=digest_of(secret), source__withdrawn=False).exclude(pk__in=ids)
    return list(owned.order_by(Case(When(source=source_id, then=0), default=1), "-created_at")[:_ANALYSES_OFFERED])
