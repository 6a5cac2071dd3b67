"""A table's column as numbers that a model can use."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, typed_decimals
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.result import Variable
from analyses.fitting.selection import numbers_in
from analyses.fitting.transforms import transformed
from analyses.model.spec import MAX_TERMS, ModelSpec
from analyses.tables.table import Column, Kind
from analyses.tables.typed import EPOCH, MICROSECOND, MICROSECONDS_A_DAY, microseconds, moment_text, number_readings
from analyses.text.digits import number_text
from analyses.text.notices import Refusal
from analyses.text.wording import listed_in_quotes

_SMALLEST_UNIT = 1e-300


@dataclass(frozen=True)
class Series:
    """Values on the fitted scale, both as doubles and exactly."""

    floats: NDArray[Any]
    known_exactly: Decimals | None = None

    @cached_property
    def exact(self) -> Decimals:
        return self.known_exactly or typed_decimals(self.floats)

    def centred(self, centre: Fraction) -> Floats:
        """Subtracts before rounding, since as a double 1700000000.001 has lost the digits that tell rows apart."""
        exact = self.exact
        if not centre or exact.shifts is not None or exact.unit < _SMALLEST_UNIT:
            differences = self.floats - float(centre)
            near = np.abs(differences) < abs(float(centre)) / 1000
            if abs(centre) > _SMALLEST_UNIT * 1e20 and near.any():  # Values so alike fit in 64 bits.
                differences[near] = Series(self.floats[near]).centred(centre)
            return differences
        whole = round(centre / exact.unit)
        differences = (exact.digits - whole) - float(centre / exact.unit - whole)
        differences *= float(exact.unit)
        return differences


@dataclass(frozen=True)
class Observed:
    variable: Variable
    original: Floats  # days for a date; for a category a level's index, or NaN for a level that it does not have
    series: Series  # NaN where the transform does not exist

    def indicator(self, level: int) -> Series:
        flags = (self.original == level).view(np.int8)  # a byte a row, since there may be fifty of these
        return Series(flags, Decimals(flags))


def cells_at(column: Column, positions: Positions) -> pa.Array:
    return column.values if len(positions) == len(column.values) else column.values.take(positions)


def observe(column: Column, positions: Positions, spec: ModelSpec) -> Observed:
    """The column over the rows used, which fix its levels, its origin and its range."""
    info, cells = column.info, cells_at(column, positions)
    if info.kind is Kind.TEXT or info.name in spec.categorical:
        variable = Variable(info.name, "category", info.unit, levels=_levels(info.name, cells, spec))
    elif info.kind is Kind.DATE:
        earliest = EPOCH + int(numbers_in(cells).min()) * MICROSECOND
        variable = Variable(info.name, "date", origin=earliest.isoformat().removesuffix("T00:00:00"))
    else:
        variable = Variable(
            info.name, "number", info.unit, spec.y_transform if info.name == spec.y else spec.x_transform
        )
    observed = observe_as(variable, cells)
    values = observed.original
    low, high = float(values.min()), float(values.max())
    with np.errstate(all="ignore"):
        mean = float(np.clip(values.mean(), low, high))
    return replace(observed, variable=replace(variable, low=low, high=high, mean=mean))


def observe_as(variable: Variable, cells: pa.Array) -> Observed:
    if variable.kind == "category":
        coded = pc.dictionary_encode(cells)
        index = {level: float(position) for position, level in enumerate(variable.levels)}
        positions = np.array([index.get(_level_name(value), np.nan) for value in coded.dictionary.to_pylist()])
        values = positions[coded.indices.to_numpy()]
        return Observed(variable, values, Series(values))
    if variable.kind == "date":
        elapsed = numbers_in(cells) - microseconds(variable.origin_moment)
        step = int(np.gcd.reduce(elapsed)) or 1
        days = elapsed / MICROSECONDS_A_DAY
        return Observed(variable, days, Series(days, Decimals(elapsed // step, Fraction(step, MICROSECONDS_A_DAY))))
    values = numbers_in(cells)
    return Observed(variable, values, Series(transformed(variable.transform, values)))


def level_index(levels: tuple[str, ...], text: str) -> int | None:
    """The level as typed; failing that, the only one that differs just in case, spaces or a number's spelling."""
    if text in levels:
        return levels.index(text)
    spellings = {text.strip().casefold(), *map(number_text, number_readings(text))}
    matches = [position for position, level in enumerate(levels) if level.strip().casefold() in spellings]
    return matches[0] if len(matches) == 1 else None


def no_such_level(name: str, levels: tuple[str, ...], text: str) -> str:
    return f"“{name}” has no category “{text}” in the rows used. It has {listed_in_quotes(levels)}."


def _level_name(value: str | float | datetime) -> str:
    if isinstance(value, str):
        return value
    return moment_text(value) if isinstance(value, datetime) else number_text(value)


def _alphabetical(level: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", level).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), level


def _levels(name: str, cells: pa.Array, spec: ModelSpec) -> tuple[str, ...]:
    distinct = pc.unique(cells)
    if len(distinct) > MAX_TERMS + 1:
        raise Refusal(
            "too_many_terms",
            f"“{name}” has {len(distinct):,} different values. As categories each needs a term of its own, and a model "
            f"can have {MAX_TERMS}. Choose another column, or keep a few of its categories with a filter.",
            field="x",
            options=(refusals.undo("categorical"),) if name in spec.categorical else (),
        )
    ordered = sorted(distinct.to_pylist(), key=_alphabetical if cells.type == pa.string() else None)
    levels = tuple(dict.fromkeys(map(_level_name, ordered)))
    chosen = dict(spec.baselines).get(name, levels[0])
    baseline = level_index(levels, chosen)
    if baseline is None:
        raise refusals.bad_option("baseline", no_such_level(name, levels, chosen))
    return (levels[baseline], *levels[:baseline], *levels[baseline + 1 :])
