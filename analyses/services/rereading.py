"""Following a dataset's rows and columns into another reading of its original."""

from collections.abc import Collection

from analyses.options import Fields, one
from analyses.services.access import Opened
from analyses.services.data import Data
from analyses.services.loading import load_outline, load_table
from analyses.services.matching import Match, rows_by_value, same_columns
from analyses.services.reopening import read_as_before
from analyses.tables import Table

# Settings that describe one sheet, and would misread another.
SHEET_SETTINGS = ("header_row", "keep_line", "skip_line", "read_as", "hidden", "totals")


def for_sheet(opened: Opened, changes: Fields) -> Fields:
    """The changes, and if they choose another sheet, an end to the settings that were made for this one."""
    if "sheet" not in changes:
        return changes
    outline = load_outline(opened.analysis.dataset)
    if one(changes, "sheet") in (outline.reading.options.sheet, outline.overrides.sheet):
        return changes
    return {**changes, **{name: ["", *changes.get(name, ())] for name in SHEET_SETTINGS}}


def reread_match(opened: Opened, data: Data) -> Match:
    outline = load_outline(opened.analysis.dataset)
    before, after = ([info.name for info in each.columns] for each in (outline, data.outline))
    if data.outline.reading.options.sheet != outline.reading.options.sheet:
        return Match({name: name for name in before if name in after}, {})
    columns = same_columns(before, after)
    if not (left_out := opened.fit.spec.exclude):
        return Match(columns, {})
    stored, earlier = load_table(opened.analysis.dataset, before), read_as_before(opened.analysis.dataset)
    if earlier is None:
        rows = rows_by_value(stored, data.table, columns)
        return Match(columns, rows, untraced=set(left_out) - rows.keys())
    places = {row: row for row in left_out}
    if earlier.row_count != stored.row_count:  # An earlier release took other lines for rows.
        found = rows_by_value(stored, earlier, same_columns(before, [column.info.name for column in earlier.columns]))
        places = {row: found[row] for row in left_out if row in found}
    moved = moved_rows(earlier, data.table, places.values())
    rows = {row: moved[place] for row, place in places.items() if place in moved}
    by_line = earlier.lines is not None and data.table.lines is not None
    return Match(columns, rows, untraced=set(left_out) - (places if by_line else rows).keys())


def moved_rows(before: Table, after: Table, rows: Collection[int]) -> dict[int, int]:
    """Where some rows of one reading stand in another of the same sheet, from 1."""
    if before.lines is None or after.lines is None:
        names = ([column.info.name for column in table.columns] for table in (before, after))
        return rows_by_value(before, after, same_columns(*names))
    lines = {row: before.lines[row - 1] for row in rows if 0 < row <= before.row_count}
    places = {row: int(after.lines.searchsorted(line)) for row, line in lines.items()}
    return {row: at + 1 for row, at in places.items() if at < after.row_count and after.lines[at] == lines[row]}
