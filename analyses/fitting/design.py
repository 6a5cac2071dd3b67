"""The columns that statsmodels is given: centred and scaled so that floating point keeps its digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import double
from analyses.fitting.terms import Slot
from analyses.fitting.variables import Series
from analyses.text.digits import as_typed


@dataclass(frozen=True)
class Design:
    """Centres and scales are as in `Basis`."""

    slots: tuple[Slot, ...]
    columns: Floats  # a row for each term, so that each is contiguous
    centres: tuple[Fraction, ...]
    scales: tuple[Fraction, ...]
    response: Floats
    response_centre: Fraction
    response_scale: float
    root_weights: Floats | None  # of weights divided by the largest
    largest_weight: float

    @property
    def has_intercept(self) -> bool:
        return self.slots[0].predictor is None

    @cached_property
    def expansion(self) -> list[dict[int, Fraction]]:
        """Each column as a sum of the model's own terms, by their positions."""
        intercept = self.has_intercept
        columns = [{0: Fraction(1)}] if intercept else []
        for position, (centre, scale) in enumerate(zip(self.centres, self.scales, strict=True), intercept):
            if self.slots[position].power == 1:
                columns.append({position: 1 / scale} | ({0: -centre / scale} if intercept else {}))
            else:
                before = columns[-1]
                powers = range(position + 1)
                columns.append(
                    {k: (before.get(k - 1, 0) - centre * before.get(k, Fraction(0))) / scale for k in powers}
                )
        return columns

    def to_terms(self, on_columns: Floats) -> Floats:
        """Coefficients of the columns (or a root of their covariance) as those of the model's own terms."""
        matrix = np.zeros((len(self.slots), len(self.slots)))
        for position, column in enumerate(self.expansion):
            for term, factor in column.items():
                subject = f"The coefficient of “{self.slots[term].name}”"
                size = factor * Fraction(self.response_scale)
                matrix[term, position] = double(size, subject) if abs(size) > 1 or term == position else float(size)
        return matrix @ on_columns

    def from_terms(self, coefficients: Sequence[Fraction]) -> list[Fraction]:
        """The exact coefficients of the columns, in the units of y."""
        left = list(coefficients)
        found = []
        for position, column in reversed(list(enumerate(self.expansion))):
            found.append(left[position] / column[position])
            for term, factor in column.items():
                left[term] -= factor * found[-1]
        return found[::-1]


def design_of(data: ModelData) -> Design:
    spec, slots = data.spec, data.slots
    largest_weight = float(data.weights.floats.max()) if data.weights else 1.0
    root_weights = np.sqrt(data.weights.floats) / math.sqrt(largest_weight) if data.weights else None
    weights = None if root_weights is None else root_weights**2
    columns = np.empty((len(slots), len(data.rows)))
    columns[0] = 1
    centres, scales = [], []
    position = int(spec.intercept)
    for series in data.regressors:
        for power in range(1, spec.degree + 1):
            if power == 1:
                centre = _first_centre(series, weights, spec.degree) if spec.intercept else Fraction(0)
                columns[position] = series.centred(centre)
            else:
                centre = series.exact[int(np.abs(_whitened(columns[position - 1], root_weights)).argmax())]
                columns[position] = series.centred(centre) * columns[position - 1]
            centres.append(centre)
            scales.append(Fraction(_scale_down(columns[position], root_weights)))
            position += 1
    response_centre = _mean(data.y.series, weights) if spec.intercept else Fraction(0)
    response = data.y.series.centred(response_centre)
    response_scale = _scale_down(response, root_weights)
    return Design(
        slots,
        columns,
        tuple(centres),
        tuple(scales),
        response,
        response_centre,
        response_scale,
        root_weights,
        largest_weight,
    )


def _first_centre(series: Series, weights: Floats | None, degree: int) -> Fraction:
    """A polynomial is built in Newton's form, each factor centred on the row where the column before it is largest.

    The columns are then nearly triangular, and well conditioned even where x is skewed or has one far value.
    """
    if degree == 1:
        return _mean(series, weights)
    if weights is not None and weights.min() < 0.5:
        return series.exact[int(weights.argmax())]
    return series.exact[int(np.abs(series.floats - series.floats.mean()).argmin())]


def _mean(series: Series, weights: Floats | None) -> Fraction:
    """Roughly, but exactly for a constant."""
    values = series.floats
    return as_typed(np.clip(np.average(values, weights=weights), values.min(), values.max()))


def _whitened(column: Floats, root_weights: Floats | None) -> Floats:
    return column if root_weights is None else column * root_weights


def _scale_down(column: Floats, root_weights: Floats | None) -> float:
    whitened = _whitened(column, root_weights)
    scale = max(float(whitened.max()), -float(whitened.min())) or 1.0
    column /= scale
    return scale
