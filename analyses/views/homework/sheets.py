"""What the pages that show a sheet have in common. No context made here holds a right value."""

from collections.abc import Sequence
from typing import Any

from django.http import QueryDict

from analyses.by_hand.formulas import QUANTITIES
from analyses.homework.handing_in import Outcome
from analyses.homework.sheet import sheet_groups
from analyses.marking import worksheet
from analyses.marking.exercise import STEPS
from analyses.marking.feedback import feedback_on
from analyses.marking.marking import mark
from analyses.marking.revealing import formula_mathml
from analyses.marking.work import Typed
from analyses.models import Homework

_SHOWN_AS = {"right": "right", "rounded": "rounded", "follows": "follows from an earlier slip"}


def typed_in(form: QueryDict) -> Typed:
    return {name: form.getlist(name) if QUANTITIES[name].per_row else form.get(name, "") for name in STEPS}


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
    """Work that was not handed in must not be `marked`, or its verdicts would be a free attempt."""
    task = homework.task
    exercise = task.exercise(x, y)
    marking = mark(exercise, typed) if marked else None
    return numbers_context(homework, x, y) | {
        "groups": sheet_groups(task, exercise, typed, marking),
        "feedback": marking and feedback_on(marking, task.notation),
        "slope_formula": formula_mathml(exercise, "slope", task.route, task.notation),
    }


def marks_by_question(homework: Homework, outcome: Outcome) -> list[dict[str, Any]]:
    def reason(name: str) -> str:
        verdict = outcome.verdicts.get(name)
        if verdict in _SHOWN_AS and not outcome.earned[name]:
            return "rests on a slip in the working" if verdict == "follows" else "not all filled in"
        return _SHOWN_AS.get(verdict or "", verdict or "not answered")

    task = homework.task
    return [
        {"step": name, "words": task.words(name), "earned": outcome.earned[name], "reason": reason(name)}
        for name in task.questions
    ]
