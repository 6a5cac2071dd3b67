"""The count of stored bytes, and the cap on it."""

from collections.abc import Collection

from django.conf import settings
from django.db.models import BigIntegerField, Expression, OuterRef, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Cast, Coalesce, Length

from analyses.models import Batch, Homework, Original, Result, Source, StoredColumn
from analyses.services.disk import require_disk
from analyses.text.notices import Denied


def require_room(size: int) -> None:
    require_disk(size)
    cap = settings.SHOWFIT_MAX_STORED_BYTES
    if cap is not None and size + _stored_bytes() > cap:
        message = "This site's storage is full, so nothing was saved. Delete analyses that you no longer need, or tell"
        raise Denied(507, "storage_full", f"{message} whoever runs the site.")


def _stored_bytes() -> int:
    total = Sum("stored_bytes", default=0)
    return Source.objects.aggregate(total=total)["total"] + Homework.objects.aggregate(total=total)["total"]


def recount(source_ids: Collection[str]) -> None:
    Source.objects.filter(pk__in=source_ids).update(
        stored_bytes=_bytes_in(Original.objects.all(), "source", "content")
        + _bytes_in(StoredColumn.objects.all(), "dataset__source", "content")
        + _bytes_in(Result.objects.all(), "analysis__source", "fit")
        + _bytes_in(Batch.objects.all(), "analysis__source", Cast("unknowns", TextField()))
    )


def _bytes_in(rows: QuerySet, source: str, content: str | Expression) -> Expression:
    sizes = rows.filter(**{source: OuterRef("pk")}).values(source).annotate(size=Sum(Length(content)))
    return Coalesce(Subquery(sizes.values("size")), 0, output_field=BigIntegerField())
