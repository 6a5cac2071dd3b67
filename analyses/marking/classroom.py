"""What honest work could give, found by having a class of imaginary students work alongside the real one.

Each takes over what the real student wrote, and works the other steps by a formula and a rounding habit of their own.
The careful ones keep to formulas that rounding cannot wreck, so anything within the range of their results is honest.
The rest take any formula. Where two large sums cancel, a range over them would excuse almost anything, so only the
very values that they get count.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analyses.by_hand.expressions import Apply, Expression, Op, evaluate
from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import Cells, Exercise, Values
from analyses.marking.floats import FLOATS, places_for, to_places
from analyses.marking.habits import CAREFUL, UNROUNDING, Habits
from analyses.marking.work import Written

_MOST_STUDENTS = 2400
_MOST_CELLS = 32_000  # students times rows
_COUNTS = frozenset(("n", "k"))
_RAW = frozenset(("xy", "x2", "y2", "sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2"))
_CENTRED = ("sxy", "sxx", "syy")
# Careful people keep enough of these to tell the data apart: a mean of 2017.5 does not become 2020.
_SCALES = dict.fromkeys(("x", "mean_x"), "sd_x") | dict.fromkeys(("y", "mean_y", "intercept", "fitted"), "sd_y")
_SHORT_DATA = 6  # digits
_BEYOND_A_CALCULATOR = 1e-10  # Sxx as a share of Σx², as with timestamps
_LITTLE = 0.02  # of a value
_THREE_DIGITS = 0.01  # of a value
_FLUKE, _COMMON = 0.004, 0.01  # of the class


@dataclass(frozen=True)
class Attempt:
    """The class's results by one formula."""

    values: Values
    misled: Cells  # where it rests on a wrong answer
    is_shown: bool  # the student's work shows whatever rounding went into it
    is_careful: bool = True

    @cached_property
    def spread(self) -> Values:
        return np.ptp(self.values[:, CAREFUL], axis=1, keepdims=True)

    @property
    def unrounded(self) -> Values:
        return self.values[:, UNROUNDING]

    def is_within(self, share: float) -> Cells:
        return self.spread <= share * np.abs(self.unrounded[:, :1])

    def spans(self, written: Written) -> Cells:
        """The careful students' range is widened, as a sample never quite reaches its ends."""
        low = self.values[:, CAREFUL].min(axis=1, keepdims=True)
        return written.meets(low - self.spread / 4, low + self.spread * 5 / 4)

    def surely_reaches(self, written: Written) -> Cells:
        is_near = np.isclose(written.value, self.unrounded[:, :1], rtol=_LITTLE, atol=0)
        return (written.holds(self.values) & (self.is_shown | is_near)) | (self.spans(written) & self.is_careful)

    def commonly_reaches(self, written: Written) -> Cells:
        share = written.could_be(self.values).mean(axis=1, keepdims=True)
        return share > (0 if self.is_shown else _COMMON)

    def may_reach(self, written: Written) -> Cells:
        """Whether rounding that cannot be seen gives the value, other than by a fluke."""
        # A short answer stands for a wide range, which more of the class fall in by chance.
        width = np.clip((written.high - written.low) / np.abs(written.value) / _THREE_DIGITS, 1, 20)
        return written.could_be(self.values).mean(axis=1, keepdims=True) > _FLUKE * width


