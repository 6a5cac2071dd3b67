"""What the two ways of allowing for unseen rounding share. They are in `habits.py` and `worst_case.py`."""

from typing import Protocol

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import Values
from analyses.marking.work import Written

RAW_SUMS = frozenset(("xy", "x2", "y2", "sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2"))
NEVER_ROUNDED = ("df", "n", "k", "at", "confidence", "null_value")
STEP_NUMBERS = {name: number for number, name in enumerate(QUANTITIES)}


class Rounding(Protocol):
    """Works with one column of values for each possibility that it has."""

    def entered(self, name: str, written: Written, longer: Values) -> Values:
        """What is carried on from an entry. `longer` is what the calculator showed, or NaN where that is not known."""

    def blank(self, name: str, values: Values) -> Values:
        """What is carried on from a step that was left blank."""

    def inside(self, values: Values) -> Values:
        """What is carried on from a part of a formula, such as a root in its denominator."""
