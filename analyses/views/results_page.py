"""Everything that the results page shows, gathered for its template."""

from itertools import accumulate
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.evidence import Verdict
from analyses.fitting.inference import anova
from analyses.fitting.prediction import default_values, predict
from analyses.fitting.result import Fit
from analyses.model.spec import ModelSpec
from analyses.report import listings
from analyses.report.charts import CHECK_CHARTS, added_variable_charts, chart
from analyses.report.derivation import derive
from analyses.report.prose import sentences
from analyses.services.access import Opened
from analyses.services.loading import OwnerDetails, load_outline, load_owner_details
from analyses.text.notices import Option, Refusal
from analyses.web.fields import filter_values
from analyses.web.grid import fits_in_grid
from analyses.web.looking import ALTERNATIVES, View, ViewForm

ROWS_A_PAGE = 20
# These two keep the page of a very wide table or model under 300 KB.
CELLS_A_PAGE = 300
COLUMN_LIST_BYTES = 30_000


def results_context(request: HttpRequest, opened: Opened, fit: Fit) -> dict[str, Any]:
    form = ViewForm(request.GET)
    view = form.view()
    details = load_owner_details(opened.analysis) if opened.is_owner else OwnerDetails()
    prediction = _prediction(fit, view)
    page_length = min(ROWS_A_PAGE, CELLS_A_PAGE // len(fit.predictors))
    data_page = Paginator(listings.data_rows(fit), page_length).get_page(request.GET.get("page"))
    link = request.build_absolute_uri(opened.analysis.get_absolute_url())
    textbook_query = f"route={view.route}&notation={view.notation}"
    return {
        "analysis": opened.analysis,
        "fit": fit,
        "is_owner": opened.is_owner,
        "link": f"{link}?{textbook_query}" if (view.route, view.notation) != (View.route, View.notation) else link,
        "practice_link": f"{link}?practice=1&{textbook_query}",
        "textbook_query": textbook_query,
        "details": details,
        "form": form,
        "view": view,
        "routes": list(Route),
        "notations": list(Notation),
        "alternatives": ALTERNATIVES,
        "equation": sentences.equation(fit),
        "whole_equation": sentences.equation(fit, whole=True),
        "original_equation": sentences.equation_in_original_units(fit),
        "reading": sentences.reading(fit, view.confidence),
        "apa_sentence": sentences.apa_sentence(fit, view.confidence),
        "left_out": listings.left_out_lines(fit, dict(details.unread_cells)),
        "slope_shifts": listings.slope_shifts(fit),
        "scatter": chart(fit, "scatter", view.confidence),
        "residuals": chart(fit, "residuals", view.confidence),
        "coefficients": listings.coefficient_rows(fit, view.confidence, view.null_value, view.alternative),
        "with_baselines": [variable for variable in fit.predictors if variable.levels][not fit.spec.intercept :],
        "anova": anova(fit),
        "comparisons": listings.comparison_rows(fit),
        "undefined_reasons": dict.fromkeys(reason for name, reason in fit.undefined.items() if name != "r"),
        "undoings": _undoings(fit.spec),
        "problems": [check for check in fit.checks if check.verdict is Verdict.PROBLEM],
        "added_variable_charts": added_variable_charts(fit),
        "checks": [(check, CHECK_CHARTS[check.code]) for check in fit.checks],
        "data_page": data_page,
        "data_cells": listings.data_cells(fit, list(data_page)),
        "derivation": derive(
            fit,
            route=view.route,
            notation=view.notation,
            confidence=view.confidence,
            prediction=prediction.get("prediction"),
        ),
        **prediction,
        **_columns(opened, fit, every=request.GET.get("columns") == "all"),
    }


def _prediction(fit: Fit, view: View) -> dict[str, Any]:
    values = view.at if len(view.at) == len(fit.predictors) else default_values(fit)
    inputs = {"prediction_inputs": list(zip(fit.predictors, values, strict=True))}
    try:
        prediction = predict(fit, values, view.confidence, view.weight)
    except Refusal as refusal:
        return inputs | {"prediction_error": refusal.message}
    return inputs | {"prediction": prediction, "predicted": listings.predicted(prediction)}


def _undoings(spec: ModelSpec) -> list[Option]:
    options = [Option("Put the excluded rows back", (("exclude", ""),))] if spec.exclude else []
    for removed in spec.filters:
        others = (("filter", value) for kept in spec.filters if kept != removed for value in filter_values(kept))
        options.append(Option(f"Remove the filter on {removed.column}", (("filter", ""), *others)))
    if spec.missing_codes:
        options.append(Option("Take the missing-value codes as numbers", (("missing", ""),)))
    return options


def _columns(opened: Opened, fit: Fit, *, every: bool) -> dict[str, Any]:
    if not opened.is_owner:
        return {"column_names": fit.spec.columns}
    outline = load_outline(opened.analysis.dataset)
    names, used = [info.name for info in outline.columns], fit.spec.columns
    sizes = accumulate(len(name.encode()) + len("<option></option>") for name in names)
    return {
        "column_names": [
            name for name, size in zip(names, sizes, strict=True) if every or size <= COLUMN_LIST_BYTES or name in used
        ],
        "outline": outline,
        "can_edit_data": fits_in_grid(opened.analysis.dataset, len(outline.columns)),
    }
