"""The sheet of a workbook that was asked for, or else the first that holds a table."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import Any

from .books import Book, CalamineBook
from .job import UNCALCULATED, Facts, Job, Stop
from .sheet import Place, Rows, column_letters, fill_merges, has_figures, is_value
from .spelling import as_text
from .times import columns_in_doubt, restore_times

_ROWS_SEARCHED = 500
_VALUES_IN_A_TABLE = 6
_PLACES_NAMED = 5


def read_workbook(data: bytes, job: Job) -> tuple[Facts, bytes]:
    if job.format == "html":
        from .web_page import WebPage

        return _read(WebPage(data, job), job)
    if job.format == "flat_ods":
        from .mending import packaged

        data = packaged(data)
    try:
        return _read(CalamineBook(data, job), job)
    except (Stop, MemoryError):
        raise
    except BaseException as error:  # A panic in calamine is no Exception.
        if wanted := re.search(r"(\d+) cells requested", str(error)):
            raise Stop(problem="size", cells=int(wanted[1])) from error
        if "password" in str(error).lower():
            raise
    from .mending import mended

    return _read(CalamineBook(mended(data, job), job), job)


def _read(book: Book, job: Job) -> tuple[Facts, bytes]:
    if job.sought:
        others = (name for name in book.names if name != job.sheet)
        return {"sheets": [name for name in others if _has_name(book.top(name), job.sought)]}, b""
    name = _named(book, job.sheet) if job.sheet else _first_table(book)
    rows = book.rows(name)
    timed = columns_in_doubt(rows)
    marks = book.marks(name, timed)
    uncalculated, doubtful = marks.uncalculated(rows)
    _write_in(rows, uncalculated, job)
    for column in timed:
        restore_times(rows, column, marks.serials)
    fill_merges(rows, marks.merges)
    facts = {
        "sheet": name,
        "sheets": book.names,
        "searched": marks.searched,
        "hidden": [row + 1 for row in marks.hidden if row < len(rows) and has_figures(rows[row])],
        "uncalculated": _described(uncalculated),
        "doubtful_zeros": _described(doubtful),
    }
    return facts, as_text(rows, job)


def _named(book: Book, wanted: str) -> str:
    numbered = {f"{mark}{place}": name for place, name in enumerate(book.names, 1) for mark in ("", "#")}
    known = numbered | {name.strip().casefold(): name for name in book.names}
    if wanted.strip().casefold() not in known:
        raise Stop(problem="sheet", sheets=book.names)
    return known[wanted.strip().casefold()]


def _first_table(book: Book) -> str:
    merits = {}
    for name in book.visible_first:
        merits[name] = _merit(book.top(name))
        if merits[name] >= _VALUES_IN_A_TABLE:
            break
    return max(merits, key=merits.__getitem__)


def _merit(rows: Iterable[list[Any]]) -> float:
    """Values side by side make a table. Lone ones, as in a list of contents, count only if no sheet has any."""
    counts = [sum(map(is_value, row)) for row in islice(rows, _ROWS_SEARCHED)]
    return sum(count for count in counts if count > 1) + counts.count(1) / (_ROWS_SEARCHED + 1)


def _has_name(rows: Iterable[list[Any]], name: str) -> bool:
    """With or without a unit in brackets."""
    cells = {str(cell).removesuffix(".0") for row in islice(rows, _ROWS_SEARCHED) for cell in row}
    is_it = re.compile(re.escape(_loosely(name)) + r"(?:[(\[].*)?").fullmatch
    return any(is_it(_loosely(cell)) for cell in cells if cell)


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _write_in(rows: Rows, uncalculated: list[Place], job: Job) -> None:
    """Formulas with no result may lie beyond the last cell that has a value."""
    if not uncalculated:
        return
    height = max(len(rows), *(row + 1 for row, _ in uncalculated))
    width = max(len(rows[0]) if rows else 0, *(column + 1 for _, column in uncalculated))
    job.check_cells(height * width)
    rows += ([] for _ in range(height - len(rows)))
    for cells in rows:
        cells += [""] * (width - len(cells))
    for row, column in uncalculated:
        rows[row][column] = UNCALCULATED


def _described(places: list[Place]) -> Facts:
    first = [f"{column_letters(column)}{row + 1}" for row, column in sorted(places)[:_PLACES_NAMED]]
    return {"count": len(places), "first": first}
