"""What `read_as` can say of a column: its type, or the answer to a question about it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from analyses.tables.lookup import find_column
from analyses.tables.table import ColumnInfo, Kind, Question
from analyses.text.notices import Note, Option, Refusal

WAYS = {"number": "Numbers", "date": "Dates", "time": "Times of day", "duration": "Durations", "text": "Text"}
TIME_OF_DAY = "time of day"  # the unit of a date column that has only times; they stand on 1 January 1970 and after

Typed = tuple[ColumnInfo, pa.Array]  # a column's description and its values


@dataclass(frozen=True)
class Way:
    """The user's word on one column. Each part is empty where the reader is left to decide."""

    type: str = ""  # one of WAYS
    marks: str = ""  # its decimal mark, point or comma; or what the mark in 1,250 and 1.250 is, decimals or thousands
    order: str = ""  # dmy, mdy or ymd
    plain: str = ""  # plain:g, the unit of the numbers that have none
    only: str = ""  # of units that cannot be converted: only:$, leaving the rest unread; or written, ignoring them
    letters: str = ""  # whether such as the k and m of 5k and 800m are factors or units
    cycle: str = ""  # how hours or months go on past the end of a day or year: restart, wrap or run
    clock: str = ""  # what the first two parts of a duration are: h:mm or m:ss
    years: str = ""  # from:1930, the first of the hundred years that two digits stand for
    digits: str = ""  # of numbers too long for a double: rounded, or offset from the smallest


_ANSWERS = {
    "marks": "point|comma|decimals|thousands",
    "order": "dmy|mdy|ymd",
    "plain": "plain:.{1,50}",
    "only": "only:.{0,50}|written",
    "letters": "factors|units",
    "cycle": "restart|wrap|run",
    "clock": "h:mm|m:ss",
    "years": "from:[1-9][0-9]{3}",
    "digits": "rounded|offset",
}
_UNDO = (Option("Let the reader choose every column's type", (("read_as", ""),)),)


def ways_by_column(entries: Iterable[str], columns: Sequence[ColumnInfo]) -> dict[str, Way]:
    """A type replaces all that was said of its column before; an answer replaces only one to the same question."""
    ways: dict[str, Way] = {}
    for entry in entries:
        name, word = column_and_word(entry, columns)
        part = _part_answered(word)
        ways[name] = replace(ways.get(name, Way()), **{part: word}) if part else Way(word.lower())
    return ways


def column_and_word(entry: str, columns: Sequence[ColumnInfo]) -> tuple[str, str]:
    """One value of `read_as`, as the exact name of its column and what it says of it."""
    reference, equals, word = (part.strip() for part in entry.rpartition("="))
    if not equals or not (_part_answered(word) or word.lower() in (*WAYS, "")):
        message = f"“{entry[:80]}” is not a way to read a column. Write its name, “=” and one of: {', '.join(WAYS)}."
        raise Refusal("bad_option", message, field="read_as", options=_UNDO)
    try:
        return find_column(columns, reference, "read_as"), word
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field="read_as", options=_UNDO) from refusal


def _part_answered(word: str) -> str | None:
    return next((part for part, pattern in _ANSWERS.items() if re.fullmatch(pattern, word)), None)


def way_of(info: ColumnInfo) -> str:
    """The one of WAYS that a column turned out to be, and that reads its `cell_texts` back unchanged."""
    return "time" if info.kind is Kind.DATE and info.unit == TIME_OF_DAY else info.kind.value


def answer(name: str, word: str, label: str) -> Option:
    return Option(label, (("read_as", f"{name}={word}"),))


def counted_note(name: str, code: str, message: str) -> Note:
    """For words that are read as numbers, which some would rather have as categories."""
    return Note(code, message, options=(answer(name, "text", "Treat them as categories"),))


def question(code: str, name: str, message: str, labels: dict[str, str]) -> Question:
    """`labels` words each answer."""
    options = tuple(answer(name, word, label) for word, label in labels.items())
    return Question(code, "read_as", f"In column “{name}”, {message}", options)
