"""Fitted values and residuals of an exact solution, each rounded once."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, blocks
from analyses.by_hand.sums import Products


def exact_residuals(
    x: Sequence[Decimals], y: Decimals, coefficients: Sequence[Fraction], *, terms: Products
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Fitted values and residuals, given a term for each coefficient. It works in Python's integers, so it is slow."""
    in_units = [b * math.prod(x[at].unit for at in term) for b, term in zip(coefficients, terms, strict=True)]
    denominator = math.lcm(y.unit.denominator, *(each.denominator for each in in_units))
    of_y, of_terms = int(y.unit * denominator), [int(each * denominator) for each in in_units]
    fitted, residuals = np.empty(len(y)), np.empty(len(y))
    for block in blocks(len(y)):
        columns = [column.integers(block) for column in x]
        total = sum(math.prod((columns[at] for at in term), start=b) for term, b in zip(terms, of_terms, strict=True))
        fitted[block], residuals[block] = total / denominator, (y.integers(block) * of_y - total) / denominator
    return fitted, residuals
