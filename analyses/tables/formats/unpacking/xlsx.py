"""An XLSX sheet's hidden rows, formulas and stored times.

They are searched for in its XML, since parsing that a second time would take many times as long as reading it did.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipFile

from .sheet import Marks, Place, column_letters

_PIECE_BYTES = 2**22
_SAMPLE_BYTES = 10_000
_TRUE = rb"""=["'](?:1|true)["']"""
_is_hidden = re.compile(rb"""\shidden%b|\sht=["']0["']""" % _TRUE).search
_asks_to_be_calculated = re.compile(rb"""fullCalcOnLoad%b|calcCompleted=["'](?:0|false)""" % _TRUE).search
_address = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""").search
_cells = re.compile(rb"<c(\s[^>]*?|)(?:/>|>(.*?)</c>)", re.DOTALL).findall
_formula = re.compile(rb"<f[\s>/]").search
_value = re.compile(rb"<v(?:\s[^>/]*)?>([^<]+)").search
_lacks_a_value = re.compile(rb"(?:</f>|<f\b[^>]*/>)\s*+(?!<v>[^<])").search


def xlsx_marks(parts: ZipFile, place: int, timed: list[int]) -> Marks:
    """`place` counts the workbook's sheets from 0."""
    marks = Marks()
    paths = {path.lower().replace("\\", "/").lstrip("/"): path for path in parts.namelist()}
    book = next((path for path in paths if path.rpartition("/")[2] == "workbook.xml"), None)
    if book is None:
        return Marks(searched=False)  # XLSB
    folder = book.removesuffix("workbook.xml")
    listing = parts.read(paths[book])
    target = _target(listing, parts.read(paths[f"{folder}_rels/workbook.xml.rels"]), place)
    path = paths.get(target.lstrip("/")) or paths[folder + target]
    scan = _Scan(marks, timed, doubted=b"calcPr" not in listing or bool(_asks_to_be_calculated(listing)))
    for piece in _whole_rows(parts, path):
        scan.read(piece)
    return marks


def _target(listing: bytes, relations: bytes, place: int) -> str:
    link = re.findall(rb"""<(?:\w+:)?sheet\s[^<]*?\s?\w+:id=["']([^"']*)""", listing)[place]
    relation = next(tag for tag in relations.split(b"<") if re.search(rb"""\sId=["']%b["']""" % re.escape(link), tag))
    return re.findall(rb"""\sTarget=["']([^"']*)""", relation)[0].decode().lower()


def _whole_rows(parts: ZipFile, path: str) -> Iterator[bytes]:
    """The XML in pieces that end where a row does, and without any prefix on its tags."""
    rest, prefix = b"", None
    with parts.open(path) as part:
        while more := part.read(_PIECE_BYTES):
            piece = rest + more
            if prefix is None:
                prefix = b"".join(re.findall(rb"<(\w+:)worksheet\b", piece[:1000]))
            if prefix:
                piece = piece.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
            whole, end, rest = piece.rpartition(b"</row>")
            yield whole + end


class _Scan:
    def __init__(self, marks: Marks, timed: list[int], *, doubted: bool) -> None:
        self._marks, self._timed, self._doubted = marks, set(timed), doubted
        self._row = -1
        self._columns: dict[bytes, int] = {}
        letters = "|".join(map(column_letters, timed)).encode()
        self._stored = re.compile(rb'<c r="(%b)(\d+)"[^>/]*>(?:<f[^<]*(?:</f>)?)?<v>([-1-9][^<]*)' % letters).findall

    def read(self, xml: bytes) -> None:
        # Nearly every sheet has nothing to find, and addresses on its cells.
        addressed = not re.search(rb'<(?:c|row)(?:>| (?!r="))', xml[:_SAMPLE_BYTES].rpartition(b">")[0])
        every_cell = bool(self._timed) and not addressed
        if self._timed and addressed:
            for letters, row, value in self._stored(xml):
                self._keep_serial((int(row) - 1, self._column(letters)), value)
        has_formulas = b"<f" in xml and (self._doubted or bool(_lacks_a_value(xml)))
        if has_formulas or b"hidden" in xml or b'ht="0"' in xml or not addressed:
            for row in re.split(rb"<row(?=[\s>/])", xml)[1:]:
                tag, _, cells = row.partition(b">")
                self._row = int(given[2]) - 1 if (given := _address(tag)) else self._row + 1
                if _is_hidden(tag):
                    self._marks.hidden.append(self._row)
                if every_cell or (has_formulas and b"<f" in cells):
                    self._read_cells(cells)

    def _read_cells(self, cells: bytes) -> None:
        column = -1
        for tag, content in _cells(cells):
            column = self._column(given[1]) if (given := _address(tag)) else column + 1
            place, value = (self._row, column), _value(content)
            if value and column in self._timed:
                self._keep_serial(place, value[1])
            if not _formula(content):
                continue
            # A formula whose result is "" says that its result is text.
            is_text = b"<is" in content or (b"str" in tag and b"<v" in content)
            if not value and not is_text:
                self._marks.valueless.append(place)
            elif self._doubted:
                self._marks.unproven.append(place)

    def _keep_serial(self, place: Place, value: bytes) -> None:
        with suppress(ValueError):
            if not 0 <= float(value) < 1:
                self._marks.serials[place] = float(value)

    def _column(self, letters: bytes) -> int:
        if letters not in self._columns:
            self._columns[letters] = sum((code - 64) * 26**power for power, code in enumerate(letters[::-1])) - 1
        return self._columns[letters]
