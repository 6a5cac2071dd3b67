"""The home page: data in."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from analyses.options import Fields, pairs_of
from analyses.services.access import Opened, browser_digest, open_owned, remember_browser
from analyses.services.creation import analyse, keep_draft
from analyses.services.data import Upload, from_upload
from analyses.services.editing import match_by_value, read_edited
from analyses.services.grid import GRID_COLUMNS, GRID_ROWS, TYPED_DATA, Cells, cells_from, fits_in_grid
from analyses.services.loading import load_outline, load_table
from analyses.services.matching import Match
from analyses.services.reopening import data_version, reopened
from analyses.services.revision import carried_over, with_lost_rows_named
from analyses.text.notices import Denied, Refusal
from analyses.views.common import asked_fields, fields_for, goal_of, open_new
from analyses.views.examples import EXAMPLES
from analyses.web.problems import refusal_page

LEADING_EXAMPLES = 2  # on the first screen of the plain home page; the others are at its foot


@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "home/page.html", _home_context(request))
    opened = open_owned(request, request.POST["editing"]) if request.POST.get("editing") else None
    way, upload, fields, cells = sent_data(request)
    example = EXAMPLES.get(request.POST.get("example", ""))
    goal = (example and example.opens_at) or goal_of(request)
    match: Match | None = None
    try:
        if opened and cells:
            edited = read_edited(opened, cells)
            upload, data, fields, match = edited.upload, edited.data, edited.reading, edited.match
        else:
            data = from_upload(upload, fields)
            match = match_by_value(opened, data) if opened else None
        if opened and match:
            already_shown = [name for name in opened.analysis.used_columns if match.columns.get(name) == name]
            fields = {**fields, **carried_over(opened, match, data), "publish": already_shown}
            data = with_lost_rows_named(opened, match, data)
        created = analyse(data=data, fields=fields_for(goal, data, fields), owner_digest=browser_digest(request))
    except Refusal as refusal:
        would_lose_the_model = opened is not None and match is None
        if would_lose_the_model or not _reading_page_can_help(way, refusal):
            context = _home_context(request) | {"errors": {way: refusal.message}} | _editing_context(opened)
            response = refusal_page(request, refusal, "home/page.html", context)
            response["HX-Push-Url"] = "false"
            return response
        draft = keep_draft(upload=upload, owner_digest=browser_digest(request))
        query = [(name, value) for name, value in (*pairs_of(fields), ("next", goal_of(request))) if value]
        return remember_browser(request, redirect(reverse("draft", args=[draft.pk], query=query)))
    return open_new(request, created, example.looking if example else None, goal=goal)


@require_safe
def edit_data(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_owned(request, analysis_id)
    dataset = opened.analysis.dataset
    if request.method == "HEAD":  # A browser asks whether its draft's data is still there.
        return HttpResponse(headers={"Showfit-Data": data_version(dataset)})
    names = [info.name for info in load_outline(dataset).columns]
    if not fits_in_grid(dataset, len(names)):
        message = f"The grid holds {GRID_ROWS} rows by {GRID_COLUMNS} columns. Edit the file and upload it again."
        raise Denied(422, "too_large_for_grid", message)
    saved = {"grid_text": reopened(dataset, load_table(dataset, names)).text(), "is_as_saved": True}
    return render(request, "home/page.html", _home_context(request) | _editing_context(opened) | saved)


def sent_data(request: HttpRequest) -> tuple[str, Upload, Fields, Cells | None]:
    """Which of the page's forms was used, its data, the reading and model that it asks for, and any cells."""
    if example := EXAMPLES.get(request.POST.get("example", "")):
        return "file", Upload(example.label, example.text), {"title": [example.title], **example.fields}, None
    if (text := request.POST.get("text")) is not None:
        return "text", Upload("Pasted data", text), asked_fields(request), None
    if (text := request.POST.get("grid")) is None:
        file = request.FILES.get("file")
        return "file", Upload(file.name or "", file.read()) if file else Upload("", b""), asked_fields(request), None
    cells = cells_from(text, request.POST.get("origins", ""))
    if cells is None:
        return "grid", Upload(TYPED_DATA, text), {}, None
    if (pasted := Upload(TYPED_DATA, request.POST.get("pasted", ""))).content and _names_its_columns(pasted):
        return "grid", pasted, {}, None
    return "grid", Upload(TYPED_DATA, cells.text()), {"header_row": ["1"], "separator": ["tab"]}, cells


def _names_its_columns(pasted: Upload) -> bool:
    """A table pasted across the grid is read as it came, unless it needs the grid's names."""
    with suppress(Refusal):
        return from_upload(pasted, {"totals": ["keep"]}).outline.reading.options.header_row != 0
    return False


def _reading_page_can_help(way: str, refusal: Refusal) -> bool:
    """A file can be read another way there; text is better mended where it was typed, unless there is a choice."""
    return refusal.status == 422 and (bool(refusal.options) or (way == "file" and refusal.field != "file"))


def _editing_context(opened: Opened | None) -> dict[str, object]:
    if opened is None:
        return {}
    dataset = opened.analysis.dataset
    return {
        "editing": opened.analysis.pk,
        "data_version": data_version(dataset),
        "left_out_rows": opened.fit.spec.exclude,
        "with_units": [info for info in load_outline(dataset).columns if info.unit],
    }


def _home_context(request: HttpRequest) -> dict[str, object]:
    goal = goal_of(request)
    examples = [(key, example) for key, example in EXAMPLES.items() if goal in example.goals]
    leading = len(examples) if goal else LEADING_EXAMPLES
    return {
        "next": goal,
        "examples": examples[:leading],
        "more_examples": examples[leading:],
        "text": request.POST.get("text", ""),
        "grid_text": request.POST.get("grid", ""),
        "max_bytes": settings.SHOWFIT_TABLE_LIMITS["max_bytes"],
    }