class Classroom:
    """For each step in order, call `work_through` if any of it is blank, and then `take_over` if any is written."""

    def __init__(self, exercise: Exercise, work: Mapping[str, Written]) -> None:
        self._exercise, self._work, truth = exercise, work, exercise.truth
        # Few people round sums of the data to a few digits, so it is expected only of a student seen to do it.
        self._raw_is_rounded = any(work[name].is_rough(truth[name]) for name in _RAW & work.keys())
        self._raw_sums_swamp = any(truth[f"s{v}{v}"] < truth[f"sum_{v}2"] * _BEYOND_A_CALCULATOR for v in "xy")
        self._habits = Habits(min(_MOST_STUDENTS, _MOST_CELLS // len(exercise.sums.rows)), self._raw_is_rounded)
        self._misled: dict[str, Cells] = {}
        # Until a step is reached it stands at its right value, for the formulas that are turned round.
        self._known = {name for name in work if not QUANTITIES[name].per_row and work[name].holds(truth[name])}
        self._values = truth | {name: self._carried(name, truth[name]) for name in sorted(self._known)}
        long_data = [name for name in ("x", "y") if name in truth and not _is_short(truth[name])]  # such as logarithms
        self._values |= {name: self._rounded(name, truth[name]) for name in long_data}

    def attempt(self, name: str, formula: Expression) -> Attempt:
        misled: Cells = np.zeros((1, 1), bool)
        for part in formula.inputs:
            misled = misled | self._misled.get(part, False)
        written = [part in self._work for part in formula.inputs if QUANTITIES[part].formulas]
        return Attempt(
            values=self._habits.for_all(self._worked(formula)),
            misled=misled if QUANTITIES[name].per_row else np.full((1, 1), misled.any()),
            is_shown=all(written) or self._raw_is_rounded,
        )

    def attempts(self, name: str) -> list[Attempt]:
        first, *others = (*self._exercise.formulas(name), *self._exercise.other_ways(name, self._known.__contains__))
        attempts = [self.attempt(name, first)]
        for formula in others:
            attempt = self.attempt(name, formula)
            attempts.append(replace(attempt, is_careful=self._is_careful(name, formula, attempt, attempts[0])))
        return attempts

    def _is_careful(self, name: str, formula: Expression, attempt: Attempt, first: Attempt) -> bool:
        """Careful students use a formula that rounding moves little, or no more than it moves the first."""
        if self._raw_sums_swamp and not _RAW.isdisjoint(formula.inputs):
            return False
        # An intercept worked apart from the rounded slope would no longer make up for that rounding.
        if name == "intercept" and "slope" not in formula.inputs and name not in self._work:
            return False
        # A student seen to round raw sums may have done so, at any cost, in the steps that they did not write.
        if self._raw_is_rounded and name in _CENTRED and {name, *formula.inputs} - _COUNTS - self._work.keys():
            return True
        return bool(attempt.spread.max() <= first.spread.max() or attempt.is_within(2 * _LITTLE).all())

    def work_through(self, name: str, attempts: list[Attempt]) -> None:
        """Each student picks a formula and rounds. Careful ones go on from what was written, even if it is wrong."""
        misled = [position for position, attempt in enumerate(attempts) if attempt.misled.any()]
        safe = np.array(misled[:1] or [position for position, attempt in enumerate(attempts) if attempt.is_careful])
        draw = self._habits.way_to_centre if name in _CENTRED else self._habits.draw()
        choice = np.where(
            self._habits.is_free, (draw * len(attempts)).astype(int), safe[(draw * len(safe)).astype(int)]
        )
        values = np.choose(choice, [attempt.values for attempt in attempts]) if attempts[1:] else attempts[0].values
        self._values[name] = values if name == "df" else self._rounded(name, values)
        self._misled[name] = attempts[safe[0]].misled

    def take_over(self, name: str, in_error: Cells) -> None:
        """The student's own answers replace the class's, in the cells that have one."""
        self._values[name] = self._carried(name, self._values[name])
        self._misled[name] = np.where(self._work[name].filled, in_error, self._misled.get(name, False))
        self._known.add(name)

    def _carried(self, name: str, own: Values) -> Values:
        """People go on with what they wrote, or with the longer value on their calculator, or with a shorter one."""
        written, truth, habits = self._work[name], self._exercise.truth[name], self._habits
        guessed = np.where(habits.is_careful, written.low + (written.high - written.low) * habits.draw(), written.value)
        longer = np.where(written.holds(truth), truth, guessed)
        carried = np.where((habits.draw() < habits.keeps_digits) & (name != "df"), longer, written.value)
        return np.where(written.filled, habits.rounded(carried, habits.rounds_written), own)

    def _worked(self, formula: Expression) -> Values:
        if not isinstance(formula, Apply):
            return evaluate(formula, self._values, FLOATS)
        return FLOATS[formula.op](*map(self._operand, formula.operands))

    def _operand(self, part: Expression) -> Values:
        values, habits = self._worked(part), self._habits
        if not isinstance(part, Apply) or (_COUNTS.issuperset(part.inputs) and part.op is Op.SUBTRACT):
            return values
        return habits.rounded(values, habits.draw() < habits.rounds_inside, -np.inf if self._raw_is_rounded else 1)

    def _rounded(self, name: str, values: Values) -> Values:
        habits = self._habits
        who = habits.rounds_cells if QUANTITIES[name].per_row else habits.is_free | habits.is_careful
        if name in _RAW:
            # Rounding 12.3456 to 12.35 is common, even among those who would never make 49700 of 49713.
            trims = habits.rounds_raw | habits.is_careful | habits.counts_places
            return habits.rounded(values, who & trims, np.where(habits.rounds_raw, -np.inf, 2))
        places = places_for(self._exercise.truth[_SCALES[name]], 2)[0, 0] if name in _SCALES else -np.inf
        return habits.rounded(values, who, np.where(habits.is_careful, places, -np.inf))


def _is_short(data: Values) -> bool:
    return np.allclose(data, to_places(data, places_for(data, _SHORT_DATA)), rtol=1e-12, atol=0)
