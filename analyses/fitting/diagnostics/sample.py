"""A bounded set of rows with a least-squares fit of its own, on which tests are run and remedies tried."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Floats, Positions

_NEGLIGIBLE = 1e-9  # of a column's length: what is left below this is rounding


@dataclass(frozen=True)
class Sample:
    positions: Positions
    terms: Floats  # a column a term, without the intercept
    numeric: tuple[int, ...]  # the columns that are a numeric predictor to the first power
    degree: int
    intercept: bool
    root_weights: Floats
    # The response is trend + response. A trend that the terms span is kept apart, to spare the residuals' digits.
    response: Floats
    trend: Floats

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal columns that span the whitened design."""
        return orthonormal(unit_columns(self.whiten(with_constant(self.terms) if self.intercept else self.terms)))

    @cached_property
    def residuals(self) -> Floats:
        """Whitened, and all 0 where only rounding is left."""
        whitened = self.response * self.root_weights
        left = self.unexplained(whitened)
        return left if left @ left > _NEGLIGIBLE**2 * (whitened @ whitened) else np.zeros_like(left)

    @property
    def fitted(self) -> Floats:
        return self.trend + self.response - self.residuals / self.root_weights

    @property
    def df(self) -> int:
        return len(self.positions) - self.basis.shape[1]

    def whiten(self, columns: Floats) -> Floats:
        return columns * self.root_weights[:, None]

    def unexplained(self, whitened: Floats) -> Floats:
        return whitened - self.basis @ (self.basis.T @ whitened)

    def beyond_model(self, columns: Floats) -> Floats:
        """The part of each further column, at unit length, that the model does not already span."""
        return self.unexplained(unit_columns(self.whiten(columns)))

    def powers(self, values: Floats, first: int, how_many: int) -> Floats:
        return np.vander(rescaled(values, centre=self.intercept), first + how_many, increasing=True)[:, first:]

    def without(self, positions: Positions) -> "Sample":
        keep = ~np.isin(self.positions, positions)
        return replace(
            self,
            positions=self.positions[keep],
            terms=self.terms[keep],
            root_weights=self.root_weights[keep],
            response=self.response[keep],
            trend=self.trend[keep],
        )


def rescaled(values: Floats, *, centre: bool) -> Floats:
    """The values brought within ±1, so that powers neither overflow nor all look alike."""
    if centre:
        values = values - values[0]  # makes a constant column exactly 0, which its mean might not
        values = values - values.mean(axis=0)
    largest = np.abs(values).max(axis=0)
    return values / np.where(largest > 0, largest, 1)


def with_constant(columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns)), rescaled(columns, centre=True)])


def unit_columns(columns: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    return columns / np.where(lengths > 0, lengths, 1)


def orthonormal(columns: Floats) -> Floats:
    """A basis for columns of at most unit length, leaving out directions that are only rounding."""
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, sizes > _NEGLIGIBLE]


def is_sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())
