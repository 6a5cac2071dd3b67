"""Gauss-Jordan elimination of the normal equations, with no floating point in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import digits_in
from analyses.by_hand.exact import Sums

# Fractions lengthen at every step. Past this work (terms³ × digits of a determinant), long decimals take over.
_FRACTION_WORK = 3_000_000
_GUARD_DIGITS = 50
_SHORT_DENOMINATOR = 10**20

Solved = tuple[tuple[Fraction, ...], tuple[Fraction, ...]]


class Collinear(Exception):
    """The last of these terms is a combination of the others. Positions count the intercept, where there is one."""

    def __init__(self, positions: Sequence[int]) -> None:
        super().__init__(f"Terms {list(positions)} are collinear.")
        self.positions = tuple(positions)


def solve_normal_equations(sums: Sums) -> Solved:
    """The coefficients and the diagonal of (XᵀWX)⁻¹, intercept first."""
    table = augmented(sums)
    terms = len(table) - 1
    if terms <= 3 or terms**4 * _digits(table) <= _FRACTION_WORK:
        solved = swept(table, negligible=0)
        return tuple(solved[:-1, -1]), tuple(-solved.diagonal()[:-1])
    return _solve_in_decimals(table, sums.intercept)


def _digits(table: NDArray[Any]) -> int:
    """About how many digits the longest sum has, counting both halves of its fraction."""
    return max(digits_in(value.numerator * value.denominator) for value in table.diagonal()) + 1


def augmented(sums: Sums) -> NDArray[Any]:
    """[X y]ᵀ W [X y]."""
    rows = [[*row, side] for row, side in zip(sums.normal_matrix, sums.right_sides, strict=True)]
    return np.array([*rows, [*sums.right_sides, sums.yy]], dtype=object)


def swept(original: NDArray[Any], negligible: Any, terms: int | None = None) -> NDArray[Any]:
    """The table with its terms swept out: −(XᵀWX)⁻¹, bordered by the coefficients and the residual sum of squares.

    The terms are all the columns but the last, or else the first few.
    """
    table, sizes = original.copy(), original.diagonal()
    i, j = np.triu_indices(len(table))
    for k in range(len(table) - 1 if terms is None else terms):
        pivot, row = table[k, k], table[k].copy()
        floor = negligible * sizes[k]
        if pivot <= floor:
            raise Collinear([*(term for term in range(k) if row[term] ** 2 * sizes[term] > floor), k])
        multiples = row / pivot
        table[i, j] = table[j, i] = table[i, j] - multiples[i] * row[j]
        table[k] = table[:, k] = multiples
        table[k, k] = -1 / pivot
    return table


@contextmanager
def in_long_decimals(table: NDArray[Any]) -> Iterator[tuple[NDArray[Any], Decimal]]:
    """The table to over twice the digits of its sums, and a share that parts true zeros from true values."""
    digits = _digits(table) + _GUARD_DIGITS
    with localcontext(Context(prec=2 * digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        decimals = np.frompyfunc(lambda value: Decimal(value.numerator) / value.denominator, 1, 1)(table)
        yield decimals, Decimal(1).scaleb(-digits)


def _solve_in_decimals(table: NDArray[Any], intercept: bool) -> Solved:
    with in_long_decimals(table) as (decimals, negligible):
        solved = swept(decimals, negligible)
        inverse_diagonal = -solved.diagonal()[:-1]
        floor = negligible * decimals[-1, -1]
        coefficients = [
            _simplest(Fraction(value), Fraction(negligible)) if value**2 > floor * inverse else Fraction(0)
            for value, inverse in zip(solved[:-1, -1], inverse_diagonal, strict=True)
        ]
    if intercept and coefficients[0]:  # so that the fit passes exactly through the means
        coefficients[0] = (table[0, -1] - table[0, 1:-1] @ coefficients[1:]) / table[0, 0]
    if floor and solved[-1, -1] <= floor:  # so that a perfect fit leaves exactly nothing unexplained
        correction = table[-1, -1] / (table[-1, :-1] @ coefficients)
        coefficients = [value * correction for value in coefficients]
    return tuple(coefficients), tuple(map(Fraction, inverse_diagonal))


def _simplest(value: Fraction, tolerance: Fraction) -> Fraction:
    """The short fraction that a long decimal stands for, if any: 25/3 for 8.333…"""
    short = value.limit_denominator(_SHORT_DENOMINATOR)
    return short if abs(short - value) <= tolerance * abs(value) else value
