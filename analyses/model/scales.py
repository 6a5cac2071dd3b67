"""A transform of one variable, there and back. It is a tree over that variable's name, or None for no transform.

NaN stands for a value that does not exist.
"""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from analyses.model.expressions.calculus import RESULT, Layer, derivative, layers
from analyses.model.expressions.functions import FUNCTIONS
from analyses.model.expressions.tree import Call, Tree, names_in, subtrees
from analyses.model.expressions.values import floats_of

_Floats = NDArray[np.float64]
_SAME = 1e-6  # of a range: a value that comes back this close has come back


def transformed(transform: Tree | None, values: _Floats) -> _Floats:
    return values if transform is None else floats_of(transform, dict.fromkeys(names_in(transform), values))


def restored(transform: Tree | None, values: _Floats) -> _Floats:
    """Values on the fitted scale, back in original units. All are NaN if the transform cannot be undone."""
    around = () if transform is None else layers(transform)
    if around is None:
        return np.full_like(values, np.nan)
    for layer in around:
        values = _undone(layer, values)
    return _finite(values)


def restored_interval(transform: Tree | None, centre: _Floats, margin: _Floats) -> tuple[_Floats, _Floats]:
    """The ends of centre ± margin in original units. An end that runs off to infinity is NaN."""
    low, high = centre - margin, centre + margin
    for layer in _around(transform):
        lowest = layer.function.lowest
        low = np.where(high < lowest, low, np.maximum(low, lowest))
        if layer.has_pole:  # Past 0, an end is on the other branch.
            low, high = (np.where(np.sign(end) == np.sign(centre), end, np.nan) for end in (low, high))
        if _falls(layer):
            low, high = high, low
        low, centre, high = _undone(layer, np.array([low, centre, high]))
    return _finite(low), _finite(high)


def can_restore(transform: Tree | None, low: float, high: float) -> bool:
    """Whether both ends of a range come back from the fitted scale as themselves."""
    ends = np.array([low, high])
    back = restored(transform, transformed(transform, ends))
    return bool(np.allclose(back, ends, rtol=_SAME, atol=_SAME * (high - low)))


@lru_cache(maxsize=256)
def poles(transform: Tree | None) -> tuple[float, ...]:
    """The values at which the transform jumps from one infinity to the other, as far as they can be solved for."""
    divisors = [
        part.arguments[position]
        for part in (() if transform is None else subtrees(transform))
        if isinstance(part, Call) and (position := FUNCTIONS[part.function].pole) is not None
    ]
    zeros = (float(restored(divisor, np.zeros(1))[0]) for divisor in divisors)
    return tuple(zero for zero in zeros if not math.isnan(zero))


def on_branch_of(transform: Tree | None, values: _Floats, low: float, high: float) -> _Floats:
    """Values on the fitted scale, with NaN for those that lie across a pole from all of a range in original units."""
    for pole in poles(transform):
        if not low <= pole <= high:
            is_across = np.sign(restored(transform, values) - pole) == -np.sign(low - pole)
            values = np.where(is_across, np.nan, values)
    return values


def log_of_base(transform: Tree | None) -> float | None:
    """The natural logarithm of its base, if the transform is just a logarithm of its variable."""
    if isinstance(transform, Call) and all(isinstance(argument, str) for argument in transform.arguments):
        return FUNCTIONS[transform.function].log_of_base
    return None


def stretch(transform: Tree | None, at: float) -> Fraction | None:
    """Original units to one unit of the fitted scale, at a value. None where the fitted scale stands still.

    It is the slope of the inverse, a layer at a time, since the whole can be beyond a double.
    """
    value, product = transformed(transform, np.array([at])), Fraction(1)
    for layer in _around(transform):
        inner = _undone(layer, value)
        if layer.has_pole:  # c/u: the slope is u²/c, or u over the result.
            factors = [float(inner[0]), float(1 / value[0])]
        else:
            factors = [float(np.ravel(floats_of(derivative(layer.undo, RESULT), {RESULT: value}))[0])]
        if not all(map(math.isfinite, factors)):
            return None
        value, product = inner, product * math.prod(map(Fraction, factors))
    return abs(product)


def _around(transform: Tree | None) -> tuple[Layer, ...]:
    return () if transform is None else layers(transform) or ()


def _undone(layer: Layer, values: _Floats) -> _Floats:
    if layer.function.lowest > -math.inf:
        values = np.where(values < layer.function.lowest, np.nan, values)
    return floats_of(layer.undo, {RESULT: values})


@lru_cache(maxsize=256)
def _falls(layer: Layer) -> bool:
    first, second = _undone(layer, np.array([0.25, 0.5]))
    return bool(first > second)


def _finite(values: _Floats) -> _Floats:
    return np.where(np.isinf(values), np.nan, values)
