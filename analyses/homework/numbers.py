"""Numbers for each student: like the teacher's, and with answers as unlike their classmates' as can be found.

Many sets are drawn at once, a column each, as whole multiples of the teacher's last digit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.random import Generator

from analyses.by_hand.expressions import evaluate
from analyses.by_hand.formulas import QUANTITIES
from analyses.homework.task import Task
from analyses.marking.exercise import STEPS, Values
from analyses.marking.floats import FLOATS
from analyses.marking.rules import CLOSE, TOO_FAR
from analyses.text.notices import Refusal

Signature = dict[str, float]  # a set's answers, kept to compare later students' with
CLASSMATES_COMPARED = 300
_DRAWN = 96
_FEWEST_USABLE = 12
_ROUNDS = 20
# How far these may move from the teacher's, as logarithms: about two thirds to one and a half times.
_SPREAD_MOVES = 0.45
_SCATTER_MOVES = 0.45
_SCATTER_AFTER_ROUNDING = 0.6
_WEAKEST_R = 0.15
_LEAST_SCATTER = 0.35  # of the last digit, so that no student gets a perfect line, whose t does not exist
_TWO_PLACES = 0.01  # answers this close may be the same to two decimals, which passes


@dataclass(frozen=True)
class OwnNumbers:
    x: list[str]
    y: list[str]
    signature: Signature


@dataclass(frozen=True)
class _Digits:
    """One of the teacher's columns, as multiples of 10^place."""

    counts: Values
    place: int
    keeps_its_levels: bool

    @classmethod
    def of(cls, texts: Sequence[str], *, keeps_its_levels: bool = False) -> "_Digits":
        numbers = [Decimal(text) for text in texts]
        place = min(int(number.normalize().as_tuple().exponent) for number in numbers if number)
        return cls(np.array([[float(number.scaleb(-place))] for number in numbers]), place, keeps_its_levels)

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and most allowed: no new sign, no more digits, and no share beyond a top of 1 or 100."""
        low, high = self.counts.min(), self.counts.max()
        largest = max(-low, high)
        limit = 10.0 ** len(str(int(largest))) - 1
        if Decimal(int(largest)).scaleb(self.place) in (1, 100) and largest >= 100:
            limit = largest
        if self.keeps_its_levels and len(np.unique(self.counts)) > 0.7 * limit:  # 1 to 9 has no other form
            limit *= 2
        return (-limit if low < 0 else min(low, 1)), (limit if high > 0 else max(high, -1))

    def within_bounds(self, drawn: Values) -> Values:
        low, high = self.bounds
        moved = drawn + np.maximum(0, low - drawn.min(axis=0)) - np.maximum(0, drawn.max(axis=0) - high)
        return np.clip(np.rint(moved), low, high)

    def texts(self, counts: Values) -> list[str]:
        return [f"{Decimal(int(count)).scaleb(self.place):f}" for count in counts]


class Draw:
    """Sets of numbers that are fit to hand out."""

    def __init__(self, task: Task, generator: Generator) -> None:
        self.x_digits, self.y_digits = _Digits.of(task.x, keeps_its_levels=True), _Digits.of(task.y)
        self.compared = [name for name in STEPS if name in (*task.questions, "slope") and not QUANTITIES[name].per_row]
        with np.errstate(all="ignore"):
            for _ in range(_ROUNDS):
                self.x, self.y = _usable_sets(self.x_digits, self.y_digits, generator)
                if self.x.size:
                    break
            else:
                raise _too_plain()
            # The teacher's go first: their analysis may have been shown in class.
            x, y = np.hstack([self.x_digits.counts, self.x]), np.hstack([self.y_digits.counts, self.y])
            answers = _answers(task, x * 10.0**self.x_digits.place, y * 10.0**self.y_digits.place)
        table = np.column_stack([np.broadcast_to(answers[name], (1, x.shape[1]))[0] for name in self.compared])
        self.teachers, self.answers = table[0], table[1:]
        # At the mean of x, the prediction is the mean of y whatever the slope.
        self.is_too_easy = np.isclose(answers["mean_x"][0, 1:], task.at) & ("at" in task.behind_the_questions)

    def furthest_from(self, classmates: Sequence[Mapping[str, float]]) -> OwnNumbers:
        """The set whose answers are least like the teacher's and these classmates'."""
        others = np.array([self.teachers, *([each.get(name, np.nan) for name in self.compared] for each in classmates)])
        with np.errstate(all="ignore"):
            gaps, sizes = np.abs(self.answers[:, None] - others), np.abs(others)
            alike = (gaps <= CLOSE * sizes) * 0.6 + (gaps <= TOO_FAR * sizes) * 0.2 + (gaps < _TWO_PLACES) * 0.2
        # `alike` runs from 0 to 1 for each set, classmate and answer.
        # One classmate with every answer alike is far worse than several with one each. The slope matters most.
        cost = (4 * alike.mean(axis=2) ** 3 + alike[:, :, self.compared.index("slope")] ** 2).sum(axis=1)
        best = int(np.lexsort((cost, self.is_too_easy))[0])
        signature = {name: float(f"{value:.6g}") for name, value in zip(self.compared, self.answers[best], strict=True)}
        return OwnNumbers(self.x_digits.texts(self.x[:, best]), self.y_digits.texts(self.y[:, best]), signature)


def require_variety(task: Task) -> None:
    draw = Draw(task, np.random.default_rng(0))
    if len(np.unique(draw.answers, axis=0)) < _FEWEST_USABLE:
        raise _too_plain()


def _too_plain() -> Refusal:
    message = "Too few different sets of numbers look like these. Add a row, or give y one more digit."
    return Refusal("too_little_variety", message, field="analysis")


def _usable_sets(x_digits: _Digits, y_digits: _Digits, generator: Generator) -> tuple[Values, Values]:
    """Draws x and y, and keeps the sets that still have the teacher's direction, scatter and levels once rounded."""
    teachers = y_digits.counts
    r = _correlation(x_digits.counts, teachers).item()
    direction, spread = (-1 if r < 0 else 1), teachers.std()
    scatter = max(_scatter(np.array(max(abs(r), _WEAKEST_R))).item(), _LEAST_SCATTER / spread)

    def varied(reach: float) -> Values:
        return np.exp(generator.uniform(-reach, reach, _DRAWN))

    x = _drawn_x(x_digits, generator)
    along, noise = _standardized(x), _standardized(generator.normal(size=x.shape))
    across = _standardized(noise - along * (noise * along).mean(axis=0))
    shape = _standardized(direction * along + scatter * varied(_SCATTER_MOVES) * across)
    centre = teachers.mean() + generator.uniform(-1, 1, _DRAWN) * spread
    y = y_digits.within_bounds(centre + spread * varied(_SPREAD_MOVES) * shape)
    drawn_r = _correlation(x, y)
    usable = (drawn_r * direction > 0) & (np.abs(np.log(_scatter(drawn_r) / scatter)) < _SCATTER_AFTER_ROUNDING)
    usable &= np.count_nonzero(np.diff(np.sort(x, axis=0), axis=0), axis=0) == len(np.unique(x_digits.counts)) - 1
    return x[:, usable], y[:, usable]


