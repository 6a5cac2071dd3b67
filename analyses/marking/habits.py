"""Rounding by habit: one rule, such as two decimal places, kept to at every step that was left blank."""

from dataclasses import dataclass, replace

import numpy as np

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import Cells, Values
from analyses.marking.floats import CUT_OFF, HALF_UP, places_for, to_places
from analyses.marking.rounding import NEVER_ROUNDED, RAW_SUMS, STEP_NUMBERS
from analyses.marking.work import Written

# These stay in the calculator, unless the student writes down even the parts of a formula.
_SELDOM_WRITTEN = ("squared_residuals", "explained", "se_mean", "se_prediction")


@dataclass(frozen=True)
class _Habit:
    digits: int = 0  # significant ones; 0 to go by `places` instead
    places: int = 0
    nudge: float = HALF_UP
    rounds_cells: bool = True  # of the working table, as well as single values
    rounds_parts: bool = False  # of a formula
    cuts_raw_sums: bool = False  # to its digits, where other habits would keep them in full

    def rounds(self, name: str) -> bool:
        """Whether this step is rounded."""
        if name in RAW_SUMS and self.digits and not self.cuts_raw_sums:
            return False
        if name in _SELDOM_WRITTEN:
            return self.rounds_parts
        return self.rounds_cells or not QUANTITIES[name].per_row


def _however_far(*habits: _Habit) -> list[_Habit]:
    """Each habit three times: as it is, sparing the table's cells, and reaching into formulas."""
    return [
        variant
        for habit in habits
        for variant in (habit, replace(habit, rounds_cells=False), replace(habit, rounds_parts=True))
    ]


_ORDINARY = _however_far(
    _Habit(digits=3),
    _Habit(digits=4),
    _Habit(digits=5),
    _Habit(digits=3, nudge=CUT_OFF),
    _Habit(places=2),
    _Habit(places=3),
    _Habit(places=4),
)
_TO_ONE_PLACE = _however_far(_Habit(places=1))
_ROUGHEST = _however_far(_Habit(digits=2), *(_Habit(digits=digits, cuts_raw_sums=True) for digits in (3, 4, 5, 6)))
_HABITS = [*_ORDINARY, *_TO_ONE_PLACE, *_ROUGHEST]

# The same as arrays, so that all of them are worked at once.
_DIGITS = np.array([habit.digits for habit in _HABITS])
_PLACES = np.array([habit.places for habit in _HABITS])
_NUDGES = np.array([habit.nudge for habit in _HABITS])
_ROUNDS_STEP = {name: np.array([habit.rounds(name) for habit in _HABITS]) for name in QUANTITIES}
_ROUNDS_PARTS = np.array([habit.rounds_parts for habit in _HABITS])
# A part of a formula may be a product of raw sums, so only a habit that cuts those drops its whole digits.
_FEWEST_PLACES_IN_A_PART = np.array([-np.inf if habit.cuts_raw_sums else 1 for habit in _HABITS])

_MIXES = 32  # ways of carrying on from some entries as written, and from others as the calculator showed them


class Habits:
    """A column for each mix of written and longer entries, in which nothing unseen is rounded; then one a habit."""

    # Ever wider runs of the columns.
    UNROUNDED = slice(0, _MIXES)
    ORDINARY = slice(0, UNROUNDED.stop + len(_ORDINARY))
    TO_ONE_PLACE = slice(0, ORDINARY.stop + len(_TO_ONE_PLACE))
    ALL = slice(None)
    SIZE = _MIXES + len(_HABITS)

    @staticmethod
    def that_would_write(written: Written) -> Cells:
        """The columns whose habit keeps as many digits as this single value has."""
        digits_in_places = _PLACES + 1 - places_for(written.value[0], 1)
        digits_kept = np.where(_DIGITS > 0, _DIGITS, digits_in_places)
        return np.append(np.ones(_MIXES, bool), digits_kept >= written.digits[0])

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        return np.where(_carries_longer(name) & ~np.isnan(longer), longer, written.value)

    def blank(self, name: str, values: Values) -> Values:
        return values if name in NEVER_ROUNDED else _rounded(values, _ROUNDS_STEP[name])

    def inside(self, values: Values) -> Values:
        return _rounded(values, _ROUNDS_PARTS, _FEWEST_PLACES_IN_A_PART)


def _carries_longer(name: str) -> Cells:
    """The columns that go on from this entry as the calculator showed it. Column 0 does so for none, and 1 for all."""
    # Each step has a pattern of bits, and takes the mixes whose number shares an odd count of them.
    # Two steps with different patterns then meet in all four combinations.
    pattern = STEP_NUMBERS[name] % (_MIXES - 1) + 1
    mixes = np.bitwise_count(np.arange(_MIXES) & pattern) % 2 == 1
    mixes[1] = True
    return np.append(mixes, np.zeros(len(_HABITS), bool))


def _rounded(values: Values, applies: Cells, fewest_places: float | Values = -np.inf) -> Values:
    """The values in every column, rounded in that of each habit that applies."""
    result = values * np.ones(Habits.SIZE)
    by_habit = result[:, _MIXES:]
    places_for_digits = np.maximum(places_for(by_habit, _DIGITS), fewest_places)
    places = np.where(_DIGITS > 0, places_for_digits, _PLACES)
    result[:, _MIXES:] = np.where(applies, to_places(by_habit, places, _NUDGES), by_habit)
    return result
