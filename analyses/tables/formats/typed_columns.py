"""The columns of a Stata, SPSS or Parquet file, which have types of their own."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import blanked, flags, tidied
from analyses.tables.cells.columns import RawColumn, type_columns
from analyses.tables.cells.dates import in_range
from analyses.tables.cells.numerals import finite
from analyses.tables.cells.ways import ways_by_column
from analyses.tables.formats.stored_dates import are_times_of_day, as_moments, as_seconds
from analyses.tables.formats.unpacking.columns import MOST_SECONDS, widened
from analyses.tables.formats.unpacking.job import Facts
from analyses.tables.formats.value_labels import labelled, notes_on_labels
from analyses.tables.layout.naming import unique_names
from analyses.tables.remarks import Remarks, no_rows
from analyses.tables.table import Column, ColumnInfo, Kind, ReadOptions
from analyses.text.digits import count


def typed_columns(
    facts: Facts, stream: bytes, options: ReadOptions, remarks: Remarks
) -> tuple[tuple[Column, ...], ReadOptions]:
    table = pa.ipc.open_stream(stream).read_all()
    if not table.num_rows:
        raise no_rows("file")
    if facts["left_out"]:
        remarks.note("nested_columns", f"Left out {count(facts['left_out'], 'column')} of lists or binary data.")
    names = unique_names(table.column_names)
    ways = ways_by_column(options.read_as, [ColumnInfo(name, Kind.NUMBER) for name in names])
    asked = [ways[name].type if name in ways else None for name in names]
    stored = [widened(column.combine_chunks()) for column in table.columns]
    raw = list(map(_raw, names, stored, facts["columns"], asked))
    options = replace(options, sheet=None, header_row=None, separator=None, hidden=None)
    columns, found = type_columns(raw, options, native=False)
    return tuple(map(_finished, columns, raw, stored, facts["columns"], asked)), found


def _raw(name: str, cells: pa.Array, about: Facts, asked: str | None) -> RawColumn:
    if cells.type != pa.float64():
        return RawColumn(name, tidied(cells) if cells.type == pa.string() else in_range(cells))
    cells, shown_as = finite(cells), about.get("format", "")
    if shown_as and asked != "number":
        counts = cells.to_numpy(zero_copy_only=False)
        if (seconds := as_seconds(counts, shown_as)) is not None:
            if are_times_of_day(seconds, shown_as):
                return RawColumn(name, _microseconds(seconds).cast(pa.time64("us")).cast(pa.string()))
            return RawColumn(name, pa.array(seconds, from_pandas=True), "s")
        if (moments := as_moments(counts, shown_as)) is not None:
            return RawColumn(name, in_range(_microseconds(moments).cast(pa.timestamp("us"))))
    return RawColumn(name, cells)


def _microseconds(seconds: np.ndarray) -> pa.Array:
    """A double that counts from 1582 is good to about ten of them."""
    known = np.nan_to_num(seconds).clip(-MOST_SECONDS, MOST_SECONDS)
    return pa.array(np.rint(known * 1e5).astype(np.int64) * 10, mask=np.isnan(seconds))


def _finished(column: Column, raw: RawColumn, stored: pa.Array, about: Facts, asked: str | None) -> Column:
    info = column.info
    if info.kind is Kind.DATE and stored.type != pa.string() and column.values.null_count > stored.null_count:
        numbers = stored if stored.type == pa.float64() else stored.cast(pa.int64())
        return replace(column, unread=blanked(numbers, flags(column.values.is_valid())).cast(pa.string()))
    labels = {float(code): " ".join(label.split()) for code, label in about.get("labels", ()) if label.strip()}
    if labels and raw.cells.type == pa.float64():
        if asked == "text":
            return Column(ColumnInfo(info.name, Kind.TEXT), labelled(raw.cells, labels))
        info = replace(info, notes=(*info.notes, *notes_on_labels(info.name, raw.cells, labels, about["measure"])))
    return replace(column, info=info)
