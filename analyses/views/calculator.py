"""The form for a calculated column, with a preview of its first values. Nothing is stored."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analyses.fitting.preview import preview
from analyses.model.expressions.parsing import BadExpression, tree_over
from analyses.model.expressions.tree import names_in
from analyses.model.expressions.writing import name_of
from analyses.services.access import Opened
from analyses.services.data import room_to_load
from analyses.services.loading import load_table
from analyses.services.sharing import shared_table, visible_columns
from analyses.tables.lookup import UnknownColumn
from analyses.tables.table import ColumnInfo
from analyses.text.notices import Denied, Refusal
from analyses.views.predictor_forms import predictors_context

_AROUND_A_FAULT = 40  # characters


def calculator(request: HttpRequest, opened: Opened) -> HttpResponse:
    sent, columns = request.POST or request.GET, visible_columns(opened)
    text = sent.get("calculated", "").replace("\0", "").strip()
    context = {"analysis": opened.analysis, "typed": text, "use": sent.get("use", "")}
    context |= predictors_context(opened.fit, columns) | (_tried(opened, columns, text) if text else {})
    return render(request, "results/calculator_page.html", context)


def _tried(opened: Opened, columns: list[ColumnInfo], text: str) -> dict[str, Any]:
    analysis, fit = opened.analysis, opened.fit
    try:
        tree = tree_over(columns, text, "x")
        names = [*fit.spec.columns, *names_in(tree)]
        with room_to_load(analysis.dataset):
            table = load_table(analysis.dataset, names) if opened.is_owner else shared_table(analysis, fit)
            return {"preview": preview(table, fit.spec, tree), "calculated_name": name_of(tree)}
    except Denied:
        raise
    except BadExpression as fault:
        return {"fault": fault.problem, "place": _around(text, fault.position, fault.position + fault.length)}
    except UnknownColumn as unknown:
        found = re.search(rf"(?<!\w){re.escape(unknown.reference)}(?!\w)", text)
        return {"fault": unknown.message, "place": found and _around(text, *found.span())}
    except Refusal as refusal:
        return {"fault": refusal.message}


def _around(text: str, start: int, end: int) -> tuple[str, ...]:
    return text[:start][-_AROUND_A_FAULT:], text[start:end][:_AROUND_A_FAULT], text[end:][:_AROUND_A_FAULT]
