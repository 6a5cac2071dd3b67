"""Exact sums of products over any number of rows."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, blocks
from analyses.by_hand.exact import ALL_ROWS_UP_TO, FIRST_ROWS, LAST_ROWS, ExactRow, Sums
from analyses.by_hand.limbs import Limbs, limbs_of, multiply, sums_of_products

# A column that holds both 1e-300 and 1 has 300 extra digits, and sums cost their square. The terms share these.
_EXTRA_DIGITS_IN_ALL = 1400
_EXTRA_DIGITS_ALWAYS_KEPT = 30
_ONE = Fraction(1)

Products = Sequence[tuple[int, ...]]  # for each term, the positions of the columns that it multiplies


def exact_sums(
    x: Sequence[Decimals],
    y: Decimals,
    weights: Decimals | None,
    numbers: NDArray[np.int64],
    *,
    terms: Products,
    intercept: bool = True,
) -> Sums:
    """The sums of a model whose terms are products of the columns of `x`. `numbers` names the rows."""
    allowed = max(_EXTRA_DIGITS_ALWAYS_KEPT, _EXTRA_DIGITS_IN_ALL // (sum(map(len, terms)) + 1))
    exact = all(column.extra_digits <= allowed for column in (*x, y))
    x, y = [column.shortened(allowed) for column in x], y.shortened(allowed)
    units = np.array([_ONE, *(math.prod(x[at].unit for at in term) for term in terms), y.unit])
    totals = sum(_block_sums(x, y, weights, terms, block) for block in blocks(len(y)))
    table = totals * np.outer(units * (weights.unit if weights else 1), units)
    return Sums(
        n=len(y),
        intercept=intercept,
        weighted=weights is not None,
        total_weight=table[0, 0],
        x=tuple(table[0, 1:-1]),
        y=table[0, -1],
        xx=tuple(map(tuple, table[1:-1, 1:-1])),
        xy=tuple(table[1:-1, -1]),
        yy=table[-1, -1],
        rows=_shown_rows(x, y, weights, numbers, terms),
        exact=exact,
    )


def _shown_rows(
    x: Sequence[Decimals], y: Decimals, weights: Decimals | None, numbers: NDArray[np.int64], terms: Products
) -> tuple[ExactRow, ...]:
    """The rows that a derivation lists: all of a small table, or the first and last few."""
    n = len(y)
    shown = list(range(n)) if n <= ALL_ROWS_UP_TO else [*range(FIRST_ROWS), *range(n - LAST_ROWS, n)]
    factors = [column.fractions(shown) for column in x]
    of_terms = [_row_products([factors[at] for at in term]) for term in terms]
    of_weights = weights.fractions(shown) if weights else [_ONE] * len(shown)
    return tuple(map(ExactRow, numbers[shown].tolist(), zip(*of_terms, strict=True), y.fractions(shown), of_weights))


def _row_products(columns: list[list[Fraction]]) -> list[Fraction]:
    first, *others = columns
    if all(column is first for column in others):  # A power is quicker, since it has no common factors to look for.
        return [value ** len(columns) for value in first] if others else first
    return [reduce(mul, row) for row in zip(*columns, strict=True)]


def _block_sums(
    x: Sequence[Decimals], y: Decimals, weights: Decimals | None, terms: Products, block: slice
) -> NDArray[Any]:
    """[1 X y]ᵀ W [1 X y] for a block of rows, in the columns' units."""
    response = limbs_of(y, block)
    one = np.ones((1, response.shape[1]))
    weight = limbs_of(weights, block) if weights else None
    factors = [limbs_of(column, block) for column in x]
    if len(terms) > 1 and list(terms) == [(0,) * power for power in range(1, len(terms) + 1)]:
        return _power_sums(one, factors[0], response, weight, len(terms))
    known: dict[tuple[int, ...], Limbs] = {(position,): limbs for position, limbs in enumerate(factors)}
    columns = [one, *(_product(term, known) for term in terms), response]
    return sums_of_products(_weighted(columns, weight), columns)


def _product(term: tuple[int, ...], known: dict[tuple[int, ...], Limbs]) -> Limbs:
    if term not in known:
        known[term] = multiply(_product(term[:-1], known), known[term[-1:]])
    return known[term]


def _weighted(columns: list[Limbs], weight: Limbs | None) -> list[Limbs]:
    """Each column times the weights, given that the first is all ones."""
    return columns if weight is None else [weight, *(multiply(weight, column) for column in columns[1:])]


def _power_sums(one: Limbs, x: Limbs, y: Limbs, weight: Limbs | None, degree: int) -> NDArray[Any]:
    """The table of a polynomial. Σwxⁱxʲ depends only on i + j, so products with 1, the top power and y fill it."""
    powers = [one, *accumulate([x] * degree, multiply)]
    with_one, with_top, with_y = sums_of_products(_weighted([one, powers[-1], y], weight), [*powers, y])
    moments = [*with_one[:-1], *with_top[1:-1]]
    rows = [[*moments[i : i + degree + 1], with_y[i]] for i in range(degree + 1)]
    return np.array([*rows, with_y], dtype=object)
