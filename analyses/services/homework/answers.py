"""Handing in, and opening the worked answers."""

import secrets
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from analyses.homework.handing_in import Answers, completed, filled, outcome_of, tidied
from analyses.marking.work import Typed
from analyses.models import Attempt, Student
from analyses.services.homework.access import find_student, locked, open_homework
from analyses.services.homework.progress import Progress
from analyses.services.homework.space import grow, size_of
from analyses.services.homework.students import closed
from analyses.text.notices import Denied


def hand_in(*, student: Student, typed: Typed) -> Progress:
    """Marks and saves an attempt, which is then the `latest`. The same answers again are not a new one."""
    sent = tidied(typed)
    while True:  # Marking is done outside the lock, so it is done again if anything changed meanwhile.
        seen = Progress.of(student)
        if (attempt := _marked(seen, sent)) is None:
            return seen
        if saved := _save_unless_overtaken(seen, attempt):
            return saved
        student = find_student(open_homework(student.homework_id), student.pk)


def _marked(progress: Progress, sent: Answers) -> Attempt | None:
    """The new or completed attempt, not yet saved; None if these answers were handed in already."""
    if progress.is_closed:
        raise closed()
    student, latest, task = progress.student, progress.latest, progress.homework.task
    if latest and _repeats(latest, sent):
        return None
    if latest and progress.may_complete and (answers := completed(task, latest.answers, latest.outcome, sent)):
        attempt = Attempt(
            pk=latest.pk, number=latest.number, completions=latest.completions + 1, receipt=latest.receipt
        )
    elif progress.attempts_left:
        answers = filled(sent)
        attempt = Attempt(number=len(progress.attempts) + 1, receipt=secrets.token_bytes(6).hex("-", 2).upper())
    else:
        hint = " Change only what is unconfirmed or asked for, and hand in again." if progress.may_complete else ""
        raise Denied(403, "no_attempts_left", f"You have no attempt left.{hint}")
    outcome = outcome_of(task, task.exercise(student.x, student.y), answers)
    attempt.student, attempt.answers, attempt.stored_outcome = student, answers, asdict(outcome)
    return attempt


def _repeats(latest: Attempt, sent: Answers) -> bool:
    """Whether these are the latest answers again. A completion may leave out those that it does not change."""
    may_be_partial = bool(filled(sent)) and bool(latest.completions or latest.outcome.unconfirmed)
    return filled(latest.answers | sent if may_be_partial else sent) == latest.answers


@transaction.atomic
def _save_unless_overtaken(seen: Progress, attempt: Attempt) -> Progress | None:
    homework = locked(seen.homework)
    now = Progress.of(find_student(homework, seen.student.pk))
    if _all_that_decides(now) != _all_that_decides(seen):
        return None
    kept = [earlier for earlier in now.attempts if earlier.pk != attempt.pk]
    replaced = sum(size_of(each.answers, each.stored_outcome) for each in now.attempts[len(kept) :])
    grow(homework, size_of(attempt.answers, attempt.stored_outcome) - replaced)
    attempt.handed_in_at = timezone.now()
    attempt.save()
    return Progress(homework, now.student, [*kept, attempt])


def _all_that_decides(progress: Progress) -> tuple[object, ...]:
    rounds = [attempt.completions for attempt in progress.attempts]
    return rounds, progress.attempts_left, progress.student.saw_answers_at, progress.homework.stored_task


def open_answers(*, progress: Progress) -> None:
    """Notes that the worked answers were seen. After that an attempt cannot be completed, and the teacher is told."""
    if not progress.may_see_answers:
        raise Denied(403, "answers_not_open", "Your teacher has not opened the worked answers yet.")
    if progress.student.saw_answers_at is None or progress.may_complete:
        with transaction.atomic():
            locked(progress.homework).students.filter(pk=progress.student.pk).update(saw_answers_at=timezone.now())
