"""Wald tests in floating point, from the covariance that statsmodels' fit gave.

A hypothesis is about the model's terms, whose covariance may have no digits to spare. So it is first carried, in long
decimals, to the centred columns of the `Basis`.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.result import Fit

_Sparse = dict[int, Decimal]  # by position among the terms, or among their columns
_LONG = Context(prec=250, Emin=MIN_EMIN, Emax=MAX_EMAX)  # The tenth power of a timestamp cancels 160 digits.
_NO_VARIANCE = 1e-13


class Wald:
    """Each test gives F, or None where some combination that it tests has no variance."""

    def __init__(self, fit: Fit) -> None:
        self._coefficients = np.array(fit.basis.coefficients)
        self._root = np.array(fit.basis.covariance_root)
        if not fit.spec.robust:  # Errors from known uncertainties are not scaled by the scatter, and F is.
            self._root *= (fit.solution.std_errors[-1] or 1) / (fit.terms[-1].std_error or 1)
        with localcontext(_LONG):
            self._columns = _columns_as_terms(fit)

    def of_terms(self, absent: Sequence[int], tested: Sequence[int]) -> float | None:
        """Tests that the tested coefficients are 0, given that the absent ones are."""
        rows = ({at: sum_[term] for at, sum_ in self._columns.items() if term in sum_} for term in (*absent, *tested))
        with localcontext(_LONG):
            return self._f(self._well_apart(rows), len(tested))

    def of_smaller_model(self, combinations: Sequence[Mapping[int, Fraction]]) -> float | None:
        """Tests that a smaller model is enough, whose terms are these combinations of the fit's."""
        with localcontext(_LONG):
            inside = self._well_apart(map(self._on_columns, combinations))
        outside = np.linalg.qr(inside.T, mode="complete").Q.T[len(inside) :]
        return self._f(outside, len(outside))

    def _on_columns(self, combination: Mapping[int, Fraction]) -> _Sparse:
        left, found = {term: _decimal(share) for term, share in combination.items()}, {}
        for position, column in reversed(self._columns.items()):
            if left.get(position):
                found[position] = left[position] / column[position]
                _subtract(left, column, found[position])
        return found

    def _well_apart(self, rows: Iterable[_Sparse]) -> Floats:
        """The rows, made far from parallel by elimination. Any first few still span what they did."""
        done: list[tuple[int, _Sparse]] = []
        for row in rows:
            for pivot, earlier in done:
                if pivot in row:
                    _subtract(row, earlier, row[pivot])
                    del row[pivot]
            pivot = max(zip(map(abs, row.values()), row, strict=True))[1]
            done.append((pivot, {at: value / row[pivot] for at, value in row.items()}))
        matrix = np.zeros((len(done), len(self._coefficients)))
        for target, (_, row) in zip(matrix, done, strict=True):
            target[list(row)] = list(map(float, row.values()))
        return matrix

    def _f(self, hypothesis: Floats, df: int) -> float | None:
        """The test of the last `df` rows, given the others."""
        size = np.abs(self._root).max()
        lower = np.linalg.qr((hypothesis @ (self._root / size)).T).R.T
        if np.abs(lower.diagonal()).min() <= _NO_VARIANCE * np.abs(lower).max():
            return None
        with np.errstate(over="ignore"):
            f = float(np.mean(np.linalg.solve(lower, hypothesis @ (self._coefficients / size))[-df:] ** 2))
        return f if math.isfinite(f) else None


def on_basis(fit: Fit, multiples: Sequence[float]) -> Floats:
    """A weighted sum of the terms' coefficients, as the same sum of those of the `Basis`."""
    with localcontext(_LONG):
        columns = _columns_as_terms(fit)
        sums = (sum(part * Decimal(multiples[term]) for term, part in columns[at].items()) for at in sorted(columns))
        return np.array([float(each) for each in sums])


def _columns_as_terms(fit: Fit) -> dict[int, _Sparse]:
    """Each column of the basis as a sum of terms, simplest columns first."""
    basis, first = fit.basis, fit.spec.first_slope
    factors = [Counter(term.factors) for term in fit.terms]
    positions = {frozenset(each.items()): position for position, each in enumerate(factors)}
    columns: dict[int, _Sparse] = {0: {0: Decimal(1)}} if first else {}
    steps = enumerate(zip(basis.parents, basis.centres, basis.scales, strict=True), first)
    for position, (parent, centre, scale) in sorted(steps, key=lambda step: factors[step[0]].total()):
        if parent is None:
            column, built_on = {position: Decimal(1)}, columns[0] if first else {}
        else:
            own, built_on = factors[position] - factors[parent], columns[parent]
            column = {positions[frozenset((factors[term] + own).items())]: part for term, part in built_on.items()}
        _subtract(column, built_on, _decimal(centre))
        columns[position] = {term: part / _decimal(scale) for term, part in column.items()}
    return columns


def _subtract(row: _Sparse, other: _Sparse, multiple: Decimal) -> None:
    for at, value in other.items():
        row[at] = row.get(at, 0) - multiple * value


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
