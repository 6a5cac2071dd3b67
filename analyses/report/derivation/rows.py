"""The two steps of any model that go through the rows: its data, and its fitted values and residuals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from analyses.by_hand.exact import ExactRow
from analyses.by_hand.expressions import Expression, Ref, value_or_none
from analyses.by_hand.formulas import QUANTITIES
from analyses.fitting.result import Fit
from analyses.report.derivation.common import Terms, explained, heading
from analyses.report.derivation.normal_equations import MOST_WRITTEN_OUT
from analyses.report.derivation.steps import Step
from analyses.report.derivation.tables import shown_rows
from analyses.report.derivation.working import Working

_RESIDUAL = QUANTITIES["residuals"].formulas[0]


def row_steps(fit: Fit, terms: Terms, by_term: Working, names: Mapping[str, str]) -> tuple[Step, Step]:
    """The data, and the residuals. `by_term` is the model's own Working, whose words and notation they share."""
    rows, labels = shown_rows(fit.sums)
    values: dict[str, Any] = {
        "n": Fraction(fit.sums.n),
        "y": [row.y for row in rows],
        "weight": [row.weight for row in rows],
        "fitted": _fitted(fit, rows),
    }
    values["residuals"] = value_or_none(_RESIDUAL, values)
    symbols, x_columns, products = {}, list[str](), list[Expression]()
    for j, ((sign, of), value) in enumerate(zip(terms, fit.solution.coefficients, strict=True)):
        coefficient, column = f"coefficient_{j}", f"term_{j}"
        values[coefficient], symbols[coefficient] = value, sign
        products.append(Ref(coefficient) * Ref(column) if of else Ref(coefficient))
        if of:
            values[column], symbols[column] = [row.x[len(x_columns)] for row in rows], of
            x_columns.append(column)
    formulas = {"fitted": sum(products[1:], products[0]), "residuals": _RESIDUAL}
    if len(terms) > MOST_WRITTEN_OUT:  # The prediction step already shows one such long sum.
        del formulas["fitted"]
    working = Working(values, formulas, by_term.words, by_term.notation, by_term.why_undefined, labels, symbols)
    others = ["y", "weight"] if fit.sums.weighted else ["y"]
    return _data_step(working, x_columns, others, names), _residuals_step(working, names)


def _data_step(working: Working, x_columns: list[str], others: list[str], names: Mapping[str, str]) -> Step:
    step = explained(working, "terms", ["n"], names, table=working.table(x_columns[:MOST_WRITTEN_OUT] + others, {}))
    if len(x_columns) > MOST_WRITTEN_OUT:
        return replace(step, note=f"The table shows the first {MOST_WRITTEN_OUT} terms.")
    return step


def _residuals_step(working: Working, names: Mapping[str, str]) -> Step:
    title, why = heading("residuals", names)
    lines, columns = tuple(map(working.line, working.formulas)), ["fitted", "residuals"]
    table = working.table(columns, {})
    return Step("residuals", title, working.headline(columns), why, lines, table=table, lines_above_table=len(lines))


def _fitted(fit: Fit, rows: Sequence[ExactRow]) -> list[Fraction]:
    """The exact fitted values, worked over one denominator, since adding Fractions with hundreds of digits is slow."""
    coefficients = fit.solution.coefficients
    common = math.lcm(*(value.denominator for value in coefficients))
    whole = [value.numerator * (common // value.denominator) for value in coefficients]
    fitted = []
    for row in rows:
        x = fit.sums.with_constant(row.x)
        scale = math.lcm(*(value.denominator for value in x))
        top = sum(b * value.numerator * (scale // value.denominator) for b, value in zip(whole, x, strict=True))
        fitted.append(Fraction(top, common * scale))
    return fitted
