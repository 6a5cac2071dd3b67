"""Two ways to get `Sums` straight from numbers, with no table or fit."""

from fractions import Fraction

import numpy as np

from analyses.by_hand.decimals import typed_decimals
from analyses.by_hand.exact import ExactRow, Sums
from analyses.by_hand.sums import exact_sums


def decimals(values):
    return typed_decimals(np.array(values, float))


def sums_of(x, y, weights=None, degree=1, **options):
    """The terms are the powers of each column of x, unless `terms` says otherwise."""
    columns = [decimals(column) for column in x]
    options.setdefault("terms", [(column,) * power for column in range(len(x)) for power in range(1, degree + 1)])
    return exact_sums(columns, decimals(y), weights and decimals(weights), np.arange(1, len(y) + 1), **options)


def line_sums(xs, ys):
    """Added up in plain fractions, without the code that `sums_of` calls."""
    xs, ys = ([Fraction(str(value)) for value in column] for column in (xs, ys))
    rows = tuple(ExactRow(i + 1, (x,), y, Fraction(1)) for i, (x, y) in enumerate(zip(xs, ys, strict=True)))
    return Sums(
        n=len(rows),
        intercept=True,
        weighted=False,
        total_weight=Fraction(len(rows)),
        x=(sum(xs),),
        y=sum(ys),
        xx=((sum(x * x for x in xs),),),
        xy=(sum(row.x[0] * row.y for row in rows),),
        yy=sum(y * y for y in ys),
        rows=rows if len(rows) <= 100 else rows[:12],
    )
