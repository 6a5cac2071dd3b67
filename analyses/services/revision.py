"""Changing a model, which makes another analysis: of the same dataset for its owner, of a copy for anyone else."""

from collections.abc import Mapping
from dataclasses import replace

from analyses.model.spec import RECIPROCAL_WEIGHTS, ModelSpec
from analyses.report.sentences import default_title
from analyses.services.access import Opened
from analyses.services.creation import Created, analyse
from analyses.services.data import Data, from_analysis, room_to_load
from analyses.services.loading import load_outline
from analyses.web.fields import Fields, fields_of_spec, merged, several
from analyses.web.grid import heading


def revise(*, opened: Opened, changes: Fields, owner_digest: str) -> Created:
    fields = _changed(opened, changes)
    with room_to_load(opened.analysis.dataset):
        data = from_analysis(opened, fields)
        if opened.is_owner and data.dataset is None:
            same_rows = data.table.row_count == opened.analysis.dataset.row_count and not several(changes, "sheet")
            fields = _changed(opened, changes, carried_over(opened, data, same_rows=same_rows))
        return analyse(data=data, fields=fields, owner_digest=owner_digest)


def carried_over(opened: Opened, data: Data, *, same_rows: bool) -> dict[str, list[str]]:
    """As much of a model as still means the same once its data has been edited or read another way."""
    names = {info.name for info in data.outline.columns}
    before = load_outline(opened.analysis.dataset).columns
    with_units = {info.name: heading(info) for info in before if info.unit and info.name not in names}
    spec = _renamed(opened.fit.spec, with_units)
    if not names.issuperset(spec.columns):
        return {}
    fields = _present(opened) | fields_of_spec(spec)
    return fields if same_rows else fields | {"exclude": []}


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
