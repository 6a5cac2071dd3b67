"""What a hand-in earns, and when it only completes the one before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analyses.homework.task import Task
from analyses.marking import hints
from analyses.marking.exercise import Exercise
from analyses.marking.rules import Judgement
from analyses.marking.scoring import score
from analyses.marking.work import Typed, has_text
from analyses.text.notices import Refusal

MOST_COMPLETIONS = 3  # of one attempt; without a limit they would be free guesses
Answers = dict[str, str | list[str]]


@dataclass(frozen=True)
class Outcome:
    """What a hand-in earned, with no right value. It is stored as JSON, so that no upgrade changes a mark."""

    earned: dict[str, bool]
    verdicts: dict[str, str]
    first_error: dict[str, str] | None  # step, slip, message
    unconfirmed: list[dict[str, str]]  # step, needs, message; empty unless a mark hangs on them

    @property
    def score(self) -> int:
        return sum(self.earned.values())


def tidied(typed: Typed) -> Answers:
    """The answers without outer spaces. A step that was sent blank stays, as an empty string."""
    return {name: _stripped(answer) if has_text(answer) else "" for name, answer in typed.items()}


def _stripped(answer: str | Sequence[str]) -> str | list[str]:
    return answer.strip() if isinstance(answer, str) else [cell.strip() for cell in answer]


def filled(answers: Mapping[str, Any]) -> Answers:
    return {name: answer for name, answer in answers.items() if answer}


def outcome_of(task: Task, exercise: Exercise, answers: Answers) -> Outcome:
    """Marks a sheet. One that is empty or has an unreadable answer is refused, so that it costs no attempt."""
    result = score(exercise, task.questions, answers)
    marking = result.marking
    if marking.unread:
        place, why = next(iter(marking.unread.items()))
        message = f"Nothing was handed in. Look at the {hints.place_in_words(exercise, *place)}. {why}"
        raise Refusal("unreadable_answer", message, field="answers")
    if not any(answers.get(name) for name in task.questions):
        raise Refusal("no_answers", "Nothing was handed in. Answer at least one question first.", field="answers")
    first_error = None
    if mistake := marking.first_error:
        first_error = {"step": mistake.step, "slip": mistake.slip.value, "message": hints.hint(mistake, marking)}
    doubts = [
        {"step": doubt.seen_at[0], "needs": doubt.needs, "message": hints.request(doubt, exercise)}
        for doubt in (marking.doubts if result.unconfirmed else ())
    ]
    return Outcome(result.earned, {name: str(each) for name, each in marking.verdicts.items()}, first_error, doubts)


def completed(task: Task, before: Answers, outcome: Outcome, sent: Answers) -> Answers | None:
    """The earlier answers with those sent, if all that changes is what was unconfirmed, asked for, or blank working."""
    asked = {doubt["needs"] for doubt in outcome.unconfirmed}

    def may_change(name: str) -> bool:
        is_new_working = name not in before and name not in task.questions
        return name in asked or is_new_working or outcome.verdicts.get(name) == Judgement.UNCONFIRMED

    if asked and all(may_change(name) for name, answer in sent.items() if answer != before.get(name, "")):
        return filled(before | sent)
    return None
