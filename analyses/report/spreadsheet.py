"""CSV that a spreadsheet opens without running any of it."""

import codecs
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

# Text that already starts with apostrophes gets one more, so that two different texts never become the same.
_FORMULA_START = r"^('*\s*[=+\-@]|'*[\t\r])"


def as_text(cells: pa.Array) -> pa.Array:
    """Put an apostrophe, the spreadsheets' own mark for text, before whatever would be read as a formula."""
    return pc.replace_substring_regex(cells, _FORMULA_START, r"'\1", max_replacements=1)


def csv_bytes(columns: Sequence[tuple[str, Any]]) -> bytes:
    """From (heading, values) pairs; values are a list or an array of one type, with None for an empty cell.

    Numbers are written at full precision, so pass them as numbers: the text "-3" would get an apostrophe.
    """
    arrays = [pa.array(values, from_pandas=True) for _, values in columns]
    headings = as_text(pa.array([heading for heading, _ in columns])).to_pylist()
    table = pa.table([as_text(array) if pa.types.is_string(array.type) else array for array in arrays], names=headings)
    sink = pa.BufferOutputStream()
    csv.write_csv(table, sink, csv.WriteOptions(batch_size=16_384))
    content: bytes = sink.getvalue().to_pybytes()
    # Excel reads UTF-8 only after a byte order mark, which some programs trip on, so ASCII goes without.
    return content if content.isascii() else codecs.BOM_UTF8 + content
