"""From a table and a model to a finished fit."""

from fractions import Fraction
from functools import partial

import numpy as np

from analyses.by_hand.elimination import Collinear
from analyses.by_hand.exact import Solution, Sums
from analyses.by_hand.residuals import exact_residuals
from analyses.by_hand.solution import solve
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData, model_data
from analyses.fitting.diagnostics import examine
from analyses.fitting.excluded import excluded_points
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.least_squares import summary
from analyses.fitting.least_squares.basis import mean_and_error
from analyses.fitting.least_squares.cross_check import cross_check
from analyses.fitting.least_squares.design import Design, design_of
from analyses.fitting.least_squares.errors import reported_errors
from analyses.fitting.least_squares.exclusions import estimates_with
from analyses.fitting.least_squares.floating import LeastSquares, least_squares, leverages
from analyses.fitting.notes import notes_on
from analyses.fitting.result import Basis, ExactFit, Fit
from analyses.fitting.selection import LEFT_OUT_ROWS_KEPT, select_rows
from analyses.model.refusals import require_sensible
from analyses.model.spec import ModelSpec
from analyses.model.terms import on_their_own
from analyses.tables.table import Table

_EXACT_RESIDUALS_UP_TO = 5000  # rows × terms
_FAINT_SCATTER = Fraction(1, 10**16)  # of the total sum of squares: below it, doubles lose half a residual's digits
_HIGHEST_VIF = 10**17  # beyond it, doubles cannot confirm six digits


def fit_by_least_squares(table: Table, spec: ModelSpec) -> Fit:
    require_sensible(table, spec)
    selection = select_rows(table, spec)
    data = model_data(table, spec, selection)
    sums = data.sums()
    solution = _solved(data, sums)
    design = design_of(data)
    floating = least_squares(design)
    rows = _fitted_rows(data, solution, design, floating)
    coefficients = np.array([float(value) for value in design.from_terms(solution.coefficients)])
    errors = reported_errors(spec, solution, design, floating, rows, coefficients)
    root = None if errors.covariance_root is None else tuple(map(tuple, errors.covariance_root.tolist()))
    basis = Basis(design.parents, design.centres, design.scales, tuple(coefficients.tolist()), root)
    terms = summary.term_rows(data, sums, solution, errors)
    model = summary.model_row(sums.n, solution, errors.f)
    agreement = cross_check(sums, solution, design, floating, errors_are_known=spec.errors_are_known)
    if not (sums.exact or agreement.agrees):
        raise refusals.too_wide_a_range()
    response, predictors = data.y.variable, data.predictors
    fit = partial(
        Fit,
        spec=spec,
        response=response,
        predictors=predictors,
        terms=terms,
        model=model,
        undefined=summary.undefined_figures(data, model),
        cross_check=agreement,
        exact=ExactFit(sums, solution, basis),
        left_out=selection.left_out(LEFT_OUT_ROWS_KEPT),
        excluded=tuple(excluded_points(table, data, partial(_mean_at, basis), selection.excluded)),
        estimates_with_excluded=estimates_with(table, data, sums, selection.excluded),
        notes=notes_on(table, data, sums, terms, model),
    )
    del selection, data, design  # With millions of rows, the diagnostics need the room.
    observations, checks, lack_of_fit = examine(rows, spec, response, predictors, terms, model)
    return fit(observations=observations, checks=checks, lack_of_fit=lack_of_fit)


def rows_beside(table: Table, fit: Fit) -> FittedRows:
    """Every used row beside a stored fit of this table."""
    data = model_data(table, fit.spec, select_rows(table, fit.spec))
    design = design_of(data)
    return _fitted_rows(data, fit.solution, design, least_squares(design))


def _mean_at(basis: Basis, rows: ModelData) -> Floats:
    return mean_and_error(basis, rows.slots, {tree: each.floats for tree, each in rows.bases.items()})[0]


def _solved(data: ModelData, sums: Sums) -> Solution:
    try:
        solution = solve(sums)
    except Collinear as error:
        if not sums.exact:
            raise refusals.too_wide_a_range() from None
        slots = [data.slots[position] for position in error.positions]
        raise refusals.collinear(data.choices, data.levels, slots, exactly=True) from None
    if len(data.spec.bases) > 1:
        inflation = dict(zip(data.slopes, summary.inflation_factors(sums, solution), strict=True))
        highest = max((inflation[slot] for slot in on_their_own(data.slopes)), default=0)
        if highest > _HIGHEST_VIF:
            slots = [slot for slot, factor in inflation.items() if factor**2 > highest]
            raise refusals.collinear(data.choices, data.levels, slots, exactly=False)
    summary.require_in_range(data, solution)
    return solution


def _fitted_rows(data: ModelData, solution: Solution, design: Design, floating: LeastSquares) -> FittedRows:
    fitted, residuals = _fitted_and_residuals(data, solution, design, floating)
    return FittedRows(
        rows=data.rows,
        x=tuple(observed.original for observed in data.x),
        y=data.y.original,
        design=design.columns.T,
        inverse_gram=floating.inverse_root @ floating.inverse_root.T / design.largest_weight,
        leftovers=design.leftovers(floating.inverse_root) if len(data.x) > 1 else None,
        weights=data.weight_floats,
        fitted=fitted,
        residuals=residuals,
        leverage=leverages(design, floating),
    )


def _fitted_and_residuals(
    data: ModelData, solution: Solution, design: Design, floating: LeastSquares
) -> tuple[Floats, Floats]:
    """Every row's fitted value and residual.

    They are exact where that is quick, so that a row on the line shows 0, and where rounding would drown the scatter.
    """
    y = data.response
    if not solution.ss_residual:
        return y.floats, np.zeros(len(y.floats))
    if design.columns.size <= _EXACT_RESIDUALS_UP_TO or solution.ss_residual < _FAINT_SCATTER * solution.ss_total:
        x = [series.exact for series in data.factors.values()]
        return exact_residuals(x, y.exact, solution.coefficients, terms=data.products)
    fitted = floating.coefficients @ design.columns
    residuals = design.response - fitted
    residuals *= design.response_scale
    fitted *= design.response_scale
    fitted += float(design.response_centre)
    return fitted, residuals
