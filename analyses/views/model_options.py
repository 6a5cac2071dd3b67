"""The folded options of the results page. They are fetched when opened, since they list every column."""

from typing import Any

import pyarrow.compute as pc
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.model.expressions.writing import typed_among
from analyses.model.spec import RECIPROCAL_WEIGHTS
from analyses.options import MODEL_FIELDS, filter_values
from analyses.options.exclusions import RowRun, consecutive, run_text
from analyses.services.access import open_analysis
from analyses.services.loading import load_table
from analyses.services.sharing import shared_table
from analyses.tables import cell_texts
from analyses.tables.table import Column, Kind
from analyses.views.calculator import calculator
from analyses.views.predictor_forms import predictors_context, visible_columns
from analyses.views.uncertainty import uncertainty_form

LEVELS_OFFERED = 200


@require_http_methods(["GET", "HEAD", "POST"])
def model_options(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    if "calculated" in (request.POST or request.GET):
        return calculator(request, opened)
    choices, dataset = opened.fit.choices, opened.analysis.dataset
    visible = visible_columns(opened)
    columns = {info.name: info for info in visible}
    weights = "" if choices.weights is None else typed_among(visible, choices.weights)
    numbers = [info.name for info in visible if info.kind is Kind.NUMBER]
    context = {
        "analysis": opened.analysis,
        "fit": opened.fit,
        "choices": choices,
        **predictors_context(opened.fit, visible),
        **uncertainty_form(opened.fit, visible),
        "columns": columns.values(),
        "baselines": dict(choices.baselines),
        "options": MODEL_FIELDS,
        "codable": [name for name in numbers if name in choices.x],
        "further_y": [name for name in numbers if name not in (choices.y, *choices.x)] if choices.y in numbers else [],
        "weights": weights,
        "weight_choices": [name for name in dict.fromkeys([*RECIPROCAL_WEIGHTS, *numbers, weights]) if name],
        "exclusions": [
            (exclusion, ", ".join(run_text(RowRun(rows)) for rows in consecutive(exclusion.rows)))
            for exclusion in choices.exclusions
        ],
    }
    if (name := request.GET.get("where")) in columns:
        table = load_table(dataset, [name]) if opened.is_owner else shared_table(opened.analysis, opened.fit, [name])
        context["where"] = _filter_choices(table.columns[0]) | {
            "present": next((kept for kept in reversed(choices.filters) if kept.column == name), None),
            "others": [value for kept in choices.filters if kept.column != name for value in filter_values(kept)],
            "is_used": name in choices.columns,
        }
    return render(request, "results/model_options.html", context)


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
