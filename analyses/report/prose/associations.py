"""The first sentence of a reading: what goes with what. It speaks of predictions, so it holds however poor the fit."""

import math
from fractions import Fraction

import numpy as np

from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.fitting.prediction import curve
from analyses.fitting.result import Fit, Term, Variable
from analyses.model.spec import Transform
from analyses.report.prose.labels import in_prose, on_fitted_scale, quantity, value_text, with_unit
from analyses.text.digits import figure, percent
from analyses.text.wording import shortened

_LOG_OF_BASE = {Transform.LN: 1.0, Transform.LOG10: math.log(10)}
_DAYS_IN = {"year": 365.25, "day": 1, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86_400}
_LARGEST_LOG_FACTOR = 30


def association(fit: Fit) -> str:
    if fit.spec.degree > 1:
        return _course_of_curve(fit)
    if len(fit.predictors) > 1:
        return _clearest_term(fit)
    sentence = _slope(fit, fit.terms[-1]) if fit.has_one_numeric_x else _highest_and_lowest(fit)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _predicted(fit: Fit) -> str:
    return f"predicted {in_prose(fit.response)}"


def _difference(variable: Variable, size: float) -> str:
    """A gap between two values on the fitted scale, where only an untransformed column keeps its unit."""
    number, plural = figure(size), "" if figure(size) == "1" else "s"
    if variable.transform:
        return number
    if variable.kind == "date":
        return f"{number} day{plural}"
    return f"{number} percentage point{plural}" if variable.unit == "%" else with_unit(number, variable.unit)


def _step(x: Variable) -> tuple[str, float]:
    """A step in x that suits its range, in words and on the fitted scale."""
    name, span = shortened(x.name), x.high - x.low
    if x.transform in _LOG_OF_BASE:
        return f"each doubling of {quantity(x)}", math.log(2) / _LOG_OF_BASE[x.transform]
    if x.transform:
        return f"each increase of 1 in {on_fitted_scale(x)}", 1
    if x.kind == "date":
        period = next((period for period, days in _DAYS_IN.items() if span >= 3 * days), "second")
        return f"each step of one {period} in {name}", _DAYS_IN[period]
    size = 1 if span == 0 or 1 <= span < 1000 else float(f"1e{math.floor(math.log10(span)) - (span > 1)}")
    return f"each increase of {_difference(x, size)} in {name}", size


def _change(fit: Fit, change: float) -> str:
    y, direction = fit.response, "rise" if change > 0 else "fall"
    if change == 0:
        return f"no change in {_predicted(fit)}"
    if y.transform in _LOG_OF_BASE and abs(log_factor := change * _LOG_OF_BASE[y.transform]) < _LARGEST_LOG_FACTOR:
        part = math.expm1(log_factor)
        size = f"{figure(100 * part, 3)}%" if part > 0 else percent(-part, 3)
        return f"a {direction} of {size} in predicted {shortened(y.name)}"
    return f"a {direction} of {_difference(y, abs(change))} in {_predicted(fit)}"


def _slope(fit: Fit, term: Term) -> str:
    words, size = _step(fit.predictors[term.predictor or 0])
    return f"{words} goes with {_change(fit, term.estimate * size)}"


def _highest_and_lowest(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    estimates = {term.level: value for term, value in zip(fit.terms, fit.solution.coefficients, strict=True)}
    means = {level: estimates.get(None, Fraction(0)) + estimates.get(level, 0) for level in x.levels}
    highest, lowest = max(means, key=means.__getitem__), min(means, key=means.__getitem__)
    if means[highest] == means[lowest]:
        return f"{_predicted(fit)} is the same for every value of {shortened(x.name)}"
    top, bottom = (
        figure(means[level]) if y.transform else value_text(y, float(means[level])) for level in (highest, lowest)
    )
    return (
        f"{_predicted(fit)} is highest where {shortened(x.name)} is {shortened(highest)} ({top}) "
        f"and lowest where it is {shortened(lowest)} ({bottom})"
    )


def _clearest_term(fit: Fit) -> str:
    """Of the terms that compare one thing with another, which a level does only if its baseline has no term."""
    present = {(term.predictor, term.level) for term in fit.terms}
    comparisons = [
        (term, fit.predictors[term.predictor])
        for term in fit.terms
        if term.predictor is not None
        and (term.level is None or (term.predictor, fit.predictors[term.predictor].levels[0]) not in present)
    ]
    term, x = max(comparisons, key=lambda pair: (abs(pair[0].t or 0), abs(pair[0].standardized or 0)))
    if term.level is None:
        link = _slope(fit, term)
    else:
        contrast = f"{shortened(x.name)} being {shortened(term.level)} rather than {shortened(x.levels[0])}"
        link = f"{contrast} goes with {_change(fit, term.estimate)}"
    others = "the other predictors" if len(fit.predictors) > 2 else _other_name(fit, x)
    return f"With {others} held fixed, {link}."


def _other_name(fit: Fit, x: Variable) -> str:
    return next(shortened(other.name) for other in fit.predictors if other is not x)


def _course_of_curve(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    name, predicted = shortened(x.name), f"predicted {shortened(y.name)}"
    if not any(term.estimate for term in fit.terms if term.predictor is not None):
        return f"The {predicted} is the same at every value of {name}."
    drawn = curve(fit, DEFAULT_CONFIDENCE)
    steps = np.diff(drawn.y)
    # An inverse can jump across a pole, which is neither a rise nor a fall.
    if Transform.INVERSE in (x.transform, y.transform) or not np.isfinite(steps).all() or not steps.any():
        return f"The slope of {predicted} changes with {name}, so read it from the curve and not from one coefficient."
    moving = np.flatnonzero(steps)
    rising = steps[moving] > 0
    turns = moving[1:][rising[1:] != rising[:-1]]
    first, then = ("rises", "falls") if rising[0] else ("falls", "rises")
    if len(turns) == 0:
        course = f"{first} throughout"
    elif len(turns) == 1:
        course = f"{first} until {name} is about {value_text(x, drawn.x[turns[0]], 2)}, then {then}"
    else:
        course = f"{first} at first and changes direction {'twice' if len(turns) == 2 else f'{len(turns)} times'}"
    return f"As {name} goes from {value_text(x, x.low)} to {value_text(x, x.high)}, {predicted} {course}."
