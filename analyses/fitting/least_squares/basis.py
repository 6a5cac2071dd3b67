"""The fitted mean and its standard error at any x, from the stored `Basis` alone."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.doubles import FARTHEST
from analyses.fitting.least_squares.floating import standard_errors
from analyses.fitting.result import Basis
from analyses.model.expressions.tree import Tree
from analyses.model.terms import Factor, Slot

Bases = Mapping[Tree, Floats] | Mapping[Tree, Fraction]  # an array, or one exact value, for each of a model's bases


def mean_and_error(basis: Basis, terms: Sequence[Slot], bases: Bases) -> tuple[Floats, Floats | None]:
    """The mean on the fitted scale, and its standard error unless the fit has none."""
    with np.errstate(all="ignore"):  # Far enough from the data, powers overflow; callers look for what is finite.
        columns = _columns(basis, terms, bases)
        mean = np.array(basis.coefficients) @ columns
        if basis.covariance_root is None:
            return mean, None
        return mean, standard_errors(columns.T @ np.array(basis.covariance_root))


def errors_of_differences(basis: Basis, terms: Sequence[Slot], bases: Bases) -> list[float | None]:
    """The standard error of the difference between the means at each pair of rows: the first two, the next two…"""
    with np.errstate(all="ignore"):
        columns = _columns(basis, terms, bases)
        differences = (columns[:, 1::2] - columns[:, ::2]).T
        if basis.covariance_root is None:
            return [None] * len(differences)
        return list(map(float, standard_errors(differences @ np.array(basis.covariance_root))))


def _columns(basis: Basis, terms: Sequence[Slot], bases: Bases) -> Floats:
    columns = np.ones((len(terms), np.size(next(iter(bases.values())))))  # type: ignore[arg-type]
    steps = enumerate(zip(basis.parents, basis.centres, basis.scales, strict=True), len(terms) - len(basis.centres))
    for position, (parent, centre, scale) in sorted(steps, key=lambda step: len(terms[step[0]].factors)):
        own = _beyond(terms[position].factors, () if parent is None else terms[parent].factors)
        values = math.prod(factor.at(bases) for factor in own)
        if isinstance(values, np.ndarray):
            columns[position] = values - float(centre) - float(centre - Fraction(float(centre)))
        else:
            columns[position] = float(values - centre) if abs(values) <= FARTHEST else np.inf
        columns[position] *= (1 if parent is None else columns[parent]) / np.float64(scale)
    return columns


def _beyond(factors: Sequence[Factor], of_parent: Sequence[Factor]) -> list[Factor]:
    left = list(factors)
    for factor in of_parent:
        left.remove(factor)
    return left
