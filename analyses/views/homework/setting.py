"""Setting a homework, changing it, letting a colleague in, and deleting it."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from analyses.homework.from_fit import task_from
from analyses.homework.sheet import question_groups
from analyses.homework.task import READY_SETS, Task
from analyses.models import AnswersOpen, Homework, new_id
from analyses.services import access
from analyses.services.homework import setting, teachers
from analyses.services.homework.access import open_homework, open_taught
from analyses.text.digits import number_text
from analyses.views.common import render_in_place
from analyses.views.homework.forms import HomeworkForm, on_the_clock
from analyses.web.looking import View, ViewForm

_USUAL_ATTEMPTS = 2
page_or_form = require_http_methods(["GET", "HEAD", "POST"])


@page_or_form
def new(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, view = access.open_analysis(request, analysis_id), ViewForm(request.GET).view()
    task = task_from(opened.fit, view.at[0] if view.at else None, view.confidence, view.route, view.notation)
    draft = Homework(title=opened.analysis.title, attempts=_USUAL_ATTEMPTS, stored_task=asdict(task))
    form = _form(request, draft)
    if form.is_usable():
        digest, own_id = access.browser_digest(request), _id_for(request)
        with form.showing_refusals():
            homework = setting.set_homework(task=task, choices=form.choices(), digest=digest, homework_id=own_id)
            return access.remember_browser(request, redirect("homework_teacher", homework.pk))
    return _form_page(request, form, task, analysis=opened.analysis, form_id=request.POST.get("form_id") or new_id())


def _id_for(request: HttpRequest) -> str:
    """The id of the homework to be set. The same form from the same browser gets the same, as in a double click."""
    sent = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
    return access.digest_of(f"{access.browser_secret(request)} {sent} {request.FILES.get('class_file')}")[:24]


@page_or_form
def change(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    form = _form(request, homework)
    if form.is_usable():
        with form.showing_refusals():
            setting.change_homework(homework=homework, choices=form.choices())
            messages.info(request, "The changes are saved.")
            return redirect("homework_teacher", homework.pk)
    fixed = setting.has_work(homework)
    return _form_page(request, form, homework.task, homework=homework, fixed=fixed, roster=setting.roster_of(homework))


def _form(request: HttpRequest, homework: Homework) -> HomeworkForm:
    task = homework.task
    initial = vars(homework) | asdict(task)
    initial |= {
        "ready_set": next((name for name, each in READY_SETS.items() if set(each.steps) == set(task.questions)), ""),
        "at": number_text(task.at),
        "closes_at": on_the_clock(homework.closes_at, homework.time_zone),
    }
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    return HomeworkForm(data, files, initial)


def _form_page(request: HttpRequest, form: HomeworkForm, task: Task, **context: Any) -> HttpResponse:
    confidence = getattr(form, "cleaned_data", {}).get("confidence", task.confidence)
    context |= {
        "form": form,
        "task": task,
        "view": View(confidence if 0 < confidence < 1 else task.confidence),
        "ready_sets": [(name, each, list(map(task.words, each.steps))) for name, each in READY_SETS.items()],
        "question_groups": question_groups(task),
        "asked": [task.words(step) for step in task.questions],
        "answers_open": [each for each in AnswersOpen if "homework" in context or each != AnswersOpen.NOW],
    }
    if form.is_bound:
        return render_in_place(request, "homework/settings.html", context, 422)
    return render(request, "homework/settings.html", context)


@page_or_form
def invite(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    if request.method != "POST":
        return redirect("homework_teacher", homework.pk)
    token = teachers.invite(homework=homework, digest=access.browser_digest(request))
    link = request.build_absolute_uri(reverse("homework_accept", args=[homework.pk, token]))
    return render_in_place(request, "homework/private_link.html", {"homework": homework, "link": link}, 200)


@require_safe
def accept(request: HttpRequest, homework_id: str, token: str) -> HttpResponse:
    """Lets a teacher in, and redirects so that the token is not left in the address bar for the class to get."""
    teachers.accept(homework=open_homework(homework_id), token=token, digest=access.browser_digest(request))
    messages.info(request, "This browser can now see the marks, and change this homework.")
    return access.remember_browser(request, redirect("homework_teacher", homework_id))


@page_or_form
def revoke(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id)
    if request.method != "POST":
        return render(request, "homework/revoke.html", {"homework": homework})
    teachers.revoke(homework=homework, digest=access.browser_digest(request))
    messages.info(request, "The teachers’ private links are revoked.")
    return redirect("homework_teacher", homework.pk)


@page_or_form
def delete(request: HttpRequest, homework_id: str) -> HttpResponse:
    homework = open_taught(request, homework_id, even_withdrawn=True)
    if request.method != "POST":
        return render(request, "homework/delete.html", {"homework": homework, "joined": homework.students.count()})
    setting.delete_homeworks(homeworks=Homework.objects.filter(pk=homework.pk))
    messages.info(request, "The homework is deleted, with every name and answer.")
    return redirect("mine")
