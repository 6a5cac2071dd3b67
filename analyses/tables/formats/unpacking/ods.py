"""An ODS sheet's merges, hidden rows, formulas and durations."""

import re
from collections.abc import Iterator
from datetime import timedelta
from zipfile import ZipFile

from .sheet import Marks, Rows

_ATTRIBUTES = rb"""((?:\s+[\w:.-]+=(?:"[^"]*"|'[^']*'))*+)"""
_cells = re.compile(rb"<table:(?:covered-)?table-cell" + _ATTRIBUTES).findall
_is_hidden = re.compile(rb"""table:visibility=["'](?:collapse|filter)""").search
_calculates = re.compile(rb"<meta:generator>[^<]*(?:Office|Calligra|[Gg]numeric)").search
_has_result = re.compile(rb"""office:(?:\w+-)?value=["'][^"']|office:value-type=["']string""").search
_duration = re.compile(r"(-?)P(?:(\d{1,6})D)?T(?:(-?\d{1,8})H)?(?:(\d{1,8})M)?(?:(\d{1,9}(?:\.\d+)?)S)?").fullmatch


def read_durations(rows: Rows) -> None:
    """calamine leaves those that are no time of day as they are stored: PT26H00M00S."""
    for row in rows:
        for column, cell in enumerate(row):
            if type(cell) is str and cell.endswith(("S", "M", "H")) and (stored := _duration(cell)):
                days, hours, minutes, seconds = (abs(float(part)) for part in stored.groups("0")[1:])
                length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
                row[column] = -length if "-" in cell else length


def ods_marks(parts: ZipFile, place: int, height: int) -> Marks:
    marks, content = Marks(), parts.read("content.xml")
    about = parts.read("meta.xml") if "meta.xml" in parts.namelist() else content[:10_000]
    doubted = not _calculates(about)
    sheet = _sheets(content)[place]
    signs = (b"-spanned=", b"table:formula=") if doubted else (b"-spanned=",)
    if not any(sign in sheet for sign in (*signs, b"table:visibility=")):
        return marks
    for row, rows in _rows(sheet):
        if _is_hidden(row.partition(b">")[0]):
            marks.hidden += range(rows.start, min(rows.stop, height))
        if any(sign in row for sign in signs):
            _read_cells(row, rows, marks, doubted=doubted)
    return marks


def unfolded_cells(content: bytes) -> int:
    """In the largest sheet, out to its furthest value."""
    most = 0
    for sheet in _sheets(content):
        width = 0
        for row, rows in _rows(sheet):
            if ends := [columns.stop for cell, columns in _placed_cells(row) if _has_result(cell)]:
                width = max(width, ends[-1])
                most = max(most, width * rows.stop)
    return most


def _sheets(content: bytes) -> list[bytes]:
    starts = re.split(rb"<table:table\s(?=[^>]*table:name=)", content)[1:]
    return [start.partition(b"</table:table>")[0] for start in starts]


def _rows(sheet: bytes) -> Iterator[tuple[bytes, range]]:
    """Each row's XML, and the rows that it stands for."""
    rows = range(0)
    for row in re.split(rb"<table:table-row(?=[\s>/])", sheet)[1:]:
        rows = range(rows.stop, rows.stop + _count(row.partition(b">")[0], b"rows-repeated"))
        yield row, rows


def _placed_cells(row: bytes) -> Iterator[tuple[bytes, range]]:
    columns = range(0)
    for cell in _cells(row):
        columns = range(columns.stop, columns.stop + _count(cell, b"columns-repeated"))
        yield cell, columns


def _read_cells(row: bytes, rows: range, marks: Marks, *, doubted: bool) -> None:
    for cell, columns in _placed_cells(row):
        if b"-spanned=" in cell:
            left = columns.start
            down, across = _count(cell, b"rows-spanned") - 1, _count(cell, b"columns-spanned") - 1
            marks.merges += (((top, left), (top + down, left + across)) for top in rows)
        if doubted and b"table:formula=" in cell:
            places = marks.unproven if _has_result(cell) else marks.valueless
            places += ((top, column) for top in rows for column in columns)


def _count(tag: bytes, what: bytes) -> int:
    found = what in tag and re.search(rb"""table:number-%b=["'](\d+)""" % what, tag)
    return int(found[1]) if found else 1
