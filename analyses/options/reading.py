"""The options that override how data is read."""

from analyses.options.controls import Menu, TextBox
from analyses.options.declaration import RequestOption, by_name, fields_of, values_sent, whole_number, with_values
from analyses.options.fields import Fields
from analyses.tables.table import ReadOptions

MAX_LINES_NAMED = 10_000
MAX_COLUMNS_NAMED = 2_000
_SEPARATORS = {"comma": "comma", "semicolon": "semicolon", "tab": "tab", "pipe": "pipe", "space": "spaces"}
_DECIMAL_MARKS = {"point": "point (1,234.5)", "comma": "comma (1.234,5)"}
_DATE_ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
_KEEP_OR_SKIP = {"keep": "keep as data", "skip": "leave out"}

READING_FIELDS = by_name(
    RequestOption("sheet", "A workbook's sheet.", control=Menu("Sheet", {})),
    RequestOption(
        "header_row",
        "The line or sheet row with the names, from 1; 0 for none.",
        whole_number,
        control=TextBox("Header row (0 for none)"),
    ),
    RequestOption("separator", "comma, semicolon, tab, pipe or space.", control=Menu("Separator", _SEPARATORS)),
    RequestOption("decimal", "point or comma.", control=Menu("Decimal mark", _DECIMAL_MARKS)),
    RequestOption("date_order", "dmy, mdy or ymd.", control=Menu("Date order", _DATE_ORDERS)),
    RequestOption("encoding", "Such as utf-8 or cp1252.", control=TextBox("Encoding")),
    RequestOption(
        "totals", "keep, to read rows that look like totals as data.", control=Menu("Rows like totals", _KEEP_OR_SKIP)
    ),
    RequestOption(
        "keep_line", "A line or sheet row, from 1, to read as data.", whole_number, most=MAX_LINES_NAMED, adds=True
    ),
    RequestOption(
        "skip_line", "A line or sheet row, from 1, to pass over.", whole_number, most=MAX_LINES_NAMED, adds=True
    ),
    RequestOption(
        "hidden",
        "keep or skip, for a sheet's hidden and filtered rows.",
        control=Menu("Hidden and filtered rows", _KEEP_OR_SKIP),
    ),
    RequestOption(
        "read_as",
        "column=number, date or text; or the answer to a column's question.",
        most=MAX_COLUMNS_NAMED,
        adds=True,
    ),
)
_AUTOMATIC = ReadOptions()


def read_options_from(fields: Fields, present: ReadOptions = _AUTOMATIC) -> ReadOptions:
    """The present overrides, edited by a request."""
    options = READING_FIELDS.values()
    return with_values(options, present, values_sent(options, fields, (), _AUTOMATIC), fields)


def fields_of_options(overrides: ReadOptions) -> dict[str, list[str]]:
    return fields_of(READING_FIELDS.values(), overrides, _AUTOMATIC, ())
