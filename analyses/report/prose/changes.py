"""A step in x, and the change in predicted y that goes with it, in words."""

import math

import numpy as np

from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import unit_of
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.scales import log_of_base
from analyses.report.prose.labels import (
    in_prose,
    plain_name,
    quantity,
    x_label,
)
from analyses.report.prose.units import fitted_unit, with_unit
from analyses.text.digits import figure, percent

# A period, its length, and the shortest span of data that a rate in it suits, in days. Twelve months make a year.
_PERIODS = (
    ("a year", 365.25, 330),
    ("a month", 365.25 / 12, 85),
    ("a day", 1, 3),
    ("an hour", 1 / 24, 2 / 24),
    ("a minute", 1 / 1440, 3 / 1440),
    ("a second", 1 / 86_400, 0),
)
_LARGEST_LOG_FACTOR = 30


def as_sentence(clause: str) -> str:
    """With a capital and a full stop. A symbol, such as t or pH, keeps its case, since T is another thing."""
    word = clause.partition(" ")[0]
    return f"{clause[0].upper() if len(word) > 1 and word.islower() else clause[0]}{clause[1:]}."


def predicted_y(fit: Fit) -> str:
    return f"predicted {in_prose(fit.response)}"


def _difference(variable: Variable, size: float) -> str:
    """A gap between two values on the fitted scale, with its unit."""
    if variable.is_time_of_day and not variable.transform:
        return f"{figure(24 * size)} hours"
    return _gap(size, fitted_unit(variable))


def _gap(size: float, unit: str | None) -> str:
    """A gap between percentages is in points, since 1% would be read as a share of the value."""
    number = figure(size)
    return f"{number} percentage point{'' if number == '1' else 's'}" if unit == "%" else with_unit(number, unit)


def _step(fit: Fit, x: Variable, tree: Tree) -> tuple[str, float]:
    """A step in a base that suits its range, in words and on the fitted scale."""
    if tree == x.name:
        size = _round_step(x.high - x.low)
        return f"each increase of {_difference(x, size)} in {plain_name(x)}", size
    if tree == x.transform and (log := log_of_base(tree)):
        return f"each doubling of {quantity(x)}", math.log(2) / log
    size = _round_step(float(np.ptp(fit.observed(tree))))
    return f"each increase of {_gap(size, unit_of(tree, fit.predictors))} in {x_label(fit, tree)}", size


def _round_step(span: float) -> float:
    """1 for an everyday range; otherwise a power of ten that crosses it in at least one step, or ten if it is wide."""
    if span == 0 or 1 <= span < 1000:
        return 1
    power = math.floor(math.log10(span))
    return float(f"1e{power if span < 1 else power - 1}")


def _amount(fit: Fit, change: float) -> tuple[str, str]:
    """The size of a change on the fitted scale and what it is in, such as `3%` and `predicted sales`."""
    y = fit.response
    if (log := log_of_base(y.transform)) and abs(log_factor := change * log) < _LARGEST_LOG_FACTOR:
        part = math.expm1(log_factor)
        return f"{figure(100 * part, 3)}%" if part > 0 else percent(-part, 3), f"predicted {plain_name(y)}"
    return _difference(y, abs(change)), predicted_y(fit)


def change_in_y(fit: Fit, change: float) -> str:
    if change == 0:
        return f"no change in {predicted_y(fit)}"
    amount, subject = _amount(fit, change)
    return f"a {'rise' if change > 0 else 'fall'} of {amount} in {subject}"


def slope_in_words(fit: Fit, tree: Tree, slope: float) -> str:
    """What a slope in one base says, as a clause."""
    x = fit.predictor(names_in(tree)[0])
    if x.kind == "date" and tree == x.name:
        return _rate(fit, x, slope)
    words, size = _step(fit, x, tree)
    return f"{words} goes with {change_in_y(fit, slope * size)}"


def _rate(fit: Fit, x: Variable, daily: float) -> str:
    period, days = next((period, days) for period, days, least in _PERIODS if x.high - x.low >= least)
    if daily == 0 or x.is_time_of_day or sum(each.kind == "date" for each in fit.predictors) > 1:
        return f"{plain_name(x)} being {period} later goes with {change_in_y(fit, daily * days)}"
    amount, subject = _amount(fit, daily * days)
    return f"{subject} {'rises' if daily > 0 else 'falls'} by {amount} {period}"
