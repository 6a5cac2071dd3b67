"""Rounding at worst: how far a value could be from the right one, however the blank steps were rounded."""

from collections.abc import Mapping
from enum import Enum

import numpy as np

from analyses.marking.exercise import Cells, Exercise, Values
from analyses.marking.floats import places_for, to_places
from analyses.marking.rounding import NEVER_ROUNDED, RAW_SUMS, STEP_NUMBERS
from analyses.marking.work import Written

_FLOAT_NOISE = 1e-12
_MARGIN = 1.25  # Errors multiply as well as add.
_KEEP_THEIR_SIGN = ("residual_sd", "se_slope", "se_intercept", "se_mean", "se_prediction", "t", "p", "f")
_SUMS_OF_SQUARES = ("sxx", "syy", "ss_residual")
# Shares of such a sum.
_MUCH_REDUCED = 0.7
_NEXT_TO_NOTHING = 1e-4
# A column's cells do most harm when each is moved by the sign of its row in this column.
_WORST_ALONG = {
    "x": "dev_x",
    "dev_x": "dev_x",
    "dev_y": "dev_y",
    "y": "residuals",
    "fitted": "residuals",
    "residuals": "residuals",
}
# Sxx as a share of Σx².
_BEYOND_A_CALCULATOR = 1e-10
_LOST_IN_THREE_DIGITS = 1e-3
_APART_FROM_THE_SPREAD = ("mean_x", "mean_y", "df", "t_critical")


class Coarseness(Enum):
    THREE_DIGITS = "three digits, with raw sums kept in full"
    ORDINARY = "that, or two decimal places"
    RAW_SUMS_TOO = "that, with raw sums cut to three digits as well"


class WorstCase:
    """Column 0 moves nothing. Each step then has two, in which it alone is moved up and down as far as rounding can."""

    SIZE = 1 + 2 * len(STEP_NUMBERS)

    def __init__(self, exercise: Exercise, coarseness: Coarseness) -> None:
        self._truth, self._coarseness = exercise.truth, coarseness

    @staticmethod
    def limits(name: str, values: Values) -> tuple[Values, Values]:
        """The least and the most that all the moves together could give."""
        unmoved = values[:, :1]
        moved = values[:, 1:].reshape(len(values), -1, 2)  # by row, step and direction
        combined = _limits_by_factors if name in _KEEP_THEIR_SIGN else _limits_by_shifts
        return combined(unmoved, moved)

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        values = written.value * np.ones(self.SIZE)
        if name not in NEVER_ROUNDED:
            highest = np.where(np.isnan(longer), written.high, longer)
            lowest = np.where(np.isnan(longer), written.low, longer)
            values[:, _columns_of(name)] = np.hstack([highest, lowest])
        return values

    def blank(self, name: str, values: Values) -> Values:
        if name in NEVER_ROUNDED:
            return values
        values = values * np.ones(self.SIZE)
        unmoved = values[:, :1].copy()
        is_settled = np.ptp(values, axis=1, keepdims=True) <= _FLOAT_NOISE * np.abs(unmoved).max()
        move = self._most_moved(name, unmoved, is_settled)
        direction = np.copysign(1, self._truth[_WORST_ALONG[name]]) if name in _WORST_ALONG else 1
        ends = np.hstack([unmoved + move * direction, unmoved - move * direction])
        if name in _SUMS_OF_SQUARES:
            # These are divided by, so near 0 the moves before them do far more together than apart.
            # They are then gathered into this step's own two columns.
            low, high = self.limits(name, values)
            if low - move < unmoved * _MUCH_REDUCED:
                values[:] = unmoved
                ends = np.maximum(np.hstack([high + move, low - move]), np.abs(unmoved) * _NEXT_TO_NOTHING)
        values[:, _columns_of(name)] = ends
        return values

    def inside(self, values: Values) -> Values:
        return values

    def _most_moved(self, name: str, value: Values, is_settled: Cells) -> Values:
        """How far rounding can move a value: half a unit in the last place kept.

        One that no earlier rounding moves is settled, and goes just as far as rounding it does.
        """
        places = self._places_kept(name, value)
        move = np.where(is_settled, np.abs(to_places(value, places) - value), 10**-places / 2)
        return np.where(move > _FLOAT_NOISE * np.abs(value), move, 0)

    def _places_kept(self, name: str, value: Values) -> Values:
        """The fewest decimal places that this step may have been written to."""
        places = places_for(value, 3)
        if name in RAW_SUMS and self._coarseness is not Coarseness.RAW_SUMS_TOO:
            places = np.maximum(places, 2)
        if self._coarseness is not Coarseness.THREE_DIGITS:
            places = np.minimum(places, 2)
        if name in ("x", "y"):  # Nobody copies data so roughly that its rows can no longer be told apart.
            places = np.maximum(places, places_for(self._truth[f"sd_{name}"], 2))
        return places


def may_have_lost_the_spread(exercise: Exercise, work: Mapping[str, Written]) -> bool:
    """Whether Σx² cut to three digits would wipe out Sxx, as with years, and no entry shows that it survived."""
    truth = exercise.truth
    shares = (truth["sxx"] / truth["sum_x2"], truth["syy"] / truth["sum_y2"])
    is_at_risk = any(_BEYOND_A_CALCULATOR < share < _LOST_IN_THREE_DIGITS for share in shares)
    from_the_spread = (name for name in work if name not in RAW_SUMS and name not in _APART_FROM_THE_SPREAD)
    return is_at_risk and not any(work[name].holds(truth[name]).any() for name in from_the_spread)


def _columns_of(name: str) -> slice:
    first = 1 + 2 * STEP_NUMBERS[name]
    return slice(first, first + 2)


def _limits_by_shifts(unmoved: Values, moved: Values) -> tuple[Values, Values]:
    """The limits where each step's furthest shifts, down and up, are added."""
    shifts = np.nan_to_num(moved - unmoved[..., None], nan=0, posinf=np.inf, neginf=-np.inf)
    down = np.minimum(shifts.min(axis=2), 0).sum(axis=1, keepdims=True)
    up = np.maximum(shifts.max(axis=2), 0).sum(axis=1, keepdims=True)
    return unmoved + _MARGIN * down, unmoved + _MARGIN * up


def _limits_by_factors(unmoved: Values, moved: Values) -> tuple[Values, Values]:
    """The limits where each step's furthest factors are multiplied, so that neither crosses 0."""
    factors = np.nan_to_num(np.abs(moved / unmoved[..., None]), nan=np.inf, posinf=np.inf)
    shrunk = unmoved * np.minimum(factors.min(axis=2), 1).prod(axis=1, keepdims=True) ** _MARGIN
    grown = unmoved * np.maximum(factors.max(axis=2), 1).prod(axis=1, keepdims=True) ** _MARGIN
    return np.minimum(shrunk, grown), np.maximum(shrunk, grown)
