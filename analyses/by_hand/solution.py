"""From exact sums to the whole solution, by the formulas that the derivation prints."""

from fractions import Fraction
from typing import Any

from analyses.by_hand.elimination import solve_normal_equations
from analyses.by_hand.exact import Solution, Sums
from analyses.by_hand.expressions import evaluate, square_root, value_or_none
from analyses.by_hand.formulas import intercept_factor, work_out
from analyses.by_hand.model_formulas import model_formulas, model_totals

_LINE_QUANTITIES = (
    *("mean_x", "mean_y", "sxy", "sxx", "syy", "r", "slope", "intercept", "ss_residual", "ss_total", "ss_regression"),
    *("df", "residual_sd", "se_slope", "se_intercept", "r_squared", "adj_r_squared", "f"),
)


def line_totals(sums: Sums) -> dict[str, Fraction]:
    """The sums of a straight line, under the names that its formulas use."""
    return {
        "n": Fraction(sums.n),
        "sum_x": sums.x[0],
        "sum_y": sums.y,
        "sum_xy": sums.xy[0],
        "sum_x2": sums.xx[0][0],
        "sum_y2": sums.yy,
    }


def solve(sums: Sums) -> Solution:
    """The whole solution. Raises elimination.Collinear where the terms do not determine the coefficients."""
    values = _solve_line(sums) or _solve_model(sums)
    terms = len(values["coefficient"])
    return Solution(
        coefficients=tuple(values["coefficient"]),
        inverse_diagonal=tuple(values["inverse_diagonal"]),
        ss_residual=values["ss_residual"],
        ss_regression=values["ss_regression"],
        ss_total=values["ss_total"],
        df_model=len(sums.x),
        df_residual=int(values["df"]),
        std_errors=tuple(map(double_or_none, values["std_error"] or [None] * terms)),
        t=tuple(map(double_or_none, values["term_t"] or [None] * terms)),
        **{name: double_or_none(values[name]) for name in ("residual_sd", "r", "r_squared", "adj_r_squared", "f")},
    )


def _solve_line(sums: Sums) -> dict[str, Any] | None:
    """The values by the textbook's formulas for a line; None for any other model."""
    if len(sums.x) != 1 or not sums.intercept or sums.weighted:
        return None
    values = work_out(line_totals(sums), _LINE_QUANTITIES)
    if values["slope"] is None:
        return None
    values["coefficient"] = [values["intercept"], values["slope"]]
    values["inverse_diagonal"] = [evaluate(intercept_factor, values), 1 / values["sxx"]]
    values["std_error"] = [values["se_intercept"], values["se_slope"]] if values["df"] else None
    values["term_t"] = value_or_none(model_formulas(sums)["term_t"], values)
    return values


def _solve_model(sums: Sums) -> dict[str, Any]:
    coefficients, inverse_diagonal = solve_normal_equations(sums)
    values = model_totals(sums)
    values |= {"coefficient": list(coefficients), "inverse_diagonal": list(inverse_diagonal)}
    for name, formula in model_formulas(sums).items():
        values[name] = value_or_none(formula, values)
        if name.startswith("ss_"):  # Rounded sums or coefficients can leave a true zero just below it.
            values[name] = max(values[name], Fraction(0))
    values["r"] = None
    if sums.intercept and len(sums.x) == 1 and values["r_squared"] is not None:
        values["r"] = square_root(values["r_squared"]) * (-1 if coefficients[1] < 0 else 1)
    return values


def double_or_none(value: Fraction | None) -> float | None:
    try:
        return None if value is None else float(value)
    except OverflowError:
        return None
