"""Predictions and bands from a stored fit, in the original units of y."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from fractions import Fraction

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.arrays import Floats
from analyses.fitting.data import weights_at
from analyses.fitting.doubles import FARTHEST, first_if_finite
from analyses.fitting.families import family_of
from analyses.fitting.result import Fit, Variable
from analyses.fitting.unusual import UNUSUAL_COMBINATION, unusual_test
from analyses.fitting.variables import level_index, no_such_level
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.values import exact_value, first_failure
from analyses.model.expressions.writing import name_of
from analyses.model.scales import log_of_base, on_branch_of, poles, restored, restored_interval, transformed
from analyses.tables.typed import (
    MICROSECOND,
    MICROSECONDS_A_DAY,
    settled_remarks,
    typed_days,
    typed_number,
    typed_time,
)
from analyses.text.digits import as_typed, count, figure, number_text
from analyses.text.notices import Refusal
from analyses.text.wording import listed_in_quotes

_CURVE_POINTS = 100


@dataclass(frozen=True)
class Prediction:
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    pi_low: float | None
    pi_high: float | None
    extrapolated: bool
    x: tuple[float, ...]  # a predictor each: original units, days for a date, a level's index
    exact_x: tuple[Fraction, ...]  # a term each, without the intercept, on the fitted scale
    fitted: Fraction  # this and the standard errors are on the fitted scale
    se_mean: float | None
    se_prediction: float | None
    weight: float | None  # of the new row, in a weighted fit
    remarks: tuple[str, ...]  # what was assumed, and why any figure is None
    unusual_combination: bool = False  # though each value is in range

    @property
    def fine_print(self) -> tuple[str, ...]:
        """The remarks, less the one that a page gives as a warning."""
        return tuple(remark for remark in self.remarks if remark != UNUSUAL_COMBINATION)


@dataclass(frozen=True)
class Curve:
    """A band is None where the fit has none, and NaN at any x where it does not exist in original units."""

    x: Floats
    y: Floats
    ci_low: Floats | None = None
    ci_high: Floats | None = None
    pi_low: Floats | None = None
    pi_high: Floats | None = None


def new_row_weights(fit: Fit, x: Sequence[Floats]) -> Floats:
    """The weights of new rows, given each predictor in original units.

    They follow from x where the model says how (NaN where it gives none), and are otherwise the mean weight.
    """
    if fit.spec.weights is not None and fit.spec.weights_follow_x:
        return weights_at(fit.spec.weights, dict(zip(fit.spec.x_columns, x, strict=True)))
    return np.full(len(x[0]), family_of(fit.spec).mean_weight(fit))


def predict(fit: Fit, values: Sequence[str], confidence: float, weight: float | None = None) -> Prediction:
    """The prediction at one row. `values` are as typed, one for each column that the predictors use.

    `weight` is the new row's, where weights do not follow from x.
    """
    if len(values) != len(fit.predictors):
        names = listed_in_quotes([variable.name for variable in fit.predictors])
        message = f"Give {count(len(fit.predictors), 'value')} of x, for {names}, not {len(values)}."
        raise Refusal("bad_option", message, field="x")
    if fit.grouping:
        position = int(typed_value(fit.grouping, values[-1]))
        own = predict(fit.groups[position].fit, values[:-1], confidence, weight)
        return replace(own, x=(*own.x, float(position)))
    if weight is not None and not 0 < weight < math.inf:
        raise Refusal("bad_option", "The weight of a new row must be a number above 0.", field="weight")
    x = [typed_value(variable, text) for variable, text in zip(fit.predictors, values, strict=True)]
    columns = dict(zip(fit.spec.x_columns, x, strict=True))
    bases = {tree: _exact_base(tree, columns) for tree in fit.spec.bases}
    at = family_of(fit.spec).at_row(fit, bases)
    fitted, error = at.mean, at.error
    if fitted is None:
        raise Refusal("untransformable", "The model has no value there. Try one nearer to the data.", field="x")
    if abs(fitted) > FARTHEST or (error is not None and not error[0] < FARTHEST):
        raise _too_far()
    given = weight if fit.spec.weights_are_given else None
    weights = new_row_weights(fit, [np.array([float(value)]) for value in x]) if given is None else np.array([given])
    spread = _prediction_error(fit, error, weights)
    figures = list(map(first_if_finite, _in_original_units(fit, np.array([float(fitted)]), error, spread, confidence)))
    estimate, ci_low, ci_high, pi_low, pi_high = figures
    if not estimate and log_of_base(fit.response.transform):
        raise _too_far()
    used_weight = first_if_finite(weights) if fit.spec.weights else None
    extrapolated = any(not each.low <= float(at) <= each.high for each, at in zip(fit.predictors, x, strict=True))
    in_floats = {tree: np.array([float(value)]) for tree, value in bases.items()}
    is_unusual = not extrapolated and bool(unusual_test(fit)(in_floats, error)[0])
    remarks = (*_reading_remarks(fit, values, x), *_remarks(fit, figures, used_weight, assumed=given is None))
    return Prediction(
        estimate,
        ci_low,
        ci_high,
        pi_low,
        pi_high,
        extrapolated=extrapolated,
        x=tuple(map(float, x)),
        exact_x=at.gradient[len(fit.terms) - len(fit.slopes) :],
        fitted=fitted,
        se_mean=first_if_finite(error),
        se_prediction=first_if_finite(spread),
        weight=used_weight,
        remarks=(UNUSUAL_COMBINATION, *remarks) if is_unusual else remarks,
        unusual_combination=is_unusual,
    )


def curve(fit: Fit, confidence: float) -> Curve:
    """The fit and its bands across the range of the one numeric x."""
    x = grid_along(fit, fit.predictors[0])
    return curve_through(fit, confidence, x, [x], {tree: transformed(tree, x) for tree in fit.spec.bases})


def curve_through(
    fit: Fit, confidence: float, x: Floats, columns: Sequence[Floats], bases: Mapping[Tree, Floats]
) -> Curve:
    """The fit and its bands at places `x` on a chart, given each predictor and each base there."""
    mean, error = family_of(fit.spec).mean_and_error(fit, bases)
    y, *bands = with_intervals(fit, mean, error, new_row_weights(fit, columns), confidence)
    assert y is not None
    return Curve(x, y, *bands)


def with_intervals(
    fit: Fit, mean: Floats, error: Floats | None, weights: Floats, confidence: float
) -> list[Floats | None]:
    """In original units: the estimates, then the ends of the confidence interval and of the prediction interval."""
    return _in_original_units(fit, mean, error, _prediction_error(fit, error, weights), confidence)


def typed_value(variable: Variable, text: str) -> Fraction:
    """One typed value in original units: days for a date, and a level's index for a category."""
    if variable.kind == "category":
        level = level_index(variable.levels, text)
        if level is None:
            raise Refusal("no_such_level", no_such_level(variable.name, variable.levels, text), field="x")
        return Fraction(level)
    if variable.is_time_of_day and "-" not in text:  # With a date, it is a moment as the CSV gives it.
        middle = variable.origin_moment + timedelta(days=variable.high / 2)
        elapsed = typed_time(text, variable.name, "x", near=middle) - variable.origin_moment
        return Fraction(elapsed // MICROSECOND, MICROSECONDS_A_DAY)
    if variable.kind == "date":
        return typed_days(text, variable.name, "x", variable.origin_moment, variable.high)[0]
    return as_typed(typed_number(text, variable.name, "x", (variable.low, variable.high)))


def _exact_base(tree: Tree, columns: Mapping[str, Fraction]) -> Fraction:
    value = exact_value(tree, columns)
    if value is None and (failure := first_failure(tree, {name: Series.of_one(v) for name, v in columns.items()})):
        where = f"“{name_of(failure.argument)}” is {number_text(failure.values[0])}"
        raise Refusal("untransformable", f"{failure.need}, so there is no prediction where {where}.", field="x")
    if value is None or abs(value) > FARTHEST:
        raise _too_far()
    return value


def _too_far() -> Refusal:
    return Refusal("out_of_range", "That is too far from the data for a prediction. Try a nearer value.", field="x")


def _prediction_error(fit: Fit, error: Floats | None, weights: Floats) -> Floats | None:
    with np.errstate(over="ignore"):
        return None if error is None else np.hypot(error, (fit.model.unit_error or 0) / np.sqrt(weights))


def _in_original_units(
    fit: Fit, mean: Floats, error: Floats | None, spread: Floats | None, confidence: float
) -> list[Floats | None]:
    """The estimate, then the ends of the confidence interval and of the prediction interval."""
    y = fit.response
    mean = on_branch_of(y.transform, mean, y.low, y.high)
    if error is None or spread is None:
        return [restored(y.transform, mean), None, None, None, None]
    t = t_critical(confidence, fit.model.df_errors)
    with np.errstate(all="ignore"):
        intervals = [end for se in (error, spread) for end in restored_interval(y.transform, mean, t * se)]
    return [restored(y.transform, mean), *intervals]


def _reading_remarks(fit: Fit, texts: Sequence[str], values: Sequence[Fraction]) -> Iterator[str]:
    for variable, text, value in zip(fit.predictors, texts, values, strict=True):
        if variable.kind != "category":
            yield from settled_remarks(text, float(value))
        if variable.origin and not variable.is_time_of_day:
            yield from typed_days(text, variable.name, "x", variable.origin_moment, variable.high)[1]


def _remarks(fit: Fit, figures: Sequence[float | None], weight: float | None, *, assumed: bool) -> tuple[str, ...]:
    name, remarks = fit.response.name, []
    if figures[0] is None:
        remarks.append(f"Here the fit gives a value that no {name} could be transformed to, so there is no estimate.")
    elif not fit.model.df_errors:
        remarks.append(f"There are no intervals. {fit.undefined['residual_sd']}")
    elif fit.spec.weights and weight is None:
        remarks.append(f"There is no prediction interval, since {fit.spec.weights_name} gives no weight at this value.")
    elif None in figures:
        remarks.append(f"In the units of {name}, an interval has no limit on one side.")
    if fit.spec.errors_are_known and weight:
        size = f"{figure(weight**-0.5, 2)}{' on the fitted scale' if fit.spec.y_transform else ''}"
        typical = ", which is typical of the data" if assumed else ""
        remarks.append(f"The prediction interval is for a new measurement with an uncertainty of {size}{typical}.")
    elif fit.spec.weights_are_given and assumed and fit.model.df_residual:
        remarks.append(f"The prediction interval is for a new row with the mean weight, {figure(weight)}.")
    return tuple(remarks)


def grid_along(fit: Fit, variable: Variable) -> Floats:
    """The values of x to draw a curve at: even steps, with any pole, or with more where a transform crowds the bend."""
    low, high = variable.low, variable.high
    if low == high:  # One value of x fixes a line through the origin.
        low, high = min(low, 0), max(high, 0)
    x = np.linspace(low, high, _CURVE_POINTS * (1 if len(fit.slopes) <= 2 else 2))
    if breaks := [pole for tree in fit.spec.bases for pole in poles(tree) if low < pole < high]:
        x = np.append(x, breaks)
    elif variable.transform:
        ends = transformed(variable.transform, np.array([low, high]))
        steps = restored(variable.transform, np.linspace(ends[0], ends[1], _CURVE_POINTS // 2)[1:-1])
        x = np.append(x, steps[(steps > low) & (steps < high)])
    return np.unique(x)
