"""What follows from the solved normal equations of any model. Here a list has a value for each term, not each row."""

from fractions import Fraction
from functools import cache
from typing import Any

from analyses.by_hand import formulas as line
from analyses.by_hand.exact import Sums
from analyses.by_hand.expressions import Expression, Ref, root, square, total

coefficient = Ref("coefficient")
right_side = Ref("right_side")  # of the term's normal equation
inverse_diagonal = Ref("inverse_diagonal")
std_error = Ref("std_error")


@cache
def _formulas(intercept: bool, weighted: bool) -> dict[str, Expression]:
    size, y, y2 = map(Ref, ("total_weight", "weighted_y", "weighted_y2") if weighted else ("n", "sum_y", "sum_y2"))
    shared = {name: line.QUANTITIES[name].formulas[0] for name in ("residual_sd", "r_squared", "adj_r_squared", "f")}
    if not intercept:
        shared["adj_r_squared"] = line.one - (line.one - line.r_squared) * line.n / (line.n - line.k)
    return {
        "ss_residual": y2 - total(coefficient * right_side),
        "ss_total": y2 - square(y) / size if intercept else y2,
        "ss_regression": line.ss_total - line.ss_residual,
        "df": line.n - line.k - 1 if intercept else line.n - line.k,
        **shared,
        "std_error": line.residual_sd * root(inverse_diagonal),
        "term_t": coefficient / std_error,
    }


def model_formulas(sums: Sums) -> dict[str, Expression]:
    """The formulas, in order.

    Each reads only what comes before it, the totals, and the solution of the normal equations.
    """
    return _formulas(sums.intercept, sums.weighted)


def model_totals(sums: Sums) -> dict[str, Any]:
    """What the formulas start from. Those of a weighted fit read the same sums under other names."""
    return {
        "n": Fraction(sums.n),
        "k": Fraction(len(sums.x)),
        "total_weight": sums.total_weight,
        "sum_y": sums.y,
        "sum_y2": sums.yy,
        "weighted_y": sums.y,
        "weighted_y2": sums.yy,
        "right_side": sums.right_sides,
    }
