"""Whether one model is nested in another: whether each of its terms is a combination of the other's."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from analyses.by_hand.decimals import Decimals
from analyses.by_hand.subsets import as_combinations
from analyses.by_hand.sums import exact_sums
from analyses.fitting.arrays import Positions
from analyses.fitting.data import ModelData
from analyses.fitting.result import Fit, Term
from analyses.model.terms import Factor

Combinations = list[dict[int, Fraction]]  # for each term of the smaller model, its share of each of the larger's


def identity(fit: Fit, term: Term) -> Hashable:
    """What a term multiplies, in whatever order, with levels by name. A curve's parameter goes by its own name."""
    return frozenset(Counter(_named(fit, factor) for factor in term.factors).items()) or term.name


def _named(fit: Fit, factor: Factor) -> Hashable:
    return factor.tree, None if factor.level is None else fit.predictor(factor.tree).levels[factor.level]


def by_their_terms(smaller: Fit, larger: Fit) -> Combinations | None:
    """For fits of the same rows of one table: the combinations, if the larger simply has every term of the smaller."""
    places = _places(smaller, larger, unlike=())
    return None if None in places else [{place: Fraction(1)} for place in places if place is not None]


def by_their_values(
    smaller: tuple[Fit, ModelData], larger: tuple[Fit, ModelData], order: Positions | None
) -> Combinations | None:
    """The combinations, whatever the columns are called; None if there are none. `order` puts the rows in step.

    So a line is nested in the same column as categories, and a mean of two columns in the two columns.
    """
    (fit, data), (larger_fit, larger_data) = smaller, larger
    theirs = {_named(larger_fit, factor): series.floats for factor, series in larger_data.factors.items()}
    unlike = [
        factor
        for factor, series in data.factors.items()
        if not np.array_equal(
            series.floats if order is None else series.floats[order], theirs.get(_named(fit, factor), ())
        )
    ]
    places = _places(fit, larger_fit, unlike)
    missing = [position for position, place in enumerate(places) if place is None]
    found = _combinations(data, missing, larger_data, order) if missing else []
    if found is None:
        return None
    shares = dict(zip(missing, found, strict=True))
    return [dict(enumerate(shares[at])) if place is None else {place: Fraction(1)} for at, place in enumerate(places)]


def _places(smaller: Fit, larger: Fit, unlike: Collection[Factor]) -> list[int | None]:
    places = {identity(larger, term): position for position, term in enumerate(larger.terms)}
    return [
        None if any(factor in unlike for factor in term.factors) else places.get(identity(smaller, term))
        for term in smaller.terms
    ]


def _combinations(
    data: ModelData, missing: list[int], larger: ModelData, order: Positions | None
) -> list[list[Fraction]] | None:
    needed = list(dict.fromkeys(factor for position in missing for factor in data.slots[position].factors))
    ones = Decimals(np.ones(len(larger.rows), np.int8))
    columns = [series.exact for series in larger.factors.values()]
    constant = (len(columns),)
    terms = [product or constant for product in larger.products]
    for position in missing:
        terms.append(tuple(len(columns) + 1 + needed.index(each) for each in data.slots[position].factors) or constant)
    columns += [ones, *(_in_order(data.factors[factor].exact, order) for factor in needed)]
    sums = exact_sums(columns, ones, None, larger.rows, terms=terms, intercept=False)
    return as_combinations(sums, len(larger.slots))


def _in_order(column: Decimals, order: Positions | None) -> Decimals:
    if order is None:
        return column
    return replace(column, digits=column.digits[order], shifts=None if column.shifts is None else column.shifts[order])
