"""Check my work, which is also what a practice link opens. Answers are marked and sent back, and never stored."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Notation, Route
from analyses.fitting.default_row import default_values
from analyses.marking import worksheet as sheet
from analyses.marking.exercise import STEPS, Exercise
from analyses.marking.feedback import feedback_on
from analyses.marking.from_fit import exercise_of, sheet_notes
from analyses.marking.marking import mark
from analyses.marking.revealing import formula_mathml
from analyses.marking.work import Typed
from analyses.report.prose.listings import left_out_lines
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

    def exercise_at(at: str | None) -> Exercise:
        return exercise_of(fit, at, view.confidence, view.route, view.alternative, view.null_value)

    try:
        exercise = exercise_at(None)
    except Refusal as refusal:
        return render(request, "worksheet/refused.html", page | {"refusal": refusal}, status=refusal.status)
    at = request.POST.get("at", (view.at or default_values(fit))[0])
    page |= _blank_sheet(request, opened, view, exercise, at)
    steps = sheet.steps_on_route(exercise, view.route)
    if request.method != "POST":
        page["groups"] = sheet.groups(exercise, steps, view.notation, {})
        return render(request, "worksheet/page.html", page)
    typed, marking, status = typed_in(request.POST), None, 200
    try:
        marking = mark(exercise_at(at), typed)
        page["feedback"] = feedback_on(marking, view.notation, reveal="reveal" in request.POST)
    except Refusal as refusal:
        page["refusal"], status = refusal, refusal.status
    page["groups"] = sheet.groups(exercise, steps, view.notation, typed, marking)
    return render_in_place(request, "worksheet/page.html", page, status)


def typed_in(form: QueryDict) -> Typed:
    """The answers on a sheet that was sent."""
    return {name: form.getlist(name) if QUANTITIES[name].per_row else form.get(name, "") for name in STEPS}


def _column_names(opened: Opened) -> list[str]:
    """The columns to choose from, so that the owner can mend a wrong guess of x and y without seeing a result."""
    return [info.name for info in load_outline(opened.analysis.dataset).columns] if opened.is_owner else []


def _blank_sheet(request: HttpRequest, opened: Opened, view: View, exercise: Exercise, at: str) -> dict[str, Any]:
    test = {name: request.GET[name] for name in ("alternative", "null_value") if request.GET.get(name)}
    query = {"route": view.route, "notation": view.notation, "confidence": view.confidence, "at": at, **test}
    results = f"{opened.analysis.get_absolute_url()}?{urlencode(query)}"
    x_heading, y_heading = sheet.headings(exercise)
    return sheet_notes(opened.fit) | {
        "at": at,
        "test": test,
        "results_link": results,
        "practice_link": request.build_absolute_uri(f"{results}&practice=1"),
        "routes": list(Route),
        "notations": list(Notation),
        "x_heading": x_heading,
        "y_heading": y_heading,
        "rows": sheet.data_rows(exercise),
        "row_count": exercise.sums.n,
        "has_rows": exercise.has_rows,
        "left_out": left_out_lines(opened.fit, {}),
        "slope_formula": formula_mathml(exercise, "slope", view.route, view.notation),
    }
