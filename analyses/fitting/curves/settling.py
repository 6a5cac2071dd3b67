"""From near a minimum to its last digits, and whether it is a minimum that fixes every parameter."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.descent import Path
from analyses.fitting.curves.problem import Squares
from analyses.fitting.least_squares.floating import triangle

BLOCK_ROWS = 8192  # so that a program's arrays stay in the processor's cache
_EPSILON = float(np.finfo(float).eps)
_MOST_STEPS = 25
_MOST_HALVINGS = 6
_CONVERGED = 1e-8  # of the residuals' length, left along the curve's tangent plane. R's nls stops at 1e-5.
_ENOUGH = 1e-13  # a step that changes each parameter by less than this share of itself is not taken
_ENOUGH_FOR_MANY_ROWS = 1e-9  # where every step is a long pass
_SLOW = 0.1  # a step that leaves more than this share of the way calls for Newton's correction
_SINGULAR = 1e-9  # the least of the scaled slopes' singular values, over the greatest
_FLAT = 0.02  # of the rise in the sum of squares that a standard error promises


@dataclass(frozen=True)
class Tangent:
    """The linear problem at some parameters, reduced to a triangle."""

    values: Floats
    slopes: Floats  # R, where RᵀR is JᵀWJ
    along: Floats  # the residuals within the tangent plane
    total: float  # their whole sum of squares

    @property
    def lengths(self) -> Floats:
        return np.hypot.reduce(self.slopes, axis=0)

    @property
    def offset(self) -> float:
        return float(np.linalg.norm(self.along))

    def rounding(self, squares: Squares) -> float:
        """The length that rounding alone gives the residuals."""
        return _EPSILON * (squares.size + float(self.lengths @ np.abs(self.values)))

    def inverse_root(self) -> Floats:
        """C, where CCᵀ is (JᵀWJ)⁻¹."""
        return np.linalg.inv(self.slopes / self.lengths) / self.lengths[:, None]

    def entangled(self) -> list[int]:
        """The parameters that have no effect, or whose effects can stand in for one another."""
        lengths = self.lengths
        if (idle := lengths < 1e-300).any():
            return np.flatnonzero(idle).tolist()
        _, sizes, directions = np.linalg.svd(self.slopes / lengths)
        return np.flatnonzero((np.abs(directions[sizes < _SINGULAR * sizes[0]]) > 0.01).any(axis=0)).tolist()


@dataclass(frozen=True)
class Landing:
    """Where a search from one start has ended."""

    path: Path
    tangent: Tangent | None = None  # at the path's end; None where the curve or its slopes have no value
    converged: bool = False
    unfixed: tuple[int, ...] = ()  # the parameters that the rows do not determine

    @property
    def is_answer(self) -> bool:
        return self.converged and not self.unfixed

    @property
    def total(self) -> float:
        return self.tangent.total if self.tangent else np.inf


def in_blocks(squares: Squares) -> list[Squares]:
    return [squares.at(slice(start, start + BLOCK_ROWS)) for start in range(0, len(squares.y), BLOCK_ROWS)]


def tangent_at(squares: Squares, values: Floats) -> Tangent | None:
    parts = (block.linearised(values) for block in in_blocks(squares))
    reduced = triangle(np.vstack([slopes, residuals]) for residuals, slopes in parts)
    if not np.isfinite(reduced).all():
        return None
    return Tangent(values, reduced[:-1, :-1], reduced[:-1, -1], float(reduced[:, -1] @ reduced[:, -1]))


def settle(squares: Squares, path: Path) -> Landing:
    """Gauss–Newton steps from the path's end, for as long as they bring it nearer.

    They go by the residuals' share in the tangent plane, since the sum of squares stops falling at half the digits.
    """
    here = tangent_at(squares, path[-1][0]) if path else None
    if here is None:
        return Landing(path)
    path, correction = [*path[:-1], (here.values, here.total)], None
    enough = _ENOUGH if len(squares.y) <= BLOCK_ROWS else _ENOUGH_FOR_MANY_ROWS
    for _ in range(_MOST_STEPS):
        if entangled := here.entangled():
            return Landing(path, here, unfixed=tuple(entangled))
        step = here.inverse_root() @ (here.along if correction is None else correction @ here.along)
        if _has_converged(squares, here) and (np.abs(step) <= enough * np.abs(here.values)).all():
            break
        there = _stepped(squares, here, step)
        is_slow = there is None or there.offset > _SLOW * here.offset
        if there:
            here = there
            path.append((here.values, here.total))
        if is_slow and here.offset <= here.rounding(squares):
            break
        if is_slow and correction is None and not here.entangled():
            correction = _newton_correction(squares, here)
        elif there is None:
            break
    return Landing(path, here, _has_converged(squares, here), tuple(here.entangled() or _adrift(squares, here)))


def _has_converged(squares: Squares, here: Tangent) -> bool:
    return bool(here.offset <= _CONVERGED * np.sqrt(here.total) + 10 * here.rounding(squares))


def _stepped(squares: Squares, here: Tangent, step: Floats) -> Tangent | None:
    """The step, or a part of it, if that is progress."""
    unseen = 10 * here.rounding(squares) * (np.sqrt(here.total) + here.rounding(squares))
    for halvings in range(1 if _has_converged(squares, here) else _MOST_HALVINGS):
        there = tangent_at(squares, here.values + step / 2**halvings)
        if there and there.total < here.total + (unseen if there.offset < here.offset else -unseen):
            return there
    return None


def _newton_correction(squares: Squares, here: Tangent) -> Floats:
    """What turns a Gauss–Newton step into Newton's, which converges however large the residuals are.

    The curvature is found by differences of the slopes. It sets only the speed, and not the answer.
    """
    root, reach = here.inverse_root(), 1e-6 * np.sqrt(here.total)
    curvature = np.zeros_like(root)
    for block in in_blocks(squares):
        residuals, slopes = block.linearised(here.values)
        for row, direction in zip(curvature, root.T, strict=True):
            row += (block.linearised(here.values + reach * direction)[1] - slopes) @ residuals @ root / reach
    hessian = np.eye(len(root)) - (curvature + curvature.T) / 2
    is_bowl = np.isfinite(hessian).all() and np.linalg.eigvalsh(hessian)[0] > 1e-6
    return np.asarray(np.linalg.inv(hessian) if is_bowl else np.eye(len(root)), np.float64)


def _adrift(squares: Squares, here: Tangent) -> list[int]:
    """The parameters that can move a whole standard error one way at no cost, as the steepness of a sheer step can."""
    scatter = max(np.sqrt(here.total / (len(squares.y) - len(here.values))), 1e-7 * squares.size)
    adrift = []
    for position in squares.program.nonlinear:
        shift = np.zeros(len(here.values))
        shift[position] = scatter / here.lengths[position]
        if shift[position] > 0.01 * abs(here.values[position]):
            totals = [sum(block.total(here.values + way) for block in in_blocks(squares)) for way in (shift, -shift)]
            if min(totals) - here.total < _FLAT * scatter**2:
                adrift.append(position)
    return adrift


def in_extended_precision(squares: Squares) -> Squares:
    """The rows as they were typed, in long doubles where the machine has them, for residuals near rounding."""
    longer: list[Any] = [values.astype(str).astype(np.longdouble) for values in (squares.y, *squares.inputs)]
    return replace(squares, y=longer[0], inputs=tuple(longer[1:]))
