"""Who may open a homework, and as whom: anyone with the class's link, a student, or a teacher."""

from collections.abc import Sequence

from django.db.models import Count, QuerySet
from django.http import HttpRequest

from analyses.models import ID_PATTERN, Homework, Student, Tombstone
from analyses.services.access import bearer_token, browser_digest, digest_of, not_found
from analyses.text.notices import Denied


def open_homework(homework_id: str, *, even_withdrawn: bool = False) -> Homework:
    return _among(Homework.objects.all(), homework_id, even_withdrawn)


def locked(homework: Homework) -> Homework:
    """The homework as it is now, locked. Whatever changes it, its students or their work takes this lock first."""
    return _among(Homework.objects.select_for_update(), homework.pk, even_withdrawn=False)


def _among(homeworks: QuerySet[Homework], homework_id: str, even_withdrawn: bool) -> Homework:
    if not ID_PATTERN.fullmatch(homework_id):
        raise not_found()
    homework = homeworks.filter(pk=homework_id).first()
    if homework is None:
        if Tombstone.objects.filter(pk=homework_id).exists():
            raise Denied(410, "deleted", "This homework was deleted, with every name and answer.")
        raise not_found()
    if homework.withdrawn and not even_withdrawn:
        raise Denied(410, "withdrawn", "This site's reviewers have withdrawn this homework.")
    return homework


def is_teacher(homework: Homework, digest: str) -> bool:
    return homework.keys.filter(digest=digest).exists()


def student_with(homework: Homework, digest: str) -> Student | None:
    return homework.students.filter(keys__digest=digest).first()


def homeworks_of(digest: str, words: Sequence[str] = ()) -> dict[str, QuerySet[Homework]]:
    """Those that a browser has `taught` and `joined`, the latest first, with these folded words."""
    found = Homework.objects.defer("stored_task").order_by("-created_at")
    for word in words:
        found = found.filter(search_text__contains=word)
    return {
        "taught": found.filter(keys__digest=digest).annotate(joined=Count("students")),
        "joined": found.filter(students__keys__digest=digest, withdrawn=False),
    }


def find_student(homework: Homework, student_id: str) -> Student:
    student = homework.students.filter(pk=student_id).first() if ID_PATTERN.fullmatch(student_id) else None
    if student is None:
        raise Denied(404, "not_found", "There is no such student. The teacher may have freed their name.")
    return student


def open_taught(request: HttpRequest, homework_id: str, *, even_withdrawn: bool = False) -> Homework:
    """A homework that this browser teaches. Someone else's is a 404."""
    homework = open_homework(homework_id, even_withdrawn=even_withdrawn)
    if not is_teacher(homework, browser_digest(request)):
        raise not_found()
    return homework


def taught_by_token(request: HttpRequest, homework_id: str, *, even_withdrawn: bool = False) -> Homework:
    homework = open_homework(homework_id, even_withdrawn=even_withdrawn)
    if not is_teacher(homework, bearer_digest(request, "this homework's edit_token")):
        raise Denied(403, "wrong_token", "That is not this homework's edit_token.")
    return homework


def student_by_token(request: HttpRequest, homework_id: str) -> Student:
    homework = open_homework(homework_id)
    student = student_with(homework, bearer_digest(request, "the student's token"))
    if student is None:
        raise Denied(403, "wrong_token", "That is not the token of a student in this homework.")
    return student


def bearer_digest(request: HttpRequest, what: str = "a token") -> str:
    token = bearer_token(request)
    if token is None:
        raise Denied(401, "token_needed", f"Send {what} as “Authorization: Bearer <token>”.")
    return digest_of(token)
