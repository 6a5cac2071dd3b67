"""The teacher's page of the whole class, and its downloads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from analyses.services import access
from analyses.services.homework.access import open_taught
from analyses.services.homework.marks import Register
from analyses.services.homework.progress import is_closed
from analyses.tables.typed import typed_number
from analyses.web.downloads import download

_SLIPS_SHOWN = 8


@require_safe
def register(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    register = Register(homework)
    context = {
        "homework": homework,
        "register": register,
        "students_url": reverse("homework_add_student", args=[homework.pk]),
        "slips": register.slips[:_SLIPS_SHOWN],
        "out_of": len(register.task.questions),
        "is_closed": is_closed(homework),
        "link": request.build_absolute_uri(homework.get_absolute_url()),
        "gradebook_columns": sorted(register.roster.items) if register.roster else [],
    }
    return access.remember_browser(request, render(request, "homework/teacher.html", context))


@require_safe
def marks_csv(request: HttpRequest, homework_id: str) -> HttpResponse:
    return download(Register(open_taught(request, homework_id)).marks_csv(), "marks.csv")


@require_safe
def gradebook_csv(request: HttpRequest, homework_id: str) -> HttpResponse:
    register, typed = Register(open_taught(request, homework_id)), request.GET.get("out_of", "").strip()
    out_of = typed_number(typed, "Out of", "out_of") if typed else None
    return download(register.gradebook_csv(request.GET.get("column", ""), out_of), "gradebook.csv")
