"""Following a dataset's rows and columns into another reading of its original."""

from analyses.services.access import Opened
from analyses.services.data import Data
from analyses.services.loading import load_outline, load_table
from analyses.services.matching import Match, rows_by_value, same_columns
from analyses.web.fields import Fields, one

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
    if not opened.fit.spec.exclude:
        return Match(columns, {})
    rows = rows_by_value(load_table(opened.analysis.dataset, before), data.table, columns)
    return Match(columns, rows, untraced=set(opened.fit.spec.exclude) - rows.keys())
