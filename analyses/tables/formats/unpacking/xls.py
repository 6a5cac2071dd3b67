"""An XLS sheet's hidden rows, formulas and stored times, from the records that [MS-XLS] describes."""

import io
import re
from collections.abc import Iterator
from struct import Struct, pack, unpack, unpack_from

from olefile import OleFileIO

from .sheet import LAST_DATE, Marks

_FORMULA, _END, _UNCALCULATED, _SHEET, _PACKED_NUMBERS = 0x06, 0x0A, 0x5E, 0x85, 0xBD
_NUMBER, _ROW, _PACKED_NUMBER, _BEGINNING = 0x203, 0x208, 0x27E, 0x809
_HIDDEN, _CALCULATE_ON_LOAD = 0x20, 0x02
_NOT_A_NUMBER, _EMPTY_TEXT = b"\xff\xff", 3
_heading = Struct("<HH").unpack_from
_may_hide_a_row = re.compile(rb"(?s)\x08\x02\x10\0.{12}[\x20-\x3f\x60-\x7f\xa0-\xbf\xe0-\xff]").search
_may_lack_a_result = re.compile(rb"(?s)\x06\0.[\0-\x20]...\0..(?:\0{8}|\x03.{5}\xff\xff)").search


def xls_marks(data: bytes, place: int, timed: list[int]) -> Marks:
    marks, file = Marks(), OleFileIO(io.BytesIO(data))
    stream = file.openstream(_stream_name(file)).read()
    if not (timed or _may_hide_a_row(stream) or _may_lack_a_result(stream)):
        return marks  # A search is many times faster than the walk below.
    start = [unpack_from("<I", stream, at)[0] for _, at, _ in _records(stream, 0, {_SHEET})][place]
    wanted = {_ROW, _FORMULA, _UNCALCULATED} | ({_NUMBER, _PACKED_NUMBER, _PACKED_NUMBERS} if timed else set())
    empty, formulas, doubted = [], 0, False
    for kind, at, size in _records(stream, start, wanted):
        row, column = _heading(stream, at)
        if kind == _UNCALCULATED:
            doubted = True
        elif kind == _ROW:
            if stream[at + 12] & _HIDDEN:
                marks.hidden.append(row)
        else:
            for each, value in enumerate(_numbers(kind, stream[at : at + size]) if timed else (), column):
                if each in timed and not 0 <= value < 1:
                    marks.serials[row, each] = value
            if kind == _FORMULA:
                formulas += 1
                if stream[at + 12 : at + 14] == _NOT_A_NUMBER and stream[at + 6] == _EMPTY_TEXT:
                    empty.append((row, column))
                elif doubted or stream[at + 14] & _CALCULATE_ON_LOAD:
                    marks.unproven.append((row, column))
    # The format has no way to store no result. A program that calculates nothing gives every formula "".
    if len(empty) == formulas:
        marks.valueless = empty
    return marks


def without_impossible_times(data: bytes) -> bytes:
    """Numbers too large to be times lose their format."""
    buffer = io.BytesIO(data)
    file = OleFileIO(buffer, write_mode=True)
    stream = bytearray(file.openstream(_stream_name(file)).read())
    for _, sheet, _ in _records(stream, 0, {_SHEET}):
        for _, at, _ in _records(stream, unpack_from("<I", stream, sheet)[0], {_NUMBER, _FORMULA}):
            if abs(unpack_from("<d", stream, at + 6)[0]) > LAST_DATE:
                stream[at + 4 : at + 6] = bytes(2)
    file.write_stream(_stream_name(file), bytes(stream))
    return buffer.getvalue()


def _stream_name(file: OleFileIO) -> str:
    return "Workbook" if file.exists("Workbook") else "Book"


def _records(stream: bytes | bytearray, at: int, wanted: set[int]) -> Iterator[tuple[int, int, int]]:
    """Kind, position and size, from one beginning to its end. A chart within a sheet has an end of its own."""
    depth, last = 0, len(stream) - 4
    while at <= last:
        kind, size = _heading(stream, at)
        if kind in wanted:
            yield kind, at + 4, size
        elif kind in (_BEGINNING, _END):
            depth += 1 if kind == _BEGINNING else -1
            if depth <= 0:
                return
        at += 4 + size


def _numbers(kind: int, record: bytes) -> list[float]:
    if kind in (_NUMBER, _FORMULA):
        return [] if record[12:14] == _NOT_A_NUMBER else [unpack_from("<d", record, 6)[0]]
    return [_unpacked(unpack_from("<i", record, at)[0]) for at in range(6, len(record) - 3, 6)]


def _unpacked(bits: int) -> float:
    """An RK number: a whole number or the top of a double, perhaps in hundredths."""
    value = bits >> 2 if bits & 2 else unpack("<d", pack("<ii", 0, bits & ~3))[0]
    return value / 100 if bits & 1 else value
