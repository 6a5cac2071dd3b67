"""The columns that statsmodels is given: centred and scaled so that floating point keeps its digits."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import FARTHEST, double, out_of_range
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import call
from analyses.model.expressions.values import series_of
from analyses.model.terms import Slot
from analyses.text.digits import as_typed

_Product = tuple[int, ...]  # a term, as in `ModelData.products`


@dataclass(frozen=True)
class Design:
    """Parents, centres and scales are as in `Basis`."""

    slots: tuple[Slot, ...]
    columns: Floats  # a row for each term, so that each is contiguous
    expansion: dict[int, dict[int, Fraction]]  # each column as a sum of terms, by position; simplest columns first
    parents: tuple[int | None, ...]
    centres: tuple[Fraction, ...]
    scales: tuple[Fraction, ...]
    response: Floats
    response_centre: Fraction
    response_scale: float
    root_weights: Floats | None  # of weights divided by the largest
    largest_weight: float

    @property
    def has_intercept(self) -> bool:
        return self.slots[0].is_intercept

    @property
    def first_slope(self) -> int:
        return 1 if self.has_intercept else 0

    def to_terms(self, on_columns: Floats) -> Floats:
        """Coefficients of the columns (or a root of their covariance) as those of the model's own terms."""
        matrix = np.zeros((len(self.slots), len(self.slots)))
        for position, column in self.expansion.items():
            for term, factor in column.items():
                subject = f"The coefficient of “{self.slots[term].name}”"
                size = factor * Fraction(self.response_scale)
                matrix[term, position] = double(size, subject) if abs(size) > 1 or term == position else float(size)
        return matrix @ on_columns

    def from_terms(self, coefficients: Sequence[Fraction]) -> list[Fraction]:
        """The exact coefficients of the columns, in the units of y."""
        left = list(coefficients)
        found = list(coefficients)
        for position, column in reversed(self.expansion.items()):
            found[position] = left[position] / column[position]
            for term, factor in column.items():
                left[term] -= factor * found[position]
        return found

    def leftovers(self, inverse_root: Floats) -> Floats:
        """For each slope, the sum of columns that is what the other terms leave of its term.

        That is column j of X(XᵀWX)⁻¹ over its diagonal entry, where X holds the terms themselves.
        """
        shares, sizes = np.zeros((len(self.slots) - self.first_slope, len(self.slots))), []
        for row, term in zip(shares, range(self.first_slope, len(self.slots)), strict=True):
            parts = {position: column[term] for position, column in self.expansion.items() if term in column}
            largest = max(abs(part) for part in parts.values())
            row[list(parts)] = [float(part / largest) for part in parts.values()]
            sizes.append(float(min(1 / largest, Fraction(FARTHEST))))
        roots = shares @ inverse_root
        return inverse_root @ roots.T * (sizes / (roots**2).sum(axis=1))


def design_of(data: ModelData) -> Design:
    """Each column is built on a simpler one where the model's terms allow it, so that every factor can be centred."""
    spec, first, factors = data.spec, data.spec.first_slope, list(data.factors.values())
    largest_weight = float(data.weights.floats.max()) if data.weights else 1.0
    root_weights = np.sqrt(data.weights.floats) / math.sqrt(largest_weight) if data.weights else None
    weights = None if root_weights is None else root_weights**2
    products: list[_Product] = [(), *data.products] if spec.intercept else data.products
    positions = {product: position for position, product in enumerate(products)}
    columns = np.empty((len(products), len(data.rows)))
    columns[0] = 1
    expansion = {0: {0: Fraction(1)}} if spec.intercept else {}
    steps = {}
    for product in sorted(data.products, key=len):
        position = positions[product]
        parent, own = _parent_and_rest(product, products, positions, expansion)
        series = _product([factors[at] for at in own], data.slots[position])
        if parent is None:
            centre = _first_centre(series, weights, has_square=own * 2 in positions) if spec.intercept else Fraction(0)
            columns[position] = series.centred(centre)
        else:
            is_power = own[0] in products[parent]
            centre = _next_centre(series, columns[parent], root_weights) if is_power else _mean(series, weights)
            columns[position] = series.centred(centre) * columns[parent]
        scale = Fraction(_scale_down(columns[position], root_weights))
        steps[position] = parent, centre, scale
        if parent is None:
            expansion[position] = {position: 1 / scale} | ({0: -centre / scale} if spec.intercept else {})
        else:
            raised = {positions[_times(products[term], own)]: part for term, part in expansion[parent].items()}
            expansion[position] = {
                term: (raised.get(term, 0) - centre * expansion[parent].get(term, Fraction(0))) / scale
                for term in raised | expansion[parent]
            }
    parents, centres, scales = zip(*(steps[position] for position in range(first, len(products))), strict=True)
    response_centre = _mean(data.response, weights) if spec.intercept else Fraction(0)
    response = data.response.centred(response_centre)
    response_scale = _scale_down(response, root_weights)
    return Design(
        data.slots,
        columns,
        expansion,
        parents,
        centres,
        scales,
        response,
        response_centre,
        response_scale,
        root_weights,
        largest_weight,
    )


def _parent_and_rest(
    product: _Product,
    products: Sequence[_Product],
    positions: Mapping[_Product, int],
    expansion: Mapping[int, Collection[int]],
) -> tuple[int | None, _Product]:
    """A term of one factor fewer to build on, and that factor; or None, and all the factors.

    A parent will do only if the factor times each term in its column is a term too, or the model would change.
    """
    for at in reversed(range(len(product))) if len(product) > 1 else ():
        parent, own = positions.get(product[:at] + product[at + 1 :]), product[at : at + 1]
        if parent is not None and all(_times(products[term], own) in positions for term in expansion[parent]):
            return parent, own
    return None, product


def _times(first: _Product, second: _Product) -> _Product:
    return tuple(sorted(first + second))


def _product(factors: Sequence[Series], slot: Slot) -> Series:
    series = reduce(lambda a, b: series_of(call("*", "a", "b"), {"a": a, "b": b}), factors)
    if len(factors) > 1 and not np.abs(series.floats).max() <= FARTHEST:
        raise out_of_range(f"The sums of “{slot.name}”", too_large=True, field="x")
    return series


def _first_centre(series: Series, weights: Floats | None, *, has_square: bool) -> Fraction:
    """The mean; or, to start a polynomial, the value in a central row."""
    if not has_square:
        return _mean(series, weights)
    if weights is not None and weights.min() < 0.5:
        return series.exact[int(weights.argmax())]
    return series.exact[int(np.abs(series.floats - series.floats.mean()).argmin())]


def _next_centre(series: Series, parent: Floats, root_weights: Floats | None) -> Fraction:
    """The value in the row where the power before is largest, which builds a polynomial in Newton's form.

    The columns are then nearly triangular, and well conditioned even where x is skewed or has one far value.
    """
    return series.exact[int(np.abs(_whitened(parent, root_weights)).argmax())]


def _mean(series: Series, weights: Floats | None) -> Fraction:
    """A value near the mean, which for a constant is that constant."""
    values = series.floats
    return as_typed(np.clip(np.average(values, weights=weights), values.min(), values.max()))


def _whitened(column: Floats, root_weights: Floats | None) -> Floats:
    return column if root_weights is None else column * root_weights


def _scale_down(column: Floats, root_weights: Floats | None) -> float:
    whitened = _whitened(column, root_weights)
    scale = max(float(whitened.max()), -float(whitened.min())) or 1.0
    column /= scale
    return scale
