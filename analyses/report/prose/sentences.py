"""A fit in words: its title, its equation, a plain reading, and a sentence for a paper."""

import math

from analyses.fitting.evidence import Verdict
from analyses.fitting.inference import CUSTOMARY_P, term_interval
from analyses.fitting.result import Fit
from analyses.report.prose.associations import association
from analyses.report.prose.equations import equation, equation_in_original_units
from analyses.report.prose.labels import in_prose, on_fitted_scale, predictor_names, shape_name, value_text, x_label
from analyses.text.digits import MINUS, count, digits_to_resolve, figure, p_statement, percent, share
from analyses.text.wording import MAX_TITLE_LENGTH, shortened

__all__ = ["apa_sentence", "default_title", "equation", "equation_in_original_units", "reading"]

_FEW_RESIDUAL_DF = 8
_MOST_PLACES = 6


def default_title(fit: Fit) -> str:
    return shortened(f"{shortened(fit.response.name)} against {predictor_names(fit)}", MAX_TITLE_LENGTH)


def reading(fit: Fit, confidence: float) -> tuple[str, ...]:
    """What goes with what, how closely, and how sure that is."""
    model, y, shape = fit.model, fit.response, shape_name(fit)
    if y.low == y.high and (fit.spec.intercept or model.ss_total == 0):
        return (
            f"In every row used, {shortened(y.name)} is {value_text(y, y.low)}.",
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
        return f"The {shape} {forced}."  # A note says why its R² is not comparable.
    r_squared = fit.model.r_squared
    if r_squared < 0.001:
        part = "less than 0.1%" if r_squared else "none"
    else:
        part = "almost all" if r_squared == 1 else percent(r_squared, 2)
    variation = "weighted variation" if fit.spec.weights else "variation"
    return f"The {shape} accounts for {part} of the {variation} in {in_prose(fit.response)}."


def _evidence(fit: Fit, confidence: float) -> str:
    p, rows = fit.model.p, count(fit.model.n, "row")
    if p is None:
        return "These rows allow no test of whether the pattern is more than chance."
    if p >= min(CUSTOMARY_P, 1 - confidence):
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


def apa_sentence(fit: Fit, confidence: float) -> str:
    """In the style of the APA manual, 7th edition, as plain text."""
    model, slope = fit.model, fit.terms[-1]
    xs, y = predictor_names(fit), on_fitted_scale(fit.response)
    is_multiple = len(fit.spec.bases) > 1
    if not is_multiple:
        xs = x_label(fit, fit.spec.bases[0])
    if model.p is None or model.f is None or model.r_squared is None:
        return f"In a {_method(fit)} of {y} on {xs} (N = {model.n:,}), no significance test could be computed."
    figures = []
    interval = term_interval(fit, slope, confidence)
    if model.df_model == 1 and interval and slope.t is not None:
        b, low, high = (_apa_number(value, *interval) for value in (slope.estimate, *interval))
        t = _two_places(slope.t)
        figures.append(f"b = {b}, {percent(confidence)} CI [{low}, {high}], t({model.df_residual}) = {t}")
    else:
        figures.append(f"F({model.df_model}, {model.df_residual}) = {_two_places(model.f)}")
    figures.append(_apa_p(model.p))
    figures.append(f"{'' if fit.spec.intercept else 'uncentered '}R² {_apa_share(model.r_squared)}")
    verb = "significantly predicted" if model.p < 1 - confidence else "did not significantly predict"
    together = " together" if is_multiple and len(fit.predictors) > 1 else ""
    return f"In a {_method(fit)} (N = {model.n:,}), {xs}{together} {verb} {y}, {', '.join(figures)}."


def _method(fit: Fit) -> str:
    spec = fit.spec
    kind = "multiple linear" if len(spec.bases) > 1 else "linear" if fit.predictors[0].levels else "simple linear"
    kind = {1: kind, 2: "quadratic", 3: "cubic"}.get(spec.degree, f"degree-{spec.degree} polynomial")
    origin = "" if spec.intercept else " through the origin"
    robust = " with HC3 robust standard errors" if spec.robust else ""
    return f"{'weighted ' if spec.weights else ''}{kind} regression{origin}{robust}"


def _two_places(value: float) -> str:
    return figure(value) if abs(value) >= 1e15 else f"{value:z.2f}".replace("-", MINUS)


def _apa_number(value: float, low: float, high: float) -> str:
    """Two decimals, or as many as give the interval's width two digits."""
    places = max(2, 1 - math.floor(math.log10(high - low or 1)))
    if places > _MOST_PLACES or abs(value) >= 1e15:
        return figure(value, digits_to_resolve(low, high, 3))
    return f"{value:z.{places}f}".replace("-", MINUS)


def _apa_p(p: float) -> str:
    return "p < .001" if p < 0.001 else "p > .999" if p > 0.999 else f"p = {p:.3f}".replace("0.", ".")


def _apa_share(value: float) -> str:
    if value < 0.01:
        return "< .01"
    if value == 1:
        return "> .99"
    text = share(value, 2) if value > 0.99 else f"{value:.2f}"
    return f"= {text.removeprefix('0')}"
