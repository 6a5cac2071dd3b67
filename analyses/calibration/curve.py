"""x from a measured y, with its interval, and the smallest x that can be detected or quantified."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from analyses.by_hand.expressions import square_root, t_critical
from analyses.calibration.monotone import FormulaCurve, MonotoneCurve
from analyses.fitting.arrays import Floats
from analyses.fitting.doubles import FARTHEST, double, first_if_finite
from analyses.fitting.families import family_of
from analyses.fitting.prediction import new_row_weights
from analyses.fitting.result import Fit
from analyses.model.expressions.series import Series
from analyses.model.expressions.values import first_failure
from analyses.model.scales import can_restore, poles, restored_interval, stretch, transformed
from analyses.text.digits import as_typed, figure, number_text
from analyses.text.notices import Option, Refusal

DETECTION_FACTOR = 3.3
QUANTITATION_FACTOR = 10


@dataclass(frozen=True)
class Inverse:
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    extrapolated: bool
    below: bool  # whether the signal is on the side of the low standards
    remarks: tuple[str, ...]  # what was assumed, and why any figure is None


@dataclass(frozen=True)
class DetectionLimits:
    at: float  # the standard at which sd and slope are taken
    sd: float  # of one signal, on the fitted scale
    slope: float  # its size: signal on the fitted scale, per original unit of x
    detection: float
    quantitation: float
    is_read_from_curve: bool = False  # and not from its slope, which is then that of the chord to the detection limit


@dataclass(frozen=True)
class StandardCurve(MonotoneCurve):
    """y = a + bt + ct² on the fitted scales of x and y, exact, and rising or falling all across the standards."""

    a: Fraction
    b: Fraction
    c: Fraction = Fraction(0)

    @cached_property
    def _middle(self) -> tuple[Fraction, Fraction, Fraction]:
        t = sum(self.ends, Fraction(0)) / 2
        return t, self.height(t), self.slope(t)

    def height(self, t: Fraction) -> Fraction:
        return self.a + (self.b + self.c * t) * t

    def slope(self, t: Fraction) -> Fraction:
        return self.b + 2 * self.c * t

    def solve(self, y: Fraction) -> Fraction | None:
        """On the standards' branch. Working from their middle avoids cancellation when c is small."""
        t, height, slope = self._middle
        squared_slope = slope**2 + 4 * self.c * (y - height)
        if squared_slope < 0 or not slope:
            return None
        slope_there = square_root(squared_slope) * (1 if slope > 0 else -1) if self.c else slope
        t += 2 * (y - height) / (slope + slope_there)
        return t if abs(t) < FARTHEST else None


@dataclass(frozen=True)
class Calibration:
    fit: Fit
    curve: MonotoneCurve

    def inverse(self, signals: Sequence[float], confidence: float, weight: float | None = None) -> Inverse:
        """From the mean of replicate signals, by the delta method. `weight` applies where weights are a column."""
        fit, x = self.fit, self.curve.x
        mean = sum(self._on_fitted_scale(signals), Fraction(0)) / len(signals)
        t, below = self.curve.solve(mean), self.curve.is_low(mean)
        estimate = self.curve.in_original_units(t)
        if t is None or estimate is None:
            return Inverse(None, None, None, True, below, (f"No {x.name} on this curve gives that signal.",))
        extrapolated = not x.low <= estimate <= x.high
        error = family_of(fit.spec).at_row(fit, {fit.spec.x[0]: t}).error
        if error is None:
            reason = f"There is no interval. {fit.undefined['residual_sd']}"
            return Inverse(estimate, None, None, extrapolated, below, (reason,))

        given = weight if fit.spec.weights_are_given else None
        noise = (fit.model.unit_error or 0) / math.sqrt(len(signals) * (given or self._weight_at(estimate)))
        with np.errstate(all="ignore"):
            reach = t_critical(confidence, fit.model.df_errors) * np.hypot(error, noise)
            margin = reach / abs(float(self.curve.slope(t)))
            low, high = map(first_if_finite, restored_interval(x.transform, np.array([float(t)]), margin))
        remarks = [f"{x.name} is in days since {x.origin_text}."] if x.origin else []
        if low is None or high is None:
            remarks.append(f"In the units of {x.name}, the interval is open-ended.")
        if fit.spec.weights_are_given and not given:
            remarks.append("An unknown's weight is interpolated between those of the standards on either side.")
        if self._is_weak(confidence):
            remarks.append(
                f"The standards show no clear effect of {x.name} on {fit.response.name}, "
                "so the true uncertainty is greater than the interval shows."
            )
        return Inverse(estimate, low, high, extrapolated, below, tuple(remarks))

    def _is_weak(self, confidence: float) -> bool:
        """When a flat line is plausible, the exact (Fieller) interval has no ends."""
        return self.fit.model.p is not None and self.fit.model.p > 1 - confidence

    @cached_property
    def limits(self) -> DetectionLimits | None:
        """A weighted fit's residual SD is not in units of the signal until it meets a weight."""
        fit, x = self.fit, self.curve.x
        if not fit.model.unit_error or not self._is_an_amount:
            return None
        at = min(value for value in fit.observations.x[0] if value > 0) if x.transform and not x.low else x.low
        t = as_typed(transformed(x.transform, np.array([at]))[0])
        if isinstance(self.curve, FormulaCurve):
            return self._limits_read_from_curve(at, t)
        if not (units_of_x := stretch(x.transform, at)):
            return None
        slope = double(abs(self.curve.slope(t)) / units_of_x, "The slope at the lowest standard")
        sd = self.signal_sd(at)
        if not sd < slope * FARTHEST:
            return None
        return DetectionLimits(at, sd, slope, DETECTION_FACTOR * sd / slope, QUANTITATION_FACTOR * sd / slope)

    def _limits_read_from_curve(self, at: float, t: Fraction) -> DetectionLimits | None:
        """How far x must rise from the lowest standard to move the signal by so many SDs. An S starts out flat."""
        curve, sd = self.curve, self.signal_sd(at)
        low = curve.height(t)
        step = as_typed(sd) * (1 if curve.height(curve.ends[1]) > low else -1)
        signals = (low + as_typed(factor) * step for factor in (DETECTION_FACTOR, QUANTITATION_FACTOR))
        first, second = (curve.in_original_units(curve.solve(signal)) for signal in signals)
        if first is None or second is None or not sd < (first - at) * FARTHEST:
            return None
        return DetectionLimits(at, sd, DETECTION_FACTOR * sd / (first - at), first - at, second - at, True)

    @property
    def why_no_limits(self) -> str | None:
        if not self.fit.model.unit_error:
            return "The standards show no scatter from which to estimate the limits."
        if not self._is_an_amount:
            return f"Limits are measured from none at all, and {self.curve.x.name} is not an amount that starts at 0."
        return None if self.limits else "The curve is flat at the lowest standard, so there are no limits."

    @property
    def _is_an_amount(self) -> bool:
        return self.curve.x.low >= 0 and self.curve.x.kind != "date"

    def _on_fitted_scale(self, signals: Sequence[float]) -> list[Fraction]:
        y = self.fit.response
        values = transformed(y.transform, np.array(signals, float))
        if y.transform and np.isnan(values).any():
            signal = signals[int(np.isnan(values).argmax())]
            failure = first_failure(y.transform, {y.name: Series(np.array([signal], float))})
            need = failure.need if failure else "Its transform would be too large to store"
            message = f"{need}, so a signal of {number_text(signal)} cannot be used."
            raise Refusal("untransformable", message, field="y")
        return [as_typed(value) for value in values]

    def signal_sd(self, x: float) -> float:
        """Of one signal at this x, on the fitted scale."""
        return (self.fit.model.unit_error or 0) / math.sqrt(self._weight_at(x))

    def _weight_at(self, x: float) -> float:
        """1/x and 1/x² say nothing at or below 0, where the lowest standard's weight stands in."""
        if self.fit.spec.weights_are_given:
            return 1 / float(np.interp(x, *self._variances))
        lowest = self.curve.x.low
        at, nearest = new_row_weights(self.fit, [np.array([lowest if x <= 0 < lowest else x, lowest])])
        return float(nearest if np.isnan(at) else at)

    @cached_property
    def _variances(self) -> tuple[Floats, Floats]:
        """Each level of x, and the mean of 1/weight there."""
        levels, groups = np.unique(self.fit.observations.x[0], return_inverse=True)
        return levels, np.bincount(groups, 1 / np.array(self.fit.observations.weights)) / np.bincount(groups)


