"""What honest work could give, found by having a class of imaginary students work alongside the real one.

Each takes over what the real student wrote, and works the other steps by a formula and a rounding habit of their own.
The careful ones keep to formulas that rounding cannot wreck, so anything within the range of their results is honest.
The rest take any formula. A range over them would excuse almost anything where two large sums cancel, so only the
very values that they get count.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from analyses.by_hand.checking.exercise import Cells, Exercise, Values
from analyses.by_hand.checking.floats import CUT_OFF, FLOATS, HALF_DOWN, HALF_UP, places_for, to_places
from analyses.by_hand.checking.work import Written
from analyses.by_hand.expressions import Apply, Expression, Op, evaluate
from analyses.by_hand.formulas import QUANTITIES

_CAREFUL = 160
_UNROUNDING = 8  # they come next after the careful ones
_MOST_STUDENTS = 2000
_MOST_CELLS = 32_000  # students times rows
_CAREFUL_DIGITS = np.array([3, 3, 4, 5])
# Significant digits, or else decimal places, and how the rest is dropped. The commoner habits are repeated.
_HABITS = np.array(
    [
        *[(3, 0, HALF_UP), (3, 0, HALF_DOWN)] * 3,
        *[(4, 0, HALF_UP), (4, 0, HALF_DOWN)] * 2,
        *[(digits, 0, HALF_UP) for digits in (5, 6)],
        *[(0, places, HALF_UP) for places in (1, 2, 2, 3, 4)],
        (3, 0, CUT_OFF),
    ]
)
_FEWEST_DIGITS = 2  # that an unwritten value is taken to keep, whatever the habit
_RAW = ("x", "y", "xy", "x2", "y2", "sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2")
_COUNTS = {"n", "k"}
_SHORT_DATA = 6  # digits
_SHARED_CHOICE = {"sxx": "sxy", "syy": "sxy"}
_STEADY_SPREAD = 0.02


@dataclass(frozen=True)
class Attempt:
    """The class's results by one formula."""

    values: Values
    misled: Cells  # where it rests on a wrong answer

    @property
    def spread(self) -> Values:
        return np.ptp(self.values[:, :_CAREFUL], axis=1, keepdims=True)

    @property
    def unrounded(self) -> Values:
        return self.values[:, _CAREFUL : _CAREFUL + _UNROUNDING]

    def is_within(self, share: float) -> Cells:
        return self.spread <= share * np.abs(self.unrounded[:, :1])

    def spans(self, written: Written) -> Cells:
        """The range is widened, as a sample never quite reaches its ends."""
        low, spread = self.values[:, :_CAREFUL].min(axis=1, keepdims=True), self.spread
        return written.meets(low - spread / 4, low + spread * 5 / 4)


