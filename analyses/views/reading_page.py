"""What the page "How the data was read" shows: a preview, the lines not used, and the controls."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from analyses.options import READING_FIELDS, REPEATING, Fields, fields_of_options, pairs_of, several
from analyses.options.controls import Control, Menu, TextBox
from analyses.services.loading import PREVIEW_ROWS, Outline
from analyses.services.reopening import typed_cells
from analyses.tables import WAYS, Table, cell_texts, way_of

PREVIEW_COLUMNS = 30
_ONLY_WHERE_FOUND = ("separator", "encoding", "hidden")
_CERTAIN_ENCODINGS = ("ascii", "utf")
_ANSWERS = {"keep_line": "Line {} is data", "skip_line": "Line {} is left out", "read_as": "{}"}


def as_replacement(fields: Fields) -> dict[str, list[str]]:
    """Fields that set the whole reading, and do not merely add to a stored one."""
    whole = {name: list(values) for name, values in fields.items()}
    for name in READING_FIELDS:
        values = several(fields, name)
        # A blank value clears what was stored.
        whole[name] = ["", *values] if name in REPEATING or not values else list(values)
    return whole


def preview_context(table: Table, fresh: Table | None, outline: Outline) -> dict[str, Any]:
    """The first rows, and the skipped lines that are not listed with a button."""
    shown = replace(table, columns=table.columns[:PREVIEW_COLUMNS])
    rows = range(min(PREVIEW_ROWS, table.row_count))
    columns = []
    for column, typed in zip(shown.columns, typed_cells(shown, fresh, PREVIEW_ROWS), strict=True):
        # An unsettled column is shown as typed, since either reading of it would answer its question.
        cells = typed if column.info.question else cell_texts(column, rows)
        columns.append([(cell, column.info.kind) for cell in cells])
    listed = {line.text for line in outline.reading.unused}
    return {
        "outline": outline,
        "row_count": table.row_count,
        "preview_columns": [column.info for column in shown.columns],
        "preview_rows": list(zip(*columns, strict=True)),
        "skipped": [(text, why) for text, why in outline.reading.skipped if text not in listed],
    }


def form_context(fields: Fields, outline: Outline | None, *, choosing: bool) -> dict[str, Any]:
    """The page's forms, each of which carries all that was said so far. `choosing` offers x and y too."""
    controls = list(_controls(fields, outline))
    columns = outline.columns if outline else ()
    y, x = several(fields, "y"), several(fields, "x")
    in_settings = {control.name for control in controls}
    choices: list[str] = []
    if choosing and columns and len(x) <= 1:
        choices = list(dict.fromkeys([*(info.name for info in columns), *y, *x]))
        in_settings |= {"y", "x"}
    state = pairs_of(as_replacement(fields))
    # An earlier answer has a tick box, but the blank that clears the stored ones stays hidden.
    unticked = [(name, value) for name, value in state if not (name in _ANSWERS and value)]
    return {
        "controls": controls,
        "shown": urlencode(pairs_of(fields)),
        "state": state,
        "state_without_columns": [(name, value) for name, value in state if name not in ("y", "x")],
        "state_without_controls": [(name, value) for name, value in unticked if name not in in_settings],
        "earlier_answers": list(_earlier_answers(fields)),
        "ways": WAYS,
        "types": [(info.name, WAYS[way_of(info)]) for info in columns],
        "choices": choices,
        "y": y,
        "x": x,
    }


def _earlier_answers(fields: Fields) -> Iterator[tuple[str, str, str]]:
    """The name, value and label of each tick box."""
    for name, label in _ANSWERS.items():
        for value in several(fields, name):
            yield name, value, label.format(": ".join(value.rsplit("=", 1)))


def _controls(fields: Fields, outline: Outline | None) -> Iterator[Control]:
    """The control of each option that was sent or that applies to this file. Each names what the reader found."""
    found = fields_of_options(outline.reading.options) if outline else {}
    if found.get("encoding", [""])[0].lower().startswith(_CERTAIN_ENCODINGS):
        del found["encoding"]
    for name, option in READING_FIELDS.items():
        control, chosen = option.control, tuple(several(fields, name)[:1])
        applies = name in found or name not in _ONLY_WHERE_FOUND or (outline is None and name != "hidden")
        if not isinstance(control, Control) or not (chosen or applies):
            continue
        control = replace(control, name=name, chosen=chosen)
        outcome = "" if chosen else found.get(name, [""])[0]
        if isinstance(control, Menu):
            sheets = outline.reading.sheets if outline else ()
            labels = {sheet: sheet for sheet in sheets} if name == "sheet" else dict(control.labels)
            labels |= {value: value for value in chosen if value not in labels}
            if labels:
                yield replace(control, labels={"": _automatic(labels.get(outcome, outcome)), **labels})
        elif isinstance(control, TextBox):
            yield replace(control, placeholder=_automatic(outcome))
        else:
            yield control


def _automatic(outcome: str) -> str:
    return f"Automatic: {outcome}" if outcome else "Automatic"
