"""A column of dates or times. The order of day and month is decided for the column, never for a cell."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import blanked, cut_at, flags, joined, matches, rewritten, shapes_of
from analyses.tables.cells import patterns as look
from analyses.text.notices import Note

TIMESTAMP = pa.timestamp("us")
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
SECOND = 1_000_000
DAY = 86_400 * SECOND

_MONTHS = {name: number for number, names in enumerate(look.MONTH_NAMES, 1) for name in names.split()}
_CLOCK_PARTS = (
    rf"^(?P<hour>\d+):(?P<minute>\d\d(?:\.\d+)?)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    rf"{look.SPACE}?(?P<half>[AaPp])?(?:\.?[Mm]\.?)?$"
)
_TIME = rf"(?:(?:[T_:]|,? +| at )(?P<clock>{look.CLOCK}) ?(?P<zone>{look.ZONE})?(?P<year> \d{{4}})?)?"
_WORD = r"\d+|[a-zà-ÿ]+"
_DATE_PARTS = rf"^(?P<a>{_WORD})[^\da-zà-ÿ]*(?P<b>{_WORD})(?:[^\da-zà-ÿ]*(?P<c>\d+))?[日.]?$"
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11}
_LAST_SHORT_YEAR = 49


@dataclass
class Dates:
    cells: pa.Array
    readings: dict[str, pa.Array]  # by order; one entry, under "", where the order does not matter
    notes: tuple[Note, ...] = ()

    @property
    def orders(self) -> list[str]:
        """The orders that read the most cells. Year first, with a two-digit year, is a last resort."""
        fewest = min(reading.null_count for reading in self.readings.values())
        best = [order for order, reading in self.readings.items() if reading.null_count == fewest]
        return [order for order in best if order != "ymd"] or best


def read_dates(cells: pa.Array) -> Dates:
    if _is_iso(cells):
        try:
            return Dates(cells, {"": in_range(cells.cast(TIMESTAMP))})
        except pa.ArrowInvalid:
            pass  # Some cell further down is spelt another way.
    day_text, time_text = _split(cells)
    times = time_text.dictionary_encode()
    clock, zone, late_year = pc.extract_regex(times.dictionary, f"^{_TIME}$").flatten()
    if matches(late_year, ".").any():
        day_text = joined(day_text, late_year.take(times.indices))
    days = day_text.dictionary_encode()
    offsets, notes = _zone_offsets(zone)
    time = pc.subtract(_time_of_day(clock), offsets).take(times.indices)
    readings = {
        order: in_range(pc.add(midnight.take(days.indices), time).cast(TIMESTAMP))
        for order, midnight in _midnights(days.dictionary).items()
    }
    if matches(days.dictionary, r"^\D*\d\d?(?:\D+\d\d?){0,2}$").any():
        message = f"Two-digit years are read as {1901 + _LAST_SHORT_YEAR} to {2000 + _LAST_SHORT_YEAR}."
        notes += (Note("short_years", message),)
    return Dates(cells, readings, notes)


def clock_seconds(cells: pa.Array) -> np.ndarray:
    """Hours, minutes and any seconds, as seconds; NaN where a cell is not written so."""
    hour_text, minute_text, second_text, half = pc.extract_regex(cells, _CLOCK_PARTS).flatten()
    hour, minute = _numbers(hour_text), _numbers(minute_text)
    second = _numbers(pc.replace_substring(second_text, ",", "."), blank=0)
    afternoon = flags(pc.is_in(half, pa.array(["p", "P"])))
    hour = np.where(flags(pc.not_equal(half, "")) & (hour <= 12), hour % 12 + 12 * afternoon, hour)
    return np.where((minute < 60) & (second < 61), np.round(hour * 3600 + minute * 60 + second, 6), np.nan)


def microseconds(seconds: np.ndarray) -> pa.Array:
    return pa.array(np.rint(np.nan_to_num(seconds) * SECOND).astype(np.int64), mask=np.isnan(seconds))


def _is_iso(cells: pa.Array) -> bool:
    return bool(matches(cells.drop_null()[:20], r"^\d{4}-\d\d-\d\d(?:[T ][\d:]+(?:\.\d{1,6})?)?$").all())


def in_range(moments: pa.Array) -> pa.Array:
    """Python's dates, which the rest of the program uses, stop at the years 1 and 9999."""
    counts = moments.cast(pa.int64())
    return blanked(moments, flags(pc.or_(pc.less(counts, -719_162 * DAY), pc.greater_equal(counts, 2_932_897 * DAY))))


