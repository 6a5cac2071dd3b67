"""What follows from the solved normal equations of any model. Here a list has a value for each term, not each row."""

from fractions import Fraction
from typing import Any

from analyses.by_hand import formulas as line
from analyses.by_hand.exact import Sums
from analyses.by_hand.expressions import Expression, Ref, root, square, total

coefficient = Ref("coefficient")
right_side = Ref("right_side")  # of the term's normal equation
inverse_diagonal = Ref("inverse_diagonal")
std_error = Ref("std_error")
total_weight = Ref("total_weight")

_WITH_INTERCEPT: dict[str, Expression] = {
    "ss_residual": line.sum_y2 - total(coefficient * right_side),
    "ss_total": line.sum_y2 - square(line.sum_y) / total_weight,
    "ss_regression": line.ss_total - line.ss_residual,
    "df": line.n - line.k - 1,
    **{name: line.QUANTITIES[name].formulas[0] for name in ("residual_sd", "r_squared", "adj_r_squared", "f")},
    "std_error": line.residual_sd * root(inverse_diagonal),
    "term_t": coefficient / std_error,
}
_THROUGH_ORIGIN = _WITH_INTERCEPT | {
    "ss_total": line.sum_y2,
    "df": line.n - line.k,
    "adj_r_squared": line.one - (line.one - line.r_squared) * line.n / (line.n - line.k),
}


def model_formulas(sums: Sums) -> dict[str, Expression]:
    """Each reads only what comes before it, the totals, and the solution of the normal equations."""
    return _WITH_INTERCEPT if sums.intercept else _THROUGH_ORIGIN


def model_totals(sums: Sums) -> dict[str, Any]:
    return {
        "n": Fraction(sums.n),
        "k": Fraction(len(sums.x)),
        "total_weight": sums.total_weight,
        "sum_y": sums.y,
        "sum_y2": sums.yy,
        "right_side": [sums.y, *sums.xy] if sums.intercept else list(sums.xy),
    }
