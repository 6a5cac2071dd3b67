"""One number or date, typed into a form: an x to predict at, or the end of a range."""

import re
from datetime import datetime, timedelta

import pyarrow as pa

from analyses.tables.cells.dates import read_dates
from analyses.tables.cells.numerals import typed_readings
from analyses.text.digits import number_text
from analyses.text.notices import Refusal

EPOCH = datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)
MICROSECONDS_A_DAY = 86_400 * 10**6

_is_plain = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?").fullmatch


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


def _moment_readings(text: str) -> list[datetime]:
    dates = read_dates(pa.array([text]))
    return sorted({dates.readings[order][0].as_py() for order in dates.orders} - {None})


def moment_text(moment: datetime) -> str:
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND
