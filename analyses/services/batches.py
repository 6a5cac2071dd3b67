"""Saved batches of unknowns. Only the signals are stored; results follow from the analysis, which never changes."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import QuerySet

from analyses.calibration.criteria import Criteria, Particulars
from analyses.calibration.unknowns import Unknown
from analyses.models import ID_PATTERN, Analysis, Batch, new_id
from analyses.options import one_line
from analyses.services import access
from analyses.services.locks import lock_sources
from analyses.services.space import recount, require_room
from analyses.text.notices import Denied, Refusal
from analyses.text.wording import MAX_TITLE_LENGTH

MAX_BATCHES = 500


@dataclass(frozen=True)
class NewBatch:
    analysis: Analysis
    unknowns: Sequence[Unknown]
    analyte: str = ""  # in a run


@transaction.atomic
def save_batches(
    *, new: Sequence[NewBatch], particulars: Particulars, criteria: Criteria, omitted: Sequence[str] = ()
) -> list[Batch]:
    """One batch, or a run: a batch for each analyte of one source, which are opened and deleted together.

    `omitted` names the run's analytes that have no curve.
    """
    name, analyst, date = (one_line(text, field, MAX_TITLE_LENGTH) for field, text in asdict(particulars).items())
    source_ids, run = [new[0].analysis.source_id], new_id() if new[0].analyte else ""
    lock_sources(source_ids)
    batches: list[Batch] = []
    for each in new:
        if not Analysis.objects.filter(pk=each.analysis.pk).exists():
            raise access.deleted()
        saved = each.analysis.batches.count()
        if saved >= MAX_BATCHES:
            raise Refusal("too_many_batches", f"An analysis keeps up to {MAX_BATCHES} batches. Delete one first.")
        name = name or f"{'Run' if run else 'Batch'} {saved + 1}"
        stored = [asdict(unknown) for unknown in each.unknowns]
        require_room(len(json.dumps(stored)))
        details: dict[str, object] = {"criteria": asdict(criteria), "analyst": analyst, "date": date}
        details |= {"analyte": each.analyte, "place": len(batches), "analytes": len(new), "omitted": omitted}
        batches.append(
            Batch.objects.create(analysis=each.analysis, name=name, unknowns=stored, run=run, details=details)
        )
    recount(source_ids)
    return batches


def find_batch(analysis: Analysis, batch_id: str) -> Batch:
    return _found(analysis.batches.all(), batch_id)


def find_own_batch(analysis: Analysis, batch_id: str, owner_digest: str) -> Batch:
    return _found(_of_any_refit(analysis, owner_digest), batch_id)


def _found(batches: QuerySet[Batch], batch_id: str) -> Batch:
    batch = batches.filter(pk=batch_id).first() if ID_PATTERN.fullmatch(batch_id) else None
    if batch is None:
        raise Denied(404, "not_found", "There is no such batch. It may have been deleted.")
    return batch


def _of_any_refit(analysis: Analysis, owner_digest: str) -> QuerySet[Batch]:
    return Batch.objects.filter(analysis__source=analysis.source_id, analysis__keys__digest=owner_digest)


def list_batches(analysis: Analysis) -> list[Batch]:
    return list(analysis.batches.defer("unknowns").order_by("-created_at"))


def list_own_batches(analysis: Analysis, owner_digest: str) -> list[Batch]:
    """The batches of this owner's fits of the same data, newest first. A whole run counts as one."""
    batches = _of_any_refit(analysis, owner_digest).select_related("analysis").defer("unknowns")
    return list({batch.run or batch.pk: batch for batch in batches.order_by("-created_at")}.values())


def with_its_run(batch: Batch) -> list[Batch]:
    if not batch.run:
        return [batch]
    batches = Batch.objects.filter(analysis__source=batch.analysis.source_id, run=batch.run).select_related("analysis")
    return sorted(batches, key=lambda each: each.details["place"])


def unknowns_of(batch: Batch) -> list[Unknown]:
    return [Unknown(**stored | {"signals": tuple(stored["signals"])}) for stored in batch.unknowns]


def criteria_of(batch: Batch) -> Criteria | None:
    """What the batch was judged by; None for one that was saved without, whose link holds them."""
    return Criteria(**batch.details["criteria"]) if "criteria" in batch.details else None


def particulars_of(batch: Batch) -> Particulars:
    return Particulars(batch.name, batch.details.get("analyst", ""), batch.details.get("date", ""))


@transaction.atomic
def delete_batch(*, batch: Batch) -> None:
    source_ids = [batch.analysis.source_id]
    lock_sources(source_ids)
    Batch.objects.filter(pk__in=[each.pk for each in with_its_run(batch)]).delete()
    recount(source_ids)
