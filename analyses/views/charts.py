"""A chart on a page of its own, where it is made ready to hand in; and the way there from the result."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from analyses.fitting.result import Fit
from analyses.fitting.uncertainty.extremes import has_extremes
from analyses.report.charts import chart
from analyses.report.charts.looks import Axes, ChartLook
from analyses.report.charts.placing import Placing, axes_of, has_fitted_scale, has_one_x
from analyses.report.charts.scatter import title_of
from analyses.services.access import Opened
from analyses.web.chart_looks import CHART_FIELDS, ChartForm, query_of
from analyses.web.looking import ViewForm

_LOG_AXES = {Axes.LOG_X: "Logarithmic x", Axes.LOG_Y: "Logarithmic y", Axes.LOG_XY: "Both logarithmic"}


def chart_page(request: HttpRequest, opened: Opened, name: str) -> HttpResponse:
    fit, form = opened.fit, ChartForm(request.GET)
    look, others = form.look(), _other_parameters(request)
    is_main = name == "scatter"
    query = urlencode([*others, *query_of(look)])
    context = {
        "analysis": opened.analysis,
        "chart": chart(fit, name, ViewForm(request.GET).view().confidence, look),
        "form": form,
        "look": look,
        "others": others,
        "is_main": is_main,
        "has_extremes": is_main and has_extremes(fit),
        "axes_choices": _axes_choices(fit) if is_main and has_one_x(fit) else {},
        "axes": axes_of(fit, look),
        "reset_url": _with_query(request.path, urlencode(others)) if query_of(look) else "",
        "result_url": _with_query(opened.analysis.get_absolute_url(), query if is_main else urlencode(others)),
    }
    return render(request, "charts/page.html", context)


def chart_links(request: HttpRequest, opened: Opened, fit: Fit, look: ChartLook) -> dict[str, Any]:
    """For the results page: the way to the main chart's own page, and to its other scale if it has one."""
    others = _other_parameters(request)
    page = reverse("chart_page", args=[opened.analysis.pk, "scatter"])
    links = {"hand_in_url": _with_query(page, urlencode([*others, *query_of(look)]))}
    if has_fitted_scale(fit):
        axes = Axes.ORIGINAL if axes_of(fit, look) is Axes.FITTED else Axes.FITTED
        # Titles and ranges were chosen for the scale that is being left.
        other = ChartLook(
            axes,
            extend=look.extend,
            show_equation=look.show_equation,
            hide_bands=look.hide_bands,
            extremes=look.extremes,
        )
        query = urlencode([*others, *query_of(other)])
        links["other_scale_url"] = _with_query(opened.analysis.get_absolute_url(), query)
        links["other_scale"] = title_of(Placing.of(fit, fitted=axes is Axes.FITTED))
    return links


def _axes_choices(fit: Fit) -> dict[Axes, str]:
    if not has_fitted_scale(fit):
        return {Axes.ORIGINAL: "Ordinary", **_LOG_AXES}
    fitted = f"As fitted: {title_of(Placing.of(fit, fitted=True))}"
    return {Axes.ORIGINAL: "Original units", Axes.FITTED: fitted, **_LOG_AXES}


def _other_parameters(request: HttpRequest) -> list[tuple[str, str]]:
    return [(name, value) for name, values in request.GET.lists() if name not in CHART_FIELDS for value in values]


def _with_query(path: str, query: str) -> str:
    return f"{path}?{query}" if query else path