def _split(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Each cell's date and whatever follows it; null where it is no date."""
    cells = rewritten(cells, flags(pc.ascii_is_decimal(cells)), _punctuated)
    shapes = shapes_of(cells).dictionary_encode()
    moments = blanked(shapes.dictionary, ~matches(shapes.dictionary, look.whole(look.MOMENT)))
    lengths = pc.binary_length(pc.extract_regex(moments, f"^(?P<date>.+?){_TIME}$").flatten()[0]).take(shapes.indices)
    days, times = cut_at(cells, lengths.fill_null(0).to_numpy())
    return blanked(days, flags(lengths.is_null())), blanked(times, flags(lengths.is_null()))


def _punctuated(digits: pa.Array) -> pa.Array:
    """yyyymm, and as much of ddhhmmss as is there."""
    text = pc.utf8_rpad(pc.replace_substring_regex(digits, r"^\d{6}$", r"\001"), 14, "0")
    for place, mark in zip((12, 10, 8, 6, 4), ":: --", strict=True):
        text = pc.binary_replace_slice(text, place, place, mark)
    return blanked(text, ~matches(digits, look.whole(look.COMPACT_DATE)))


def _numbers(text: pa.Array, blank: float = np.nan) -> np.ndarray:
    values = blanked(text, ~matches(text, r"^[\d.]+$")).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isnan(values), blank, values)


def _time_of_day(clock: pa.Array) -> pa.Array:
    seconds = np.where(flags(pc.equal(clock, "")), 0, clock_seconds(clock))
    return microseconds(np.where(seconds <= 86_400, seconds, np.nan))


def _zone_offsets(zone: pa.Array) -> tuple[pa.Array | int, tuple[Note, ...]]:
    """Times in one zone stay as written. Times in several go to UTC, so that the gaps between them are true."""
    zones = zone.dictionary_encode()
    if len(set(zones.dictionary.to_pylist()) - {""}) < 2:
        return 0, ()
    sign, hours, minutes = pc.extract_regex(zones.dictionary, r"(?P<s>[-+])(?P<h>\d\d?):?(?P<m>\d*)").flatten()
    written = np.where(flags(pc.equal(sign, "-")), -1, 1) * (_numbers(hours) + _numbers(minutes, blank=0) / 60)
    offset = np.where(np.isnan(written), _looked_up(zones.dictionary, _ZONE_HOURS), written)
    note = Note("time_zones", "The times are in more than one zone, so all are given in UTC.")
    return microseconds(offset * 3600).take(zones.indices), (note,)


def _looked_up(keys: pa.Array, table: dict[str, int]) -> np.ndarray:
    found = pa.array(list(table.values()), pa.float64()).take(pc.index_in(keys, pa.array(list(table))))
    return found.to_numpy(zero_copy_only=False)


def _midnights(days: pa.Array) -> dict[str, pa.Array]:
    text = pc.utf8_lower(days)
    for pattern, replacement in (
        (f"^{look.WEEKDAY}", ""),
        (r"(\d)(?:st|nd|rd|th)| of | de ", r"\1 "),
        (r"^(\d{4})m(\d)", r"\1-\2"),
        (r"^q(\d)\D?(\d{4})$", r"\2q\1"),
    ):
        text = pc.replace_substring_regex(text, pattern, replacement)
    parts = pc.extract_regex(text, _DATE_PARTS).flatten()
    a, b, c = map(_numbers, parts)
    month_a, month_b = (_looked_up(part, _MONTHS) for part in parts[:2])
    long_a, long_b, long_c = (matches(part, r"^\d{4}$") for part in parts)
    short_a, short_b, short_c = (year + np.where(year > _LAST_SHORT_YEAR, 1900, 2000) for year in (a, b, c))
    last_year, no_day, first = np.where(long_c, c, short_c), np.isnan(c), np.ones(len(days))
    # 2010-11, 2011-12, 2012-13 are seasons, not months.
    seasons = len(days) > 1 and np.mean(no_day & (b == (a + 1) % 100)) > 0.8
    # One file may give a series by quarters and again by months. The rarer kind is left unread.
    quarters = flags(pc.equal(parts[1], "q"))
    if quarters.any():
        a = np.where(quarters == (2 * quarters.sum() > parts[1].is_valid().true_count), a, np.nan)

    spellings = [  # where it applies, then year, month and day
        (quarters, a, 3 * c - 2, first),
        (long_a, a, np.fmin(b, month_b) * (not seasons), np.where(no_day, 1, c)),
        (no_day, np.where(long_b, b, short_b), np.fmin(a, month_a), first),
        (~np.isnan(month_a), last_year, month_a, b),
        (~np.isnan(month_b), last_year, month_b, a),
    ]
    applies, *fields = (list(field) for field in zip(*spellings, strict=True))
    by_order = {"dmy": (last_year, b, a), "mdy": (last_year, a, b), "ymd": (np.where(long_c, np.nan, short_a), b, c)}
    if not (~np.any(applies, axis=0) & ~np.isnan(a)).any():
        by_order = {"": by_order["dmy"]}
    return {
        order: _midnight(*(np.select(applies, field, default) for field, default in zip(fields, defaults, strict=True)))
        for order, defaults in by_order.items()
    }


def _midnight(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> pa.Array:
    valid = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + np.where(valid, day - 1, 0).astype(np.int64)
    return pa.array(dates.astype(np.int64) * DAY, mask=~valid | (dates.astype("datetime64[M]") != months))
