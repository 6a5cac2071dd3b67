"""Keys to an analysis, and the one thing about it that an owner may change."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from analyses.models import Analysis, OwnerKey, Source, StudentKey, TeacherKey, search_text_of
from analyses.services import access
from analyses.services.deletion import delete_drafts, erase_ownerless
from analyses.services.disk import remove_even_when_full
from analyses.services.locks import lock_sources


@transaction.atomic
def issue_edit_token(*, analysis: Analysis, digest: str) -> str:
    """A new edit link's token, for the owner whose key is `digest`. Only its hash is kept, so it is shown once."""
    _require_key(analysis, digest)
    token = access.new_secret()
    OwnerKey.objects.create(analysis=analysis, digest=access.digest_of(token), invited=True)
    return token


@transaction.atomic
def claim(*, analysis: Analysis, token: str, digest: str) -> None:
    """Makes `digest` an owner. The token has then become an edit link, and can be revoked like one."""
    _require_key(analysis, access.digest_of(token)).update(invited=True)
    OwnerKey.objects.get_or_create(analysis=analysis, digest=digest, defaults={"invited": True})


def revocable_keys(analysis: Analysis, digest: str) -> QuerySet[OwnerKey]:
    """The others' keys that came by edit links. A link opens every column, so this covers the whole upload."""
    return OwnerKey.objects.filter(analysis__source=analysis.source_id, invited=True).exclude(digest=digest)


@transaction.atomic
def revoke_edit_links(*, analysis: Analysis, digest: str) -> None:
    """Ends the links and all that came through them. What they alone owned passes to `digest`, which can delete it."""
    invited = _require_key(analysis, digest).get().invited
    keys = revocable_keys(analysis, digest)
    affected = set(keys.values_list("analysis", flat=True))
    keys.delete()
    orphans = affected.intersection(analysis.source.analyses.filter(keys=None).values_list("pk", flat=True))
    OwnerKey.objects.bulk_create(OwnerKey(analysis_id=pk, digest=digest, invited=invited) for pk in orphans)


@transaction.atomic
def replace_token(*, analysis: Analysis, digest: str) -> str:
    """Revokes every edit link, and the token that asks too. Returns the one that takes its place."""
    revoke_edit_links(analysis=analysis, digest=digest)
    token = access.new_secret()
    OwnerKey.objects.filter(analysis__source=analysis.source_id, digest=digest).update(digest=access.digest_of(token))
    return token


def _require_key(analysis: Analysis, digest: str) -> QuerySet[OwnerKey]:
    """This owner's key, or a refusal. It takes the source's lock, so no deletion or revocation can come between."""
    lock_sources([analysis.source_id])
    key = OwnerKey.objects.filter(analysis=analysis, digest=digest)
    if not key.exists():
        raise access.not_found() if Analysis.objects.filter(pk=analysis.pk).exists() else access.deleted()
    return key


def forget(*, digest: str) -> None:
    keys = OwnerKey.objects.filter(digest=digest)
    source_ids = set(keys.values_list("analysis__source", flat=True))
    for held in (keys, TeacherKey.objects.filter(digest=digest), StudentKey.objects.filter(digest=digest)):
        remove_even_when_full(held.delete)
    remove_even_when_full(partial(delete_drafts, Source.objects.filter(draft_digest=digest)))
    erase_ownerless(source_ids)


def rename(*, analysis: Analysis, title: str) -> None:
    analysis.title = title
    if not Analysis.objects.filter(pk=analysis.pk).update(title=title, search_text=search_text_of(analysis)):
        raise access.deleted()
