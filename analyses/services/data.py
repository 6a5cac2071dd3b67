"""The ways in which data reaches a fit: sent afresh, read again, reused by its owner, or copied by a viewer."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

import pyarrow as pa
from django.conf import settings

from analyses.fitting import family_of, fit_table
from analyses.fitting.least_squares.family import cells_of_solving
from analyses.fitting.result import Fit
from analyses.model.spec import ModelSpec
from analyses.models import Dataset, Original, Source
from analyses.options import Fields, read_options_from, require_within_limits
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work, room_to_unfold
from analyses.services.loading import Outline, load_outline, load_table
from analyses.services.sharing import shared_table
from analyses.tables import Limits, read_table
from analyses.tables.formats.room import cells_in
from analyses.tables.lookup import UnknownColumn
from analyses.tables.read import on_other_sheets
from analyses.tables.table import Reading, ReadOptions, Table
from analyses.text.notices import Refusal

_NAME_LENGTH = 255
_COMPRESSION = "zstd"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes | str

    def as_source(self) -> Source:
        return Source(name=self.name.replace("\0", "")[:_NAME_LENGTH])

    def as_original(self, source: Source) -> Original:
        """The compressed upload. Text gets a byte-order mark, so that its encoding is never in doubt."""
        content = self.content if isinstance(self.content, bytes) else self.content.encode("utf-8-sig")
        return Original(source=source, size=len(content), content=pa.compress(content, _COMPRESSION, asbytes=True))


@dataclass(frozen=True)
class Data:
    """A table to fit, and where it belongs. Without a `dataset` it has yet to be stored.

    With one, its table has no column until `with_columns` loads those that a model needs.
    """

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
    """Fits a model, taking a turn if it is heavy."""
    with heavy_work(cells=family_of(spec).cells_of_work(table, spec)):
        return fit_table(table, spec)


def room_to_describe(fit: Fit) -> AbstractContextManager[None]:
    """A turn for a result with very many interactions, whose tests and simple slopes are worked out on each reading."""
    is_crossed = fit.exact is not None and bool(fit.spec.interactions)
    return heavy_work(cells=cells_of_solving(len(fit.slopes), fit.spec) if is_crossed else 0)


def from_upload(upload: Upload, fields: Fields) -> Data:
    require_within_limits(fields)
    table, outline = _read(upload.content, read_options_from(fields))
    return Data(table, outline, upload.as_source(), upload=upload)


def from_original(source: Source, fields: Fields) -> Data:
    return _read_again(source, read_options_from(fields))


def read_with_text(source: Source, overrides: ReadOptions, names: Iterable[str]) -> Table:
    """The original read again as it was before, but with these columns as text."""
    as_text = (f"{name}=text" for name in names)
    return _read_again(source, replace(overrides, read_as=(*overrides.read_as, *as_text))).table


def _read_again(source: Source, options: ReadOptions) -> Data:
    content = _original(source)
    if content is None:
        raise _cannot_read_again("The original file is not kept with this analysis")
    return Data(*_read(content, options), source)


def from_analysis(opened: Opened, fields: Fields) -> Data:
    dataset = opened.analysis.dataset
    if not opened.is_owner:
        if read_options_from(fields) != ReadOptions():
            raise _cannot_read_again("Only its owner has the original file")
        return _viewers_copy(opened)
    outline = load_outline(dataset)
    if (options := read_options_from(fields, outline.overrides)) != outline.overrides:
        return _read_again(opened.analysis.source, options)
    return Data(Table((), outline.reading), outline, opened.analysis.source, dataset)


def with_columns(data: Data, names: Collection[str]) -> Data:
    """The data with at least these columns in its table."""
    return data if data.dataset is None else replace(data, table=load_table(data.dataset, names))


@contextmanager
def other_sheets_searched(reading: Reading, source: Source, upload: Upload | None = None) -> Iterator[None]:
    """Lets the refusal of an unknown column say which other sheet has it. A viewer's copy knows of no sheets."""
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
