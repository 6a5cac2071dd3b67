"""Marks for chosen questions on any x and y, with credit for what follows from an error."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from analyses.by_hand.exact import ExactRow, Sums
from analyses.marking.exercise import Exercise
from analyses.marking.marking import Marking, mark
from analyses.marking.rules import Judgement
from analyses.marking.work import Typed


@dataclass(frozen=True)
class Score:
    """One mark a question. A column is one question, and needs all its cells."""

    earned: dict[str, bool]  # in the order of the working
    unconfirmed: list[str]  # questions that have earned nothing yet, and may still
    marking: Marking  # of all that was typed, questions or not

    @property
    def total(self) -> int:
        return sum(self.earned.values())

    @property
    def out_of(self) -> int:
        return len(self.earned)


def sums_of_lists(xs: Sequence[str], ys: Sequence[str]) -> Sums:
    """The sums that an Exercise needs, from plain decimals taken exactly."""
    pairs = [(Fraction(x), Fraction(y)) for x, y in zip(xs, ys, strict=True)]

    def total(x_power: int, y_power: int) -> Fraction:
        return sum((x**x_power * y**y_power for x, y in pairs), Fraction(0))

    return Sums(
        n=len(pairs),
        intercept=True,
        weighted=False,
        total_weight=total(0, 0),
        x=(total(1, 0),),
        y=total(0, 1),
        xx=((total(2, 0),),),
        xy=(total(1, 1),),
        yy=total(0, 2),
        rows=tuple(ExactRow(number, (x,), y, Fraction(1)) for number, (x, y) in enumerate(pairs, 1)),
    )


def score(exercise: Exercise, questions: Collection[str], typed: Typed) -> Score:
    """Marks the questions. Each error costs the first one that it spoils, so made-up working earns nothing."""
    marking = mark(exercise, typed)
    verdicts, earned, paid_for = marking.verdicts, {}, set[str]()
    for name in sorted(questions, key=exercise.steps.index):
        errors = marking.errors_behind.get(name, frozenset())
        passes = verdicts.get(name) in (Judgement.RIGHT, Judgement.ROUNDED, Judgement.FOLLOWS)
        earned[name] = passes and all(marking.cells[name]) and errors <= paid_for
        paid_for |= errors
    return Score(earned, [name for name in earned if verdicts.get(name) is Judgement.UNCONFIRMED], marking)
