"""The numbers in which Stata, SPSS and pandas store dates and times, by the format that says what they count."""

import re
from collections.abc import Callable

import numpy as np

Counts = np.ndarray  # doubles, with NaN for none

_DAY = 86_400
_STATA_EPOCH, _SPSS_EPOCH = -3_653 * _DAY, -141_428 * _DAY  # 1 January 1960 and 14 October 1582
_MOST_MONTHS = 200_000
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_WEEKDAYS = ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")
_PERIOD_SECONDS = {"D": _DAY, "h": 3_600, "H": 3_600, "min": 60, "T": 60, "s": 1, "S": 1, "ms": 1e-3, "us": 1e-6}
# The midnights that a leap second came before. Stata's %tC counts them.
_LEAPS = (
    "1972-07 1973-01 1974-01 1975-01 1976-01 1977-01 1978-01 1979-01 1980-01 1981-07 1982-07 1983-07 1985-07 1988-01 "
    "1990-01 1991-01 1992-07 1993-07 1994-07 1996-01 1997-07 1999-01 2006-01 2009-01 2012-07 2015-07 2017-01"
)
_is_a_stata_time = re.compile(r"%-?tc(?:[Hh]{2}|MM|mm|SS|ss|\.s+|[AaPp]\.?[Mm]\.?|[:_.])+").fullmatch


def _months(since_1970: Counts) -> Counts:
    """The start of each, in seconds."""
    whole = np.floor(np.nan_to_num(since_1970).clip(-_MOST_MONTHS, _MOST_MONTHS)).astype(np.int64)
    return np.where(np.isnan(since_1970), np.nan, whole.astype("M8[M]").astype("M8[s]").astype(np.int64))


def _without_leap_seconds(seconds: Counts) -> Counts:
    leaps = np.array(_LEAPS.split(), "M8[M]").astype("M8[s]").astype(np.int64)
    return seconds - np.searchsorted(leaps + np.arange(1, len(leaps) + 1), seconds, side="right")


_DATES: dict[str, Callable[[Counts], Counts]] = {
    r"%-?tc.*": lambda n: n / 1000 + _STATA_EPOCH,
    r"%-?tC.*": lambda n: _without_leap_seconds(n / 1000 + _STATA_EPOCH),
    r"%-?t?d.*": lambda n: np.floor(n) * _DAY + _STATA_EPOCH,
    r"%-?tw.*": lambda n: _months((n // 52 - 10) * 12) + np.floor(n % 52) * 7 * _DAY,  # 52 weeks in every year
    r"%-?tm.*": lambda n: _months(n - 120),
    r"%-?tq.*": lambda n: _months(np.floor(n) * 3 - 120),
    r"%-?th.*": lambda n: _months(np.floor(n) * 6 - 120),
    r"%-?ty.*": lambda n: _months((np.floor(n) - 1970) * 12),
    r"(?:[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*": lambda n: n + _SPSS_EPOCH,
    r"period\[\d*M\]": _months,
    r"period\[\d*B\]": lambda n: ((n + 3) // 5 * 7 + (n + 3) % 5 - 3) * _DAY,  # weekdays, from a Thursday
}


def as_moments(counts: Counts, shown_as: str) -> Counts | None:
    """In seconds from 1970; None if the format is not a date's."""
    for pattern, convert in _DATES.items():
        if re.fullmatch(pattern, shown_as):
            return convert(counts)
    period = re.fullmatch(r"period\[\d*(\w+)(?:-(\w+))?\]", shown_as)
    unit, end = period.groups() if period else ("", "")
    if unit in _PERIOD_SECONDS:
        return counts * _PERIOD_SECONDS[unit]
    if unit in ("Q", "Y", "A") and end in _MONTHS:
        return _months(counts * (3 if unit == "Q" else 12) + _MONTHS.index(end) - 11)
    if unit == "W" and end in _WEEKDAYS:
        return (counts * 7 - 10 + (_WEEKDAYS.index(end) + 1) % 7) * _DAY
    return None


def as_seconds(counts: Counts, shown_as: str) -> Counts | None:
    """None unless the format is that of a time without a date."""
    if _is_a_stata_time(shown_as) and not (np.abs(counts) > 366 * _DAY * 1000).any():
        return counts / 1000
    return counts if re.fullmatch(r"[DM]?TIME[\d.]*|seconds", shown_as) else None


def are_times_of_day(seconds: Counts, shown_as: str) -> bool:
    return shown_as.startswith(("TIME", "%")) and not ((seconds < 0) | (seconds >= _DAY)).any()
