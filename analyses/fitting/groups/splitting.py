"""Which rows each group has, and the ordinary model that is fitted to them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.fitting import refusals
from analyses.fitting.arrays import Positions
from analyses.fitting.result import Variable
from analyses.fitting.selection import Selection, numbers_in, select_rows
from analyses.fitting.variables import earliest_of, levels_in, observe_as
from analyses.model.grouping import MAX_GROUPS, one_y, require_groupable, y_columns
from analyses.model.refusals import bad_option
from analyses.model.spec import Filter, ModelSpec
from analyses.tables.table import Column, ColumnInfo, Kind, Table
from analyses.text.wording import shortened

_CODES = ""  # No column of a user's has this name.


@dataclass(frozen=True)
class Together:
    """Every group's rows as one ungrouped model."""

    table: Table
    spec: ModelSpec
    codes: Positions  # for each row of the table, its group's position


@dataclass(frozen=True)
class Split:
    table: Table  # with `by`, it has a further column: the position of each row's group
    spec: ModelSpec
    variable: Variable  # its levels name the groups
    models: tuple[ModelSpec, ...]  # a group each
    selection: Selection

    @cached_property
    def together(self) -> Together:
        if self.spec.by is not None:
            spec = replace(self.models[0], filters=(*self.spec.filters, Filter(_CODES, low="0")))
            return Together(self.table, spec, numbers_in(self.table[_CODES].values).astype(np.int64))
        used = [select_rows(self.table, model).used for model in self.models]
        # Several y are put together only where their error bars do not weight the fit.
        spec = replace(self.models[0], filters=(), exclusions=(), missing_codes=(), uncertainties=())
        sources = dict.fromkeys(spec.columns) | {y_columns(self.spec)[0]: y_columns(self.spec)}
        columns = (
            _stacked([self.table[each] for each in others or [name] * len(used)], used)
            for name, others in sources.items()
        )
        codes = np.repeat(np.arange(len(used)), list(map(len, used)))
        return Together(Table(tuple(columns), self.table.reading), spec, codes)


def split(table: Table, spec: ModelSpec) -> Split:
    require_groupable(table, spec)
    selection, plain = select_rows(table, spec), spec.of_one_group
    if spec.by is None:
        names = y_columns(spec)
        models = [one_y(plain, name) for name in names]
        variable = Variable(_heading_for_columns(spec), "category", high=len(names) - 1, levels=names)
    else:
        if len(selection.used) < 2:
            raise refusals.too_few_rows(spec, len(selection.used), 4, selection.left_out(0))
        variable = _variable_of(table[spec.by], selection.used)
        table = replace(table, columns=(*table.columns, _codes(variable, table[spec.by])))
        own_rows = (Filter(_CODES, levels=(str(position),)) for position in range(len(variable.levels)))
        models = [replace(plain, filters=(*spec.filters, kept)) for kept in own_rows]
    origins = _origins(table, spec, selection, models)
    return Split(table, spec, variable, tuple(replace(model, origins=origins) for model in models), selection)


def _heading_for_columns(spec: ModelSpec) -> str:
    heading = "Column"
    while heading in spec.columns:
        heading += "_"
    return heading


def _variable_of(column: Column, used: Positions) -> Variable:
    name = column.info.name
    distinct = pc.unique(column.values if len(used) == len(column.values) else column.values.take(used))
    if len(distinct) > MAX_GROUPS:
        message = (
            f"“{shortened(name)}” has {len(distinct):,} different values, and there can be {MAX_GROUPS} groups. "
            "Choose another column, or keep some of its values with a filter."
        )
        raise bad_option("by", message)
    levels = levels_in(distinct, column.info.unit)
    if len(levels) == 1:
        raise bad_option("by", f"“{shortened(name)}” is the same in every row used, so there is only one group.")
    unit = column.info.unit if column.info.kind is Kind.DATE else None
    return Variable(name, "category", unit, high=len(levels) - 1, levels=levels)


def _codes(variable: Variable, column: Column) -> Column:
    """Each row's group, or −1. Numbers are many times quicker to filter by than text."""
    cells, codes = column.values, np.full(len(column.values), -1.0)
    present = cells.is_valid().to_numpy(zero_copy_only=False) if cells.null_count else slice(None)
    codes[present] = np.nan_to_num(observe_as(variable, cells.drop_null()).original, nan=-1)
    return Column(ColumnInfo(_CODES, Kind.NUMBER), pa.array(codes))


def _origins(
    table: Table, spec: ModelSpec, selection: Selection, models: list[ModelSpec]
) -> tuple[tuple[str, str], ...]:
    """Every group counts days from the same date, or their intercepts could not be compared."""
    dates = [name for name in spec.modelled_columns if table[name].info.kind is Kind.DATE]
    if not dates:
        return ()
    used = selection.used if spec.by else np.concatenate([select_rows(table, model).used for model in models])
    return tuple((name, earliest_of(table[name].values.take(used))) for name in dates if len(used))


def _stacked(columns: list[Column], used: list[Positions]) -> Column:
    """One above another, under the first one's name."""
    values = (column.values.take(rows) for column, rows in zip(columns, used, strict=True))
    return Column(columns[0].info, pa.concat_arrays(list(values)))
