"""Removing analyses, and with them any data that nothing uses any more."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analyses.fitting.arrays import Mask
from analyses.models import Analysis, Dataset, Original, OwnerKey, Result, Source, Tombstone
from analyses.services.disk import is_tight, remove_even_when_full
from analyses.services.loading import Outline, OwnerDetails, as_json, load_fit, load_outline, load_table
from analyses.services.locks import instalments, lock_sources
from analyses.services.sharing import only_rows, shared_rows, withheld_note
from analyses.services.space import recount
from analyses.tables import column_to_bytes, for_viewer
from analyses.tables.table import Reading

DRAFT_LIFETIME = timedelta(days=1)
_INSTALMENT_ON_A_TIGHT_DISK = 20


def delete_analyses(*, analyses: QuerySet[Analysis], deleted_by: str = "", note: str = "") -> int:
    doomed = list(analyses.values_list("pk", "source_id"))
    for part in instalments(doomed, _INSTALMENT_ON_A_TIGHT_DISK if is_tight() else None):
        ids, source_ids = zip(*part, strict=True)
        remove_even_when_full(partial(_delete, ids, source_ids, deleted_by, note))
        erase_ownerless(source_ids)
    return len(doomed)


@transaction.atomic
def _delete(ids: Sequence[str], source_ids: Sequence[str], deleted_by: str, note: str) -> None:
    lock_sources(source_ids)
    tombstones = [Tombstone(pk, deleted_by=deleted_by, note=note) for pk in ids]
    Tombstone.objects.bulk_create(tombstones, ignore_conflicts=True)
    Analysis.objects.filter(pk__in=ids).delete()
    Dataset.objects.filter(source__in=source_ids, analyses=None).delete()
    unused = Source.objects.filter(pk__in=source_ids, analyses=None)
    # The copies of a deleted copy pass to its own original, oldest last, so that a withdrawal still finds them.
    for pk, original in unused.exclude(copied_from="").order_by("-created_at").values_list("pk", "copied_from"):
        Source.objects.filter(copied_from=pk).update(copied_from=original)
    unused.delete()
    recount(source_ids)


def purge_drafts() -> None:
    old = Source.objects.filter(draft_digest__gt="", created_at__lt=timezone.now() - DRAFT_LIFETIME)
    remove_even_when_full(partial(delete_drafts, old))


@transaction.atomic
def delete_drafts(drafts: QuerySet[Source]) -> None:
    """Deletes these drafts. One that is being answered is no draft by the time that its lock is free."""
    lock_sources(list(drafts.values_list("pk", flat=True)))
    drafts.all().delete()


def erase_ownerless(source_ids: Collection[str]) -> None:
    """Erases the private parts of those sources that have no owner left to see them, or to ask for it."""
    owned = OwnerKey.objects.filter(analysis__source__in=source_ids).values("analysis__source")
    for source in Source.objects.filter(pk__in=source_ids).exclude(pk__in=owned):
        erase_unused(source=source)


def erase_unused(*, source: Source) -> None:
    """Erases all of a source but its name, and the cells that some analysis's link shows."""
    remove_even_when_full(partial(_erase_unused, source))


@transaction.atomic
def _erase_unused(source: Source) -> None:
    lock_sources([source.pk])
    Original.objects.filter(source=source).delete()
    for dataset in source.datasets.all():
        _keep_shared_cells(dataset)
    Result.objects.filter(analysis__source=source).update(owner_details=as_json(OwnerDetails()))
    source.analyses.update(choices=None)  # They name the sheet.
    recount([source.pk])


def _keep_shared_cells(dataset: Dataset) -> None:
    shared = _shared_rows_by_column(dataset)
    dataset.columns.exclude(name__in=shared).delete()
    outline, infos = load_outline(dataset), []
    for info in outline.columns:
        if info.name in shared:  # One at a time, so that a large dataset needs no heavy turn.
            column = only_rows(for_viewer(load_table(dataset, [info.name]).columns[0]), shared[info.name])
            infos.append(column.info)
            if column.unread is not None or shared[info.name] is not None:
                dataset.columns.filter(name=info.name).update(content=column_to_bytes(column))
    # The settings name a sheet and columns too. A column's place, as in #2, no longer holds once others are gone.
    read_as = tuple(f"{name}={way}" for name, way in outline.ways_asked if name in shared)
    options = replace(outline.reading.options, sheet=None, read_as=read_as)
    overrides = replace(outline.overrides, sheet=None, read_as=read_as)
    reading = Reading(outline.reading.format, options, notes=withheld_note(outline.reading, shared.values()))
    dataset.outline = as_json(Outline(reading, overrides, tuple(infos)))
    dataset.save(update_fields=["outline"])


def _shared_rows_by_column(dataset: Dataset) -> dict[str, Mask | None]:
    """For each used column, the rows that at least one link shows; None for all of them."""
    shared: dict[str, Mask | None] = {}
    for analysis in dataset.analyses.order_by("created_at"):
        if partly := [name for name in analysis.used_columns if name not in shared or shared[name] is not None]:
            rows = shared_rows(analysis, load_fit(analysis))
            for name in partly:
                before = shared.get(name)
                both = rows if rows is None or before is None else rows | before
                shared[name] = None if both is None or both.all() else both
    return shared
