"""Removing analyses, and with them any data that nothing uses any more."""

from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils import timezone

from analyses.models import Analysis, Dataset, Original, Result, Source, StoredColumn, Tombstone
from analyses.storage import OwnerDetails, as_json, load_outline

DRAFT_LIFETIME = timedelta(days=1)
_BATCH = 500


def delete_analyses(*, analyses: QuerySet[Analysis]) -> int:
    """Each batch is a transaction of its own, so that a long clear-out does not hold up new analyses."""
    doomed = list(analyses.values_list("pk", "source_id"))
    for start in range(0, len(doomed), _BATCH):
        ids, source_ids = zip(*doomed[start : start + _BATCH], strict=True)
        with transaction.atomic():
            list(Source.objects.select_for_update().filter(pk__in=source_ids).order_by("pk"))
            Tombstone.objects.bulk_create([Tombstone(pk) for pk in ids], ignore_conflicts=True)
            Analysis.objects.filter(pk__in=ids).delete()
            Dataset.objects.filter(source__in=source_ids, analyses=None).delete()
            Source.objects.filter(pk__in=source_ids, analyses=None).delete()
            for source in Source.objects.filter(pk__in=source_ids):
                _recount(source)
    return len(doomed)


def purge_drafts() -> None:
    Source.objects.filter(draft_digest__gt="", created_at__lt=timezone.now() - DRAFT_LIFETIME).delete()


@transaction.atomic
def erase_unused(*, source: Source) -> None:
    """Leaves only what viewers can get anyway: the columns that some analysis uses."""
    list(Source.objects.select_for_update().filter(pk=source.pk))
    Original.objects.filter(source=source).delete()
    for dataset in source.datasets.all():
        used = {name for names in dataset.analyses.values_list("used_columns", flat=True) for name in names}
        dataset.columns.exclude(name__in=used).delete()
        outline = load_outline(dataset)
        reading = replace(outline.reading, sheets=(), skipped=(), notes=())
        columns = tuple(info for info in outline.columns if info.name in used)
        dataset.outline = as_json(replace(outline, reading=reading, columns=columns))
        dataset.save(update_fields=["outline"])
    Result.objects.filter(analysis__source=source).update(owner_details=as_json(OwnerDetails()))
    _recount(source)


def _recount(source: Source) -> None:
    blobs = (
        (Original.objects.filter(source=source), "content"),
        (StoredColumn.objects.filter(dataset__source=source), "content"),
        (Result.objects.filter(analysis__source=source), "fit"),
    )
    source.stored_bytes = sum(rows.aggregate(size=Sum(Length(field), default=0))["size"] for rows, field in blobs)
    source.save(update_fields=["stored_bytes"])
