"""From a start to near a minimum, by MINPACK's Levenberg–Marquardt method."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import leastsq

from analyses.fitting.allowance import spend_allowance
from analyses.fitting.arrays import Floats
from analyses.fitting.curves.problem import Squares

_TOLERANCE = 1e-10  # `settle` finds the remaining digits
_FIRST_STEP = 1.0  # of the start's own size. MINPACK's 100 leaps to where a curve is flat, and stays there.
_WALL = 1e100  # the residual where the curve has no value, which turns a step back
_RANK = 1e-13

Path = list[tuple[Floats, float]]  # the parameters after each step, with their sum of squares


@dataclass
class Budget:
    """The work that is left, counted and not timed, so that the same data always gets the same answer."""

    operations: float

    def evaluations(self, squares: Squares, most: int) -> int:
        return int(min(most, self.operations / self._cost(squares)))

    def spend(self, squares: Squares, evaluations: int) -> None:
        self.operations -= evaluations * self._cost(squares)
        spend_allowance(evaluations * self._cost(squares))

    @staticmethod
    def _cost(squares: Squares) -> int:
        """Starting an operation on an array takes as long as working through some 500 rows."""
        return (len(squares.y) + 500) * (squares.program.size + 10 * len(squares.program.formula.parameters))


def descend(squares: Squares, start: Floats, budget: Budget, most: int, *, projected: bool) -> Path:
    """The steps taken, of which there are none if the curve has no value at the start.

    If `projected`, the linear parameters are solved for at every step, which straightens most narrow valleys.
    """
    walk = _Walk(squares, start, squares.program.linear if projected else [])
    first = start[walk.free]
    if walk.residuals(first)[0] == _WALL:
        return []
    if walk.free and (allowed := budget.evaluations(squares, most)) > 0:
        first, _, details, *_ = leastsq(
            walk.residuals,
            first,
            Dfun=walk.slopes,
            col_deriv=True,
            full_output=True,
            ftol=_TOLERANCE,
            xtol=_TOLERANCE,
            maxfev=allowed,
            factor=_FIRST_STEP,
        )
        budget.spend(squares, details["nfev"])
    walk.record(first)
    return walk.path


class _Walk:
    """The problem in the free parameters alone: variable projection, with Kaufman's derivatives."""

    def __init__(self, squares: Squares, start: Floats, solved: list[int]) -> None:
        self.squares, self.solved, self.values = squares, solved, start.copy()
        self.free = [position for position in range(len(start)) if position not in solved]
        self.path: Path = []
        self._at: bytes | None = None

    def residuals(self, free: Floats) -> Floats:
        if free.tobytes() != self._at:
            self._at, self.values[self.free] = free.tobytes(), free
            left = self._projected() if self.solved else self.squares.residuals(self.values)
            self._left = left if left @ left < _WALL else np.full(len(left), _WALL)
        return self._left

    def slopes(self, free: Floats) -> Floats:
        self.record(free)
        slopes = self.squares.linearised(self.values)[1][self.free]
        if self.solved:
            slopes -= slopes @ self._span @ self._span.T
        return np.where(np.isfinite(slopes), -slopes, 0)

    def record(self, free: Floats) -> None:
        left = self.residuals(free)
        if left[0] != _WALL and (not self.path or left @ left < self.path[-1][1]):
            self.path.append((self.values.copy(), float(left @ left)))

    def _projected(self) -> Floats:
        squares = self.squares
        rest, columns = squares.program.linear_parts(squares.inputs, self.values)
        left, columns = (squares.y - rest) * squares.factors, columns * squares.factors
        sizes = np.abs(columns).max(axis=1)
        columns /= sizes[:, None]
        if not np.isfinite(columns.sum()):
            return np.full(len(left), np.nan)
        span, lengths, turn = np.linalg.svd(columns.T, full_matrices=False)
        kept = lengths > _RANK * lengths[0]
        self._span = span[:, kept]
        along = left @ self._span
        self.values[self.solved] = (along / lengths[kept]) @ turn[kept] / sizes
        return left - self._span @ along
