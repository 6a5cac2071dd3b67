"""Homework: setting it, joining, handing in, and the marks."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from ninja import Router, Status

from analyses.api import assignment_schemas as shapes
from analyses.api.check import typed_from
from analyses.api.exports import CSV_ANSWER
from analyses.api.ownership import TokenOut
from analyses.api.schemas import REFUSALS, Refused
from analyses.homework.class_lists import read_class_list
from analyses.homework.from_fit import task_from
from analyses.models import Attempt, Homework, Student
from analyses.services.access import digest_of, new_secret, open_with_secret
from analyses.services.homework import access, answers, setting, students, teachers
from analyses.services.homework.marks import Register
from analyses.services.homework.progress import Progress
from analyses.web.downloads import download

router = Router(tags=["homework"])
Json = dict[str, Any]


@router.post("/", response={201: shapes.NewAssignmentOut, **REFUSALS})
def set_homework(request: HttpRequest, body: shapes.AssignmentIn) -> Status:
    """Sets homework from any analysis that you can open. It keeps its own copy of the numbers."""
    task = task_from(open_with_secret(body.analysis, None).fit, None, body.confidence, body.route, body.notation)
    choices = body.model_dump() | {"at": body.at if "at" in body.model_fields_set else task.at}
    choices["roster"], token = read_class_list(body.class_list) if body.class_list else None, new_secret()
    homework = setting.set_homework(task=task, choices=choices, digest=digest_of(token))
    return Status(201, _described(request, homework) | _teachers_link(request, homework, token))


@router.get("/{assignment_id}/", response={200: shapes.AssignmentOut, **REFUSALS})
def read_homework(request: HttpRequest, assignment_id: str) -> Json:
    """What is asked. It needs no token, and holds no numbers and no names."""
    return _described(request, access.open_homework(assignment_id))


@router.patch("/{assignment_id}/", response={200: shapes.AssignmentOut, **REFUSALS})
def change_homework(request: HttpRequest, assignment_id: str, body: shapes.AssignmentChanges) -> Json:
    """Changes the fields sent, given the teacher's token. A null `class_list` removes it."""
    homework, choices = access.taught_by_token(request, assignment_id), body.model_dump(exclude_unset=True)
    if "class_list" in choices:
        choices["roster"] = read_class_list(body.class_list) if body.class_list else None
    return _described(request, setting.change_homework(homework=homework, choices=choices))


@router.delete("/{assignment_id}/", response={204: None, **REFUSALS})
def delete_homework(request: HttpRequest, assignment_id: str) -> Status:
    """Deletes it with every name and answer, given the teacher's token."""
    homework = access.taught_by_token(request, assignment_id, even_withdrawn=True)
    setting.delete_homeworks(homeworks=Homework.objects.filter(pk=homework.pk))
    return Status(204, None)


@router.post("/{assignment_id}/revoke/", response={200: TokenOut, **REFUSALS})
def revoke_teachers_links(request: HttpRequest, assignment_id: str) -> Json:
    """Replaces the teacher's token that is sent, and ends every colleague's link."""
    homework = access.taught_by_token(request, assignment_id)
    token = teachers.replace_token(homework=homework, digest=access.bearer_digest(request))
    return _teachers_link(request, homework, token)


@router.post("/{assignment_id}/students/", response={201: shapes.JoinedOut, 409: Refused, **REFUSALS})
def join(request: HttpRequest, assignment_id: str, body: shapes.NameIn) -> Status:
    """Gives a student their numbers and token. 409 if the name is taken, ignoring case and spaces."""
    homework, token = access.open_homework(assignment_id), new_secret()
    student = students.join(homework=homework, name=body.name, secret=token)
    return Status(201, _own_work(student) | _students_link(request, homework, token))


@router.post("/{assignment_id}/answers/", response={200: shapes.HandedInOut, **REFUSALS})
def hand_in(request: HttpRequest, assignment_id: str, body: shapes.AnswersIn) -> Json:
    """Marks answers, given a student's token. Repeating them, or settling what is unconfirmed, costs no attempt."""
    progress = answers.hand_in(student=access.student_by_token(request, assignment_id), typed=typed_from(body.answers))
    return _attempt(progress.attempts[-1]) | {
        "attempts_left": progress.attempts_left,
        "may_complete": progress.may_complete,
    }


@router.get("/{assignment_id}/answers/", response={200: shapes.StudentOut, **REFUSALS})
def read_own_work(request: HttpRequest, assignment_id: str) -> Json:
    """A student's numbers, attempts and mark, given their token."""
    return _own_work(access.student_by_token(request, assignment_id))


