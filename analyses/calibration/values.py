"""Signals and dilution factors from their cells."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from analyses.fitting.result import Variable
from analyses.tables.cells.ambiguity import thousands_question
from analyses.tables.cells.patterns import quoted
from analyses.tables.short_lists import is_empty, list_numbers
from analyses.tables.table import ColumnInfo, Question
from analyses.tables.typed import settled_remarks
from analyses.tables.units import Labelled, unit_key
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


def likeliest_signals(cells: Sequence[str], y: Variable, separator: str) -> dict[str, float]:
    """Each cell's value, in the standards' unit, whatever doubt is left."""
    return _read(cells, _unit_wanted(cells, y, separator), y.reach, separator)[0]


def _read(cells: Sequence[str], unit: str | None, reach: float, separator: str) -> tuple[dict[str, float], ColumnInfo]:
    """Each cell's value in this unit. Where nothing else settles 1,250, the size of the standards' signals does."""
    name = f"signal ({unit})" if unit else "signal"
    values, info = list_numbers(name, cells, separator)
    if info.question and info.question.field == "decimal":
        readings = (list_numbers(name, cells, separator, decimal=mark) for mark in ("point", "comma"))
        values, settled = min(readings, key=lambda read: abs(math.log(max(map(abs, read[0].values())) / reach)))
        info = replace(settled, question=settled.question or info.question)
    return values, info


def signal_values(cells: Sequence[str], y: Variable, separator: str) -> tuple[dict[str, float], list[str]]:
    """Each cell's value, and remarks if the standards settled its decimal mark or its unit."""
    unit = _unit_wanted(cells, y, separator)
    values, info = _read(cells, unit, y.reach, separator)
    require_one_scale(info.question)
    converted = _conversions(info)
    if unit and info.unit and unit_key(unit) != unit_key(info.unit):
        raise bad_unknowns(f"The standards' signal is in {unit}, and {info.unit} cannot be converted to that.")
    if converted and info.unit and not unit:
        raise bad_unknowns("The signals are in several units, and the standards name none. Give them all in theirs.")
    if not info.question and (doubt := thousands_question("signal", cells, y.reach)):
        raise bad_unknowns(f"{doubt.message} Leave out the point for thousands, or add a 0 for decimals.")
    settled = (settled_remarks(cell, value) for cell, value in values.items() if info.question)
    return values, [*next(filter(None, settled), []), *converted]


def part_values(cells: Sequence[str], separator: str) -> dict[str, float]:
    """Each cell's value, for the columns from which the signal is worked out."""
    values, info = list_numbers("signal", cells, separator)
    require_one_scale(info.question)
    if info.question:
        raise bad_unknowns("Numbers such as 1,250 can be read in two ways here. Write them as in 1250 or 1.25.")
    if info.unit and _conversions(info):
        raise bad_unknowns("These numbers are in several units. Give each without one, on the standards' scale.")
    return values


def _unit_wanted(cells: Sequence[str], y: Variable, separator: str) -> str | None:
    """The standards' unit. One that their name only hints at counts if it measures what the cells' unit does."""
    standards = Labelled(y.name, y.unit)
    if standards.stated_unit or not standards.possible_units:
        return standards.stated_unit
    written = list_numbers("signal", cells, separator)[1].unit
    return written and standards.unit_like(written)


def _conversions(info: ColumnInfo) -> list[str]:
    return [note.message for note in info.notes if note.code == "converted"]


def dilution_factors(
    cells: Sequence[str], where: Callable[[int], str], separator: str = "\t", beside: Sequence[str] = ()
) -> list[float]:
    """Each cell's factor, or 1 if it is blank. Only the decimal mark of the cells `beside` can settle 1,000."""
    bare = [FOLD.sub("", cell) for cell in cells]
    values, info = list_numbers("dilution", bare, separator, beside=beside)
    require_one_scale(info.question)
    for row, cell in enumerate(cells):
        if info.question and _TWO_WAYS.search(cell):
            message = f"the dilution {quoted(cell)} can be read in two ways. Write it as in 1000 or 2.5."
            raise bad_unknowns(message, where(row))
        if not is_empty(cell) and values.get(bare[row], 0) <= 0:
            raise bad_unknowns(f"{quoted(cell)} is not a dilution factor. Write it as 10, 10x or 1:10.", where(row))
    return [values.get(cell, 1.0) for cell in bare]
