"""A curve and the rows to fit it to: the sum that is minimised."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.curves.program import Program
from analyses.fitting.diagnostics.row_measures import even_sample

_RIDGE = 1e-13  # lets a batch be solved although some of its candidates are singular


@dataclass(frozen=True)
class Squares:
    """A least-squares problem. Residuals and slopes are whitened and scaled by y, so that squares stay within range."""

    program: Program
    inputs: tuple[Floats, ...]
    y: Floats
    factors: Any  # that whiten: one number, or one for each row
    unit: float  # what a whitened residual of 1 is, times the root of its weight

    @classmethod
    def of(cls, program: Program, inputs: tuple[Floats, ...], y: Floats, weights: Floats | None) -> "Squares":
        roots = 1.0 if weights is None else np.sqrt(weights)
        unit = float(np.abs(y * roots).max()) or 1.0
        return cls(program, inputs, y, roots / unit, unit)

    @cached_property
    def size(self) -> float:
        """The length of y, whitened."""
        return float(np.linalg.norm(self.y * self.factors))

    def at(self, rows: Positions | slice) -> "Squares":
        factors = self.factors[rows] if np.ndim(self.factors) else self.factors
        return replace(self, inputs=tuple(x[rows] for x in self.inputs), y=self.y[rows], factors=factors)

    def sample(self, size: int) -> "Squares":
        return self if len(self.y) <= size else self.at(even_sample(len(self.y), size))

    def residuals(self, values: Floats) -> Floats:
        return np.asarray((self.y - self.program.value(self.inputs, values)) * self.factors, np.float64)

    def total(self, values: Floats) -> float:
        """The sum of squares; infinite where the curve has no value."""
        residuals = self.residuals(values)
        total = float(residuals @ residuals)
        return np.inf if np.isnan(total) else total

    def linearised(self, values: Floats) -> tuple[Floats, Floats]:
        """The residuals, and a row of slopes for each parameter."""
        fitted, slopes = self.program.value_and_slopes(self.inputs, values)
        slopes *= self.factors
        return np.asarray((self.y - fitted) * self.factors, np.float64), slopes

    def completed(self, candidates: Floats) -> tuple[Floats, Floats]:
        """Each row of parameters with its linear ones solved for, and its sum of squares."""
        linear = self.program.linear
        rest, columns = self.program.linear_parts(self.inputs, candidates.T[:, :, None])
        left = (self.y - rest) * self.factors
        candidates = candidates.copy()
        if linear:
            columns = np.moveaxis(columns, 0, 1) * self.factors
            sizes = np.abs(columns).max(axis=2, keepdims=True)
            columns = np.nan_to_num(columns / sizes, copy=False)
            gram = columns @ columns.mT + _RIDGE * len(self.y) * np.eye(len(linear))
            solved = np.linalg.solve(gram, columns @ left[:, :, None])
            left -= (solved.mT @ columns)[:, 0]
            candidates[:, linear] = (solved / sizes)[:, :, 0]
        totals = np.einsum("ij,ij->i", left, left)
        return candidates, np.where(np.isfinite(totals + candidates.sum(axis=1)), totals, np.inf)
