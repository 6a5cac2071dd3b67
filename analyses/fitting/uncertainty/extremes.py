"""The steepest and the shallowest straight line through the error bars, as schools teach them."""

from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.result import Fit

_ROUNDING = 1e-9  # of a gradient: a line that just grazes a bar passes through it


@dataclass(frozen=True)
class StraightLine:
    slope: float
    intercept: float


@dataclass(frozen=True)
class Extremes:
    steepest: StraightLine
    shallowest: StraightLine
    through_every_bar: bool  # Where no line is, they pass through the first bar and the last.

    @property
    def slope_uncertainty(self) -> float:
        return abs(self.steepest.slope - self.shallowest.slope) / 2

    @property
    def intercept_uncertainty(self) -> float:
        return abs(self.steepest.intercept - self.shallowest.intercept) / 2


@dataclass(frozen=True)
class _Boxes:
    left: Floats
    right: Floats
    bottom: Floats
    top: Floats

    def mirrored(self) -> "_Boxes":
        return _Boxes(-self.right, -self.left, self.bottom, self.top)

    def around(self, *groups: Mask) -> "_Boxes":
        """One box for each group, which just holds all of that group's."""
        sides = ((np.min, self.left), (np.max, self.right), (np.min, self.bottom), (np.max, self.top))
        return _Boxes(*(np.array([outermost(side[group]) for group in groups]) for outermost, side in sides))

    def with_origin(self) -> "_Boxes":
        return _Boxes(*(np.append(side, 0) for side in (self.left, self.right, self.bottom, self.top)))

    def rising_slopes(self) -> tuple[float, float] | None:
        """The range of slopes, from 0 up, at which some line meets every box.

        It must pass above each bottom right corner and below each top left one, so each pair of boxes limits it.
        """
        run, rise = self.left[:, None] - self.right, self.top[:, None] - self.bottom
        if (rise[run == 0] < 0).any():
            return None
        low = float(np.max(rise[run < 0] / run[run < 0], initial=0))
        high = float(np.min(rise[run > 0] / run[run > 0], initial=np.inf))
        return (low, high) if low <= high + _ROUNDING * abs(high) and high >= 0 else None

    def slopes(self) -> tuple[float, float] | None:
        rising, falling = self.rising_slopes(), self.mirrored().rising_slopes()
        ends = [*(rising or ()), *(-slope for slope in falling or ())]
        return (min(ends), max(ends)) if ends else None

    def line(self, slope: float) -> StraightLine:
        """The line with a limiting slope, at which just one height meets every box."""
        return StraightLine(slope, float(np.max(self.bottom - slope * (self.right if slope > 0 else self.left))))


def has_extremes(fit: Fit) -> bool:
    """Whether the fit is a straight line that holds all its rows, with bars on at least one axis."""
    return fit.is_straight_line and fit.error_bars is not None and len(fit.observations.rows) == fit.model.n


def extremes_of(fit: Fit) -> Extremes | None:
    """The two lines, on the fitted scale. None where the bars set no limit to the slope."""
    assert fit.error_bars is not None
    spec, seen = fit.spec, fit.observations
    x = fit.observed(spec.x[0])
    y = np.add(seen.fitted, seen.residuals)
    across, up = (np.nan_to_num(fit.error_bars.in_rows(tree, seen.rows)) for tree in (spec.x[0], spec.y))
    every_bar = _Boxes(x - across, x + across, y - up, y + up)
    # Rows repeated at an end count as one bar, so that their order does not matter.
    ends = (x.min(), x.max()) if spec.intercept else (max(x.max(), x.min(), key=abs),)
    for bars in (every_bar, every_bar.around(*(x == end for end in ends))):
        boxes = bars if spec.intercept else bars.with_origin()
        if slopes := boxes.slopes():
            if not np.isfinite(slopes).all():
                return None
            low, high = (boxes.line(slope) if spec.intercept else StraightLine(slope, 0) for slope in slopes)
            steepest, shallowest = (high, low) if fit.terms[-1].estimate >= 0 else (low, high)
            return Extremes(steepest, shallowest, through_every_bar=bars is every_bar)
    return None
