"""Reviewers' decisions. Each function returns the number of analyses that it changed, and records every one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from analyses.models import Analysis, Review, ReviewAction, ReviewStatus, Source
from analyses.services.deletion import delete_analyses
from analyses.services.locks import instalments, lock_sources

COPIES_LISTED = 50
# It is the data that is withdrawn or restored, and so every analysis of it.
_OF_THE_DATA = (ReviewAction.WITHDRAWN, ReviewAction.RESTORED)
_VERDICTS = Review.objects.filter(analysis=OuterRef("pk"), action__in=(ReviewAction.APPROVED, ReviewAction.FLAGGED))
_EARLIER_STATUS = Coalesce(Subquery(_VERDICTS.order_by("-pk").values("action")[:1]), Value(ReviewStatus.UNREVIEWED))


@dataclass(frozen=True)
class Copies:
    first: list[Analysis]  # the earliest analysis of each
    total: int

    @property
    def more(self) -> int:
        return self.total - len(self.first)


def copies_of(analyses: QuerySet[Analysis]) -> Copies:
    source_ids = _copied_sources(set(analyses.values_list("source", flat=True)))
    earliest = (Analysis.objects.filter(source=pk).order_by("created_at").first() for pk in source_ids[:COPIES_LISTED])
    return Copies([analysis for analysis in earliest if analysis], len(source_ids))


def _copied_sources(chosen: set[str]) -> list[str]:
    """The copies that viewers made of these sources, the copies of those, and so on."""
    copies = defaultdict(list)
    for pk, original in (
        Source.objects.filter(copied_from__gt="").order_by("created_at").values_list("pk", "copied_from")
    ):
        if pk not in chosen:
            copies[original].append(pk)
    found = [pk for original in list(copies) if original in chosen for pk in copies[original]]
    for pk in found:
        found += copies[pk]
    return found


def decide(
    action: ReviewAction,
    *,
    analyses: QuerySet[Analysis],
    reviewer: AbstractBaseUser,
    note: str,
    with_copies: bool = False,
) -> int:
    """Records a decision. `with_copies` lets a withdrawal or a restoration take the copies that viewers made."""
    rows = list(analyses.order_by("source").values_list("pk", "source_id"))
    changed = _decide(action, rows, reviewer, note)
    if with_copies and action in _OF_THE_DATA:
        # Looked for afterwards, when no more can be made.
        copies = _copied_sources({source for _, source in rows})
        changed += _decide(action, [("", source) for source in copies], reviewer, note)
    return changed


def _decide(action: ReviewAction, rows: Sequence[tuple[str, str]], reviewer: AbstractBaseUser, note: str) -> int:
    record = {"action": action, "note": note, "reviewer_id": reviewer.pk, "reviewer_name": reviewer.get_username()}
    status = _EARLIER_STATUS if action is ReviewAction.RESTORED else Value(action.value)
    changed = 0
    for part in instalments(rows):
        ids, source_ids = zip(*part, strict=True)
        with transaction.atomic():
            lock_sources(source_ids)
            if action in _OF_THE_DATA:
                Source.objects.filter(pk__in=source_ids).update(withdrawn=action is ReviewAction.WITHDRAWN)
            affected = _affected(action, ids, source_ids)
            recorded = _last_decided_so(affected, record)
            Review.objects.bulk_create(Review(analysis_id=pk, **record) for pk in affected if pk not in recorded)
            changed += Analysis.objects.filter(pk__in=affected).update(review_status=status)
    return changed


def _last_decided_so(ids: Sequence[str], record: Mapping[str, Any]) -> set[str]:
    """The analyses whose latest review is this very one, as after a double click."""
    later = Review.objects.filter(analysis=OuterRef("analysis"), pk__gt=OuterRef("pk"))
    same = Review.objects.filter(~Exists(later), analysis__in=ids, **record)
    return set(same.values_list("analysis", flat=True))


def delete(*, analyses: QuerySet[Analysis], reviewer: AbstractBaseUser, note: str) -> int:
    return delete_analyses(analyses=analyses, deleted_by=reviewer.get_username(), note=note)


def _affected(action: ReviewAction, ids: Sequence[str], source_ids: Sequence[str]) -> list[str]:
    """The analyses that a decision changes. Restoring changes only withdrawn ones, and nothing else does."""
    chosen = Analysis.objects.filter(Q(source__in=source_ids) if action in _OF_THE_DATA else Q(pk__in=ids))
    statuses, restoring = chosen.values_list("pk", "review_status"), action is ReviewAction.RESTORED
    return [pk for pk, status in statuses if (status == ReviewStatus.WITHDRAWN) == restoring]
