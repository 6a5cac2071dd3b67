"""Fitting data and saving the analysis. All slow work is done before the transaction opens."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from analyses.fitting.evidence import Verdict
from analyses.fitting.result import Fit
from analyses.model.choices import Choices
from analyses.model.expressions.tree import names_in
from analyses.model.guess import guess_columns
from analyses.models import Analysis, Dataset, Original, OwnerKey, Result, Source, StoredColumn
from analyses.options import Fields, edited_choices, one, several, title_from
from analyses.report.families import report_of
from analyses.report.prose.sentences import default_title
from analyses.services import access
from analyses.services.consent import require_consent
from analyses.services.data import Data, Upload, fit_in_turn, other_sheets_searched, with_columns
from analyses.services.deletion import purge_drafts
from analyses.services.differences import choices_in_words
from analyses.services.like import choices_like
from analyses.services.loading import OwnerDetails, as_json, load_fit
from analyses.services.locks import lock_owner, lock_sources
from analyses.services.repeats import repeated_analysis
from analyses.services.space import require_room
from analyses.services.titles import mentions
from analyses.services.weighting import require_uncertainties_used, require_weights_meant
from analyses.stored import FORMAT_VERSION, fit_to_json
from analyses.tables import Table, cell_texts, column_to_bytes
from analyses.text.notices import Note
from analyses.text.wording import shortened

UNREAD_CELLS_KEPT = 50
CORRELATIONS_KEPT = 50
_CELL_LENGTH = 60


@dataclass(frozen=True)
class Created:
    analysis: Analysis
    fit: Fit


@dataclass(frozen=True)
class Start:
    """What a request's fields edit: an earlier analysis's choices and any title given to it by hand, or nothing."""

    choices: Choices = field(default_factory=Choices)
    title: str = ""

    def title_for(self, fit: Fit) -> str:
        """The title, unless it names a column that was in y, or in x, and no longer is. That would be false."""
        old, new = self.choices, fit.choices
        moved = set(names_in(*old.x)) - set(names_in(*new.x))
        moved |= set(names_in(old.y or "")) - set(names_in(new.y or ""))
        return "" if any(mentions(self.title, column) for column in moved) else self.title


_FROM_NOTHING = Start()


def fit_data(data: Data, fields: Fields, start: Start = _FROM_NOTHING) -> tuple[Fit, OwnerDetails]:
    with other_sheets_searched(data.outline.reading, data.source, data.upload):
        present = start.choices
        if like := one(fields, "like"):
            present = choices_like(like, data.outline.columns)
            fields = {name: values for name, values in fields.items() if name not in ("x", "y") or any(values)}
        choices = edited_choices(present, fields, data.outline.columns)
    details, agreed = OwnerDetails(), list(several(fields, "publish"))
    if data.dataset:
        agreed += start.choices.columns
    if choices.y is None or not choices.x:
        data = with_columns(data, [info.name for info in data.outline.columns])
        choices, details, guessed = _with_guess(data.table, choices)
        agreed += guessed
    else:
        data = with_columns(data, choices.columns)
    spec = choices.spec(data.table)
    require_weights_meant(spec, present, fields, data.outline.columns)
    require_uncertainties_used(spec, choices, present)
    fit = fit_in_turn(data.table, spec)
    require_consent(data, fit, agreed=agreed)
    return _set_private_text_apart(data, fit, details)


def _with_guess(table: Table, choices: Choices) -> tuple[Choices, OwnerDetails, list[str]]:
    """The choices with both a y and an x, what the owner is told of the guess, and the columns that were guessed."""
    in_y, in_x = () if choices.y is None else names_in(choices.y), names_in(*choices.x)
    taken = (choices.by, *choices.also_y)
    if free := tuple(each for each in table.columns if each.info.name not in taken or each.info.name in (*in_y, *in_x)):
        table = replace(table, columns=free)
    guess = guess_columns(table, in_y[0] if in_y else None, in_x)
    strongest = sorted(guess.correlations, key=lambda pair: -abs(pair[1] or 0))[:CORRELATIONS_KEPT]
    return (
        replace(choices, y=guess.y if choices.y is None else choices.y, x=choices.x or guess.x),
        OwnerDetails(guessed=guess.had_choice, may_be_reversed=guess.may_be_reversed, correlations=tuple(strongest)),
        [name for name in (guess.y, *guess.x) if name not in (*in_y, *in_x)],
    )


def analyse(
    *, data: Data, fields: Fields, owner_digest: str, start: Start = _FROM_NOTHING, is_new_owner: bool = False
) -> Created:
    """Saves a new analysis, unless this owner already has the very same one."""
    title = title_from(fields)
    # Writing is the slowest part of a large upload. Compressing beside the fit halves what is written.
    with ThreadPoolExecutor(1) as background:
        blobs = background.submit(_compressed, data)
        fit, details = fit_data(data, fields, start)
    if "title" not in fields:
        title = start.title_for(fit)
    analysis = Analysis(
        source=data.source,
        title=title or default_title(fit),
        used_columns=fit.spec.columns,
        equation=report_of(fit).equation(),
        choices=choices_in_words(fit, data.outline),
        n=fit.model.n,
        r_squared=fit.model.r_squared,
        cross_check_agrees=fit.cross_check.agrees,
        warning_count=_warning_count(fit),
    )
    result = Result(format_version=FORMAT_VERSION, fit=fit_to_json(fit), owner_details=as_json(details))
    original, columns = blobs.result()
    with transaction.atomic():
        if not is_new_owner:
            lock_owner(owner_digest)
            if earlier := repeated_analysis(analysis, fit, data, columns, title=title, owner_digest=owner_digest):
                return Created(earlier, load_fit(earlier))
        _save(data, original, columns, analysis, result, owner_digest)
    return Created(analysis, fit)


def _warning_count(fit: Fit) -> int:
    return sum(note.warning for note in fit.notes) + sum(check.verdict is Verdict.PROBLEM for check in fit.checks)


def keep_draft(*, upload: Upload, owner_digest: str) -> Source:
    """Holds data that raised a question, so that answering it needs no second upload."""
    source = upload.as_source()
    original = upload.as_original(source)
    source.draft_digest, source.stored_bytes = owner_digest, len(original.content)
    with transaction.atomic():
        lock_owner(owner_digest)
        purge_drafts()
        waiting = Source.objects.filter(draft_digest=owner_digest, name=source.name, stored_bytes=source.stored_bytes)
        if earlier := waiting.filter(original__content=original.content).first():
            waiting.filter(pk=earlier.pk).update(created_at=timezone.now())
            return earlier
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
    require_room(size)
    invited = False
    if data.source._state.adding:
        _require_still_served(data.source.copied_from)
        data.source.stored_bytes = size
        data.source.save(force_insert=True)
    else:
        invited = _add_to_source(data, size, owner_digest)
    if original:
        original.save(force_insert=True)
    analysis.dataset = data.dataset or _new_dataset(data, columns)
    analysis.save(force_insert=True)
    result.analysis = analysis
    result.save(force_insert=True)
    OwnerKey.objects.create(analysis=analysis, digest=owner_digest, invited=invited)


def _require_still_served(source_id: str) -> None:
    """Refuses a source that was deleted or withdrawn. It takes the source's lock, so that holds until the commit."""
    if source_id:
        lock_sources([source_id])
        withdrawn = Source.objects.filter(pk=source_id).values_list("withdrawn", flat=True).first()
        if withdrawn is not False:
            raise access.withdrawn() if withdrawn else access.deleted()


def _add_to_source(data: Data, size: int, owner_digest: str) -> bool:
    """Adds to the size of a source whose data is still there. Returns whether this owner came by an edit link."""
    _require_still_served(data.source.pk)
    if data.dataset:
        outline = Dataset.objects.filter(pk=data.dataset.pk).values_list("outline", flat=True).first()
        if outline is None:
            raise access.deleted()
        if outline != data.dataset.outline:
            raise access.erased()
    elif not Original.objects.filter(source=data.source).exists():
        raise access.erased()
    Source.objects.filter(pk=data.source.pk).update(stored_bytes=F("stored_bytes") + size, draft_digest="")
    own_keys = OwnerKey.objects.filter(analysis__source=data.source, digest=owner_digest, invited=False)
    return data.source.draft_digest != owner_digest and not own_keys.exists()


def _new_dataset(data: Data, columns: dict[str, bytes]) -> Dataset:
    dataset = Dataset.objects.create(source=data.source, row_count=data.table.row_count, outline=as_json(data.outline))
    StoredColumn.objects.bulk_create(
        (StoredColumn(dataset=dataset, name=name, content=content) for name, content in columns.items()), batch_size=50
    )
    return dataset