class Classroom:
    """Call `work_through` or `take_over` for each step in order."""

    def __init__(self, exercise: Exercise, work: Mapping[str, Written]) -> None:
        self._exercise, self._work = exercise, work
        self._random = np.random.default_rng(0)  # The same work always gets the same marks.
        self._size = size = min(_MOST_STUDENTS, _MOST_CELLS // len(exercise.sums.rows))
        self._careful = np.arange(size) < _CAREFUL
        self._digits, self._places, self._nudge = _HABITS[np.arange(size) % len(_HABITS)].T
        self._nudge[:_CAREFUL] = self._random.choice([HALF_UP, HALF_DOWN], _CAREFUL)
        self._rounds = np.arange(size) >= _CAREFUL + _UNROUNDING
        self._rounds_cells = self._rounds & self._some(0.6)
        self._rounds_inside = self._random.choice([0, 0, 0.5, 1], size) * (self._rounds | self._careful)
        self._rounds_written = self._rounds & self._some(0.2)
        self._keeps_digits = self._random.choice([0, 0, 0, 0.5], size)
        self._keeps_digits[: _CAREFUL + _UNROUNDING] = np.resize([0, 0.5, 1, 0.5], _CAREFUL + _UNROUNDING)
        self._choices: dict[str, Values] = {}
        self._misled: dict[str, Cells] = {}
        # Until a step is reached it stands at its right value, for the formulas that are turned round.
        self._values = dict(exercise.truth)
        self._known = {name for name in work if work[name].holds(exercise.truth[name]).all()}
        self._values |= {name: self._carried(name, self._values[name]) for name in sorted(self._known)}
        data = {name: exercise.truth[name] for name in ("x", "y") if exercise.has_rows}
        self._short_data = all(
            np.allclose(v, to_places(v, places_for(v, _SHORT_DATA)), 1e-12, 0) for v in data.values()
        )
        if not self._short_data:
            self._values |= {name: self._rounded(name, values) for name, values in data.items()}

    def attempt(self, name: str, formula: Expression) -> Attempt:
        misled = reduce(
            np.logical_or, (self._misled.get(part, False) for part in formula.inputs), np.zeros((1, 1), bool)
        )
        values = self._worked(formula)
        return Attempt(
            np.broadcast_to(values, (len(values), self._size)),
            misled if QUANTITIES[name].per_row else misled.any(keepdims=True),
        )

    def attempts(self, name: str) -> list[Attempt]:
        formulas = [*self._exercise.formulas(name), *self._exercise.other_ways(name, self._known.__contains__)]
        return [self.attempt(name, formula) for formula in formulas]

    def work_through(self, name: str, attempts: list[Attempt]) -> None:
        """Each student picks a formula and rounds its result. Where it can, careful work goes on from an error."""
        misled = [position for position, attempt in enumerate(attempts) if attempt.misled.any()]
        safe = np.array(misled[:1] or [position for position, steady in enumerate(steadiness(attempts)) if steady])
        draw = self._choices.setdefault(_SHARED_CHOICE.get(name, name), self._random.random(self._size))
        choice = np.where(self._rounds, (draw * len(attempts)).astype(int), safe[(draw * len(safe)).astype(int)])
        values = np.choose(choice, [attempt.values for attempt in attempts]) if attempts[1:] else attempts[0].values
        self._values[name] = values if name == "df" else self._rounded(name, values)
        self._misled[name] = attempts[safe[0]].misled

    def take_over(self, name: str, in_error: Cells) -> None:
        """The student's own answers replace the class's, in the cells that have one."""
        self._values[name] = self._carried(name, self._values[name])
        self._misled[name] = np.where(self._work[name].filled, in_error, self._misled[name])
        self._known.add(name)

    def _carried(self, name: str, own: Values) -> Values:
        """People carry on with what they wrote, or with the longer value on their calculator, or with a shorter one."""
        written, truth = self._work[name], self._exercise.truth[name]
        guessed = written.low + (written.high - written.low) * self._random.random(self._size)
        longer = np.where(written.holds(truth), truth, np.where(self._careful, guessed, written.value))
        carried = np.where(self._some(self._keeps_digits) & (name != "df"), longer, written.value)
        return np.where(written.filled, self._by_habit(carried, self._rounds_written), own)

    def _worked(self, formula: Expression) -> Values:
        if not isinstance(formula, Apply):
            return evaluate(formula, self._values, FLOATS)
        return FLOATS[formula.op](*map(self._operand, formula.operands))

    def _operand(self, part: Expression) -> Values:
        values = self._worked(part)
        if not isinstance(part, Apply) or (_COUNTS.issuperset(part.inputs) and part.op in (Op.ADD, Op.SUBTRACT)):
            return values
        return self._by_habit(values, self._some(self._rounds_inside))

    def _rounded(self, name: str, values: Values) -> Values:
        """Careful people leave sums of short numbers alone, and keep enough of a mean to tell the data apart."""
        who = self._rounds_cells if QUANTITIES[name].per_row else self._rounds
        if not (name in _RAW and self._short_data):
            who = who | self._careful
        axis = name.removeprefix("mean_")
        finest = places_for(self._exercise.truth[f"sd_{axis}"], 2)[0, 0] if axis in ("x", "y") else -np.inf
        return self._by_habit(values, who, finest)

    def _by_habit(self, values: Values, who: Cells, careful_places: float = -np.inf) -> Values:
        values = np.broadcast_to(values, (len(values), self._size))
        leading = places_for(values, 0)
        places = np.where(self._digits, leading + self._digits, np.maximum(self._places, leading + _FEWEST_DIGITS))
        digits = _CAREFUL_DIGITS[self._random.integers(len(_CAREFUL_DIGITS), size=(len(values), _CAREFUL))]
        places[:, :_CAREFUL] = np.maximum(leading[:, :_CAREFUL] + digits, careful_places)
        return np.where(who, to_places(values, places, self._nudge), values)

    def _some(self, share: float | Values) -> Cells:
        return self._random.random(self._size) < share


def steadiness(attempts: list[Attempt]) -> list[bool]:
    """Which formulas rounding moves little, or not much more than it moves the first."""
    usual = attempts[0].spread.max()
    return [
        attempt is attempts[0] or bool(attempt.spread.max() <= 2 * usual or attempt.is_within(_STEADY_SPREAD).all())
        for attempt in attempts
    ]
