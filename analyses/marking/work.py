"""A student's answers to an exercise, read into arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analyses.by_hand.exact import ALL_ROWS_UP_TO
from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.answers import Unreadable, read_answer
from analyses.marking.exercise import STEPS, Cells, Exercise, Values
from analyses.text.digits import count
from analyses.text.notices import Refusal

Typed = Mapping[str, str | Sequence[str]]
Place = tuple[str, int]  # a step, and a position among the rows: 0 for a single value
_FEW_DIGITS = 4


@dataclass(frozen=True)
class Written:
    """One step's answers, with the fields of an Answer. All are NaN for a cell left blank."""

    value: Values
    low: Values
    high: Values
    digits: Values

    @property
    def filled(self) -> Cells:
        return ~np.isnan(self.digits)

    @property
    def is_bound(self) -> Cells:
        return (self.digits == 0) & (self.value != 0)

    def could_be(self, values: Values) -> Cells:
        return (values >= self.low) & (values <= self.high)

    def holds(self, values: Values) -> Cells:
        """For each cell, whether it could be any of these values."""
        return np.any(self.could_be(values), axis=1, keepdims=True)

    def is_rounded_from(self, values: Values) -> Cells:
        """Like `holds`, but not allowing for digits cut off."""
        reach = np.minimum(self.high - self.value, self.value - self.low)
        return np.any(np.abs(values - self.value) <= reach, axis=1, keepdims=True)

    def meets(self, low: Values, high: Values) -> Cells:
        return (high >= self.low) & (low <= self.high)

    def is_rough(self, truth: Values) -> bool:
        """Whether some cell is right only because it has been rounded to few digits."""
        inexact = ~np.isclose(self.value, truth, rtol=1e-9, atol=0)
        return bool(np.any(self.holds(truth) & inexact & (self.digits <= _FEW_DIGITS)))

    def is_right(self, right_answers: Values) -> Cells:
        """Whether each cell is one of these, or rightly says that there is no value."""
        return self.holds(right_answers) | (self.filled & np.isnan(self.value) & np.isnan(right_answers[:, :1]))


def read_work(exercise: Exercise, typed: Typed) -> tuple[dict[str, Written], dict[Place, str]]:
    """The steps that hold a readable answer, and why each other answer could not be read."""
    work, unread = {}, {}
    for name, answer in typed.items():
        texts = _texts(exercise, name, answer)
        fields = np.full((4, len(texts), 1), np.nan)
        for position, text in enumerate(texts):
            try:
                if text.strip():
                    fields[:, position, 0] = read_answer(text, name, exercise.truth[name].item(position))
            except Unreadable as problem:
                unread[name, position] = str(problem)
        if (written := Written(*fields)).filled.any():
            work[name] = written
    return work, unread


def has_text(answer: str | Sequence[str]) -> bool:
    return bool("".join(answer).strip())


def _texts(exercise: Exercise, name: str, answer: str | Sequence[str]) -> Sequence[str]:
    if name not in STEPS:
        raise Refusal("unknown_answer", f"There is no step “{name[:40]}”. Use {', '.join(STEPS)}.", field="answers")
    texts = [answer] if isinstance(answer, str) else answer
    if not has_text(texts):
        return []
    per_row, n = QUANTITIES[name].per_row, exercise.sums.n
    if per_row and not exercise.has_rows:
        message = (
            f"Single cells such as {name} are checked for up to {ALL_ROWS_UP_TO} rows, and this analysis has {n:,}. "
            "Give the sums and the other single values."
        )
        raise Refusal("too_many_rows", message, field="answers")
    if per_row == isinstance(answer, str) or (per_row and len(texts) != n):
        wanted = (
            f'a list of {count(n, "string")}, one for each row used, with "" for a blank' if per_row else "one string"
        )
        raise Refusal("wrong_shape", f"{name} takes {wanted}.", field="answers")
    if name not in exercise.exact:
        raise Refusal("at_needed", f"To check {name}, give the value of x to predict at.", field="at")
    return texts
