"""The row at which a fit predicts until another is asked for."""

from datetime import datetime, timedelta

from analyses.fitting.result import Fit, Variable
from analyses.tables.typed import MICROSECOND
from analyses.text.digits import as_typed, number_text, rounded

_ROUND_TIMES = (timedelta(days=1), timedelta(hours=1), timedelta(minutes=1), timedelta(seconds=1), MICROSECOND)
_DIGITS_OF_A_DOUBLE = 17


def default_values(fit: Fit) -> tuple[str, ...]:
    """A round value inside the data for each predictor, or its baseline."""
    return tuple(_default_value(variable, alone=len(fit.predictors) == 1) for variable in fit.predictors)


def _default_value(variable: Variable, *, alone: bool) -> str:
    if variable.kind == "category":
        return variable.levels[0]
    return _round_moment(variable) if variable.kind == "date" else _round_number(variable, alone=alone)


def _round_moment(variable: Variable) -> str:
    origin = variable.origin_moment
    middle = origin + timedelta(days=variable.mean)
    day = datetime(middle.year, middle.month, middle.day)
    steps = _ROUND_TIMES[1:] if variable.is_time_of_day else _ROUND_TIMES
    moments = (middle - (middle - day) % step for step in steps)
    return variable.moment_text(next(moment for moment in moments if moment >= origin))


def _round_number(variable: Variable, *, alone: bool) -> str:
    """A value near the mean. A lone x gets one off the mean, where the slope would play no part."""
    mean, low, high = map(as_typed, (variable.mean, variable.low, variable.high))
    target = mean + (high - mean) / 3 if alone else mean
    coarsest = -rounded(high - low or high, 1).adjusted()
    for places in range(coarsest, coarsest + _DIGITS_OF_A_DOUBLE):
        value = round(target, places)
        if (target + low) / 2 <= value <= (target + high) / 2 and (value or not variable.transform):
            return number_text(float(value))
    return number_text(variable.high)
