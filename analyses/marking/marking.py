"""A verdict for each value that a student wrote, and the first thing that went wrong."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain

import numpy as np

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.classroom import Attempt, Classroom
from analyses.marking.diagnosis import Cause, causes_of, slips_within
from analyses.marking.exercise import SPREADS, Cells, Exercise, Values
from analyses.marking.floats import places_for
from analyses.marking.slips import Slip
from analyses.marking.work import Place, Typed, Written, read_work

_UNSPOILT_DIGITS = 3
_TOO_COARSE = 0.1  # a bare 0 or 1 that is further off than this says too little to be called right


class Verdict(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    ROUNDED = "rounded"
    FOLLOWS = "follows"
    WRONG = "wrong"


@dataclass(frozen=True)
class Mistake:
    step: str
    position: int | None  # among the rows
    seen_at: Place  # the first wrong answer, which comes later than `step` where that step was not written
    causes: tuple[Cause, ...]

    @property
    def slip(self) -> Slip:
        slips = {cause.slip for cause in self.causes}
        return slips.pop() if len(slips) == 1 else Slip.UNKNOWN


@dataclass(frozen=True)
class Marking:
    exercise: Exercise  # in the student's own convention
    cells: dict[str, list[Verdict | None]]
    first_error: Mistake | None
    unread: dict[Place, str]

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """A column gets the worst of its cells."""
        return {name: max(filter(None, cells), key=list(Verdict).index) for name, cells in self.cells.items()}


def mark(exercise: Exercise, typed: Typed) -> Marking:
    """Dividing by n throughout is right too, so work is marked in whichever convention finds less fault with it."""
    work, unread = read_work(exercise, typed)
    with np.errstate(all="ignore"):
        by_n = replace(exercise, by_n=True)
        exercise = by_n if _has_fewer_faults(by_n, exercise, work) else exercise
        cells, first_error = _mark_steps(exercise, work)
    return Marking(exercise, cells, first_error, unread)


def _has_fewer_faults(other: Exercise, usual: Exercise, work: Mapping[str, Written]) -> bool:
    """Work that mixes the two conventions is at fault in both, and is then held to the usual one."""
    if all(work[name].is_right(usual.truth[name]).all() for name in SPREADS if name in work):
        return False
    last = max(usual.steps.index(name) for name in ("slope", "r"))
    early = {name: work[name] for name in usual.steps[: last + 1] if name in work}
    in_other, in_usual = (
        Counter(chain.from_iterable(_mark_steps(convention, early, diagnose=False)[0].values()))
        for convention in (other, usual)
    )
    if in_usual[Verdict.WRONG]:
        return in_other[Verdict.WRONG] < in_usual[Verdict.WRONG]
    return not in_other[Verdict.WRONG] and in_other[Verdict.RIGHT] > in_usual[Verdict.RIGHT]


def _mark_steps(
    exercise: Exercise, work: Mapping[str, Written], *, diagnose: bool = True
) -> tuple[dict[str, list[Verdict | None]], Mistake | None]:
    steps = [name for name in exercise.steps if name in work]
    cells = {name: _at_sight(work[name], exercise.right_answers(name)) for name in steps}
    doubtful = [name for name in steps if Verdict.WRONG in cells[name]]
    if not doubtful:
        return cells, None
    classroom, first_error = Classroom(exercise, work), None
    for name in exercise.steps[: exercise.steps.index(doubtful[-1]) + 1]:
        is_complete = name in work and work[name].filled.all()
        attempts = classroom.attempts(name) if name in doubtful or not is_complete else []
        if name in doubtful:
            excuses = _excuses(name, exercise, work[name], classroom, attempts)
            cells[name] = [
                excuse if verdict is Verdict.WRONG else verdict
                for verdict, excuse in zip(cells[name], excuses, strict=True)
            ]
            if first_error and first_error.slip is Slip.SWAPPED_XY and cells[name] == [Verdict.WRONG]:
                if Slip.SWAPPED_XY in slips_within(name, 0, exercise, work[name], classroom):
                    cells[name] = [Verdict.FOLLOWS]  # The whole line was worked the other way round.
            elif diagnose and first_error is None and Verdict.WRONG in cells[name]:
                position = cells[name].index(Verdict.WRONG)
                causes = causes_of(name, position, exercise, work, classroom)
                first_error = _mistake((name, position), causes, work)
        if not is_complete:
            classroom.work_through(name, attempts)
        if name in work:
            classroom.take_over(name, np.array([[cell in (Verdict.WRONG, Verdict.FOLLOWS)] for cell in cells[name]]))
    return cells, first_error


def _at_sight(written: Written, right_answers: Values) -> list[Verdict | None]:
    """Against the right answers alone: whatever this calls wrong may yet be excused."""
    right = written.is_right(right_answers)
    coarse = (np.abs(written.value) <= 1) & (np.abs(written.value - right_answers[:, :1]) > _TOO_COARSE)
    coarse &= written.value == np.round(written.value)
    return _first_that_applies((~written.filled, None), (right & coarse, Verdict.ROUNDED), (right, Verdict.RIGHT))


def _excuses(
    name: str, exercise: Exercise, written: Written, classroom: Classroom, attempts: list[Attempt]
) -> list[Verdict | None]:
    sure = [attempt.surely_reaches(written) for attempt in attempts]
    reached = [cells | attempt.may_reach(written) for cells, attempt in zip(sure, attempts, strict=True)]
    # A common slip that gives the very value is likelier than heavy rounding which nothing in the work shows.
    is_sure = bool(np.any(sure))
    is_common = is_sure and np.any([attempt.commonly_reaches(written) for attempt in attempts])
    in_doubt = not QUANTITIES[name].per_row and np.any(reached) and not is_common
    if in_doubt and slips_within(name, 0, exercise, written, classroom, strictly=is_sure):
        return [Verdict.WRONG]
    honest, truth = np.any(reached, axis=0), exercise.truth[name]
    follows = np.any([cells & attempt.misled for cells, attempt in zip(reached, attempts, strict=True)], axis=0)
    unspoilt = np.abs(written.value - truth) <= 10 ** -places_for(truth, _UNSPOILT_DIGITS) / 2
    return _first_that_applies(
        (follows, Verdict.FOLLOWS), (honest & unspoilt, Verdict.RIGHT), (honest, Verdict.ROUNDED)
    )


def _first_that_applies(*cases: tuple[Cells, Verdict | None]) -> list[Verdict | None]:
    verdicts = [*(verdict for _, verdict in cases), Verdict.WRONG]
    first = np.select([applies[:, 0] for applies, _ in cases], list(range(len(cases))), len(cases))
    return [verdicts[case] for case in first]


def _mistake(seen_at: Place, causes: list[Cause], work: Mapping[str, Written]) -> Mistake:
    """A slip further up is placed there, unless the student wrote what this step is worked from: then it is in here."""
    name, position = seen_at
    here = Mistake(name, position if QUANTITIES[name].per_row else None, seen_at, tuple(causes))
    begun = any(part in work for formula in QUANTITIES[name].formulas for part in formula.inputs)
    if here.slip is Slip.UNKNOWN or begun or causes[0].step == name:
        return here
    positions = {cause.position for cause in causes if cause.step == causes[0].step}
    return replace(here, step=causes[0].step, position=positions.pop() if len(positions) == 1 else None)
