"""A fit as an exercise, and the worksheet for it: its inputs in order, with what was typed and how it was marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from analyses.by_hand.formulas import QUANTITIES, WORKSHEETS, formula_for
from analyses.by_hand.notation import Notation, Route
from analyses.by_hand.precision import Figure
from analyses.fitting.prediction import predict
from analyses.fitting.result import Fit, Variable
from analyses.marking.exercise import Exercise
from analyses.marking.hints import in_words
from analyses.marking.marking import Marking, Verdict
from analyses.marking.work import Typed
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import has_letter, symbol, symbolic
from analyses.report.prose.labels import on_fitted_scale
from analyses.report.typesetting import chained, related
from analyses.text.digits import TYPED_DIGITS, as_typed, digits_to_resolve, figure, figure_in_full
from analyses.text.notices import Refusal

# Each part of the sheet, under the step that opens it.
_PARTS = {"fitted": "How well it fits", "se_intercept": "Intervals"}
_FIRST_PART = "The line"


@dataclass(frozen=True)
class Box:
    """One input."""

    id: str
    name: str
    label: str
    symbol: str  # MathML
    text: str
    verdict: Verdict | None
    is_unread: bool
    is_first_error: bool


@dataclass(frozen=True)
class DataRow:
    number: int
    x: str
    y: str


@dataclass(frozen=True)
class Block:
    """Single values, or else a working table."""

    boxes: list[Box]
    headings: list[tuple[str, str]]  # MathML and words
    rows: list[tuple[DataRow, list[Box]]]


def exercise_of(fit: Fit, at: str | None, confidence: float, route: Route | None) -> Exercise:
    require_textbook_line(fit)
    try:
        exact_at = predict(fit, [at], confidence).exact_x[0] if at and at.strip() else None
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field="at") from None
    return Exercise(fit.sums, exact_at, as_typed(confidence), route)


def require_textbook_line(fit: Fit) -> None:
    if not fit.is_textbook_line:
        message = (
            "Work can be checked only for a straight line with an intercept, one numeric predictor and no weights. "
            "This analysis is another kind of model: refit it as a plain line, or follow its derivation."
        )
        raise Refusal("not_a_straight_line", message)


def steps_on_sheet(fit: Fit, route: Route) -> list[str]:
    has_rows = Exercise(fit.sums).has_rows
    return [name for name in WORKSHEETS[route] if has_rows or not QUANTITIES[name].per_row]


def box_id(name: str, position: int) -> str:
    return f"work-{name}-{position + 1}" if QUANTITIES[name].per_row else f"work-{name}"


def heading(variable: Variable, letter: str) -> str:
    name = on_fitted_scale(variable)
    return name if name.lower() == letter else f"{name} ({letter})"


def data_rows(fit: Fit) -> list[DataRow]:
    x_digits, y_digits = map(_digits_of, (fit.predictors[0], fit.response))
    return [DataRow(row.number, figure(row.x[0], x_digits), figure(row.y, y_digits)) for row in fit.sums.rows]


def _digits_of(variable: Variable) -> int:
    if variable.transform or variable.kind == "date":
        return digits_to_resolve(variable.low, variable.high, LINE_DIGITS)
    return TYPED_DIGITS


def parts(fit: Fit, route: Route, notation: Notation, typed: Typed, marking: Marking | None) -> dict[str, list[Block]]:
    rows = data_rows(fit)

    def boxes(name: str) -> Iterator[Box]:
        answer = typed.get(name, "")
        texts = [answer] if isinstance(answer, str) else answer
        verdicts = marking.cells.get(name) if marking else None
        first = marking and marking.first_error and marking.first_error.seen_at
        words, mathml = in_words(name, fit), "" if name.endswith(("_low", "_high")) else symbol(name, notation).inline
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
                is_first_error=first == (name, position),
            )

    def block(names: list[str]) -> Block:
        if not QUANTITIES[names[0]].per_row:
            return Block([box for name in names for box in boxes(name)], [], [])
        headings = [(symbol(name, notation).inline, in_words(name, fit)) for name in names]
        return Block([], headings, [(row, cells) for row, *cells in zip(rows, *map(boxes, names), strict=True)])

    on_sheet, title = steps_on_sheet(fit, route), _FIRST_PART
    steps: dict[str, list[str]] = {}
    for name in WORKSHEETS[route]:
        title = _PARTS.get(name, title)
        if name in on_sheet:
            steps.setdefault(title, []).append(name)
    return {
        title: [block(list(run)) for _, run in groupby(names, lambda name: QUANTITIES[name].per_row)]
        for title, names in steps.items()
    }


def formula_mathml(exercise: Exercise, name: str, route: Route, notation: Notation) -> str:
    formula = symbolic(exercise.in_convention(name, formula_for(name, route)), notation)
    return (chained(symbol(name, notation), related("=", formula)) if has_letter(name) else formula).display


def right_value(exercise: Exercise, name: str, position: int) -> str:
    """To follow a name: `is 42`, `is 25/13, or about 1.92308`, `does not exist`."""
    value = exercise.exact[name]
    if value is None:
        return "does not exist"
    exact = Figure(value[position] if QUANTITIES[name].per_row else value)
    if exact.length <= TYPED_DIGITS and name != "p":
        return f"is {figure_in_full(exact.value)}"
    fraction = f"{figure(exact.value.numerator)}/{exact.value.denominator}, or " if exact.is_short_fraction else ""
    return f"is {fraction}about {figure(exact.value, LINE_DIGITS)}"
