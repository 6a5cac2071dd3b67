"""A verdict for each value that a student wrote, and the first thing that went wrong."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.diagnosis import Cause, causes_above
from analyses.marking.exercise import SPREADS, Exercise
from analyses.marking.rules import TOO_FAR, Judgement, Marker, Ruling
from analyses.marking.slips import Slip
from analyses.marking.work import Place, Typed, Written, read_work

_TWO_PLACES = 0.011  # a little over the range that such an answer stands for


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
class Doubt:
    """An unconfirmed answer, and the one value that would settle it."""

    seen_at: Place
    needs: str  # a step that was left blank, or else the answer's own, worked again with more digits


@dataclass(frozen=True)
class Marking:
    exercise: Exercise  # in the student's own convention
    cells: dict[str, list[Judgement | None]]
    first_error: Mistake | None
    doubts: list[Doubt]  # in order, without answers that are unconfirmed only for being worked from these
    errors_behind: dict[str, frozenset[str]]  # for each step, the wrong entries that it follows from, or itself
    unread: dict[Place, str]

    @property
    def verdicts(self) -> dict[str, Judgement]:
        """A column gets the worst of its cells."""
        return {name: max(filter(None, cells), key=list(Judgement).index) for name, cells in self.cells.items()}


def mark(exercise: Exercise, typed: Typed) -> Marking:
    """Dividing by n throughout is right too, so work is marked in whichever convention finds less fault with it."""
    work, unread = read_work(exercise, typed)
    with np.errstate(all="ignore"):
        by_n = replace(exercise, by_n=True)
        exercise = by_n if _has_fewer_faults(by_n, exercise, work) else exercise
        return replace(_mark_steps(exercise, work), unread=unread)


def _has_fewer_faults(other: Exercise, usual: Exercise, work: Mapping[str, Written]) -> bool:
    """Work that mixes the two conventions is at fault in both, and is then held to the usual one."""
    if all(work[name].is_right(usual.truth[name]).all() for name in SPREADS if name in work):
        return False
    last = max(usual.steps.index(name) for name in ("slope", "r"))
    early = {name: work[name] for name in usual.steps[: last + 1] if name in work}
    in_other, in_usual = (
        Counter(chain.from_iterable(_mark_steps(convention, early, diagnose=False).cells.values()))
        for convention in (other, usual)
    )
    if in_usual[Judgement.WRONG] or in_other[Judgement.WRONG]:
        return in_other[Judgement.WRONG] < in_usual[Judgement.WRONG]
    doubts = in_other[Judgement.UNCONFIRMED] - in_usual[Judgement.UNCONFIRMED]
    return doubts < 0 if doubts else in_other[Judgement.RIGHT] > in_usual[Judgement.RIGHT]


def _mark_steps(exercise: Exercise, work: Mapping[str, Written], *, diagnose: bool = True) -> Marking:
    cells = {name: _at_sight(name, work[name], exercise) for name in exercise.steps if name in work}
    right = [name for name, verdicts in cells.items() if set(verdicts) <= {Judgement.RIGHT, None}]
    if len(right) == len(cells):
        return Marking(exercise, cells, None, [], {}, {})
    marker, first_error, doubts = Marker(exercise, work), None, []
    errors: dict[str, frozenset[str]] = {}
    for name in cells:
        rulings = marker.judge(name, cells[name])
        verdicts = [ruling.verdict for ruling in rulings]
        followed = (each.way.errors for each in rulings if each.way and each.verdict is Judgement.FOLLOWS)
        errors[name] = frozenset([name] if Judgement.WRONG in verdicts else []).union(*followed)
        if first_error and first_error.slip is Slip.SWAPPED_XY and verdicts == [Judgement.WRONG]:
            if Slip.SWAPPED_XY in marker.slips(name, 0):  # The whole line was worked the other way round.
                rulings, errors[name] = [Ruling(Judgement.FOLLOWS)], errors[first_error.seen_at[0]]
        elif diagnose and first_error is None and Judgement.WRONG in verdicts:
            position = verdicts.index(Judgement.WRONG)
            row = position if QUANTITIES[name].per_row else None
            causes = [Cause(slip, name, row) for slip in marker.slips(name, position)]
            first_error = _mistake((name, position), causes or causes_above(name, exercise, work, right), work)
        for position, ruling in enumerate(rulings if diagnose else ()):
            if ruling.verdict is Judgement.UNCONFIRMED and not ruling.is_own:
                doubts.append(Doubt((name, position), (ruling.way and marker.value_to_ask(ruling.way)) or name))
                break
        cells[name] = [ruling.verdict for ruling in rulings]
        marker.accept(name, rulings, errors[name])
    return Marking(exercise, cells, first_error, doubts, errors, {})


def _at_sight(name: str, written: Written, exercise: Exercise) -> list[Judgement | None]:
    """Against the right answers alone: whatever this calls wrong may yet be excused."""
    truth = exercise.truth[name]
    right = written.is_right(exercise.right_answers(name))
    # 0.1 is 0.135 to one place, but says too little to pass. Two places are customary, however few digits they hold.
    has_two_places = (written.high - written.low < _TWO_PLACES) & ((written.value != 0) | (name == "p"))
    is_customary = has_two_places | written.is_bound | QUANTITIES[name].per_row
    lacks_digits = written.holds(truth) & (np.abs(written.value - truth) >= TOO_FAR * np.abs(truth)) & (truth != 0)
    lacks_digits &= ~is_customary
    return [
        None if not filled else Judgement.UNCONFIRMED if short else Judgement.RIGHT if is_right else Judgement.WRONG
        for filled, short, is_right in np.hstack([written.filled, lacks_digits, right])
    ]


def _mistake(seen_at: Place, causes: list[Cause], work: Mapping[str, Written]) -> Mistake:
    """A slip further up is placed there, unless the student wrote what this step is worked from: then it is in here."""
    name, position = seen_at
    here = Mistake(name, position if QUANTITIES[name].per_row else None, seen_at, tuple(causes))
    begun = any(part in work for formula in QUANTITIES[name].formulas for part in formula.inputs)
    if here.slip is Slip.UNKNOWN or begun or causes[0].step == name:
        return here
    positions = {cause.position for cause in causes if cause.step == causes[0].step}
    return replace(here, step=causes[0].step, position=positions.pop() if len(positions) == 1 else None)
