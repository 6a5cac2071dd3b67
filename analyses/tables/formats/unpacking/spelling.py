"""A sheet as tab-separated text, a line for each row, with its own numbers spelt so that they read in one way only."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from .job import Job
from .sheet import Rows, filled

_MOST_OTHER_NUMBERS = 200  # in titles, settings and totals
_MOST_HEADINGS = 6_000
_FIRST_MONTH = 100_001
_ROWS_AT_A_TIME = 256
_AFTER_THREE_DECIMALS = re.compile(r"\n(?<=\.\d{3}\n)(?<!\b0\.\d{3}\n)")
_needs_care = re.compile(r'["\t\n\r]').search


def as_text(rows: Rows, job: Job) -> bytes:
    width = len(rows[0]) if rows else 0
    used = filled(rows)
    for column in range(width):
        _keep_from_being_dates(used, column, job)
    # With one column, the sheet may be a text file that was opened without being split, and its quotes are its own.
    other = _quoted if width > 1 else _spelt
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline="")
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        columns = [_column(cells, other) for cells in zip(*rows[start : start + _ROWS_AT_A_TIME], strict=True)]
        out.write("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n")
    return out.detach().getvalue()


def _column(cells: Sequence[Any], other: Callable[[object], str]) -> Iterable[str]:
    """Cells of one type are spelt without a step in Python for each."""
    kinds = set(map(type, cells))
    if kinds <= {float, int}:
        return _numbers(cells)
    if kinds <= {date, datetime, time}:
        return map(str, cells)
    if kinds == {str} and not _needs_care("".join(cells)):
        return cells
    numbers = iter(_numbers([cell for cell in cells if type(cell) is float]))
    return [next(numbers) if type(cell) is float else cell if cell == "" else other(cell) for cell in cells]


def _numbers(values: Iterable[float]) -> list[str]:
    """A fourth decimal keeps 1.234 from being taken for a thousand and more."""
    text = ("\n".join(map(repr, values)) + "\n").replace(".0\n", "\n")
    return _AFTER_THREE_DECIMALS.sub("0\n", text).split("\n")[:-1]


def _keep_from_being_dates(rows: Rows, column: int, job: Job) -> None:
    """The number 201204 is written 201204.0, unless a heading above it says that it is a date."""
    headings, found, others = [], [], 0
    for row in rows:
        if type(cell := row[column]) in (float, int):
            if cell > _FIRST_MONTH and re.fullmatch(job.compact_date, repr(cell).removesuffix(".0")):
                found.append(row)
            elif (others := others + 1) > _MOST_OTHER_NUMBERS:
                return
        elif cell != "" and not found:
            headings.append(cell)
            if len(headings) > _MOST_HEADINGS:
                return
    if len(found) > 1 and not re.search(job.date_name, " ".join(map(str, headings[-2:])), re.IGNORECASE):
        for row in found:
            row[column] = f"{row[column]:.1f}"


def _spelt(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\n", " ").replace("\r", " ")
    if isinstance(cell, timedelta):
        return f"{_numbers([cell.total_seconds()])[0]} s"
    return str(cell)


def _quoted(cell: object) -> str:
    text = _spelt(cell)
    return '"' + text.replace('"', '""') + '"' if '"' in text or "\t" in text else text
