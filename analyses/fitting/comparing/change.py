"""What changes from one model to another of the same y, weights and rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from analyses.by_hand.comparing import CHANGE
from analyses.by_hand.expressions import value_or_none
from analyses.by_hand.solution import double_or_none
from analyses.fitting.comparing.nesting import Combinations
from analyses.fitting.comparing.wald import Wald
from analyses.fitting.families import family_of
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.cross_check import RESIDUAL_SUM, TOTAL_SUM, compared, verdict_on
from analyses.fitting.result import CrossCheck, Fit
from analyses.text.digits import as_typed
from analyses.text.notices import Refusal

_FAINT_SCATTER = Fraction(1, 10**16)  # of the total sum of squares: below it, doubles cannot confirm an F


class Relation(StrEnum):
    NESTED = "nested"
    SAME = "same"  # one model, written in two ways
    NOT_NESTED = "not_nested"
    NOT_LINEAR = "not_linear"  # a curve has no terms to look for in another model


@dataclass(frozen=True)
class Change:
    """The comparison of two models, of which the first has no more coefficients than the second."""

    first: Fit
    second: Fit
    relation: Relation
    values: Mapping[str, Fraction | None]  # what the formulas of `by_hand.comparing` read, and what they give
    f: float | None  # the Wald F where the second model's errors are robust
    cross_check: CrossCheck | None
    rows_in_step: bool

    @property
    def df(self) -> int:
        return self.first.model.df_residual - self.second.model.df_residual

    @property
    def df_residual(self) -> int:
        return self.second.model.df_residual

    @property
    def p(self) -> float | None:
        return f_tail(self.f, self.df, self.df_residual)

    @property
    def delta_r_squared(self) -> float | None:
        return double_or_none(self.values["delta_r_squared"])

    @property
    def ordinary_f(self) -> float | None:
        return double_or_none(self.values["f"])

    @property
    def is_robust(self) -> bool:
        return self.second.spec.robust

    @property
    def mixes_baselines(self) -> bool:
        """Whether one R² is about 0 and the other about the mean, so that ΔR² is not their difference."""
        return self.first.spec.intercept != self.second.spec.intercept


def require_comparable(fit: Fit) -> None:
    if fit.groups or not family_of(fit.spec).has_likelihood(fit):
        message = (
            "Only a single least-squares fit can be compared with another: not a fit for each group, of several y, or "
            "with uncertainty in x. To compare groups, add their column as a predictor, and then its interaction."
        )
        raise Refusal("not_comparable", message, field="with")


def change_between(first: Fit, second: Fit, inside: Combinations | None, *, rows_in_step: bool = True) -> Change:
    """Compares two fits. `inside` is the first one's terms as combinations of the second's, if it is nested."""
    n = second.model.n
    values: dict[str, Fraction | None] = {
        "n": Fraction(n),
        "ss_total": _sums_of_squares(_with_the_total(first, second))[1],
    }
    for number, fit in enumerate((first, second), 1):
        values |= {f"rss_{number}": _sums_of_squares(fit)[0], f"k_{number}": Fraction(n - fit.model.df_residual)}
    if not (first.exact and second.exact):
        relation = Relation.NOT_LINEAR
    elif inside is None:
        relation = Relation.NOT_NESTED
    else:
        relation = Relation.SAME if values["k_1"] == values["k_2"] else Relation.NESTED
    # Terms that agree only to a double's digits, as ln x and log₁₀ x do, can leave a true zero just beside it.
    if relation is Relation.SAME or (inside and first.solution.ss_residual < second.solution.ss_residual):
        values["rss_1"] = values["rss_2"]
    for name, formula in CHANGE.items():
        values[name] = None if name == "f" and relation is not Relation.NESTED else value_or_none(formula, values)
    f, wald_f = double_or_none(values["f"]), None
    if f is not None and inside is not None:
        wald_f = Wald(second).of_smaller_model(inside)
    checked = None if relation is Relation.NOT_LINEAR else _cross_check(first, second, values, wald_f)
    return Change(first, second, relation, values, wald_f if second.spec.robust else f, checked, rows_in_step)


def _with_the_total(first: Fit, second: Fit) -> Fit:
    """The fit whose total sum of squares measures both: about the mean, unless both pass through the origin."""
    return first if first.spec.intercept and not second.spec.intercept else second


def _sums_of_squares(fit: Fit) -> tuple[Fraction, Fraction]:
    if fit.exact:
        return fit.solution.ss_residual, fit.solution.ss_total
    return as_typed(fit.model.ss_residual), as_typed(fit.model.ss_total)


def _cross_check(first: Fit, second: Fit, values: Mapping[str, Fraction | None], wald_f: float | None) -> CrossCheck:
    """The exact figures beside those from statsmodels' two fits. Its F is a Wald test, which uses neither RSS."""

    def floating(fit: Fit, label: str) -> Fraction:
        return next(Fraction(row.statsmodels) for row in fit.cross_check.comparisons if row.label == label)

    whole = _with_the_total(first, second)
    variation = whole.solution.ss_total or whole.sums.yy
    extra, total = floating(first, RESIDUAL_SUM) - floating(second, RESIDUAL_SUM), floating(whole, TOTAL_SUM)
    rows = [compared("Fall in the residual sum of squares", values["extra"] or Fraction(0), extra, variation)]
    if values["delta_r_squared"] is not None and total:
        rows.append(compared("ΔR²", values["delta_r_squared"], extra / total, Fraction(1)))
    left, f = second.solution.ss_residual, values["f"]
    if f is not None and wald_f is not None and not second.spec.robust and left > _FAINT_SCATTER * variation:
        scale = variation / left * Fraction(second.model.df_residual, len(second.terms) - len(first.terms))
        rows.append(compared("F", f, wald_f, scale))
    return verdict_on(rows)
