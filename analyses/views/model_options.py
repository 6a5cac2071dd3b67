"""The folded options of the results page. They are fetched when opened, since they list every column."""

from typing import Any

import pyarrow.compute as pc
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.model.spec import MAX_DEGREE, RECIPROCAL_WEIGHTS, Transform
from analyses.services.access import open_analysis
from analyses.services.loading import load_outline, load_table
from analyses.services.sharing import shared_table
from analyses.tables import cell_texts
from analyses.tables.table import Column, Kind
from analyses.web.fields import filter_values

LEVELS_OFFERED = 200
_TRANSFORMS = {
    Transform.LN: "natural log",
    Transform.LOG10: "log to base 10",
    Transform.SQRT: "square root",
    Transform.INVERSE: "inverse",
}


@require_safe
def model_options(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    spec, dataset = opened.fit.spec, opened.analysis.dataset
    columns = {
        info.name: info for info in load_outline(dataset).columns if opened.is_owner or info.name in spec.columns
    }
    context = {
        "analysis": opened.analysis,
        "fit": opened.fit,
        "spec": spec,
        # The present predictors lead, so that applying other options keeps their order.
        "predictor_names": [name for name in dict.fromkeys([*spec.x, *columns]) if name != spec.y],
        "columns": columns.values(),
        "baselines": dict(spec.baselines),
        "degrees": range(1, MAX_DEGREE + 1),
        "transforms": _TRANSFORMS,
        "codable": [name for name in spec.x if columns[name].kind is Kind.NUMBER],
        "weight_choices": [*RECIPROCAL_WEIGHTS, *(name for name, info in columns.items() if info.kind is Kind.NUMBER)],
    }
    if (name := request.GET.get("where")) in columns:
        table = load_table(dataset, [name]) if opened.is_owner else shared_table(opened.analysis, opened.fit, [name])
        context["where"] = _filter_choices(table.columns[0]) | {
            "present": next((kept for kept in reversed(spec.filters) if kept.column == name), None),
            "others": [value for kept in spec.filters if kept.column != name for value in filter_values(kept)],
            "is_used": name in spec.columns,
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
