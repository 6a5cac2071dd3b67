"""Months, and days of months, that come with no year. They are counted from the start of one."""

import calendar
import re
from itertools import accumulate

import numpy as np
import pyarrow as pa

from analyses.tables.cells.cycles import counted, likely_counts
from analyses.tables.cells.languages import ENGLISH_MONTHS, folded, month_numbers
from analyses.tables.cells.shapes import plain_characters
from analyses.tables.cells.ways import Typed, Way, counted_note, question
from analyses.tables.table import ColumnInfo, Kind

_MOST_SPELLINGS = 100
_FEWEST_MONTHS = 3
_LABELS = {
    "wrap": "They are one season across New Year: January comes after December",
    "run": "They follow on from year to year: each new January is later than the last",
    "restart": "They are times of the year: every January is the same",
}
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<month>[^\d\s.-]{3,12})\.?"
_DAY_FORMS = (re.compile(f"{_DAY}(?:[- ]| de | of ){_NAME}"), re.compile(f"{_NAME} {_DAY}"))


def read_months(name: str, cells: pa.Array, sample: list[str], way: Way, *, is_needed: bool) -> Typed | None:
    """Month names alone. `is_needed` says that the table is short of numbers, or that the user asked for them."""
    seen = {folded(cell) for cell in sample}
    fewest = _FEWEST_MONTHS - 1 if is_needed else _FEWEST_MONTHS
    if not fewest <= len(seen) <= 3 * 12 or max(map(len, seen)) > 20:
        return None
    is_english = 2 * len(seen & ENGLISH_MONTHS.keys()) > len(seen)
    # Some language has a month for many a short word, so those need one more.
    if not is_english and (len(seen) <= fewest or 4 * len(month_numbers(seen)) < 3 * len(seen)):
        return None
    encoded = plain_characters(cells).dictionary_encode()
    words = [folded(word) for word in encoded.dictionary[:_MOST_SPELLINGS].to_pylist()]
    numbers = month_numbers(set(words))
    if 4 * len(numbers) < 3 * len(set(words)) or len(encoded.dictionary) > _MOST_SPELLINGS:
        return None
    by_word = pa.array([numbers.get(word) for word in words], pa.float64())
    months = by_word.take(encoded.indices).to_numpy(zero_copy_only=False)
    return _within_years(name, months, 12, way, "Months are counted by number: January is 1.")


def read_days_of_the_year(name: str, cells: pa.Array, sample: list[str], way: Way) -> Typed | None:
    """Such as 5 Jan, which is how a spreadsheet shows a date that was typed without its year."""
    seen = [day[1] for cell in sample if (day := _day_and_month(cell))]
    if 4 * len(seen) < 3 * len(sample) or not (len(set(seen)) > 1 or seen[0] in ENGLISH_MONTHS):
        return None
    encoded = plain_characters(cells).dictionary_encode()
    if len(encoded.dictionary) > 4 * 366:
        return None
    written = [_day_and_month(text) or (0, "") for text in encoded.dictionary.to_pylist()]
    numbers = month_numbers({word for _, word in written if word})
    if not numbers.keys() >= set(seen):
        return None
    dates = [(numbers.get(word, 0), day) for day, word in written]
    is_leap = (2, 29) in dates
    lengths = [0, *(calendar.monthrange(2024 if is_leap else 2023, month)[1] for month in range(1, 13))]
    before = [0, *accumulate(lengths)]
    by_text = pa.array(
        [before[month] + day if 0 < day <= lengths[month] else None for month, day in dates], pa.float64()
    )
    message = f"These dates have no year, so they are counted as days of a year of {before[-1]}: 1 January is 1."
    return _within_years(name, by_text.take(encoded.indices).to_numpy(zero_copy_only=False), before[-1], way, message)


def _day_and_month(cell: str) -> tuple[int, str] | None:
    found = next(filter(None, (form.fullmatch(cell) for form in _DAY_FORMS)), None)
    return (int(found["day"]), folded(found["month"])) if found else None


def _within_years(name: str, positions: np.ndarray, period: int, way: Way, message: str) -> Typed | None:
    if np.isnan(positions).all():
        return None
    counts = likely_counts(positions[~np.isnan(positions)], period, longest_step=0)
    how, asked = way.cycle or counts[0], None
    if len(counts) > 1 and not way.cycle:
        labels = {count: _LABELS[count] for count in counts} | {"text": "They are categories"}
        asked = question("ambiguous_months", name, "the months could be counted in more than one way.", labels)
    if how != "restart":
        message += f" The next year goes on from {period + 1}."
    info = ColumnInfo(name, Kind.NUMBER, None, (counted_note(name, "months", message),), asked)
    return info, pa.array(counted(positions, period, how), from_pandas=True)
