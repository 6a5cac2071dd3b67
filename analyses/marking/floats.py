"""A calculator's arithmetic and a person's rounding, on many workings at once."""

import numpy as np
from scipy.special import stdtr, stdtrit

from analyses.by_hand.expressions import Arithmetic, Constant, Op
from analyses.marking.exercise import Values

UNROUNDED = 15  # digits
# What is added before the last digits are dropped. The small parts settle ties, whatever a double makes of them.
HALF_UP, CUT_OFF = 0.5 + 1e-7, 1e-7


def _t_critical(confidence: Values, df: Values) -> Values:
    """Worked once for each distinct df, since the quantile is slow and nearly every working has the same one."""
    distinct, which = np.unique(df, return_inverse=True)
    return -stdtrit(distinct, (1 - confidence[0, 0]) / 2)[which].reshape(df.shape)


FLOATS: Arithmetic = {
    Constant: lambda value: np.full((1, 1), float(value)),
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.DIVIDE: np.divide,
    Op.SQUARE: np.square,
    Op.ROOT: np.sqrt,
    Op.SUM: lambda cells: cells.sum(axis=0, keepdims=True),
    Op.TWO_TAILS: lambda t, df: 2 * stdtr(df, -np.abs(t)),
    Op.T_CRITICAL: _t_critical,
}


def places_for(values: Values, digits: int | Values) -> Values:
    """The decimal places that keep this many significant digits."""
    return digits - 1 - np.floor(np.log10(np.abs(values)))


def to_places(values: Values, places: Values, nudge: float | Values = HALF_UP) -> Values:
    scale = np.exp(places * np.log(10))  # several times faster than a power
    rounded = np.copysign(np.floor(np.abs(values) * scale + nudge) / scale, values)
    return np.where(np.isfinite(rounded), rounded, values)
