"""The last stage of a fit by steps: its answer, put together with its checks and the rows that it left out."""

from collections.abc import Callable
from dataclasses import dataclass

from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData
from analyses.fitting.diagnostics import examine
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.excluded import excluded_points
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.notes import notes_on_rows
from analyses.fitting.result import CrossCheck, Fit, Iteration, ModelRow, Term
from analyses.fitting.selection import LEFT_OUT_ROWS_KEPT, Selection
from analyses.tables.table import Table


@dataclass(frozen=True, kw_only=True)
class IteratedAnswer:
    """What a family has found. Most fields are those of `Fit`."""

    terms: tuple[Term, ...]
    model: ModelRow
    undefined: dict[str, str]
    cross_check: CrossCheck
    iteration: Iteration
    estimates_with_excluded: tuple[float, ...] | None
    rows: FittedRows
    mean_at: Callable[[ModelData], Floats]

    def as_fit(self, table: Table, selection: Selection, data: ModelData, case: type[Case] = Case) -> Fit:
        y, x = data.y.variable, data.predictors
        observations, checks, lack_of_fit = examine(self.rows, data.spec, y, x, self.terms, self.model, case)
        return Fit(
            spec=data.spec,
            response=y,
            predictors=x,
            terms=self.terms,
            model=self.model,
            undefined=self.undefined,
            cross_check=self.cross_check,
            observations=observations,
            checks=checks,
            lack_of_fit=lack_of_fit,
            left_out=selection.left_out(LEFT_OUT_ROWS_KEPT),
            excluded=tuple(excluded_points(table, data, self.mean_at, selection.excluded)),
            estimates_with_excluded=self.estimates_with_excluded,
            notes=tuple(notes_on_rows(table, data, self.model)),
            iteration=self.iteration,
        )
