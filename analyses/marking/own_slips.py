"""Which slip in a step's own formula explains a wrong value. `diagnosis.py` looks further up."""

from collections.abc import Mapping

import numpy as np

from analyses.by_hand.expressions import Expression, evaluate
from analyses.marking.exercise import Cells, Exercise, Values
from analyses.marking.floats import FLOATS
from analyses.marking.habits import Habits
from analyses.marking.reworking import Calculator, Reworking, Ways
from analyses.marking.slips import Slip, slips_in
from analyses.marking.work import Written

_NARROW = 0.04  # a slip whose result rounding moves by more than this share would explain too much


class SlipsInAStep:
    def __init__(self, exercise: Exercise, work: Mapping[str, Written], ways: Ways, habits: Calculator) -> None:
        self._exercise, self._work, self._ways, self._habits = exercise, work, ways, habits
        self._results: dict[str, list[tuple[Slip, Values]]] = {}

    def that_give(self, name: str, position: int, *, strictly: bool = False) -> list[Slip]:
        """The slips in the step itself that give this value: to the digit, or else, unless `strictly`, nearly."""
        written = self._work[name]
        results = self.results(name) if written.digits[position, 0] >= 1 else []
        to_the_digit = ((slip, written.holds(values[:, Habits.UNROUNDED])) for slip, values in results)
        nearly = ((slip, _nearly(written, values[:, Habits.ORDINARY])) for slip, values in results)
        for fits in (to_the_digit, () if strictly else nearly):
            # A sign is lost in one cell, but any other slip runs down the whole column.
            cells = {Slip.SIGN: position}
            if slips := [slip for slip, fit in fits if fit[cells.get(slip, written.filled[:, 0])].all()]:
                return list(dict.fromkeys(slips))
        return []

    def results(self, name: str) -> list[tuple[Slip, Values]]:
        """What each slip in this step would give, from the student's entries."""
        if name not in self._results:
            self._results[name] = [
                (slip, evaluate(changed, self._habits.operands(way), FLOATS) * np.ones(Habits.SIZE))
                for formula in self._exercise.formulas(name)
                for slip, changed in slips_in(name, formula)
                if self._exercise.can_work(changed)
                for way in self._distinct(name, changed)
            ]
        return self._results[name]

    def _distinct(self, name: str, formula: Expression) -> list[Reworking]:
        """The ways through a formula, with only the first of any that agree until something is rounded."""
        ways: dict[bytes, Reworking] = {}
        for way in self._ways.by(name, formula):
            starts = [values[0, 0] for values in self._habits.operands(way).values()]
            if not way.is_fragile or not ways:
                ways.setdefault(np.array(starts, np.float32).tobytes(), way)
        return list(ways.values())


def _nearly(written: Written, values: Values) -> Cells:
    near = np.where(np.abs(values - values[:, :1]) <= _NARROW / 2 * np.abs(values[:, :1]), values, values[:, :1])
    return written.meets(near.min(axis=1, keepdims=True), near.max(axis=1, keepdims=True))
