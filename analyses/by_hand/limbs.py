"""Columns of long whole numbers, cut into six-digit limbs whose products and sums doubles hold without rounding.

An array has a row for each limb, lowest first, and a column for each data row. No limb is much over half a million
in size, so a block's sum of products stays under 2⁵³ and a matrix product is exact.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals

LIMB_DIGITS = 6
_BASE = 10**LIMB_DIGITS
_LIMBS_IN_A_PIECE = 3
_PIECE = _BASE**_LIMBS_IN_A_PIECE

Limbs = NDArray[np.float64]


def limbs_of(column: Decimals, block: slice) -> Limbs:
    """The values of a block, in the column's unit."""
    limbs = np.array(_cut(column.digits[block]), dtype=np.float64)
    if column.shifts is None:
        return limbs
    shifts = column.shifts[block]
    each = np.arange(shifts.max() + 1)
    powers = np.zeros((each[-1] // LIMB_DIGITS + 1, len(each)))
    powers[each // LIMB_DIGITS, each] = 10 ** (each % LIMB_DIGITS)
    return multiply(limbs, powers.take(shifts, axis=1))


def _cut(digits: NDArray[Any]) -> list[NDArray[np.int64]]:
    """Whole numbers as limbs. Python's integers are slow, so they are only cut into pieces that 64 bits can hold."""
    pieces = []
    while digits.dtype == object and max(digits.max(), -digits.min()) > _PIECE:
        pieces.append((digits % _PIECE).astype(np.int64))
        digits = digits // _PIECE
    limbs, rest = [], np.zeros(1, np.int64)
    for piece in pieces:
        rest = rest + piece
        for _ in range(_LIMBS_IN_A_PIECE):
            limb, rest = _lowest_limb(rest)
            limbs.append(limb)
    rest = rest + digits.astype(np.int64, copy=False)
    while max(rest.max(), -rest.min()) > _BASE // 2:
        limb, rest = _lowest_limb(rest)
        limbs.append(limb)
    return [*limbs, rest]


def _lowest_limb(digits: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The lowest limb, which may be negative, and what lies above it."""
    above = (digits + _BASE // 2) // _BASE
    return digits - above * _BASE, above


def multiply(a: Limbs, b: Limbs) -> Limbs:
    """Long multiplication, row by row."""
    shorter, longer = sorted((a, b), key=len)
    product = np.zeros((len(a) + len(b), a.shape[1]))
    for place, limb in enumerate(shorter):
        product[place : place + len(longer)] += longer * limb
    for place in range(len(product) - 1):
        carry = np.rint(product[place] * (1 / _BASE))
        product[place] -= carry * _BASE
        product[place + 1] += carry
    length = len(product)
    while length > 1 and not product[length - 1].any():
        length -= 1
    return product[:length]


def sums_of_products(left: Sequence[Limbs], right: Sequence[Limbs]) -> NDArray[Any]:
    """Σ left[i] × right[j] over a block, as Python's unbounded integers."""
    stacked = np.concatenate(left)
    products = stacked @ (stacked if right is left else np.concatenate(right)).T
    return _joined(_joined(products.astype(np.int64).astype(object), right).T, left).T


def _joined(parts: NDArray[Any], columns: Sequence[Limbs]) -> NDArray[Any]:
    places = np.array([_BASE**place for column in columns for place in range(len(column))], dtype=object)
    return np.add.reduceat(parts * places, [0, *accumulate(map(len, columns[:-1]))], axis=1)
