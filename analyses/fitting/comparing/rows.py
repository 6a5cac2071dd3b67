"""Whether two models have the same y, weights and rows, judged by the values themselves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.data import ModelData, model_data
from analyses.fitting.result import Fit
from analyses.fitting.selection import numbers_in, select_rows
from analyses.fitting.variables import cells_at
from analyses.model.expressions.writing import name_of
from analyses.tables.table import Kind, Table
from analyses.text.digits import count
from analyses.text.notices import Refusal
from analyses.text.wording import rows_named, shortened

_ALL = slice(None)
_Picked = Positions | slice


class DifferentRows(Refusal):
    """Two models of one table. `only` has, for each, the numbers of the rows that the other lacks."""

    def __init__(self, only: tuple[Positions, Positions], shared: int) -> None:
        self.only, self.shared = only, shared
        super().__init__("different_rows", self.worded("the first", "the second"), field="with")

    def worded(self, *names: str) -> str:
        """The message, calling the two models by these names."""
        sides = zip(names, self.only, strict=True)
        named = ", and only ".join(f"{name} uses {rows_named(rows)}" for name, rows in sides if len(rows))
        message = f"These models use different rows, so they cannot be compared: only {named}."
        return f"{message} They share {count(self.shared, 'row')}."


@dataclass(frozen=True)
class UsedRows:
    fit: Fit
    table: Table

    @cached_property
    def data(self) -> ModelData:
        return model_data(self.table, self.fit.spec, select_rows(self.table, self.fit.spec))

    @cached_property
    def y(self) -> Floats:
        """On the fitted scale. A date is taken as itself, since its origin depends on the rows."""
        if self.fit.response.kind == "date":
            return self.column(self.fit.response.name)
        return self.data.response.floats

    @cached_property
    def weights(self) -> Floats:
        return self.data.weights.floats if self.data.weights else np.ones(len(self.y))

    def column(self, name: str) -> Floats:
        cells = cells_at(self.table[name], self.data.rows - 1)
        return cells.to_numpy(zero_copy_only=False) if self.is_text(name) else numbers_in(cells)

    def is_text(self, name: str) -> bool:
        return self.table[name].info.kind is Kind.TEXT


def plainly_same_rows(first: Fit, second: Fit) -> bool:
    """For two fits of one table: whether what they store proves that they have the same y, weights and rows.

    With the same settings, a model that uses more columns can only lose rows. So if it has as many, it lost none.
    """
    if not (first.exact and second.exact):
        return False
    a, b = first.spec, second.spec
    free = {name: getattr(b, name) for name in ("x", "interactions", "intercept", "robust", "categorical", "baselines")}
    totals = [(sums.n, sums.total_weight, sums.y, sums.yy) for sums in (first.sums, second.sums)]
    has_all_columns = set(a.columns) <= set(b.columns) or set(b.columns) <= set(a.columns)
    return replace(a, **free) == b and has_all_columns and totals[0] == totals[1]


def matched_rows(first: UsedRows, second: UsedRows) -> Positions | None:
    """For each of the second's rows, its position among the first's; None where they are in step.

    Refuses models whose y, weights or rows differ.
    """
    numbers = first.data.rows, second.data.rows
    names = [
        name
        for name in first.fit.spec.x_columns
        if name in second.fit.spec.x_columns and first.table[name].info.kind is second.table[name].info.kind
    ]
    in_step = np.array_equal(*numbers)
    here, there = (_ALL, _ALL) if in_step else np.intersect1d(*numbers, assume_unique=True, return_indices=True)[1:]
    is_same_y = np.array_equal(first.y[here], second.y[there])
    if in_step and is_same_y:
        _require_same_weights(first, second, here, there)
        return None
    shared = len(first.y[here])
    if shared and is_same_y and _agree(first, second, names, here, there):
        _require_same_weights(first, second, here, there)
        raise DifferentRows((np.delete(numbers[0], here), np.delete(numbers[1], there)), shared)
    # The same rows may have other numbers: in a file that was sorted, or whose incomplete rows were deleted.
    if len(first.y) == len(second.y) and np.array_equal(np.sort(first.y), np.sort(second.y)):
        here, there = _in_order(first, names), _in_order(second, names)
        if _agree(first, second, names, here, there):
            _require_same_weights(first, second, here, there)
            return here[np.argsort(there)]
    raise _different_y(first.fit, second.fit)


def _agree(first: UsedRows, second: UsedRows, names: list[str], here: _Picked, there: _Picked) -> bool:
    return all(np.array_equal(first.column(name)[here], second.column(name)[there]) for name in names)


def _in_order(used: UsedRows, names: list[str]) -> Positions:
    return np.lexsort([used.weights, *map(used.column, names), used.y])


def _require_same_weights(first: UsedRows, second: UsedRows, here: _Picked, there: _Picked) -> None:
    if not np.array_equal(first.weights[here], second.weights[there]):
        message = "These models weight their rows differently, so their sums of squares cannot be compared."
        raise Refusal("different_weights", f"{message} Give both the same weights.", field="with")


def _different_y(first: Fit, second: Fit) -> Refusal:
    a, b = (shortened(name_of(fit.spec.y)) for fit in (first, second))
    if a != b:
        message = f"One model predicts “{a}” and the other “{b}”, so they cannot be compared. Give both the same y."
        return Refusal("different_y", message, field="with")
    message = (
        f"These models were fitted to different rows or different values of “{a}”, so they cannot be compared. "
        "Fit both to the same rows of one table."
    )
    return Refusal("different_data", message, field="with")
