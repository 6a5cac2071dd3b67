"""The folded options of the results page. They are fetched when opened, since they list every column."""

from typing import Any

import pyarrow.compute as pc
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.options import controls_for
from analyses.options.controls import Menu, TextBox, TickBox, TickList
from analyses.options.exclusions import MAX_REASON_LENGTH, rows_text
from analyses.services.access import Opened, open_analysis
from analyses.services.loading import load_table
from analyses.services.sharing import shared_table, visible_columns
from analyses.tables import cell_texts
from analyses.tables.table import Column, Kind
from analyses.views.calculator import calculator
from analyses.views.predictor_forms import predictors_context
from analyses.views.uncertainty import uncertainty_form

LEVELS_OFFERED = 200


@require_http_methods(["GET", "HEAD", "POST"])
def model_options(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    if "calculated" in (request.POST or request.GET):
        return calculator(request, opened)
    fit, visible = opened.fit, visible_columns(opened)
    controls = list(controls_for(fit, visible))
    context = {
        "analysis": opened.analysis,
        "fit": fit,
        "columns": visible,
        **predictors_context(fit, visible),
        **uncertainty_form(fit, visible),
        "fields": [control for control in controls if isinstance(control, Menu | TextBox)],
        "tick_boxes": [control for control in controls if isinstance(control, TickBox)],
        "tick_lists": [control for control in controls if isinstance(control, TickList)],
        "longest_reason": MAX_REASON_LENGTH,
        "exclusions": [(exclusion, rows_text(exclusion)) for exclusion in fit.choices.exclusions],
    }
    if (name := request.GET.get("where", "")) in {info.name for info in visible}:
        context["where"] = _filter_form(opened, name)
    return render(request, "results/model_options.html", context)


def _filter_form(opened: Opened, name: str) -> dict[str, Any]:
    """The form that filters by one column."""
    analysis, choices = opened.analysis, opened.fit.choices
    table = load_table(analysis.dataset, [name]) if opened.is_owner else shared_table(analysis, opened.fit, [name])
    return _filter_choices(table.columns[0]) | {
        "present": next((kept for kept in reversed(choices.filters) if kept.column == name), None),
        "others": [value for kept in choices.filters if kept.column != name for value in kept.as_typed],
        "is_used": name in choices.columns,
    }


def _filter_choices(column: Column) -> dict[str, Any]:
    if column.info.kind is Kind.TEXT:
        levels = pc.unique(column.values.drop_null()).sort()
        return {
            "info": column.info,
            "levels": levels[:LEVELS_OFFERED].to_pylist(),
            "more": len(levels) > LEVELS_OFFERED,
        }
    ends = [pc.index(column.values, end).as_py() for end in pc.min_max(column.values).values() if end.is_valid]
    return {"info": column.info, "ends": cell_texts(column, ends)}
