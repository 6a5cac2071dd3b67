"""York's line as a family."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData, model_data
from analyses.fitting.family import IteratedFamily
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.iterated import IteratedAnswer
from analyses.fitting.result import Fit, Iteration, ModelRow, Term
from analyses.fitting.selection import select_rows
from analyses.fitting.york.line import YorkLine, york_line
from analyses.model.expressions.tree import Tree
from analyses.model.refusals import require_sensible
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table
from analyses.text.notices import Refusal

_WORK_BESIDE_A_LINE = 4
_NO_SHARE = "York's line counts misses in x as well as in y, so it accounts for no share of the variation in y."


class YorkFamily(IteratedFamily):
    def fit(self, table: Table, spec: ModelSpec) -> Fit:
        require_sensible(table, spec)
        selection = select_rows(table, spec)
        data = model_data(table, spec, selection)
        line = york_line(table, data)
        model = _model_row(data, line)
        terms = tuple(
            Term(slot.name, slot.factors, slot.effect, estimate, None, None, None)
            for slot, estimate in zip(data.slots, line.coefficients, strict=True)
        )
        undefined = dict.fromkeys(("r", "r_squared", "adj_r_squared"), _NO_SHARE)
        if model.residual_sd is None:
            undefined["residual_sd"] = "There are only as many rows as coefficients, so none is left to test the fit."
        root = tuple(map(tuple, line.covariance_root.tolist()))
        fit = IteratedAnswer(
            terms=terms,
            model=model,
            undefined=undefined,
            cross_check=line.cross_check(),
            iteration=Iteration(line.steps, root, float(line.weights.mean())),
            estimates_with_excluded=_estimates_with_all(table, spec) if len(selection.excluded) else None,
            rows=line.rows(),
            mean_at=line.mean_at,
        ).as_fit(table, selection, data)
        return replace(fit, lack_of_fit=None)  # Rows with the same measured x need not have the same true one.

    def cells_of_work(self, table: Table, spec: ModelSpec) -> int:
        return table.row_count * len(spec.columns) * _WORK_BESIDE_A_LINE

    def rows(self, table: Table, fit: Fit) -> FittedRows:
        return york_line(table, model_data(table, fit.spec, select_rows(table, fit.spec))).rows()

    def mean_and_gradient(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats]:
        (x,) = bases.values()
        gradient = np.array([np.ones_like(x) if term.is_intercept else x for term in fit.terms])
        with np.errstate(all="ignore"):
            return np.array([term.estimate for term in fit.terms]) @ gradient, gradient


def _model_row(data: ModelData, line: YorkLine) -> ModelRow:
    """The model's figures. Its sums of squares are those of the points, once moved to their likeliest x."""
    n, chi_squared = len(data.rows), line.chi_squared
    df = n - len(data.slots)
    explained = float(Fraction(line.coefficients[-1]) / Fraction(line.covariance_root[-1, -1])) ** 2
    spread = math.sqrt(chi_squared / df) if df else None
    return ModelRow(
        n=n,
        df_model=1,
        df_residual=df,
        r=None,
        r_squared=None,
        adj_r_squared=None,
        residual_sd=spread,
        f=None,
        p=None,
        ss_regression=explained,
        ss_residual=chi_squared,
        ss_total=explained + chi_squared,
    )


def _estimates_with_all(table: Table, spec: ModelSpec) -> tuple[float, ...] | None:
    whole = replace(spec, exclusions=())
    try:
        return york_line(table, model_data(table, whole, select_rows(table, whole))).coefficients
    except Refusal:
        return None
