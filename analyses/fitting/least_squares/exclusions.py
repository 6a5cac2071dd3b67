"""The rows that the user left out: where they lie, and what the estimates would be with them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from analyses.by_hand.elimination import solve_normal_equations
from analyses.by_hand.exact import Sums
from analyses.fitting.arrays import Positions
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import double
from analyses.fitting.evidence import ALL_OBSERVATIONS_UP_TO
from analyses.fitting.least_squares.basis import mean_and_error
from analyses.fitting.result import Basis, ExcludedPoint
from analyses.tables.table import Table
from analyses.text.notices import Refusal


def excluded_points(table: Table, data: ModelData, basis: Basis, positions: Positions) -> Iterator[ExcludedPoint]:
    """The rows as a chart can draw them. A row of a category that the fit does not have has no place there."""
    if not len(positions):
        return
    others = data.at_other_rows(table, positions[:ALL_OBSERVATIONS_UP_TO])
    fitted = mean_and_error(basis, data.slots, {tree: each.floats for tree, each in others.bases.items()})[0]
    residuals = others.response.floats - fitted
    x = np.transpose([observed.original for observed in others.x])
    for i in np.flatnonzero(np.isfinite(x).all(axis=1) & np.isfinite(others.y.original)):
        on_fit = (float(value) if np.isfinite(value) else None for value in (fitted[i], residuals[i]))
        yield ExcludedPoint(int(others.rows[i]), tuple(x[i].tolist()), float(others.y.original[i]), *on_fit)


def estimates_with(table: Table, data: ModelData, sums: Sums, positions: Positions) -> tuple[float | None, ...] | None:
    """The coefficients with the rows put back; None unless this same model could take every one of them.

    Sums add, so the other rows are not read again.
    """
    if not len(positions):
        return None
    others = data.at_other_rows(table, positions)
    if not others.is_complete:
        return None
    coefficients, _ = solve_normal_equations(_together(sums, others.sums()))
    return tuple(map(_double_or_none, coefficients))


def _together(a: Sums, b: Sums) -> Sums:
    return replace(
        a,
        n=a.n + b.n,
        total_weight=a.total_weight + b.total_weight,
        x=_added(a.x, b.x),
        y=a.y + b.y,
        xx=tuple(map(_added, a.xx, b.xx)),
        xy=_added(a.xy, b.xy),
        yy=a.yy + b.yy,
    )


def _added(a: tuple[Fraction, ...], b: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    return tuple(first + second for first, second in zip(a, b, strict=True))


def _double_or_none(value: Fraction) -> float | None:
    try:
        return double(value, "A coefficient")
    except Refusal:
        return None
