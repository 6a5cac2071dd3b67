"""A worksheet's boxes, in groups, with what was typed and how it was marked. It holds no right value."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from analyses.by_hand.formulas import QUANTITIES, WORKSHEETS
from analyses.by_hand.notation import Notation, Route
from analyses.fitting.inference import ALTERNATIVE_WORDS
from analyses.marking.exercise import STEPS, Exercise
from analyses.marking.hints import in_words
from analyses.marking.marking import Marking
from analyses.marking.rules import Judgement
from analyses.marking.work import Typed, has_text
from analyses.report.maths import symbol
from analyses.text.digits import figure, figure_in_full, percent

_GROUPS = {
    "Raw sums": "xy x2 y2 sum_x sum_y sum_xy sum_x2 sum_y2",
    "The means": "mean_x mean_y dev_x dev_y",
    "Sums of squares and products": "products squares_x squares_y sxy sxx syy",
    "The line": "covariance variance_x variance_y sd_x sd_y r slope intercept prediction",
    "How well it fits": "fitted residuals squared_residuals explained ss_residual ss_total ss_regression df "
    "residual_sd r_squared adj_r_squared",
    "Testing the slope": "se_slope t p f",
    "Intervals": "se_intercept t_critical se_mean se_prediction slope_ci_low slope_ci_high "
    "ci_low ci_high pi_low pi_high",
}


@dataclass(frozen=True)
class Box:
    """One input."""

    id: str
    name: str
    label: str
    symbol: str  # MathML
    text: str
    verdict: Judgement | None
    is_unread: bool
    is_first_error: bool
    is_asked_for: bool  # it would settle an unconfirmed answer


@dataclass(frozen=True)
class SheetRow:
    number: int
    x: str
    y: str


@dataclass(frozen=True)
class Block:
    """Single values, or else a working table."""

    boxes: list[Box]
    headings: list[tuple[str, str]]  # MathML and words
    rows: list[tuple[SheetRow, list[Box]]]


@dataclass(frozen=True)
class QuestionGroup:
    number: int  # the same on every sheet
    title: str
    steps: list[str]
    note: str
    blocks: list[Block]
    is_open: bool


def steps_on_route(exercise: Exercise, route: Route) -> list[str]:
    return [name for name in WORKSHEETS[route] if exercise.has_rows or not QUANTITIES[name].per_row]


def box_id(name: str, position: int) -> str:
    return f"work-{name}-{position + 1}" if QUANTITIES[name].per_row else f"work-{name}"


def headings(exercise: Exercise) -> list[str]:
    """The headings of the columns of x and y."""
    pairs = zip(exercise.names, "xy", strict=True)
    return [name if name.lower() == letter else f"{name} ({letter})" for name, letter in pairs]


def data_rows(exercise: Exercise) -> list[SheetRow]:
    x_digits, y_digits = exercise.digits_shown
    return [SheetRow(row.number, figure(row.x[0], x_digits), figure(row.y, y_digits)) for row in exercise.sums.rows]


def groups(
    exercise: Exercise, steps: Collection[str], notation: Notation, typed: Typed, marking: Marking | None = None
) -> list[QuestionGroup]:
    """Boxes for `steps`, and for any other that was typed or that the marking asks for.

    The groups with something in them are open, or else the first.
    """
    rows = data_rows(exercise)
    asked = {marking.doubts[0].needs} if marking and marking.doubts else set()
    in_use = asked | {name for name, answer in typed.items() if has_text(answer)}
    first_error = marking and marking.first_error and marking.first_error.seen_at

    def boxes(name: str) -> Iterator[Box]:
        answer = typed.get(name, "")
        texts = [answer] if isinstance(answer, str) else answer
        verdicts = marking.cells.get(name) if marking else None
        words = in_words(exercise, name)
        mathml = "" if name.endswith(("_low", "_high")) else symbol(name, notation).inline
        labels = [f"{words} in row {row.number}" for row in rows] if QUANTITIES[name].per_row else [words]
        for position, label in enumerate(labels):
            yield Box(
                id=box_id(name, position),
                name=name,
                label=label,
                symbol=mathml,
                text=texts[position] if position < len(texts) else "",
                verdict=verdicts[position] if verdicts else None,
                is_unread=marking is not None and (name, position) in marking.unread,
                is_first_error=first_error == (name, position),
                is_asked_for=name in asked,
            )

    def block(names: list[str]) -> Block:
        if not QUANTITIES[names[0]].per_row:
            return Block([box for name in names for box in boxes(name)], [], [])
        columns = [(symbol(name, notation).inline, in_words(exercise, name)) for name in names]
        return Block([], columns, [(row, cells) for row, *cells in zip(rows, *map(boxes, names), strict=True)])

    shown = [name for name in _in_order(exercise.route or Route.COVARIANCE) if name in steps or name in in_use]
    found: list[QuestionGroup] = []
    for number, (title, members) in enumerate(_GROUPS.items(), 1):
        if names := [name for name in shown if name in members.split()]:
            blocks = [block(list(run)) for _, run in groupby(names, lambda name: QUANTITIES[name].per_row)]
            is_open = not in_use.isdisjoint(names) if in_use else not found
            found.append(QuestionGroup(number, title, names, _note(exercise, names), blocks, is_open))
    return found


def _in_order(route: Route) -> list[str]:
    """Every step. One that the route does not use comes just before the first that may be worked from it."""
    order = list(WORKSHEETS[route])
    for name in reversed([name for name in STEPS if name not in order]):
        later = (place for place, other in enumerate(order) if STEPS.index(other) > STEPS.index(name))
        order.insert(next(later, len(order)), name)
    return order


def _note(exercise: Exercise, names: list[str]) -> str:
    if "t" in names or "p" in names:
        words = ALTERNATIVE_WORDS[exercise.alternative]
        return f"Test whether the slope {words} {figure_in_full(exercise.null_value)}."
    if any(name.endswith(("_low", "_high", "_critical")) for name in names):
        return f"Two-sided, at {percent(float(exercise.confidence))} confidence."
    return ""
