"""What some of a model's terms add to the others, from its exact sums alone."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.elimination import augmented, in_long_decimals, swept
from analyses.by_hand.exact import Sums

Positions = tuple[int, ...]  # among the coefficients
# Rounding to doubles parts log₁₀ x from a multiple of ln x by about 10⁻¹⁶ of its size. These are shares of squares.
_ROUNDING_OF_SIZE = Fraction(1, 10**28)
_MOST_OF_SPREAD = Fraction(1, 10**16)
_ROOM_FOR_ROUNDING = 10**20  # of the elimination's guard digits


def extra_sums_of_squares(
    sums: Sums, ss_residual: Fraction, tests: Sequence[tuple[Positions, Positions]]
) -> list[Fraction]:
    """For each (absent, tested): how far the tested terms lower the RSS of the model that lacks the absent ones."""
    with in_long_decimals(augmented(sums)) as (table, negligible):

        @cache
        def solved() -> NDArray[Any]:
            return swept(table, negligible)

        @cache
        def left_without(terms: frozenset[int]) -> Fraction:
            """The RSS, by whichever way has less to sweep."""
            if not terms:
                return ss_residual
            kept = [position for position in range(len(table)) if position not in terms]
            if len(kept) <= 2 * len(terms):
                return Fraction(swept(table[np.ix_(kept, kept)], 0)[-1, -1])
            # Sweeping the terms a second time takes them out again.
            return -Fraction(swept(-solved()[np.ix_([*terms, -1], [*terms, -1])], 0)[-1, -1])

        extra = [left_without(frozenset(gone + tested)) - left_without(frozenset(gone)) for gone, tested in tests]
    return [value if value > Fraction(negligible) * _ROOM_FOR_ROUNDING * sums.yy else Fraction(0) for value in extra]


def as_combinations(sums: Sums, count: int) -> list[list[Fraction]] | None:
    """Each later term as a combination of the first `count`; None if any of them is more than that.

    The sums have no intercept of their own: a constant is one of their terms.
    """
    with in_long_decimals(np.array(sums.xx, dtype=object)) as (table, negligible):
        solved = swept(table, negligible, count)
        later = range(count, len(table))
        for j in later:
            size = sums.xx[j][j]
            spread = size - sums.x[j] ** 2 / sums.total_weight
            if Fraction(solved[j, j]) > min(_ROUNDING_OF_SIZE * size, _MOST_OF_SPREAD * (spread or size)):
                return None
        return [list(map(Fraction, solved[:count, j])) for j in later]