@router.get("/{assignment_id}/students/", response={200: shapes.RegisterOut, **REFUSALS})
def read_class(request: HttpRequest, assignment_id: str) -> Json:
    """Everyone's mark, and the steps and slips that cost most, given the teacher's token."""
    register = Register(access.taught_by_token(request, assignment_id))
    return {
        "students": [_progress(line.progress) for line in register.lines if line.progress],
        "not_joined": [line.name for line in register.lines if not line.progress],
        "marks_lost": register.marks_lost,
        "slips": register.slips,
    }


@router.get("/{assignment_id}/students/{student_id}/", response={200: shapes.StudentOut, **REFUSALS})
def read_student(request: HttpRequest, assignment_id: str, student_id: str) -> Json:
    """One student's numbers, attempts and mark, given the teacher's token."""
    return _with_work(Progress.of(access.find_student(access.taught_by_token(request, assignment_id), student_id)))


@router.patch("/{assignment_id}/students/{student_id}/", response={200: shapes.StudentOut, **REFUSALS})
def change_student(request: HttpRequest, assignment_id: str, student_id: str, body: shapes.GrantIn) -> Json:
    """Changes a mark, or gives more time or attempts, given the teacher's token."""
    student = access.find_student(access.taught_by_token(request, assignment_id), student_id)
    return _with_work(Progress.of(students.grant(student=student, choices=body.model_dump(exclude_unset=True))))


@router.delete("/{assignment_id}/students/{student_id}/", response={204: None, **REFUSALS})
def free_name(request: HttpRequest, assignment_id: str, student_id: str) -> Status:
    """Erases the student's work and lets the name join again, given the teacher's token."""
    students.free_name(student=access.find_student(access.taught_by_token(request, assignment_id), student_id))
    return Status(204, None)


@router.post("/{assignment_id}/students/{student_id}/link/", response={200: shapes.StudentLinkOut, **REFUSALS})
def new_student_link(request: HttpRequest, assignment_id: str, student_id: str) -> Json:
    """Gives a student a new link and ends their earlier ones, given the teacher's token."""
    homework = access.taught_by_token(request, assignment_id)
    return _students_link(request, homework, students.new_link(student=access.find_student(homework, student_id)))


@router.get("/{assignment_id}/marks.csv", openapi_extra=CSV_ANSWER)
def marks_csv(request: HttpRequest, assignment_id: str) -> HttpResponse:
    """A row for each student, given the teacher's token."""
    return download(Register(access.taught_by_token(request, assignment_id)).marks_csv(), "marks.csv")


@router.get("/{assignment_id}/gradebook.csv", openapi_extra=CSV_ANSWER)
def gradebook_csv(
    request: HttpRequest, assignment_id: str, column: str = "", out_of: float | None = None
) -> HttpResponse:
    """The marks in the class list's own form, in one of its columns or a new one, given the teacher's token."""
    register = Register(access.taught_by_token(request, assignment_id))
    return download(register.gradebook_csv(column, out_of), "gradebook.csv")


def _described(request: HttpRequest, homework: Homework) -> Json:
    return vars(homework) | asdict(homework.task) | {"url": request.build_absolute_uri(homework.get_absolute_url())}


def _teachers_link(request: HttpRequest, homework: Homework, token: str) -> Json:
    path = reverse("homework_accept", args=[homework.pk, token])
    return {"edit_token": token, "edit_url": request.build_absolute_uri(path)}


def _students_link(request: HttpRequest, homework: Homework, token: str) -> Json:
    return {"token": token, "url": request.build_absolute_uri(reverse("homework_come_back", args=[homework.pk, token]))}


def _progress(progress: Progress) -> Json:
    return {
        "id": progress.student.pk,
        "name": progress.student.name,
        "mark": progress.mark,
        "out_of": len(progress.homework.task.questions),
        "attempts_used": len(progress.attempts),
        "attempts_left": progress.attempts_left,
        "closes_at": progress.closes_at,
        "comment": progress.student.comment,
    }


def _with_work(progress: Progress) -> Json:
    student = progress.student
    return _progress(progress) | {"x": student.x, "y": student.y, "attempts": [*map(_attempt, progress.attempts)]}


def _own_work(student: Student) -> Json:
    return _with_work(Progress.of(student)) | {"name": student.joined_as}


def _attempt(attempt: Attempt) -> Json:
    return asdict(attempt.outcome) | {
        "attempt": attempt.number,
        "receipt": attempt.receipt,
        "handed_in_at": attempt.handed_in_at,
        "answers": attempt.answers,
        "score": attempt.outcome.score,
        "out_of": len(attempt.outcome.earned),
    }
