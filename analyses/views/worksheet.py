"""Check my work, which is also what a practice link opens. Answers are marked and sent back, and never stored."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import default_values
from analyses.fitting.result import Fit
from analyses.marking import hints
from analyses.marking import worksheet as sheet
from analyses.marking.exercise import Exercise
from analyses.marking.marking import Marking, mark
from analyses.marking.work import Typed
from analyses.report.listings import left_out_lines
from analyses.services.access import Opened, open_analysis
from analyses.services.loading import load_outline
from analyses.text.notices import Refusal
from analyses.views.common import render_in_place
from analyses.web.looking import View, ViewForm


@csrf_exempt  # It changes nothing, and so needs no cookie.
@require_http_methods(["GET", "HEAD", "POST"])
def worksheet(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, view = open_analysis(request, analysis_id), ViewForm(request.GET).view()
    fit = opened.fit
    page = {"analysis": opened.analysis, "fit": fit, "view": view, "column_names": _column_names(opened)}
    try:
        sheet.require_textbook_line(fit)
    except Refusal as refusal:
        return render(request, "worksheet/refused.html", page | {"refusal": refusal}, status=refusal.status)
    at = request.POST.get("at", (view.at or default_values(fit))[0])
    page |= _blank_sheet(request, opened, view, at)
    if request.method != "POST":
        page["parts"] = sheet.parts(fit, view.route, view.notation, {}, None)
        return render(request, "worksheet/page.html", page)
    typed: Typed = {
        name: request.POST.getlist(name) if QUANTITIES[name].per_row else request.POST.get(name, "")
        for name in sheet.steps_on_sheet(fit, view.route)
    }
    marking, status = None, 200
    try:
        marking = mark(sheet.exercise_of(fit, at, view.confidence, view.route), typed)
        page |= _feedback(marking, fit, view, reveal="reveal" in request.POST)
    except Refusal as refusal:
        page["refusal"], status = refusal, refusal.status
    page["parts"] = sheet.parts(fit, view.route, view.notation, typed, marking)
    return render_in_place(request, "worksheet/page.html", page, status)


def _column_names(opened: Opened) -> list[str]:
    """The owner may put a wrong guess of x and y right without seeing a result."""
    return [info.name for info in load_outline(opened.analysis.dataset).columns] if opened.is_owner else []


def _blank_sheet(request: HttpRequest, opened: Opened, view: View, at: str) -> dict[str, Any]:
    fit, exercise = opened.fit, Exercise(opened.fit.sums)
    query = urlencode({"route": view.route, "notation": view.notation, "confidence": view.confidence, "at": at})
    results = f"{opened.analysis.get_absolute_url()}?{query}"
    return {
        "at": at,
        "results_link": results,
        "practice_link": request.build_absolute_uri(f"{results}&practice=1"),
        "routes": list(Route),
        "notations": list(Notation),
        "x_heading": sheet.heading(fit.predictors[0], "x"),
        "y_heading": sheet.heading(fit.response, "y"),
        "rows": sheet.data_rows(fit),
        "has_rows": exercise.has_rows,
        "left_out": left_out_lines(fit, {}),
        "slope_formula": sheet.formula_mathml(exercise, "slope", view.route, view.notation),
    }


def _feedback(marking: Marking, fit: Fit, view: View, *, reveal: bool) -> dict[str, Any]:
    feedback: dict[str, Any] = {
        "marking": marking,
        "tally": hints.tally(marking),
        "unread": [
            (sheet.box_id(*place), hints.place_in_words(fit, *place), why) for place, why in marking.unread.items()
        ],
    }
    if mistake := marking.first_error:
        name, position = mistake.seen_at
        feedback |= {
            "hint": hints.hint(mistake, marking, fit),
            "wrong_box": sheet.box_id(name, position),
            "wrong_words": hints.place_in_words(fit, name, position),
            "formula": sheet.formula_mathml(marking.exercise, name, view.route, view.notation),
            "right_value": reveal and sheet.right_value(marking.exercise, name, position),
        }
    return feedback
