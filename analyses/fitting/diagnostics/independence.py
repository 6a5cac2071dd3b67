"""Does one row's residual foretell the next? The Breusch–Godfrey test at lag 1, on every row in the order given."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc
from statsmodels.stats.stattools import durbin_watson

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics import verdicts
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.row_measures import SAMPLE_ROWS
from analyses.fitting.diagnostics.sample import is_sorted, orthonormal, rescaled
from analyses.fitting.diagnostics.verdicts import INDEPENDENCE, Finding
from analyses.fitting.evidence import Check
from analyses.text.digits import figure

_CORRELATIONS = (0.2, 0.4)
_FREE_CURVE_POWERS = 6
_FREE_CURVE_MISFIT = 0.03  # of the residual variance: so little may be the free curve's own error


def check_independence(case: Case, *, bent: bool) -> Check:
    residuals = case.measures.whitened / case.scale
    correlation = _lag_correlation(residuals)
    statistic = _breusch_godfrey(case, residuals)
    finding = Finding(statistic, float(chdtrc(1, statistic)), abs(correlation), _CORRELATIONS)
    check = verdicts.tested(INDEPENDENCE, finding)
    check = replace(check, detail=f"Durbin–Watson d = {figure(round(float(durbin_watson(residuals)), 3))}.")
    y = case.response.name
    if not finding.verdict.is_alarm:
        return verdicts.all_clear(case, check, f"In row order, one residual of {y} says little about the next.")
    ordering = _ordering_columns(case)
    if is_sorted(case.rows.y) and not any(is_sorted(x) for x in case.rows.x):
        return verdicts.cannot_tell(check, f"The rows are sorted by {y}, which by itself makes neighbours alike.")
    x = case.name_of(ordering[0]) if ordering else None
    if bent and x and not _outlasts_a_free_curve(case, ordering):
        order = "run in order of" if is_sorted(case.values_of(ordering[0])) else "come in runs of similar"
        message = f"The rows {order} {x}, so the bend by itself makes neighbours alike. Deal with that first."
        return verdicts.cannot_tell(check, message)
    side = "the same side" if correlation > 0 else "opposite sides"
    message = (
        f"Neighbouring rows tend to fall on {side} of the {case.shape} (correlation {figure(correlation, 2)}). "
        f"If {y} was measured over time or in batches, the p-values and intervals are not to be trusted."
    )
    if x and correlation > 0 and is_sorted(case.values_of(ordering[0])):
        message += f" A wave along {x} that the model misses would look the same."
    return replace(check, message=message)


def _ordering_columns(case: Case) -> list[int]:
    """The numeric predictors that change little from one row to the next, as when sorted, or sorted within runs."""
    terms = case.terms_in(np.arange(min(case.model.n, SAMPLE_ROWS)))
    steps = np.abs(np.diff(terms, axis=0)).mean(axis=0)
    shuffled = np.abs(case.sample.terms - case.sample.terms.mean(axis=0)).mean(axis=0)
    return [column for column in case.sample.numeric if steps[column] < 0.8 * shuffled[column]]


def _breusch_godfrey(case: Case, residuals: Floats) -> float:
    """n R² of the residuals on the terms and the lagged residuals. They are already free of the terms."""
    rows, lagged = case.rows, residuals[:-1]
    along_terms = rows.whitened(lagged, slice(1, None)) @ rows.design[1:]
    new = lagged @ lagged - along_terms @ rows.inverse_gram @ along_terms
    if new <= 1e-12 * (residuals @ residuals):
        return 0.0
    return float(len(residuals) * (residuals[1:] @ lagged) ** 2 / new / (residuals @ residuals))


def _lag_correlation(residuals: Floats) -> float:
    return float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))


def _outlasts_a_free_curve(case: Case, ordering: list[int]) -> bool:
    """Whether neighbours are still alike once a flexible curve has taken out every smooth bend."""
    run = case.sample_of(np.arange(min(case.model.n, SAMPLE_ROWS)))
    how_many = min(_FREE_CURVE_POWERS, max(2, run.df // (5 * len(ordering))))
    powers = [run.powers(rescaled(run.terms[:, column], centre=True), run.degree + 1, how_many) for column in ordering]
    curve = orthonormal(run.beyond_model(np.column_stack(powers)))
    left = run.residuals - curve @ (curve.T @ run.residuals)
    noticeable = max(_CORRELATIONS[0], 1.5 / len(left) ** 0.5)
    return bool(np.mean(left**2) > _FREE_CURVE_MISFIT) and _lag_correlation(left) > noticeable
