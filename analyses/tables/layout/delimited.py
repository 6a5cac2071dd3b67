"""The one parser: text in rows and cells, wherever it came from, becomes typed columns."""

import re
from dataclasses import replace

import numpy as np

from analyses.tables.arrays import kept
from analyses.tables.cells.columns import type_columns
from analyses.tables.layout.aligned import to_tabs
from analyses.tables.layout.body import read_body
from analyses.tables.layout.clutter import find_data_rows
from analyses.tables.layout.header import find_header
from analyses.tables.layout.naming import named_columns
from analyses.tables.layout.rows import Profile, Row, find_profile, split_rows
from analyses.tables.layout.sampling import first_lines, later_lines
from analyses.tables.layout.separators import SEPARATORS, find_separator
from analyses.tables.layout.totals import find_subtotals, find_totals
from analyses.tables.remarks import Remarks, check_size, no_rows
from analyses.tables.table import Column, Limits, ReadOptions
from analyses.text.notices import Refusal

_WINDOWS = (60, 600, 6_000)
_LINES_THAT_ARE_NOT_DATA = 10_000
_SEP_LINE = re.compile(rb'"?sep=([,;\t|])"?[,;\t]*(?=\n)', re.IGNORECASE)


def read_delimited(
    text: bytes, options: ReadOptions, limits: Limits, remarks: Remarks, *, native: bool = False
) -> tuple[tuple[Column, ...], ReadOptions]:
    """`text` is UTF-8 with every line ended by \\n. `native` says that a workbook's own numbers are in it."""
    lines = text.count(b"\n")
    check_size(limits, rows=lines - _LINES_THAT_ARE_NOT_DATA)
    declared = _SEP_LINE.match(text)
    if declared:
        text = text[declared.end() :]
    separator = SEPARATORS.get(options.separator or "") or (declared[1].decode() if declared else find_separator(text))
    options = replace(options, separator=next(name for name in SEPARATORS if SEPARATORS[name] == separator))

    top, profile = _survey(text, separator, options.header_row, lines)
    delimiter = "\t" if separator == " " else separator
    check_size(limits, columns=max(len(row.filled) for row in profile.block))
    if separator == " ":
        text = to_tabs(text, top, profile)
        top, profile = _survey(text, delimiter, options.header_row, lines)
    header = find_header(top, profile, options.header_row, remarks)
    options = replace(options, header_row=header.row.line + 1 if header.row else 0)

    if any(f'{delimiter} "' in row.text for row in profile.block):
        text = re.sub(rb'(?<=[%b]) +(?="[^"])' % delimiter.encode(), b"", text)
    start = sum(len(line.encode()) + 1 for line in first_lines(text, 0, after=header.start))
    if start >= len(text):
        raise no_rows("header_row")
    width = max(len(row.cells) for row in (*profile.block, *header.repeatable))
    body = read_body(memoryview(text)[start:], delimiter, width, header.start, lines - header.start, limits)
    keep = find_data_rows(body, header, profile, remarks, keep_totals=options.totals == "keep")
    if not keep.any():
        raise no_rows("header_row")
    raw = named_columns(body, keep, header, profile, separator, remarks)
    if not raw:
        raise no_rows("header_row")
    check_size(limits, columns=len(raw))
    columns, options = type_columns(raw, options, native=native)

    for find in (find_subtotals, find_totals) if options.totals != "keep" else ():
        if len(totals := find(columns, body.after_gap[keep], remarks)):
            in_body = np.flatnonzero(keep)[totals]
            remarks.skip(body.texts(in_body), "a total or summary", len(totals))
            columns, keep[in_body] = _without(columns, totals), False
    check_size(limits, rows=len(columns[0].values))
    if separator == " ":
        remarks.skipped = [(" ".join(line.split()), why) for line, why in remarks.skipped]
    return columns, options


def _survey(text: bytes, separator: str, header_row: int | None, lines: int) -> tuple[list[Row], Profile]:
    """The first rows and their profile. Look further down only while they are unlike the later part of the file."""
    after = header_row or 0
    if after >= lines or after > _LINES_THAT_ARE_NOT_DATA * 10:
        message = f"There is no data below line {after:,}. Choose the line that holds the column names."
        raise Refusal("bad_option", message, field="header_row")
    for window in _WINDOWS:
        top = split_rows(first_lines(text, window, after=after), separator)
        profile = find_profile([row for row in top if row.line >= after], first_run=bool(after))
        if after + window >= lines or (profile and (after or _goes_on(profile, text, separator))):
            break
    if profile is None:
        if sum(bool(row.filled) for row in top) < 2:
            raise no_rows("file")
        message = "No numbers were found. A regression needs two columns of numbers; check the separator and encoding."
        raise Refusal("no_numbers", message, field="separator")
    return top, profile


def _goes_on(profile: Profile, text: bytes, separator: str) -> bool:
    known = {place for row in profile.block for place in row.values}
    later = split_rows(later_lines(text, 3), separator)
    return len(profile.block) > 10 and any(profile.fits(row) and row.values[0] in known for row in later)


def _without(columns: tuple[Column, ...], rows: np.ndarray) -> tuple[Column, ...]:
    keep = np.ones(len(columns[0].values), bool)
    keep[rows] = False
    return tuple(
        Column(column.info, kept(column.values, keep), None if column.unread is None else kept(column.unread, keep))
        for column in columns
    )
