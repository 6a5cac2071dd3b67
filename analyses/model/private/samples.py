"""A column's name and first values, in the forms that the rules read."""

import math
import re
import unicodedata
from functools import cached_property

import numpy as np
import pyarrow as pa

from analyses.tables.table import Column, Kind
from analyses.text.searching import folded

SAMPLE_ROWS = 1000
SECONDS_A_DAY = 86_400

# Such a name outweighs values that only look like an identifier or a place. It never outweighs a private name.
_MEASURE = re.compile(
    r"^[xy]\d?$|[(\[$€£¥%]|\b(popula|pobla|popola|bevolk|einwohner|inwoner|habitant|abitant|income|salar|wage|gehalt"
    r"|price|preis|prix|precio|cost|revenue|umsatz|sales|profit|budget|gdp|amount|total|count\b|visitor|views|votes"
    r"|area|mass|weight|volume|distance|mileage|pressure|freq|wave|volt|current|temp|signal|intensity|absorb|conc)"
)


def words_of(name: str) -> str:
    """`StudentID` and `Student_Íd` are both `student id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name.replace("№", " no ")))
    return " ".join(re.findall(r"[^\W_]+", folded(spaced)))


class ColumnSample:
    def __init__(self, column: Column) -> None:
        self.name, self.kind, self.unit = column.info.name, column.info.kind, column.info.unit
        self.words = words_of(self.name)
        self.cells = column.values[:SAMPLE_ROWS]
        if self.cells.null_count == len(self.cells):
            self.cells = column.values.drop_null()[:SAMPLE_ROWS]

    @cached_property
    def by_row(self) -> np.ndarray:
        """Numbers, or for dates seconds since 1970. NaN in a blank row, and throughout for text."""
        if self.kind is Kind.TEXT:
            return np.full(len(self.cells), np.nan)
        if self.kind is Kind.DATE:
            return self.cells.cast(pa.int64()).to_numpy(zero_copy_only=False) / 1e6
        return self.cells.to_numpy(zero_copy_only=False)

    @cached_property
    def values(self) -> np.ndarray:
        return self.by_row[~np.isnan(self.by_row)]

    @cached_property
    def is_whole(self) -> bool:
        return self.kind is Kind.NUMBER and len(self.values) > 0 and bool((self.values == np.floor(self.values)).all())

    @cached_property
    def distinct(self) -> int:
        return len(self.cells.drop_null().unique())

    @cached_property
    def is_sorted(self) -> bool:
        values = self.values
        return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())

    @cached_property
    def rises_by_one(self) -> bool:
        return self.is_whole and bool((np.diff(self.values) == 1).all())

    @property
    def counts_rows(self) -> bool:
        return self.rises_by_one and self.values[0] in (0, 1)

    @cached_property
    def has_times(self) -> bool:
        return self.kind is Kind.DATE and bool((self.values % SECONDS_A_DAY).any())

    @cached_property
    def labels_rows(self) -> bool:
        """Text that differs from row to row, as names do."""
        return self.kind is Kind.TEXT and self.distinct * 2 > len(self.cells)

    @property
    def is_named_as_measured(self) -> bool:
        return bool(self.unit or _MEASURE.search(self.words) or _MEASURE.search(self.name))


def correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    both = ~(np.isnan(x) | np.isnan(y))
    if not both.all():
        x, y = x[both], y[both]
    if len(x) < 2 or (x == x[0]).all() or (y == y[0]).all():
        return None
    with np.errstate(all="ignore"):
        x, y = x - x.sum() / len(x), y - y.sum() / len(y)
        r = (x @ y) / (np.sqrt(x @ x) * np.sqrt(y @ y))
    return max(-1.0, min(1.0, float(r))) if math.isfinite(r) else None


def paired(first: ColumnSample, second: ColumnSample) -> tuple[np.ndarray, np.ndarray]:
    """Their values in the rows that have both."""
    rows = min(len(first.by_row), len(second.by_row))
    a, b = first.by_row[:rows], second.by_row[:rows]
    both = ~(np.isnan(a) | np.isnan(b))
    return a[both], b[both]
