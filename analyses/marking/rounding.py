"""How a step that the student left blank may have been rounded: by a habit, or at worst."""

from collections.abc import Mapping
from enum import Enum
from typing import Protocol

import numpy as np

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import Cells, Exercise, Values
from analyses.marking.floats import CUT_OFF, HALF_UP, places_for, to_places
from analyses.marking.work import Written

RAW_SUMS = frozenset(("xy", "x2", "y2", "sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2"))
_NEVER_ROUNDED = ("df", "n", "k", "at", "confidence", "null_value")
_SELDOM_WRITTEN = ("squared_residuals", "explained", "se_mean", "se_prediction")
_APART_FROM_THE_SPREAD = ("mean_x", "mean_y", "df", "t_critical")
_BEYOND_A_CALCULATOR, _LOST_IN_THREE_DIGITS = 1e-10, 1e-3  # Sxx as a share of Σx²
_PLACE = {name: place for place, name in enumerate(QUANTITIES)}


class Rounding(Protocol):
    """Works with one column of values for each possibility that it has."""

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        """What is carried on from an entry. `longer` is what the calculator showed, or NaN where that is not known."""

    def blank(self, name: str, values: Values) -> Values:
        """What is carried on from a step that was left blank."""

    def inside(self, values: Values) -> Values:
        """What is carried on from a part of a formula, such as a root in its denominator."""


# Significant digits, or else decimal places, and how the rest is dropped.
_ORDINARY_RULES = [(3, 0, HALF_UP), (4, 0, HALF_UP), (5, 0, HALF_UP), (3, 0, CUT_OFF)]
_ORDINARY_RULES += [(0, places, HALF_UP) for places in (2, 3, 4)]
_ROUGH_RULES = [(0, 1, HALF_UP), (2, 0, HALF_UP)]
_RAW_RULES = [(digits, 0, HALF_UP) for digits in (3, 4, 5, 6)]
# Beside single values, whether a rule is applied to the table's cells, and to parts of formulas.
_REACHES = [(True, False), (False, False), (True, True)]
# A row each: a rule, its reach, and whether raw sums are rounded too.
_HABITS = np.array(
    [(*rule, *reach, False) for rule in (*_ORDINARY_RULES, *_ROUGH_RULES) for reach in _REACHES]
    + [(*rule, *reach, True) for rule in _RAW_RULES for reach in _REACHES]
)
_MIXES = 32  # ways of carrying on from some entries as written, and from others in full


class Habits:
    """One rule, such as two decimal places, kept to at every blank step."""

    # The first columns round nothing unseen. They mix entries as written with the longer values behind them.
    UNROUNDED = slice(0, _MIXES)
    ORDINARY = slice(0, _MIXES + len(_ORDINARY_RULES) * len(_REACHES))
    TO_ONE_PLACE = slice(0, ORDINARY.stop + len(_REACHES))
    ALL = slice(None)
    SIZE = _MIXES + len(_HABITS)

    _digits, _places, _nudge = _HABITS.T[:3]
    _cells, _parts, _raw = _HABITS.T[3:].astype(bool)

    @classmethod
    def that_would_write(cls, written: Written) -> Cells:
        """The columns whose habit keeps as many digits as this single value has."""
        digits = np.where(cls._digits, cls._digits, cls._places + 1 - places_for(written.value[0], 1))
        return np.append(np.ones(_MIXES, bool), digits >= written.digits[0])

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        # The parity of shared bits gives any two steps all four mixes.
        columns = np.arange(self.SIZE)
        keeps_longer = (np.bitwise_count(columns & (_PLACE[name] % (_MIXES - 1) + 1)) % 2 == 1) | (columns == 1)
        return np.where(keeps_longer & (columns < _MIXES) & ~np.isnan(longer), longer, written.value)

    def blank(self, name: str, values: Values) -> Values:
        if name in _NEVER_ROUNDED:
            return values
        applies = self._parts if name in _SELDOM_WRITTEN else self._cells | (not QUANTITIES[name].per_row)
        return self._rounded(values, applies & (self._raw | (self._digits == 0) | (name not in RAW_SUMS)), -np.inf)

    def inside(self, values: Values) -> Values:
        return self._rounded(values, self._parts, np.where(self._raw, -np.inf, 1))

    def _rounded(self, values: Values, applies: Values, fewest_places: float | Values) -> Values:
        result = values * np.ones(self.SIZE)
        habits = result[:, _MIXES:]
        places = np.where(self._digits, np.maximum(places_for(habits, self._digits), fewest_places), self._places)
        np.copyto(habits, to_places(habits, places, self._nudge), where=applies.astype(bool))
        return result


