"""Grades, years, days and times that are written like plain numbers, and would give a wrong line as such."""

import re
from typing import NamedTuple

from analyses.tables.cells.patterns import quoted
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
)


def lookalike_question(name: str, sample: list[str]) -> Question | None:
    for form in _LOOKALIKES:
        if not all(map(form.every_cell.fullmatch, sample)) or not form.heading.search(name):
            continue
        if cell := next(filter(form.telling_cell.fullmatch, sample), None):
            labels = {"number": "They are plain numbers", "text": "Treat them as categories"}
            return question("ambiguous_number", name, f"{quoted(cell)} could be {form.meaning}.", labels)
    return None
