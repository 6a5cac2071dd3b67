"""Asking before a link shows a column that may tell people apart."""

from collections.abc import Collection

from analyses.fitting.result import Fit
from analyses.model.private import Private, needing_consent, private_columns
from analyses.services.data import Data
from analyses.services.loading import columns_used_by, load_outline, load_table
from analyses.tables.table import Column, Kind
from analyses.text.notices import Option, Refusal
from analyses.text.wording import shortened

ANY_COLUMN = "*"
# A column is judged beside the table's first ones and its own neighbours, so a wide table is not loaded whole.
_FIRST_COLUMNS = 20


def require_consent(data: Data, fit: Fit, *, agreed: Collection[str]) -> None:
    """Refuses a fit whose link would show a private column that was not agreed to.

    A copy holds only what was shared, and nobody is asked twice about a column that is read in the same way.
    """
    if ANY_COLUMN in agreed or data.source.copied_from:
        return
    new = [name for name in fit.spec.columns if name not in agreed]
    if new and not data.source._state.adding:
        shown = _shown_before(data)
        new = [name for name in new if name not in shown]
    if not new:
        return
    private = needing_consent((data.table[name] for name in new), _private_among(data, new))
    if names := list(private):
        found = " ".join(f"“{shortened(name)}” {private[name]}." for name in names[:5])
        these = "this column" if len(names) == 1 else f"these {len(names)} columns"
        rows = "every row that the filters keep" if fit.spec.filters else "every row"
        raise Refusal(
            "private_column",
            f"{found} Anyone with the link will see {these}, in {rows}, beside the others that the model uses. "
            "Nothing has been shared yet.",
            field="publish",
            options=(Option(f"Fit, and let the link show {these}", tuple(("publish", name) for name in names)),),
        )


def _shown_before(data: Data) -> set[str]:
    """The columns that a link already shows. On another sheet, or with labels for its codes, a column is a new one."""
    kinds, shown = {info.name: info.kind for info in data.outline.columns}, set()
    for dataset in data.source.datasets.all():
        outline = data.outline if dataset == data.dataset else load_outline(dataset)
        if outline.reading.options.sheet == data.outline.reading.options.sheet:
            alike = {info.name for info in outline.columns if kinds.get(info.name) is info.kind}
            shown |= alike.intersection(columns_used_by(dataset.analyses.all()))
    return shown


def _private_among(data: Data, names: list[str]) -> dict[str, Private]:
    if data.dataset is None:
        return private_columns(data.table.columns)
    infos = data.outline.columns
    places = [place for place, info in enumerate(infos) if info.name in names and info.kind is not Kind.TEXT]
    near = {place + step for place in places for step in (-2, -1, 1)}
    if places:
        near.update(range(_FIRST_COLUMNS))
    loaded = {column.info.name: column for column in data.table.columns}
    columns: list[Column] = []
    for place, info in enumerate(infos):
        if info.name in loaded:
            columns.append(loaded[info.name])
        elif place in near:
            columns += load_table(data.dataset, [info.name]).columns
    return private_columns(columns)
