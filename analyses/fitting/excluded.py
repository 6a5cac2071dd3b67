"""Where the rows that the user left out lie, beside a fit of any family."""

from collections.abc import Callable, Iterator

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.data import ModelData
from analyses.fitting.evidence import ALL_OBSERVATIONS_UP_TO
from analyses.fitting.result import ExcludedPoint
from analyses.tables.table import Table


def excluded_points(
    table: Table, data: ModelData, mean_at: Callable[[ModelData], Floats], positions: Positions
) -> Iterator[ExcludedPoint]:
    """The rows as a chart can draw them. A row of a category that the fit does not have has no place there."""
    if not len(positions):
        return
    others = data.at_other_rows(table, positions[:ALL_OBSERVATIONS_UP_TO])
    fitted = mean_at(others)
    residuals = others.response.floats - fitted
    x = np.transpose([observed.original for observed in others.x])
    for i in np.flatnonzero(np.isfinite(x).all(axis=1) & np.isfinite(others.y.original)):
        on_fit = (float(value) if np.isfinite(value) else None for value in (fitted[i], residuals[i]))
        yield ExcludedPoint(int(others.rows[i]), tuple(x[i].tolist()), float(others.y.original[i]), *on_fit)
