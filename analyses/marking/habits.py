"""How each student of an imaginary class rounds. Every attribute has one entry a student."""

import numpy as np

from analyses.marking.exercise import Cells, Values
from analyses.marking.floats import CUT_OFF, HALF_DOWN, HALF_UP, places_for, to_places

CAREFUL = slice(0, 160)  # round each value to three digits or more, as the mood takes them
UNROUNDING = slice(160, 168)
_CAREFUL_DIGITS = np.array([3, 3, 4, 5])
_VARYING = -1
# For the rest: significant digits, or else decimal places, and how the remainder is dropped. Common ones are repeated.
_HABITS = np.array(
    [
        *[(3, 0, HALF_UP), (3, 0, HALF_DOWN)] * 3,
        *[(digits, 0, nudge) for digits in (4, _VARYING, _VARYING) for nudge in (HALF_UP, HALF_DOWN)],
        *[(digits, 0, HALF_UP) for digits in (4, 5, 6)],
        *[(0, places, HALF_UP) for places in (1, 2, 2, 3, 4)],
        (3, 0, CUT_OFF),
        (0, 2, CUT_OFF),
    ]
)
_FEWEST_DIGITS = 2  # that an unwritten value is taken to keep, whatever the habit
_BY_RAW_SUMS = 0.5  # the draw that picks Σxy − ΣxΣy/n among the formulas for Sxy


class Habits:
    def __init__(self, size: int, raw_is_rounded: bool) -> None:
        self._size = size
        self._random = np.random.default_rng(0)  # The same work always gets the same marks.
        seat = np.arange(size)
        self.is_careful, self.is_free = seat < CAREFUL.stop, seat >= UNROUNDING.stop
        self._digits, self._places, self._nudge = _HABITS[seat % len(_HABITS)].T
        self._nudge[CAREFUL] = np.resize([HALF_UP, HALF_UP, HALF_DOWN], CAREFUL.stop)
        self.counts_places = self.is_free & (self._digits == 0)
        self.rounds_cells = self.is_careful | (self.is_free & (self.draw() < 0.6))
        self.rounds_written = self.is_free & (self.draw() < 0.2)
        self.way_to_centre = self.draw()  # kept, so that Sxy, Sxx and Syy are all worked in the same way
        # These two are chances, drawn against afresh at each step.
        self.rounds_inside = self._random.choice([0, 0, 0.5, 1], size) * (self.is_free | self.is_careful)
        self.keeps_digits = self._random.choice([0, 0, 0, 0.5], size)
        self.keeps_digits[~self.is_free] = np.resize([0, 0.5, 1, 0.5], UNROUNDING.stop)
        if raw_is_rounded:
            self.rounds_raw = self.draw() < 0.6
        else:
            # Only a few then round raw sums, and all in one plain way, or their results would cover every value.
            self.rounds_raw = self.is_free & ~self.counts_places & (self.draw() < 0.3)
            self.way_to_centre[self.rounds_raw], self.rounds_inside[self.rounds_raw] = _BY_RAW_SUMS, 0

    def draw(self) -> Values:
        return self._random.random(self._size)

    def for_all(self, values: Values) -> Values:
        return np.broadcast_to(values, (len(values), self._size))

    def rounded(self, values: Values, who: Cells, fewest_places: float | Values = -np.inf) -> Values:
        """Only the students in `who` round."""
        digits = np.where(self._digits == _VARYING, self._random.integers(3, 6, self._size), self._digits)
        fewest = np.maximum(np.where(self.counts_places, self._places, -np.inf), fewest_places)
        result, seats = self.for_all(values).copy(), np.flatnonzero(who)
        chosen, careful = result[:, seats], np.count_nonzero(who[CAREFUL])
        kept = np.tile(np.where(digits, digits, _FEWEST_DIGITS)[seats], (len(values), 1))
        kept[:, :careful] = _CAREFUL_DIGITS[self._random.integers(len(_CAREFUL_DIGITS), size=(len(values), careful))]
        result[:, seats] = to_places(chosen, np.maximum(places_for(chosen, kept), fewest[seats]), self._nudge[seats])
        return result
