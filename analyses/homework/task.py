"""What a homework asks. It holds its own copy of the teacher's numbers, and so outlives their analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from analyses.by_hand.formulas import QUANTITIES, WORKSHEETS, formula_for
from analyses.by_hand.notation import Notation, Route
from analyses.marking.exercise import STEPS, Exercise
from analyses.marking.scoring import sums_of_lists
from analyses.text.digits import as_typed
from analyses.text.notices import Refusal


@dataclass(frozen=True)
class ReadySet:
    label: str
    steps: list[str]


READY_SETS = {
    name: ReadySet(label, steps.split())
    for name, label, steps in (
        ("line", "The line", "slope intercept prediction"),
        ("working", "The line, step by step", "mean_x mean_y sxy sxx slope intercept prediction"),
        ("fit", "The line and how well it fits", "r slope intercept residual_sd r_squared"),
        ("test", "Testing the slope", "slope residual_sd se_slope t p slope_ci_low slope_ci_high"),
        ("intervals", "A prediction and its intervals", "slope intercept prediction ci_low ci_high pi_low pi_high"),
    )
}
_FARTHEST_AT = 1e15


@dataclass(frozen=True)
class Task:
    """The numbers to imitate, and what to ask of them. It is stored as JSON, so a new field needs a default."""

    x: list[str]  # plain decimals, each column with one number of places
    y: list[str]
    x_name: str
    y_name: str
    at: float
    questions: list[str]
    confidence: float
    route: Route
    notation: Notation

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Task":
        return cls(**{**stored, "route": Route(stored["route"]), "notation": Notation(stored["notation"])})

    def exercise(self, x: Sequence[str], y: Sequence[str]) -> Exercise:
        names = (self.x_name, self.y_name)
        return Exercise(sums_of_lists(x, y), as_typed(self.at), as_typed(self.confidence), self.route, names=names)

    def words(self, step: str) -> str:
        words = QUANTITIES[step].in_words(self.x_name, self.y_name)
        if QUANTITIES[step].per_row:
            return f"{words} in each row"
        return f"{words} (R²)" if step == "r_squared" else words

    @property
    def behind_the_questions(self) -> set[str]:
        """The questions, and all that this route works them from."""
        found, waiting = set[str](), list(self.questions)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += formula_for(name, self.route).inputs if name in STEPS else ()
        return found

    @property
    def working(self) -> list[str]:
        """Single values that carry no mark, but let a slip be placed and what follows from it be credited."""
        behind = self.behind_the_questions - set(self.questions)
        return [name for name in WORKSHEETS[self.route] if name in behind and not QUANTITIES[name].per_row]


def checked_questions(names: Sequence[str]) -> list[str]:
    """The questions, each once, in the order of the working."""
    if unknown := [name for name in names if name not in STEPS]:
        message = f"There is no question “{unknown[0][:40]}”. Use {', '.join(STEPS)}."
        raise Refusal("unknown_question", message, field="questions")
    if not names:
        raise Refusal("no_questions", "Choose at least one question.", field="questions")
    return [name for name in STEPS if name in names]


def checked_at(at: float | Fraction) -> float:
    if not -_FARTHEST_AT < at < _FARTHEST_AT:
        raise Refusal("out_of_range", "That is too far from the data for a prediction.", field="at")
    return float(at)
