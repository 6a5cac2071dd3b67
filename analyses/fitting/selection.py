"""Which rows a model uses, and why each of the others is left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analyses.fitting.arrays import Mask, Positions
from analyses.fitting.result import LeftOut
from analyses.model.refusals import undoing
from analyses.model.spec import Exclusion, Filter, ModelSpec
from analyses.tables import TIME_OF_DAY
from analyses.tables.stored import EPOCH
from analyses.tables.table import Column, Kind, Table
from analyses.tables.typed import MICROSECONDS_A_DAY, microseconds, typed_moment, typed_number, typed_time
from analyses.text.digits import count, number_text
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

LEFT_OUT_ROWS_KEPT = 100

_Reason = tuple[str, str | None, str]  # as in LeftOut: code, column, reason


@dataclass(frozen=True)
class Selection:
    used: Positions
    excluded: Positions  # left out by the user, and for no other reason
    groups: tuple[tuple[_Reason, Positions], ...]
    reasons_given: tuple[str, ...]  # for the first groups, which are those left out by hand

    def left_out(self, most_rows: int) -> tuple[LeftOut, ...]:
        return tuple(
            LeftOut(*reason, len(positions), tuple((positions[:most_rows] + 1).tolist()), given)
            for (reason, positions), given in zip(self.groups, chain(self.reasons_given, repeat("")), strict=False)
        )


def kept_by_filters(table: Table, spec: ModelSpec) -> Mask:
    """The only rows that a viewer may get. A blank cell passes no filter. `table` needs just the filters' columns."""
    passes = np.ones(table.row_count, bool)
    for kept in spec.filters:
        column = table[kept.column]
        passes &= _passes(column, kept) & _mask(column.values.is_valid())
    return passes


def select_rows(table: Table, spec: ModelSpec) -> Selection:
    excluded = _excluded(table, spec)
    usable, unclaimed = np.ones(table.row_count, bool), ~excluded
    exclusions = [exclusion for exclusion in spec.exclusions if exclusion.rows]
    groups = [(_by_hand(exclusion), np.sort(exclusion.rows) - 1) for exclusion in exclusions]
    for reason, unusable in _unusable(table, spec):
        groups.append((reason, np.flatnonzero(unusable & unclaimed)))
        usable &= ~unusable
        unclaimed &= usable
    return Selection(
        used=np.flatnonzero(unclaimed),
        excluded=np.flatnonzero(excluded & usable),
        groups=tuple(group for group in groups if len(group[1])),
        reasons_given=tuple(exclusion.reason for exclusion in exclusions),
    )


def _by_hand(exclusion: Exclusion) -> _Reason:
    return "excluded", None, f"{'it was' if len(exclusion.rows) == 1 else 'they were'} excluded by hand"


def numbers_in(values: pa.Array) -> NDArray[Any]:
    """Doubles, or for dates whole microseconds since 1970. A null gives 0."""
    numbers = values.cast(pa.int64()) if pa.types.is_timestamp(values.type) else values
    return (numbers.fill_null(0) if numbers.null_count else numbers).to_numpy()


def _mask(flags: pa.Array) -> Mask:
    return flags.to_numpy(zero_copy_only=False)


def _excluded(table: Table, spec: ModelSpec) -> Mask:
    for row in spec.exclude:
        if not 1 <= row <= table.row_count:
            raise Refusal(
                "no_such_row",
                f"Row {row} cannot be excluded: the data has {count(table.row_count, 'row')}, numbered from 1.",
                field="exclude",
                options=undoing("exclude"),
            )
    excluded = np.zeros(table.row_count, bool)
    excluded[np.array(spec.exclude, np.int64) - 1] = True
    return excluded


def _unusable(table: Table, spec: ModelSpec) -> Iterator[tuple[_Reason, Mask]]:
    """Each reason with every row that it applies to, in the order in which reasons take precedence."""
    for kept in spec.filters:
        column = table[kept.column]
        failing = "not one of the chosen values" if kept.levels else "outside the chosen range"
        reason = f"{shortened(kept.column)} is {failing}"
        yield ("filtered", kept.column, reason), ~_passes(column, kept) & _mask(column.values.is_valid())
    for name in spec.needed_columns:
        column = table[name]
        if column.values.null_count:
            if column.unread is not None:
                expected = "date" if column.info.kind is Kind.DATE else "number"
                yield (
                    ("unread", name, f"{shortened(name)} could not be read as a {expected}"),
                    _mask(column.unread.is_valid()),
                )
            yield ("blank", name, f"{shortened(name)} has no value"), _mask(column.values.is_null())
    for name, code in spec.missing_codes:
        if table[name].info.kind is not Kind.NUMBER:
            raise Refusal(
                "bad_option", f"“{name}” is not a number column, so it can have no missing-value code.", field="missing"
            )
        reason = f"{shortened(name)} is {number_text(code)}, which was marked as a missing value"
        yield ("missing_code", name, reason), numbers_in(table[name].values) == code
    if spec.weight_column:
        name = spec.weight_column
        yield ("zero_weight", name, f"the weight, {shortened(name)}, is 0"), numbers_in(table[name].values) == 0


def _passes(column: Column, kept: Filter) -> Mask:
    if column.info.kind is Kind.TEXT:
        if not kept.levels:
            raise Refusal(
                "bad_option", f"“{kept.column}” holds text, so filter it by category, not by range.", field="filter"
            )
        return _mask(pc.is_in(column.values, pa.array(kept.levels, column.values.type)))
    values = numbers_in(column.values)
    passes = np.zeros(len(values), bool)
    ranges: list[tuple[str | None, str | None]] = [(level, level) for level in kept.levels] or [(kept.low, kept.high)]
    for low_text, high_text in ranges:
        low = -np.inf if low_text is None else _span(column, low_text)[0]
        high = np.inf if high_text is None else _span(column, high_text)[1]
        if low > high:
            message = f"The range of “{kept.column}” runs backwards, from {low_text} to {high_text}. Swap its ends."
            raise Refusal("bad_option", message, field="filter")
        passes |= (values >= low) & (values <= high)
    return passes


def _span(column: Column, text: str) -> tuple[float, float]:
    """The first and last value that a typed one stands for: a date without a time is the whole day."""
    if column.info.kind is Kind.NUMBER:
        number = typed_number(text, column.info.name, "filter")
        return number, number
    if column.info.unit == TIME_OF_DAY and "-" not in text:
        first, last = (end.as_py() or EPOCH for end in pc.min_max(column.values).values())
        moment = microseconds(typed_time(text, column.info.name, "filter", near=first + (last - first) / 2))
        return moment, moment
    start = microseconds(typed_moment(text, column.info.name, "filter"))
    return start, start if ":" in text else start + MICROSECONDS_A_DAY - 1
