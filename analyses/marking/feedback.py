"""What is said above a marked worksheet."""

from dataclasses import dataclass

from analyses.by_hand.notation import Notation, Route
from analyses.marking import hints
from analyses.marking.marking import Marking
from analyses.marking.revealing import formula_mathml, right_value
from analyses.marking.worksheet import box_id


@dataclass(frozen=True)
class Pointer:
    """A message about one box."""

    box: str  # its id
    words: str  # what goes in it
    message: str


@dataclass(frozen=True)
class Feedback:
    tally: str
    verdicts: set[str]
    divides_by_n: bool
    error: Pointer | None
    formula: str  # MathML, for the step in error
    right_value: str  # of that step; empty unless asked for
    request: Pointer | None  # for the value that would settle the first unconfirmed answer
    unread: list[Pointer]


def feedback_on(marking: Marking, notation: Notation, *, reveal: bool = False) -> Feedback:
    """What to say of a marking. It holds no right value, unless `reveal`."""
    exercise, error, request, formula, value = marking.exercise, None, None, "", ""

    def pointer(name: str, position: int, message: str) -> Pointer:
        return Pointer(box_id(name, position), hints.place_in_words(exercise, name, position), message)

    if mistake := marking.first_error:
        name, position = mistake.seen_at
        error = pointer(name, position, hints.hint(mistake, marking))
        formula = formula_mathml(exercise, name, exercise.route or Route.COVARIANCE, notation)
        value = right_value(exercise, name, position) if reveal else ""
    if marking.doubts:
        doubt = marking.doubts[0]
        request = pointer(doubt.needs, doubt.seen_at[1], hints.request(doubt, exercise))
    return Feedback(
        tally=hints.tally(marking),
        verdicts={verdict for cells in marking.cells.values() for verdict in cells if verdict},
        divides_by_n=exercise.by_n,
        error=error,
        formula=formula,
        right_value=value,
        request=request,
        unread=[pointer(*place, why) for place, why in marking.unread.items()],
    )
