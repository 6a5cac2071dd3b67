"""Transforms of x and y, there and back. NaN stands for a value that does not exist."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.model.spec import Transform


@dataclass(frozen=True)
class _Rule:
    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]
    name: str
    needs: str


_RULES = {
    Transform.LN: _Rule(np.log, np.exp, "ln({})", "A logarithm needs a value above 0"),
    Transform.LOG10: _Rule(np.log10, lambda values: 10**values, "log10({})", "A logarithm needs a value above 0"),
    Transform.SQRT: _Rule(np.sqrt, np.square, "sqrt({})", "A square root needs a value of 0 or more"),
    Transform.INVERSE: _Rule(np.reciprocal, np.reciprocal, "1/{}", "An inverse needs a value other than 0"),
}


def transformed_name(transform: Transform | None, name: str) -> str:
    return _RULES[transform].name.format(name) if transform else name


def requirement(transform: Transform) -> str:
    return _RULES[transform].needs


def transformed(transform: Transform | None, values: Floats) -> Floats:
    return _where_finite(_RULES[transform].forward, values) if transform else values


def restored(transform: Transform | None, values: Floats) -> Floats:
    """Back in original units. No value has a negative square root."""
    if transform is Transform.SQRT:
        values = np.where(values < 0, np.nan, values)
    return _where_finite(_RULES[transform].back if transform else np.array, values)


def restored_interval(transform: Transform | None, centre: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """The ends of centre ± margin in original units. An end that runs off to infinity is NaN."""
    low, high = centre - margin, centre + margin
    if transform is Transform.SQRT:
        low = np.where(high < 0, low, np.maximum(low, 0))
    if transform is Transform.INVERSE:  # It turns the ends round, and past 0 they are on the other branch.
        low, high = (np.where(np.sign(end) == np.sign(centre), end, np.nan) for end in (high, low))
    return restored(transform, low), restored(transform, high)


def _where_finite(function: Callable[[Floats], Floats], values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        results = function(values)
    results[np.isinf(results)] = np.nan
    return results
