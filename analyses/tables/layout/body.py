"""The rows under the header, as columns of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from analyses.tables.arrays import first_bytes, flags, matches, tidied
from analyses.tables.layout.rows import Row
from analyses.tables.layout.sampling import LONGEST_LINE, line_too_long
from analyses.tables.remarks import LINES_SHOWN, check_size, too_many_cells
from analyses.tables.table import Limits
from analyses.text.notices import Refusal

_MANY_CELLS = 2**23
_ROWS_PICKED = 8  # So few are quicker to fetch a cell at a time.
_CELLS_STUDIED = 20_000
_SHEET_WIDTH = 16_384  # A spreadsheet may save every one of its empty columns.


@dataclass
class Body:
    """Rows are counted from 0, blank ones too, and stay in place until all that are not data have been found."""

    columns: list[pa.Array]  # trimmed, and null where blank
    lengths: np.ndarray  # how many cells each row was written with
    lines: np.ndarray  # the line that each starts on, from 1
    separator: str

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def blank(self) -> np.ndarray:
        blank = np.ones(len(self), bool)
        for column in self.columns:
            if not column.null_count:
                return np.zeros(len(self), bool)
            blank &= flags(column.is_null())
        return blank

    @cached_property
    def after_gap(self) -> np.ndarray:
        """The rows that a blank line sets apart. In a double-spaced file, it sets nothing apart."""
        if not self.blank.any():
            return self.blank
        after = np.concatenate(([False], self.blank[:-1])) & ~self.blank
        after[np.argmin(self.blank)] = False
        is_double_spaced = 2 * after.sum() >= max(3, len(self) - self.blank.sum())
        return np.zeros(len(self), bool) if is_double_spaced else after

    @cached_property
    def initials(self) -> np.ndarray:
        """The first byte of each row's first cell."""
        return first_bytes(self.columns[0])

    def rows(self, indices: np.ndarray) -> list[Row]:
        cells: Sequence[Sequence[str]]
        if len(indices) <= _ROWS_PICKED:
            cells = [[column[at].as_py() or "" for column in self.columns] for at in indices.tolist()]
        else:
            taken = pa.array(indices)
            cells = list(zip(*(column.take(taken).fill_null("").to_pylist() for column in self.columns), strict=True))
        return [
            Row(row[: self.lengths[at]], self.separator.join(row).rstrip(self.separator), at)
            for at, row in zip(indices.tolist(), cells, strict=True)
        ]

    def texts(self, indices: np.ndarray) -> list[str]:
        return [row.text for row in self.rows(indices[:LINES_SHOWN])]

    def line_of(self, index: int) -> int:
        return int(self.lines[index])

    @property
    def affordable_rows(self) -> int:
        """How many rows may be studied cell by cell."""
        return max(LINES_SHOWN, _CELLS_STUDIED // len(self.columns))


def read_body(
    text: memoryview, separator: str, width: int, numbers: np.ndarray, limits: Limits, *, has_quotes: bool
) -> Body:
    """Splits the text into columns of cells. `numbers` are those of its lines in the file."""
    lines = len(numbers)
    table = _parse(text, separator, width, lines, limits, has_quotes=has_quotes)
    lengths = np.full(table.num_rows, table.num_columns, np.int16)
    raw, columns = table.columns, []
    runs_on = len(lengths) < lines or any((cells[-1].as_py() or "").endswith("\n") for cells in raw)
    unclosed = _unclosed_quote(raw, text, separator) if runs_on else None
    if len(lengths) < lines:
        heights = 1 + sum(pc.count_substring(cells, "\n").fill_null(0).to_numpy() for cells in raw)
        numbers = numbers[np.cumsum(heights) - heights]
    del table
    while raw:
        cells = raw.pop(0).combine_chunks()
        if cells.null_count:
            lengths -= flags(cells.is_null())
        columns.append(tidied(cells))
        if lines * width > _MANY_CELLS:
            pa.default_memory_pool().release_unused()  # or the column's pieces stay beside their joined copy
    body = Body(columns, lengths, numbers, separator)
    if unclosed is not None:
        message = (
            f'A quotation mark (") on line {body.line_of(unclosed):,} is not closed, so the cells after it '
            "run together. Close it or remove it."
        )
        raise Refusal("unclosed_quote", message, field="separator")
    return body


def _parse(text: memoryview, separator: str, width: int, lines: int, limits: Limits, *, has_quotes: bool) -> pa.Table:
    longer: list[int] = []

    def on_long_row(row: csv.InvalidRow) -> str:
        longer.append(row.actual_columns)
        return "error"

    parse = csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=has_quotes,
        ignore_empty_lines=False,
        pad_short_rows=True,
        invalid_row_handler=on_long_row,
    )
    # Without quotes every line end is a row's end, so a long text can be split among threads without being read first.
    in_parallel = not has_quotes and len(text) > LONGEST_LINE
    spare = 0
    most = limits.max_cells // lines
    while True:
        if width > _SHEET_WIDTH:
            check_size(limits, columns=width)
        if width > most:
            raise too_many_cells(limits)
        names = [str(place) for place in range(width)]
        read = csv.ReadOptions(column_names=names, use_threads=in_parallel, block_size=LONGEST_LINE)
        convert = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
        try:
            return csv.read_csv(pa.BufferReader(pa.py_buffer(text)), read, parse, convert)
        except pa.ArrowInvalid as error:
            if not longer:
                raise line_too_long() from error
            # Room to spare doubles, so that ever longer rows cannot cost a pass each.
            longest = max(longer)
            width, spare = max(longest, min(longest + spare, most)), 2 * spare + 1
            longer.clear()


def _unclosed_quote(columns: list[pa.ChunkedArray], text: memoryview, separator: str) -> int | None:
    """The first row with a line break in a cell, if that came of a stray quotation mark."""
    mark = re.escape(separator)
    well_formed = rf'^(?:(?:"(?:[^"]|""|\\")*" *|[^"\n{mark}][^\n{mark}]*)?[\n{mark}])*$'
    offsets = pa.py_buffer(np.array([0, len(text)], np.int32))
    whole = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(text)])
    # Ditto marks on two lines make one well-formed cell, with a separator at its edge.
    sign = rf"^{mark}.*\d.*\n|\n.*\d.*{mark}$" if matches(whole, well_formed)[0] else r"\n"
    found = (matches(column.combine_chunks(), sign) for column in columns)
    return min((int(rows.argmax()) for rows in found if rows.any()), default=None)
