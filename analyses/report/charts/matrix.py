"""The scatterplot matrix. It is only ever a ready SVG: each of its cells is a button, and none needs Plotly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics.row_measures import even_sample

POINTS_A_CELL = 600
CELL = 200  # as templates/using/matrix.html has it
_MARGIN = 12


@dataclass(frozen=True)
class MatrixCell:
    """One below the diagonal. Its mirror image stands above."""

    left: int
    top: int
    path: str


def matrix_cells(columns: Sequence[Floats]) -> list[MatrixCell]:
    shares = [_shares(values) for values in columns]
    return [
        MatrixCell(across * CELL, down * CELL, _path(shares[across], shares[down]))
        for down in range(len(shares))
        for across in range(down)
    ]


def _shares(values: Floats) -> Floats:
    """Where each value lies in its range, from 0 to 1. Halving keeps the widest range within a double."""
    low, high = np.fmin.reduce(values) / 2, np.fmax.reduce(values) / 2
    return ((values / 2 - low) / (high - low) if high > low else values * 0 + 0.5).astype(np.float32)


def _path(x: Floats, y: Floats) -> str:
    """A dot for every row; of many, for an even sample and the furthest each way."""
    if not (both := ~np.isnan(x + y)).all():
        x, y = x[both], y[both]
    if not len(x):
        return ""
    rows = np.union1d(even_sample(len(x), POINTS_A_CELL), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    places = np.rint(_MARGIN + np.array([x[rows], 1 - y[rows]]) * (CELL - 2 * _MARGIN)).astype(int)
    return "".join(f"M{across} {down}h0" for across, down in dict.fromkeys(zip(*places.tolist(), strict=True)))
