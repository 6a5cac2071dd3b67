"""The reported figures: a row for each term and a row for the model."""

from fractions import Fraction

from analyses.by_hand.exact import Solution, Sums
from analyses.by_hand.expressions import square_root, two_tails
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import double, out_of_range
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.errors import ReportedErrors
from analyses.fitting.result import ModelRow, Term
from analyses.model.terms import Slot


def spreads(sums: Sums) -> list[Fraction]:
    """Each term's sum of squares, bar the intercept's: about its mean, or about 0 where there is no intercept."""
    squares = [row[j] for j, row in enumerate(sums.xx)]
    if not sums.intercept:
        return squares
    return [square - total**2 / sums.total_weight for square, total in zip(squares, sums.x, strict=True)]


def inflation_factors(sums: Sums, solution: Solution) -> list[Fraction]:
    inverses = solution.inverse_diagonal[sums.first_slope :]
    return [spread * inverse for spread, inverse in zip(spreads(sums), inverses, strict=True)]


def require_in_range(data: ModelData, solution: Solution) -> None:
    for figure in (solution.ss_total, solution.ss_residual):
        double(figure, f"The sums of squares of “{data.y.variable.name}”", "y")
    for slot, coefficient, error in zip(data.slots, solution.coefficients, solution.std_errors, strict=True):
        double(coefficient, f"The coefficient of “{slot.name}”", "x")
        if solution.ss_residual and not error:
            raise out_of_range(f"The standard error of “{slot.name}”", too_large=error is None, field="x")
    if solution.ss_residual and (solution.f is None or None in solution.t):
        raise out_of_range("The test statistics", too_large=True)


def term_rows(data: ModelData, sums: Sums, solution: Solution, errors: ReportedErrors) -> tuple[Term, ...]:
    standardized: dict[Slot, float] = {}
    vifs: dict[Slot, float] = {}
    if sums.intercept:  # Both are measured about the means.
        slopes = zip(data.slopes, solution.coefficients[1:], spreads(sums), strict=True)
        if solution.ss_total:
            standardized = {slot: float(b * square_root(spread / solution.ss_total)) for slot, b, spread in slopes}
        if len(data.spec.bases) > 1:
            vifs = dict(zip(data.slopes, map(float, inflation_factors(sums, solution)), strict=True))
    terms = []
    for slot, b, error, t in zip(data.slots, solution.coefficients, errors.std_errors, errors.t, strict=True):
        p = None if t is None else two_tails(t, solution.df_residual)
        terms.append(
            Term(slot.name, slot.factors, slot.effect, float(b), error, t, p, standardized.get(slot), vifs.get(slot))
        )
    return tuple(terms)


def model_row(n: int, solution: Solution, f: float | None) -> ModelRow:
    return ModelRow(
        n=n,
        df_model=solution.df_model,
        df_residual=solution.df_residual,
        r=solution.r,
        r_squared=solution.r_squared,
        adj_r_squared=solution.adj_r_squared,
        residual_sd=solution.residual_sd,
        f=f,
        p=f_tail(f, solution.df_model, solution.df_residual),
        ss_regression=float(solution.ss_regression),
        ss_residual=float(solution.ss_residual),
        ss_total=float(solution.ss_total),
    )


def undefined_figures(data: ModelData, model: ModelRow) -> dict[str, str]:
    """Why each figure that is None does not exist."""
    constant = f"{data.y.variable.name} is the same in every row, so there is no variation to explain."
    if not model.df_residual:
        no_test = "There are only as many rows as coefficients, so none is left over to measure the scatter."
    elif not model.ss_total:
        no_test = constant
    elif not model.ss_residual:
        no_test = "Every row lies exactly on the fit, so there is no scatter to test against."
    else:
        no_test = "Too few rows have any scatter to estimate the robust covariance of all the coefficients."
    reasons = {
        "r": "A correlation belongs to one term with an intercept." if model.ss_total else constant,
        "r_squared": constant,
        "adj_r_squared": no_test,
        "residual_sd": no_test,
        "f": no_test,
        "p": no_test,
    }
    return {name: reason for name, reason in reasons.items() if getattr(model, name) is None}
