"""Reading back what the services stored."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from analyses.fitting.result import Fit
from analyses.models import Analysis, Dataset
from analyses.stored import fit_from_json
from analyses.stored.copying import StoredJson
from analyses.stored.owner_only import OutlineRecord, OwnerDetailsRecord
from analyses.tables import cell_texts, column_from_bytes
from analyses.tables.cells.ways import column_and_word
from analyses.tables.table import ColumnInfo, Reading, ReadOptions, Table
from analyses.text.notices import Note, Refusal

PREVIEW_ROWS = 8


@dataclass(frozen=True)
class Outline:
    """A dataset without its values. Only the owner sees it."""

    reading: Reading
    overrides: ReadOptions
    columns: tuple[ColumnInfo, ...]

    @property
    def ways_asked(self) -> list[tuple[str, str]]:
        """Each `read_as` override, as the name of its column and the way to read it."""
        ways = []
        for entry in self.overrides.read_as:
            with suppress(Refusal):  # The column was erased.
                ways.append(column_and_word(entry, self.columns))
        return ways


@dataclass(frozen=True)
class OwnerDetails:
    """The part of a result that a viewer must not get, kept apart from the Fit so that it cannot leak with it."""

    guessed: bool = False
    may_be_reversed: bool = False  # The guess may have x and y the wrong way round.
    correlations: tuple[tuple[str, float | None], ...] = ()
    unread_cells: tuple[tuple[int, str], ...] = ()  # (row, text)
    notes: tuple[Note, ...] = ()  # those with a private detail


_OUTLINE = StoredJson(Outline, OutlineRecord)
_OWNER_DETAILS = StoredJson(OwnerDetails, OwnerDetailsRecord)


def as_json(value: Outline | OwnerDetails) -> Any:
    return _OUTLINE.written(value) if isinstance(value, Outline) else _OWNER_DETAILS.written(value)


def load_outline(dataset: Dataset) -> Outline:
    return _OUTLINE.read(dataset.outline)


def load_owner_details(analysis: Analysis) -> OwnerDetails:
    return _OWNER_DETAILS.read(analysis.result.owner_details)


def load_fit(analysis: Analysis) -> Fit:
    return fit_from_json(bytes(analysis.result.fit), analysis.result.format_version)


def load_table(dataset: Dataset, names: Collection[str]) -> Table:
    """The named columns, in the dataset's order."""
    outline = load_outline(dataset)
    contents = dict(dataset.columns.filter(name__in=names).values_list("name", "content"))
    columns = (column_from_bytes(info, bytes(contents[info.name])) for info in outline.columns if info.name in contents)
    return Table(tuple(columns), outline.reading)


def columns_used_by(analyses: QuerySet[Analysis]) -> list[str]:
    lists = analyses.order_by("-created_at").values_list("used_columns", flat=True)
    return list(dict.fromkeys(name for names in lists for name in names))


def text_rows(table: Table, limit: int) -> list[tuple[str, ...]]:
    """The first rows as a person would type them."""
    positions = range(min(limit, table.row_count))
    return list(zip(*(cell_texts(column, positions) for column in table.columns), strict=True))
