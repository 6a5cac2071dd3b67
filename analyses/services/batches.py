"""Saved batches of unknowns. Only the signals are stored; results follow from the analysis, which never changes."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from analyses.calibration.unknowns import Unknown
from analyses.models import ID_PATTERN, Analysis, Batch
from analyses.options import one_line
from analyses.services import access
from analyses.services.locks import lock_sources
from analyses.services.space import recount, require_room
from analyses.text.notices import Denied, Refusal
from analyses.text.wording import MAX_TITLE_LENGTH

MAX_BATCHES = 500


@transaction.atomic
def save_batch(*, analysis: Analysis, name: str, unknowns: Sequence[Unknown]) -> Batch:
    name = one_line(name, "name", MAX_TITLE_LENGTH)
    lock_sources([analysis.source_id])
    if not Analysis.objects.filter(pk=analysis.pk).exists():
        raise access.deleted()
    saved = analysis.batches.count()
    if saved >= MAX_BATCHES:
        raise Refusal("too_many_batches", f"An analysis keeps up to {MAX_BATCHES} batches. Delete one first.")
    stored = [asdict(unknown) for unknown in unknowns]
    require_room(len(json.dumps(stored)))
    batch = Batch.objects.create(analysis=analysis, name=name or f"Batch {saved + 1}", unknowns=stored)
    recount([analysis.source_id])
    return batch


def find_batch(analysis: Analysis, batch_id: str) -> Batch:
    batch = analysis.batches.filter(pk=batch_id).first() if ID_PATTERN.fullmatch(batch_id) else None
    if batch is None:
        raise Denied(404, "not_found", "There is no such batch. It may have been deleted.")
    return batch


def list_batches(analysis: Analysis) -> list[Batch]:
    return list(analysis.batches.defer("unknowns").order_by("-created_at"))


def unknowns_of(batch: Batch) -> list[Unknown]:
    return [Unknown(stored["name"], tuple(stored["signals"]), stored["dilution"]) for stored in batch.unknowns]


@transaction.atomic
def delete_batch(*, batch: Batch) -> None:
    source_ids = [batch.analysis.source_id]
    lock_sources(source_ids)
    batch.delete()
    recount(source_ids)
