"""A column on its way out: to storage, to a viewer, or back to the grid."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.cells.ways import TIME_OF_DAY
from analyses.tables.table import Column, ColumnInfo, Kind

EPOCH = datetime(1970, 1, 1)
_STORED = ("values", "unread", "uncertainties")


def column_to_bytes(column: Column) -> bytes:
    """A stored format: an Arrow IPC stream with `values`, and `unread` and `uncertainties` where there are any."""
    arrays = {name: cells for name in _STORED if (cells := getattr(column, name)) is not None}
    batch = pa.record_batch(arrays)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()


def column_from_bytes(info: ColumnInfo, content: bytes | memoryview) -> Column:
    batch = pa.ipc.open_stream(pa.py_buffer(content)).read_next_batch()
    return Column(info, **dict(zip(batch.schema.names, batch.columns, strict=True)))


def for_viewer(column: Column) -> Column:
    """The same values without the file's other text. Unread cells become empty strings, so they still count."""
    notes = tuple(replace(note, private_detail="") for note in column.info.notes)
    unread = None if column.unread is None else pc.if_else(column.unread.is_valid(), "", None)
    return Column(
        replace(column.info, notes=notes, aliases=()), column.values, unread, uncertainties=column.uncertainties
    )


def cell_texts(column: Column, positions: Sequence[int]) -> list[str]:
    """Cells, counted from 0, as a person would type them and as `read_table` reads them back."""
    indices = pa.array(positions, pa.int64())
    values = column.values.take(indices).to_pylist()
    unread = [None] * len(values) if column.unread is None else column.unread.take(indices).to_pylist()
    spelt = hours_text if column.info.kind is Kind.DATE and column.info.unit == TIME_OF_DAY else as_text
    texts = [(text or "") if value is None else spelt(value) for value, text in zip(values, unread, strict=True)]
    if column.uncertainties is None:
        return texts
    margins = column.uncertainties.take(indices).to_pylist()
    return [text if size is None else _with_margin(text, size) for text, size in zip(texts, margins, strict=True)]


def _with_margin(value: str, size: float) -> str:
    """A power of ten on the margin alone could be taken to apply to the value too."""
    return f"{value} ± {np.format_float_positional(size, trim='-')}"


def hours_text(moment: datetime) -> str:
    """A time of day. The hours go on past 24, so that the small hours stay after the evening."""
    size = abs(moment - EPOCH)
    minutes_and_seconds = (EPOCH + size).time().isoformat()[2:].removesuffix(":00")
    return f"{'-' if moment < EPOCH else ''}{size // timedelta(hours=1):02}{minutes_and_seconds}"


def moment_text(moment: datetime) -> str:
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")


def as_text(value: float | datetime | str) -> str:
    if isinstance(value, datetime):
        return moment_text(value)
    return value if isinstance(value, str) else repr(value).removesuffix(".0")
