"""How the data was read, with the means to read it another way. Only its owner gets here."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.models import Original
from analyses.report.listings import left_out_lines
from analyses.services.access import browser_digest, open_draft, open_owned
from analyses.services.creation import analyse, fit_data
from analyses.services.data import from_original, room_to_load, room_to_read
from analyses.services.loading import PREVIEW_ROWS, Outline, load_outline, load_owner_details, load_table, text_rows
from analyses.services.revision import revise
from analyses.tables.table import Table
from analyses.text.notices import Denied, Refusal
from analyses.views.common import answers_to, asked_fields, goal_of, open_new
from analyses.web.fields import Fields, fields_of_options, one, several

PREVIEW_COLUMNS = 30
_SETTINGS = {
    "sheet": ("Sheet", {}),
    "header_row": ("Header row (0 for none)", None),
    "separator": (
        "Separator",
        {"comma": "comma", "semicolon": "semicolon", "tab": "tab", "pipe": "pipe", "space": "spaces"},
    ),
    "decimal": ("Decimal mark", {"point": "point (1,234.5)", "comma": "comma (1.234,5)"}),
    "date_order": ("Date order", {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}),
    "encoding": ("Encoding", None),
    "totals": ("Rows of totals", {"keep": "keep as data"}),
}


@require_http_methods(["GET", "HEAD", "POST"])
def draft(request: HttpRequest, source_id: str) -> HttpResponse:
    """An upload that raised a question, or could not be fitted as it was read."""
    source, fields = open_draft(request, source_id), asked_fields(request)
    context: dict[str, Any] = {"source": source, "can_read_again": True, "is_draft": True}
    data = None
    try:
        with room_to_read(source):
            data = from_original(source, fields)
            if request.method == "POST":
                created = analyse(data=data, fields=fields, owner_digest=browser_digest(request))
                return open_new(request, created)
            fit_data(data, fields)
    except Denied:
        raise
    except Refusal as refusal:
        context |= {"refusal": refusal, "answers": answers_to(refusal, fields)}
    if data is not None:
        context |= _preview(data.table, data.outline) | {"y": one(fields, "y"), "x": several(fields, "x")}
    return _reading_page(request, context, fields, data.outline if data else None)


@require_http_methods(["GET", "HEAD", "POST"])
def reading(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_owned(request, analysis_id)
    analysis, outline = opened.analysis, load_outline(opened.analysis.dataset)
    context: dict[str, Any] = {
        "analysis": analysis,
        "source": analysis.source,
        "left_out": left_out_lines(opened.fit, dict(load_owner_details(analysis).unread_cells)),
        "can_read_again": Original.objects.filter(source=analysis.source).exists(),
    }
    fields = fields_of_options(outline.overrides)
    if request.method == "POST":
        fields = asked_fields(request)
        try:
            return open_new(request, revise(opened=opened, changes=fields, owner_digest=browser_digest(request)))
        except Denied:
            raise
        except Refusal as refusal:
            context |= {"refusal": refusal, "answers": answers_to(refusal, fields)}
    with room_to_load(analysis.dataset):
        context |= _preview(load_table(analysis.dataset, [i.name for i in outline.columns[:PREVIEW_COLUMNS]]), outline)
    return _reading_page(request, context, fields, outline)


def _preview(table: Table, outline: Outline) -> dict[str, Any]:
    shown = replace(table, columns=table.columns[:PREVIEW_COLUMNS])
    return {
        "outline": outline,
        "row_count": table.row_count,
        "preview_columns": [column.info for column in shown.columns],
        "preview_rows": [
            [(cell, column.info.kind) for cell, column in zip(row, shown.columns, strict=True)]
            for row in text_rows(shown, PREVIEW_ROWS)
        ],
    }


def _reading_page(
    request: HttpRequest, context: dict[str, Any], asked: Fields, outline: Outline | None
) -> HttpResponse:
    found = fields_of_options(outline.reading.options) if outline else {}
    sheets = {sheet: sheet for sheet in outline.reading.sheets} if outline else {}
    controls = []
    for name, (label, choices) in _SETTINGS.items():
        choices = sheets if name == "sheet" else choices
        is_text_setting = name in ("separator", "encoding")
        if choices != {} and (outline is None or name in found or not is_text_setting):
            value, outcome = one(asked, name) or "", one(found, name) or ""
            automatic = f"Automatic: {(choices or {}).get(outcome, outcome)}" if outcome and not value else "Automatic"
            controls.append({"name": name, "label": label, "choices": choices, "value": value, "automatic": automatic})
    status = 422 if "refusal" in context and request.method == "POST" else 200
    return render(request, "reading.html", context | {"controls": controls, "next": goal_of(request)}, status=status)
