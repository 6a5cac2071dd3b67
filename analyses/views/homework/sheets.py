"""What the pages that show a sheet have in common. No context made here holds a right value."""

from collections.abc import Sequence
from typing import Any

from analyses.homework.handing_in import Outcome
from analyses.homework.sheet import sheet_groups
from analyses.marking import worksheet
from analyses.marking.feedback import feedback_on
from analyses.marking.marking import mark, unmarked
from analyses.marking.revealing import formula_mathml
from analyses.marking.rules import Judgement
from analyses.marking.work import Typed
from analyses.models import Homework


def numbers_context(homework: Homework, x: Sequence[str], y: Sequence[str]) -> dict[str, Any]:
    task = homework.task
    x_heading, y_heading = worksheet.headings(task.exercise(x[:1], y[:1]))
    return {
        "homework": homework,
        "task": task,
        "x_heading": x_heading,
        "y_heading": y_heading,
        "rows": [[cell.replace("-", "−") for cell in pair] for pair in zip(x, y, strict=True)],
        "predicts": "at" in task.behind_the_questions,
    }


def sheet_context(
    homework: Homework, x: Sequence[str], y: Sequence[str], typed: Typed, *, marked: bool
) -> dict[str, Any]:
    """A sheet's boxes. Work that was not handed in must not be `marked`, or its verdicts would be a free attempt."""
    task = homework.task
    exercise = task.exercise(x, y)
    marking = mark(exercise, typed) if marked else unmarked(exercise, typed)
    return numbers_context(homework, x, y) | {
        "groups": sheet_groups(task, exercise, typed, marking),
        "feedback": feedback_on(marking, task.notation),
        "slope_formula": formula_mathml(exercise, "slope", task.route, task.notation),
    }


def marks_by_question(homework: Homework, outcome: Outcome) -> list[dict[str, Any]]:
    task = homework.task
    return [
        {"words": task.words(name), "earned": outcome.earned[name], "reason": _reason(outcome, name)}
        for name in task.questions
    ]


def _reason(outcome: Outcome, name: str) -> str:
    """What the tick or cross beside a question does not say."""
    match outcome.verdicts.get(name), outcome.earned[name]:
        case None, _:
            return "not answered"
        case Judgement.FOLLOWS, True:
            return "follows from an earlier slip"
        case Judgement.FOLLOWS, False:
            return "rests on a slip in the working"
        case Judgement.RIGHT | Judgement.ROUNDED, False:
            return "not all filled in"
        case Judgement.ROUNDED, True:
            return "right, but for rounding"
        case Judgement.UNCONFIRMED, _:
            return "unconfirmed"
    return ""
