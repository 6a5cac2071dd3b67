"""Least squares as a family: any model that is a sum of terms."""

import math
from collections.abc import Mapping
from fractions import Fraction

from analyses.fitting.arrays import Floats
from analyses.fitting.family import AtRow, Family
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.inference import AnovaRow, anova
from analyses.fitting.least_squares.basis import mean_and_error
from analyses.fitting.least_squares.fit import fit_by_least_squares, rows_beside
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree, subtrees
from analyses.model.spec import MAX_TERMS, ModelSpec
from analyses.model.terms import effects_of
from analyses.tables.table import Kind, Table


def cells_of_solving(terms: int, spec: ModelSpec) -> int:
    """The work of exact elimination, as so many cells of data. It is the same for any number of rows.

    It grows with the cube of the terms, and with the length of their sums, which interactions multiply.
    """
    return 2 * terms**3 * max(map(len, spec.interactions), default=1)


class LeastSquaresFamily(Family):
    def fit(self, table: Table, spec: ModelSpec) -> Fit:
        return fit_by_least_squares(table, spec)

    def cells_of_work(self, table: Table, spec: ModelSpec) -> int:
        """The rows times the terms, since a small table can make a large model."""

        def width(tree: Tree) -> int:
            if isinstance(tree, str) and spec.kind_of(table[tree].info) is Kind.TEXT:
                return len(table[tree].values.unique())
            return sum(isinstance(part, str) for part in subtrees(tree))

        widths = {tree: width(tree) for tree in spec.x}
        terms = sum(math.prod(widths.get(tree, 1) for tree in members) for members in effects_of(spec))
        terms = min(terms, MAX_TERMS)
        return table.row_count * terms + cells_of_solving(terms, spec)

    def rows(self, table: Table, fit: Fit) -> FittedRows:
        return rows_beside(table, fit)

    def mean_and_error(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats | None]:
        return mean_and_error(fit.basis, fit.terms, bases)

    def at_row(self, fit: Fit, bases: Mapping[Tree, Fraction]) -> AtRow:
        row = tuple(Fraction(term.at(bases)) for term in fit.terms)
        mean = sum((b * term for b, term in zip(fit.coefficients, row, strict=True)), Fraction(0))
        return AtRow(mean, mean_and_error(fit.basis, fit.terms, bases)[1], row)

    def mean_weight(self, fit: Fit) -> float:
        return float(fit.sums.total_weight / fit.sums.n)

    def anova(self, fit: Fit) -> tuple[AnovaRow, ...]:
        return anova(fit)

    def has_likelihood(self, fit: Fit) -> bool:
        return True
