"""A fit as a paper reports it, in the style of the APA manual, 7th edition, as plain text."""

import math

from analyses.fitting.inference import is_significant, term_interval
from analyses.fitting.result import Fit, Term
from analyses.report.prose.labels import on_fitted_scale, predictor_names, term_label, x_label
from analyses.report.prose.vocabulary import weighted_or_plain
from analyses.text.digits import MINUS, MOST_NINES, digits_to_resolve, figure, percent, share

_MOST_PLACES = 6


def apa_sentence(fit: Fit, confidence: float) -> str:
    model = fit.model
    xs, y = predictor_names(fit), on_fitted_scale(fit.response)
    is_multiple = len(fit.spec.bases) > 1
    if not is_multiple:
        xs = x_label(fit, fit.spec.bases[0])
    if model.p is None or model.f is None or model.r_squared is None:
        return f"In a {_method(fit)} of {y} on {xs} (N = {model.n:,}), no significance test could be computed."
    is_one_slope = model.df_model == 1 and fit.terms[-1].t is not None
    overall = f"F({model.df_model}, {model.df_residual}) = {two_places(model.f)}"
    figures = [_coefficient(fit, fit.terms[-1], confidence) if is_one_slope else overall, apa_p(model.p)]
    figures.append(f"{'' if fit.spec.intercept else 'uncentered '}R² {apa_share(model.r_squared)}")
    verb = "significantly predicted" if is_significant(model.p, confidence) else "did not significantly predict"
    together = " together" if is_multiple and len(fit.predictors) > 1 else ""
    sentence = f"In a {_method(fit)} (N = {model.n:,}), {xs}{together} {verb} {y}, {', '.join(figures)}."
    tested = [] if is_one_slope else [(term, term.p) for term in fit.slopes if term.p is not None]
    each = [f"{term_label(fit, term)}, {_coefficient(fit, term, confidence)}, {apa_p(p)}" for term, p in tested]
    return f"{sentence} The coefficients were as follows: {'; '.join(each)}." if each else sentence


def _coefficient(fit: Fit, term: Term, confidence: float) -> str:
    interval = term_interval(fit, term, confidence)
    if interval is None or term.t is None:
        return f"b = {figure(term.estimate)}"
    b, low, high = (_apa_number(value, *interval) for value in (term.estimate, *interval))
    return f"b = {b}, {percent(confidence)} CI [{low}, {high}], t({fit.model.df_residual}) = {two_places(term.t)}"


def _method(fit: Fit) -> str:
    spec = fit.spec
    if spec.degree > 1:
        kind = {2: "quadratic", 3: "cubic"}.get(spec.degree, f"degree-{spec.degree} polynomial")
    elif len(spec.bases) > 1:
        kind = "multiple linear"
    else:
        kind = "linear" if fit.predictors[0].levels else "simple linear"
    origin = "" if spec.intercept else " through the origin"
    robust = " with HC3 robust standard errors" if spec.robust else ""
    return weighted_or_plain(spec, f"{kind} regression{origin}{robust}")


def two_places(value: float) -> str:
    return figure(value) if abs(value) >= 1e15 else f"{value:z,.2f}".replace("-", MINUS)


def _apa_number(value: float, low: float, high: float) -> str:
    """Two decimals, or as many as give the interval's width two digits, and more lest the value read as 0."""
    places = max(2, 1 - math.floor(math.log10(high - low or 1)))
    if value and not round(value, places):
        places = -math.floor(math.log10(abs(value)))
    if places > _MOST_PLACES or abs(value) >= 1e15:
        return figure(value, digits_to_resolve(low, high, 3))
    return f"{value:z,.{places}f}".replace("-", MINUS)


def apa_p(p: float) -> str:
    return "p < .001" if p < 0.001 else "p > .999" if p > 0.999 else f"p = {p:.3f}".replace("0.", ".")


def apa_share(value: float) -> str:
    if value < 0.01:
        return "< .01"
    if value > 1 - 10**-MOST_NINES:
        return "> .99"
    text = share(value, 2) if value > 0.99 else f"{value:.2f}"
    return f"= {text.removeprefix('0')}"
