"""A fit in words: its title, and a plain reading."""

from analyses.fitting.evidence import Verdict
from analyses.fitting.inference import CUSTOMARY_P, is_significant
from analyses.fitting.result import Fit
from analyses.report.prose.associations import association
from analyses.report.prose.labels import (
    in_prose,
    on_fitted_scale,
    plain_name,
    predictor_names,
    shape_name,
    shown_name,
    value_text,
)
from analyses.report.prose.vocabulary import weighted_or_plain
from analyses.text.digits import MOST_NINES, count, p_statement, percent
from analyses.text.wording import MAX_TITLE_LENGTH, shortened

_FEW_RESIDUAL_DF = 8


def default_title(fit: Fit) -> str:
    xs = predictor_names(fit.groups[0].fit if fit.groups else fit)
    each = f", for each {shortened(fit.spec.by)}" if fit.spec.by else ""
    return shortened(f"{shortened(shown_name(fit.response))} against {xs}{each}", MAX_TITLE_LENGTH)


def reading(fit: Fit, confidence: float) -> tuple[str, ...]:
    """What goes with what, how closely, and how sure that is."""
    model, y, shape = fit.model, fit.response, shape_name(fit)
    if y.low == y.high and (fit.spec.intercept or model.ss_total == 0):
        return (
            f"In every row used, {plain_name(y)} is {value_text(y, y.low)}.",
            f"With no variation in it, there is nothing for {predictor_names(fit)} to predict or to be tested on.",
        )
    if model.df_residual == 0:
        return (
            association(fit),
            f"With only {count(model.n, 'row')}, this {shape} would fit exactly whatever the values were.",
            "That is no evidence of a relationship: add rows to find out.",
        )
    if fit.solution.ss_residual == 0:
        return (
            association(fit),
            f"The {shape} fits all {model.n:,} rows exactly, leaving no scatter from which to estimate uncertainty.",
            "An exact fit often means that one column was calculated from another.",
        )
    return association(fit), _closeness(fit), _evidence(fit, confidence)


def _closeness(fit: Fit) -> str:
    shape = shape_name(fit)
    if not fit.spec.intercept or fit.model.r_squared is None:
        forced = "is forced through the origin" if fit.has_one_numeric_x else "has no intercept"
        return f"The {shape} {forced}{_bend(fit)}."  # A note says why its R² is not comparable.
    r_squared = fit.model.r_squared
    if r_squared < 0.001:
        part = "less than 0.1%" if r_squared else "none"
    else:
        part = "almost all" if r_squared > 1 - 10**-MOST_NINES else percent(r_squared, 2)
    variation = weighted_or_plain(fit.spec, "variation")
    return f"The {shape} accounts for {part} of the {variation} in {in_prose(fit.response)}{_bend(fit)}."


def _bend(fit: Fit) -> str:
    """A clause for a bend. Few rows cannot reach the checks' strict level, so there the customary one will do."""
    check = next((check for check in fit.checks if check.code == "linearity"), None)
    if check and check.verdict is Verdict.PROBLEM:
        return ", but the points bend away from it"
    is_hinted = check and check.verdict is Verdict.UNKNOWN and check.p is not None and check.p < CUSTOMARY_P
    return ", but the points seem to bend away from it" if is_hinted or (check and check.verdict.is_alarm) else ""


def _evidence(fit: Fit, confidence: float) -> str:
    p, rows = fit.model.p, count(fit.model.n, "row")
    if p is None:
        return "These rows allow no test of whether the pattern is more than chance."
    if not is_significant(p, confidence):
        if p < CUSTOMARY_P:
            return f"The evidence is too weak for the {percent(confidence)} confidence asked for ({p_statement(p)})."
        return f"The evidence is weak: with {rows}, chance alone could give a pattern this strong ({p_statement(p)})."
    # Without an intercept the test is against y = 0, which any y far from 0 passes, related to x or not.
    finding = "Chance alone would rarely give a pattern this strong"
    if not fit.spec.intercept:
        finding = f"It predicts better than always guessing that {on_fitted_scale(fit.response)} is 0"
    caveat = ""
    if any(check.verdict is Verdict.PROBLEM for check in fit.checks):
        caveat = "a check of the assumptions finds a problem, and "
    elif fit.model.df_residual < _FEW_RESIDUAL_DF:
        caveat = f"{rows} are few to go on, and "
    return f"{finding} ({p_statement(p)}), but {caveat}the fit does not show cause and effect."
