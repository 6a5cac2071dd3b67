"""The live view. All that happens in it happens in the browser, until its points are sent to be fitted."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.report.scene import MOST_POINTS, Scene, scene_of
from analyses.services.access import open_analysis
from analyses.services.grid import as_lines
from analyses.text.notices import Refusal
from analyses.web.looking import ViewForm

_STARTER = Scene(("x", "y"), ((1, 2.5), (2, 2), (3, 4.5), (4, 3.5), (5, 6), (6, 5), (7, 7.5), (8, 6.5)))


@require_safe
def from_nothing(request: HttpRequest) -> HttpResponse:
    return _page(request, _STARTER, {})


@require_safe
def from_result(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    scene = scene_of(opened.fit)
    if scene is None:
        message = (
            f"The live view needs a straight line with an intercept, one numeric predictor, no weights and at most "
            f"{MOST_POINTS} rows, whose values a browser's arithmetic can tell apart."
        )
        raise Refusal("not_a_straight_line", message)
    return _page(request, scene, {"analysis": opened.analysis, "is_robust": opened.fit.spec.robust})


def _page(request: HttpRequest, scene: Scene, context: dict[str, object]) -> HttpResponse:
    shown = {
        "scene": scene,
        "heading_line": as_lines([scene.names], "\t")[0].rstrip("\n"),
        "slope_first": ViewForm(request.GET).view().notation.slope_first,
    }
    return render(request, "live/page.html", context | shown)
