"""The rules by which a value that is not simply right is judged.

1. It passes if the student's own entries give it.
2. It passes if it is within 2% of what they give, and ordinary rounding of the blank steps explains the difference.
3. It is unconfirmed if only rounding that cannot be seen could explain it.
4. Otherwise it is wrong. Where a formula's operands were all entered, far less unseen rounding is allowed for.

A value that passes by way of a wrong entry follows from it, and one by way of an unconfirmed entry is unconfirmed.

Ordinary rounding keeps three digits or two decimal places, or one place throughout, and keeps raw sums to two places.
For rule 3, either one habit kept at every blank step gives the very digits, or the value lies within the most that
rounding those steps to three digits could do. A common slip that gives the very digits outweighs rounding.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from analyses.by_hand.expressions import evaluate
from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import Cells, Exercise, Values
from analyses.marking.floats import FLOATS, places_for
from analyses.marking.habits import Habits
from analyses.marking.own_slips import SlipsInAStep
from analyses.marking.reworking import IN_DOUBT, IN_ERROR, SOUND, Calculator, Entry, Reworking, Ways
from analyses.marking.rounding import RAW_SUMS
from analyses.marking.work import Written
from analyses.marking.worst_case import Coarseness, WorstCase, may_have_lost_the_spread

CLOSE = 0.02
TOO_FAR = 0.05  # Nothing this far off passes, unless the student's own entries give it.
_FAR = 0.2  # Past this, the coarser kinds of rounding count only where a habit gives the very digits.
_UNSPOILT_DIGITS = 3
# An answer that a slip gives to this many digits is that slip. Fewer outweigh the coarsest rounding.
_TELLING_DIGITS, _TELLING_AGAINST_COARSE = 3, 2
_TIPPED = 1.5  # units in the last place by which rounding can tip an answer, in more ways than any list of habits has


class Judgement(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    ROUNDED = "rounded"
    FOLLOWS = "follows"
    UNCONFIRMED = "unconfirmed"
    WRONG = "wrong"


_PASSING = {IN_ERROR: Judgement.FOLLOWS, SOUND: Judgement.ROUNDED, IN_DOUBT: Judgement.UNCONFIRMED}
_FOOTINGS = {Judgement.UNCONFIRMED: IN_DOUBT, Judgement.FOLLOWS: IN_ERROR, Judgement.WRONG: IN_ERROR}


@dataclass(frozen=True)
class Ruling:
    """About one cell."""

    verdict: Judgement | None
    way: Reworking | None = None  # that gives the value, or could
    is_own: bool = False  # the student's entries give it, with no unseen rounding


class Marker:
    """Judges one student's work. For each written step in order, call `judge` and then `accept`."""

    def __init__(self, exercise: Exercise, work: Mapping[str, Written]) -> None:
        self._exercise, self._work, truth = exercise, work, exercise.truth
        self._ways, self._habits = Ways(exercise), Calculator(exercise, Habits())
        self._worst = {coarseness: Calculator(exercise, WorstCase(exercise, coarseness)) for coarseness in Coarseness}
        self.slips = SlipsInAStep(exercise, work, self._ways, self._habits)
        self._rounds_raw_sums = any(work[name].is_rough(truth[name]) for name in RAW_SUMS & work.keys())
        # A right value may have been had early, from a calculator, and a formula turned round to use it.
        for name, written in work.items():
            if not QUANTITIES[name].per_row and written.holds(truth[name]):
                self.accept(name, [Ruling(Judgement.RIGHT)], frozenset())

    def accept(self, name: str, rulings: list[Ruling], errors: frozenset[str]) -> None:
        """Records a judged step, so that later ones are worked from it as the student wrote it."""
        written, truth = self._work[name], self._exercise.truth[name]
        longer = np.where(written.holds(truth), truth, np.nan)
        for position, ruling in enumerate(rulings):
            if ruling.way and ruling.is_own:
                mixes = self._by_habit(ruling.way)[:, Habits.UNROUNDED]
                longer[position] = mixes[position, written.could_be(mixes)[position].argmax()]
        footing = np.array([[_FOOTINGS.get(each.verdict or Judgement.RIGHT, SOUND)] for each in rulings])
        self._ways.enter(name, Entry(written, longer, footing, errors))

    def judge(self, name: str, at_sight: list[Judgement | None]) -> list[Ruling]:
        """A ruling for each cell of a step. One that is wrong at sight gets the first excuse that fits it."""
        found = [None if each is Judgement.WRONG else Ruling(each) for each in at_sight]
        if all(found):
            return list(filter(None, found))
        for ruling, fits in self._excuses(name):
            for position in np.flatnonzero(fits):
                found[position] = found[position] or ruling
            if all(found):
                break
        return self._finished(name, found)

    def _excuses(self, name: str) -> Iterator[tuple[Ruling, Cells]]:
        """Each ruling but `wrong`, in the order of the rules, with the cells that it fits. Later ones cost more."""
        written, ways = self._work[name], self._ways_to(name)
        # Rule 1
        for footing, verdict in _PASSING.items():
            for way in _resting_on(footing, ways):
                yield Ruling(verdict, way, is_own=True), self._own(way, written) & (way.footing == footing)
        if self._is_a_slip(name, ways, _TELLING_DIGITS):
            return
        # Rule 2
        is_shown = self._is_shown(ways)
        for footing in (SOUND, IN_ERROR):
            for way in _resting_on(footing, ways):
                yield Ruling(_PASSING[footing], way), self._is_close(way, written, is_shown) & (way.footing == footing)
        # Rule 3
        for way in ways:
            yield Ruling(Judgement.UNCONFIRMED, way), self._by_a_habit(way, written, is_shown)
        for way in ways:
            yield Ruling(Judgement.UNCONFIRMED, way), self._at_worst(way, written, Coarseness.THREE_DIGITS)
        if (self._rounds_raw_sums or not is_shown) and not self._is_a_slip(name, ways, _TELLING_AGAINST_COARSE):
            for way in ways:
                yield Ruling(Judgement.UNCONFIRMED, way), self._coarsely(way, written)

    def _finished(self, name: str, found: list[Ruling | None]) -> list[Ruling]:
        """Makes a cell with no excuse `wrong`, and a rounded one `right` if three digits are intact."""
        truth = self._exercise.truth[name]
        unspoilt = np.abs(self._work[name].value - truth) <= 10 ** -places_for(truth, _UNSPOILT_DIGITS) / 2
        rulings = [each or Ruling(Judgement.WRONG) for each in found]
        for position in np.flatnonzero(unspoilt):
            if rulings[position].verdict is Judgement.ROUNDED:
                rulings[position] = replace(rulings[position], verdict=Judgement.RIGHT)
        return rulings

    def _ways_to(self, name: str) -> list[Reworking]:
        """Every way to a step. Those with every operand entered come first."""
        formulas = (*self._exercise.formulas(name), *self._exercise.other_ways(name, self._ways.has))
        ways = (way for formula in formulas if name not in formula.inputs for way in self._ways.by(name, formula))
        return sorted(ways, key=lambda way: (bool(way.blanks), way.is_fragile))

    @staticmethod
    def _is_shown(ways: list[Reworking]) -> bool:
        """Whether every operand of some formula was entered, and none is in doubt."""
        return any(not way.blanks and not (way.footing == IN_DOUBT).any() for way in ways)

    def _by_habit(self, way: Reworking) -> Values:
        return np.broadcast_to(self._habits.result(way), (len(self._exercise.truth[way.name]), Habits.SIZE))

    def _own(self, way: Reworking, written: Written) -> Cells:
        return written.holds(self._by_habit(way)[:, Habits.UNROUNDED])

    def _by_a_habit(self, way: Reworking, written: Written, is_shown: bool) -> Cells:
        only_ordinary = is_shown and not self._rounds_raw_sums
        return written.holds(self._by_habit(way)[:, Habits.ORDINARY if only_ordinary else Habits.ALL])

    def _at_worst(self, way: Reworking, written: Written, coarseness: Coarseness) -> Cells:
        if way.is_fragile:
            return np.zeros_like(written.filled)
        values = self._worst[coarseness].result(way) * np.ones(WorstCase.SIZE)
        return written.meets(*WorstCase.limits(way.name, values))

    def _is_close(self, way: Reworking, written: Written, is_shown: bool) -> Cells:
        """Whether each cell is within 2% of what this way gives, by no more than ordinary rounding explains."""

        def within(share: float, centre: Values) -> Cells:
            return np.abs(written.value - centre) <= share * np.abs(centre)

        truth, own = self._exercise.truth[way.name], self._by_habit(way)[:, :1]
        # The entries must account for the miss. Unseen rounding may not be what takes it past the limit.
        is_vouched_for = within(TOO_FAR, truth) | (np.abs(own - truth) >= TOO_FAR * np.abs(truth))
        is_vouched_for |= (way.footing == IN_ERROR) | (not way.blanks)
        close = (within(CLOSE, own) & is_vouched_for) | (within(CLOSE, truth) & (way.footing == SOUND))
        if not close.any():
            return close
        habits = Habits.ORDINARY if is_shown else Habits.TO_ONE_PLACE
        coarseness = Coarseness.THREE_DIGITS if is_shown else Coarseness.ORDINARY
        values = self._by_habit(way)[:, Habits.ALL if self._rounds_raw_sums else habits]
        # With every operand entered, only parts of the formula are left to round, and some may be and others not.
        ends = (end.reduce(values, axis=1, keepdims=True) for end in (np.fmin, np.fmax))
        by_habit = written.holds(values) if way.blanks or way.is_fragile else written.meets(*ends)
        return close & (by_habit | self._at_worst(way, written, coarseness))

    def _coarsely(self, way: Reworking, written: Written) -> Cells:
        """Whether raw sums cut to three digits explain it. They can give anything, so a far miss needs some cause."""
        own = self._by_habit(way)[:, :1]
        is_near = (np.abs(written.value - own) <= _FAR * np.abs(own)) | self._rounds_raw_sums
        is_near |= may_have_lost_the_spread(self._exercise, self._work)
        return is_near & self._at_worst(way, written, Coarseness.RAW_SUMS_TOO) if is_near.any() else is_near

    def _is_a_slip(self, name: str, ways: list[Reworking], digits: int) -> bool:
        """Whether a common slip gives the very digits, and no habit of rounding that would write them does too."""
        written = self._work[name]
        if QUANTITIES[name].per_row or not (results := self.slips.results(name)):
            return False
        exactly = any(np.isclose(values[0, 0], written.value, rtol=1e-9, atol=0) for _, values in results)
        if not (exactly or (written.digits >= digits and self.slips.that_give(name, 0, strictly=True))):
            return False
        habits = Habits.that_would_write(written)
        if exactly or (self._is_shown(ways) and not self._rounds_raw_sums):
            habits[Habits.ORDINARY.stop :] = False
        is_near = np.abs(written.value - self._exercise.truth[name]) <= _TIPPED * (written.high - written.low)
        return not any(
            written.holds(self._by_habit(way)[:, habits])
            or (is_near and self._at_worst(way, written, Coarseness.THREE_DIGITS))
            for way in ways
        )

    def value_to_ask(self, way: Reworking) -> str | None:
        """The blank operand whose rounding matters most. Past a blank column, it looks on for a single value."""
        operands = self._worst[Coarseness.RAW_SUMS_TOO if way.is_fragile else Coarseness.ORDINARY].operands(way)
        by_habit = self._habits.operands(way)
        still = {name: values[:, :1] for name, values in operands.items()}

        def effect(blank: Reworking) -> float:
            assert way.formula is not None
            varied = np.hstack([operands[blank.name], by_habit[blank.name]])
            results = evaluate(way.formula, still | {blank.name: varied}, FLOATS)
            return float(np.nan_to_num(np.abs(results - results[:, :1])).max())

        blank = max(way.blanks, key=effect, default=None)
        if blank is None or not QUANTITIES[blank.name].per_row:
            return blank.name if blank else None
        return self.value_to_ask(blank) or blank.name


def _resting_on(footing: int, ways: list[Reworking]) -> Iterator[Reworking]:
    return (way for way in ways if (way.footing == footing).any())
