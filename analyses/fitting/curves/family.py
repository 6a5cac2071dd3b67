"""Curves as a family."""

from collections.abc import Mapping

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.fit import curve_rows, fit_curve
from analyses.fitting.curves.program import program_of
from analyses.fitting.family import IteratedFamily
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table

_OPERATIONS_A_CELL = 2  # of the curve's program, over the several steps that every row takes
_SEARCH_CELLS_AN_OPERATION = 2000  # a search works on a sample, so only the size of the equation counts
_PARAMETERS_SOON_FOUND = 2  # each further one that must be searched for adds starts, and rounds of them


class CurveFamily(IteratedFamily):
    def fit(self, table: Table, spec: ModelSpec) -> Fit:
        return fit_curve(table, spec)

    def cells_of_work(self, table: Table, spec: ModelSpec) -> int:
        program = program_of(spec.formula)
        search = 0 if spec.curve else _SEARCH_CELLS_AN_OPERATION + 5 * min(table.row_count, 2000)
        search *= max(1, len(program.nonlinear) - _PARAMETERS_SOON_FOUND)
        return program.size * (table.row_count // _OPERATIONS_A_CELL + search)

    def has_likelihood(self, fit: Fit) -> bool:
        return True

    def rows(self, table: Table, fit: Fit) -> FittedRows:
        return curve_rows(table, fit)

    def mean_and_gradient(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats]:
        inputs, values = [bases[tree] for tree in fit.spec.x], np.array([term.estimate for term in fit.terms])
        with np.errstate(all="ignore"):
            mean, gradient = program_of(fit.spec.formula).value_and_slopes(inputs, values)
        return np.where(np.isfinite(mean), mean, np.nan), gradient
