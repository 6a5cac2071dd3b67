"""The way in for uploads, pastes, the grid and the API alike."""

from dataclasses import replace
from typing import Any

from analyses.tables.cells.dates import ORDERS
from analyses.tables.cells.patterns import COMPACT_DATE, DATE_NAME
from analyses.tables.formats.child import unpacked
from analyses.tables.formats.room import Room, any_room, cells_in
from analyses.tables.formats.sheets import about_the_sheet, for_the_sheet, sheet_options, with_sheet_facts
from analyses.tables.formats.signatures import FORMAT_NAMES, WITH_SHEETS, markup_format, packed_format
from analyses.tables.formats.text import decode, known_encoding, plain_lines
from analyses.tables.formats.typed_columns import typed_columns
from analyses.tables.layout.delimited import read_delimited
from analyses.tables.layout.lists import lists_to_tabs
from analyses.tables.layout.separators import SEPARATORS, unwrapped
from analyses.tables.lookup import UnknownColumn
from analyses.tables.remarks import Remarks
from analyses.tables.table import Column, Limits, Reading, ReadOptions, Table
from analyses.text.notices import Refusal, TooLarge
from analyses.text.numerals import COMMA, POINT
from analyses.text.wording import listed_in_quotes

_USUAL_ENCODINGS = ("ascii", "utf", "windows-1252")
_LONGEST_NAME = 200
_SPELLINGS = {
    "separator": {mark: name for name, mark in SEPARATORS.items()} | {r"\t": "tab", "spaces": "space"},
    "decimal": {".": POINT, ",": COMMA, "dot": POINT},
    "date_order": {order: order for order in ORDERS},
    "totals": {"keep": "keep", "skip": "skip"},
    "hidden": {"keep": "keep", "skip": "skip"},
}


def read_table(
    data: bytes | str,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    limits: Limits = Limits(),  # noqa: B008
    room: Room = any_room,
) -> Table:
    """The table in a file or text. It raises only Refusal, whose field is "file" where no option could help."""
    options, remarks = _checked(options), Remarks()
    content = data.encode(errors="replace") if isinstance(data, str) else data
    if len(content) > limits.max_bytes:
        message = f"The file is over {limits.max_bytes / 2**20:,.4g} MB, which is the limit. Keep the columns you need."
        raise TooLarge("too_large", message, field="file")
    if not content or content.isspace():
        raise Refusal("empty", "There is no data: the file or text is empty.", field="file")

    with room(cells_in(len(content))):
        kind, content, encoding = (None, content, None) if isinstance(data, str) else _opened(data, options)
        if encoding and not options.encoding and not encoding.lower().startswith(_USUAL_ENCODINGS):
            remarks.note("encoding", f"The text is taken to be {encoding}. If letters look wrong, set the encoding.")
        if kind is None:
            columns, found, form = _read_text(unwrapped(plain_lines(content)), options, limits, remarks, native=False)
            return _table(columns, form, replace(found, sheet=None, hidden=None, encoding=encoding), remarks)
        if kind in WITH_SHEETS:
            return _read_sheet(content, kind, replace(options, encoding=encoding), limits, room, remarks)
        encoding = options.encoding and known_encoding(options.encoding)
        with unpacked(content, kind, limits, room, encoding=encoding) as (facts, stream):
            columns, found = typed_columns(facts, stream, options, remarks)
            return _table(columns, FORMAT_NAMES[kind], found, remarks)


def on_other_sheets(missing: UnknownColumn, data: bytes, reading: Reading, limits: Limits, room: Room) -> Refusal:
    """The refusal, with the way to any other sheet of the workbook that has a column of that name."""
    name, sheet = missing.reference.strip()[:_LONGEST_NAME], reading.options.sheet
    kind, content, _ = _opened(data, reading.options)
    try:
        with unpacked(content, kind or "workbook", limits, room, sheet=sheet, sought=name) as (facts, _):
            sheets = facts["sheets"]
    except Refusal:
        return missing  # Another sheet's faults are beside the point.
    if not sheets:
        return missing
    where = f"{'sheets' if len(sheets) > 1 else 'sheet'} {listed_in_quotes(sheets)}"
    message = f"There is no column “{name}” on sheet “{sheet}”, but there is one on {where}."
    return Refusal(missing.code, message, field=missing.field, options=sheet_options(sheets))


def _opened(data: bytes, options: ReadOptions) -> tuple[str | None, bytes, str | None]:
    """The format, unless it is plain text; the content, as UTF-8 if it is text; and the encoding that it was in."""
    if kind := packed_format(data):
        return kind, data, None
    text, encoding = decode(data, options.encoding)
    return markup_format(text), text, encoding


def _table(
    columns: tuple[Column, ...], form: str, found: ReadOptions, remarks: Remarks, sheets: tuple[str, ...] = ()
) -> Table:
    skipped, notes, unused = tuple(remarks.skipped), tuple(remarks.notes), tuple(remarks.unused)
    return Table(columns, Reading(form, found, sheets, skipped, notes, unused, remarks.more_unused), remarks.lines)


def _read_text(
    text: bytes, options: ReadOptions, limits: Limits, remarks: Remarks, *, native: bool
) -> tuple[tuple[Column, ...], ReadOptions, str]:
    if options.header_row is None and (native or not options.separator) and (lists := lists_to_tabs(text)):
        text, form = lists
        if form == "lists":
            remarks.note("lists", "The values run along the lines, so each list is read as a column.")
        columns, found = read_delimited(
            text, replace(options, separator="tab", header_row=1), limits, remarks, native=native
        )
        remarks.lines = None
        return columns, replace(found, separator=None, header_row=None), form
    columns, found = read_delimited(text, options, limits, remarks, native=native)
    return columns, found, "text aligned with spaces" if found.separator == "space" else "delimited text"


def _read_sheet(data: bytes, kind: str, options: ReadOptions, limits: Limits, room: Room, remarks: Remarks) -> Table:
    sheet = options.sheet and options.sheet[:_LONGEST_NAME]
    unpacking = unpacked(data, kind, limits, room, sheet=sheet, compact_date=COMPACT_DATE, date_name=DATE_NAME)
    with unpacking as (facts, text):
        # With one column, the sheet may be a text file that was opened without being split.
        unsplit = b"\t" not in text
        asked = replace(for_the_sheet(options, facts), separator=options.separator if unsplit else "tab")
        try:
            columns, found, _ = _read_text(
                plain_lines(text), asked, limits, remarks, native=not unsplit and kind != "html"
            )
        except Refusal as refusal:
            raise about_the_sheet(refusal, facts) from None
        found = replace(found, separator=found.separator if unsplit else None)
        table = _table(columns, FORMAT_NAMES[kind], found, remarks, tuple(facts["sheets"]))
        return with_sheet_facts(table, facts, options)


def _checked(options: ReadOptions) -> ReadOptions:
    """Options by their names, however they were spelt."""
    if (options.header_row or 0) < 0:
        raise Refusal("bad_option", "The header row is a line number from 1, or 0 for no header.", field="header_row")
    names: dict[str, Any] = {}
    for field, spellings in _SPELLINGS.items():
        if given := getattr(options, field):
            word = given.strip().lower()
            name = word if word in spellings.values() else spellings.get(given) or spellings.get(word)
            if name is None:
                choices = ", ".join(dict.fromkeys(spellings.values()))
                message = f"“{given[:40]}” is not a choice for {field.replace('_', ' ')}. Use one of: {choices}."
                raise Refusal("bad_option", message, field=field)
            names[field] = name
    return replace(options, **names)
