"""What of a dataset a link gives away: its analysis's columns, in the rows that its filters keep."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from analyses.fitting import kept_by_filters
from analyses.fitting.arrays import Mask
from analyses.fitting.result import Fit
from analyses.models import Analysis
from analyses.services.access import Opened
from analyses.services.loading import load_outline, load_table
from analyses.tables import for_viewer
from analyses.tables.table import Column, ColumnInfo, Reading, ReadOptions, Table
from analyses.text.notices import Note

ROWS_WITHHELD = Note(
    "rows_withheld", "Rows that an earlier filter removed are blank in this data, so no model of it can use them."
)


def visible_columns(opened: Opened) -> list[ColumnInfo]:
    """Every column for the owner, and the used ones for anyone else."""
    columns = load_outline(opened.analysis.dataset).columns
    if opened.is_owner:
        return list(columns)
    return [replace(info, aliases=(), notes=()) for info in columns if info.name in opened.analysis.used_columns]


def shared_table(analysis: Analysis, fit: Fit, names: Collection[str] | None = None) -> Table:
    """All that anyone but the owner may get, or the named part of it. Every route to a viewer starts here.

    Removed rows are left blank, so that the others keep the numbers by which they are excluded and pointed out.
    """
    used = load_table(analysis.dataset, analysis.used_columns if names is None else names)
    kept = shared_rows(analysis, fit)
    columns = tuple(
        only_rows(for_viewer(each), kept) for each in used.columns if each.info.name in analysis.used_columns
    )
    notes = withheld_note(used.reading, [kept])
    return Table(columns, Reading("a copy of a shared analysis", ReadOptions(), notes=notes))


def shared_rows_only(analysis: Analysis, fit: Fit, names: Collection[str] | None = None) -> Table:
    """The values of `shared_table`, without the rows that it leaves blank."""
    table, kept = shared_table(analysis, fit, names), shared_rows(analysis, fit)
    if kept is None:
        return table
    return replace(table, columns=tuple(Column(each.info, each.values.filter(kept)) for each in table.columns))


def withheld_note(reading: Reading, kept: Iterable[Mask | None]) -> tuple[Note, ...]:
    """The note that some rows are blank, if any of these masks blanks them or they were blank already."""
    is_withheld = ROWS_WITHHELD in reading.notes or any(rows is not None for rows in kept)
    return (ROWS_WITHHELD,) if is_withheld else ()


def shared_rows(analysis: Analysis, fit: Fit) -> Mask | None:
    """The rows that the link shows; None where it shows them all."""
    if not fit.spec.filters:
        return None
    kept = kept_by_filters(load_table(analysis.dataset, [each.column for each in fit.spec.filters]), fit.spec)
    return None if kept.all() else kept


def only_rows(column: Column, kept: Mask | None) -> Column:
    if kept is None:
        return column
    # `take` writes new buffers. A value that was only marked as null would still be in the stored bytes.
    places = pa.array(kept.cumsum() - 1, mask=~kept)
    values, unread, uncertainties = (
        None if cells is None else pc.filter(cells, kept).take(places)
        for cells in (column.values, column.unread, column.uncertainties)
    )
    return replace(column, values=values, unread=unread, uncertainties=uncertainties)
