"""The rows of an analysis as CSV: those that it used, and those that it left out."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.fitting import fitted_rows, left_out_rows
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.result import Fit, LeftOut
from analyses.fitting.transforms import restored
from analyses.report.spreadsheet import csv_bytes
from analyses.tables.table import Table


def used_columns(table: Table, fit: Fit, rows: FittedRows) -> dict[str, pa.Array]:
    positions = pa.array(rows.rows - 1)
    return {name: _no_finer_than_needed(table[name].values.take(positions)) for name in fit.spec.columns}


def _no_finer_than_needed(cells: pa.Array) -> pa.Array:
    """So that a day is written 2024-03-01, not 2024-03-01 00:00:00.000000."""
    if pa.types.is_timestamp(cells.type):
        for unit, coarser in (("day", pa.date32()), ("second", pa.timestamp("s"))):
            if pc.floor_temporal(cells, unit=unit).equals(cells):
                return cells.cast(coarser)
    return cells


def _unlike(names: Collection[str], heading: str) -> str:
    """The user's own columns keep their names, so ours give way."""
    taken = {name.casefold() for name in names}
    while heading.casefold() in taken:
        heading += "_"
    return heading


def data_csv(table: Table, fit: Fit) -> bytes:
    """The scripts read this by position: the row number, the used columns, then what the fit adds."""
    rows, y = fitted_rows(table, fit), fit.response
    used = used_columns(table, fit, rows)
    scale = f" ({y.transform} scale)" if y.transform else " (days)" if y.kind == "date" else ""
    added = {f"fitted{scale}": rows.fitted, f"residual{scale}": rows.residuals}
    if y.transform:
        added["fitted (original units)"] = restored(y.transform, rows.fitted)
    return csv_bytes(
        [
            (_unlike(used, "row"), rows.rows),
            *used.items(),
            *((_unlike(used, heading), values) for heading, values in added.items()),
        ]
    )


def left_out_csv(table: Table, fit: Fit, *, with_cells: bool) -> bytes:
    """`with_cells` adds the text of the cells that could not be read, which only the owner may see."""
    groups = left_out_rows(table, fit.spec)
    rows = np.concatenate([np.empty(0, np.int64), *(np.asarray(group.rows, np.int64) for group in groups)])
    order = np.argsort(rows)
    group_of_row = np.repeat(np.arange(len(groups)), [group.count for group in groups])[order]
    columns = [
        ("row", rows[order]),
        ("column", pa.array([group.column for group in groups], pa.string()).take(group_of_row)),
        ("reason", pa.array([group.reason for group in groups], pa.string()).take(group_of_row)),
    ]
    if with_cells:
        cells = pa.concat_arrays([pa.nulls(0, pa.string()), *(_unread_cells(table, group) for group in groups)])
        columns.append(("cell", cells.take(order)))
    return csv_bytes(columns)


def _unread_cells(table: Table, group: LeftOut) -> pa.Array:
    unread = table[group.column].unread if group.column else None
    if unread is None:
        return pa.nulls(group.count, pa.string())
    return unread.take(np.asarray(group.rows, np.int64) - 1).cast(pa.string())
