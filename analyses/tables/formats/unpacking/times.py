"""Times that pass 24 hours or go below 0. calamine makes them dates in 1900, or times of day without their sign."""

import re
from datetime import date, datetime, time, timedelta
from operator import itemgetter

from .sheet import Place, Rows, filled

_EPOCH = datetime(1899, 12, 30)
_LAST_EARLY_YEAR = 1904  # when a Macintosh workbook's days begin
_LONGEST_DAYS = 366
_LONGEST_DAYS_WITHOUT_A_TIME = 60
_typed_duration = re.compile(r"\s*(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*").fullmatch


def columns_in_doubt(rows: Rows) -> list[int]:
    """Those with a cell that may not be the time or the date that it seems."""
    found, rows = [], filled(rows)
    for column in range(len(rows[0]) if rows else 0):
        kinds = set(map(type, map(itemgetter(column), rows)))
        if kinds & {time, timedelta} or (kinds & {date, datetime} and _has_early_date(rows, column)):
            found.append(column)
    return found


def _has_early_date(rows: Rows, column: int) -> bool:
    return any(isinstance(row[column], date) and row[column].year <= _LAST_EARLY_YEAR for row in rows)


def restore_times(rows: Rows, column: int, serials: dict[Place, float]) -> None:
    """If one of its times is a duration, all are. `serials` has the stored numbers that are not from 0 up to 1."""
    timed = {at: row[column] for at, row in enumerate(rows) if isinstance(row[column], date | time | timedelta)}
    days = {at: serials[at, column] for at in timed if (at, column) in serials}
    longest = _LONGEST_DAYS if time in map(type, timed.values()) else _LONGEST_DAYS_WITHOUT_A_TIME
    has_hours = any(
        isinstance(cell, datetime) or (isinstance(cell, time) and cell != time()) for cell in timed.values()
    )
    runs_over = bool(days) and has_hours and max(map(abs, days.values())) <= longest
    if runs_over:
        for at, serial in days.items():
            rows[at][column] = timedelta(milliseconds=round(serial * 86_400_000))
    elif timedelta not in map(type, timed.values()):
        for at, serial in days.items():
            if _EPOCH.toordinal() > -serial > 0:  # LibreOffice counts back from 1900.
                rows[at][column] = _EPOCH + timedelta(milliseconds=round(serial * 86_400_000))
        return
    elif 2 * sum(isinstance(cell, date) for cell in timed.values()) > len(timed):
        return
    for row in rows:
        row[column] = _as_duration(row[column])


def _as_duration(cell: object) -> object:
    if isinstance(cell, time):
        return datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, str) and (typed := _typed_duration(cell)):
        sign, hours, minutes, seconds = typed.groups("0")
        return timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds)) * (-1 if sign else 1)
    return cell
