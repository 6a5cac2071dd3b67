"""What a sheet's hidden rows, uncalculated formulas and own numbers mean for the table that was read from its text."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from analyses.tables.cells.patterns import COMPACT_DATE
from analyses.tables.formats.unpacking.job import UNCALCULATED, Facts
from analyses.tables.table import Column, Kind, Question, ReadOptions, Table
from analyses.text.digits import count
from analyses.text.notices import Note, Option, Refusal
from analyses.text.wording import listed, rows_named

_CALCULATE = "Open the workbook in Excel or LibreOffice, let it calculate (Ctrl+Shift+F9 or Ctrl+Alt+F9) and save it."
_OF_ONE_SHEET = ("header_row", "keep_line", "skip_line", "hidden")
_MOST_SHEETS_OFFERED = 8
_SAMPLE = 200


def sheet_options(names: list[str]) -> tuple[Option, ...]:
    cleared = tuple((field, "") for field in _OF_ONE_SHEET)
    return tuple(Option(f"Read sheet “{name}”", (("sheet", name), *cleared)) for name in names[:_MOST_SHEETS_OFFERED])


def for_the_sheet(options: ReadOptions, facts: Facts) -> ReadOptions:
    hidden = set(facts["hidden"] if options.hidden == "skip" else ()) - {*options.keep_line, options.header_row}
    return replace(options, sheet=facts["sheet"], skip_line=(*options.skip_line, *sorted(hidden)))


def about_the_sheet(refusal: Refusal, facts: Facts) -> Refusal:
    """A refusal for want of a table, with the cause or the way on that the workbook shows."""
    if refusal.code not in ("no_rows", "no_numbers"):
        return refusal
    others = [name for name in facts["sheets"] if name != facts["sheet"]]
    if facts["uncalculated"]["count"]:
        return _no_results(facts, others)
    if not others:
        return refusal
    names = ", ".join(f"“{name}”" for name in facts["sheets"][:30])
    message = f"Sheet “{facts['sheet']}” holds no table of numbers. The sheets are {names}."
    return Refusal(refusal.code, message, field="sheet", options=sheet_options(others))


def with_sheet_facts(table: Table, facts: Facts, asked: ReadOptions) -> Table:
    """The table with the notes and questions that its sheet calls for."""
    table = replace(table, columns=tuple(_with_dates_offered(column, asked) for column in table.columns))
    if not facts["searched"]:
        message = (
            "Hidden rows, uncalculated formulas and times past 24 hours could not be looked for in this workbook. "
            "If it has any, save it as XLSX and send it again."
        )
        table = _noted(table, Note("sheet_not_searched", message, warning=True))
    return _with_hidden_rows(_with_formulas(table, facts), facts, asked)


def _with_hidden_rows(table: Table, facts: Facts, asked: ReadOptions) -> Table:
    hidden = np.setdiff1d(np.array(facts["hidden"], int), [*asked.keep_line, *asked.skip_line])
    if table.lines is not None and asked.hidden != "skip":
        hidden = hidden[np.isin(hidden, table.lines)]
    else:
        hidden = hidden[hidden > (table.reading.options.header_row or 0)]
    found = replace(table.reading.options, skip_line=asked.skip_line, hidden=asked.hidden if len(hidden) else None)
    table = replace(table, reading=replace(table.reading, options=found))
    if not len(hidden):
        return table
    rows = count(len(hidden), "hidden or filtered row")
    if asked.hidden == "keep":
        return _noted(table, Note("hidden_rows", f"The data includes the sheet's {rows}."))
    if asked.hidden == "skip":
        skipped = set(hidden.tolist())
        unused = (replace(u, why="hidden in the sheet") if u.number in skipped else u for u in table.reading.unused)
        table = replace(table, reading=replace(table.reading, unused=tuple(unused)))
        return _noted(table, Note("hidden_rows", f"Left out the sheet's {rows}."))
    question = Question(
        "hidden_rows",
        "hidden",
        f"Sheet “{facts['sheet']}” has {rows} of data, at sheet {rows_named(hidden)}. Which should be used?",
        (
            Option("Use only the rows that are shown", (("hidden", "skip"),)),
            Option("Use the hidden rows too", (("hidden", "keep"),)),
        ),
    )
    return replace(table, columns=tuple(_asking(column, question) for column in table.columns))


def _with_formulas(table: Table, facts: Facts) -> Table:
    if zeros := facts["doubtful_zeros"]["count"]:
        message = (
            f"The workbook is marked as needing calculation, so the 0 stored for {count(zeros, 'formula')} may be "
            f"no result. {_CALCULATE}"
        )
        table = _noted(table, Note("doubtful_formulas", message, True, private_detail=_cells(facts["doubtful_zeros"])))
    if not (total := facts["uncalculated"]["count"]):
        return table
    counted = [(column, _formulas_in(column)) for column in table.columns]
    usable = [column for column, formulas in counted if not formulas or column.info.kind is not Kind.TEXT]
    if len(usable) < 2:
        raise _no_results(facts, [name for name in facts["sheets"] if name != facts["sheet"]])
    columns = (_naming_formulas(column, formulas) if formulas else column for column, formulas in counted)
    table = replace(table, columns=tuple(columns))
    if elsewhere := max(total - sum(formulas for _, formulas in counted), 0):
        message = f"Below or beside the data, the sheet has {count(elsewhere, 'formula')} with no result. {_CALCULATE}"
        detail = _cells(facts["uncalculated"])
        table = _noted(table, Note("uncalculated_formulas", message, True, private_detail=detail))
    return table


def _formulas_in(column: Column) -> int:
    cells = column.values if column.info.kind is Kind.TEXT else column.unread
    return 0 if cells is None else int(pc.equal(cells, UNCALCULATED).true_count)


def _naming_formulas(column: Column, formulas: int) -> Column:
    said = f"Column “{column.info.name}” has {count(formulas, 'formula')} that no program has calculated"
    if column.info.kind is Kind.TEXT:
        return _asking(column, Question("uncalculated_formulas", "file", f"{said}. {_CALCULATE}", ()))
    note = Note("uncalculated_formulas", f"{said}. Rows without a result are left out. {_CALCULATE}", warning=True)
    return replace(column, info=replace(column.info, notes=(*column.info.notes, note)))


def _no_results(facts: Facts, other_sheets: list[str]) -> Refusal:
    formulas = facts["uncalculated"]
    message = f"Sheet “{facts['sheet']}” has {count(formulas['count'], 'formula')} that no program has calculated."
    options = sheet_options(other_sheets)
    return Refusal("uncalculated_formulas", f"{message} {_cells(formulas)} {_CALCULATE}", field="file", options=options)


def _cells(described: Facts) -> str:
    more = described["count"] - len(described["first"])
    return f"See {listed([*described['first'], *([f'{more:,} more'] if more else [])])}."


def _with_dates_offered(column: Column, asked: ReadOptions) -> Column:
    """A sheet's 20240314 is a number unless its heading says otherwise, and the heading may be in any language."""
    if column.info.kind is not Kind.NUMBER or f"{column.info.name}=number" in asked.read_as:
        return column
    sample = column.values[:_SAMPLE].drop_null().to_pylist()
    if len(sample) < 2 or not all(re.fullmatch(rf"{COMPACT_DATE}\.0", repr(value)) for value in sample):
        return column
    name = column.info.name
    message = f"{name} holds numbers, and is read so, though their digits could be a year and a month or a date."
    note = Note("digits_like_dates", message, True, (Option("Read them as dates", (("read_as", f"{name}=date"),)),))
    return replace(column, info=replace(column.info, notes=(*column.info.notes, note)))


def _asking(column: Column, question: Question) -> Column:
    return replace(column, info=replace(column.info, question=question))


def _noted(table: Table, note: Note) -> Table:
    return replace(table, reading=replace(table.reading, notes=(*table.reading.notes, note)))
