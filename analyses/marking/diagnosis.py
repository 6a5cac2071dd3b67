"""Which slip explains a wrong value: one in its own step, or else one further up, in a step that was not written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from analyses.by_hand.expressions import Expression, evaluate
from analyses.by_hand.formulas import QUANTITIES, formula_for
from analyses.by_hand.notation import Route
from analyses.marking.classroom import Classroom
from analyses.marking.exercise import STEPS, Exercise, Values
from analyses.marking.floats import FLOATS, UNROUNDED, places_for, to_places
from analyses.marking.slips import Slip, slips_in
from analyses.marking.work import Written

_TELLING_DIGITS = 3
_NARROW = 0.04  # a slip whose result rounding moves by more than this share would explain too much
_SIGNED_COLUMNS = ("products", "squares_x", "squares_y", "xy", "x2", "y2")
_SHORTCUTS = ("ss_residual", "se_slope")  # books that teach raw sums tend to use the second formula for these
_MOST_ROWS_SEARCHED = 30  # with more, some row's sign would explain almost any value
# How the steps after a slip may have been rounded: not at all, to so many digits, or (0) to two decimal places.
_DIGITS_KEPT = np.array([UNROUNDED, 4, 3, 0], float)
_WAYS_TO_ROUND = len(_DIGITS_KEPT)
# Each slip looked for is another chance of a match by accident, so these are looked for only where people make them.
_ONLY_AT = {
    Slip.SIGN: ("sxy", "covariance", "r", "slope", "intercept", "prediction"),
    Slip.SWAPPED_XY: ("slope", "intercept"),
    Slip.INVERTED: ("slope", "t"),
    Slip.R_FOR_R_SQUARED: ("r_squared",),
}


@dataclass(frozen=True)
class Cause:
    slip: Slip
    step: str
    position: int | None = None  # the row, for a slip in one cell


def causes_of(
    name: str, position: int, exercise: Exercise, work: Mapping[str, Written], classroom: Classroom
) -> list[Cause]:
    """Every slip that gives this value, nearest step first. The classroom has not yet reached the step."""
    per_row = QUANTITIES[name].per_row
    if slips := slips_within(name, position, exercise, work[name], classroom):
        return [Cause(slip, name, position if per_row else None) for slip in slips]
    if per_row or not work[name].digits:
        return []
    causes = {cause for route in Route for cause in _Search(name, route, exercise, work).causes()}
    return sorted(causes, key=lambda cause: (-exercise.steps.index(cause.step), cause.position or 0, cause.slip))


def slips_within(
    name: str, position: int, exercise: Exercise, written: Written, classroom: Classroom, *, strictly: bool = False
) -> list[Slip]:
    """The slips in the step itself that give this value: to the digit, or else, unless `strictly`, nearly."""
    if written.digits[position, 0] < (_TELLING_DIGITS if strictly else 1):
        return []
    slipped = [found for formula in exercise.formulas(name) for found in slips_in(name, formula)]
    attempts = [(slip, classroom.attempt(name, changed)) for slip, changed in slipped if _can_work(changed, exercise)]
    to_the_digit = [(slip, written.holds(attempt.unrounded)) for slip, attempt in attempts]
    with_rounding = [(slip, attempt.spans(written) & attempt.is_within(_NARROW)) for slip, attempt in attempts]
    for fits in (to_the_digit, [] if strictly else with_rounding):
        # A sign is lost in one cell, but any other slip runs down the whole column.
        if slips := [slip for slip, fit in fits if (fit[position] if slip is Slip.SIGN else fit[written.filled]).all()]:
            return list(dict.fromkeys(slips))
    return []


def _can_work(formula: Expression, exercise: Exercise) -> bool:
    return exercise.truth.keys() >= set(formula.inputs)


class _Search:
    """Works one route down to the wrong value, once for every slip that the student's other answers leave open."""

    def __init__(self, target: str, route: Route, exercise: Exercise, work: Mapping[str, Written]) -> None:
        self._target, self._exercise, self._work = target, exercise, work
        self._formulas: dict[str, Expression] = {}
        for name in exercise.steps:
            shortcut = route is Route.SUMS and name in _SHORTCUTS
            printed = exercise.in_convention(
                name, QUANTITIES[name].formulas[1] if shortcut else formula_for(name, route)
            )
            usable = [formula for formula in (printed, *exercise.formulas(name)) if name not in formula.inputs]
            if usable := [formula for formula in usable if _can_work(formula, exercise)]:
                self._formulas[name] = usable[0]

    def causes(self) -> Iterator[Cause]:
        suspects = list(self._suspects())
        if not suspects:
            return
        written = self._work[self._target]
        for (cause, _), results in zip(suspects, self._results(suspects).reshape(-1, 1, _WAYS_TO_ROUND), strict=True):
            telling = written.digits >= self._digits_to_tell(cause)
            if written.is_rounded_from(results) & (telling | np.isclose(written.value, results[0, 0], atol=0)):
                yield cause

    def _digits_to_tell(self, cause: Cause) -> int:
        """A short answer is met by chance: more often by a slip in any row, or by one many steps above it."""
        place = STEPS.index
        is_far = place(cause.step) <= place("intercept") and place(self._target) > place("fitted")
        return _TELLING_DIGITS - (cause.position is None) + is_far

    def _above(self, name: str) -> set[str]:
        found: set[str] = set()
        waiting = [name]
        while waiting:
            formula = self._formulas.get(waiting.pop())
            new = set(formula.inputs if formula else ()) & self._formulas.keys() - found
            found |= new
            waiting += new
        return found

    def _suspects(self) -> Iterator[tuple[Cause, Expression | None]]:
        steps, truth = self._exercise.steps, self._exercise.truth
        earlier = [name for name in steps[: steps.index(self._target)] if name in self._work]
        cleared = set().union(*map(self._above, earlier))
        for name in sorted(self._above(self._target) - cleared):
            formula = self._formulas[name]
            if name in _SIGNED_COLUMNS and self._exercise.sums.n <= _MOST_ROWS_SEARCHED:
                has_minus = np.any([truth[part] < 0 for part in formula.inputs], axis=0)
                yield from ((Cause(Slip.SIGN, name, int(row)), None) for row in np.flatnonzero(has_minus))
            elif not QUANTITIES[name].per_row and name not in self._work:
                for slip, changed in slips_in(name, formula):
                    if name in _ONLY_AT.get(slip, (name,)) and _can_work(changed, self._exercise):
                        yield Cause(slip, name), changed

    def _results(self, suspects: list[tuple[Cause, Expression | None]]) -> Values:
        values, size = dict(self._exercise.truth), len(suspects) * _WAYS_TO_ROUND
        digits, path = np.resize(_DIGITS_KEPT, size), self._above(self._target)
        for name in filter(path.__contains__, self._exercise.steps):
            worked = evaluate(self._formulas[name], values, FLOATS) * np.ones(size)
            if name in self._work and not QUANTITIES[name].per_row:
                values[name] = np.where(digits == UNROUNDED, self._exercise.truth[name], self._work[name].value)
                continue
            for index, (cause, changed) in enumerate(suspects):
                slots = slice(index * _WAYS_TO_ROUND, (index + 1) * _WAYS_TO_ROUND)
                if cause.step == name and changed is None:
                    worked[cause.position, slots] *= -1
                elif cause.step == name and changed is not None:
                    worked[:, slots] = (evaluate(changed, values, FLOATS) * np.ones(size))[:, slots]
            if not QUANTITIES[name].per_row and not name.startswith("sum_"):
                worked = to_places(
                    worked, np.where(digits, places_for(worked, digits), np.maximum(2, places_for(worked, 2)))
                )
            values[name] = worked
        return evaluate(self._formulas[self._target], values, FLOATS) * np.ones(size)
