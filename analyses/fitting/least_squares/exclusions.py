"""The rows that the user left out: what the estimates would be with them."""

from dataclasses import replace
from fractions import Fraction

from analyses.by_hand.elimination import solve_normal_equations
from analyses.by_hand.exact import Sums
from analyses.fitting.arrays import Positions
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import double
from analyses.tables.table import Table
from analyses.text.notices import Refusal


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
