"""Changing a model, which makes another analysis: of the same dataset for its owner, of a copy for anyone else."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from analyses.model.spec import RECIPROCAL_WEIGHTS, ModelSpec
from analyses.report.prose.sentences import default_title
from analyses.services.access import Opened
from analyses.services.creation import Created, analyse
from analyses.services.data import Data, from_analysis, room_to_load
from analyses.services.matching import Match
from analyses.services.rereading import for_sheet, reread_match
from analyses.text.digits import count
from analyses.text.notices import Note, Refusal
from analyses.web.fields import Fields, fields_of_spec, merged, several


def revise(*, opened: Opened, changes: Fields, owner_digest: str) -> Created:
    if opened.is_owner:
        changes = for_sheet(opened, changes)
    fields = _changed(opened, changes)
    with room_to_load(opened.analysis.dataset):
        data = from_analysis(opened, fields)
        if opened.is_owner and data.dataset is None:
            match = reread_match(opened, data)
            fields = _changed(opened, changes, carried_over(opened, match))
            data = with_lost_rows_named(opened, match, data)
        return analyse(data=data, fields=fields, owner_digest=owner_digest)


def carried_over(opened: Opened, match: Match) -> dict[str, list[str]]:
    """As much of a model as still means the same once its data has been edited or read another way."""
    spec = opened.fit.spec
    lost = [name for name in spec.columns if name not in match.columns]
    if not match.columns.keys() & {spec.y, *spec.x}:
        return {}
    for kept in spec.filters:
        if kept.column in lost:
            message = (
                f"Column “{kept.column}” is gone, so the rows that its filter removed would come back. "
                "Keep the column, or remove the filter from the result first."
            )
            raise Refusal("filter_column_gone", message, field="filter")
    rows = tuple(match.rows[row] for row in spec.exclude if row in match.rows)
    moved = replace(_renamed(_without(spec, lost), match.columns), exclude=rows)
    fields = _present(opened) | fields_of_spec(moved)
    # What is asked for by no name is guessed.
    outdated = ["y", "y_transform", "title"] * (spec.y in lost) + ["x_transform", "degree", "title"] * (not moved.x)
    return fields | {name: [] for name in outdated}


def with_lost_rows_named(opened: Opened, match: Match, data: Data) -> Data:
    """Warns where a row that was left out by hand may have come back in another form."""
    if not (lost := [row for row in opened.fit.spec.exclude if row in match.untraced]):
        return data
    message = (
        f"{count(len(lost), 'row')} left out of the earlier analysis could not be found in this data. "
        "Look for any that should be left out again."
    )
    reading = data.table.reading
    notes = (*reading.notes, Note("left_out_rows_lost", message, warning=True))
    return replace(data, table=replace(data.table, reading=replace(reading, notes=notes)))


def _without(spec: ModelSpec, lost: Collection[str]) -> ModelSpec:
    return replace(
        spec,
        x=tuple(name for name in spec.x if name not in lost),
        weights=None if spec.weights in lost else spec.weights,
        missing_codes=tuple(pair for pair in spec.missing_codes if pair[0] not in lost),
        categorical=tuple(name for name in spec.categorical if name not in lost),
        baselines=tuple(pair for pair in spec.baselines if pair[0] not in lost),
    )


def _renamed(spec: ModelSpec, new_names: Mapping[str, str]) -> ModelSpec:
    def new(name: str) -> str:
        return new_names.get(name, name)

    return replace(
        spec,
        y=new(spec.y),
        x=tuple(map(new, spec.x)),
        weights=spec.weights and new(spec.weights),
        filters=tuple(replace(kept, column=new(kept.column)) for kept in spec.filters),
        missing_codes=tuple((new(name), code) for name, code in spec.missing_codes),
        categorical=tuple(map(new, spec.categorical)),
        baselines=tuple((new(name), level) for name, level in spec.baselines),
    )


def _present(opened: Opened) -> dict[str, list[str]]:
    named_by_hand = opened.analysis.title != default_title(opened.fit)
    return fields_of_spec(opened.fit.spec) | {"title": [opened.analysis.title] if named_by_hand else []}


def _changed(opened: Opened, changes: Fields, present: Fields | None = None) -> dict[str, list[str]]:
    spec = opened.fit.spec
    changes = _with_swap(spec, changes)
    return merged(merged(_present(opened) if present is None else present, _outdated(spec, changes)), changes)


def _with_swap(spec: ModelSpec, changes: Fields) -> Fields:
    """Choosing the same column on both sides means "the other way round"."""
    y, x = several(changes, "y"), several(changes, "x")
    if len(y) != 1 or y[0] not in x:
        return changes
    if y[0] != spec.y:
        return {**changes, "x": [spec.y if name == y[0] else name for name in x]}
    return {**changes, "y": [name for name in spec.x if name not in x][:1]}


def _outdated(spec: ModelSpec, changes: Fields) -> dict[str, list[str]]:
    """Settings that were chosen for a column that is being replaced."""
    names = []
    if several(changes, "y") not in ([], [spec.y]):
        names += ["y_transform", "title"]
    if several(changes, "x") not in ([], list(spec.x)):
        names += ["x_transform", "degree", "title", *(["weights"] if spec.weights in RECIPROCAL_WEIGHTS else [])]
    return {name: [] for name in names}
