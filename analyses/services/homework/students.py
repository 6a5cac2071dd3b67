"""Joining a homework, coming back to it, and what a teacher can do for one student."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from django.db import transaction

from analyses.homework.numbers import CLASSMATES_COMPARED, Draw
from analyses.homework.roster import LONGEST_NAME, MOST_STUDENTS, name_key
from analyses.models import Homework, Student, StudentKey
from analyses.options import one_line
from analyses.services.access import digest_of, new_secret, not_found
from analyses.services.disk import remove_even_when_full
from analyses.services.homework.access import find_student, locked, student_with
from analyses.services.homework.progress import is_closed
from analyses.services.homework.setting import LONGEST_CONTEXT, MOST_ATTEMPTS, require_in_calendar, roster_of
from analyses.services.homework.space import grow, size_of, size_of_student
from analyses.text.notices import Denied, Refusal

_NAME_TAKEN = (
    "Someone has already joined under that name. If it was you, open your private link. "
    "If you have lost it, or it was someone else, ask your teacher."
)


def closed() -> Denied:
    return Denied(403, "closed", "This homework has closed. Your teacher can give you more time.")


def link_token(student: Student, browser_secret: str) -> str:
    """A private link's token. It comes from the browser's secret, so it can be shown again though it is not kept."""
    return digest_of(f"link {student.pk} {browser_secret}")[:48]


def join(*, homework: Homework, name: str, secret: str, is_browser: bool = False) -> Student:
    """Gives a name its numbers, and `secret` the way in. One that the teacher added goes to the first to give it."""
    listed_name, key = _identity(homework, name)
    draw = Draw(homework.task, np.random.default_rng())
    with transaction.atomic():
        homework = locked(homework)
        student = homework.students.filter(name_key=key).first()
        if student is None:
            if is_closed(homework):
                raise closed()
            student = _add(homework, listed_name, key, draw)
        elif student.joined_as and not student.keys.filter(digest=digest_of(secret)).exists():
            raise Denied(409, "name_taken", _NAME_TAKEN)
        student.joined_as = student.joined_as or one_line(name, "name", LONGEST_NAME)
        student.save(update_fields=["joined_as"])
        if is_browser:
            _admit_browser(student, secret)
        else:
            StudentKey.objects.create(student=student, digest=digest_of(secret))
    return student


def add_student(*, homework: Homework, name: str) -> Student:
    """Adds someone who has not joined, so that the teacher can give them a mark or more time."""
    name, key = _identity(homework, name)
    draw = Draw(homework.task, np.random.default_rng())
    with transaction.atomic():
        homework = locked(homework)
        return homework.students.filter(name_key=key).first() or _add(homework, name, key, draw)


def _identity(homework: Homework, typed: str) -> tuple[str, str]:
    """The name as the teacher will see it, and its key."""
    name = one_line(typed, "name", LONGEST_NAME)
    if not name_key(name):
        raise Refusal("no_name", "Give your name or student number.", field="name")
    if roster := roster_of(homework):
        listed = roster.find(name)
        return listed.name, listed.key
    return name, name_key(name)


def _add(homework: Homework, name: str, key: str, draw: Draw) -> Student:
    if homework.students.count() >= MOST_STUDENTS:
        raise Denied(403, "class_full", f"A homework takes up to {MOST_STUDENTS:,} students. Tell your teacher.")
    latest = homework.students.order_by("-joined_at").values_list("signature", flat=True)[:CLASSMATES_COMPARED]
    student = Student(homework=homework, name=name, name_key=key, **vars(draw.furthest_from(list(latest))))
    grow(homework, size_of_student(student))
    student.save(force_insert=True)
    return student


@transaction.atomic
def come_back(*, homework: Homework, token: str, secret: str) -> Student:
    student = student_with(locked(homework), digest_of(token))
    if student is None:
        raise not_found()
    _admit_browser(student, secret)
    return student


def _admit_browser(student: Student, secret: str) -> None:
    leave(homework=student.homework, digest=digest_of(secret))
    digests = (digest_of(secret), digest_of(link_token(student, secret)))
    StudentKey.objects.bulk_create(
        [StudentKey(student=student, digest=each) for each in digests], ignore_conflicts=True
    )


def leave(*, homework: Homework, digest: str) -> None:
    """The browser stops being that student. Their private link still works."""
    StudentKey.objects.filter(student__homework=homework, digest=digest).delete()


@transaction.atomic
def new_link(*, student: Student) -> str:
    """A new token, which ends every earlier link and signs out every browser. The work stays."""
    student = find_student(locked(student.homework), student.pk)
    student.keys.all().delete()
    student.joined_as = student.joined_as or student.name
    student.save(update_fields=["joined_as"])
    token = new_secret()
    StudentKey.objects.create(student=student, digest=digest_of(token))
    return token


@transaction.atomic
def grant(*, student: Student, choices: Mapping[str, Any]) -> Student:
    """Sets any of `changed_mark`, `comment`, `closes_at` and `extra_attempts`."""
    homework = locked(student.homework)
    student = find_student(homework, student.pk)
    for name, value in choices.items():
        setattr(student, name, value)
    out_of = len(homework.task.questions)
    if student.changed_mark is not None and not 0 <= student.changed_mark <= out_of:
        raise Refusal("bad_option", f"Give a mark from 0 to {out_of}.", field="changed_mark")
    if not 0 <= student.extra_attempts <= MOST_ATTEMPTS:
        raise Refusal("bad_option", f"Give from 0 to {MOST_ATTEMPTS} more attempts.", field="extra_attempts")
    require_in_calendar(student.closes_at)
    student.comment = one_line(student.comment, "comment", LONGEST_CONTEXT)
    student.save()
    grow(homework, 0)  # The homework is still in use.
    return student


def free_name(*, student: Student) -> None:
    """Erases the student and their work, so that the name can join afresh."""
    remove_even_when_full(partial(_erase, student))


@transaction.atomic
def _erase(student: Student) -> None:
    homework = locked(student.homework)
    student = find_student(homework, student.pk)
    work = sum(size_of(attempt.answers, attempt.stored_outcome) for attempt in student.attempts.all())
    grow(homework, -size_of_student(student) - work)
    student.delete()
