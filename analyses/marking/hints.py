"""What to tell a student about their work. A hint says where to look and what for, and never gives the value."""

from collections import Counter

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.diagnosis import Cause
from analyses.marking.exercise import Exercise
from analyses.marking.marking import Doubt, Marking, Mistake
from analyses.marking.rules import Judgement
from analyses.marking.slips import Slip
from analyses.text.digits import count
from analyses.text.wording import listed

_SLIPS = {
    Slip.SIGN: (
        "a lost sign",
        "Follow each minus sign through, and remember that two negatives multiply to a positive.",
    ),
    Slip.SWAPPED_XY: ("x and y swapped", "Here x is {x} and y is {y}."),
    Slip.WRONG_DIVISOR: (
        "n and n − 1 mixed up",
        "A mean is divided by n. The covariance and the variances are all divided by n − 1, or else all by n.",
    ),
    Slip.WRONG_DF: (
        "the wrong degrees of freedom",
        "Count the rows, and take off one for each coefficient of the line.",
    ),
    Slip.R_FOR_R_SQUARED: ("r and R² mixed up", "R² is the square of the correlation r."),
    Slip.SQUARE_OF_SUM: (
        "a sum of squares or products mixed up with a product of sums",
        "For Σx², square first and then add; for (Σx)², add first and then square. Likewise for Σxy and Σx·Σy.",
    ),
    Slip.MISSING_ROOT: ("a missing square root", "See whether the formula has a root that you have not taken."),
    Slip.INVERTED: ("a fraction upside down", "Check what goes on top."),
    Slip.ONE_TAILED: ("one tail used for two", "A two-sided test or interval counts both tails of the t curve."),
    Slip.WRONG_INTERVAL: (
        "the two intervals mixed up",
        "The interval for one new value has an extra 1 under the root; the interval for the mean does not.",
    ),
}
_OTHER_TAILS = ("the wrong tail, or both", "A one-sided test counts only the tail on the side that is tested for.")
_WORK_AGAIN = "It is not what the values before it give. Check what you copied in, and work it again."
_SHOW_MORE = "Enter the steps that led to it, to narrow it down."


def in_words(exercise: Exercise, name: str) -> str:
    if name == "p" and exercise.alternative != "two-sided":
        return "one-sided p-value"
    return QUANTITIES[name].in_words(*exercise.names)


def row_number(exercise: Exercise, position: int | None) -> int | None:
    return None if position is None else exercise.sums.rows[position].number


def place_in_words(exercise: Exercise, name: str, position: int | None) -> str:
    row = position is not None and QUANTITIES[name].per_row
    return in_words(exercise, name) + (f" in row {row_number(exercise, position)}" if row else "")


def hint(mistake: Mistake, marking: Marking) -> str:
    name, exercise = mistake.seen_at[0], marking.exercise
    opening = f"The first wrong value is the {_noun(exercise, *mistake.seen_at)}."
    if exercise.exact[name] is None:
        return f"{opening} For this data it does not exist: look for a division by zero, or no degrees of freedom."
    if not mistake.causes:
        advice = _WORK_AGAIN if _shows_its_working(name, marking) else _SHOW_MORE
        return f"{opening} No single common slip gives your value. {advice}"
    if mistake.slip is Slip.UNKNOWN:
        slips = dict.fromkeys(_slip_in_words(exercise, cause)[0] for cause in mistake.causes)
        return f"{opening} More than one slip would give your value: {', or '.join(slips)}. Check for each."
    slip, advice = _slip_in_words(exercise, mistake.causes[0])
    where = "" if mistake.causes[0].step == name else f" further up, at the {_nearest(exercise, mistake.causes)}"
    advice = advice.format(x=exercise.names[0], y=exercise.names[1])
    return f"{opening} It looks like {slip}{where}. {advice}"


def request(doubt: Doubt, exercise: Exercise) -> str:
    """Asks for the value that would settle an unconfirmed answer."""
    name, position = doubt.seen_at
    answer = _noun(exercise, name, position)
    if doubt.needs == name:
        return f"Your {answer} is not close enough to pass. Work it again with more digits."
    rows = " in each row" if QUANTITIES[doubt.needs].per_row else ""
    return (
        f"Your {answer} is not close enough to pass, but rounding in a step that you left blank could explain it. "
        f"Enter the {_noun(exercise, doubt.needs, None)} that you used{rows}."
    )


def tally(marking: Marking) -> str:
    """Counts the verdicts: `21 values checked: 15 right, 1 wrong and 5 following from an earlier error.`"""
    found = Counter(verdict for cells in marking.cells.values() for verdict in cells if verdict)
    words = {
        Judgement.RIGHT: "right",
        Judgement.WRONG: "wrong",
        Judgement.FOLLOWS: "following from an earlier error",
        Judgement.ROUNDED: "spoilt only by rounding",
        Judgement.UNCONFIRMED: "unconfirmed",
    }
    parts = [f"{found[verdict]} {text}" for verdict, text in words.items() if found[verdict]]
    return f"{count(found.total(), 'value')} checked: {listed(parts)}." if parts else ""


def slip_name(slip: Slip) -> str:
    return _SLIPS[slip][0] if slip in _SLIPS else "no common slip"


def _slip_in_words(exercise: Exercise, cause: Cause) -> tuple[str, str]:
    is_one_sided = cause.step == "p" and exercise.alternative != "two-sided"
    return _OTHER_TAILS if is_one_sided and cause.slip is Slip.ONE_TAILED else _SLIPS[cause.slip]


def _shows_its_working(name: str, marking: Marking) -> bool:
    """Whether a formula for this step reads only the data and values that the student entered."""
    return any(
        all(part in marking.cells or not QUANTITIES[part].formulas for part in formula.inputs)
        for formula in QUANTITIES[name].formulas
    )


def _noun(exercise: Exercise, name: str, position: int | None) -> str:
    """What can follow “the”."""
    words = place_in_words(exercise, name, position)
    return f"value of {words}" if name in ("xy", "x2", "y2") else words


def _nearest(exercise: Exercise, causes: tuple[Cause, ...]) -> str:
    rows = [str(row_number(exercise, cause.position)) for cause in causes if cause.step == causes[0].step]
    where = f" in row {' or '.join(rows)}" if causes[0].position is not None else ""
    return _noun(exercise, causes[0].step, None) + where
