"""The results page in its two parts: the answer, and the rest below it.

A script that swaps the page in asks for each in turn, by the header Showfit-Part. Anyone else gets both at once.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.default_row import default_values
from analyses.fitting.evidence import Verdict
from analyses.fitting.families import family_of
from analyses.fitting.prediction import predict
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Call
from analyses.model.expressions.writing import typed_among
from analyses.model.spec import ModelSpec
from analyses.report.charts import CHECK_CHARTS, added_variable_charts, chart
from analyses.report.charts.interactions import interaction_names, shows_whole_model
from analyses.report.families import report_of
from analyses.report.prose import listings
from analyses.report.prose.labels import on_fitted_scale, shown_name, x_label
from analyses.report.prose.simple_slopes import WordedCrossing, interactions_in_words
from analyses.report.scene import scene_of
from analyses.services.access import Opened
from analyses.services.grid import fits_in_grid
from analyses.services.loading import OwnerDetails, load_outline, load_owner_details
from analyses.tables import ColumnInfo
from analyses.text.notices import Option, Refusal
from analyses.views.charts import chart_links
from analyses.views.groups import groups_context
from analyses.views.results_comparing import comparing_context
from analyses.views.uncertainty import measurements, quantity
from analyses.web.chart_looks import look_in, query_of
from analyses.web.looking import ALTERNATIVES, View, ViewForm

ROWS_A_PAGE = 20
# These two keep the page of a very wide table or model under 300 KB.
CELLS_A_PAGE = 300
COLUMN_LIST_BYTES = 30_000
_CHOSEN_IN_THE_REST = ("route", "notation", "alternative", "null_value")
_CHOSEN_BY_LINKS = ("page", "columns")


def results_response(request: HttpRequest, opened: Opened, fit: Fit) -> HttpResponse:
    part = request.headers.get("Showfit-Part")
    if part == "answer":
        rest_url = f"{opened.analysis.get_absolute_url()}?{request.GET.urlencode()}".removesuffix("?")
        # The form for a quantity lies in the answer of a fit with error bars.
        chosen_below = _CHOSEN_IN_THE_REST if fit.error_bars else (*_CHOSEN_IN_THE_REST, "quantity")
        pending = {"rest_url": rest_url, "asked_of_rest": _given(request, chosen_below)}
        context = _common(request, opened, fit)
        response = render(request, "results/page.html", context | _answer(request, opened, context) | pending)
        response["Showfit-Rest"] = rest_url
        return response
    if part == "rest":
        context = _common(request, opened, fit)
        return render(request, "results/rest.html", context | _rest(request, opened, context))
    return render(request, "results/page.html", whole_context(request, opened, fit))


def whole_context(request: HttpRequest, opened: Opened, fit: Fit) -> dict[str, Any]:
    context = _common(request, opened, fit)
    return context | _answer(request, opened, context) | _rest(request, opened, context)


def _common(request: HttpRequest, opened: Opened, fit: Fit) -> dict[str, Any]:
    form = ViewForm(request.GET)
    view, look = form.view(), look_in(request.GET)
    return {
        "analysis": opened.analysis,
        "fit": fit,
        "report": report_of(fit),
        "is_owner": opened.is_owner,
        "outline": load_outline(opened.analysis.dataset) if opened.is_owner else None,
        "form": form,
        "view": view,
        "look": look,
        **chart_links(request, opened, fit, look),
        "comparison_url": reverse("comparison", query=[("m", opened.analysis.pk), *_given(request, ("as",))]),
        "table_leads": len(fit.predictors) > 1 and not fit.groups,
        **_prediction(fit, view),
        **quantity(fit, view),
    }


def _answer(request: HttpRequest, opened: Opened, common: dict[str, Any]) -> dict[str, Any]:
    """The context of the answer. Whatever is added here delays the first sight of every result."""
    fit, view, report = common["fit"], common["view"], common["report"]
    details = load_owner_details(opened.analysis) if opened.is_owner else OwnerDetails()
    names = [info.name for info in common["outline"].columns] if opened.is_owner else list(fit.spec.columns)
    return {
        "details": details,
        "column_names": names if request.GET.get("columns") == "all" else _listed(names, fit),
        **_chosen_columns(fit, common["outline"].columns if opened.is_owner else ()),
        "kept_in_view": [*_given(request, _CHOSEN_BY_LINKS), *query_of(common["look"])],
        "equation": report.equation(slope_first=view.notation.slope_first),
        "original_equation": report.equation_in_original_units(slope_first=view.notation.slope_first),
        "reading": report.reading(view.confidence),
        "meanings": report.meanings(view.confidence),
        "left_out": listings.left_out_lines(fit, dict(details.unread_cells)),
        "slope_shifts": listings.slope_shifts(fit),
        "undoings": _undoings(fit.spec),
        "problems": [check for check in fit.checks if check.verdict is Verdict.PROBLEM],
        "has_verdicts": any(check.verdict is not Verdict.UNKNOWN for check in fit.checks),
        "offers_more_predictors": _offers_more_predictors(fit, names),
        **groups_context(fit, view),
        **measurements(fit, request.GET, common["look"], common["outline"]),
        "interactions": _interactions(fit, view),
        "scatter": chart(fit, "scatter", view.confidence, common["look"]),
        "residuals": chart(fit, "residuals", view.confidence),
        **(_coefficients(fit, view) if common["table_leads"] else {}),
    }


def _rest(request: HttpRequest, opened: Opened, common: dict[str, Any]) -> dict[str, Any]:
    fit, view, report = common["fit"], common["view"], common["report"]
    unshown = ("r",) if report.tests_whole_model else ("r", "f", "p")
    page_length = min(ROWS_A_PAGE, CELLS_A_PAGE // len(fit.predictors))
    data_page = Paginator(listings.data_rows(fit), page_length).get_page(request.GET.get("page"))
    return {
        "routes": list(Route),
        "notations": list(Notation),
        "alternatives": ALTERNATIVES,
        "derivation": report.derivation(
            route=view.route,
            notation=view.notation,
            confidence=view.confidence,
            prediction=common.get("prediction"),
        ),
        "scene": scene_of(fit),
        **_coefficients(fit, view),
        "anova": family_of(fit.spec).anova(fit),
        "comparisons": listings.comparison_rows(fit.cross_check),
        **comparing_context(opened.analysis, fit),
        "undefined_reasons": dict.fromkeys(reason for name, reason in fit.undefined.items() if name not in unshown),
        **_checks(fit),
        "data_page": data_page,
        "data_cells": listings.data_cells(fit, list(data_page)),
        "can_edit_data": opened.is_owner and fits_in_grid(opened.analysis.dataset, len(common["outline"].columns)),
        "whole_equation": report.equation(whole=True, slope_first=view.notation.slope_first),
        "apa_sentence": report.apa_sentence(view.confidence),
        **_links(request, opened, fit, view),
    }


def _chosen_columns(fit: Fit, columns: Sequence[ColumnInfo]) -> dict[str, Any]:
    """y and x as a form sends them, and the label of each that is calculated, which is as the equation has it."""
    y, xs = fit.choices.y or "", fit.choices.x
    labels = {tree: x_label(fit, tree) for tree in xs if isinstance(tree, Call)}
    if isinstance(y, Call):
        labels[y] = on_fitted_scale(fit.response) if y == fit.spec.y else shown_name(fit.response)
    return {
        "chosen_y": typed_among(columns, y),
        "chosen_x": [typed_among(columns, tree) for tree in xs],
        "x_labels": [labels[tree] if isinstance(tree, Call) else tree for tree in xs],
        "calculated": {typed_among(columns, tree): label for tree, label in labels.items()},
    }


def _offers_more_predictors(fit: Fit, column_names: Sequence[str]) -> bool:
    """Whether the answer leads on to a larger model. A line through error bars is a measurement, and does not."""
    has_others = len(fit.predictors) > 1 or len(column_names) > len(fit.spec.columns)
    return has_others and fit.exact is not None and not fit.error_bars


def _interactions(fit: Fit, view: View) -> list[tuple[list[WordedCrossing], str]]:
    """Each one's simple slopes, and the name of its chart unless the main chart shows it."""
    worded = interactions_in_words(fit, view.confidence)
    return list(zip(worded, [""] if shows_whole_model(fit) else interaction_names(fit), strict=True))


