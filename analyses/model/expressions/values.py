"""The two evaluators of a tree: floating and exact. NaN stands for a value that does not exist."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.arithmetic import nearest_doubles
from analyses.model.expressions.functions import FUNCTIONS
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import Call, Tree, names_in, subtrees
from analyses.text.digits import as_typed

# A constant's digits are all in its unit, so a power of a power of one would lengthen without end.
_LONGEST_UNIT = 10**300


@dataclass(frozen=True)
class Failure:
    """Rows in which a function was given a value that it cannot take."""

    at: Call
    need: str
    argument: Tree
    values: NDArray[np.float64]  # of the argument, in every row
    bad: NDArray[np.bool_]


def floats_of(tree: Tree, values: Mapping[str, Any]) -> Any:
    """The tree in floating point. Each name has an array or one number, and they broadcast."""
    if isinstance(tree, str):
        return values[tree]
    if not isinstance(tree, Call):
        return np.float64(tree)
    return _applied(tree, [floats_of(argument, values) for argument in tree.arguments])


def series_of(tree: Tree, columns: Mapping[str, Series]) -> Series:
    """The tree over some rows. Sums, products and whole powers of typed values are exact; the rest is in doubles."""
    if isinstance(tree, str):
        return columns[tree]
    if not isinstance(tree, Call):
        return Series.of_one(as_typed(tree))
    function, arguments = FUNCTIONS[tree.function], [series_of(argument, columns) for argument in tree.arguments]
    floats = np.atleast_1d(_applied(tree, [argument.floats for argument in arguments]))
    if function.exact is None or not all(map(_can_be_exact, subtrees(tree))):
        return Series(floats)
    if any(np.isnan(values).any() for values in (floats, *(argument.floats for argument in arguments))):
        return Series(floats)
    exact = function.exact(*(argument.exact for argument in arguments))
    if exact is None or max(exact.unit.numerator, exact.unit.denominator) > _LONGEST_UNIT:
        return Series(floats)
    return Series(nearest_doubles(exact), exact)


def _can_be_exact(part: Tree) -> bool:
    """Whether a part needs no rounding. Exact work on one that does would only add digits that mean nothing."""
    if not isinstance(part, Call):
        return True
    function = FUNCTIONS[part.function]
    return function.exact is not None and not (function.exact_needs_constant and names_in(part.arguments[-1]))


def exact_value(tree: Tree, values: Mapping[str, Fraction]) -> Fraction | None:
    """The tree at one row, just as a fit works it out. None where it does not exist."""
    if isinstance(tree, str):
        return values[tree]
    series = series_of(tree, {name: Series.of_one(values[name]) for name in names_in(tree)})
    if np.isnan(series.floats[0]):
        return None
    return as_typed(series.floats[0]) if series.known_exactly is None else series.known_exactly[0]


def first_failure(tree: Tree, columns: Mapping[str, Series]) -> Failure | None:
    """Why the tree has no value in some rows. None if the cause is only a figure too large for a double."""
    for part in subtrees(tree):
        if isinstance(part, Call) and (domain := FUNCTIONS[part.function].domain):
            arguments = np.broadcast_arrays(*(series_of(argument, columns).floats for argument in part.arguments))
            bad = ~domain.allows(*arguments) & ~np.isnan(arguments).any(axis=0)
            if bad.any():
                return Failure(part, domain.need, part.arguments[domain.argument], arguments[domain.argument], bad)
    return None


def _applied(tree: Call, arguments: list[Any]) -> Any:
    with np.errstate(all="ignore"):
        results = FUNCTIONS[tree.function].floats(*arguments)
    infinite = np.isinf(results)
    return np.where(infinite, np.nan, results) if infinite.any() else results
