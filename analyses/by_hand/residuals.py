"""Fitted values and residuals of an exact solution, each rounded once."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, blocks


def exact_residuals(
    x: Sequence[Decimals], y: Decimals, coefficients: Sequence[Fraction], *, degree: int, intercept: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The terms are as in `exact_sums`. This works in Python's integers, so it is slow beside floating point."""
    powers = range(1, degree + 1)
    units = [column.unit**power for column in x for power in powers]
    factors = [
        y.unit,
        coefficients[0] if intercept else Fraction(0),
        *(coefficient * unit for coefficient, unit in zip(coefficients[intercept:], units, strict=True)),
    ]
    denominator = math.lcm(*(factor.denominator for factor in factors))
    of_y, constant, *slopes = (int(factor * denominator) for factor in factors)
    fitted, residuals = np.empty(len(y)), np.empty(len(y))
    for block in blocks(len(y)):
        terms = (column.integers(block) ** power for column in x for power in powers)
        total = constant + sum(term * slope for term, slope in zip(terms, slopes, strict=True))
        fitted[block], residuals[block] = total / denominator, (y.integers(block) * of_y - total) / denominator
    return fitted, residuals
