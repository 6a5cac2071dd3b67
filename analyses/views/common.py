"""What the views that make analyses have in common."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from analyses.options import MODEL_FIELDS, READING_FIELDS, Fields, grouped, merged, pairs_of
from analyses.services.access import Opened, remember_browser
from analyses.services.creation import Created
from analyses.services.data import Data
from analyses.services.run_plan import column_that_marks, with_first_curve
from analyses.text.notices import Option, Refusal
from analyses.views.results_page import results_response

# The `next` field: where a new analysis opens, by URL name.
GOALS = {"": "analysis", "work": "worksheet", "calibration": "calibration", "additions": "additions"}
_LASTING_VIEWS = ("confidence", "route", "notation", "limit", "quantity", "extremes")


def asked_fields(request: HttpRequest) -> dict[str, list[str]]:
    sent = request.POST if request.method == "POST" else request.GET
    return {name: values for name, values in sent.lists() if name in MODEL_FIELDS or name in READING_FIELDS}


def goal_of(request: HttpRequest) -> str:
    goal = request.POST.get("next") or request.GET.get("next", "")
    return goal if goal in GOALS else ""


def query_before(request: HttpRequest) -> QueryDict:
    """The query of the page that the request was made from."""
    return QueryDict(request.headers.get("Referer", "").partition("?")[2])


def fields_for(goal: str, data: Data, fields: Fields) -> Fields:
    return with_first_curve(data, fields) if goal == "calibration" else fields


def open_new(request: HttpRequest, created: Created, looking: Fields | None = None, *, goal: str = "") -> HttpResponse:
    """Opens a new analysis, with the ways of looking that the reader had chosen on the page it was made from.

    `looking` adds those that suit only some models.
    """
    before = query_before(request)
    kept = {name: before[name] for name in _LASTING_VIEWS if name in before} | dict(looking or {})
    page = GOALS[goal or goal_of(request)]
    if page == "calibration" and column_that_marks(created.analysis.dataset):
        page = "run"
    url = reverse(page, args=[created.analysis.pk], query=kept)
    if "HX-Request" not in request.headers or request.GET or url != created.analysis.get_absolute_url():
        return remember_browser(request, redirect(url))
    # htmx can show the page and set its address in one answer, which spares a request and reading the fit back.
    response = results_response(request, Opened(created.analysis, is_owner=True), created.fit)
    response["HX-Push-Url"] = url
    return remember_browser(request, response)


def answers_to(refusal: Refusal, asked: Fields) -> list[Option]:
    """A refusal's options, each carrying the request that it puts right."""
    return [replace(option, fields=pairs_of(merged(asked, grouped(option.fields)))) for option in refusal.options]


def render_in_place(request: HttpRequest, template: str, context: dict[str, Any], status: int) -> HttpResponse:
    """The answer to a POST whose own address is no page to come back to."""
    response = render(request, template, context, status=status)
    response["HX-Push-Url"] = "false"
    return response
