"""York's iteration (York, Evensen, Martínez and De Basabe Delgado, 2004), on values of about unit size."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics.row_measures import even_sample

_MOST_STEPS = 60
_SETTLED = 1e-14  # of the slope, or of 1 if that is larger
_DIRECTIONS = np.tan((np.arange(120) + 0.5) * np.pi / 120 - np.pi / 2)
_ROWS_SEARCHED = 1000


@dataclass(frozen=True)
class UncertainPoints:
    x: Floats
    y: Floats
    x_variance: Floats
    y_variance: Floats
    covariance: Floats  # where one measurement enters both
    has_intercept: bool

    def only(self, rows: Positions) -> "UncertainPoints":
        return replace(self, **{name: each[rows] for name, each in vars(self).items() if name != "has_intercept"})

    def weights(self, slope: Floats | float) -> Floats:
        return 1 / (self.y_variance + slope * (slope * self.x_variance - 2 * self.covariance))

    def chi_squared(self, slopes: Floats) -> Floats:
        """χ² for the best line with each of these slopes."""
        weights, misses = self.weights(slopes[:, None]), self.y - slopes[:, None] * self.x
        if self.has_intercept:
            misses -= np.average(misses, axis=1, weights=weights, keepdims=True)
        return np.nan_to_num((weights * misses**2).sum(axis=1), nan=np.inf)


@dataclass(frozen=True)
class TrialLine:
    """The best line of one slope."""

    points: UncertainPoints
    slope: float

    @cached_property
    def weights(self) -> Floats:
        return self.points.weights(self.slope)

    def mean(self, values: Floats) -> float:
        """The weighted mean; or 0 for a line through the origin, about which all its sums are taken."""
        return float(self.weights @ values / self.weights.sum()) if self.points.has_intercept else 0.0

    @cached_property
    def intercept(self) -> float:
        return self.mean(self.points.y - self.slope * self.points.x)

    @cached_property
    def residuals(self) -> Floats:
        return self.points.y - self.slope * self.points.x - self.intercept

    @cached_property
    def chi_squared(self) -> float:
        return float(self.weights @ self.residuals**2)

    @cached_property
    def adjusted_x(self) -> Floats:
        """Where on the line each point most likely lies."""
        points = self.points
        return points.x + self.weights * self.residuals * (self.slope * points.x_variance - points.covariance)

    @cached_property
    def pull(self) -> float:
        """Half the rate at which χ² falls as the slope rises."""
        return float((self.weights * self.residuals) @ (self.adjusted_x - self.mean(self.points.x)))

    @property
    def next_slope(self) -> float:
        centre = self.mean(self.points.x)
        return float(self.slope + self.pull / ((self.weights * (self.adjusted_x - centre)) @ (self.points.x - centre)))


@dataclass(frozen=True)
class Solved:
    line: TrialLine
    path: list[tuple[float, float, float]]  # the intercept, slope and χ² of each step


def solve(points: UncertainPoints) -> Solved | None:
    """The line with the least χ², or None where no slope is best, as when the best line is upright.

    The iteration can swing for ever, or settle on a slope that is only best nearby, so every direction is tried too.
    """
    with np.errstate(all="ignore"):
        found = _iterated(points, TrialLine(points, 0.0).next_slope)
        sample = points.only(even_sample(len(points.x), _ROWS_SEARCHED))
        around = sample.chi_squared(_DIRECTIONS)
        best = int(around.argmin())
        start = TrialLine(points, float(_DIRECTIONS[best]))
        if found and found.line.chi_squared <= start.chi_squared * (1 + 1e-9):
            return found
        return _bracketed(start)


def _step(line: TrialLine) -> tuple[float, float, float]:
    return line.intercept, line.slope, line.chi_squared


def _iterated(points: UncertainPoints, slope: float) -> Solved | None:
    path: list[tuple[float, float, float]] = []
    while len(path) < _MOST_STEPS and math.isfinite(slope):
        line = TrialLine(points, float(slope))
        path.append(_step(line))
        slope = line.next_slope
        if abs(slope - line.slope) <= _SETTLED * max(1, abs(slope)):
            return Solved(line, path)
    return None


def _bracketed(start: TrialLine) -> Solved | None:
    """Goes downhill in growing strides until χ² rises again, and then closes in on where it is level."""
    points, near = start.points, start
    stride = math.copysign(0.01 * (1 + start.slope**2), start.pull)
    for _ in range(_MOST_STEPS // 2):
        far = TrialLine(points, near.slope + stride)
        if not (math.isfinite(near.pull) and math.isfinite(far.pull)):
            return None
        if far.pull * near.pull <= 0:
            slope = brentq(lambda b: TrialLine(points, b).pull, near.slope, far.slope, xtol=1e-15, disp=False)
            line = TrialLine(points, slope)
            return Solved(line, [_step(start), _step(line)])
        near, stride = far, 2 * stride
    return None
