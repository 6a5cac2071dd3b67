"""The tables of a web page, as the sheets of a workbook. Many a site's "Export to Excel" is one, named .xls."""

import re
from html.parser import HTMLParser

from .job import Job, Stop
from .sheet import Marks, Place, Rows

_WIDEST_SPAN, _TALLEST_SPAN = 1_000, 65_534  # as in the HTML standard
_is_hidden = re.compile(r"display\s*:\s*none", re.IGNORECASE).search


class _Grid:
    """One table's cells, each in the place that the spans before it leave free."""

    def __init__(self) -> None:
        self.cells: dict[Place, list[str]] = {}
        self.marks = Marks()
        self.open_cell: list[str] | None = None
        self._row, self._column = -1, 0
        self._covered_to: dict[int, int] = {}  # by column, the last row

    def start_row(self, attributes: dict[str, str | None]) -> None:
        self._row, self._column, self.open_cell = self._row + 1, 0, None
        if "hidden" in attributes or _is_hidden(attributes.get("style") or ""):
            self.marks.hidden.append(self._row)

    def start_cell(self, attributes: dict[str, str | None]) -> None:
        top = self._row = max(self._row, 0)
        while self._covered_to.get(self._column, -1) >= top:
            self._column += 1
        left = self._column
        self._column += _span(attributes.get("colspan"), _WIDEST_SPAN)
        bottom = top + _span(attributes.get("rowspan"), _TALLEST_SPAN) - 1
        if (bottom, self._column - 1) != (top, left):
            self.marks.merges.append(((top, left), (bottom, self._column - 1)))
            self._covered_to |= dict.fromkeys(range(left, self._column), bottom)
        self.open_cell = self.cells[top, left] = []


def _span(text: str | None, most: int) -> int:
    return min(max(int(text), 1), most) if text and text.isdecimal() and len(text) < 9 else 1


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[_Grid] = []
        self._open: list[_Grid] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._open.append(_Grid())
            self.found.append(self._open[-1])
        elif self._open and tag == "tr":
            self._open[-1].start_row(dict(attrs))
        elif self._open and tag in ("td", "th"):
            self._open[-1].start_cell(dict(attrs))
        elif tag in ("br", "p", "div", "li"):
            self.handle_data(" ")
        elif tag == "sup":
            self.handle_data("^")  # or 10<sup>3</sup> would be 103

    def handle_endtag(self, tag: str) -> None:
        if self._open and tag == "table":
            self._open.pop()
        elif self._open and tag in ("td", "th", "tr"):
            self._open[-1].open_cell = None

    def handle_data(self, data: str) -> None:
        if self._open and (cell := self._open[-1].open_cell) is not None and not self.cdata_elem:
            cell.append(data)


class WebPage:
    def __init__(self, text: bytes, job: Job) -> None:
        parser = _Tables()
        parser.feed(text.decode())
        parser.close()
        grids = [grid for grid in parser.found if grid.cells]
        if not grids:
            raise Stop(problem="no_table")
        self._job = job
        self._grids = {f"Table {number}": grid for number, grid in enumerate(grids, 1)}
        self.names = self.visible_first = list(self._grids)

    def rows(self, name: str) -> Rows:
        cells = self._grids[name].cells
        height, width = (max(places) + 1 for places in zip(*cells, strict=True))
        self._job.check_cells(height * width)
        rows = [[""] * width for _ in range(height)]
        for (row, column), pieces in cells.items():
            rows[row][column] = " ".join("".join(pieces).split()).replace("^[", "[")
        return rows

    def top(self, name: str) -> Rows:
        return self.rows(name)

    def marks(self, name: str, timed: list[int]) -> Marks:
        return self._grids[name].marks
