"""A column of times with no dates: times of day, or durations."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.cells.cycles import counted, is_log, likely_counts
from analyses.tables.cells.date_forms import weigh_digits
from analyses.tables.cells.dates import DAY, SECOND, TIMESTAMP, in_range, moments_after, seconds_of_day
from analyses.tables.cells.durations import HOUR, Durations
from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.shapes import LONGEST_VALUE, Shapes, plain_characters
from analyses.tables.cells.ways import TIME_OF_DAY, Typed, Way, question
from analyses.tables.headings import unit_in
from analyses.tables.table import Column, ColumnInfo, Kind, Question
from analyses.text.notices import Note

_DURATION = re.compile(r"elapsed|duration|lap|pace|split|finish|length|run|mm:ss", re.IGNORECASE)
_CLOCK = re.compile(
    r"-?(\d{1,6})(?:[:h](\d\d(?:\.\d+)?)(?::(\d\d(?:[.,]\d+)?))?|(?= ?[AaPp]))(?: ?(?P<half>[AaPp])\.? ?[Mm]\.?)?"
)
_DAY = 24 * HOUR
_HALF_A_DAY = 12 * HOUR
_PAST_NOON = "The times run on past 12 o'clock, so 1:00 is read as 13:00."
_NOTES = {
    "restart": "These are times of day, with no date.",
    "wrap": "These are times of day, with no date. Those after midnight count as later than those before it.",
    "run": "These are times of day, with no date. They are read as a log: each step back starts the next day.",
}
_LABELS = {
    "time": "They are times of day: {early} is later than {late}",
    "wrap": "The times lie around midnight: {early} is later than {late}",
    "run": "They are a log, in order over several days",
    "restart": "The day starts at midnight: {early} is earlier than {late}",
}


class Clocks(NamedTuple):
    seconds: np.ndarray  # as if each cell began with its hours; NaN for one that is no time
    has_am_or_pm: bool
    is_padded: bool  # every hour has two digits
    has_seconds: np.ndarray


def clocks_in(cells: pa.Array) -> Clocks:
    """What the cells say, before it is known whether they are times of day or durations."""
    shapes = Shapes(plain_characters(cells))
    forms = [_clock_form(text) if len(text) <= LONGEST_VALUE else None for text in shapes.texts]
    hour, minute, second = shapes.weighed([form and form[0] for form in forms], 3)
    half = shapes.per_cell([form[1] if form else 0 for form in forms], np.int8)
    signs = [(-1 if text[0] == "-" else 1) if form else np.nan for form, text in zip(forms, shapes.texts, strict=True)]
    seconds = seconds_of_day(hour, minute, second, half) * shapes.per_cell(signs, float)
    is_padded = all(text[:2] == "11" for form, text in zip(forms, shapes.texts, strict=True) if form)
    has_seconds = shapes.per_cell([text.count(":") > 1 for text in shapes.texts], bool)
    return Clocks(seconds, bool(half.any()), is_padded, has_seconds)


def read_clocks(name: str, unit: str | None, cells: pa.Array, way: Way, previous: Column | None) -> Typed:
    """`unit` is the one under the column's name."""
    seconds, has_am_or_pm, is_padded, has_seconds = clocks_in(cells)
    times = seconds[~np.isnan(seconds)]
    durations = Durations(name, unit_in(name) or unit, cells, seconds, has_seconds)

    is_told = way.type == "time" or bool(way.cycle)
    is_open = not (is_told or way.type or way.clock)
    doubt = durations.doubt() if is_open and not has_am_or_pm else None
    fits_a_day = len(times) > 0 and times.min() >= 0 and times.max() <= _DAY
    if is_told or (is_open and not doubt and fits_a_day and (has_am_or_pm or not _DURATION.search(name))):
        is_certain, notes = is_told or has_am_or_pm, tuple[Note, ...]()
        if not has_am_or_pm and not way.cycle and _passes_noon(times):
            if not is_told and np.ptp(np.diff(times) % _HALF_A_DAY):  # Only even steps prove it.
                return durations.read(asked=_question(name, cells, seconds, ["time"], is_certain))
            seconds, is_certain = counted(seconds, _HALF_A_DAY, "run"), True
            times, notes = seconds[~np.isnan(seconds)], (Note("past_noon", _PAST_NOON),)
        counts = likely_counts(times, _DAY, longest_step=4 * HOUR) if fits_a_day else ["restart"]
        if not is_told and previous and _dates_them(previous, name, seconds, counts):
            moments = pc.add(previous.values.view(pa.int64()), moments_after(seconds).view(pa.int64()))
            notes += (Note("date_and_time", "Each time is joined to the date in the column before it."),)
            return replace(previous.info, name=name, unit=None, notes=notes), in_range(moments.cast(TIMESTAMP))
        earliest_log = (1 if is_padded else 6) * HOUR  # Times that rise from before it are a stopwatch's.
        if is_certain or counts != ["restart"] or (is_log(times, _DAY) and times[0] >= earliest_log):
            if not is_certain and durations.may_start_with_minutes:
                return durations.read(asked=durations.doubt_of_a_log())
            how = way.cycle or counts[0]
            asked = None if way.cycle or len(counts) == 1 else _question(name, cells, seconds, counts, is_certain)
            info = ColumnInfo(name, Kind.DATE, TIME_OF_DAY, (Note("time_of_day", _NOTES[how]), *notes), asked)
            return info, moments_after(counted(seconds, _DAY, how))
    return durations.read(way.clock, doubt)


