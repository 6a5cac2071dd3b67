"""What calibration needs of a curve, and that for any curve which has to be solved by steps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.program import Program, program_of
from analyses.fitting.doubles import FARTHEST, first_if_finite
from analyses.fitting.result import Fit, Variable
from analyses.model.curves import Formula
from analyses.model.scales import on_branch_of, restored, transformed
from analyses.text.digits import as_typed

_POINTS_WITHIN = 400
_BEYOND = np.geomspace(1e-4, 1e6, 200)  # distances past the standards, in units of their range


@dataclass(frozen=True)
class MonotoneCurve(ABC):
    """y against t, which is x on its fitted scale. It rises or falls all across the standards."""

    x: Variable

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
        low, high = self._end_heights
        return abs(y - low) < abs(y - high)

    @cached_property
    def _end_heights(self) -> list[Fraction]:
        return [self.height(end) for end in self.ends]

    def in_original_units(self, t: Fraction | None) -> float | None:
        """x for a value on its fitted scale. None past a pole, on a branch that the standards say nothing about."""
        if t is None or not self.x.transform:
            return None if t is None else float(t)
        on_branch = on_branch_of(self.x.transform, np.array([float(t)]), self.x.low, self.x.high)
        return first_if_finite(restored(self.x.transform, on_branch))


@dataclass(frozen=True)
class FormulaCurve(MonotoneCurve):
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
