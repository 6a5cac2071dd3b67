"""Changing a model, which makes another analysis: of the same dataset for its owner, of a copy for anyone else."""

from dataclasses import replace

from analyses.model.expressions.tree import names_in
from analyses.options import Fields, fields_of_choices, merged, require_within_limits
from analyses.report.prose.sentences import default_title
from analyses.services.access import Opened
from analyses.services.creation import Created, Start, analyse
from analyses.services.data import Data, from_analysis, room_to_load
from analyses.services.matching import Match
from analyses.services.recoding import with_codes_as_labels
from analyses.services.rereading import for_sheet, reread_match
from analyses.services.weighting import CONFIRMED
from analyses.text.digits import count
from analyses.text.notices import Note, Refusal


def revise(*, opened: Opened, changes: Fields, owner_digest: str) -> Created:
    changes = merged({}, for_sheet(opened, changes) if opened.is_owner else changes)
    require_within_limits(changes)
    start = Start(opened.fit.choices, own_title(opened))
    with room_to_load(opened.analysis.dataset):
        data = from_analysis(opened, changes)
        if opened.is_owner and data.dataset is None:
            match = reread_match(opened, data)
            start, data = _carried(opened, match, data), with_lost_rows_named(opened, match, data)
            start = replace(start, choices=with_codes_as_labels(start.choices, opened, data.table))
        return analyse(data=data, fields=changes, owner_digest=owner_digest, start=start)


def carried_over(opened: Opened, match: Match, data: Data) -> dict[str, list[str]]:
    """What is carried over of a model, as request fields, which can wait in an address while a question is answered."""
    start = _carried(opened, match, data)
    settled = {"weights_are": [CONFIRMED]} if opened.fit.spec.weight_column else {}
    model = fields_of_choices(start.choices, data.outline.columns)
    return model | settled | ({"title": [start.title]} if start.title else {})


def _carried(opened: Opened, match: Match, data: Data) -> Start:
    """As much of a model as still means the same once its data has been edited or read another way."""
    spec = opened.fit.spec
    if match.columns.keys().isdisjoint(names_in(spec.y, *spec.x)):
        return Start()
    for kept in spec.filters:
        if kept.column not in match.columns:
            message = (
                f"Column “{kept.column}” is gone, so the rows that its filter removed would come back. "
                "Keep the column, or remove the filter from the result first."
            )
            raise Refusal("filter_column_gone", message, field="filter")
    exclusions = tuple(
        replace(exclusion, rows=tuple(sorted(match.rows[row] for row in exclusion.rows if row in match.rows)))
        for exclusion in spec.exclusions
    )
    choices = replace(opened.fit.choices.with_columns(match.columns, data.outline.columns), exclusions=exclusions)
    # A y or x that is gone will be guessed, and what was chosen for it does not apply.
    if choices.y is None:
        choices = replace(choices, y_transform=None)
    if not choices.x:
        choices = replace(choices, x_transform=None, degree=1)
    return Start(choices, own_title(opened) if choices.y is not None and choices.x else "")


def own_title(opened: Opened) -> str:
    """The title, if it was given by hand."""
    return "" if opened.analysis.title == default_title(opened.fit) else opened.analysis.title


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
