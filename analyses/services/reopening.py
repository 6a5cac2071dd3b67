"""A stored dataset's cells as they were typed. Only their values are stored, so the text comes from the original."""

from collections.abc import Sequence

from analyses.models import Dataset, Original
from analyses.options import fields_of_options
from analyses.services.data import from_original, room_to_read
from analyses.services.grid import Cells
from analyses.services.loading import load_outline
from analyses.services.matching import rows_by_value
from analyses.tables import Column, Kind, Table, cell_texts
from analyses.text.notices import Denied, Refusal

_MISSING = "NA"


def read_as_before(dataset: Dataset) -> Table | None:
    """The original read again; None if it is gone or now refused. What an earlier release stored may differ."""
    try:
        with room_to_read(dataset.source):
            return from_original(dataset.source, fields_of_options(load_outline(dataset).overrides)).table
    except Denied:
        raise
    except Refusal:
        return None


def data_version(dataset: Dataset) -> str:
    """A word that changes when data is erased, so that a browser knows to drop its draft of it."""
    whole = Original.objects.filter(source=dataset.source).exists()
    return "whole" if whole else f"erased-{dataset.columns.count()}"


def reopened(dataset: Dataset, stored: Table) -> Cells:
    columns = typed_cells(stored, read_as_before(dataset), stored.row_count)
    rows = [list(row) for row in zip(*columns, strict=True)]
    # A blank row would be taken for one that was deleted.
    place = next(at for at, column in enumerate(stored.columns) if column.info.kind is not Kind.TEXT)
    for row in rows:
        row[place] = row[place] if any(row) else _MISSING
    return Cells([column.info.name for column in stored.columns], rows)


def typed_cells(stored: Table, fresh: Table | None, count: int) -> list[list[str]]:
    """Each column's first cells: as typed where the fresh reading agrees, and otherwise written plainly."""
    rows = range(min(count, stored.row_count))
    columns = [plain_cells(stored, column, rows) for column in stored.columns]
    if fresh is None:
        return columns
    again = {column.info.name: column for column in fresh.columns}
    shared = {column.info.name: column.info.name for column in stored.columns if column.info.name in again}
    moved = None if fresh.row_count == stored.row_count else rows_by_value(stored, fresh, shared)
    places = {row: row if moved is None else moved.get(row + 1, 0) - 1 for row in rows}
    for cells, column in zip(columns, stored.columns, strict=True):
        twin = again.get(column.info.name)
        if twin is None or twin.typed is None:
            continue
        for row, place in places.items():
            if 0 <= place < len(twin.typed) and (column.info.question or column.values[row] == twin.values[place]):
                cells[row] = twin.typed[place].as_py() or cells[row]
    return columns


def plain_cells(table: Table, column: Column, rows: Sequence[int]) -> list[str]:
    """Values written out, with the decimal mark that the owner will use in mending one."""
    cells = cell_texts(column, rows)
    if column.info.kind is not Kind.NUMBER or table.reading.options.decimal != "comma":
        return cells
    return [
        cell.replace(".", ",") if column.values[row].is_valid else cell for row, cell in zip(rows, cells, strict=True)
    ]
