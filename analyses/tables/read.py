"""The way in for uploads, pastes, the grid and the API alike."""

from dataclasses import replace
from typing import Any

from analyses.tables.cells.dates import ORDERS
from analyses.tables.cells.numerals import COMMA, POINT
from analyses.tables.formats.content import decode, packed_format, plain_lines
from analyses.tables.formats.packed import FORMAT_NAMES, typed_columns, unpack
from analyses.tables.layout.delimited import read_delimited
from analyses.tables.layout.lists import lists_to_tabs
from analyses.tables.layout.separators import SEPARATORS, unwrapped
from analyses.tables.remarks import Remarks
from analyses.tables.table import Column, Limits, Reading, ReadOptions, Table
from analyses.text.notices import Refusal, TooLarge

_USUAL_ENCODINGS = ("ascii", "utf", "windows-1252")
_SPELLINGS = {
    "separator": {mark: name for name, mark in SEPARATORS.items()} | {r"\t": "tab", "spaces": "space"},
    "decimal": {".": POINT, ",": COMMA, "dot": POINT},
    "date_order": {order: order for order in ORDERS},
    "totals": {"keep": "keep", "skip": "skip"},
    "hidden": {"keep": "keep", "skip": "skip"},
}


def read_table(data: bytes | str, options: ReadOptions = ReadOptions(), limits: Limits = Limits()) -> Table:  # noqa: B008
    """Raises nothing but Refusal. Its field is "file" where no reading option could help."""
    options, remarks = _checked(options), Remarks()
    content = data.encode(errors="replace") if isinstance(data, str) else data
    if len(content) > limits.max_bytes:
        message = f"The file is over {limits.max_bytes / 2**20:,.4g} MB, which is the limit. Keep the columns you need."
        raise TooLarge("too_large", message, field="file")
    if not content or content.isspace():
        raise Refusal("empty", "There is no data: the file or text is empty.", field="file")

    kind = None if isinstance(data, str) else packed_format(data)
    sheets: tuple[str, ...] = ()
    if kind is None:
        text, encoding = (content, None) if isinstance(data, str) else decode(data, options.encoding)
        text = unwrapped(plain_lines(text))
        columns, found, form = _read_text(text, options, limits, remarks, native=False)
        found = replace(found, sheet=None, encoding=encoding)
        if encoding and not options.encoding and not encoding.lower().startswith(_USUAL_ENCODINGS):
            remarks.note("encoding", f"The text is taken to be {encoding}. If letters look wrong, set the encoding.")
    elif kind == "workbook":
        facts, text = unpack(content, kind, options, limits)
        form, sheets = "spreadsheet workbook", tuple(facts["sheets"])
        columns, found = _read_sheet(plain_lines(text), replace(options, sheet=facts["sheet"]), sheets, limits, remarks)
    else:
        columns, found = typed_columns(*unpack(content, kind, options, limits), options, remarks)
        form = FORMAT_NAMES[kind]
    return Table(columns, Reading(form, found, sheets, tuple(remarks.skipped), tuple(remarks.notes)))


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
        return columns, replace(found, separator=None, header_row=None), form
    columns, found = read_delimited(text, options, limits, remarks, native=native)
    return columns, found, "text aligned with spaces" if found.separator == "space" else "delimited text"


def _read_sheet(
    text: bytes, options: ReadOptions, sheets: tuple[str, ...], limits: Limits, remarks: Remarks
) -> tuple[tuple[Column, ...], ReadOptions]:
    # With one column, the sheet may be a text file that was opened without being split.
    unsplit = b"\t" not in text
    try:
        split_by = options.separator if unsplit else "tab"
        columns, found, _ = _read_text(text, replace(options, separator=split_by), limits, remarks, native=not unsplit)
    except Refusal as refusal:
        if len(sheets) > 1 and refusal.code in ("no_rows", "no_numbers"):
            names = ", ".join(f"“{name}”" for name in sheets[:30])
            raise Refusal(
                refusal.code,
                f"Sheet “{options.sheet}” holds no table of numbers. The sheets are {names}.",
                field="sheet",
            ) from refusal
        raise
    return columns, replace(found, separator=found.separator if unsplit else None, encoding=None)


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
