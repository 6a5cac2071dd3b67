"""A column of dates or times. The order of day and month is decided for the column, never for a cell."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import blanked, flags, matches, repeats, rewritten
from analyses.tables.cells import patterns as look
from analyses.tables.cells.date_forms import DateForm, Part, date_form, is_plainly_a_date
from analyses.tables.cells.languages import month_numbers
from analyses.tables.cells.shapes import LONGEST_VALUE, Shapes, plain_characters
from analyses.text.notices import Note

TIMESTAMP = pa.timestamp("us")
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
SECOND = 1_000_000
DAY = 86_400 * SECOND
USUAL_FIRST_YEAR = 1950  # of the hundred that two digits stand for

_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11}
_FIRST_MOMENT, _PAST_LAST_MOMENT = -719_162 * DAY, 2_932_897 * DAY
_PERIODS = ("", "day", "either", "month", "quarter", "week")
_is_iso = re.compile(r"[0-9]{4}-\d\d-\d\d(?:[T ][\d:]+(?:\.\d{1,6})?)?").fullmatch


@dataclass
class Dates:
    cells: pa.Array
    readings: dict[str, pa.Array]  # by order; one entry, under "", where the order does not matter
    notes: tuple[Note, ...] = ()
    short_years: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # the cells with two digits of a year

    @cached_property
    def orders(self) -> list[str]:
        """The orders that read the most cells. Year first, with a two-digit year, is a last resort."""
        fewest = min(reading.null_count for reading in self.readings.values())
        best = [order for order, reading in self.readings.items() if reading.null_count == fewest]
        return [order for order in best if order != "ymd"] or best


def read_dates(cells: pa.Array, first_year: int = USUAL_FIRST_YEAR) -> Dates:
    if all(map(_is_iso, cells.drop_null()[:20].to_pylist())):
        try:
            return Dates(cells, {"": in_range(cells.cast(TIMESTAMP))})
        except pa.ArrowInvalid:
            pass  # Some cell further down is spelt another way.
    if not repeats(cells):
        return _read_each(cells, first_year)
    encoded = cells.dictionary_encode()
    each = _read_each(encoded.dictionary, first_year)
    readings = {order: reading.take(encoded.indices) for order, reading in each.readings.items()}
    return Dates(cells, readings, each.notes, flags(pa.array(each.short_years).take(encoded.indices)))


def _read_each(cells: pa.Array, first_year: int) -> Dates:
    plain = plain_characters(cells)
    shapes = Shapes(rewritten(plain, flags(pc.ascii_is_decimal(plain)), _punctuated))
    forms = [date_form(text) if len(text) <= LONGEST_VALUE else None for text in shapes.texts]
    parts = shapes.weighed([form.weights if form else None for form in forms], len(Part))
    periods = _periods(shapes, forms, parts)
    time, notes = _times(shapes, forms, parts)
    year, month, day = parts[: Part.hour].astype(np.int32)
    month += _named_months(shapes, forms)
    short = shapes.per_cell([bool(form and form.short_year) for form in forms], bool)
    day[~shapes.per_cell([bool(form and form.has_day) for form in forms], bool)] = 1

    either, weeks = periods == _PERIODS.index("either"), periods == _PERIODS.index("week")
    month = np.where(periods == _PERIODS.index("quarter"), 3 * month - 2, month)
    by_order = {"": (year, month, day)}
    if either.any():
        by_order = {
            "dmy": (year, month, day),
            "mdy": (year, np.where(either, day, month), np.where(either, month, day)),
        }
    if (either & short).any():
        by_order["ymd"] = np.where(either, day, year), month * (short | ~either), np.where(either, year, day)
    readings, is_timed = {}, (periods > 0) & ~np.isnan(time)
    time = np.where(is_timed, time, 0).astype(np.int64)
    for order, (years, months, days) in by_order.items():
        years = np.where(short, first_year + (years - first_year) % 100, years) if short.any() else years
        counts, valid = _calendar_days(years, months, days)
        if weeks.any():
            counts[weeks], valid[weeks] = _week_days(years[weeks], months[weeks], days[weeks])
        moments = counts * DAY + time
        valid &= is_timed & (moments >= _FIRST_MOMENT) & (moments < _PAST_LAST_MOMENT)
        readings[order] = pa.array(moments, TIMESTAMP, mask=~valid)
    if weeks.any():
        notes += (Note("iso_weeks", "Weeks are numbered as in ISO 8601, and each is read as its Monday."),)
    if short.any():
        notes += (Note("short_years", f"Two-digit years are read as {first_year} to {first_year + 99}."),)
    return Dates(cells, readings, notes, short)


def in_range(moments: pa.Array) -> pa.Array:
    """Python's dates, which the rest of the program uses, stop at the years 1 and 9999."""
    counts = moments.view(pa.int64())
    counts = (counts.fill_null(0) if counts.null_count else counts).to_numpy()
    return blanked(moments, (counts < _FIRST_MOMENT) | (counts >= _PAST_LAST_MOMENT))


def moments_after(seconds: np.ndarray) -> pa.Array:
    """So long after the start of 1970; null for NaN."""
    known = np.abs(seconds) < 1e12
    return in_range(pa.array(np.rint(np.where(known, seconds, 0) * SECOND).astype(np.int64), TIMESTAMP, mask=~known))


def seconds_of_day(hour: np.ndarray, minute: np.ndarray, second: np.ndarray, half: np.ndarray) -> np.ndarray:
    """`half` is 1 for AM, 2 for PM and otherwise 0. NaN where there is no such time."""
    if half.any():
        hour = np.where((half > 0) & (hour <= 12), hour % 12 + 12 * (half - 1), hour)
    return np.where((minute < 60) & (second < 61), np.round(hour * 3600 + minute * 60 + second, 6), np.nan)


