"""CSV that a spreadsheet opens without running any of it."""

import codecs
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_CELLS_A_PART = 65_536
_WRITERS = 2
_PARTS_AT_ONCE = 4
# Text that already starts with apostrophes gets one more, so that two different texts never become the same.
_FORMULA_START = r"^('*\s*[=+\-@]|'*[\t\r])"


def as_text(cells: pa.Array) -> pa.Array:
    """Put an apostrophe, the spreadsheets' own mark for text, before whatever would be read as a formula."""
    return pc.replace_substring_regex(cells, _FORMULA_START, r"'\1", max_replacements=1)


def csv_bytes(columns: Sequence[tuple[str, Any]]) -> bytes:
    return b"".join(csv_parts(columns))


def csv_parts(columns: Sequence[tuple[str, Any]]) -> Iterator[bytes]:
    """From (heading, values) pairs; values are a list or an array of one type, with None for an empty cell.

    Numbers are written at full precision, so pass them as numbers: the text "-3" would get an apostrophe.
    Text that repeats can come as a dictionary array, which is spelt out only a part at a time.
    """
    headings = as_text(pa.array([heading for heading, _ in columns])).to_pylist()
    arrays = [values if isinstance(values, pa.Array) else pa.array(values, from_pandas=True) for _, values in columns]
    # Excel reads UTF-8 only after a byte order mark, which some programs trip on, so ASCII goes without.
    mark = b"" if "".join(headings).isascii() and all(map(_is_ascii, arrays)) else codecs.BOM_UTF8
    rows = max(1, _CELLS_A_PART // len(arrays))

    def part(start: int) -> bytes:
        table = pa.table([_written(array.slice(start, rows)) for array in arrays], names=headings)
        sink = pa.BufferOutputStream()
        csv.write_csv(table, sink, csv.WriteOptions(include_header=not start, batch_size=rows))
        return sink.getvalue().to_pybytes()

    yield mark + part(0)
    starts = range(rows, len(arrays[0]), rows)
    # Spelling out numbers is nearly all of the work, and Arrow does it without holding the interpreter.
    with ThreadPoolExecutor(_WRITERS) as writers:
        for first in range(0, len(starts), _PARTS_AT_ONCE):
            yield from writers.map(part, starts[first : first + _PARTS_AT_ONCE])


def _is_ascii(cells: pa.Array) -> bool:
    texts = cells.dictionary if pa.types.is_dictionary(cells.type) else cells
    return not pa.types.is_string(texts.type) or not pc.string_is_ascii(texts).false_count


def _written(cells: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        return as_text(cells.dictionary).take(cells.indices)
    return as_text(cells) if pa.types.is_string(cells.type) else cells
