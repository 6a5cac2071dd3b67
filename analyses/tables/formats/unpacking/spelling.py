"""A sheet as tab-separated text, a line for each row, with its own numbers spelt so that they read in one way only."""

import io
import re
from datetime import timedelta

from .job import Job
from .sheet import Rows

_MOST_OTHER_NUMBERS = 200  # in titles, settings and totals


def as_text(rows: Rows, job: Job) -> bytes:
    width = len(rows[0]) if rows else 0
    for column in range(width):
        _keep_from_being_dates(rows, column, job)
    # With one column, the sheet may be a text file that was opened without being split, and its quotes are its own.
    other = _quoted if width > 1 else _spelt
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline="")
    blank, blank_line = [""] * width, "\t" * (width - 1)
    for row in rows:
        cells = () if row == blank else [_number(cell) if type(cell) is float else other(cell) for cell in row]
        out.write(("\t".join(cells) or blank_line) + "\n")
    return out.detach().getvalue()


def _number(value: float) -> str:
    """A fourth decimal keeps 1.234 from being taken for a thousand and more."""
    text = repr(value)
    if text[-4:-3] == "." and 1 <= abs(value) < 1000:
        return text + "0"
    return text.removesuffix(".0")


def _keep_from_being_dates(rows: Rows, column: int, job: Job) -> None:
    """The number 201204 is written 201204.0, unless a heading above it says that it is a date."""
    headings, found, others = [], [], 0
    for row in rows:
        if type(cell := row[column]) in (float, int):
            if re.fullmatch(job.compact_date, _number(cell)):
                found.append(row)
            elif (others := others + 1) > _MOST_OTHER_NUMBERS:
                return
        elif cell and isinstance(cell, str) and not found:
            headings.append(cell)
    if len(found) > 1 and not re.search(job.date_name, "\n".join(headings[-2:]), re.IGNORECASE):
        for row in found:
            row[column] = f"{row[column]:.1f}"


def _spelt(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\n", " ").replace("\r", " ")
    if isinstance(cell, timedelta):
        return f"{_number(cell.total_seconds())} s"
    return str(cell)


def _quoted(cell: object) -> str:
    text = _spelt(cell)
    return '"' + text.replace('"', '""') + '"' if '"' in text or "\t" in text else text
