"""Columns by themselves and in pairs, before any model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.selection import numbers_in
from analyses.tables.stored import cell_texts
from analyses.tables.table import Column, Kind

_CELLS_AT_ONCE = 2**18
_DIGITS_LEFT = 1e-5  # of a sum of squares, once a pair's own means are taken out


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    unit: str | None
    n: int
    missing: int  # blank, unreadable or marked as missing
    mean: float | None = None
    sd: float | None = None
    min: float | str | None = None  # text for a date
    max: float | str | None = None
    distinct: int | None = None  # of text
    question: str | None = None  # A column that reads two ways has no figures until this is answered.


@dataclass(frozen=True)
class Correlations:
    """Pearson's r of each pair, over the `n` rows that have both."""

    columns: list[str]
    r: list[list[float | None]]
    n: list[list[int]]


def is_missing(column: Column, codes: Collection[float]) -> Mask:
    """For each cell, whether it is blank, unreadable or one of the codes for a missing value."""
    missing = column.values.is_null().to_numpy(zero_copy_only=False)
    if codes and column.info.kind is Kind.NUMBER:
        missing |= np.isin(numbers_in(column.values), list(codes))
    return missing


def floats_in(column: Column, codes: Collection[float]) -> Floats:
    """Numbers, or microseconds for dates, with NaN where there is none."""
    values = numbers_in(column.values).astype(float)
    values[is_missing(column, codes)] = np.nan
    return values


def summary_of(column: Column, codes: Collection[float]) -> ColumnSummary:
    """A column's count, mean, SD and range, leaving out the `codes` that stand for missing values."""
    info, total = column.info, len(column.values)
    named, n = (info.name, info.kind.value, info.unit), total - column.values.null_count
    if info.question:
        return ColumnSummary(*named, n, total - n, question=info.question.message)
    if info.kind is Kind.TEXT:
        return ColumnSummary(*named, n, total - n, distinct=pc.count_distinct(column.values).as_py())
    values = floats_in(column, codes)
    known = values[~np.isnan(values)]
    if not (n := len(known)):
        return ColumnSummary(*named, 0, total)
    if info.kind is Kind.DATE:
        first, last = cell_texts(column, [int(np.nanargmin(values)), int(np.nanargmax(values))])
        return ColumnSummary(*named, n, total - n, min=first, max=last)
    low, high = float(known.min()), float(known.max())
    size = _size(max(-low, high))
    known /= size
    sd = 0.0 if low == high else float(known.std(ddof=1)) * size
    mean = min(max(float(known.mean()) * size, low), high)
    return ColumnSummary(*named, n, total - n, mean, sd if n > 1 and np.isfinite(sd) else None, low, high)


def correlations_of(names: Sequence[str], columns: Sequence[Floats]) -> Correlations:
    """As R's `cor(use = "pairwise.complete.obs")`."""
    if not columns:
        return Correlations([], [], [])
    centred = [_centred(values) for values in columns]
    n, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    step = _CELLS_AT_ONCE // len(columns)
    for start in range(0, len(columns[0]), step):
        block = np.array([values[start : start + step] for values in centred])
        blank = np.isnan(block)
        block[blank] = 0
        known = (~blank if blank.any() else ~blank[:1]).astype(float).T  # One column stands for all, if all are whole.
        n += known.T @ known
        sums += block @ known
        squares += block**2 @ known
        products += block @ block.T
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / n
        r = (products - sums * sums.T / n) / np.sqrt(spread) / np.sqrt(spread.T)
    # Where a pair's rows lie far from a column's mean, those sums have lost their digits.
    for a, b in combinations(range(len(columns)), 2):
        if any(spread[pair] < _DIGITS_LEFT * squares[pair] for pair in ((a, b), (b, a))):
            r[a, b] = r[b, a] = _of_one_pair(columns[a], columns[b])
    np.fill_diagonal(r, np.where(np.isfinite(r.diagonal()), 1, np.nan))
    listed = [[min(max(each, -1), 1) if np.isfinite(each) else None for each in row] for row in r.tolist()]
    return Correlations(list(names), listed, n.astype(int).tolist())


def _size(largest: float) -> float:
    """A power of two, by which dividing is exact and keeps squares within range."""
    return float(np.ldexp(1.0, np.frexp(largest)[1] - 1))


def _centred(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return values * 0
    size = _size(max(-known.min(), known.max()))
    return values / size - (known / size).mean()


def _of_one_pair(first: Floats, second: Floats) -> float:
    both = ~(np.isnan(first) | np.isnan(second))
    a, b = _centred(first[both]), _centred(second[both])
    with np.errstate(all="ignore"):
        return float(a @ b / np.sqrt(a @ a) / np.sqrt(b @ b))
