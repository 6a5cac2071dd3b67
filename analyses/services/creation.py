"""Fitting data and saving the analysis. All slow work is done before the transaction opens."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import F

from analyses.fitting import FORMAT_VERSION, fit_to_json
from analyses.fitting.evidence import Verdict
from analyses.fitting.result import Fit
from analyses.model.guess import guess_columns
from analyses.models import Analysis, Dataset, Original, OwnerKey, Result, Source, StoredColumn
from analyses.report.sentences import default_title, equation
from analyses.services import access
from analyses.services.data import Data, Upload, fit_in_turn
from analyses.services.deletion import purge_drafts
from analyses.services.loading import OwnerDetails, as_json
from analyses.services.space import require_room
from analyses.tables import cell_texts, column_to_bytes
from analyses.text.notices import Denied, Note
from analyses.text.wording import shortened
from analyses.web.fields import Fields, named_columns, spec_from, title_from

UNREAD_CELLS_KEPT = 50
CORRELATIONS_KEPT = 50
_CELL_LENGTH = 60


@dataclass(frozen=True)
class Created:
    analysis: Analysis
    fit: Fit


def fit_data(data: Data, fields: Fields) -> tuple[Fit, OwnerDetails]:
    y, x = named_columns(fields, data.outline.columns)
    details = OwnerDetails()
    if y is None or not x:
        guess = guess_columns(data.table, y, x)
        y, x = guess.y, guess.x
        strongest = sorted(guess.correlations, key=lambda pair: -abs(pair[1] or 0))[:CORRELATIONS_KEPT]
        details = OwnerDetails(guessed=guess.had_choice, correlations=tuple(strongest))
    fit = fit_in_turn(data.table, spec_from(fields, data.outline.columns, y, x))
    return _set_private_text_apart(data, fit, details)


def analyse(*, data: Data, fields: Fields, owner_digest: str) -> Created:
    title = title_from(fields)
    # Writing is the slowest part of a large upload. Compressing beside the fit halves what is written.
    with ThreadPoolExecutor(1) as background:
        blobs = background.submit(_compressed, data)
        fit, details = fit_data(data, fields)
    analysis = Analysis(
        source=data.source,
        title=title or default_title(fit),
        used_columns=fit.spec.columns,
        equation=equation(fit),
        n=fit.model.n,
        r_squared=fit.model.r_squared,
        cross_check_agrees=fit.cross_check.agrees,
        warning_count=_warning_count(fit),
    )
    result = Result(format_version=FORMAT_VERSION, fit=fit_to_json(fit), owner_details=as_json(details))
    _save(data, *blobs.result(), analysis, result, owner_digest)
    return Created(analysis, fit)


def _warning_count(fit: Fit) -> int:
    return sum(note.warning for note in fit.notes) + sum(check.verdict is Verdict.PROBLEM for check in fit.checks)


def keep_draft(*, upload: Upload, owner_digest: str) -> Source:
    """Holds data that raised a question, so that answering it needs no second upload."""
    source = upload.as_source()
    original = upload.as_original(source)
    source.draft_digest, source.stored_bytes = owner_digest, len(original.content)
    with transaction.atomic():
        purge_drafts()
        require_room(source.stored_bytes)
        source.save(force_insert=True)
        original.save(force_insert=True)
    return source


def _set_private_text_apart(data: Data, fit: Fit, details: OwnerDetails) -> tuple[Fit, OwnerDetails]:
    notes = tuple(dict.fromkeys((*data.table.reading.notes, *fit.notes)))
    cells: list[tuple[int, str]] = []
    for group in fit.left_out:
        if group.code == "unread" and group.column is not None:
            rows = group.rows[:UNREAD_CELLS_KEPT]
            texts = cell_texts(data.table[group.column], [row - 1 for row in rows])
            cells += zip(rows, (shortened(text, _CELL_LENGTH) for text in texts), strict=True)
    private: tuple[Note, ...] = tuple(note for note in notes if note.private_detail)
    public = tuple(dict.fromkeys(replace(note, private_detail="") for note in notes))
    return replace(fit, notes=public), replace(details, unread_cells=tuple(cells), notes=private)


def _compressed(data: Data) -> tuple[Original | None, dict[str, bytes]]:
    """The original and the columns, where they are not stored already."""
    columns = {} if data.dataset else {column.info.name: column_to_bytes(column) for column in data.table.columns}
    return data.upload.as_original(data.source) if data.upload else None, columns


def _save(
    data: Data,
    original: Original | None,
    columns: dict[str, bytes],
    analysis: Analysis,
    result: Result,
    owner_digest: str,
) -> None:
    size = len(original.content if original else b"") + sum(map(len, columns.values())) + len(result.fit)
    with transaction.atomic():
        require_room(size)
        if data.source._state.adding:
            data.source.stored_bytes = size
            data.source.save(force_insert=True)
        else:
            _add_to_source(data, analysis, size)
        if original:
            original.save(force_insert=True)
        analysis.dataset = data.dataset or _new_dataset(data, columns)
        analysis.save(force_insert=True)
        result.analysis = analysis
        result.save(force_insert=True)
        OwnerKey.objects.create(analysis=analysis, digest=owner_digest)


def _add_to_source(data: Data, analysis: Analysis, size: int) -> None:
    """The update locks the source, so nothing is deleted, erased or withdrawn between these checks and the commit."""
    sources = Source.objects.filter(pk=data.source.pk)
    if not sources.update(stored_bytes=F("stored_bytes") + size, draft_digest=""):
        raise access.deleted()
    if sources.filter(withdrawn=True).exists():
        raise access.withdrawn()
    used = analysis.used_columns
    if data.dataset:
        erased = data.dataset.columns.filter(name__in=used).count() < len(used)
    else:
        erased = not Original.objects.filter(source=data.source).exists()
    if erased:
        raise Denied(410, "erased", "That data was erased a moment ago, so nothing was saved.")


def _new_dataset(data: Data, columns: dict[str, bytes]) -> Dataset:
    dataset = Dataset.objects.create(source=data.source, row_count=data.table.row_count, outline=as_json(data.outline))
    StoredColumn.objects.bulk_create(
        (StoredColumn(dataset=dataset, name=name, content=content) for name, content in columns.items()), batch_size=50
    )
    return dataset
