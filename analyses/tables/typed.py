"""One number or date, typed into a form: an x to predict at, or the end of a range."""

import re
from datetime import datetime, timedelta
from fractions import Fraction

import pyarrow as pa

from analyses.tables.cells.clocks import clocks_in
from analyses.tables.cells.dates import read_dates
from analyses.tables.cells.numerals import typed_readings
from analyses.tables.stored import EPOCH, hours_text, moment_text
from analyses.text.digits import as_typed, number_text
from analyses.text.notices import Refusal

MICROSECOND = timedelta(microseconds=1)
MICROSECONDS_A_DAY = 86_400 * 10**6
_NEAR_YEARS = 200

_is_plain = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?").fullmatch
_is_on_the_first_days = re.compile(r"1970-01-(\d\d) ?(.*)").fullmatch


def number_readings(text: str) -> list[float]:
    """As a cell would be read: no reading, one, or for `1,250` two. A point alone is always a decimal point."""
    text = text.strip()
    if _is_plain(text):
        return [float(text)]
    readings = typed_readings(text)
    return sorted(set(readings)) if "," in text else readings[:1]


def typed_number(text: str, name: str, field: str, within: tuple[float, float] = (0, 0)) -> float:
    """Where a comma reads two ways, the data's range settles it if it holds just one of the readings.

    Whoever gives a range owes the user `settled_remarks`.
    """
    readings = number_readings(text)
    if not readings:
        raise Refusal("not_a_number", f"“{name}” needs a number, such as 12.5, not “{text}”.", field=field)
    likely = [number for number in readings if within[0] <= number <= within[1]] or readings
    if len(likely) > 1:
        choices = " or ".join(map(number_text, likely))
        raise Refusal("ambiguous_number", f"“{text}” could be {choices}. Type the one that you mean.", field=field)
    return likely[0]


def settled_remarks(text: str, value: float) -> list[str]:
    """Says which reading was taken of a number that has two."""
    if "," not in text or len(number_readings(text)) < 2:
        return []
    return [f"“{text.strip()}” is read as {number_text(value)}, to suit the size of the data."]


def typed_moment(text: str, name: str, field: str) -> datetime:
    readings = _moment_readings(text.strip())
    if not readings:
        raise Refusal("not_a_date", f"“{name}” needs a date, such as 2024-03-15, not “{text}”.", field=field)
    if len(readings) > 1:
        choices = " or ".join(map(moment_text, readings))
        raise Refusal("ambiguous_date", f"“{text}” could be {choices}. Type the one that you mean.", field=field)
    return readings[0]


def typed_days(text: str, name: str, field: str, origin: datetime, span: float) -> tuple[Fraction, list[str]]:
    """A date as days since an origin, and a remark on how any bare number was taken. `span` is the data's, in days.

    A bare number is a year if it is near the data's years, and otherwise a count of days.
    """
    text = text.strip()
    number = re.sub(r"\s*days?$", "", text, flags=re.IGNORECASE)
    readings, remarks = number_readings(number), []
    earliest, latest = max(1000, origin.year - _NEAR_YEARS), min(9999, origin.year + span / 365 + _NEAR_YEARS)
    if not readings or (text.isdecimal() and len(text) == len("20270315") and _moment_readings(text)):
        moment = typed_moment(text, name, field)
    elif number != text or not earliest <= readings[0] <= latest:
        days = typed_number(number, name, field, (0, span))
        remarks = [f"{text} is taken as days since {moment_text(origin)}. You can also type a date."]
        return as_typed(days), remarks if number == text else []
    elif text.isdecimal():
        moment = datetime(int(text), 1, 1)
        remarks = [f"{text} is taken as {moment_text(moment)}. For a count of days, type “{text} days”."]
    else:
        message = f"“{text}” could be a year or a count of days. Type a date, or “{text} days”."
        raise Refusal("ambiguous_date", message, field=field)
    return Fraction((moment - origin) // MICROSECOND, MICROSECONDS_A_DAY), remarks


def _moment_readings(text: str) -> list[datetime]:
    dates = read_dates(pa.array([text]))
    return sorted({dates.readings[order][0].as_py() for order in dates.orders} - {None})


def clock_text(moment: datetime) -> str:
    """The time of day alone, with seconds only where it has them."""
    return moment.time().isoformat().removesuffix(":00")


def typed_time(text: str, name: str, field: str, near: datetime) -> datetime:
    """A time of day, on whichever day puts it nearest: among bedtimes, 1:00 comes after 23:00. 25:00 says so itself."""
    (seconds,) = clocks_in(pa.array([text.strip()])).seconds
    if not seconds >= 0:
        raise Refusal("not_a_date", f"“{name}” needs a time, such as 14:30, not “{text}”.", field=field)
    day, since_midnight = timedelta(days=1), timedelta(seconds=seconds)
    moment = EPOCH + since_midnight
    return moment if since_midnight >= day else moment + max(0, round((near - moment) / day)) * day


def time_spellings(text: str) -> set[str]:
    """The names that a category may have for this time of day, before or after midnight.

    Those stored by earlier releases begin with a date in 1970.
    """
    day, time = dated.groups() if (dated := _is_on_the_first_days(text.strip())) else (None, text.strip())
    (seconds,) = clocks_in(pa.array([time or "0:00"])).seconds
    if not seconds >= 0 or not (day or time):
        return set()
    moments = [EPOCH + timedelta(days, seconds) for days in ([int(day) - 1] if day else [0, 1])]
    return {spelt(moment) for moment in moments for spelt in (hours_text, moment_text)}


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND
