"""The one parser: text in rows and cells, wherever it came from, becomes typed columns."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from analyses.tables.cells.obstacles import nearest_to_numbers, stopped_by
from analyses.tables.layout.aligned import to_tabs
from analyses.tables.layout.body import read_body
from analyses.tables.layout.header import Header, find_header
from analyses.tables.layout.naming import unique_names
from analyses.tables.layout.records import Records
from analyses.tables.layout.rows import Profile, Row, find_profile, split_rows
from analyses.tables.layout.sampling import first_lines, later_lines
from analyses.tables.layout.separators import SEPARATORS, find_separator
from analyses.tables.remarks import Remarks, check_size, no_rows
from analyses.tables.table import Column, Kind, Limits, ReadOptions
from analyses.text.notices import Refusal

_WINDOWS = (60, 600, 6_000)
_LINES_THAT_ARE_NOT_DATA = 10_000
_SEP_LINE = re.compile(rb'"?sep=([,;\t|])"?[,;\t]*(?=\n)', re.IGNORECASE)


def read_delimited(
    text: bytes, options: ReadOptions, limits: Limits, remarks: Remarks, *, native: bool = False
) -> tuple[tuple[Column, ...], ReadOptions]:
    """`text` is UTF-8 with every line ended by \\n. `native` says that a workbook's own numbers are in it."""
    lines = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))  # Thrice as fast as bytes.count.
    check_size(limits, rows=lines - _LINES_THAT_ARE_NOT_DATA)
    declared = _SEP_LINE.match(text)
    if declared:
        text = text[declared.end() :]
    separator = SEPARATORS.get(options.separator or "") or (declared[1].decode() if declared else find_separator(text))
    options = replace(options, separator=next(name for name in SEPARATORS if SEPARATORS[name] == separator))

    top, profile = _survey(text, separator, options, lines)
    delimiter = "\t" if separator == " " else separator
    check_size(limits, columns=max(len(row.filled) for row in profile.block))
    if separator == " ":
        text = to_tabs(text, top, profile)
        top, profile = _survey(text, delimiter, options, lines)
    header = _header(top, profile, options, remarks)
    options = replace(options, header_row=header.row.line + 1 if header.row else 0)
    put_back = _list_lines_above(top, header, options, remarks)

    if any(f'{delimiter} "' in row.text for row in profile.block):
        text = re.sub(rb'(?<=[%b]) ++(?="[^"])' % delimiter.encode(), b"", text)
    rest, numbers = _lines_of_the_body(text, header.start, lines, put_back)
    if not len(rest):
        raise no_rows("header_row")
    width = max(len(row.cells) for row in (*profile.block, *header.repeatable))
    body = read_body(rest, delimiter, width, numbers, limits, has_quotes=b'"' in text)
    columns, options = Records(body, header, profile, options, limits, native).read(remarks)
    check_size(limits, rows=len(columns[0].values))
    if not profile.has_values and all(column.info.kind is Kind.TEXT for column in columns) and not _wants_text(options):
        raise _no_numbers(header.names, profile.block)
    if separator == " ":
        remarks.skipped = [(" ".join(line.split()), why) for line, why in remarks.skipped]
        remarks.unused = [replace(line, text=" ".join(line.text.split())) for line in remarks.unused]
    remarks.unused.sort(key=lambda line: line.number)
    return columns, options


def _lines_of_the_body(text: bytes, first: int, lines: int, put_back: list[Row]) -> tuple[memoryview, np.ndarray]:
    """The text from line `first` on, under any rows put back from above it, and each line's number in the file."""
    start = sum(len(line.encode()) + 1 for line in first_lines(text, 0, after=first))
    rest, numbers = memoryview(text)[start:], np.arange(first + 1, lines + 1, dtype=np.int32)
    if not put_back:
        return rest, numbers
    above = "".join(f"{row.text}\n" for row in put_back).encode()
    numbers_above = [row.line + 1 + more for row in put_back for more in range(row.text.count("\n") + 1)]
    return memoryview(above + rest), np.concatenate([numbers_above, numbers])


