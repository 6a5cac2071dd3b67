"""A column of doubles as the decimals that were typed: the shortest that give each double back."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK_ROWS = 16_384  # worked on at a time, so that the arrays stay in the processor's cache
_POWERS_OF_TEN = 10 ** np.arange(19)
_EXACT_POWER = 22  # the largest power of ten that is a double
_SAMPLE = 12
_DIGITS_OF_A_DOUBLE = 17
_SMALLEST_NORMAL_EXPONENT = -1021


def blocks(rows: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def digits_in(whole: int) -> int:
    """About how many decimal digits a whole number has. A bit is 0.3 of one."""
    return whole.bit_length() * 3 // 10


@dataclass(frozen=True)
class Decimals:
    """Each value is exactly `digits × 10^shifts × unit`. There are shifts only where 64 bits cannot hold the column.

    Digits that were worked out, not typed, may be Python's unbounded integers. Those never have shifts.
    """

    digits: NDArray[Any]
    unit: Fraction = Fraction(1)
    shifts: NDArray[np.int16] | None = None

    def __len__(self) -> int:
        return len(self.digits)

    def __getitem__(self, position: int) -> Fraction:
        shift = 0 if self.shifts is None else int(self.shifts[position])
        return Fraction(int(self.digits[position]) * 10**shift * self.unit.numerator, self.unit.denominator)

    def fractions(self, positions: list[int]) -> list[Fraction]:
        """The values in some rows."""
        top, bottom = self.unit.as_integer_ratio()
        return [Fraction(whole * top, bottom) for whole in self.integers(positions).tolist()]

    def integers(self, block: slice | list[int]) -> NDArray[Any]:
        """The values of a block in the column's unit, as Python's unbounded integers."""
        digits = self.digits[block].astype(object)
        return digits if self.shifts is None else digits * 10 ** self.shifts[block].astype(object)

    @cached_property
    def extra_digits(self) -> int:
        """How many digits the longest value has beyond those of a double."""
        if self.digits.dtype == object:
            return max(0, len(str(max(self.digits.max(), -self.digits.min()))) - _DIGITS_OF_A_DOUBLE)
        return 0 if self.shifts is None else int(self.shifts.max())

    def shortened(self, extra_digits: int) -> "Decimals":
        """The same column with its smallest values rounded, to bound the length of its sums."""
        excess = self.extra_digits - extra_digits
        if excess <= 0:
            return self
        if self.shifts is None:
            return Decimals((self.digits + 10**excess // 2) // 10**excess, self.unit * 10**excess)
        lost = np.maximum(excess - self.shifts, 0)
        divisors = _POWERS_OF_TEN.take(lost, mode="clip")
        digits = np.where(lost < len(_POWERS_OF_TEN), (self.digits + divisors // 2) // divisors, 0)
        return replace(self, digits=digits, unit=self.unit * 10**excess, shifts=np.maximum(self.shifts - excess, 0))


def typed_decimals(values: NDArray[np.float64]) -> Decimals:
    """The same values as `as_typed` gives one by one."""
    return _with_fixed_places(values) or _with_own_exponents(values)


def _with_fixed_places(values: NDArray[np.float64]) -> Decimals | None:
    """The column on one grid of up to 15 digits, if it has one. A sample suggests it, and every value confirms it."""
    largest = max(float(values.max()), -float(values.min()))
    digits = np.empty(len(values), np.int64)
    sample, places = values[:: len(values) // _SAMPLE + 1], 0
    while True:
        places = max(places, *(-_shortest(value)[1] for value in sample.tolist()))
        if places > _EXACT_POWER or largest * 10**places >= 1e15:
            return None
        scale = float(10**places)
        for block in blocks(len(values)):
            whole = np.rint(values[block] * scale)
            off_grid = whole / scale != values[block]
            if off_grid.any():
                sample = values[block][off_grid][:_SAMPLE]
                break
            digits[block] = whole
        else:
            return Decimals(digits, Fraction(1, 10**places))


def _shortest(value: float) -> tuple[int, int]:
    """The digits and the power of ten of a double's shortest decimal."""
    is_negative, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    size = int("".join(map(str, digits)))
    return -size if is_negative else size, int(exponent)


def _with_own_exponents(values: NDArray[np.float64]) -> Decimals:
    """Any column, with each value's digits found apart from the others'."""
    digits, exponents = np.empty(len(values), np.int64), np.empty(len(values), np.int16)
    doubtful = np.empty(len(values), bool)
    for block in blocks(len(values)):
        digits[block], exponents[block], doubtful[block] = _seventeen_digits(values[block])
    if doubtful.any():
        distinct, which = np.unique(values[doubtful], return_inverse=True)
        own_digits, own_exponents = np.array([_shortest(value) for value in distinct.tolist()]).T[:, which]
        padding = np.maximum(own_exponents - exponents[doubtful], 0)
        digits[doubtful], exponents[doubtful] = own_digits * _POWERS_OF_TEN[padding], own_exponents - padding
    lowest = int(exponents.min(where=digits != 0, initial=exponents.max()))
    shifts, unit = np.where(digits == 0, np.int16(0), exponents - np.int16(lowest)), Fraction(10) ** lowest
    if Fraction(max(values.max(), -values.min())) / unit < 2**62:
        return Decimals(digits * _POWERS_OF_TEN[shifts], unit)
    return Decimals(digits, unit, shifts)


@cache
def _grid(binary_exponent: int) -> tuple[float, float, float, int]:
    """The power of ten that puts neighbouring doubles 1 to 10 apart, after 2^exponent over it in three parts."""
    exponent = math.floor((binary_exponent - 53) * math.log10(2))
    scale = Fraction(2) ** binary_exponent / Fraction(10) ** exponent
    return *_halves(float(scale)), float(scale - Fraction(float(scale))), exponent


def _halves(value: Any) -> tuple[Any, Any]:
    """Two doubles of 26 bits that add up to the value, so that their products are exact."""
    spread = value * (2**27 + 1)
    upper = spread - (spread - value)
    return upper, value - upper


def _seventeen_digits(values: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[Any], NDArray[np.bool_]]:
    """Digits, exponents, and where Python must be asked instead.

    On the grid, at most one multiple of ten rounds to a given double. That is its shortest decimal if there is one,
    and otherwise the nearest whole number is.
    """
    fraction, binary_exponent = np.frexp(values)
    first = int(binary_exponent.min())
    grids = np.array([_grid(exponent) for exponent in range(first, binary_exponent.max() + 1)]).T
    scale_upper, scale_lower, scale_rest, exponents = grids.take(binary_exponent - first, axis=1)
    scale = scale_upper + scale_lower
    upper, lower = _halves(fraction)
    product = fraction * scale
    # Dekker's product: what rounding took from `product`.
    error = upper * scale_upper - product + upper * scale_lower + lower * scale_upper + lower * scale_lower
    whole = product.astype(np.int64)
    tens = whole // 10 * 10
    rest = whole - tens + (error + fraction * scale_rest)
    round_rest = np.rint(rest * 0.1) * 10
    margin = scale * 2.0**-54 - np.abs(rest - round_rest)
    nearest = np.rint(rest)
    digits = tens + np.where(margin > 0, round_rest, nearest).astype(np.int64)
    # Doubles are spaced unevenly about a power of two, and more widely among the subnormals.
    uneven = (np.abs(fraction) == 0.5) | (binary_exponent < _SMALLEST_NORMAL_EXPONENT)
    return digits, exponents, uneven | (np.abs(margin) < 1e-9)