def calibration_of(fit: Fit) -> Calibration:
    """Refuses a fit on which a signal does not point to one x."""
    x, y = fit.predictors[0], fit.response
    if fit.groups:
        raise _refusal("Calibration needs a single fit. Open one of the groups by itself, from their table.")
    if not fit.has_one_numeric_x:
        raise _refusal(f"Calibration finds one number from {y.name}, so it needs a model with one numeric predictor.")
    line, quadratic = Option("Fit a straight line", (("degree", "1"),)), Option("Fit a quadratic", (("degree", "2"),))
    if fit.spec.degree > 2:
        message = f"A polynomial of degree {fit.spec.degree} can give one {y.name} at several values of {x.name}."
        raise _refusal(f"{message} Calibrate on a straight line or a quadratic.", line, quadratic)
    for variable, field in ((x, "x_transform"), (y, "y_transform")):
        for pole in poles(variable.transform):
            if variable.low < pole < variable.high:
                sides = f"{variable.name} lies on both sides of {figure(pole)}"
                remove = [Option("Remove the inverse", ((field, ""),))] if getattr(fit.choices, field) else []
                raise _refusal(f"{sides}, where its inverse breaks the curve in two.", *remove)
    if fit.spec.is_curve and can_restore(x.transform, x.low, x.high):
        return Calibration(fit, _formula_curve(fit, line))
    if not fit.spec.is_polynomial or not can_restore(x.transform, x.low, x.high):
        raise _refusal(f"This model cannot be solved for {x.name}. Calibrate on a straight line or a quadratic.")
    curve = StandardCurve(x, *([] if fit.spec.intercept else [Fraction(0)]), *fit.solution.coefficients)
    first, last = map(curve.slope, curve.ends)
    if not first and not last:
        raise _refusal(f"The fitted line is flat, so {y.name} says nothing about {x.name}.")
    if first * last < 0:
        raise _turns_round(fit, curve.in_original_units(-curve.b / (2 * curve.c)), line)
    return Calibration(fit, curve)


def _formula_curve(fit: Fit, line: Option) -> FormulaCurve:
    curve = FormulaCurve.of(fit)
    if curve.turn is not None:
        raise _turns_round(fit, curve.in_original_units(curve.turn), line)
    if len(set(map(curve.height, curve.ends))) == 1:
        raise _refusal(f"The fitted curve is flat, so {fit.response.name} says nothing about {curve.x.name}.")
    return curve


def _turns_round(fit: Fit, at: float | None, line: Option) -> Refusal:
    x, y = fit.predictors[0].name, fit.response.name
    message = f"The curve turns round where {x} is {figure(at)}, so one {y} points to two values."
    return _refusal(f"{message} Use the standards on one side of the turn, or a straight line.", line)


def _refusal(message: str, *options: Option) -> Refusal:
    return Refusal("not_invertible", message, options=options)
