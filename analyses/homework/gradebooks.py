"""Marks in the form of the Moodle or Canvas export that was given as the class list.

The export's other grades are left out. By now they may be stale, and importing them would undo newer marking.
"""

import csv
import io
import re
from collections.abc import Mapping

import pyarrow as pa

from analyses.homework.roster import Roster
from analyses.report.exports.spreadsheet import as_text
from analyses.text.digits import number_text
from analyses.text.notices import Refusal

_MOST_POINTS = 100_000
_IGNORED_BY_CANVAS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")


def gradebook_csv(
    roster: Roster, shares: Mapping[str, float], *, title: str, questions: int, column: str, out_of: float | None
) -> bytes:
    """The marks in `column`, or in a new one. `shares` are marks over the number of questions, by student's key."""
    if column and column not in roster.items:
        raise Refusal("no_such_column", f"The gradebook has no column “{column[:80]}”.", field="column")
    if out_of is not None and not 0 < out_of <= _MOST_POINTS:
        raise Refusal("bad_option", f"Marks can be out of more than 0, and up to {_MOST_POINTS:,}.", field="out_of")
    points, is_canvas = out_of or roster.items.get(column) or questions, roster.form == "canvas"
    heading = column or (_for_canvas(title) if is_canvas else title)
    rows = [_as_text([*roster.headings, f"{heading} marks" if heading in roster.headings else heading])]
    if is_canvas:
        rows.append(["    Points Possible", *[""] * (len(roster.headings) - 1), number_text(points)])
    for row, student in zip(roster.rows, roster.students, strict=True):
        share = shares.get(student.key)
        no_mark = "" if is_canvas else "-"
        rows.append([*_as_text(row), no_mark if share is None else number_text(round(share * points, 2))])
    text = io.StringIO()
    csv.writer(text, delimiter=roster.separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("utf-8-sig" if roster.has_byte_order_mark else "utf-8")


def _for_canvas(title: str) -> str:
    """A heading that Canvas will import. It takes a number in round brackets for an id, and skips its own totals."""
    return _IGNORED_BY_CANVAS.sub(lambda words: words[0].capitalize(), re.sub(r"\((\d+)\)$", r"[\1]", title))


def _as_text(cells: list[str]) -> list[str]:
    return as_text(pa.array(cells, pa.string())).to_pylist()
