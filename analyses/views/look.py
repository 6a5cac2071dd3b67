"""Looking first: each column, each pair's correlation, and a scatterplot matrix whose cells fit their pair."""

from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.fitting.using.columns import ColumnSummary, Correlations, correlations_of
from analyses.model.expressions.writing import typed_among
from analyses.options import MODEL_FIELDS, grouped
from analyses.report.charts.matrix import CELL, POINTS_A_CELL, matrix_cells
from analyses.services.access import Opened, browser_digest, open_analysis
from analyses.services.looking_first import COLUMNS_A_PAGE, can_be_paired, look_at
from analyses.services.revision import revise
from analyses.services.sharing import visible_columns
from analyses.text.digits import digits_to_resolve, figure
from analyses.text.notices import Denied, Refusal
from analyses.views.common import answers_to, open_new, render_in_place

MOST_PAIRED = 12
_SHADES = 4  # of a correlation's cell, by its strength
_KEPT_FOR_A_PAIR = ("filter", "missing", "title", "publish", "like")  # All else belonged to the earlier model.


@require_http_methods(["GET", "HEAD", "POST"])
def look(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    if request.method != "POST":
        return render(request, "using/look.html", _context(request, opened))
    pair = grouped([each for each in parse_qsl(request.POST.get("pair", "")) if each[0] in ("y", "x")])
    changes = {**{name: [""] for name in MODEL_FIELDS if name not in _KEPT_FOR_A_PAIR}, **pair}
    try:
        return open_new(request, revise(opened=opened, changes=changes, owner_digest=browser_digest(request)))
    except Denied:
        raise
    except Refusal as refusal:
        problem = {"refusal": refusal, "answers": answers_to(refusal, changes)}
        return render_in_place(request, "using/look.html", _context(request, opened) | problem, refusal.status)


def _context(request: HttpRequest, opened: Opened) -> dict[str, Any]:
    columns = visible_columns(opened)
    page = Paginator([info.name for info in columns], COLUMNS_A_PAGE).get_page(request.GET.get("page"))
    pairable = [info.name for info in columns if can_be_paired(info)]
    asked = set(request.GET.getlist("show")).intersection(pairable)
    paired = _to_pair(pairable, asked, opened.fit.spec.columns)
    complete = request.GET.get("rows") == "complete"
    with look_at(opened, list(dict.fromkeys([*page, *paired])), paired, complete=complete) as seen:
        correlations, cells = correlations_of(paired, seen.paired), matrix_cells(seen.paired)
    described = {summary.name: _described(summary) for summary in seen.summaries}
    typed = [typed_among(columns, name) for name in paired]
    return {
        "analysis": opened.analysis,
        "is_owner": opened.is_owner,
        "has_filters": bool(opened.fit.spec.filters),
        "row_count": seen.rows,
        "page": page,
        "summaries": [described[name] for name in page],
        "tickable": [name for name in pairable if name in paired or name in page.object_list],
        "paired": paired,
        "most_paired": MOST_PAIRED,
        "too_many": len(asked) > MOST_PAIRED,
        "pairs": [_row(correlations, down, typed) for down in range(len(paired))],
        "complete_rows": correlations.n[0][0] if complete and paired else None,
        "has_gaps": any(n < seen.rows for row in correlations.n for n in row),
        "diagonal": [(place * CELL, described[name]) for place, name in enumerate(paired)],
        "cells": cells,
        "side": len(paired) * CELL,
        "sampled": POINTS_A_CELL if seen.rows > POINTS_A_CELL else 0,
    }


def _to_pair(pairable: list[str], asked: set[str], used: Collection[str]) -> list[str]:
    """The columns of the matrix, in the table's order: those asked for, or else the model's and then the first."""
    if asked:
        return [name for name in pairable if name in asked][:MOST_PAIRED]
    chosen = sorted(pairable, key=lambda name: name not in used)[:MOST_PAIRED]
    return [name for name in pairable if name in chosen]


def _described(summary: ColumnSummary) -> dict[str, Any]:
    low, high = summary.min, summary.max
    if not (isinstance(low, float) and isinstance(high, float)):
        return vars(summary)
    digits = max(4, digits_to_resolve(low, high, 3)) if low < high else 6
    figures = {"mean": figure(summary.mean, digits), "min": figure(low, digits), "max": figure(high, digits)}
    return vars(summary) | figures | {"sd": figure(summary.sd)}


def _row(correlations: Correlations, down: int, typed: list[str]) -> tuple[str, list[dict[str, Any]]]:
    return correlations.columns[down], [
        {
            "x": name,
            "r": "" if r is None else f"{r:z.3f}".replace("-", "−"),
            "strength": 0 if r is None else min(int(abs(r) * _SHADES), _SHADES - 1),
            "n": n,
            "fields": "" if across == down else urlencode({"y": typed[down], "x": typed[across]}),
        }
        for across, (name, r, n) in enumerate(
            zip(correlations.columns, correlations.r[down], correlations.n[down], strict=True)
        )
    ]
