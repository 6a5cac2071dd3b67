"""A table's column as numbers that a model can use."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.by_hand.decimals import Decimals
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.result import Variable
from analyses.fitting.selection import numbers_in
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import Tree
from analyses.model.refusals import bad_option, undoing
from analyses.model.spec import MAX_TERMS, ModelSpec
from analyses.tables import TIME_OF_DAY
from analyses.tables.headings import name_and_unit, without_unit
from analyses.tables.stored import EPOCH, hours_text, moment_text
from analyses.tables.table import Column, ColumnInfo, Kind
from analyses.tables.typed import MICROSECOND, MICROSECONDS_A_DAY, microseconds, number_readings, time_spellings
from analyses.text.digits import number_text
from analyses.text.notices import Refusal
from analyses.text.wording import listed_in_quotes


@dataclass(frozen=True)
class Observed:
    variable: Variable
    series: Series  # days for a date; for a category a level's index, or NaN for a level that it does not have

    @property
    def original(self) -> Floats:
        return self.series.floats

    def with_transform(self, transform: Tree | None) -> "Observed":
        return self if transform is None else replace(self, variable=replace(self.variable, transform=transform))


def indicator(levels: Series, level: int) -> Series:
    """1 in the rows of one level, and 0 in the rest."""
    flags = (levels.floats == level).view(np.int8)  # a byte a row, since there may be fifty of these
    return Series(flags, Decimals(flags))


def cells_at(column: Column, positions: Positions) -> pa.Array:
    return column.values if len(positions) == len(column.values) else column.values.take(positions)


def observe(column: Column, positions: Positions, spec: ModelSpec) -> Observed:
    """The column over the rows used, which fix its levels, its origin and its range."""
    info, cells = column.info, cells_at(column, positions)
    if spec.kind_of(info) is Kind.TEXT:
        variable = Variable(info.name, "category", info.unit, levels=_levels(info, cells, spec))
    elif info.kind is Kind.DATE:
        origin = dict(spec.origins).get(info.name) or earliest_of(cells)
        variable = Variable(info.name, "date", info.unit, origin=origin)
    else:
        variable = _with_unit_apart(Variable(info.name, "number", info.unit), spec)
    return with_range(observe_as(variable, cells))


def earliest_of(dates: pa.Array) -> str:
    return (EPOCH + int(numbers_in(dates).min()) * MICROSECOND).isoformat().removesuffix("T00:00:00")


def _with_unit_apart(variable: Variable, spec: ModelSpec) -> Variable:
    """Takes the unit out of a name that carries it, unless only that tells two columns apart, as with °C and °F."""
    parts = name_and_unit(variable.name)
    if parts is None:
        return variable
    others = [without_unit(name) for name in spec.modelled_columns if name != variable.name]
    return replace(variable, unit=parts[1], symbol="" if parts[0] in others else parts[0])


def with_range(observed: Observed) -> Observed:
    values = observed.original
    low, high = float(values.min()), float(values.max())
    with np.errstate(all="ignore"):
        mean = float(np.clip(values.mean(), low, high))
    return replace(observed, variable=replace(observed.variable, low=low, high=high, mean=mean))


def observe_as(variable: Variable, cells: pa.Array) -> Observed:
    if variable.kind == "category":
        coded = pc.dictionary_encode(cells)
        index = {level: float(position) for position, level in enumerate(variable.levels)}
        # Earlier releases named a time of day by its date in 1970.
        unit = None if variable.levels[0].startswith("1970-") else variable.unit
        positions = np.array([index.get(_level_name(value, unit), np.nan) for value in coded.dictionary.to_pylist()])
        values = positions[coded.indices.to_numpy()]
        return Observed(variable, Series(values))
    if variable.kind == "date":
        elapsed = numbers_in(cells) - microseconds(variable.origin_moment)
        step = int(np.gcd.reduce(elapsed)) or 1
        days = elapsed / MICROSECONDS_A_DAY
        return Observed(variable, Series(days, Decimals(elapsed // step, Fraction(step, MICROSECONDS_A_DAY))))
    return Observed(variable, Series(numbers_in(cells)))


def level_index(levels: tuple[str, ...], text: str) -> int | None:
    """The level as typed; failing that, the only one that differs just in case, spaces or how a value is spelt."""
    if text in levels:
        return levels.index(text)
    spellings = {text.strip().casefold(), *map(number_text, number_readings(text))}
    if any(":" in level for level in levels):
        spellings |= time_spellings(text)
    matches = [position for position, level in enumerate(levels) if level.strip().casefold() in spellings]
    return matches[0] if len(matches) == 1 else None


def no_such_level(name: str, levels: tuple[str, ...], text: str) -> str:
    return f"“{name}” has no category “{text}” in the rows used. It has {listed_in_quotes(levels)}."


def _level_name(value: str | float | datetime, unit: str | None) -> str:
    if isinstance(value, datetime):
        return hours_text(value) if unit == TIME_OF_DAY else moment_text(value)
    return value if isinstance(value, str) else number_text(value)


def _alphabetical(level: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", level).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), level


def levels_in(distinct: pa.Array, unit: str | None) -> tuple[str, ...]:
    """The values' names, in order."""
    ordered = sorted(distinct.to_pylist(), key=_alphabetical if distinct.type == pa.string() else None)
    return tuple(dict.fromkeys(_level_name(value, unit) for value in ordered))


def _levels(info: ColumnInfo, cells: pa.Array, spec: ModelSpec) -> tuple[str, ...]:
    name, distinct = info.name, pc.unique(cells)
    if len(distinct) > MAX_TERMS + 1:
        raise Refusal(
            "too_many_terms",
            f"“{name}” has {len(distinct):,} different values. As categories each needs a term of its own, and a model "
            f"can have {MAX_TERMS}. Choose another column, or keep a few of its categories with a filter.",
            field="x",
            options=undoing("categorical") if name in spec.categorical else (),
        )
    levels = levels_in(distinct, info.unit)
    chosen = dict(spec.baselines).get(name, levels[0])
    baseline = level_index(levels, chosen)
    if baseline is None:
        raise bad_option("baseline", no_such_level(name, levels, chosen))
    return (levels[baseline], *levels[:baseline], *levels[baseline + 1 :])
