"""The rows of an analysis as CSV: those that it used, and those that it left out."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.fitting import fitted_rows, select_rows
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.result import Fit, LeftOut
from analyses.fitting.selection import numbers_in
from analyses.model.expressions.tree import names_in
from analyses.model.expressions.values import floats_of
from analyses.model.grouping import as_one_y
from analyses.model.scales import restored
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty import Uncertainty, sensitivities
from analyses.report.exports.spreadsheet import csv_parts
from analyses.tables import TIME_OF_DAY, Column, Kind, Table
from analyses.tables.typed import MICROSECONDS_A_DAY
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

_WORDS_BYTES = 2 * 2**20
_BRIEF_NAME = 20


def used_columns(table: Table, fit: Fit, rows: FittedRows) -> dict[str, pa.Array]:
    """The used cells of the used rows. Several y are stacked under the first one's name, beside which each is."""
    positions, spec = pa.array(rows.rows - 1), as_one_y(fit.spec)
    columns = {name: as_written(table[name], positions) for name in spec.needed_columns}
    reaching = (each for tree in spec.weighed for each in sensitivities(tree, spec.uncertainties))
    columns |= _margins(table, spec, reaching, positions)
    if fit.spec.also_y and fit.grouping:
        first, codes = fit.grouping.levels[0], rows.x[-1].astype(int)
        columns |= {first: pa.array(rows.y), fit.grouping.name: pa.array(fit.grouping.levels).take(codes)}
        if spec.errors_are_known:
            sigmas = np.array([_sigma_of(table, fit.spec, name) for name in fit.grouping.levels])
            columns[margin_heading(spec, first)] = pa.array(sigmas[codes, rows.rows - 1])
    return columns


def _sigma_of(table: Table, spec: ModelSpec, name: str) -> Floats:
    """A column's standard uncertainty in every row."""
    given = next((each for each in spec.uncertainties if each.of == name), None)
    if given is None:
        raise Refusal("no_export", f"To export several y, give the uncertainty of “{shortened(name)}” itself.")
    if given.sigma is None:
        return numbers_in(table[name].uncertainties)
    columns = {each: numbers_in(table[each].values) for each in names_in(given.sigma)}
    return np.broadcast_to(floats_of(given.sigma, columns), table.row_count)


def margin_heading(spec: ModelSpec, name: str) -> str:
    """That of the column into which the uncertainties of a column's ± cells are split."""
    return unlike(spec.columns, f"{name} uncertainty")


def _margins(table: Table, spec: ModelSpec, uncertainties: Iterable[Uncertainty], at: pa.Array) -> dict[str, pa.Array]:
    cells = {str(each.of): table[str(each.of)].uncertainties for each in uncertainties if each.size is None}
    return {margin_heading(spec, name): sizes.take(at) for name, sizes in cells.items() if sizes is not None}


def _only_drawn(table: Table, spec: ModelSpec, rows: FittedRows, used: Collection[str]) -> dict[str, pa.Array]:
    """The uncertainties that the fit did not need. They may have blanks, so they follow all that a script reads."""
    if not spec.uncertainties:
        return {}
    positions = pa.array(rows.rows - 1)
    sizes = {name: table[name].values.take(positions) for name in spec.columns if name not in spec.needed_columns}
    sizes |= _margins(table, spec, spec.uncertainties, positions)
    return {name: cells for name, cells in sizes.items() if name not in used}


def as_written(column: Column, positions: pa.Array | None = None) -> pa.Array:
    """A column's cells, or some of them, as a file should show them."""
    cells = column.values if positions is None else column.values.take(positions)
    if column.info.kind is Kind.DATE and column.info.unit == TIME_OF_DAY:
        return clock_texts(cells)
    return _no_finer_than_needed(cells)


