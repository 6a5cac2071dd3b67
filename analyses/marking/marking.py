"""A verdict for each value that a student wrote, and the first thing that went wrong."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
    first_error: Mistake | None = None
    # In order, without answers that are unconfirmed only for being worked from these.
    doubts: list[Doubt] = field(default_factory=list)
    # For each step, the wrong entries that it follows from, or itself.
    errors_behind: dict[str, frozenset[str]] = field(default_factory=dict)
    unread: dict[Place, str] = field(default_factory=dict)

    @property
    def verdicts(self) -> dict[str, Judgement]:
        """One for each step. A column gets the worst of its cells."""
        return {name: max(filter(None, cells), key=list(Judgement).index) for name, cells in self.cells.items()}


def mark(exercise: Exercise, typed: Typed) -> Marking:
    """Marks the work, dividing by n or by n − 1, whichever finds less fault with it. Both are right."""
    work, unread = read_work(exercise, typed)
    with np.errstate(all="ignore"):
        by_n = replace(exercise, by_n=True)
        exercise = by_n if _has_fewer_faults(by_n, exercise, work) else exercise
        return replace(_mark_steps(exercise, work), unread=unread)


def unmarked(exercise: Exercise, typed: Typed) -> Marking:
    """Gives no verdict, and says only which answers cannot be read."""
    return Marking(exercise, {}, unread=read_work(exercise, typed)[1])


def _has_fewer_faults(other: Exercise, usual: Exercise, work: Mapping[str, Written]) -> bool:
    """Whether the other convention suits the work better. Work that mixes the two is held to the usual one."""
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
    """Judges each step in order. Without `diagnose`, it finds no first error and no doubts."""
    cells = {name: _at_sight(name, work[name], exercise) for name in exercise.steps if name in work}
    right = [name for name, verdicts in cells.items() if set(verdicts) <= {Judgement.RIGHT, None}]
    if len(right) == len(cells):
        return Marking(exercise, cells)
    marker, first_error, doubts = Marker(exercise, work), None, []
    errors: dict[str, frozenset[str]] = {}
    for name in cells:
        rulings = marker.judge(name, cells[name])
        verdicts = [ruling.verdict for ruling in rulings]
        errors[name] = _errors_behind(name, rulings)
        if first_error and first_error.slip is Slip.SWAPPED_XY and verdicts == [Judgement.WRONG]:
            if Slip.SWAPPED_XY in marker.slips.that_give(name, 0):  # The whole line was worked the other way round.
                rulings, errors[name] = [Ruling(Judgement.FOLLOWS)], errors[first_error.seen_at[0]]
        elif diagnose and first_error is None and Judgement.WRONG in verdicts:
            position = verdicts.index(Judgement.WRONG)
            row = position if QUANTITIES[name].per_row else None
            causes = [Cause(slip, name, row) for slip in marker.slips.that_give(name, position)]
            first_error = _mistake((name, position), causes or causes_above(name, exercise, work, right), work)
        if diagnose and (doubt := _first_doubt(name, rulings, marker)):
            doubts.append(doubt)
        cells[name] = [ruling.verdict for ruling in rulings]
        marker.accept(name, rulings, errors[name])
    return Marking(exercise, cells, first_error, doubts, errors)


def _errors_behind(name: str, rulings: list[Ruling]) -> frozenset[str]:
    errors = set()
    for ruling in rulings:
        if ruling.verdict is Judgement.WRONG:
            errors.add(name)
        elif ruling.verdict is Judgement.FOLLOWS and ruling.way:
            errors |= ruling.way.errors
    return frozenset(errors)


def _first_doubt(name: str, rulings: list[Ruling], marker: Marker) -> Doubt | None:
    for position, ruling in enumerate(rulings):
        if ruling.verdict is Judgement.UNCONFIRMED and not ruling.is_own:
            blank = marker.value_to_ask(ruling.way) if ruling.way else None
            return Doubt((name, position), blank or name)
    return None


def _at_sight(name: str, written: Written, exercise: Exercise) -> list[Judgement | None]:
    """Verdicts against the right answers alone. Whatever this calls wrong may yet be excused."""
    truth = exercise.truth[name]
    right = written.is_right(exercise.right_answers(name))
    # 0.1 is 0.135 to one place, but says too little to pass. Two places are customary, however few digits they hold.
    has_two_places = (written.high - written.low < _TWO_PLACES) & ((written.value != 0) | (name == "p"))
    is_customary = has_two_places | written.is_bound | QUANTITIES[name].per_row
    lacks_digits = written.holds(truth) & (np.abs(written.value - truth) >= TOO_FAR * np.abs(truth)) & (truth != 0)
    lacks_digits &= ~is_customary

    def verdict(is_short: bool, is_right: bool) -> Judgement:
        if is_short:
            return Judgement.UNCONFIRMED
        return Judgement.RIGHT if is_right else Judgement.WRONG

    cells = np.hstack([written.filled, lacks_digits, right])
    return [verdict(is_short, is_right) if is_filled else None for is_filled, is_short, is_right in cells]


def _mistake(seen_at: Place, causes: list[Cause], work: Mapping[str, Written]) -> Mistake:
    """Places a wrong answer's slip: further up if it was made there, unless this step's operands were written."""
    name, position = seen_at
    here = Mistake(name, position if QUANTITIES[name].per_row else None, seen_at, tuple(causes))
    begun = any(part in work for formula in QUANTITIES[name].formulas for part in formula.inputs)
    if here.slip is Slip.UNKNOWN or begun or causes[0].step == name:
        return here
    positions = {cause.position for cause in causes if cause.step == causes[0].step}
    return replace(here, step=causes[0].step, position=positions.pop() if len(positions) == 1 else None)
