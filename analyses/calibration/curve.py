"""A fit as a calibration: x from a measured y, with its interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.calibration.limits import DetectionLimits, detection_limits, why_none
from analyses.calibration.monotone import MonotoneCurve
from analyses.calibration.suitability import monotone_curve_of
from analyses.fitting.arrays import Floats
from analyses.fitting.families import family_of
from analyses.fitting.prediction import new_row_weights
from analyses.fitting.result import Fit
from analyses.model.expressions.series import Series
from analyses.model.expressions.values import first_failure
from analyses.model.scales import restored_interval, transformed
from analyses.text.digits import as_typed, number_text
from analyses.text.notices import Refusal


@dataclass(frozen=True)
class Inverse:
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    extrapolated: bool
    below: bool  # whether the signal is on the side of the low standards
    remarks: tuple[str, ...]  # what was assumed, and why any figure is None
    signal_sd: float = 0  # of one signal there, on the fitted scale


@dataclass(frozen=True)
class Calibration:
    fit: Fit
    curve: MonotoneCurve

    def inverse(self, signals: Sequence[float], confidence: float, weight: float | None = None) -> Inverse:
        """x for one sample, from its replicate signals. `weight` applies where weights are a column."""
        return self.inverses([self.on_fitted_scale(signals)], confidence, weight)[0]

    def inverses(
        self, samples: Sequence[Sequence[float]], confidence: float, weight: float | None = None
    ) -> list[Inverse]:
        """x for each sample, from the mean of its replicates. These are already on the fitted scale."""
        curve, x = self.curve, self.curve.x
        means = [_exact_mean(signals) for signals in samples]
        solved = [curve.solve(mean) for mean in means]
        estimates = [curve.in_original_units(t) for t in solved]
        weight = weight if self.fit.spec.weights_are_given else None
        sds = self._signal_sds(np.array(estimates, float), weight)
        ends = self._intervals(solved, sds / np.sqrt([len(signals) for signals in samples]), confidence)
        assumed = self._remarks(confidence, has_own_weight=bool(weight))
        inverses = []
        for mean, estimate, (low, high), sd in zip(means, estimates, ends, sds.tolist(), strict=True):
            if estimate is None:
                low, high, remarks = None, None, [f"No {x.name} on this curve gives that signal."]
            elif self.fit.model.unit_error is None:
                remarks = [f"There is no interval. {self.fit.undefined['residual_sd']}"]
            elif low is None or high is None:
                remarks = [f"In the units of {x.name}, the interval is open-ended.", *assumed]
            else:
                remarks = assumed
            extrapolated = estimate is None or not x.low <= estimate <= x.high
            inverses.append(Inverse(estimate, low, high, extrapolated, curve.is_low(mean), tuple(remarks), sd))
        return inverses

    @np.errstate(all="ignore")
    def _intervals(
        self, solved: Sequence[Fraction | None], noise: Floats, confidence: float
    ) -> list[tuple[float | None, float | None]]:
        """The delta method's interval around each t, in original units. `noise` is each mean signal's SD."""
        fit, t = self.fit, np.array(solved, float)
        of_curve = family_of(fit.spec).mean_and_error(fit, {fit.spec.x[0]: t})[1]
        if of_curve is None or fit.model.unit_error is None:
            return [(None, None)] * len(solved)
        reach = t_critical(confidence, fit.model.df_errors) * np.hypot(of_curve, noise)
        slopes = np.array([None if each is None else self.curve.slope(each) for each in solved], float)
        lows, highs = restored_interval(self.curve.x.transform, t, reach / np.abs(slopes))
        return list(zip(_or_none(lows), _or_none(highs), strict=True))

    def _remarks(self, confidence: float, *, has_own_weight: bool) -> list[str]:
        """What holds for every interval."""
        fit, x = self.fit, self.curve.x
        remarks = [f"{x.name} is in days since {x.origin_text}."] if x.origin else []
        if fit.spec.weights_are_given and not has_own_weight:
            remarks.append("An unknown's weight is interpolated between those of the standards on either side.")
        if fit.model.p is not None and fit.model.p > 1 - confidence:  # The exact (Fieller) interval then has no ends.
            remarks.append(
                f"The standards show no clear effect of {x.name} on {fit.response.name}, "
                "so the true uncertainty is greater than the interval shows."
            )
        return remarks

    @cached_property
    def limits(self) -> DetectionLimits | None:
        return detection_limits(self.fit, self.curve, lambda x: float(self._signal_sds(np.array([x]))[0]))

    @property
    def why_no_limits(self) -> str | None:
        return None if self.limits else why_none(self.fit)

    def on_fitted_scale(self, signals: Sequence[float]) -> Sequence[float]:
        """The signals with y's transform. One that cannot take it is refused."""
        y = self.fit.response
        if y.transform is None:
            return signals
        values = transformed(y.transform, np.array(signals, float))
        if np.isnan(values).any():
            signal = signals[int(np.isnan(values).argmax())]
            failure = first_failure(y.transform, {y.name: Series(np.array([signal], float))})
            need = failure.need if failure else "Its transform would be too large to store"
            message = f"{need}, so a signal of {number_text(signal)} cannot be used."
            raise Refusal("untransformable", message, field="y")
        return values.tolist()

    @np.errstate(all="ignore")
    def _signal_sds(self, x: Floats, weight: float | None = None) -> Floats:
        """The standard deviation of one signal at each x, on the fitted scale."""
        weights = np.full(len(x), weight) if weight else self._weights_at(x)
        return (self.fit.model.unit_error or 0) / np.sqrt(weights)

    def _weights_at(self, x: Floats) -> Floats:
        """The weight of a new signal at each x. Where 1/x or 1/x² has none, the lowest standard's stands in."""
        if self.fit.spec.weights_are_given:
            return 1 / np.interp(x, *self._variances)
        lowest = self.curve.x.low
        positive = np.where(x <= 0, lowest, x) if lowest > 0 else x
        weights = new_row_weights(self.fit, [np.append(positive, lowest)])
        return np.where(np.isnan(weights[:-1]), weights[-1], weights[:-1])

    @cached_property
    def _variances(self) -> tuple[Floats, Floats]:
        """Each level of x, and the mean of 1/weight there."""
        levels, groups = np.unique(self.fit.observations.x[0], return_inverse=True)
        return levels, np.bincount(groups, 1 / np.array(self.fit.observations.weights)) / np.bincount(groups)


def calibration_of(fit: Fit) -> Calibration:
    """Refuses a fit on which a signal does not point to one x."""
    return Calibration(fit, monotone_curve_of(fit))


def _exact_mean(signals: Sequence[float]) -> Fraction:
    first, *rest = map(as_typed, signals)
    return sum(rest, first) / len(signals) if rest else first


def _or_none(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]
