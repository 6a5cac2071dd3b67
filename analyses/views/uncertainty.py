"""What the results page and the options show of uncertainties."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from analyses.fitting.result import Fit
from analyses.fitting.uncertainty.derived import derive_quantity, usual_names
from analyses.fitting.uncertainty.extremes import extremes_of, has_extremes
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.writing import name_of, typed_among
from analyses.model.uncertainty import repeats_in, standard_error_of
from analyses.model.uncertainty_offers import uncertainty_offers
from analyses.report.charts.looks import ChartLook
from analyses.report.uncertainty import headline
from analyses.services.loading import Outline
from analyses.tables.table import ColumnInfo, Kind
from analyses.text.notices import Refusal
from analyses.web.looking import View

_MOST_FIELDS = 24
_MOST_SUGGESTIONS = 100


def measurements(fit: Fit, query: QueryDict, look: ChartLook, outline: Outline | None) -> dict[str, Any]:
    """The answer's part on error bars. Only the owner, who has the outline, is told of unused columns."""
    used = [ColumnInfo(each.name, Kind.NUMBER) for each in fit.predictors if each.kind == "number"]
    context: dict[str, Any] = {"uncertainty_offers": uncertainty_offers(fit.spec, outline.columns if outline else used)}
    if fit.error_bars and fit.is_straight_line:
        context["measured"] = headline.gradient_and_intercept(fit)
    if has_extremes(fit):
        others = [(name, value) for name, values in query.lists() if name != "extremes" for value in values]
        context["extremes_query"] = urlencode(others if look.extremes else [*others, ("extremes", "1")])
        context["extremes"] = look.extremes and headline.extremes_in_words(fit, extremes_of(fit))
        context["can_show_extremes"] = True
    return context


def quantity(fit: Fit, view: View) -> dict[str, Any]:
    """The context of the form that works out a quantity from the coefficients."""
    if fit.groups:
        return {}
    context: dict[str, Any] = {"coefficient_names": usual_names(fit)[:6]}
    if not view.quantity:
        return context
    try:
        derived = derive_quantity(fit, view.quantity, view.confidence)
    except Refusal as refusal:
        return context | {"quantity_error": refusal.message}
    return context | {"derived": derived, "derived_words": headline.quantity_in_words(derived, view.confidence)}


def uncertainty_form(fit: Fit, columns: Sequence[ColumnInfo]) -> dict[str, Any]:
    """A field for each measured column of the model, and for each mean of repeats."""
    spec, numbers = fit.spec, {each.name: each for each in columns if each.kind is Kind.NUMBER}
    given = {each.of: each.size_text(columns) for each in spec.uncertainties}
    means: dict[Tree, str] = {
        mean: standard_error_of(mean).size_text(columns) for tree in (spec.y, *spec.x) for mean in repeats_in(tree)
    }
    measured = [name for name in names_in(spec.y, *spec.x) if name in numbers and name not in spec.categorical]
    in_cells = {name for name in measured if numbers[name].has_uncertainty}
    offered: list[Tree] = [*means, *measured]
    rows = [
        {
            "label": name_of(tree),
            "of": typed_among(columns, tree),
            "size": given.get(tree, ""),
            "in_cells": tree in in_cells,
            "from_repeats": means.get(tree, ""),
        }
        for tree in dict.fromkeys([*offered[:_MOST_FIELDS], *given])
    ]
    others = [name for name in numbers if name not in measured][:_MOST_SUGGESTIONS]
    return {"uncertainty_rows": rows, "uncertainty_columns": others}


def uncertainty_fields(posted: QueryDict) -> dict[str, list[str]]:
    """The form's pairs of fields, as the one that a request has."""
    pairs = zip(posted.getlist("uncertainty_of"), posted.getlist("uncertainty_size"), strict=False)
    return {"uncertainty": ["", *(f"{of}={size}" for of, size in pairs if size.strip())]}
