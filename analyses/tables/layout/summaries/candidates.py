"""Cheap looks at the figures alone, for rows that are worth judging as summaries."""

import numpy as np

from analyses.tables.layout.summaries.figures import FLOAT_ERROR, Figures

TALLEST_BLOCK = 12  # of summary rows that stand together
_LARGEST_GROUP = 400


def at_the_ends(figures: Figures, *, rounding: float) -> tuple[bool, dict[int, bool]]:
    """Whether the first row is near the sum or mean of the rest, and where such rows may start at the foot.

    Each start says whether it is itself near them, and not only a row under it. `rounding` is a share of a figure.
    """
    size = len(figures.columns[0])
    foot = max(2, size - TALLEST_BLOCK)
    tail = np.stack([column[foot:] for column in figures.columns])
    first = np.array([column[0] for column in figures.columns])
    filled = ~np.isnan(tail)
    sums, counts = figures.sums_above(foot)
    sums = np.column_stack([sums, np.where(filled, tail, 0)]).cumsum(axis=1)
    counts = np.column_stack([counts, filled]).cumsum(axis=1)

    def near(own: np.ndarray, sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
        unit = figures.data_unit.reshape(-1, *[1] * (own.ndim - 1))
        slack = np.abs(own) * rounding
        close = (np.abs(own - sums) <= unit * np.sqrt(counts) + slack) | (np.abs(own - sums / counts) <= unit + slack)
        return _in_most_columns(close, own)

    by_start_and_row = np.triu(near(tail[:, None, :], sums[:, :-1, None], counts[:, :-1, None]))
    starts = {foot + at: bool(by_start_and_row[at, at]) for at in np.flatnonzero(by_start_and_row.any(axis=1)).tolist()}
    return bool(near(first, sums[:, -1] - first, counts[:, -1] - 1)), starts


def sum_of_all_others(figures: Figures) -> int | None:
    """A total that was sorted in among its parts, as Europe is among the countries."""
    values = figures.values
    slack = figures.data_unit * np.sqrt(values.shape[1]) / 2
    is_half = np.abs(2 * values - np.nansum(values, axis=1)[:, None]) <= slack[:, None]
    rows = np.flatnonzero(_in_most_columns(is_half, values))
    return int(rows[0]) if len(rows) == 1 else None


def group_ends(figures: Figures, start: int) -> list[int]:
    """The rows whose figures are the sums, or all the means, of the two or more rows from `start` to them."""
    values = figures.values[:, start : start + _LARGEST_GROUP]
    own, blank = values[:, 2:], np.isnan(values)
    sums, counts = np.nancumsum(values, axis=1)[:, 1:-1], np.cumsum(~blank, axis=1)[:, 1:-1]
    beyond = np.abs(own) > np.fmax.accumulate(np.abs(values), axis=1)[:, 1:-1]
    is_sum = np.abs(own - sums) <= FLOAT_ERROR * np.abs(own)
    is_mean = np.abs(own - sums / counts) <= figures.data_unit[:, None] * 0.51
    found = (is_sum & beyond).sum(axis=0) >= _enough_columns(len(own))
    found |= (is_mean | blank[:, 2:]).all(axis=0) & is_mean.any(axis=0)
    return (start + 2 + np.flatnonzero(found)).tolist()


def group_heads(figures: Figures, start: int) -> dict[int, slice]:
    """Rows that are each the sum of the rows under them, with those rows, all the way from `start` to the foot."""
    heads: dict[int, slice] = {}
    while start < figures.values.shape[1]:
        own, under = figures.values[:, start, None], figures.values[:, start + 1 : start + _LARGEST_GROUP]
        is_sum = np.abs(own - np.nancumsum(under, axis=1)) <= FLOAT_ERROR * np.abs(own)
        lasts = np.flatnonzero(is_sum.sum(axis=0) >= _enough_columns(len(own)))
        if not len(lasts):
            return {}
        stop = start + 2 + int(lasts[-1])
        heads[start], start = slice(start + 1, stop), stop
    return heads


def _enough_columns(columns: int) -> int:
    """The others may be rates, which do not add up."""
    return min(columns, max(2, columns // 2))


def _in_most_columns(close: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Half of the filled columns are enough, unless there are only two."""
    share = close.sum(axis=0) / np.maximum((~np.isnan(own)).sum(axis=0), 1)
    return share >= 0.5 if len(own) > 2 else share > 0.5
