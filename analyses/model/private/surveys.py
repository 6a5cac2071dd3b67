"""What a survey platform records beside the answers: when, for how long, and how far each person got."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from analyses.model.private.samples import ColumnSample, paired
from analyses.tables.table import Kind

_FIRST_COLUMNS = 6
# No other table has these names.
_OF_A_PLATFORM = re.compile(
    r"^((response|respondent|collector|submission|network) id|ip address|ipaddr(ess)?|recorded date|duration in seconds"
    r"|distribution channel|user language|submitdate|lastpage|startlanguage|submission time|submitted at"
    r"|completion time|redcap .*|q recaptcha score)$"
)
# These are the platform's beside one of those.
_BESIDE_THEM = re.compile(
    r"^((start|end|submit|last modified)( ?date| time)?( utc)?|timestamp|datestamp|status|response type|progress"
    r"|finished|seed|index|duration|time taken|interviewtime|.* (first click|last click|page submit|click count))$"
)
_QUESTION = re.compile(r"[?¿؟？]")
_STAMP = re.compile(
    r"^(timestamp|zeitstempel|horodateur|marca temporal|carimbo de data hora|informazioni cronologiche|tijdstempel"
    r"|отметка времени|タイムスタンプ|时间戳记)$"
)


def platform_columns(table: Sequence[ColumnSample], private: Collection[str]) -> Iterator[str]:
    """`private` are the columns already found to be so for another reason."""
    own = [each.name for each in table if _OF_A_PLATFORM.match(each.words)]
    beside = [each.name for each in table if _BESIDE_THEM.match(each.words)]
    if own and len(own) + len(beside) > 1:
        yield from (*own, *beside)
    yield from _leading_record(table, private)
    if stamp := next((each for each in table[:2] if _is_sent_at(each, table)), None):
        yield stamp.name


def _leading_record(table: Sequence[ColumnSample], private: Collection[str]) -> Iterator[str]:
    """In any language: the times at which each row began and ended, and the bookkeeping up to the first answer."""
    for place, (start, end) in enumerate(pairwise(table[:_FIRST_COLUMNS])):
        if not (start.has_times and end.has_times):
            continue
        seconds = np.abs(np.subtract(*paired(end, start)))
        # A meter's intervals are all alike.
        if len(seconds) < 2 or not np.ptp(seconds):
            continue
        yield from (each.name for each in table[: place + 2])
        for each in table[place + 2 :]:
            if not (each.name in private or _is_bookkeeping(each, seconds)):
                break
            yield each.name
        yield from (each.name for each in table if _is_duration(each, seconds))
        return


def _is_bookkeeping(column: ColumnSample, seconds: np.ndarray) -> bool:
    if column.kind is not Kind.NUMBER or column.distinct < 2:
        return True
    values = column.values
    progress = values.min() >= 0 and values.max() == 100 and (values == 100).mean() >= 0.5
    # A status is 0 but for the odd preview or spam, and "finished" is 0 or 1.
    flag = column.is_whole and ((values == 0).mean() > 0.6 or np.isin(values, (0, 1)).all())
    return bool(progress or flag) or _is_duration(column, seconds)


def _is_duration(column: ColumnSample, seconds: np.ndarray) -> bool:
    """To within the minute that a spreadsheet rounds the times to, where it has."""
    if column.kind is not Kind.NUMBER or len(column.values) != len(seconds):
        return False
    slack = 2 if (seconds % 60).any() else 60
    return bool((np.abs(column.values - seconds) < np.minimum(slack, seconds / 2 + 2)).mean() > 0.8)


def _is_sent_at(column: ColumnSample, table: Sequence[ColumnSample]) -> bool:
    """A form's answers come in at any time and are round. A logger's come evenly, or have decimals."""
    if not column.has_times or len(column.values) < 3:
        return False
    asks, stamped = any(_QUESTION.search(each.name) for each in table), bool(_STAMP.match(column.words))
    steps = np.abs(np.diff(column.values))
    uneven = (np.abs(steps - np.median(steps)) > np.median(steps) / 10).mean() >= 0.5
    if asks:
        return stamped or bool(uneven)
    answers = [each for each in table if each.kind is Kind.NUMBER]
    if len(table) < 3:
        return False
    if any((each.values * 2 % 1).any() for each in answers):
        return stamped and bool(uneven)
    return bool(
        (uneven and (stamped or (column.values % 60).any())) or (stamped and steps.max() > 3 * np.median(steps))
    )
