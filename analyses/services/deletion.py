"""Removing analyses, and with them any data that nothing uses any more."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analyses.models import Analysis, Dataset, Original, OwnerKey, Result, Source, Tombstone
from analyses.services.loading import Outline, OwnerDetails, as_json, columns_used_by, load_outline, load_table
from analyses.services.locks import instalments, lock_sources
from analyses.services.space import recount
from analyses.tables import column_to_bytes, for_viewer
from analyses.tables.table import Reading

DRAFT_LIFETIME = timedelta(days=1)


def delete_analyses(*, analyses: QuerySet[Analysis], deleted_by: str = "", note: str = "") -> int:
    doomed = list(analyses.values_list("pk", "source_id"))
    for part in instalments(doomed):
        ids, source_ids = zip(*part, strict=True)
        tombstones = [Tombstone(pk, deleted_by=deleted_by, note=note) for pk in ids]
        with transaction.atomic():
            lock_sources(source_ids)
            Tombstone.objects.bulk_create(tombstones, ignore_conflicts=True)
            Analysis.objects.filter(pk__in=ids).delete()
            Dataset.objects.filter(source__in=source_ids, analyses=None).delete()
            Source.objects.filter(pk__in=source_ids, analyses=None).delete()
            recount(source_ids)
        erase_ownerless(source_ids)
    return len(doomed)


def purge_drafts() -> None:
    Source.objects.filter(draft_digest__gt="", created_at__lt=timezone.now() - DRAFT_LIFETIME).delete()


def erase_ownerless(source_ids: Collection[str]) -> None:
    """Once its last owner is gone, nobody could see a source's private parts, or ask for them to be erased."""
    owned = OwnerKey.objects.filter(analysis__source__in=source_ids).values("analysis__source")
    for source in Source.objects.filter(pk__in=source_ids).exclude(pk__in=owned):
        erase_unused(source=source)


@transaction.atomic
def erase_unused(*, source: Source) -> None:
    """Leaves the source's name, and what viewers can get anyway: the values of the columns that some analysis uses."""
    lock_sources([source.pk])
    Original.objects.filter(source=source).delete()
    for dataset in source.datasets.all():
        _keep_used_values(dataset)
    Result.objects.filter(analysis__source=source).update(owner_details=as_json(OwnerDetails()))
    source.analyses.update(choices=None)  # They name the sheet.
    recount([source.pk])


def _keep_used_values(dataset: Dataset) -> None:
    used = columns_used_by(dataset.analyses.all())
    dataset.columns.exclude(name__in=used).delete()
    outline, infos = load_outline(dataset), []
    for info in outline.columns:
        if info.name in used:  # One at a time, so that a large dataset needs no heavy turn.
            column = for_viewer(load_table(dataset, [info.name]).columns[0])
            infos.append(column.info)
            if column.unread is not None:
                dataset.columns.filter(name=info.name).update(content=column_to_bytes(column))
    reading = Reading(outline.reading.format, replace(outline.reading.options, sheet=None))
    dataset.outline = as_json(Outline(reading, replace(outline.overrides, sheet=None), tuple(infos)))
    dataset.save(update_fields=["outline"])
