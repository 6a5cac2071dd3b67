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
_ANSWERS = {"keep_line": "Line {} is data", "skip_line": "Line {} is left out", "read_as": "{}"}


def as_replacement(fields: Fields) -> dict[str, list[str]]:
    """Fields that set the whole reading, and do not merely add to a stored one."""
    cleared = {name: [""] * (name in REPEATING or not several(fields, name)) for name in READING_FIELDS}
    others = {name: list(values) for name, values in fields.items()}
    return others | {name: [*cleared[name], *several(fields, name)] for name in READING_FIELDS}


def preview_context(table: Table, fresh: Table | None, outline: Outline) -> dict[str, Any]:
    """An unsettled column is shown as typed, since either reading of it would answer its question."""
    shown = replace(table, columns=table.columns[:PREVIEW_COLUMNS])
    rows = range(min(PREVIEW_ROWS, table.row_count))
    columns = [
        typed if column.info.question else cell_texts(column, rows)
        for column, typed in zip(shown.columns, typed_cells(shown, fresh, PREVIEW_ROWS), strict=True)
    ]
    listed = {line.text for line in outline.reading.unused}
    return {
        "outline": outline,
        "row_count": table.row_count,
        "preview_columns": [column.info for column in shown.columns],
        "preview_rows": [
            [(cell, column.info.kind) for cell, column in zip(row, shown.columns, strict=True)]
            for row in zip(*columns, strict=True)
        ],
        "skipped": [(text, why) for text, why in outline.reading.skipped if text not in listed],
    }


def form_context(fields: Fields, outline: Outline | None, *, choosing: bool) -> dict[str, Any]:
    """Every form carries all that was said so far. `choosing` offers x and y too."""
    controls = list(_controls(fields, outline))
    y, x = several(fields, "y"), several(fields, "x")
    names = [info.name for info in outline.columns] if outline and choosing else []
    picks = bool(names) and len(x) <= 1
    in_form = {control.name for control in controls} | _ANSWERS.keys() | ({"y", "x"} if picks else set())
    state = as_replacement(fields)
    return {
        "controls": controls,
        "shown": urlencode(pairs_of(fields)),
        "state": pairs_of(state),
        "state_without_columns": [pair for pair in pairs_of(state) if pair[0] not in ("y", "x")],
        "state_without_controls": [
            (name, value) for name, value in pairs_of(state) if name not in in_form or (name in _ANSWERS and not value)
        ],
        "earlier_answers": [
            (name, value, words.format(": ".join(value.rsplit("=", 1))))
            for name, words in _ANSWERS.items()
            for value in several(fields, name)
        ],
        "ways": WAYS,
        "types": [(info.name, WAYS[way_of(info)]) for info in outline.columns] if outline else [],
        "choices": list(dict.fromkeys([*names, *y, *x])) if picks else [],
        "y": y,
        "x": x,
    }


def _controls(fields: Fields, outline: Outline | None) -> Iterator[Control]:
    """The control of each option that was sent or that applies to this file. Each names what the reader found."""
    found = fields_of_options(outline.reading.options) if outline else {}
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
