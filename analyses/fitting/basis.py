"""The fitted mean and its standard error at any x, from the stored `Basis` alone."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.least_squares import standard_errors
from analyses.fitting.result import Basis
from analyses.fitting.terms import Slot


def mean_and_error(basis: Basis, slots: Sequence[Slot], x: Sequence[Floats | Fraction]) -> tuple[Floats, Floats | None]:
    """`x` has an array, or one exact value, for each predictor: on the fitted scale, or a level's index."""
    with np.errstate(all="ignore"):  # Far enough from the data, powers overflow; callers look for what is finite.
        columns = _columns(basis, slots, x)
        mean = np.array(basis.coefficients) @ columns
        if basis.covariance_root is None:
            return mean, None
        return mean, standard_errors(columns.T @ np.array(basis.covariance_root))


def _columns(basis: Basis, slots: Sequence[Slot], x: Sequence[Floats | Fraction]) -> Floats:
    columns = np.ones((len(slots), np.size(x[0])))  # type: ignore[arg-type]
    first = len(slots) - len(basis.centres)
    for position, (centre, scale) in enumerate(zip(basis.centres, basis.scales, strict=True), first):
        slot = slots[position]
        values = x[slot.predictor or 0]
        if slot.level is not None:
            columns[position] = (values == slot.level) - float(centre)
        elif isinstance(values, Fraction):
            columns[position] = float(values - centre)
        else:
            columns[position] = values - float(centre) - float(centre - Fraction(float(centre)))
        columns[position] *= (columns[position - 1] if slot.power > 1 else 1) / np.float64(scale)
    return columns
