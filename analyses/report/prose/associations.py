"""The first sentence of a reading: what goes with what. It speaks of predictions, so it holds however poor the fit."""

import math
from collections import Counter

import numpy as np

from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.fitting.prediction import curve
from analyses.fitting.result import Fit, Term, Variable
from analyses.model.expressions.tree import names_in
from analyses.model.scales import log_of_base, poles
from analyses.model.terms import Factor, effects_of
from analyses.report.prose.labels import (
    in_prose,
    on_fitted_scale,
    predictor_names,
    quantity,
    value_text,
    with_unit,
    x_label,
)
from analyses.text.digits import figure, percent
from analyses.text.wording import shortened

_DAYS_IN = {"year": 365.25, "day": 1, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86_400}
_LARGEST_LOG_FACTOR = 30


def association(fit: Fit) -> str:
    if fit.has_one_numeric_x and len(fit.slopes) > 1:
        return _course_of_curve(fit)
    if len(fit.spec.x) > 1:
        return _clearest_term(fit)
    sentence = _highest_and_lowest(fit) if fit.predictors[0].levels else _slope(fit, fit.terms[-1])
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
    if log := log_of_base(x.transform):
        return f"each doubling of {quantity(x)}", math.log(2) / log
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
    if (log := log_of_base(y.transform)) and abs(log_factor := change * log) < _LARGEST_LOG_FACTOR:
        part = math.expm1(log_factor)
        size = f"{figure(100 * part, 3)}%" if part > 0 else percent(-part, 3)
        return f"a {direction} of {size} in predicted {shortened(y.name)}"
    return f"a {direction} of {_difference(y, abs(change))} in {_predicted(fit)}"


def _slope(fit: Fit, term: Term) -> str:
    tree = term.factors[0].tree
    x = fit.predictor(names_in(tree)[0])
    words, size = _step(x) if tree in (x.name, x.transform) else (f"each increase of 1 in {x_label(fit, tree)}", 1)
    return f"{words} goes with {_change(fit, term.estimate * size)}"


def _highest_and_lowest(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    terms = list(zip(fit.terms, fit.solution.coefficients, strict=True))
    means = {level: sum(b * term.at({x.name: at}) for term, b in terms) for at, level in enumerate(x.levels)}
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
    """The effect of the clearest term that can be read alone.

    That rules out a term whose columns enter others, and a level whose baseline has a term of its own.
    """
    uses = Counter(name for members in effects_of(fit.spec) for name in names_in(*members))
    present = {term.factors for term in fit.terms}
    comparisons = [
        term
        for term in fit.slopes
        if all(uses[name] == 1 for factor in term.factors for name in names_in(factor.tree))
        and (Factor(term.factors[0].tree, 0),) not in present
    ]
    if not comparisons:
        return f"How {_predicted(fit)} changes with {predictor_names(fit)} cannot be read from any one coefficient."
    term = max(comparisons, key=lambda term: (abs(term.t or 0), abs(term.standardized or 0)))
    tree, level = term.factors[0].tree, term.factors[0].level
    if level is None:
        link = _slope(fit, term)
    else:
        x = fit.predictor(tree)
        contrast = f"{shortened(x.name)} being {shortened(x.levels[level])} rather than {shortened(x.levels[0])}"
        link = f"{contrast} goes with {_change(fit, term.estimate)}"
    rest = [shortened(name) for name in fit.spec.x_columns if name not in names_in(tree)]
    return f"With {rest[0] if len(rest) == 1 else 'the other predictors'} held fixed, {link}."


def _course_of_curve(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    name, predicted = shortened(x.name), f"predicted {shortened(y.name)}"
    if not any(term.estimate for term in fit.slopes):
        return f"The {predicted} is the same at every value of {name}."
    drawn = curve(fit, DEFAULT_CONFIDENCE)
    steps = np.diff(drawn.y)
    # An inverse can jump across a pole, which is neither a rise nor a fall.
    has_pole = any(map(poles, (*fit.spec.bases, y.transform)))
    if has_pole or not np.isfinite(steps).all() or not steps.any():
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
