"""Every used row beside its fit. It lives only while fitting or exporting; `Observations` is what is stored."""

from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats, Positions

PINNED_LEVERAGE = 1 - 1e-10  # above it, the fit must pass through the row


@dataclass(frozen=True)
class FittedRows:
    rows: Positions  # data row numbers, from 1
    x: tuple[Floats, ...]  # a predictor each: original units, days for a date, a level's index
    y: Floats  # original units
    design: Floats  # a column a term, intercept first, centred and scaled as `Basis` describes
    inverse_gram: Floats  # (designᵀ W design)⁻¹
    # With several predictors, design @ this is what the other terms leave of each term but the intercept.
    leftovers: Floats | None
    weights: Floats | None
    fitted: Floats  # on the fitted scale
    residuals: Floats  # observed − fitted on the fitted scale; all exactly 0 for a perfect fit
    leverage: Floats  # from the whitened design

    def whitened(self, values: Floats, rows: slice | Positions = slice(None)) -> Floats:
        """The values of some rows, each times the root of its row's weight."""
        return values if self.weights is None else values * np.sqrt(self.weights[rows])