def _given(request: HttpRequest, names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name, value) for name in names for value in request.GET.getlist(name)]


def _links(request: HttpRequest, opened: Opened, fit: Fit, view: View) -> dict[str, str]:
    """The links to hand out. Each carries the ways of looking that differ from the default."""
    plain = View(at=view.at and default_values(fit))
    chosen = _given(request, tuple(name for name, value in vars(view).items() if value != getattr(plain, name)))
    exercise = {"route": view.route, "notation": view.notation}
    exercise_query = urlencode([*exercise.items(), *(pair for pair in chosen if pair[0] not in exercise)])
    link = request.build_absolute_uri(opened.analysis.get_absolute_url())
    chosen += query_of(look_in(request.GET))
    return {
        "link": f"{link}?{urlencode(chosen)}" if chosen else link,
        "practice_link": f"{link}?practice=1&{exercise_query}",
        "exercise_query": exercise_query,
    }


def _coefficients(fit: Fit, view: View) -> dict[str, Any]:
    return {
        "coefficients": listings.coefficient_rows(fit, view.confidence, view.null_value, view.alternative),
        "with_baselines": listings.compared_with_baselines(fit),
    }


def _checks(fit: Fit) -> dict[str, Any]:
    """The checks, each with its chart's name. Several that cannot tell share one line."""
    checks = [(check, CHECK_CHARTS[check.code]) for check in fit.checks]
    untold = [pair for pair in checks if pair[0].verdict is Verdict.UNKNOWN]
    untold = untold if len(untold) > 1 else []
    return {
        "checks": [pair for pair in checks if pair not in untold],
        "untold_checks": untold,
        "untold_reasons": " ".join(dict.fromkeys(check.message for check, _ in untold)),
        "added_variable_charts": added_variable_charts(fit),
    }


