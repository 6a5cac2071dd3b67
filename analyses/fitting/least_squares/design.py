"""The columns that statsmodels is given: centred and scaled so that floating point keeps its digits."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from analyses.fitting.arrays import Floats, Positions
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
        """The position of the first term that is not the intercept."""
        return len(self.slots) - len(self.centres)

    def whitened(self, values: Floats, rows: slice | Positions = slice(None)) -> Floats:
        """The values of some rows, each times the root of its row's weight."""
        return values if self.root_weights is None else values * self.root_weights[rows]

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
    """The design of a model. Each column is built on a simpler one where the terms allow, so that it can be centred."""
    products, factors = data.products, list(data.factors.values())
    positions = {product: position for position, product in enumerate(products)}
    root_weights, weights, largest_weight = _relative_weights(data.weight_floats)
    columns = np.empty((len(products), len(data.rows)))
    expansion: dict[int, dict[int, Fraction]] = {}
    steps: dict[int, tuple[int | None, Fraction, Fraction]] = {}  # each column's parent, centre and scale
    for product in sorted(products, key=len):
        position = positions[product]
        if not product:
            columns[position], expansion[position] = 1, {position: Fraction(1)}
            continue
        parent, own = _parent_and_rest(product, products, positions, expansion)
        series = _product([factors[at] for at in own], data.slots[position])
        if parent is not None:
            is_power = own[0] in products[parent]
            centre = _next_centre(series, columns[parent], root_weights) if is_power else _mean(series, weights)
            columns[position] = series.centred(centre) * columns[parent]
            below = expansion[parent]
            raised = {positions[_times(products[term], own)]: part for term, part in below.items()}
        elif data.spec.intercept:
            centre = _first_centre(series, weights, has_square=_times(own, own) in positions)
            columns[position] = series.centred(centre)
            below, raised = {positions[()]: Fraction(1)}, {position: Fraction(1)}
        else:  # With no constant term to absorb a centre, it would change the model.
            centre = Fraction(0)
            columns[position] = series.centred(centre)
            below, raised = {}, {position: Fraction(1)}
        scale = Fraction(_scale_down(columns[position], root_weights))
        steps[position] = parent, centre, scale
        expansion[position] = {
            term: (raised.get(term, 0) - centre * below.get(term, 0)) / scale for term in raised | below
        }
    parents, centres, scales = zip(*(steps[position] for position in sorted(steps)), strict=True)
    response_centre = _mean(data.response, weights) if data.spec.intercept else Fraction(0)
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


def _relative_weights(weights: Floats | None) -> tuple[Floats | None, Floats | None, float]:
    """The roots of the weights as shares of the largest, those shares, and the largest."""
    if weights is None:
        return None, None, 1.0
    largest = float(weights.max())
    roots = np.sqrt(weights) / math.sqrt(largest)
    return roots, roots**2, largest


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
    """Divides the column, in place, by its largest weighted value, and returns that."""
    whitened = _whitened(column, root_weights)
    scale = max(float(whitened.max()), -float(whitened.min())) or 1.0
    column /= scale
    return scale
