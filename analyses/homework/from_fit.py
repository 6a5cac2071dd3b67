"""All that a homework takes from an analysis."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from analyses.by_hand.exact import ALL_ROWS_UP_TO
from analyses.by_hand.notation import Notation, Route
from analyses.fitting.default_row import default_values
from analyses.fitting.result import Fit
from analyses.homework.numbers import require_variety
from analyses.homework.task import READY_SETS, Task, checked_at
from analyses.marking.from_fit import exercise_of
from analyses.text.digits import TYPED_DIGITS, rounded
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

FEWEST_ROWS = 3
_MOST_DIGITS_KEPT = 7  # across a column's range; more than this were not measured, but worked out
_DIGITS_BY_HAND = 4


def task_from(fit: Fit, at: str | None, confidence: float, route: Route, notation: Notation) -> Task:
    """A task with the first ready set of questions. Its numbers are on the fitted scale, with any logarithm taken."""
    if not fit.is_textbook_line:
        message = "Homework needs a straight line with an intercept, one numeric predictor and no weights."
        raise Refusal("not_a_straight_line", f"{message} Refit this analysis as a plain line.", field="analysis")
    exercise = exercise_of(fit, at or default_values(fit)[0], confidence, route)
    if not FEWEST_ROWS <= exercise.sums.n <= ALL_ROWS_UP_TO:
        message = f"Homework is worked by hand, so it takes {FEWEST_ROWS} to {ALL_ROWS_UP_TO} rows."
        raise Refusal("wrong_size", f"{message} This analysis has {exercise.sums.n:,}.", field="analysis")
    x_name, y_name = map(shortened, exercise.names)
    x = _for_hand_work([row.x[0] for row in exercise.sums.rows], x_name)
    y = _for_hand_work([row.y for row in exercise.sums.rows], y_name)
    short_at = checked_at(round(exercise.at or Fraction(0), len(x[0].partition(".")[2]) + 2))
    task = Task(x, y, x_name, y_name, short_at, READY_SETS["line"].steps, confidence, route, notation)
    require_variety(task)
    return task


def _for_hand_work(values: Sequence[Fraction], name: str) -> list[str]:
    """A column as plain decimals with one number of places: as typed where that is short, and otherwise rounded."""
    if min(values) == max(values):
        message = f"“{name}” is the same in every row, so there is no line to find."
        raise Refusal("no_variation", message, field="analysis")
    first = rounded(max(values) - min(values), TYPED_DIGITS).adjusted()
    typed = (first - digits for digits in range(_MOST_DIGITS_KEPT))
    fitting = (place for place in typed if all((value / Fraction(10) ** place).denominator == 1 for value in values))
    place = next(fitting, first - _DIGITS_BY_HAND + 1)
    texts = [f"{Decimal(round(value / Fraction(10) ** place)).scaleb(place):f}" for value in values]
    if max(map(len, texts)) > TYPED_DIGITS:
        message = f"“{name}” has too many digits for work by hand. Give it in another unit."
        raise Refusal("too_many_digits", message, field="analysis")
    return texts
