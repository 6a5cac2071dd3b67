"""Does the data bend away from the model? RESET: an F test of adding higher powers."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics import further_terms, remedies, verdicts
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, is_sorted, orthonormal
from analyses.fitting.diagnostics.verdicts import LINEARITY, Finding
from analyses.fitting.evidence import Check, Verdict
from analyses.text.notices import Option

_SHARES = (0.02, 0.10)  # of the residual sum of squares, taken up by the bend
_DF_FOR_TWO_POWERS = 6
_SHARE_OF_ONE_PREDICTOR = 0.7
_MOST_REMEDIES = 4
_BEYOND_DRIFT = 0.6  # a share that wandering errors seldom reach


def check_linearity(case: Case) -> Check:
    y, x = case.response.name, case.predictors[0].name
    if len(case.predictors) == 1 and not case.has_one_numeric_x:
        return replace(
            LINEARITY, verdict=Verdict.FINE, message=f"Each group of {x} has its own mean, so nothing can bend."
        )
    finding = measure_bend(case.sample)
    if finding is None:
        subject = f"{x} takes" if case.has_one_numeric_x else "The predictors take"
        return verdicts.cannot_tell(LINEARITY, f"{subject} too few clearly different values for a bend to show.")
    check = verdicts.tested_on_sample(case, LINEARITY, finding)
    if not finding.verdict.is_alarm:
        return verdicts.all_clear(case, check, f"{y} shows no clear bend away from the {case.shape}.")
    if verdicts.strays_explain(case, measure_bend):
        return verdicts.apart_from_strays(case, check, Verdict.FINE, f"{y} shows no clear bend")
    share = "nearly all" if finding.size > 0.95 else f"{finding.size:.0%}"
    products = [] if case.spec.is_polynomial else list(further_terms.products(case))
    message = f"{_describe(case, products)} The bend accounts for {share} of the scatter left around the {case.shape}."
    return replace(check, message=message, remedies=_remedies(case, finding, products))


def allow_for_drift(case: Case, check: Check) -> Check:
    """The check, softened if drift could explain it.

    Errors that wander along sorted rows draw slow waves, which RESET takes for a curve.
    """
    if not check.verdict.is_alarm or not any(map(is_sorted, case.rows.x)):
        return check
    finding = measure_bend(case.sample)
    if finding and finding.size >= _BEYOND_DRIFT:
        return check
    return verdicts.soften(check, "Neighbouring rows move together, though, and that can pass for a bend.")


def measure_bend(sample: Sample) -> Finding | None:
    added = orthonormal(sample.beyond_model(_bends(sample)))
    residuals, df_added = sample.residuals, added.shape[1]
    df_left = sample.df - df_added
    if not df_added or df_left < 1 or not residuals.any():
        return None
    bend = added @ (added.T @ residuals)
    explained, left = float(bend @ bend), float((residuals - bend) @ (residuals - bend))
    if left <= 1e-20 * explained:
        return Finding(None, 0, 1, _SHARES)
    f = (explained / df_added) / (left / df_left)
    share = 1 - (left / df_left) / ((explained + left) / sample.df)  # adjusted, as R² is
    return Finding(f, float(fdtrc(df_added, df_left, f)), share, _SHARES)


def _bends(sample: Sample) -> Floats:
    """The next powers of a lone x. With several: each one's square, and the fitted values' for interactions."""
    if sample.numeric == (0,) and sample.terms.shape[1] == sample.degree:
        return sample.powers(sample.terms[:, 0], sample.degree + 1, 2 if sample.df >= _DF_FOR_TWO_POWERS else 1)
    squared = [*sample.terms.T[list(sample.numeric)], sample.fitted]
    if sample.df < 2 * len(squared):
        squared = squared[-1:]
    return np.column_stack([sample.powers(values, 2, 1) for values in squared])


def _describe(case: Case, products: list[remedies.Trial]) -> str:
    y, sample = case.response.name, case.sample
    if len(case.spec.bases) == 1 and not case.has_one_numeric_x:
        return f"{y} follows a curve in {case.name_of(0)} that this model misses."
    if case.has_one_numeric_x:
        missed = "a straight line" if case.shape == "line" else "this model"
        return f"{y} follows a curve in {case.predictors[0].name} that {missed} misses."
    bends = sample.beyond_model(_bends(sample))
    *of_squares, of_fitted = (sample.residuals @ bends) ** 2 / ((bends**2).sum(axis=0) + 1e-12)
    # A bend along one predictor shows in the fitted values too, so they are blamed only if it falls well short.
    of_products = [(_scatter(sample) - _scatter(wider)) / max(1, sample.df - wider.df) for _, wider in products]
    if not of_squares or max(of_squares) < max([_SHARE_OF_ONE_PREDICTOR * of_fitted, *of_products]):
        return f"{y} bends away from the fit. The predictors' effects may not simply add up."
    column = sample.numeric[int(np.argmax(of_squares))]
    return f"{y} bends away from the fit, most of all along {case.name_of(column)}."


def _scatter(sample: Sample) -> float:
    return float(sample.residuals @ sample.residuals)


def _remedies(case: Case, finding: Finding, products: list[remedies.Trial]) -> tuple[Option, ...]:
    """The changes to offer.

    The lowest degree that takes up most of the bend is offered, and a higher one only if it ends the alarm.
    """
    others = (*remedies.free_intercept(case), *remedies.logs(case, of_x_alone=True))
    if not case.spec.is_polynomial:
        return _remedies_among_several(case, finding, products, others)
    raised = [
        (verdicts.alarms(measure_bend(sample)), option)
        for option, sample in remedies.higher_degrees(case)
        if _scatter(sample) <= _scatter(case.sample) * (1 - finding.size / 2)
    ]
    cures = [option for alarms, option in raised if not alarms]
    degrees = dict.fromkeys([*(option for _, option in raised[:1]), *cures[:1]])
    working = remedies.that_work(case, others, measure_bend, finding)
    return (*degrees, *working) if cures else (*working, *degrees)


def _remedies_among_several(
    case: Case, finding: Finding, products: list[remedies.Trial], others: Iterable[remedies.Trial]
) -> tuple[Option, ...]:
    """The changes that work.

    A bend may have several causes, so the best power and the best interaction are offered for a part of it too.
    """
    powers, rest = further_terms.powers(case), (*further_terms.logs_of_one(case), *products)
    trials = {option.label: (option, sample) for option, sample in (*powers, *rest, *others)}
    working = remedies.that_work(case, trials.values(), measure_bend, finding)
    helps = [
        option
        for option, sample in sorted((*powers[:1], *products[:1]), key=lambda trial: _scatter(trial[1]))
        if case.can_refit(sample) and _scatter(sample) <= _scatter(case.sample) * (1 - finding.size / 4)
    ]
    return tuple(dict.fromkeys((*helps, *working[:_MOST_REMEDIES])))
