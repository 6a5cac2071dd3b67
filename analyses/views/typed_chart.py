"""The chart beside the home page's grid: the real fit of what is typed so far. Nothing is stored."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from analyses.fitting.result import Fit
from analyses.report.charts import chart
from analyses.report.charts.looks import ChartLook
from analyses.report.families import report_of
from analyses.services.creation import fit_data
from analyses.services.data import from_upload
from analyses.services.grid import Cells, cells_from
from analyses.text.notices import Refusal
from analyses.views.home import sent_data
from analyses.web.looking import View

_LONGEST_TEXT = 200_000  # characters; a full grid of plain numbers is shorter
_is_plain_or_blank = re.compile(
    r"([-+−]?(\d{1,20}([.,]\d{0,20})?|[.,]\d{1,20})([eE][-+]?\d{1,2})?)?", re.ASCII
).fullmatch


@require_POST
def typed_chart(request: HttpRequest) -> HttpResponse:
    fit = _line_of(request)
    if fit is None:
        return HttpResponse(status=204)
    drawn = chart(fit, "scatter", View().confidence, ChartLook(hide_bands=True))
    return render(request, "home/typed_chart.html", {"chart": drawn, "equation": report_of(fit).equation()})


def _line_of(request: HttpRequest) -> Fit | None:
    """None unless the cells are plain numbers, and fitting them would give a straight line with no question asked."""
    text = request.POST.get("grid", "")
    is_short = sum(len(request.POST.get(name, "")) for name in ("grid", "pasted")) <= _LONGEST_TEXT
    if not (is_short and _are_plain(cells_from(text))) or request.POST.keys() & {"text", "example"}:
        return None
    _, upload, fields, _ = sent_data(request)
    try:
        fit, _ = fit_data(from_upload(upload, fields), fields)
    except Refusal:
        return None
    drops_a_cell = any(group.code != "blank" for group in fit.left_out)  # The chart has no room to say so.
    return fit if fit.is_textbook_line and not drops_a_cell else None


def _are_plain(cells: Cells | None) -> bool:
    return cells is not None and all(_is_plain_or_blank(cell) for row in cells.rows for cell in row)
