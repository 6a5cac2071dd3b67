"""How the data was read, with the means to read it another way. Only its owner gets here."""

from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.models import Original, Source
from analyses.options import (
    READING_FIELDS,
    Fields,
    fields_of_options,
    grouped,
    merged,
    pairs_of,
    read_options_from,
    several,
)
from analyses.report.prose.listings import left_out_lines
from analyses.services.access import browser_digest, open_draft, open_owned
from analyses.services.creation import analyse, fit_data
from analyses.services.data import Data, from_original, room_to_load, room_to_read
from analyses.services.loading import load_outline, load_owner_details, load_table
from analyses.services.reopening import read_as_before
from analyses.services.rereading import SHEET_SETTINGS, moved_rows
from analyses.services.revision import revise
from analyses.tables import WAYS
from analyses.text.notices import Denied, Refusal
from analyses.views.common import answers_to, asked_fields, fields_for, goal_of, open_new
from analyses.views.reading_page import PREVIEW_COLUMNS, as_replacement, form_context, preview_context


@require_http_methods(["GET", "HEAD", "POST"])
def draft(request: HttpRequest, source_id: str) -> HttpResponse:
    """An upload that raised a question, or could not be fitted as it was read. Each request holds every answer."""
    source = open_draft(request, source_id)
    shown = grouped(parse_qsl(request.POST.get("shown", "")))
    fields = _asked(request, shown, {})
    context: dict[str, Any] = {"source": source, "can_read_again": True, "is_draft": True}
    data = None
    with room_to_read(source):
        try:
            data = from_original(source, fields)
            fields = _with_rows_followed(fields, shown, data)
            model = fields_for(goal_of(request), data, fields)
            if request.method == "POST":
                return open_new(request, analyse(data=data, fields=model, owner_digest=browser_digest(request)))
            fit_data(data, model)
        except Denied:
            raise
        except Refusal as refusal:
            context |= _question(refusal, fields)
        data = data or _nearest_reading(source, fields)
    if data is not None:
        context |= preview_context(data.table, data.table, data.outline)
    response = _page(request, context, fields)
    answered = [pair for pair in (*pairs_of(fields), ("next", goal_of(request))) if pair[1]]
    if request.method == "POST":  # So that a reload, or Back, comes to this question with the earlier answers.
        response["HX-Push-Url"] = f"{request.path}?{urlencode(answered)}"
    return response


@require_http_methods(["GET", "HEAD", "POST"])
def reading(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_owned(request, analysis_id)
    analysis, outline = opened.analysis, load_outline(opened.analysis.dataset)
    context: dict[str, Any] = {
        "analysis": analysis,
        "source": analysis.source,
        "can_read_again": Original.objects.filter(source=analysis.source).exists(),
    }
    fields = fields_of_options(outline.overrides)
    if request.method == "POST":
        fields = _asked(request, grouped(parse_qsl(request.POST.get("shown", ""))) or fields, fields)
        changes = as_replacement(fields)
        try:
            return open_new(request, revise(opened=opened, changes=changes, owner_digest=browser_digest(request)))
        except Denied:
            raise
        except Refusal as refusal:
            context |= _question(refusal, changes)
        with room_to_read(analysis.source):
            data = _nearest_reading(analysis.source, fields)
        if data is not None:
            return _page(request, context | preview_context(data.table, data.table, data.outline), fields)
    else:
        context["left_out"] = left_out_lines(opened.fit, dict(load_owner_details(analysis).unread_cells))
    previewed = outline.columns[:PREVIEW_COLUMNS]
    with room_to_load(analysis.dataset):
        table = load_table(analysis.dataset, [info.name for info in previewed])
    fresh = read_as_before(analysis.dataset) if any(info.question for info in previewed) else None
    return _page(request, context | preview_context(table, fresh, outline), fields)


def _asked(request: HttpRequest, shown: Fields, present: Fields) -> dict[str, list[str]]:
    """The request's fields on top of the present ones, without settings made for another sheet or other names."""
    sent = asked_fields(request)
    if (column := request.POST.get("type_of")) and (way := request.POST.get("type")):
        sent["read_as"] = [*sent.get("read_as", ()), f"{column}={way}"]
    fields = merged(present, sent)
    for entry in several(sent, "read_as"):
        column, _, way = entry.rpartition("=")
        # A type takes the place of all that was said of its column.
        outdated = [said for said in fields["read_as"] if way in WAYS and said.rpartition("=")[0] == column]
        fields["read_as"] = [*(said for said in fields["read_as"] if said not in (entry, *outdated)), entry]
    stale: tuple[str, ...] = ()
    if present or "shown" in request.POST:
        if several(fields, "sheet") not in (several(shown, "sheet"), [request.POST.get("sheet_shown")]):
            stale = (*SHEET_SETTINGS, "y", "x", "exclude")
        elif several(fields, "header_row") != several(shown, "header_row"):
            stale = ("read_as", "y", "x")
    for name in fields.keys() & stale:
        fields[name] = [value for value in fields[name] if value not in shown.get(name, ())]
    return fields


def _question(refusal: Refusal, fields: Fields) -> dict[str, Any]:
    """An answer is a whole request, in which nothing is left over from another sheet."""
    answers = answers_to(refusal, fields)
    whole = [replace(each, fields=(*each.fields, ("shown", urlencode(each.fields)))) for each in answers]
    return {"refusal": refusal, "answers": whole}


def _with_rows_followed(fields: dict[str, list[str]], shown: Fields, data: Data) -> dict[str, list[str]]:
    """Edited data brings the rows that were left out of it, and putting a line back gives them other numbers."""
    rows = [int(row) for row in several(fields, "exclude") if row.isdecimal() and len(row) < 10]
    if not (rows and shown) or read_options_from(shown) == data.outline.overrides:
        return fields
    before = _nearest_reading(data.source, shown) or data
    moved = moved_rows(before.table, data.table, rows)
    return fields | {"exclude": [str(moved[row]) for row in rows if row in moved]}


def _nearest_reading(source: Source, fields: Fields) -> Data | None:
    """Something to show beside a refusal, always of the sheet that was asked for."""
    reading: Fields = {name: values for name, values in fields.items() if name in READING_FIELDS}
    attempts: list[Fields] = [{**reading, "totals": ["keep"]}, {"sheet": several(fields, "sheet"), "totals": ["keep"]}]
    for attempt in (reading, *attempts):
        with suppress(Refusal):
            return from_original(source, attempt)
    return None


def _page(request: HttpRequest, context: dict[str, Any], fields: Fields) -> HttpResponse:
    context = context | form_context(fields, context.get("outline"), choosing=context.get("is_draft", False))
    status = 422 if "refusal" in context and request.method == "POST" else 200
    return render(request, "reading.html", context | {"next": goal_of(request)}, status=status)
