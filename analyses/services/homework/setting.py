"""Setting a homework, changing it, and deleting it."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db import transaction
from django.db.models import QuerySet

from analyses.homework.roster import Roster
from analyses.homework.task import Task, checked_at, checked_questions
from analyses.models import Attempt, ClassList, Homework, TeacherKey, Tombstone, new_id
from analyses.options import one_line
from analyses.services.disk import remove_even_when_full
from analyses.services.homework.access import locked
from analyses.services.homework.progress import has_passed
from analyses.services.homework.space import grow, size_of
from analyses.services.locks import instalments, lock_owner
from analyses.text.notices import Refusal
from analyses.text.wording import MAX_TITLE_LENGTH

MOST_ATTEMPTS = 20
LONGEST_CONTEXT = 1000
_OF_THE_TASK = ("questions", "at", "confidence", "route", "notation")
_DELETED_AT_A_TIME = 5
_SETTINGS_BYTES = 1500


@transaction.atomic
def set_homework(*, task: Task, choices: Mapping[str, Any], digest: str, homework_id: str | None = None) -> Homework:
    """Sets one, unless `homework_id` is set already. `choices` are its fields, its task's, and a `roster`."""
    lock_owner(digest)
    if homework_id and (earlier := Homework.objects.filter(pk=homework_id).first()):
        return earlier
    homework = Homework(pk=homework_id or new_id(), stored_task=asdict(task))
    _apply(homework, choices)
    if has_passed(homework.closes_at):
        raise Refusal("bad_option", "That closing time has already passed.", field="closes_at")
    homework.save(force_insert=True)
    grow(homework, size_of(homework.stored_task) + _SETTINGS_BYTES)
    TeacherKey.objects.create(homework=homework, digest=digest)
    if choices.get("roster"):
        _set_class_list(homework, choices["roster"])
    return homework


@transaction.atomic
def change_homework(*, homework: Homework, choices: Mapping[str, Any]) -> Homework:
    homework = locked(homework)
    before = homework.task
    _apply(homework, choices)
    # Every route is accepted in marking, so only these would make stored marks mean something else.
    for name in ("questions", "at", "confidence"):
        if getattr(homework.task, name) != getattr(before, name) and has_work(homework):
            message = "Work has been handed in, so what is asked can no longer change. Set a new homework."
            raise Refusal("work_handed_in", message, field=name)
    if "roster" in choices:
        _set_class_list(homework, choices["roster"])
    homework.save()
    return homework


def has_work(homework: Homework) -> bool:
    return Attempt.objects.filter(student__homework=homework).exists()


def _apply(homework: Homework, choices: Mapping[str, Any]) -> None:
    task = replace(homework.task, **{name: choices[name] for name in _OF_THE_TASK if name in choices})
    if not 0.5 <= task.confidence <= 0.9999:
        raise Refusal("bad_option", "Give a confidence level from 0.5 to 0.9999, such as 0.95.", field="confidence")
    homework.stored_task = asdict(replace(task, questions=checked_questions(task.questions), at=checked_at(task.at)))
    for name in ("title", "context", "attempts", "closes_at", "time_zone", "answers_open"):
        setattr(homework, name, choices.get(name, getattr(homework, name)))
    homework.title = one_line(homework.title, "title", MAX_TITLE_LENGTH) or f"{task.y_name} against {task.x_name}"
    homework.context = one_line(homework.context, "context", LONGEST_CONTEXT)
    require_in_calendar(homework.closes_at)
    if not 1 <= homework.attempts <= MOST_ATTEMPTS:
        raise Refusal("bad_option", f"Allow from 1 to {MOST_ATTEMPTS} attempts.", field="attempts")
    try:
        ZoneInfo(homework.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad_option", "Give a time zone such as Europe/Paris.", field="time_zone") from None


def require_in_calendar(moment: datetime | None) -> None:
    if moment and not 2000 <= moment.year < 2200:
        raise Refusal("bad_option", "Check the year of the closing time.", field="closes_at")


def roster_of(homework: Homework) -> Roster | None:
    stored = ClassList.objects.filter(homework=homework).first() if homework.has_class_list else None
    return Roster(**stored.roster) if stored else None


def _set_class_list(homework: Homework, roster: Roster | None) -> None:
    """Replaces the list. Those who have joined keep their work, and take their place on it where it names them."""
    grow(homework, _size_of_list(roster) - _size_of_list(roster_of(homework)))
    ClassList.objects.filter(homework=homework).delete()
    homework.has_class_list = roster is not None
    homework.save(update_fields=["has_class_list"])
    if roster is None:
        return
    ClassList.objects.create(homework=homework, roster=asdict(roster))
    students = list(homework.students.only("homework", "name", "name_key").order_by("joined_at"))
    taken = {student.name_key for student in students}
    for student in students:
        found = roster.matching(student.name_key) or roster.matching(student.name)
        if len(found) == 1 and found[0].key not in taken:
            student.name, student.name_key = found[0].name, found[0].key
            taken.add(student.name_key)
            student.save(update_fields=["name", "name_key"])


def _size_of_list(roster: Roster | None) -> int:
    return size_of(asdict(roster)) if roster else 0


def withdraw(*, homeworks: QuerySet[Homework], withdrawn: bool) -> list[Homework]:
    """Withdraws or restores them, and returns those that changed."""
    changed = list(homeworks.exclude(withdrawn=withdrawn))
    Homework.objects.filter(pk__in=[homework.pk for homework in changed]).update(withdrawn=withdrawn)
    return changed


def unused_since(moment: datetime) -> QuerySet[Homework]:
    """Those idle since then. One that is still to close, for the class or for one student, is not idle."""
    idle = Homework.objects.filter(last_used_at__lt=moment)
    return idle.exclude(closes_at__gte=moment).exclude(students__closes_at__gte=moment)


def delete_homeworks(*, homeworks: QuerySet[Homework], deleted_by: str = "") -> int:
    ids = list(homeworks.values_list("pk", flat=True))
    for part in instalments(ids, _DELETED_AT_A_TIME):
        remove_even_when_full(partial(_delete, list(part), deleted_by))
    return len(ids)


@transaction.atomic
def _delete(ids: list[str], deleted_by: str) -> None:
    doomed = Homework.objects.filter(pk__in=ids)
    list(doomed.select_for_update().order_by("pk").values("pk"))  # takes their locks
    Tombstone.objects.bulk_create((Tombstone(pk, deleted_by=deleted_by) for pk in ids), ignore_conflicts=True)
    doomed.delete()
