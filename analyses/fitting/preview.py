"""What an expression would give in a model's rows, before anything is fitted."""

from dataclasses import dataclass, replace

import numpy as np

from analyses.fitting.refusals import unusable_values
from analyses.fitting.selection import select_rows
from analyses.fitting.variables import observe
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.values import first_failure, floats_of
from analyses.model.refusals import require_calculable, require_columns_settled
from analyses.model.spec import ModelSpec
from analyses.tables import cell_texts
from analyses.tables.table import Table
from analyses.text.digits import figure
from analyses.text.notices import Refusal
from analyses.text.wording import rows_named

_ROWS_SHOWN = 5
_DIGITS_SHOWN = 6


@dataclass(frozen=True)
class Preview:
    columns: tuple[str, ...]
    rows: list[tuple[int, list[str]]]  # a row's number; its cells, and then the value
    remarks: list[str]
    warning: str  # names the rows in which there is no value


def preview(table: Table, spec: ModelSpec, tree: Tree) -> Preview:
    """`table` holds the model's columns and the expression's."""
    names = names_in(tree)
    require_columns_settled(table, names)
    require_calculable(table, spec, tree, "x")
    used = select_rows(table, replace(spec, x=(*spec.x, tree))).used
    if not len(used):
        raise Refusal("too_few_rows", "No row of this model has a value in each of those columns.", field="x")
    observed = {name: observe(table[name], used, spec) for name in names}
    columns = {name: each.original for name, each in observed.items()}
    values, first = floats_of(tree, columns), used[:_ROWS_SHOWN].tolist()
    cells = [cell_texts(table[name], first) for name in names]
    shown = [figure(None if np.isnan(value) else value, _DIGITS_SHOWN) for value in values[:_ROWS_SHOWN].tolist()]
    cells.append(cells[0] if isinstance(tree, str) else shown)
    return Preview(
        names,
        [(position + 1, list(row)) for position, row in zip(first, zip(*cells, strict=True), strict=True)],
        [
            f"{name} is counted in days since {each.variable.origin_text}."
            for name, each in observed.items()
            if each.variable.origin
        ],
        _why_missing(tree, columns, np.isnan(values), used + 1),
    )


def _why_missing(tree: Tree, columns: dict[str, np.ndarray], missing: np.ndarray, rows: np.ndarray) -> str:
    if not missing.any():
        return ""
    failure = first_failure(tree, {name: Series(values) for name, values in columns.items()})
    if failure is None:
        return f"It is too large to work out in {rows_named(rows[missing])}."
    refusal = unusable_values("untransformable", "x", failure.need, failure.argument, failure.values, failure.bad, rows)
    return refusal.message
