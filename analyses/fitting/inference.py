"""Tests and intervals from a stored fit. Tail areas come from survival functions, so small ones keep their digits."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from scipy.special import fdtrc, stdtr

from analyses.by_hand.expressions import t_critical, two_tails
from analyses.fitting.doubles import double
from analyses.fitting.result import Fit, Term
from analyses.text.digits import as_typed

DEFAULT_CONFIDENCE = 0.95
CUSTOMARY_P = 0.05

Alternative = Literal["two-sided", "less", "greater"]
ALTERNATIVE_WORDS = {"two-sided": "differs from", "greater": "is greater than", "less": "is less than"}


@dataclass(frozen=True)
class SlopeTest:
    t: float | None
    p: float | None


@dataclass(frozen=True)
class AnovaRow:
    source: str
    df: int
    ss: float
    ms: float | None = None
    f: float | None = None
    p: float | None = None


def is_significant(p: float, confidence: float) -> bool:
    """Whether p meets both the customary level and the one asked for: a low confidence makes no evidence stronger."""
    return p < min(CUSTOMARY_P, 1 - confidence)


def f_tail(f: float | None, df_model: int, df_residual: int) -> float | None:
    return None if f is None else float(fdtrc(df_model, df_residual, f))


def term_interval(fit: Fit, term: Term, confidence: float) -> tuple[float, float] | None:
    if term.std_error is None:
        return None
    margin = t_critical(confidence, fit.own(term)[0].model.df_errors) * term.std_error
    return (term.estimate - margin, term.estimate + margin) if math.isfinite(abs(term.estimate) + margin) else None


def slope_test(fit: Fit, term: Term, null_value: float = 0, alternative: Alternative = "two-sided") -> SlopeTest:
    """Tests a coefficient against any value. Without scatter there is no test."""
    fit, term = fit.own(term)
    if not term.std_error:
        return SlopeTest(None, None)
    estimate, df = fit.coefficients[fit.terms.index(term)], fit.model.df_errors
    t = double((estimate - as_typed(null_value)) / Fraction(term.std_error), "t", "null_value")
    if alternative == "two-sided":
        return SlopeTest(t, two_tails(t, df))
    return SlopeTest(t, float(stdtr(df, t if alternative == "less" else -t)))


def anova(fit: Fit) -> tuple[AnovaRow, ...]:
    """The rows of the ANOVA table.

    Its F is always the ratio of its mean squares, even where the model's own F is the robust one.
    """
    model, f = fit.model, fit.solution.f
    df_model, df_residual = model.df_model, model.df_residual
    p = f_tail(f, df_model, df_residual)
    return (
        AnovaRow("Regression", df_model, model.ss_regression, model.ss_regression / df_model, f, p),
        AnovaRow("Residual", df_residual, model.ss_residual, model.ss_residual / df_residual if df_residual else None),
        AnovaRow("Total", df_model + df_residual, model.ss_total),
    )
