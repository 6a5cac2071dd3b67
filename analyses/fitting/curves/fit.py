"""From a table and a curve to a finished fit."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from analyses.by_hand.expressions import two_tails
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.curves.answer import answer
from analyses.fitting.curves.checks import CurveCase, for_a_curve
from analyses.fitting.curves.cross_check import one_more_step
from analyses.fitting.curves.named import require_suitable_x
from analyses.fitting.curves.notes import curve_notes
from analyses.fitting.curves.problem import Squares
from analyses.fitting.curves.program import program_of
from analyses.fitting.curves.settling import Landing, Tangent, in_blocks, tangent_at
from analyses.fitting.data import ModelData, model_data
from analyses.fitting.doubles import FARTHEST, double, out_of_range
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.iterated import IteratedAnswer
from analyses.fitting.least_squares.floating import standard_errors
from analyses.fitting.refusals import constant, too_few_rows
from analyses.fitting.result import CrossCheck, Fit, Iterate, Iteration, ModelRow, Term
from analyses.fitting.selection import select_rows
from analyses.model.curve_refusals import require_sensible_curve
from analyses.model.refusals import require_sensible
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table
from analyses.text.notices import Refusal

_FIRST_STEPS_KEPT, _LAST_STEPS_KEPT = 6, 4
_NO_TEST = "A curve's sums of squares do not add up as a line's do, so it has no overall F test."


def fit_curve(table: Table, spec: ModelSpec) -> Fit:
    require_sensible(table, spec)
    require_sensible_curve(table, spec)
    selection, formula = select_rows(table, spec), spec.formula
    if len(selection.used) <= len(formula.parameters):
        raise too_few_rows(spec, len(selection.used), len(formula.parameters) + 1, selection.left_out(0))
    data = model_data(table, spec, selection)
    _require_variation(data)
    require_suitable_x(data)
    squares = _squares(data)
    landing, start_was_given = answer(squares, spec)
    here = landing.tangent
    assert here
    variation = _variation(squares)
    model = _model_row(data, squares, here, variation)
    with np.errstate(all="ignore"):
        root = here.inverse_root() * ((model.residual_sd or 0) / squares.unit)
        if not np.abs([*root.flat, *here.values]).max() < FARTHEST:
            raise out_of_range("The curve's parameters", too_large=True, field="x")
        errors = standard_errors(root)
        agreement = one_more_step(squares, here, errors, variation)
        if spec.errors_are_known:
            root, agreement = here.inverse_root() / squares.unit, _of_scaled_errors(agreement)
    terms = tuple(
        _term(*each, model.df_residual)
        for each in zip(formula.parameters, here.values.tolist(), errors.tolist(), strict=True)
    )
    mean_weight = float(data.weights.floats.mean()) if data.weights else 1.0

    def mean_at(others: ModelData) -> Floats:
        with np.errstate(all="ignore"):
            return squares.program.value(_inputs(others), here.values)

    fit = IteratedAnswer(
        terms=terms,
        model=model,
        undefined={"r": "A correlation belongs to a straight line.", "f": _NO_TEST, "p": _NO_TEST},
        cross_check=agreement,
        iteration=Iteration(_steps(landing, squares), tuple(map(tuple, root.tolist())), mean_weight, start_was_given),
        estimates_with_excluded=_estimates_with(table, data, here.values, selection.excluded),
        rows=_rows(data, squares, here, is_exact=not model.ss_residual),
        mean_at=mean_at,
    ).as_fit(table, selection, data, CurveCase)
    notes = (*fit.notes, *curve_notes(data, terms, model))
    return replace(fit, checks=tuple(map(for_a_curve, fit.checks)), notes=notes)


def _of_scaled_errors(checked: CrossCheck) -> CrossCheck:
    """Relabels the errors that statsmodels checks, which with known uncertainties are only the scaled ones."""
    rows = (replace(row, label=re.sub("^Standard", "Scaled standard", row.label)) for row in checked.comparisons)
    return replace(checked, comparisons=tuple(rows))


def curve_rows(table: Table, fit: Fit) -> FittedRows:
    data = model_data(table, fit.spec, select_rows(table, fit.spec))
    squares = _squares(data)
    with np.errstate(all="ignore"):
        here = tangent_at(squares, np.array([term.estimate for term in fit.terms]))
    assert here
    return _rows(data, squares, here, is_exact=not fit.model.ss_residual)


def _inputs(data: ModelData) -> tuple[Floats, ...]:
    return tuple(data.bases[tree].floats for tree in data.spec.x)


def _squares(data: ModelData) -> Squares:
    return Squares.of(program_of(data.spec.formula), _inputs(data), data.response.floats, data.weight_floats)


def _require_variation(data: ModelData) -> None:
    if not any(np.ptp(x) for x in _inputs(data)):
        raise constant(replace(data.choices, x=data.spec.x[:1]), data.spec.x[0])
    if not np.ptp(data.response.floats):
        message = f"“{data.y.variable.name}” is the same in every row used, so there is no curve to find."
        raise Refusal("not_identifiable", message, field="y")


def _variation(squares: Squares) -> float:
    """The total sum of squares, in the units of `squares`."""
    weights = (squares.factors / squares.factors.max()) ** 2 if np.ndim(squares.factors) else None
    deviations = (squares.y - np.average(squares.y, weights=weights)) * squares.factors
    return float(deviations @ deviations)


def _model_row(data: ModelData, squares: Squares, here: Tangent, variation: float) -> ModelRow:
    n, count = len(data.rows), len(here.values)
    left = here.total if math.sqrt(here.total) > here.rounding(squares) else 0.0
    subject, unit = f"The sums of squares of “{data.y.variable.name}”", Fraction(squares.unit) ** 2
    ss_residual, ss_total = (double(Fraction(total) * unit, subject, "y") for total in (left, variation))
    return ModelRow(
        n=n,
        df_model=count - 1,
        df_residual=n - count,
        r=None,
        r_squared=1 - left / variation,
        adj_r_squared=1 - left / variation * (n - 1) / (n - count),
        residual_sd=math.sqrt(ss_residual / (n - count)),
        f=None,
        p=None,
        ss_regression=ss_total - ss_residual,
        ss_residual=ss_residual,
        ss_total=ss_total,
    )


def _term(name: str, estimate: float, error: float, df: int) -> Term:
    t = estimate / error if error else None
    return Term(name, (), 0, estimate, error, t, None if t is None else two_tails(t, df))


def _rows(data: ModelData, squares: Squares, here: Tangent, *, is_exact: bool) -> FittedRows:
    """Every row beside the curve. The design is its slopes, turned so that the whitened columns are orthonormal."""
    turn = here.inverse_root().T / squares.unit
    with np.errstate(all="ignore"):
        parts = [squares.program.value_and_slopes(block.inputs, here.values) for block in in_blocks(squares)]
    fitted = squares.y if is_exact else np.concatenate([value for value, _ in parts])
    design = np.concatenate([turn @ slopes for _, slopes in parts], axis=1)
    weights = data.weight_floats
    leverage = np.einsum("ij,ij->j", design, design) * (1 if weights is None else weights)
    return FittedRows(
        rows=data.rows,
        x=tuple(observed.original for observed in data.x),
        y=data.y.original,
        design=design.T,
        inverse_gram=np.eye(len(design)),
        leftovers=None,
        weights=weights,
        fitted=fitted,
        residuals=squares.y - fitted,
        leverage=np.minimum(leverage, 1),
    )


def _steps(landing: Landing, squares: Squares) -> tuple[Iterate, ...]:
    return tuple(
        Iterate(number, tuple(values.tolist()), min(total * squares.unit * squares.unit, FARTHEST))
        for number, (values, total) in enumerate(landing.path)
        if number < _FIRST_STEPS_KEPT or number >= len(landing.path) - _LAST_STEPS_KEPT
    )


def _estimates_with(table: Table, data: ModelData, values: Floats, excluded: Positions) -> tuple[float, ...] | None:
    """The parameters with the excluded rows put back; None unless that has an answer too."""
    if not len(excluded):
        return None
    every = data.at_other_rows(table, np.union1d(data.rows - 1, excluded))
    if not every.is_complete:
        return None
    start = tuple(zip(data.spec.formula.parameters, values.tolist(), strict=True))
    try:
        landing, _ = answer(_squares(every), replace(data.spec, start=start), searches=False)
    except Refusal:
        return None
    return tuple(landing.path[-1][0].tolist())
