"""The ways in which data reaches a fit: sent afresh, read again, reused by its owner, or copied by a viewer."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import pyarrow as pa
from django.conf import settings

from analyses.fitting import fit_table
from analyses.fitting.result import Fit
from analyses.model.spec import MAX_TERMS, ModelSpec
from analyses.models import Dataset, Original, Source
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work, room_to_unfold
from analyses.services.loading import Outline, load_outline, load_table
from analyses.services.sharing import shared_table
from analyses.tables import Limits, read_table
from analyses.tables.formats.room import cells_in
from analyses.tables.lookup import UnknownColumn
from analyses.tables.read import on_other_sheets
from analyses.tables.table import Kind, Reading, ReadOptions, Table
from analyses.text.notices import Refusal
from analyses.web.fields import (
    READING_FIELDS,
    Fields,
    fields_of_options,
    merged,
    named_columns,
    read_options_from,
    spec_from,
)

_NAME_LENGTH = 255
_COMPRESSION = "zstd"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes | str

    def as_source(self) -> Source:
        return Source(name=self.name.replace("\0", "")[:_NAME_LENGTH])

    def as_original(self, source: Source) -> Original:
        """Text gets a byte-order mark, so that its encoding is never in doubt when it is read again."""
        content = self.content if isinstance(self.content, bytes) else self.content.encode("utf-8-sig")
        return Original(source=source, size=len(content), content=pa.compress(content, _COMPRESSION, asbytes=True))


@dataclass(frozen=True)
class Data:
    """A table to fit, and where it belongs. Without a `dataset` it has yet to be stored."""

    table: Table
    outline: Outline
    source: Source
    dataset: Dataset | None = None
    upload: Upload | None = None


def room_to_load(dataset: Dataset) -> AbstractContextManager[None]:
    return heavy_work(cells=dataset.row_count * len(dataset.outline["columns"]))


def room_to_read(source: Source) -> AbstractContextManager[None]:
    size = Original.objects.filter(source=source).values_list("size", flat=True).first() or 0
    return heavy_work(cells=cells_in(size))


def fit_in_turn(table: Table, spec: ModelSpec) -> Fit:
    """A small table can make a large model, since each power and each category is a column of it."""
    categories = [name for name in spec.x if table[name].info.kind is Kind.TEXT or name in spec.categorical]
    terms = len(spec.x) * spec.degree + sum(len(table[name].values.unique()) for name in categories)
    with heavy_work(cells=table.row_count * min(terms, MAX_TERMS)):
        return fit_table(table, spec)


def from_upload(upload: Upload, fields: Fields) -> Data:
    table, outline = _read(upload.content, read_options_from(fields))
    return Data(table, outline, upload.as_source(), upload=upload)


def from_original(source: Source, fields: Fields) -> Data:
    content = _original(source)
    if content is None:
        raise _cannot_read_again("The original file is not kept with this analysis")
    return Data(*_read(content, read_options_from(fields)), source)


def from_analysis(opened: Opened, fields: Fields) -> Data:
    dataset = opened.analysis.dataset
    reading_changes = {name: values for name, values in fields.items() if name in READING_FIELDS}
    if not opened.is_owner:
        if read_options_from(reading_changes) != ReadOptions():
            raise _cannot_read_again("Only its owner has the original file")
        return _viewers_copy(opened)
    outline = load_outline(dataset)
    reading = merged(fields_of_options(outline.overrides), reading_changes)
    if read_options_from(reading) != outline.overrides:
        return from_original(opened.analysis.source, reading)
    with other_sheets_searched(outline.reading, opened.analysis.source):
        y, x = named_columns(fields, outline.columns)
        needed = spec_from(fields, outline.columns, y, x).columns if y and x else [i.name for i in outline.columns]
    return Data(load_table(dataset, needed), outline, opened.analysis.source, dataset)


@contextmanager
def other_sheets_searched(reading: Reading, source: Source, upload: Upload | None = None) -> Iterator[None]:
    """If a column is not found, the refusal says which other sheet has it. A viewer's copy knows of no sheets."""
    try:
        yield
    except UnknownColumn as missing:
        if len(reading.sheets) < 2:
            raise
        with room_to_read(source):
            content = upload.content if upload else _original(source)
            if not isinstance(content, bytes):
                raise
            raise on_other_sheets(missing, content, reading, _limits(), room_to_unfold) from None


def _original(source: Source) -> bytes | None:
    original = Original.objects.filter(source=source).first()
    return pa.decompress(original.content, original.size, _COMPRESSION, asbytes=True) if original else None


def _limits() -> Limits:
    return Limits(**settings.SHOWFIT_TABLE_LIMITS)


def _viewers_copy(opened: Opened) -> Data:
    table = shared_table(opened.analysis, opened.fit)
    source = Source(name=f"Copy of {opened.analysis.title}", copied_from=opened.analysis.source_id)
    return Data(table, _outline(table, ReadOptions()), source)


def _read(content: bytes | str, options: ReadOptions) -> tuple[Table, Outline]:
    table = read_table(content, options, _limits(), room_to_unfold)
    return table, _outline(table, options)


def _outline(table: Table, overrides: ReadOptions) -> Outline:
    return Outline(table.reading, overrides, tuple(column.info for column in table.columns))


def _cannot_read_again(why: str) -> Refusal:
    return Refusal("no_original", f"{why}, so it cannot be read another way. Send the file again.", field="file")
