"""Exercises made straight from numbers, with no table or fit."""

from fractions import Fraction

from analyses.by_hand.checking.exercise import Exercise
from analyses.by_hand.exact import Row, Sums


def exercise(xs, ys, at=None, **options):
    xs, ys = ([Fraction(str(value)) for value in column] for column in (xs, ys))
    rows = tuple(Row(i + 1, (x,), y, Fraction(1)) for i, (x, y) in enumerate(zip(xs, ys, strict=True)))
    sums = Sums(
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
    return Exercise(sums, None if at is None else Fraction(at), **options)