def _drawn_x(digits: _Digits, generator: Generator) -> Values:
    """Sets of x. Only the gaps between the teacher's values change, so rows keep their order and replicates."""
    levels, positions = np.unique(digits.counts[:, 0], return_inverse=True)
    shape, span = (len(levels) - 1, _DRAWN), levels[-1] - levels[0]
    wanted = np.diff(levels)[:, None] * generator.uniform(0.7, 1.3, shape) * generator.uniform(0.85, 1.15, _DRAWN)
    room = digits.bounds[1] - digits.bounds[0]
    gaps = np.maximum(1, np.floor(wanted * np.minimum(1, room / wanted.sum(axis=0)) + generator.random(shape)))
    start = levels[0] + np.rint(generator.uniform(-1, 1, (1, _DRAWN)) * max(1.5, span / 6))
    return digits.within_bounds(np.vstack([start, gaps]).cumsum(axis=0))[positions]


def _standardized(values: Values) -> Values:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def _correlation(x: Values, y: Values) -> Values:
    return (_standardized(x) * _standardized(y)).mean(axis=0)


def _scatter(r: Values) -> Values:
    """The spread about the line, over the spread along it."""
    return np.sqrt(np.maximum(0, 1 - r**2)) / np.abs(r)


def _answers(task: Task, x: Values, y: Values) -> dict[str, Values]:
    given = {"n": len(x), "k": 1, "at": task.at, "confidence": task.confidence}
    values = {"x": x, "y": y} | {name: np.full((1, 1), float(value)) for name, value in given.items()}
    for name in STEPS:
        values[name] = evaluate(QUANTITIES[name].formulas[0], values, FLOATS)
    return values
