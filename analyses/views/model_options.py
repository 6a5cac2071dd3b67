"""The folded options of the results page. They are fetched when opened, since they list every column."""

from typing import Any

import pyarrow.compute as pc
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.model.spec import RECIPROCAL_WEIGHTS
from analyses.options import MODEL_FIELDS, filter_values
from analyses.services.access import open_analysis
from analyses.services.loading import load_outline, load_table
from analyses.services.sharing import shared_table
from analyses.tables import cell_texts
from analyses.tables.table import Column, Kind

LEVELS_OFFERED = 200


@require_safe
def model_options(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    choices, dataset = opened.fit.choices, opened.analysis.dataset
    columns = {
        info.name: info for info in load_outline(dataset).columns if opened.is_owner or info.name in choices.columns
    }
    context = {
        "analysis": opened.analysis,
        "fit": opened.fit,
        "choices": choices,
        # The present predictors lead, so that applying other options keeps their order.
        "predictor_names": [name for name in dict.fromkeys([*choices.x, *columns]) if name != choices.y],
        "columns": columns.values(),
        "baselines": dict(choices.baselines),
        "options": MODEL_FIELDS,
        "codable": [name for name in opened.fit.spec.x_columns if columns[name].kind is Kind.NUMBER],
        "weight_choices": [*RECIPROCAL_WEIGHTS, *(name for name, info in columns.items() if info.kind is Kind.NUMBER)],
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