def _prediction(fit: Fit, view: View) -> dict[str, Any]:
    values = view.at if len(view.at) == len(fit.predictors) else default_values(fit)
    inputs: dict[str, Any] = {"prediction_inputs": list(zip(fit.predictors, values, strict=True))}
    try:
        prediction = predict(fit, values, view.confidence, view.weight)
    except Refusal as refusal:
        return inputs | {"prediction_error": refusal.message}
    if fit.groups:
        inputs["predicted_group"] = fit.groups[int(prediction.x[-1])]
    return inputs | {"prediction": prediction, "predicted": listings.predicted(prediction)}


def _undoings(spec: ModelSpec) -> list[Option]:
    options = [Option("Put the excluded rows back", (("exclude", ""),))] if spec.exclude else []
    for removed in spec.filters:
        others = (("filter", value) for kept in spec.filters if kept != removed for value in kept.as_typed)
        options.append(Option(f"Remove the filter on {removed.column}", (("filter", ""), *others)))
    if spec.missing_codes:
        options.append(Option("Take the missing-value codes as numbers", (("missing", ""),)))
    return options


def _listed(names: list[str], fit: Fit) -> list[str]:
    """As many names as a list on the page has room for, and all that the model uses."""
    sizes, used = accumulate(len(name.encode()) + len("<option></option>") for name in names), fit.spec.columns
    return [name for name, size in zip(names, sizes, strict=True) if size <= COLUMN_LIST_BYTES or name in used]
