"""How far out each row lies and how much it matters, in closed form. Names follow R's `influence.measures`."""

from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.fitted_rows import PINNED_LEVERAGE, FittedRows

SAMPLE_ROWS = 5000  # the most for which Shapiro–Wilk has a p-value


@dataclass(frozen=True)
class RowMeasures:
    """A measure that does not exist is 0 here: on a pinned row, and on every row when nothing scatters."""

    scatters: bool
    whitened: Floats  # residuals times √weight
    standardized: Floats
    cooks_distance: Floats
    pinned: Positions  # rows of leverage 1, through which the fit must pass
    sample: Positions  # every row, or an even sample of SAMPLE_ROWS


def measure_rows(rows: FittedRows, residual_sd: float | None) -> RowMeasures:
    whitened = rows.whitened(rows.residuals)
    pinned = np.flatnonzero(rows.leverage > PINNED_LEVERAGE)
    freedom = 1 - rows.leverage
    freedom[pinned] = np.inf
    standardized = np.sqrt(freedom)
    standardized *= residual_sd or np.inf
    np.divide(whitened, standardized, out=standardized)
    cooks_distance = np.divide(rows.leverage, freedom, out=freedom)
    cooks_distance *= standardized
    cooks_distance *= standardized
    cooks_distance /= rows.design.shape[1]
    sample = even_sample(len(whitened), SAMPLE_ROWS)
    return RowMeasures(bool(residual_sd), whitened, standardized, cooks_distance, pinned, sample)


def even_sample(total: int, size: int) -> Positions:
    """One position from each of `size` equal stretches. A fixed stride would miss all but one phase of a cycle."""
    if total <= size:
        return np.arange(total)
    edges = np.arange(size + 1) * total // size
    return edges[:-1] + (np.random.default_rng(0).random(size) * np.diff(edges)).astype(np.intp)


def largest(values: Floats, how_many: int, sample: Positions) -> Positions:
    """Positions of the largest values, largest first. The sample gives a floor, so that few rows need sorting."""
    candidates = sample[np.argsort(-values[sample], kind="stable")[:how_many]]
    if len(sample) == len(values):
        return candidates
    candidates = np.union1d(candidates, np.flatnonzero(values > values[candidates[-1]]))
    return candidates[np.argsort(-values[candidates], kind="stable")[:how_many]]
