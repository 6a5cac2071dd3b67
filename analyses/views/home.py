"""The home page: data in."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from analyses.services.access import browser_digest, open_owned, remember_browser
from analyses.services.creation import analyse, keep_draft
from analyses.services.data import Upload, from_upload
from analyses.services.loading import load_outline, load_table
from analyses.services.matching import Match, rows_by_value, same_columns
from analyses.services.revision import carried_over
from analyses.text.notices import Denied, Refusal
from analyses.views.common import asked_fields, goal_of, open_new
from analyses.views.examples import EXAMPLES
from analyses.web.fields import pairs_of
from analyses.web.grid import GRID_COLUMNS, GRID_ROWS, fits_in_grid, grid_text, reading_fields
from analyses.web.problems import refusal_page


@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "home/page.html", _home_context(request))
    way, upload, fields = _sent(request)
    try:
        data = from_upload(upload, fields)
        if edited := request.POST.get("editing"):
            opened = open_owned(request, edited)
            before = [info.name for info in load_outline(opened.analysis.dataset).columns]
            columns = same_columns(before, [info.name for info in data.outline.columns])
            rows = rows_by_value(load_table(opened.analysis.dataset, before), data.table, columns)
            fields |= carried_over(opened, Match(columns, rows))
        created = analyse(data=data, fields=fields, owner_digest=browser_digest(request))
    except Refusal as refusal:
        if not _reading_page_can_help(way, refusal):
            context = _home_context(request) | {"errors": {way: refusal.message}}
            return refusal_page(request, refusal, "home/page.html", context)
        draft = keep_draft(upload=upload, owner_digest=browser_digest(request))
        query = [(name, value) for name, value in (*pairs_of(fields), ("next", goal_of(request))) if value]
        return remember_browser(request, redirect(reverse("draft", args=[draft.pk], query=query)))
    return open_new(request, created)


@require_safe
def edit_data(request: HttpRequest, analysis_id: str) -> HttpResponse:
    analysis = open_owned(request, analysis_id).analysis
    names = [info.name for info in load_outline(analysis.dataset).columns]
    if not fits_in_grid(analysis.dataset, len(names)):
        message = f"The grid holds {GRID_ROWS} rows by {GRID_COLUMNS} columns. Edit the file and upload it again."
        raise Denied(422, "too_large_for_grid", message)
    editing = {"editing": analysis.pk, "grid_text": grid_text(load_table(analysis.dataset, names))}
    return render(request, "home/page.html", _home_context(request) | editing)


def _sent(request: HttpRequest) -> tuple[str, Upload, dict[str, list[str]]]:
    """Which of the page's forms was used, its data, and the model that it asks for."""
    if example := EXAMPLES.get(request.POST.get("example", "")):
        return "file", Upload(example.label, example.text), {"title": [example.title]}
    if (text := request.POST.get("text")) is not None:
        return "text", Upload("Pasted data", text), asked_fields(request)
    if (text := request.POST.get("grid")) is not None:
        return "grid", Upload("Typed data", text), reading_fields(text)
    file = request.FILES.get("file")
    return "file", Upload(file.name or "", file.read()) if file else Upload("", b""), asked_fields(request)


def _reading_page_can_help(way: str, refusal: Refusal) -> bool:
    """A file can be read another way there; text is better mended where it was typed, unless there is a choice."""
    return refusal.status == 422 and (bool(refusal.options) or (way == "file" and refusal.field != "file"))


def _home_context(request: HttpRequest) -> dict[str, object]:
    goal = goal_of(request)
    return {
        "next": goal,
        "examples": {key: example for key, example in EXAMPLES.items() if goal in example.goals},
        "text": request.POST.get("text", ""),
        "editing": request.POST.get("editing", ""),
        "grid_text": request.POST.get("grid", ""),
        "max_bytes": settings.SHOWFIT_TABLE_LIMITS["max_bytes"],
    }
