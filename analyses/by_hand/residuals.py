"""Fitted values and residuals of an exact solution, each rounded once."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, blocks
from analyses.by_hand.sums import Products, units_of


def exact_residuals(
    x: Sequence[Decimals], y: Decimals, coefficients: Sequence[Fraction], *, terms: Products, intercept: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Fitted values and residuals, with terms as in `exact_sums`. It works in Python's integers, so it is slow."""
    of_terms = coefficients[1:] if intercept else coefficients
    factors = [
        y.unit,
        coefficients[0] if intercept else Fraction(0),
        *(coefficient * unit for coefficient, unit in zip(of_terms, units_of(x, terms), strict=True)),
    ]
    denominator = math.lcm(*(factor.denominator for factor in factors))
    of_y, constant, *slopes = (int(factor * denominator) for factor in factors)
    fitted, residuals = np.empty(len(y)), np.empty(len(y))
    for block in blocks(len(y)):
        columns = [column.integers(block) for column in x]
        total = constant + sum(
            math.prod((columns[at] for at in term), start=slope) for term, slope in zip(terms, slopes, strict=True)
        )
        fitted[block], residuals[block] = total / denominator, (y.integers(block) * of_y - total) / denominator
    return fitted, residuals
