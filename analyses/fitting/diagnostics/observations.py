"""Chooses the rows that a fit keeps for its charts and tables."""

import numpy as np
from scipy.special import ndtri

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics.density import density
from analyses.fitting.diagnostics.row_measures import RowMeasures, even_sample, largest
from analyses.fitting.evidence import ALL_OBSERVATIONS_UP_TO, Observations
from analyses.fitting.fitted_rows import FittedRows

_BY_RESIDUAL = 25  # on each side
_BY_LEVERAGE = 20
_BY_COOKS_DISTANCE = 30


def kept_observations(rows: FittedRows, measures: RowMeasures) -> Observations:
    total = len(rows.rows)
    kept, extreme = np.arange(total), np.arange(0)
    scatter_density = residual_density = None
    if total > ALL_OBSERVATIONS_UP_TO:
        across, up = (rows.x[0], rows.y) if len(rows.x) == 1 else (rows.fitted, rows.fitted + rows.residuals)
        scatter_density, apart_in_scatter = density(across, up, measures.sample)
        residual_density, apart_in_residuals = density(rows.fitted, measures.whitened, measures.sample)
        extreme = np.unique(np.concatenate([*_furthest(rows, measures), apart_in_scatter, apart_in_residuals]))
        kept = np.union1d(extreme, even_sample(total, ALL_OBSERVATIONS_UP_TO - len(extreme)))

    exists = (~np.isin(kept, measures.pinned) & measures.scatters).tolist()

    def where_defined(values: Floats) -> tuple[float | None, ...]:
        return tuple(value if defined else None for value, defined in zip(values.tolist(), exists, strict=True))

    def of_kept(values: Floats) -> tuple[float, ...]:
        return tuple(values[kept].tolist())

    return Observations(
        rows=tuple(rows.rows[kept].tolist()),
        x=tuple(map(of_kept, rows.x)),
        y=of_kept(rows.y),
        fitted=of_kept(rows.fitted),
        residuals=of_kept(rows.residuals),
        weights=None if rows.weights is None else of_kept(rows.weights),
        standardized=where_defined(measures.standardized[kept]),
        normal_quantiles=where_defined(_normal_quantiles(measures, kept)),
        leverage=of_kept(rows.leverage),
        cooks_distance=where_defined(measures.cooks_distance[kept]),
        added_variable=()
        if rows.leftovers is None
        else tuple(map(tuple, (rows.design[kept] @ rows.leftovers).T.tolist())),
        extreme=tuple(np.searchsorted(kept, extreme).tolist()),
        scatter_density=scatter_density,
        residual_density=residual_density,
        log_weights=None if rows.weights is None else float(np.log(rows.weights).sum()),
    )


def _furthest(rows: FittedRows, measures: RowMeasures) -> tuple[Positions, ...]:
    return (
        largest(measures.standardized, _BY_RESIDUAL, measures.sample),
        largest(-measures.standardized, _BY_RESIDUAL, measures.sample),
        largest(rows.leverage, _BY_LEVERAGE, measures.sample),
        largest(measures.cooks_distance, _BY_COOKS_DISTANCE, measures.sample),
    )


def _normal_quantiles(measures: RowMeasures, kept: Positions) -> Floats:
    """As R's `qqnorm`. Kept rows that tie share out the ranks of all the rows with their value."""
    ordered = np.delete(measures.standardized, measures.pinned)
    ordered.sort()
    defined = np.flatnonzero(~np.isin(kept, measures.pinned))
    defined = defined[np.argsort(measures.standardized[kept[defined]], kind="stable")]
    values = measures.standardized[kept[defined]]
    below, ties = _ranks(ordered, values)
    kept_below, kept_ties = _ranks(values, values)
    ranks = below + (np.arange(len(values)) - kept_below + 0.5) * ties / kept_ties + 0.5
    offset = 3 / 8 if len(ordered) <= 10 else 1 / 2
    quantiles = np.zeros(len(kept))
    quantiles[defined] = ndtri((ranks - offset) / (len(ordered) + 1 - 2 * offset))
    return quantiles


def _ranks(ordered: Floats, values: Floats) -> tuple[Positions, Positions]:
    """How many of `ordered` are below each value, and how many equal it."""
    below = np.searchsorted(ordered, values)
    return below, np.searchsorted(ordered, values, side="right") - below
