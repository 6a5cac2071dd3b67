"""The teacher's page of one student: their work, their mark, more time, and their name."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from analyses.by_hand.formulas import QUANTITIES
from analyses.marking.exercise import STEPS
from analyses.marking.revealing import right_figure
from analyses.models import Attempt, Student
from analyses.services.homework import students
from analyses.services.homework.access import find_student, open_taught
from analyses.services.homework.progress import Progress
from analyses.text.digits import number_text
from analyses.views.common import render_in_place
from analyses.views.homework.forms import GrantForm, on_the_clock
from analyses.views.homework.sheets import numbers_context


@require_POST
def add(request: HttpRequest, homework_id: str) -> HttpResponse:
    student = students.add_student(homework=open_taught(request, homework_id), name=request.POST.get("name", ""))
    return redirect("homework_student", homework_id, student.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def work(request: HttpRequest, homework_id: str, student_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    student = find_student(homework, student_id)
    initial = vars(student) | {
        "changed_mark": "" if student.changed_mark is None else number_text(student.changed_mark),
        "closes_at": on_the_clock(student.closes_at, homework.time_zone),
    }
    form = GrantForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid_in(homework.time_zone):
        with form.showing_refusals():
            students.grant(student=student, choices=form.cleaned_data)
            messages.info(request, "Saved.")
            return redirect(request.path)
    progress = Progress.of(student)
    context = numbers_context(homework, student.x, student.y) | {
        "form": form,
        "student": student,
        "progress": progress,
        "attempts": _beside_right_values(student, list(reversed(progress.attempts))),
    }
    return render(request, "homework/student.html", context, status=422 if form.is_bound else 200)


def _beside_right_values(student: Student, attempts: list[Attempt]) -> list[tuple[Attempt, list[dict[str, Any]]]]:
    task = student.homework.task
    exercise = task.exercise(student.x, student.y)

    def line(attempt: Attempt, name: str) -> dict[str, Any]:
        answer, positions = attempt.answers.get(name, ""), range(len(student.x) if QUANTITIES[name].per_row else 1)
        return {
            "words": task.words(name),
            "answer": answer if isinstance(answer, str) else "; ".join(cell or "–" for cell in answer),
            "right": "; ".join(right_figure(exercise, name, at) for at in positions),
            "verdict": attempt.outcome.verdicts.get(name, "blank"),
            "earned": attempt.outcome.earned.get(name),
        }

    return [
        (attempt, [line(attempt, name) for name in STEPS if name in attempt.answers or name in task.questions])
        for attempt in attempts
    ]


@require_http_methods(["GET", "HEAD", "POST"])
def new_link(request: HttpRequest, homework_id: str, student_id: str) -> HttpResponse:
    student = find_student(open_taught(request, homework_id), student_id)
    if request.method != "POST":
        return redirect("homework_student", homework_id, student_id)
    path = reverse("homework_come_back", args=[homework_id, students.new_link(student=student)])
    context = {"homework": student.homework, "student": student, "link": request.build_absolute_uri(path)}
    return render_in_place(request, "homework/private_link.html", context, 200)


@require_http_methods(["GET", "HEAD", "POST"])
def free(request: HttpRequest, homework_id: str, student_id: str) -> HttpResponse:
    student = find_student(open_taught(request, homework_id), student_id)
    if request.method != "POST":
        context = {"homework": student.homework, "student": student, "attempts": student.attempts.count()}
        return render(request, "homework/free.html", context)
    students.free_name(student=student)
    messages.info(request, "The name is free, and can join again.")
    return redirect("homework_teacher", homework_id)
