"""Curves that can be read backwards: a line or quadratic, solved exactly, and any formula, solved by steps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.optimize import brentq

from analyses.by_hand.expressions import square_root
from analyses.fitting.arrays import Floats
from analyses.fitting.curves.program import Program, program_of
from analyses.fitting.doubles import FARTHEST, first_if_finite
from analyses.fitting.result import Fit, Variable
from analyses.model.curves import Formula
from analyses.model.scales import on_branch_of, restored, transformed
from analyses.text.digits import as_typed

_FARTHEST = Fraction(FARTHEST)  # Comparing a fraction with the float would convert it every time.
_POINTS_WITHIN = 400
_BEYOND = np.geomspace(1e-4, 1e6, 200)  # distances past the standards, in units of their range


@dataclass(frozen=True)
class MonotoneCurve(ABC):
    """y against t, which is x on its fitted scale. It rises or falls all across the standards."""

    x: Variable

    may_start_flat: ClassVar[bool] = False  # as an S does, whose first slope says nothing of what it can detect

    @abstractmethod
    def height(self, t: Fraction) -> Fraction: ...

    @abstractmethod
    def slope(self, t: Fraction) -> Fraction: ...

    @abstractmethod
    def solve(self, y: Fraction) -> Fraction | None:
        """t on the standards' branch; None where no t there gives this y."""

    @cached_property
    def ends(self) -> list[Fraction]:
        return [as_typed(end) for end in transformed(self.x.transform, np.array([self.x.low, self.x.high]))]

    def is_low(self, y: Fraction) -> bool:
        """Whether y is nearer to the lowest standard's signal than to the highest's."""
        halfway, rises = self._halfway
        return y < halfway if rises else y > halfway

    @cached_property
    def _halfway(self) -> tuple[Fraction, bool]:
        low, high = map(self.height, self.ends)
        return (low + high) / 2, low < high

    def read_back(self, y: Fraction) -> float | None:
        """The x, in original units, that gives this y."""
        return self.in_original_units(self.solve(y))

    def in_original_units(self, t: Fraction | None) -> float | None:
        """x for a value on its fitted scale. None past a pole, on a branch that the standards say nothing about."""
        if t is None or not self.x.transform:
            return None if t is None else float(t)
        on_branch = on_branch_of(self.x.transform, np.array([float(t)]), self.x.low, self.x.high)
        return first_if_finite(restored(self.x.transform, on_branch))


@dataclass(frozen=True)
class PolynomialCurve(MonotoneCurve):
    """y = a + bt + ct², exactly."""

    a: Fraction
    b: Fraction
    c: Fraction = Fraction(0)

    @classmethod
    def of(cls, fit: Fit, coefficients: Sequence[Fraction]) -> "PolynomialCurve":
        """The curve with these coefficients for the fit's terms."""
        by_power = {len(term.factors): value for term, value in zip(fit.terms, coefficients, strict=True)}
        return cls(fit.predictors[0], *(by_power.get(power, Fraction(0)) for power in range(3)))

    def height(self, t: Fraction) -> Fraction:
        return self.a + (self.b + self.c * t) * t

    def slope(self, t: Fraction) -> Fraction:
        return self.b + 2 * self.c * t if self.c else self.b

    def solve(self, y: Fraction) -> Fraction | None:
        if not (self.b or self.c):
            return None
        t = self._root(y) if self.c else (y - self.a) / self.b
        return t if t is not None and abs(t) < _FARTHEST else None

    def _root(self, y: Fraction) -> Fraction | None:
        """Solves the quadratic from the middle of the standards, which avoids cancellation when c is small."""
        t, height, slope = self._middle
        squared_slope = slope**2 + 4 * self.c * (y - height)
        if squared_slope < 0 or not slope:
            return None
        slope_there = square_root(squared_slope) * (1 if slope > 0 else -1)
        return t + 2 * (y - height) / (slope + slope_there)

    @cached_property
    def _middle(self) -> tuple[Fraction, Fraction, Fraction]:
        t = sum(self.ends, Fraction(0)) / 2
        return t, self.height(t), self.slope(t)


@dataclass(frozen=True)
class FormulaCurve(MonotoneCurve):
    may_start_flat = True

    program: Program  # with the parameters as its inputs, so that its one slope is along t
    values: Floats

    @classmethod
    def of(cls, fit: Fit) -> "FormulaCurve":
        formula = fit.spec.formula
        program = program_of(Formula(formula.tree, formula.parameters, formula.inputs))
        return cls(fit.predictors[0], program, np.array([term.estimate for term in fit.terms]))

    def height(self, t: Fraction) -> Fraction:
        return as_typed(self._heights(np.array([float(t)]))[0])

    @np.errstate(all="ignore")
    def slope(self, t: Fraction) -> Fraction:
        slope = self.program.value_and_slopes(list(self.values), [np.array([float(t)])])[1][0, 0]
        return as_typed(np.clip(slope, -FARTHEST, FARTHEST))

    @np.errstate(all="ignore")
    def solve(self, y: Fraction) -> Fraction | None:
        along, heights = self._branch
        target, values = float(y), list(self.values)
        if not heights[0] <= target <= heights[-1]:
            return None
        after = max(1, int(np.searchsorted(heights, target)))
        ends = along[after - 1 : after + 1]

        def gap(t: float) -> float:
            return float(self.program.value(values, [np.float64(t)]) - target)

        gaps = np.array([gap(end) for end in ends])
        is_between = np.sign(gaps).prod() < 0
        return as_typed(brentq(gap, *ends, xtol=1e-300, disp=False) if is_between else ends[np.abs(gaps).argmin()])

    @property
    def turn(self) -> Fraction | None:
        """Where among the standards the curve first turns round or breaks off, if it does."""
        good = self._run_of(self._within)
        return None if good == len(self._within) else as_typed(self._within[max(good - 1, 0)])

    @cached_property
    def _within(self) -> Floats:
        low, high = sorted(map(float, self.ends))
        geometric = np.geomspace(low or high * 1e-9, high, _POINTS_WITHIN // 4) if low >= 0 else np.empty(0)
        return np.unique(np.append(np.linspace(low, high, _POINTS_WITHIN), geometric))

    @cached_property
    def _branch(self) -> tuple[Floats, Floats]:
        """Points for as far as the curve keeps its direction, in order of height."""
        low, high = self._within[[0, -1]]
        below = np.unique([*(low - (high - low) * _BEYOND), *((0, *low / (1 + _BEYOND)) if low > 0 else ())])
        downward = np.concatenate([self._within[::-1], below[::-1]])
        upward = np.concatenate([self._within, high + (high - low) * _BEYOND])
        along = np.union1d(downward[: self._run_of(downward)], upward[: self._run_of(upward)])
        heights = self._heights(along)
        return (along, heights) if heights[0] < heights[-1] else (along[::-1], heights[::-1])

    @np.errstate(all="ignore")
    def _run_of(self, along: Floats) -> int:
        """How many of these points the curve passes before it turns round or has no value."""
        heights = self._heights(along)
        steps = np.diff(np.where(np.isfinite(heights), heights, np.nan))
        noise = 1e-14 * np.abs(heights[1:])
        direction = np.sign(steps[np.argmax(np.abs(steps) > noise)])
        is_kept = steps * direction >= -noise
        return len(along) if is_kept.all() else int(is_kept.argmin()) + 1

    @np.errstate(all="ignore")
    def _heights(self, along: Floats) -> Floats:
        return self.program.value(list(self.values), [along])
