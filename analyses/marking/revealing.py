"""What a student may be shown of a step, when a hint is not enough: its formula, and its right value."""

from analyses.by_hand.expressions import Expression, Ref
from analyses.by_hand.formulas import QUANTITIES, formula_for
from analyses.by_hand.notation import Notation, Route
from analyses.by_hand.precision import Figure
from analyses.marking.exercise import NULL_VALUE, Exercise
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import has_letter, symbol
from analyses.report.typesetting import Math, beside, chained, numeral, related, typeset
from analyses.text.digits import TYPED_DIGITS, figure, figure_in_full, rounded


def formula_mathml(exercise: Exercise, name: str, route: Route, notation: Notation) -> str:
    def leaf(part: Expression) -> Math | None:
        if part == NULL_VALUE:
            return numeral(rounded(exercise.null_value, TYPED_DIGITS).normalize())
        return symbol(part.name, notation) if isinstance(part, Ref) else None

    formula = typeset(exercise.in_convention(name, formula_for(name, route)), leaf, beside)
    return (chained(symbol(name, notation), related("=", formula)) if has_letter(name) else formula).display


def right_value(exercise: Exercise, name: str, position: int) -> str:
    """A right value in words that can follow its name: `is 42`, `is 25/13, or about 1.92308`, `does not exist`."""
    exact = _exact(exercise, name, position)
    if exact is None:
        return "does not exist"
    if _is_short(exact, name):
        return f"is {figure_in_full(exact.value)}"
    fraction = f"{figure(exact.value.numerator)}/{exact.value.denominator}, or " if exact.is_short_fraction else ""
    return f"is {fraction}about {figure(exact.value, LINE_DIGITS)}"


def right_figure(exercise: Exercise, name: str, position: int) -> str:
    """The same for a table: `42`, `1.92308`, `none`."""
    exact = _exact(exercise, name, position)
    if exact is None:
        return "none"
    return figure_in_full(exact.value) if _is_short(exact, name) else figure(exact.value, LINE_DIGITS)


def _exact(exercise: Exercise, name: str, position: int) -> Figure | None:
    value = exercise.exact[name]
    if value is None:
        return None
    return Figure(value[position] if QUANTITIES[name].per_row else value)


def _is_short(exact: Figure, name: str) -> bool:
    """Whether it can be written in full. A p-value is never exact, however short its double is."""
    return exact.length <= TYPED_DIGITS and name != "p"
