"""Signals and dilution factors from their cells."""

import math
import re
from collections.abc import Callable, Sequence

from analyses.tables.cells.patterns import quoted
from analyses.tables.short_lists import is_empty, list_numbers
from analyses.tables.table import Question
from analyses.tables.typed import settled_remarks
from analyses.text.notices import Refusal

_TWO_WAYS = re.compile(r"\d[.,]\d{3}")
# 1:10, 10x and 10-fold; and 01:10:00, which is what a spreadsheet makes of 1:10.
FOLD = re.compile(r"^0?1\s*[:/]\s*(?=\d)|^[x×]\s*(?=\d)|(?<=\d)(?::00|\s*(?:[x×]|-?fold))$", re.IGNORECASE)


def bad_unknowns(message: str, where: str = "") -> Refusal:
    return Refusal("bad_unknowns", f"{where}: {message}" if where else message, field="unknowns")


def require_one_scale(question: Question | None) -> None:
    """Refuses cells such as 0.85 beside 79%. Of the reader's questions, a list can settle only the decimal mark."""
    if question and question.field != "decimal":
        raise bad_unknowns(f"{question.message} Write them all in the same way.")


def likeliest_signals(cells: Sequence[str], reach: float, separator: str) -> tuple[dict[str, float], Question | None]:
    """Each cell's value, and any doubt. Where nothing else settles 1,250, the size of the standards' signals does."""
    values, question = list_numbers("signal", cells, separator)
    if question and question.field == "decimal":
        readings = (list_numbers("signal", cells, separator, decimal=mark) for mark in ("point", "comma"))
        values, left = min(readings, key=lambda read: abs(math.log(max(map(abs, read[0].values())) / reach)))
        question = left or question
    return values, question


def signal_values(cells: Sequence[str], reach: float, separator: str) -> tuple[dict[str, float], list[str]]:
    """Each cell's value, and a remark if the standards settled its decimal mark."""
    values, question = likeliest_signals(cells, reach, separator)
    require_one_scale(question)
    remarks = (settled_remarks(cell, value) for cell, value in values.items() if question)
    return values, next(filter(None, remarks), [])


def dilution_factors(
    cells: Sequence[str], where: Callable[[int], str], separator: str = "\t", beside: Sequence[str] = ()
) -> list[float]:
    """Each cell's factor, or 1 if it is blank. Only the decimal mark of the cells `beside` can settle 1,000."""
    bare = [FOLD.sub("", cell) for cell in cells]
    values, question = list_numbers("dilution", bare, separator, beside=beside)
    require_one_scale(question)
    for row, cell in enumerate(cells):
        if question and _TWO_WAYS.search(cell):
            message = f"the dilution {quoted(cell)} can be read in two ways. Write it as in 1000 or 2.5."
            raise bad_unknowns(message, where(row))
        if not is_empty(cell) and values.get(bare[row], 0) <= 0:
            raise bad_unknowns(f"{quoted(cell)} is not a dilution factor. Write it as 10, 10x or 1:10.", where(row))
    return [values.get(cell, 1.0) for cell in bare]