def _header(top: list[Row], profile: Profile, options: ReadOptions, remarks: Remarks) -> Header:
    """A line that the user calls data, or skips, cannot hold the names."""
    skipped = set(options.skip_line).difference(options.keep_line)
    rows = [row for row in top if row.line + 1 not in skipped or row in profile.block]
    if not profile.has_values:
        names = [row for row in rows if row.filled and row.line < profile.block[0].line]
        return find_header(rows, profile, names[-1].line + 1 if names else 0, remarks)
    if options.header_row is None and options.keep_line:
        found = find_header(rows, profile, None, Remarks()).row
        if found and found.line + 1 in options.keep_line:
            return find_header(rows, profile, 0, remarks)
    return find_header(rows, profile, options.header_row, remarks)


def _list_lines_above(top: list[Row], header: Header, options: ReadOptions, remarks: Remarks) -> list[Row]:
    """List those with numbers that stand above the data, and return those that the user puts back."""
    wanted, put_back = set(options.keep_line), []
    for row in takewhile(lambda row: row.line < header.start, top):
        if row is header.row or not row.filled:
            continue
        if row.line + 1 in wanted:
            put_back.append(row)
        elif row.values and row not in header.stacked:
            if header.row is None:
                why = "above the data"
            else:
                why = "describes the columns" if row.line > header.row.line else "above the header"
            remarks.not_used(row.line + 1, row.text, why, spare=True)
    return put_back


def _survey(text: bytes, separator: str, options: ReadOptions, lines: int) -> tuple[list[Row], Profile]:
    """The first rows and their profile. Look further down only while they are unlike the later part of the file."""
    after, skipped = options.header_row or 0, set(options.skip_line).difference(options.keep_line)
    if after >= lines or after > _LINES_THAT_ARE_NOT_DATA * 10:
        message = f"There is no data below line {after:,}. Choose the line that holds the column names."
        raise Refusal("bad_option", message, field="header_row")
    for window in _WINDOWS:
        top = split_rows(first_lines(text, window, after=after), separator)
        rows = [row for row in top if row.line >= after]
        profile = find_profile([row for row in rows if row.line + 1 not in skipped], first_run=bool(after))
        if after + window >= lines or (profile and (after or _goes_on(profile, text, separator))):
            break
    profile = profile or find_profile(rows, first_run=bool(after))
    if profile:
        return top, profile
    names, *rows = [row for row in top if row.filled and row.line >= after - 1][: _WINDOWS[0]] or [Row([])]
    if not rows and not (_wants_text(options) and options.header_row == 0 and names.filled):
        raise no_rows("file")
    # Cells such as “Week 1” and “January” show themselves as numbers only when a whole column is read.
    fewest_names = 1 if _wants_text(options) else 2
    is_ragged = any(len(row.cells) != len(names.cells) for row in rows)
    if separator == " " or len(names.filled) < fewest_names or is_ragged:
        raise _no_numbers(names.cells, rows)
    return top, Profile([names, *rows] if options.header_row == 0 else rows)


def _wants_text(options: ReadOptions) -> bool:
    """A list of categories to predict for has no numbers."""
    return "#1=text" in options.read_as


def _no_numbers(names: list[str], rows: list[Row]) -> Refusal:
    names = unique_names(names[:100] or [""])
    cells = {name: [row.cell(place) for row in rows if row.cell(place)] for place, name in enumerate(names)}
    name, cell, _ = nearest_to_numbers(cells if any(cells.values()) else {names[0]: [rows[0].first]})
    message = f"No numbers were found, and a regression needs two columns of them. {stopped_by(name, cell)}"
    return Refusal("no_numbers", message, field="read_as" if len(names) > 1 else "separator")


def _goes_on(profile: Profile, text: bytes, separator: str) -> bool:
    """Whether the later part of the file has rows like the profile's."""
    known = set().union(*(row.values for row in profile.block))
    later = split_rows(later_lines(text, 3), separator)
    return len(profile.block) > 10 and any(profile.fits(row) and row.values[0] in known for row in later)