def _passes_noon(times: np.ndarray) -> bool:
    """Whether they run in short steps once past 12 on a clock's face, as 11:00, 12:00 and 1:00 do."""
    if len(times) < 4 or times.min() < HOUR or times.max() >= _HALF_A_DAY + HOUR or times[-1] > times[0]:
        return False
    steps = np.diff(times)
    return np.count_nonzero(steps < 0) == 1 and bool((steps % _HALF_A_DAY).max() <= 4 * HOUR)


@lru_cache(maxsize=1024)
def _clock_form(shape: str) -> tuple[np.ndarray, int] | None:
    """What each digit adds to the hours, minutes and seconds; and 1 for AM or 2 for PM."""
    clock = _CLOCK.fullmatch(shape)
    if not clock:
        return None
    weights = np.zeros((3, shape.count("1")))
    for part in range(3):
        weigh_digits(weights[part], clock, part + 1)
    return weights, ("", "a", "p").index((clock["half"] or "").lower())


def _dates_them(previous: Column, name: str, seconds: np.ndarray, counts: list[str]) -> bool:
    """Whether the column before holds the days of these times. Bedtimes beside dates are still bedtimes."""
    if previous.info.kind is not Kind.DATE or previous.info.unit == TIME_OF_DAY:
        return False
    days = previous.values.view(pa.int64()).to_numpy(zero_copy_only=False)
    known = ~np.isnan(days + seconds)
    if not known.any() or (days[known].astype(np.int64) % DAY).any():
        return False
    if re.fullmatch(r"(?i)time|zeit|heure|hora", name):
        return True
    new_day, steps_back = np.diff(days[known]) != 0, np.diff(seconds[known]) < 0
    is_in_order = (np.diff(days[known] + seconds[known] * SECOND) >= 0).all()
    return is_log(seconds[known], _DAY) and (len(counts) == 1 or bool(is_in_order and (new_day == steps_back).all()))


def _question(name: str, cells: pa.Array, seconds: np.ndarray, counts: list[str], is_certain: bool) -> Question:
    early, late = (cells[int(row)].as_py() for row in (np.nanargmin(seconds), np.nanargmax(seconds)))
    labels = {how: _LABELS[how].format(early=early, late=late) for how in counts}
    if not is_certain:
        labels["duration"] = "They are lengths of time, not times of day"
    return question("ambiguous_times", name, f"{quoted(early)} could come before {quoted(late)} or after it.", labels)
