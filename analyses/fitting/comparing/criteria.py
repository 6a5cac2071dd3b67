"""AIC and BIC, as R gives them."""

import math
from dataclasses import dataclass
from fractions import Fraction

from analyses.by_hand.comparing import criteria_formulas
from analyses.by_hand.expressions import evaluate
from analyses.fitting.families import family_of
from analyses.fitting.result import Fit
from analyses.text.digits import as_typed

_NO_LIKELIHOOD = "AIC and BIC need one least-squares fit of one y."
_NO_SCATTER = "The fit leaves no scatter, so its likelihood has no largest value."


@dataclass(frozen=True)
class InformationCriteria:
    deviance: float  # −2 × the log-likelihood
    log_weights: float
    aic: float
    bic: float


def why_no_criteria(fit: Fit) -> str | None:
    if not family_of(fit.spec).has_likelihood(fit):
        return _NO_LIKELIHOOD
    return None if fit.model.ss_residual and fit.model.df_residual else _NO_SCATTER


def stored_log_weights(fit: Fit) -> float | None:
    """Σ ln w. None for a large weighted fit in stored format 1, which kept only a sample of the weights."""
    seen = fit.observations
    if seen.weights is None:
        return 0.0
    if seen.log_weights is None and len(seen.weights) == fit.model.n:
        return math.fsum(map(math.log, seen.weights))
    return seen.log_weights


def criteria_of(fit: Fit, log_weights: float | None = None) -> InformationCriteria | None:
    """AIC and BIC, or None where they do not exist. `log_weights` is needed only where the fit does not hold it."""
    log_weights = stored_log_weights(fit) if log_weights is None else log_weights
    if log_weights is None or why_no_criteria(fit):
        return None
    n = fit.model.n
    deviance = n * (math.log(fit.model.ss_residual) + math.log(2 * math.pi / n) + 1) - log_weights
    values = {"deviance": as_typed(deviance), "k": Fraction(n - fit.model.df_residual), "log_n": as_typed(math.log(n))}
    aic, bic = (float(evaluate(formula, values)) for formula in criteria_formulas().values())
    return InformationCriteria(deviance, log_weights, aic, bic)
