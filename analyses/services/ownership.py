"""Keys to an analysis, and the one thing about it that an owner may change."""

from analyses.models import Analysis, OwnerKey, Source
from analyses.services.access import digest_of, new_secret
from analyses.services.deletion import erase_ownerless
from analyses.text.searching import folded


def add_owner(*, analysis: Analysis, digest: str) -> None:
    OwnerKey.objects.get_or_create(analysis=analysis, digest=digest)


def issue_edit_token(*, analysis: Analysis) -> str:
    """Only its hash is kept, so it can be shown this once."""
    token = new_secret()
    add_owner(analysis=analysis, digest=digest_of(token))
    return token


def forget(*, digest: str) -> None:
    keys = OwnerKey.objects.filter(digest=digest)
    source_ids = set(keys.values_list("analysis__source", flat=True))
    keys.delete()
    Source.objects.filter(draft_digest=digest).delete()
    erase_ownerless(source_ids)


def rename(*, analysis: Analysis, title: str) -> None:
    search_text = folded(f"{title}\n{analysis.equation}")
    Analysis.objects.filter(pk=analysis.pk).update(title=title, search_text=search_text)
