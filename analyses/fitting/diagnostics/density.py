"""A scatter of very many rows as a grid of counts, with the rows that the grid would hide."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.evidence import Density

COLUMNS, ROWS = 72, 48
_POINTS = 50  # the most rows shown from lonely cells, and again from beyond the grid
_LONELY = 25  # the most rows in the 5 × 5 cells around a lonely one


def density(x: Floats, y: Floats, sample: Positions) -> tuple[Density, Positions]:
    """The grid, and the positions of rows to draw over it."""
    (x_range, x_beyond), (y_range, y_beyond) = _bulk(x, sample), _bulk(y, sample)
    beyond = np.union1d(x_beyond, y_beyond)
    cells = _steps(y, y_range, ROWS)
    cells *= COLUMNS
    cells += _steps(x, x_range, COLUMNS)
    cells[beyond] = ROWS * COLUMNS
    counts = np.bincount(cells, minlength=ROWS * COLUMNS)[: ROWS * COLUMNS].reshape(ROWS, COLUMNS)
    far = beyond[_spread_out(_outward(x[beyond], x_range), _outward(y[beyond], y_range))]
    grid = Density(x_range, y_range, tuple(map(tuple, counts.tolist())))
    return grid, np.concatenate([_lonely(cells, counts), far])


def _bulk(values: Floats, sample: Positions) -> tuple[tuple[float, float], Positions]:
    """The range without wild values, which would squeeze all the rest into one cell, and their positions."""
    low, high = float(values.min()), float(values.max())
    wild = np.empty(0, np.intp)
    first, last = np.quantile(values[sample], [0.02, 0.98])
    floor, ceiling = first - 2 * (last - first), last + 2 * (last - first)
    if first < last and (low < floor or high > ceiling):
        tame = (values >= floor) & (values <= ceiling)
        low, high = float(values.min(where=tame, initial=last)), float(values.max(where=tame, initial=first))
        wild = np.flatnonzero(~tame)
    margin = (abs(low) or 1) / 2 if low == high else 0
    return (low - margin, high + margin), wild


def _steps(values: Floats, span: tuple[float, float], steps: int) -> Positions:
    scaled = values - span[0]
    scaled /= (span[1] - span[0]) / steps
    return np.clip(scaled, 0, steps - 1, out=scaled).astype(np.int16)


def _lonely(cells: Positions, counts: Positions) -> Positions:
    """A row from each of the occupied cells that have the emptiest surroundings."""
    around = sliding_window_view(np.pad(counts, 2), (5, 5)).sum(axis=(2, 3)).ravel()
    lonely = np.flatnonzero((counts.ravel() > 0) & (around <= _LONELY))
    wanted = np.zeros(counts.size + 1, bool)
    wanted[lonely[np.argsort(around[lonely], kind="stable")[:_POINTS]]] = True
    positions = np.flatnonzero(wanted.take(cells))
    return positions[np.unique(cells[positions], return_index=True)[1]]


def _outward(values: Floats, span: tuple[float, float]) -> Floats:
    """Logarithmic far from the grid, so that the wildest value does not lump the other wild ones together."""
    return np.arcsinh((values - (span[0] + span[1]) / 2) / (span[1] - span[0]))


def _spread_out(x: Floats, y: Floats) -> Positions:
    """All the points if they are few; otherwise one from each patch, with patches as small as the budget allows."""
    kept = np.arange(len(x))
    patch = 1 / 64
    while len(kept) > _POINTS:
        kept = kept[np.unique(np.floor(x[kept] / patch) + 1j * np.floor(y[kept] / patch), return_index=True)[1]]
        patch *= 2
    return kept
