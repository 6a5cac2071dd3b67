"""A table as the reader understood it."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pyarrow as pa

from analyses.text.notices import Note, Option


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides; None leaves the choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None  # a line or sheet row, from 1; 0 says that there is no header
    separator: str | None = None  # comma, semicolon, tab, pipe or space, by name or as the character
    decimal: str | None = None  # point or comma, by name or as the character
    date_order: str | None = None  # dmy, mdy or ymd
    encoding: str | None = None
    totals: str | None = None  # keep, to read rows that look like totals as data; or skip
    keep_line: tuple[int, ...] = ()  # lines or sheet rows, from 1, that are data whatever they look like
    skip_line: tuple[int, ...] = ()  # those that are not
    hidden: str | None = None  # keep or skip a sheet's hidden and filtered rows
    read_as: tuple[str, ...] = ()  # "column=way": a column's type, or the answer to its question


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 200 * 2**20
    max_rows: int = 5_000_000
    max_columns: int = 2_000
    max_cells: int = 50_000_000  # rows times columns, blank cells too


@dataclass(frozen=True)
class Question:
    """A column that reads two ways. It is asked only if the column is used; each option shows one reading."""

    code: str
    field: str
    message: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class ColumnInfo:
    name: str  # never empty, and unique in its table, where T and t are different names
    kind: Kind
    unit: str | None = None
    notes: tuple[Note, ...] = ()  # shown when the column is used
    question: Question | None = None
    aliases: tuple[str, ...] = ()  # its cells in a header of several rows, by which it can be asked for too
    has_uncertainty: bool = False  # in cells such as 2.1 ± 0.1


@dataclass(frozen=True)
class Column:
    info: ColumnInfo
    values: pa.Array  # finite float64, timestamp[us] or string, by kind; null where the cell has no value
    unread: pa.Array | None = None  # the text of cells that are neither blank nor a value; null elsewhere
    typed: pa.Array | None = field(default=None, compare=False)  # the first 1,000 cells as written; never stored
    uncertainties: pa.Array | None = None  # float64, in the unit of the values; null where a cell has none


@dataclass(frozen=True)
class UnusedLine:
    """A line with numbers that did not become a row. `keep_line` puts it back."""

    number: int  # the line or sheet row, from 1
    text: str
    why: str


@dataclass(frozen=True)
class Reading:
    """How the file was read. It quotes the file, so only the owner sees it."""

    format: str  # in words: "delimited text", "Excel workbook"
    options: ReadOptions  # as they turned out; None where one does not apply to the format
    sheets: tuple[str, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()  # (text, why) of lines above and below the data, bounded
    notes: tuple[Note, ...] = ()
    unused: tuple[UnusedLine, ...] = ()
    more_unused: int = 0  # lines that were passed over too, but are too many to list


@dataclass(frozen=True)
class Table:
    """Data rows are numbered from 1 in the order of `values`."""

    columns: tuple[Column, ...]
    reading: Reading
    # Each row's line or sheet row, from 1. Only a table just read from lines or a sheet has them; they are not stored.
    lines: np.ndarray | None = field(default=None, compare=False)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> Column:
        return {column.info.name: column for column in self.columns}[name]
