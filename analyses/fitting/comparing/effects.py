"""The overall test of each x and each interaction: type II, as R's `car::Anova` gives it."""

from dataclasses import dataclass
from fractions import Fraction

from analyses.by_hand.comparing import CHANGE
from analyses.by_hand.expressions import value_or_none
from analyses.by_hand.solution import double_or_none
from analyses.by_hand.subsets import Positions, extra_sums_of_squares
from analyses.fitting.comparing.wald import Wald
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.cross_check import compared, verdict_on
from analyses.fitting.result import CrossCheck, Fit
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import name_of
from analyses.model.terms import effects_of


@dataclass(frozen=True)
class EffectTerms:
    members: tuple[Tree, ...]
    tested: Positions
    absent: Positions  # the terms of the interactions that contain it

    @property
    def name(self) -> str:
        return ":".join(map(name_of, self.members))

    @property
    def is_its_t_test(self) -> bool:
        return len(self.tested) == 1 and not self.absent


@dataclass(frozen=True)
class Effect(EffectTerms):
    df: int
    ss: float
    f: float | None  # the Wald F where the fit's errors are robust
    p: float | None


def terms_by_effect(fit: Fit) -> list[EffectTerms]:
    """Which terms each x and each interaction has. Empty unless the model is a sum of terms."""
    effects = effects_of(fit.spec) if fit.exact else ()
    own = [tuple(j for j, term in enumerate(fit.terms) if term.effect == at) for at in range(len(effects))]
    interactions = [(set(members), terms) for members, terms in zip(effects, own, strict=True) if len(members) > 1]
    return [
        EffectTerms(members, terms, tuple(j for other, its in interactions if set(members) < other for j in its))
        for members, terms in zip(effects, own, strict=True)
    ]


def adds_to_the_coefficients(fit: Fit) -> bool:
    """Whether any effect's test is more than the t test of one coefficient."""
    return not all(each.is_its_t_test for each in terms_by_effect(fit))


def effects_in(fit: Fit) -> list[Effect]:
    groups = terms_by_effect(fit)
    several = [each for each in groups if not each.is_its_t_test]
    tests = [(each.absent, each.tested) for each in several]
    sums_of_squares = extra_sums_of_squares(fit.sums, fit.solution.ss_residual, tests) if several else []
    extra = dict(zip(several, sums_of_squares, strict=True))
    wald = Wald(fit) if several and fit.spec.robust and _has_scatter(fit) else None
    effects = []
    for each in groups:
        first, df = each.tested[0], len(each.tested)
        ss = extra[each] if each in extra else fit.coefficients[first] ** 2 / fit.solution.inverse_diagonal[first]
        if not fit.spec.robust:
            f = _ordinary_f(fit, ss, df)
        elif each.is_its_t_test:
            f = None if (t := fit.terms[first].t) is None else double_or_none(Fraction(t) ** 2)
        else:
            f = wald.of_terms(each.absent, each.tested) if wald else None
        effects.append(Effect(**vars(each), df=df, ss=float(ss), f=f, p=f_tail(f, df, fit.model.df_residual)))
    return effects


def check_effects(fit: Fit, effects: list[Effect]) -> CrossCheck | None:
    """Each exact F beside the Wald test from statsmodels' covariance. A robust F has no exact twin."""
    if fit.spec.robust or not effects or not _has_scatter(fit):
        return None
    wald, rows = Wald(fit), []
    for each in effects:
        if each.f is not None and (floating := wald.of_terms(each.absent, each.tested)) is not None:
            scale = fit.solution.ss_total / fit.solution.ss_residual * Fraction(fit.model.df_residual, each.df)
            rows.append(compared(f"F of {each.name}", Fraction(each.f), floating, scale))
    return verdict_on(rows) if rows else None


def _has_scatter(fit: Fit) -> bool:
    return bool(fit.solution.ss_residual) and fit.basis.covariance_root is not None


def _ordinary_f(fit: Fit, extra: Fraction, df: int) -> float | None:
    values = {"extra": extra, "df_test": df, "rss_2": fit.solution.ss_residual, "df_2": fit.model.df_residual}
    return double_or_none(value_or_none(CHANGE["f"], values))
