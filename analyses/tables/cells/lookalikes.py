"""Grades, years, days and times that are written like plain numbers, and would give a wrong line as such."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.pointed_months import months_question
from analyses.tables.cells.ways import question
from analyses.tables.table import Question


class _Lookalike(NamedTuple):
    every_cell: re.Pattern[str]
    telling_cell: re.Pattern[str]  # how nobody writes a measurement
    meaning: str
    heading: re.Pattern[str] = re.compile("")


_LOOKALIKES = (
    _Lookalike(
        re.compile(r"\d\d?[-+−–]?"),
        re.compile(r"\d+[-−–]"),
        "a negative number or a school grade. To fit grades, write them as numbers, such as 3.75",
    ),
    _Lookalike(
        re.compile(r"(?:[0-2]\d|3[01])\.(?:0[1-9]|1[0-2])"),
        re.compile(r"0[1-9].*"),
        "a number or a day and month. To fit dates, add the year",
    ),
    _Lookalike(
        re.compile(r"(?:[01]\d|2[0-3])[0-5]\d"),
        re.compile(r"0[1-9].*"),
        "a number or a time of day. To fit times, write them as 08:30",
    ),
    _Lookalike(
        re.compile(r"(?:[01]?\d|2[0-4])(?:[.,][0-5]\d?)?"),  # A workbook keeps 8.30 as 8.3.
        re.compile(r"\d+[.,]0?[1-9]\d?"),
        "a number or a time of day. To fit times, write them as 08:30",
        re.compile(
            r"(?i)uhrzeit|\b(?:uhr|klo|kello(?:naika)?|klock(?:an|slag)|klokke(?:n|slett?|slæt)|tijdstip|orario|godzina)\b"
            r"|time.of.day|o.clock|clock.time|\bhh?[.:]mm\b|^(?:clock|kl\.?)$"
        ),
    ),
    _Lookalike(
        re.compile(r"'?\d\d"),
        re.compile(r"'?00"),
        "a number or the year 2000. To fit years, write all four digits",
        re.compile(r"(?i)\b(?:year|yr|jahr|jaar|année|año|ano|anno|rok|år|vuosi|год)\b|年"),
    ),
    _Lookalike(
        re.compile(r"(?:19|20)\d\d[.,][1-4]"),
        re.compile(r".*[2-4]"),
        "a number or a part of a year. To fit quarters, write them as 2024Q2",
        re.compile(r"(?i)quart|qtr|kwartaal|[ei]mest|per[ií]od|\b(?:date|year|obs)\b"),
    ),
    _Lookalike(
        re.compile(r"[3-7](?:\.(?:\d|1[01]))?"),
        re.compile(r"\d\.1[01]"),
        "a number or feet and inches. To fit such heights, write them in inches",
        re.compile(r"(?i)height(?!.*\b[cm]?m\b)"),
    ),
)
_LABELS = {"number": "They are plain numbers", "text": "Treat them as categories"}
_names_a_time = re.compile(
    r"(?i)time|zeit|tijd|\b(?:t|tid|aika|temps|ti?empo|heure|hora|ora|czas|hours?|min\w*)\b"
).search
_in_sixtieths = re.compile(r"(\d\d?)(?:[.,]([0-5]\d?))?").fullmatch
_ROWS_OF_A_LOG = 100


def lookalike_question(name: str, cells: pa.Array, sample: list[str]) -> Question | None:
    for form in _LOOKALIKES:
        if not all(map(form.every_cell.fullmatch, sample)) or not form.heading.search(name):
            continue
        if cell := next(filter(form.telling_cell.fullmatch, sample), None):
            return question("ambiguous_number", name, f"{quoted(cell)} could be {form.meaning}.", _LABELS)
    could_be_times = all(map(_in_sixtieths, sample)) and not all(map(str.isdecimal, sample)) and _names_a_time(name)
    if could_be_times and (step := _step_past_sixty(cells)):
        message = (
            f"{quoted(step[0])} is followed by {quoted(step[1])}, as on a clock, so these could be numbers or times. "
            "To fit times, write them with a colon, as in 8:30."
        )
        return question("ambiguous_number", name, message, _LABELS)
    return months_question(name, sample)


def _step_past_sixty(cells: pa.Array) -> tuple[str, str] | None:
    """8.45 and 9.00, where most rows go up by 0.15: a log whose steps are even only on a clock."""
    times = [time for cell in cells[:_ROWS_OF_A_LOG].drop_null().to_pylist() if (time := _in_sixtieths(cell))]
    minutes = [60 * int(time[1]) + int((time[2] or "").ljust(2, "0")) for time in times]
    steps = [later - earlier for earlier, later in pairwise(minutes)]
    usual, count = max(Counter(steps).items(), key=lambda counted: counted[1], default=(0, 0))
    if usual <= 0 or 60 % usual or count < max(3, 0.8 * len(steps)):
        return None
    # The next step must be even too, since a series of 0.1 to 0.5 may well go on with 1 and 2.
    for (earlier, later), (step, following) in zip(pairwise(times), pairwise(steps), strict=False):
        if step == following == usual < 60 * (int(later[1]) - int(earlier[1])):
            return earlier[0], later[0]
    return None
