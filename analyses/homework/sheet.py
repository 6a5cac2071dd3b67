"""A student's sheet: the questions, a fold for working that carries no marks, and in the end the worked answers."""

from dataclasses import replace

from analyses.homework.task import Task
from analyses.marking import worksheet
from analyses.marking.exercise import STEPS, Exercise
from analyses.marking.marking import Marking
from analyses.marking.work import Typed, has_text
from analyses.report.derivation import derive_line
from analyses.report.derivation.steps import Derivation
from analyses.text.digits import TYPED_DIGITS, figure, percent

_WORKING = "These carry no marks. They help to find a slip, and to give you credit for what follows from it."


def sheet_groups(task: Task, exercise: Exercise, typed: Typed, marking: Marking) -> list[worksheet.QuestionGroup]:
    """The questions' groups, all open, and then one of working that carries no marks."""

    def groups(shown: list[str], among: set[str]) -> list[worksheet.QuestionGroup]:
        doubts = [doubt for doubt in marking.doubts if doubt.needs in among]
        own = {name: answer for name, answer in typed.items() if name in among}
        steps = [*shown, *(doubt.needs for doubt in doubts)]
        return worksheet.groups(exercise, steps, task.notation, own, replace(marking, doubts=doubts))

    asked = groups(task.questions, set(task.questions))
    sheet = [replace(group, note=_note(task, group), is_open=True) for group in asked]
    if working := groups(task.working, set(STEPS) - set(task.questions)):
        steps = [name for group in working for name in group.steps]
        blocks = [block for group in working for block in group.blocks]
        is_open = any(has_text(typed.get(name, "")) for name in steps) or bool(marking.doubts)
        sheet.append(worksheet.QuestionGroup(0, "Your working (optional)", steps, _WORKING, blocks, is_open))
    return sheet


def _note(task: Task, group: worksheet.QuestionGroup) -> str:
    """A group's note, with the x to predict at where it is needed. On a phone the numbers are screens away."""
    if "at" not in replace(task, questions=group.steps).behind_the_questions:
        return group.note
    return f"Predict at {task.x_name} = {figure(task.at, TYPED_DIGITS)}. {group.note}".strip()


def worked_answers(task: Task, exercise: Exercise) -> Derivation:
    """The derivation for a student's numbers, which holds every right value."""
    names = {"x": task.x_name, "y": task.y_name, "level": percent(task.confidence)}
    given = {"confidence": exercise.confidence, "at": exercise.at}
    steps = derive_line(exercise.sums, task.route, task.notation, names, given)
    return Derivation([replace(step, draws_squares=False) for step in steps])


def question_groups(task: Task) -> dict[str, list[tuple[str, str]]]:
    """Everything that can be asked, with its words, under the worksheet's headings."""
    groups = worksheet.groups(task.exercise(task.x[:1], task.y[:1]), STEPS, task.notation, {})
    return {group.title: [(name, task.words(name)) for name in group.steps] for group in groups}