def clock_texts(moments: pa.Array) -> pa.Array:
    """Times of day as 22:30:00. The hours go on past 24, so that the small hours stay after the evening."""
    microseconds = moments.cast(pa.int64())
    signs, sizes = pc.if_else(pc.less(microseconds, 0), "-", ""), pc.abs(microseconds)
    hours = pc.utf8_lpad(pc.divide(sizes, MICROSECONDS_A_DAY // 24).cast(pa.string()), 2, "0")
    has_fractions = not pc.floor_temporal(moments, unit="second").equals(moments)
    clocks = sizes.cast(moments.type).cast(pa.time64("us") if has_fractions else pa.time32("s")).cast(pa.string())
    return pc.binary_join_element_wise(signs, hours, pc.utf8_slice_codeunits(clocks, 2), "")


def _no_finer_than_needed(cells: pa.Array) -> pa.Array:
    """Dates at the coarsest unit that holds them, so that a whole day is written without its 00:00:00."""
    if pa.types.is_timestamp(cells.type):
        for unit, coarser in (("day", pa.date32()), ("second", pa.timestamp("s"))):
            if pc.floor_temporal(cells, unit=unit).equals(cells):
                return cells.cast(coarser)
    return cells


def unlike(names: Collection[str], heading: str) -> str:
    """A heading unlike these names. The user's own columns keep their names, so ours give way."""
    taken = {name.casefold() for name in names}
    while heading.casefold() in taken:
        heading += "_"
    return heading


def data_csv(table: Table, fit: Fit) -> Iterator[bytes]:
    """The row number, the used columns, then what the fit adds. The scripts read these by position."""
    rows, y = fitted_rows(table, fit), fit.response
    used = used_columns(table, fit, rows)
    if fit.spec.also_y and fit.grouping:  # The first y's name would mislead.
        value = unlike(used, "value")
        first = fit.grouping.levels[0]
        renamed = {first: value, margin_heading(as_one_y(fit.spec), first): unlike(used, f"{value} uncertainty")}
        used = {renamed.get(name, name): cells for name, cells in used.items()}
    used |= _only_drawn(table, fit.spec, rows, used)
    scale = f" ({fit.spec.y_transform} scale)" if y.transform else " (days)" if y.kind == "date" else ""
    added = {f"fitted{scale}": rows.fitted, f"residual{scale}": rows.residuals}
    if y.transform:
        added["fitted (original units)"] = restored(y.transform, rows.fitted)
    return csv_parts(
        [
            (unlike(used, "row"), rows.rows),
            *used.items(),
            *((unlike(used, heading), values) for heading, values in added.items()),
        ]
    )


def left_out_csv(table: Table, fit: Fit, *, with_cells: bool) -> Iterator[bytes]:
    """Each row left out, and why. `with_cells` adds the text of unreadable cells, which only the owner may see."""
    selection = select_rows(table, fit.spec)
    groups, places = selection.left_out(0), [positions for _, positions in selection.groups]
    positions = np.concatenate([np.empty(0, np.int64), *places])
    order = np.argsort(positions, kind="stable")
    group_of_row = np.repeat(np.arange(len(groups), dtype=np.int32), [group.count for group in groups])[order]
    names, reasons = _names_and_reasons(groups)
    columns = [
        ("row", positions[order] + 1),
        ("column", pa.DictionaryArray.from_arrays(group_of_row, pa.array(names, pa.string()))),
        ("reason", pa.DictionaryArray.from_arrays(group_of_row, pa.array(reasons, pa.string()))),
    ]
    if with_cells:
        cells = (_unread_cells(table, *each) for each in zip(groups, places, strict=True))
        columns.append(("cell", pa.concat_arrays([pa.nulls(0, pa.string()), *cells]).take(order)))
    if any(given := [group.reason_given or None for group in groups]):
        columns.append(("reason given", pa.DictionaryArray.from_arrays(group_of_row, pa.array(given, pa.string()))))
    return csv_parts(columns)


def _names_and_reasons(groups: Sequence[LeftOut]) -> tuple[list[str | None], list[str]]:
    """In full, unless repeating them on every line would make a file far larger than the data."""
    if sum(group.count * len(f"{group.column}{group.reason}".encode()) for group in groups) <= _WORDS_BYTES:
        return [group.column for group in groups], [group.reason for group in groups]
    names = [group.column and shortened(group.column, _BRIEF_NAME) for group in groups]
    return names, [group.code for group in groups]


def _unread_cells(table: Table, group: LeftOut, positions: Positions) -> pa.Array:
    unread = table[group.column].unread if group.column else None
    return pa.nulls(group.count, pa.string()) if unread is None else unread.take(positions).cast(pa.string())
