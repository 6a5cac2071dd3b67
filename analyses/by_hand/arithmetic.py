"""Exact sums, products and whole powers of columns, row by row. A column of one row stands for a constant.

Each gives None where the result would be too long to keep.
"""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals

_LONGEST = 10**200
_HIGHEST_POWER = 20
_WITHIN_64_BITS = 2**62
_WITHIN_A_DOUBLE = 2**53


def sum_of(*columns: Decimals) -> Decimals | None:
    units = [column.unit for column in columns]
    unit = Fraction(math.gcd(*(each.numerator for each in units)), math.lcm(*(each.denominator for each in units)))
    parts = [(_integers(column), int(column.unit / unit)) for column in columns]
    size = sum(_size(integers) * multiple for integers, multiple in parts)
    if size > _LONGEST:
        return None
    return Decimals(np.asarray(sum(_with_room(integers, size) * multiple for integers, multiple in parts)), unit)


def negative_of(column: Decimals) -> Decimals:
    return replace(column, digits=-column.digits)


def difference_of(first: Decimals, second: Decimals) -> Decimals | None:
    return sum_of(first, negative_of(second))


def mean_of(*columns: Decimals) -> Decimals | None:
    total = sum_of(*columns)
    return None if total is None else replace(total, unit=total.unit / len(columns))


def product_of(first: Decimals, second: Decimals) -> Decimals | None:
    left, right = _integers(first), _integers(second)
    size = _size(left) * _size(right)
    if size > _LONGEST:
        return None
    return Decimals(_with_room(left, size) * _with_room(right, size), first.unit * second.unit)


def quotient_of(column: Decimals, constant: Decimals) -> Decimals:
    signed = column if constant[0] > 0 else negative_of(column)
    return replace(signed, unit=column.unit / abs(constant[0]))


def power_of(column: Decimals, constant: Decimals) -> Decimals | None:
    """The column to a small positive whole power; None for any other."""
    if constant[0].denominator != 1 or not 1 <= constant[0] <= _HIGHEST_POWER:
        return None
    integers, power = _integers(column), int(constant[0])
    size = _size(integers) ** power
    return None if size > _LONGEST else Decimals(_with_room(integers, size) ** power, column.unit**power)


def nearest_doubles(column: Decimals) -> NDArray[np.float64]:
    """Each value rounded once."""
    integers, top, bottom = _integers(column), column.unit.numerator, column.unit.denominator
    if integers.dtype != object and max(_size(integers) * top, bottom) > _WITHIN_A_DOUBLE:
        integers = integers.astype(object)
    numerators = integers if top == 1 else integers * top
    return (numerators / bottom).astype(np.float64, copy=False)


def _integers(column: Decimals) -> NDArray[Any]:
    return column.digits if column.shifts is None else column.integers(slice(None))


def _size(integers: NDArray[Any]) -> int:
    return max(int(integers.max()), -int(integers.min()), 1)


def _with_room(integers: NDArray[Any], size: int) -> NDArray[Any]:
    """The integers in 64 bits if a result of this size fits them, and otherwise as Python's unbounded ones."""
    return integers.astype(np.int64 if size < _WITHIN_64_BITS else object, copy=False)
