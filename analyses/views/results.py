"""The permalink, and the refits that start from it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from analyses.fitting.default_row import default_values
from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.fitting.prediction import predict
from analyses.fitting.result import Fit
from analyses.options import several
from analyses.options.exclusions import runs_typed
from analyses.report.charts import chart_names
from analyses.report.prose import listings
from analyses.services.access import Opened, browser_digest, not_found, open_analysis
from analyses.services.data import room_to_describe
from analyses.services.revision import revise
from analyses.text.notices import Denied, Refusal
from analyses.views.charts import chart_page
from analyses.views.common import answers_to, asked_fields, open_new, query_before, render_in_place
from analyses.views.curves import start_fields
from analyses.views.predictor_forms import predictor_fields
from analyses.views.results_page import results_response, whole_context
from analyses.views.uncertainty import uncertainty_fields
from analyses.views.worksheet import worksheet
from analyses.web.chart_looks import CHART_FIELDS


@require_safe
def permalink(request: HttpRequest, analysis_id: str) -> HttpResponse:
    if request.GET.get("practice"):
        return worksheet(request, analysis_id)
    opened = open_analysis(request, analysis_id)
    with room_to_describe(opened.fit):
        return results_response(request, opened, opened.fit)


@require_safe
def data_table(request: HttpRequest, analysis_id: str) -> HttpResponse:
    """Every page of the table of data at once, for its Copy button."""
    fit = open_analysis(request, analysis_id).fit
    cells = listings.data_cells(fit, listings.data_rows(fit))
    return render(request, "results/data_table.html", {"fit": fit, "data_cells": cells, "for_copying": True})


@require_safe
def one_chart(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    """A chart's own page. A script also takes a folded chart from it when that is unfolded."""
    opened = open_analysis(request, analysis_id)
    if name not in chart_names(opened.fit):
        raise not_found()
    return chart_page(request, opened, name)


@require_http_methods(["GET", "HEAD", "POST"])
def refit(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    if request.method != "POST":
        return redirect(opened.analysis)
    changes = asked_fields(request) | start_fields(dict(request.POST.lists()))
    try:
        changes |= _composed_fields(request, opened)
        created = revise(opened=opened, changes=changes, owner_digest=browser_digest(request))
    except Denied:
        raise
    except Refusal as refusal:
        problem = {"refusal": refusal, "answers": answers_to(refusal, changes), "next": request.POST.get("next")}
        context = whole_context(request, opened, opened.fit) | problem
        return render_in_place(request, "results/page.html", context, refusal.status)
    if not opened.is_owner:
        messages.info(request, "This is your own copy, kept in My analyses. The one that you opened is unchanged.")
    return open_new(request, created, _questions_that_still_apply(request, opened.fit, created.fit))


def _questions_that_still_apply(request: HttpRequest, old: Fit, new: Fit) -> dict[str, list[str]]:
    """The row to predict at and the test last for as long as the columns do, and the chart's look as its axes do."""
    if [each.name for each in old.predictors] != [each.name for each in new.predictors]:
        return {}
    before = query_before(request)
    names: tuple[str, ...] = ("at", "alternative", "null_value") if old.response.name == new.response.name else ("at",)
    if (old.spec.y, old.spec.bases) == (new.spec.y, new.spec.bases):
        names += CHART_FIELDS
    asked = {name: before.getlist(name) for name in names if name in before}
    # Unasked, the row is at each category's first level, which a new baseline would move.
    if [each.levels[:1] for each in old.predictors] != [each.levels[:1] for each in new.predictors]:
        asked.setdefault("at", list(default_values(old)))
    if "at" in asked and not _can_predict(new, asked["at"]):
        del asked["at"]
    return asked


def _can_predict(fit: Fit, row: list[str]) -> bool:
    try:
        predict(fit, row, DEFAULT_CONFIDENCE)
    except Refusal:
        return False
    return True


def _composed_fields(request: HttpRequest, opened: Opened) -> dict[str, list[str]]:
    """Fields that a form without a script cannot put together itself."""
    posted = dict(request.POST.lists())
    if put_back := set(" ".join(several(posted, "include")).split()):
        still_out = (row for row in map(str, opened.fit.spec.exclude) if row not in put_back)
        return {"exclude": ["", *still_out], "exclude_reason": []}
    if "uncertainty_of" in posted:
        return uncertainty_fields(request.POST)
    if "excluded_rows" in posted:
        return {"exclude": runs_typed(request.POST["excluded_rows"])}
    if column := request.POST.get("range_of"):
        ends = "..".join(request.POST.get(end, "") for end in ("low", "high"))
        return {"filter": [*posted.get("filter", ()), f"{column}={ends}"]}
    return predictor_fields(opened, posted)
