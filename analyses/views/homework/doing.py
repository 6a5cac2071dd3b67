"""A student's pages: joining, the sheet, and the worked answers. The teacher's preview is the same pages."""

from typing import Any

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analyses.homework.handing_in import filled, outcome_of, tidied
from analyses.homework.numbers import Draw
from analyses.homework.sheet import worked_answers
from analyses.marking.work import Typed
from analyses.models import Homework, Student
from analyses.services import access
from analyses.services.homework import answers, students
from analyses.services.homework.access import is_teacher, open_homework, open_taught, student_with
from analyses.services.homework.progress import Progress, is_closed
from analyses.text.notices import Denied, Refusal
from analyses.views.common import render_in_place
from analyses.views.homework.sheets import marks_by_question, numbers_context, sheet_context
from analyses.views.worksheet import typed_in


@require_http_methods(["GET", "HEAD", "POST"])
def homework(request: HttpRequest, homework_id: str) -> HttpResponse:
    """The link for the class."""
    homework, digest = open_homework(homework_id), access.browser_digest(request)
    if request.method != "POST" and (student := student_with(homework, digest)):
        return access.remember_browser(request, render(request, "homework/sheet.html", _own_sheet(request, student)))
    context = {"homework": homework, "is_closed": is_closed(homework), "is_teacher": is_teacher(homework, digest)}
    if request.method != "POST":
        return render(request, "homework/join.html", context)
    name = request.POST.get("name", "")
    try:
        students.join(homework=homework, name=name, secret=access.browser_secret(request), is_browser=True)
    except Refusal as refusal:
        return render_in_place(
            request, "homework/join.html", context | {"refusal": refusal, "name": name}, refusal.status
        )
    return access.remember_browser(request, redirect(homework))


@require_http_methods(["GET", "HEAD", "POST"])
def hand_in(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_homework(homework_id)
    if request.method != "POST":
        return redirect(homework)
    student, typed = _sender(request, homework), typed_in(request.POST)
    try:
        answers.hand_in(student=student, typed=typed)
    except Refusal as refusal:
        context = _own_sheet(request, student, typed) | {"refusal": refusal}
        return render_in_place(request, "homework/sheet.html", context, refusal.status)
    return redirect(homework)


def _joined(request: HttpRequest, homework: Homework) -> Student:
    student = student_with(homework, access.browser_digest(request))
    if student is None:
        raise Denied(403, "not_joined", "This browser has not joined. Open your private link, or the class’s link.")
    return student


def _sender(request: HttpRequest, homework: Homework) -> Student:
    """The student whose sheet was sent. A tab left open on a shared computer must not act for the next one."""
    student = _joined(request, homework)
    if request.POST.get("student") != student.pk:
        raise Denied(409, "another_student", "This browser is now signed in as someone else. Reload the page.")
    return student


def _own_sheet(request: HttpRequest, student: Student, refused: Typed | None = None) -> dict[str, Any]:
    homework, progress = student.homework, Progress.of(student)
    latest, token = progress.latest, students.link_token(student, access.browser_secret(request))
    typed = refused or (latest.answers if latest else {})
    return sheet_context(homework, student.x, student.y, typed, marked=bool(latest and not refused)) | {
        "name": student.joined_as,
        "progress": progress,
        "closes_at": progress.closes_at,
        "marks": latest and marks_by_question(homework, latest.outcome),
        "score": latest and latest.outcome.score,
        "may_hand_in": progress.may_hand_in,
        "private_link": request.build_absolute_uri(reverse("homework_come_back", args=[homework.pk, token])),
    }


@require_safe
def worked(request: HttpRequest, homework_id: str) -> HttpResponse:
    student = _joined(request, open_homework(homework_id))
    answers.open_answers(progress=Progress.of(student))
    return _worked_page(request, student.homework, student.x, student.y, student.homework.get_absolute_url())


def _worked_page(request: HttpRequest, homework: Homework, x: list[str], y: list[str], back: str) -> HttpResponse:
    derivation = worked_answers(homework.task, homework.task.exercise(x, y))
    context = numbers_context(homework, x, y) | {"derivation": derivation, "back": back}
    return render(request, "homework/worked.html", context)


@require_safe
def come_back(request: HttpRequest, homework_id: str, token: str) -> HttpResponse:
    """Signs a student in, and redirects so that the token is not left in the address bar to be passed on."""
    homework = open_homework(homework_id)
    students.come_back(homework=homework, token=token, secret=access.browser_secret(request))
    return access.remember_browser(request, redirect(homework))


@require_POST
def leave(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework, digest = open_homework(homework_id), access.browser_digest(request)
    if student_with(homework, digest):
        _sender(request, homework)
        students.leave(homework=homework, digest=digest)
    messages.info(request, "You are signed out. Your private link brings you back.")
    return redirect(homework)


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, homework_id: str) -> HttpResponse:
    """Marks as it would a student's, and stores nothing."""
    homework = open_taught(request, homework_id)
    task, (x, y) = homework.task, _preview_numbers(homework)
    typed = filled(tidied(typed_in(request.POST)))
    context: dict[str, Any] = {"name": "A student", "closes_at": homework.closes_at, "may_hand_in": True}
    if request.method != "POST":
        return render(request, "homework/sheet.html", context | sheet_context(homework, x, y, {}, marked=False))
    try:
        outcome = outcome_of(task, task.exercise(x, y), typed)
        context |= {"marks": marks_by_question(homework, outcome), "score": outcome.score}
    except Refusal as refusal:
        context["refusal"] = refusal
    context |= sheet_context(homework, x, y, typed, marked="marks" in context)
    return render_in_place(request, "homework/sheet.html", context, 200 if "marks" in context else Refusal.status)


@require_safe
def preview_worked(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    return _worked_page(request, homework, *_preview_numbers(homework), reverse("homework_preview", args=[homework.pk]))


def _preview_numbers(homework: Homework) -> tuple[list[str], list[str]]:
    numbers = Draw(homework.task, np.random.default_rng(int(homework.pk, 16))).furthest_from([])
    return numbers.x, numbers.y