def dates_from_numbers(values: np.ndarray) -> Dates:
    """For a column of numbers that the user says are dates. Their size tells how they count."""
    known = values[~np.isnan(values)]
    usual = float(np.median(np.abs(known))) if len(known) else 0
    whole = pa.array(np.where(np.abs(values) < 1e15, values, 0).astype(np.int64)).cast(pa.string())
    if re.fullmatch(look.COMPACT_DATE, f"{usual:.0f}"):
        return read_dates(whole)
    if usual < 3000:
        seconds = _calendar_days(*np.broadcast_arrays(np.clip(np.nan_to_num(values), 0, 1e4).astype(np.int32), 1, 1))[0]
        seconds = np.where(values >= 1, (seconds + values % 1 * 365.25) * 86_400, np.nan)
        meaning = "years"
    elif usual < 1e6:
        seconds, meaning = np.round((values - 25_569) * 86_400, 3), "days since 30 December 1899, as in a spreadsheet"
    elif usual < 1e11:
        seconds, meaning = values, "seconds since 1970"
    else:
        seconds, meaning = values / 1000, "milliseconds since 1970"
    return Dates(whole, {"": moments_after(seconds)}, (Note("numbered_dates", f"The numbers are read as {meaning}."),))


def _punctuated(digits: pa.Array) -> pa.Array:
    """yyyymm, and as much of ddhhmmss as is there."""
    text = pc.utf8_rpad(pc.replace_substring_regex(digits, r"^\d{6}$", r"\001"), 14, "0")
    for place, mark in zip((12, 10, 8, 6, 4), ":: --", strict=True):
        text = pc.binary_replace_slice(text, place, place, mark)
    return blanked(text, ~matches(digits, look.whole(look.COMPACT_DATE)))


def _periods(shapes: Shapes, forms: list[DateForm | None], parts: np.ndarray) -> np.ndarray:
    """Each cell's place in _PERIODS, or 0 if it is to be left unread."""
    periods = shapes.per_cell([_PERIODS.index(form.period) if form else 0 for form in forms], np.int8)
    counts = np.bincount(periods, minlength=len(_PERIODS))
    quarter, months = _PERIODS.index("quarter"), periods == _PERIODS.index("month")
    if counts[quarter]:
        # One file may give a series by quarters and again by months. The rarer kind is left unread.
        periods[(periods == quarter) != (2 * counts[quarter] > counts[1:].sum())] = 0
    elif months.sum() > 1:
        # 2010-11, 2011-12, 2012-13 are seasons, not months.
        years, numbers = parts[Part.year, months], parts[Part.month, months]
        if np.ptp(years) and np.mean(numbers == (years + 1) % 100) > 0.8:
            periods[months] = 0
    return periods


def _named_months(shapes: Shapes, forms: list[DateForm | None]) -> np.ndarray:
    numbers = month_numbers({form.month_name for form in forms if form and form.month_name})
    # Lot-01 and Lot-02 are labels, though a language may have such a month. Other months would bear it out.
    borne_out = len(set(numbers.values())) > 1
    per_shape = [
        numbers.get(form.month_name, 0) if form and (borne_out or is_plainly_a_date(text)) else 0
        for form, text in zip(forms, shapes.texts, strict=True)
    ]
    return shapes.per_cell(per_shape, np.int32)


def _times(shapes: Shapes, forms: list[DateForm | None], parts: np.ndarray) -> tuple[np.ndarray, tuple[Note, ...]]:
    """Microseconds. Times in one zone stay as written; in several they go to UTC, so that the gaps are true."""
    if not any(form and form.weights[Part.hour].any() for form in forms):
        return np.zeros(len(shapes.index)), ()
    half = shapes.per_cell([("", "a", "p").index(form.half) if form else 0 for form in forms], np.int8)
    seconds = seconds_of_day(parts[Part.hour], parts[Part.minute], parts[Part.second], half)
    seconds[seconds > 86_400] = np.nan
    zones = [form.zone if form else "" for form in forms]
    written = parts[Part.offset, shapes.per_cell([zone == "+" for zone in zones], bool)]
    if len(set(zones) - {""}) < 2 and not (len(written) and np.ptp(written)):
        return np.rint(seconds * SECOND), ()
    named = shapes.per_cell([0 if zone == "+" else _ZONE_HOURS.get(zone, np.nan) for zone in zones], float)
    note = Note("time_zones", "The times are in more than one zone, so all are given in UTC.")
    return np.rint((seconds - 3600 * named - 60 * parts[Part.offset]) * SECOND), (note,)


def _calendar_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Days since 1970, and whether there is such a date."""
    months = (year - 1970) * 12 + month - 1
    first = int(months.min(initial=0))
    starts = np.arange(first, months.max(initial=0) + 2).astype("datetime64[M]").astype("datetime64[D]").view(np.int64)
    places = (months - first).astype(np.intp)
    days = starts.take(places) + (day - 1)
    return days, (month >= 1) & (month <= 12) & (day >= 1) & (days < starts[1:].take(places))


def _week_days(year: np.ndarray, week: np.ndarray, weekday: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first week is the one with 4 January, and the last the one with 28 December."""
    ones = np.ones_like(year)
    fourth, last = _calendar_days(year, ones, 4 * ones)[0], _calendar_days(year, 12 * ones, 28 * ones)[0]
    monday = fourth - (fourth + 3) % 7 + 7 * (week - 1)
    return monday + weekday - 1, (week >= 1) & (monday <= last) & (weekday >= 1) & (weekday <= 7)
