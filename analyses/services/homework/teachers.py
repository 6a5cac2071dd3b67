"""Teachers' keys. As with an analysis, a link is shown once, and all that came through links can be revoked."""

from django.db import transaction
from django.db.models import QuerySet

from analyses.models import Homework, TeacherKey
from analyses.services.access import digest_of, new_secret, not_found
from analyses.services.homework.access import locked


@transaction.atomic
def invite(*, homework: Homework, digest: str) -> str:
    _require_key(homework, digest)
    token = new_secret()
    TeacherKey.objects.create(homework=homework, digest=digest_of(token), invited=True)
    return token


@transaction.atomic
def accept(*, homework: Homework, token: str, digest: str) -> None:
    _require_key(homework, digest_of(token)).update(invited=True)
    TeacherKey.objects.get_or_create(homework=homework, digest=digest, defaults={"invited": True})


def revocable(homework: Homework, digest: str) -> QuerySet[TeacherKey]:
    return homework.keys.filter(invited=True).exclude(digest=digest)


@transaction.atomic
def revoke(*, homework: Homework, digest: str) -> None:
    _require_key(homework, digest)
    revocable(homework, digest).delete()


@transaction.atomic
def replace_token(*, homework: Homework, digest: str) -> str:
    revoke(homework=homework, digest=digest)
    token = new_secret()
    homework.keys.filter(digest=digest).update(digest=digest_of(token))
    return token


def _require_key(homework: Homework, digest: str) -> QuerySet[TeacherKey]:
    key = locked(homework).keys.filter(digest=digest)
    if not key.exists():
        raise not_found()
    return key
