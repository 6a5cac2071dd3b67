"""A column of times with no dates: the time of day in a log, or a duration."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import matches
from analyses.tables.cells.dates import DAY, TIMESTAMP, clock_seconds, in_range, microseconds
from analyses.tables.table import Column, ColumnInfo, Kind
from analyses.text.notices import Note

_DURATION = re.compile(r"elapsed|duration|lap|pace|split|finish|length|run|mm:ss", re.IGNORECASE)
_HOUR = 3_600
_DAY = 24 * _HOUR


def read_clocks(name: str, cells: pa.Array, previous: Column | None) -> tuple[ColumnInfo, pa.Array]:
    seconds = clock_seconds(cells)
    known = ~np.isnan(seconds)
    if known.any() and seconds[known].max() <= _DAY and not _DURATION.search(name):
        steps = np.diff(seconds[known], prepend=seconds[known][0])
        past_midnight = steps < -_DAY / 2
        is_log = bool(((steps >= 0) | past_midnight).all())
        if previous and _holds_whole_days(previous) and (is_log or re.fullmatch(r"(?i)time|zeit|heure|hora", name)):
            moments = in_range(pc.add(previous.values.cast(pa.int64()), microseconds(seconds)).cast(TIMESTAMP))
            notes = (Note("date_and_time", "Each time is joined to the date in the column before it."),)
            return replace(previous.info, name=name, unit=None, notes=notes), moments
        padded = matches(cells, r"^\d\d").sum() >= known.sum()
        if matches(cells, "[Mm]").any() or (is_log and seconds[known][0] >= (1 if padded else 6) * _HOUR):
            seconds[known] += _DAY * np.cumsum(past_midnight) * is_log
            message = "These times of day have no date, so they are counted from midnight on 1 January 1970."
            info = ColumnInfo(name, Kind.DATE, notes=(Note("time_of_day", message),))
            return info, in_range(microseconds(seconds).cast(TIMESTAMP))
    if matches(cells, ":.*:").any():
        # Beside 1:02:03, 59:30 is minutes and seconds.
        seconds = np.where(matches(cells, ":.*:"), seconds, np.round(seconds / 60, 6))
        note, unit = Note("duration", "Hours, minutes and seconds are read as seconds: 1:02:03 is 3723."), "s"
    else:
        seconds /= _HOUR
        note, unit = Note("duration", "The part after the colon is read as sixtieths: 3:45 is 3.75."), None
    return ColumnInfo(name, Kind.NUMBER, unit, (note,)), pa.array(seconds, mask=~known)


def _holds_whole_days(column: Column) -> bool:
    if column.info.kind is not Kind.DATE:
        return False
    return not (column.values.drop_null().cast(pa.int64()).to_numpy() % DAY).any()
