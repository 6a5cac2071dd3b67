"""Which slip further up, in a step or cell that was left blank, explains a wrong value."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from analyses.by_hand.expressions import Expression, evaluate
from analyses.by_hand.formulas import QUANTITIES, formula_for
from analyses.by_hand.notation import Route
from analyses.marking.exercise import STEPS, Exercise, Values
from analyses.marking.floats import FLOATS, UNROUNDED, places_for, to_places
from analyses.marking.slips import Slip, slips_in
from analyses.marking.work import Written

_TELLING_DIGITS = 2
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


def causes_above(name: str, exercise: Exercise, work: Mapping[str, Written], right: Collection[str]) -> list[Cause]:
    """Every slip that gives this value, nearest step first. `right` names the steps that were written correctly."""
    if QUANTITIES[name].per_row or not work[name].digits:
        return []
    causes = {cause for route in Route for cause in _SlipSearch(name, route, exercise, work).causes(right)}
    return sorted(causes, key=lambda cause: (-exercise.steps.index(cause.step), cause.position or 0, cause.slip))


class _SlipSearch:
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
            if usable := [formula for formula in usable if exercise.can_work(formula)]:
                self._formulas[name] = usable[0]

    def causes(self, right: Collection[str]) -> Iterator[Cause]:
        suspects = list(self._suspects(right))
        if not suspects:
            return
        written = self._work[self._target]
        for (cause, _), results in zip(suspects, self._results(suspects).reshape(-1, 1, _WAYS_TO_ROUND), strict=True):
            telling = written.digits >= self._digits_to_tell(cause)
            if written.is_rounded_from(results) & (telling | np.isclose(written.value, results[0, 0], atol=0)):
                yield cause

    def _digits_to_tell(self, cause: Cause) -> int:
        """The digits that an answer needs before this slip is named, since a short one is met by chance."""
        digits = _TELLING_DIGITS
        if cause.position is not None:  # Any row's slip might have met it.
            digits += 1
        if STEPS.index(cause.step) <= STEPS.index("intercept") and STEPS.index(self._target) > STEPS.index("fitted"):
            digits += 1  # So might one of the many steps between.
        return digits

    def _above(self, name: str) -> set[str]:
        """Every step that this one is worked from."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            formula = self._formulas.get(waiting.pop())
            new = set(formula.inputs if formula else ()) & self._formulas.keys() - found
            found |= new
            waiting += new
        return found

    def _suspects(self, right: Collection[str]) -> Iterator[tuple[Cause, Expression | None]]:
        """Each slip that no other answer rules out, with its formula; that is None for a sign lost in one cell."""
        steps, truth = self._exercise.steps, self._exercise.truth
        earlier = [name for name in steps[: steps.index(self._target)] if name in self._work]
        cleared = set().union(*map(self._above, {*earlier, *right}))
        for name in sorted(self._above(self._target) - cleared):
            formula = self._formulas[name]
            if name in _SIGNED_COLUMNS and self._exercise.sums.n <= _MOST_ROWS_SEARCHED:
                has_minus = np.any([truth[part] < 0 for part in formula.inputs], axis=0)
                if name in self._work:
                    has_minus &= ~self._work[name].filled
                yield from ((Cause(Slip.SIGN, name, int(row)), None) for row in np.flatnonzero(has_minus))
            elif not QUANTITIES[name].per_row and name not in self._work:
                for slip, changed in slips_in(name, formula):
                    if name in _ONLY_AT.get(slip, (name,)) and self._exercise.can_work(changed):
                        yield Cause(slip, name), changed

    def _results(self, suspects: list[tuple[Cause, Expression | None]]) -> Values:
        """The target's value after each slip, with a column for each way of rounding the steps between."""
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
                two_places = np.maximum(2, places_for(worked, 2))
                worked = to_places(worked, np.where(digits, places_for(worked, digits), two_places))
            values[name] = worked
        return evaluate(self._formulas[self._target], values, FLOATS) * np.ones(size)
