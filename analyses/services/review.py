"""Reviewers' decisions. Each function returns the number of analyses that it changed, and records every one."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection, transaction
from django.db.models import Expression, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from analyses.models import Analysis, Review, ReviewAction, ReviewStatus, Source


@transaction.atomic
def approve(*, analyses: QuerySet[Analysis], reviewer: AbstractBaseUser, note: str = "") -> int:
    served = analyses.exclude(review_status=ReviewStatus.WITHDRAWN)
    return _decide(served, ReviewAction.APPROVED, Value(ReviewStatus.APPROVED), reviewer, note)


@transaction.atomic
def flag(*, analyses: QuerySet[Analysis], reviewer: AbstractBaseUser, note: str) -> int:
    served = analyses.exclude(review_status=ReviewStatus.WITHDRAWN)
    return _decide(served, ReviewAction.FLAGGED, Value(ReviewStatus.FLAGGED), reviewer, note)


@transaction.atomic
def withdraw(*, analyses: QuerySet[Analysis], reviewer: AbstractBaseUser, note: str = "") -> int:
    """It is the data that is withdrawn, so every other analysis of it goes too."""
    Source.objects.filter(pk__in=analyses.values("source")).update(withdrawn=True)
    affected = Analysis.objects.filter(source__withdrawn=True).exclude(review_status=ReviewStatus.WITHDRAWN)
    return _decide(affected, ReviewAction.WITHDRAWN, Value(ReviewStatus.WITHDRAWN), reviewer, note)


@transaction.atomic
def restore(*, analyses: QuerySet[Analysis], reviewer: AbstractBaseUser, note: str = "") -> int:
    """Each analysis of the data gets back the status that it had before the withdrawal."""
    Source.objects.filter(pk__in=analyses.values("source"), withdrawn=True).update(withdrawn=False)
    affected = Analysis.objects.filter(source__withdrawn=False, review_status=ReviewStatus.WITHDRAWN)
    verdicts = Review.objects.filter(analysis=OuterRef("pk"), action__in=(ReviewAction.APPROVED, ReviewAction.FLAGGED))
    earlier = Coalesce(Subquery(verdicts.order_by("-pk").values("action")[:1]), Value(ReviewStatus.UNREVIEWED))
    return _decide(affected, ReviewAction.RESTORED, earlier, reviewer, note)


def _decide(
    analyses: QuerySet[Analysis], action: ReviewAction, status: Expression, reviewer: AbstractBaseUser, note: str
) -> int:
    """Two statements however many are selected, since new analyses wait while "select all" holds the write lock."""
    now = timezone.now()
    record = {
        "action": action.value,
        "note": note,
        "reviewer_id": reviewer.pk,
        "reviewer_name": reviewer.get_username(),
        "created_at": now,
    }
    # The ORM has no INSERT … SELECT. Only names from this file are written into the statement.
    rows, parameters = analyses.order_by().values_list("pk", *map(Value, record.values())).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {Review._meta.db_table} (analysis_id, {', '.join(record)}) {rows}", parameters)
    # Going by the records keeps out an analysis that was saved between the two statements.
    recorded = Review.objects.filter(created_at=now, reviewer=reviewer.pk).values("analysis")
    return analyses.filter(pk__in=recorded).update(review_status=status)