def may_have_lost_the_spread(exercise: Exercise, work: Mapping[str, Written]) -> bool:
    """Whether Σx² cut to three digits would wipe out Sxx, as with years, and no entry shows that it survived."""
    truth = exercise.truth
    shares = (truth["sxx"] / truth["sum_x2"], truth["syy"] / truth["sum_y2"])
    is_at_risk = any(_BEYOND_A_CALCULATOR < share < _LOST_IN_THREE_DIGITS for share in shares)
    shown = (name for name in work if name not in RAW_SUMS and name not in _APART_FROM_THE_SPREAD)
    return is_at_risk and not any(work[name].holds(truth[name]).any() for name in shown)


class Coarseness(Enum):
    THREE_DIGITS = "three digits, with raw sums kept in full"
    ORDINARY = "that, or two decimal places"
    RAW_SUMS_TOO = "that, with raw sums cut to three digits as well"


_FLOAT_NOISE = 1e-12
_MARGIN = 1.25  # Errors multiply as well as add.
_SUMS_OF_SQUARES = ("sxx", "syy", "ss_residual")
_KEEP_THEIR_SIGN = ("residual_sd", "se_slope", "se_intercept", "se_mean", "se_prediction", "t", "p", "f")
_MUCH_REDUCED, _NEXT_TO_NOTHING = 0.7, 1e-4


class WorstCase:
    """Each step has two columns, in which it alone is moved up and down by as much as rounding could move it."""

    SIZE = 1 + 2 * len(_PLACE)

    def __init__(self, exercise: Exercise, coarseness: Coarseness) -> None:
        self._truth, self._coarseness = exercise.truth, coarseness

    @staticmethod
    def limits(name: str, values: Values) -> tuple[Values, Values]:
        """The least and the most that all the moves together could give."""
        centre, moved = values[:, :1], values[:, 1:].reshape(len(values), -1, 2)
        if name in _KEEP_THEIR_SIGN:
            factors = np.nan_to_num(np.abs(moved / centre[..., None]), nan=np.inf, posinf=np.inf)
            down = np.minimum(factors.min(axis=2), 1).prod(axis=1, keepdims=True) ** _MARGIN
            up = np.maximum(factors.max(axis=2), 1).prod(axis=1, keepdims=True) ** _MARGIN
            return np.minimum(centre * down, centre * up), np.maximum(centre * down, centre * up)
        moves = np.nan_to_num(moved - centre[..., None], nan=0, posinf=np.inf, neginf=-np.inf)
        down, up = np.minimum(moves.min(axis=2), 0), np.maximum(moves.max(axis=2), 0)
        return centre + _MARGIN * down.sum(axis=1, keepdims=True), centre + _MARGIN * up.sum(axis=1, keepdims=True)

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        values, unknown = written.value * np.ones(self.SIZE), np.isnan(longer)
        if name not in _NEVER_ROUNDED:
            ends = [np.where(unknown, end, longer) for end in (written.high, written.low)]
            values[:, self._columns(name)] = np.hstack(ends)
        return values

    def blank(self, name: str, values: Values) -> Values:
        if name in _NEVER_ROUNDED:
            return values
        values = values * np.ones(self.SIZE)
        centre = values[:, :1].copy()
        is_settled = np.ptp(values, axis=1, keepdims=True) <= _FLOAT_NOISE * np.abs(centre).max()
        move = self._most_moved(name, centre, is_settled)
        ends = centre + move * self._worst_direction(name) * [1, -1]
        if name in _SUMS_OF_SQUARES:
            # These are divided by, so near 0 the moves before them do far more together than apart.
            low, high = self.limits(name, values)
            if low - move < centre * _MUCH_REDUCED:
                values[:] = centre
                ends = np.maximum(np.hstack([high + move, low - move]), np.abs(centre) * _NEXT_TO_NOTHING)
        values[:, self._columns(name)] = ends
        return values

    def inside(self, values: Values) -> Values:
        return values

    @staticmethod
    def _columns(name: str) -> slice:
        return slice(1 + 2 * _PLACE[name], 3 + 2 * _PLACE[name])

    def _most_moved(self, name: str, value: Values, is_settled: Values) -> Values:
        """How far rounding can move a value: half a unit in the last place kept, or, if settled, what it must."""
        places = places_for(value, 3)
        if name in RAW_SUMS and self._coarseness is not Coarseness.RAW_SUMS_TOO:
            places = np.maximum(places, 2)
        if self._coarseness is not Coarseness.THREE_DIGITS:
            places = np.minimum(places, 2)
        if name in ("x", "y"):  # Nobody copies data so roughly that its rows can no longer be told apart.
            places = np.maximum(places, places_for(self._truth[f"sd_{name}"], 2))
        move = np.where(is_settled, np.abs(to_places(value, places) - value), 10**-places / 2)
        return np.where(move > _FLOAT_NOISE * np.abs(value), move, 0)

    def _worst_direction(self, name: str) -> Values | float:
        """For each cell of a column, the way that does most harm further on."""
        along = {"fitted": "residuals", "y": "residuals", "x": "dev_x"}.get(name, name)
        return np.copysign(1, self._truth[along]) if along in ("residuals", "dev_x", "dev_y") else 1
