"""The calibration page. It is one form, so that whatever is changed, the unknowns in it come back."""

from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qsl

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from analyses.calibration.curve import calibration_of
from analyses.calibration.curve_choices import changes_to
from analyses.calibration.sheet import Signal, sheet_for
from analyses.calibration.unknowns import measure
from analyses.fitting.result import Fit
from analyses.options import Fields, grouped, merged, several
from analyses.options.declaration import whole_number
from analyses.services.access import Opened, browser_digest, open_analysis, open_owned, remember_browser
from analyses.services.batches import NewBatch, find_own_batch, list_own_batches, save_batches, unknowns_of
from analyses.services.revision import revise
from analyses.services.run_plan import column_that_marks
from analyses.text.notices import Denied, Option, Refusal
from analyses.views.calibration_grid import UnknownsBox, answer_buttons
from analyses.views.calibration_report import criteria_context, curve_report, particulars_sent, results_download
from analyses.views.common import answers_to
from analyses.web.looking import CalibrationForm


@require_http_methods(["GET", "HEAD", "POST"])
def calibration(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, form = open_analysis(request, analysis_id), CalibrationForm(request.POST or request.GET)
    if request.method != "POST":
        return _page(request, opened, form, UnknownsBox.holding(_saved_text(request, opened), opened.fit), {})
    context: dict[str, Any] = {}
    changes: Fields = {}
    try:
        if changes := _changes(dict(request.POST.lists()), opened):
            opened, context = _refitted(request, opened, changes), {"as_viewer": ""}
    except Denied:
        raise
    except Refusal as refusal:
        context = {"refusal": refusal, "answers": answer_buttons(answers_to(refusal, changes))}
    box = UnknownsBox.sent(request.POST, Signal.of(opened.fit))
    address = reverse("calibration", args=[opened.analysis.pk], query=form.as_query)
    was_refitted = bool(changes) and "refusal" not in context
    if was_refitted and not (box.text or "HX-Request" in request.headers):
        return remember_browser(request, redirect(address))
    response = _page(request, opened, form, box, context)
    if was_refitted:
        remember_browser(request, response)["HX-Push-Url"] = address
    elif response.status_code != 302:
        response["HX-Replace-Url"] = "false" if request.GET.get("as") else address
    return response


def _changes(sent: dict[str, list[str]], opened: Opened) -> Fields:
    """The fields of the refit that was asked for, if any. A button overrules the list of the same name."""
    curve, weights = (sent.get(name, [""])[-1] for name in ("curve", "weights"))
    leave_out, put_back = (
        {whole_number(row, name, ()) for row in several(sent, name)} for name in ("exclude", "include")
    )
    changes = changes_to(opened.fit, curve=curve, weights=weights, leave_out=leave_out, put_back=put_back)
    if leave_out and (reason := several(sent, "exclude_reason")):
        changes["exclude_reason"] = reason
    return merged(changes, grouped(parse_qsl(sent.get("change", [""])[-1], keep_blank_values=True)))


def _refitted(request: HttpRequest, opened: Opened, changes: Fields) -> Opened:
    created = revise(opened=opened, changes=changes, owner_digest=browser_digest(request))
    if not opened.is_owner:
        messages.info(request, "This is your own copy, kept in My analyses. The one that you opened is unchanged.")
    return Opened(created.analysis, is_owner=True)


def _saved_text(request: HttpRequest, opened: Opened) -> str:
    """`?batch=` puts the unknowns of one of the owner's batches in the grid."""
    if not (opened.is_owner and request.GET.get("batch")):
        return ""
    unknowns = unknowns_of(find_own_batch(opened.analysis, request.GET["batch"], browser_digest(request)))
    return sheet_for(unknowns).text if unknowns else ""


def _page(
    request: HttpRequest, opened: Opened, form: CalibrationForm, box: UnknownsBox, context: dict[str, Any]
) -> HttpResponse:
    fit, action, calibrated, results = opened.fit, request.POST.get("action"), None, []
    try:
        calibrated = calibration_of(fit)
    except Refusal as refusal:
        context = context | {"not_invertible": refusal, "remedies": answer_buttons(refusal.options)}
    if calibrated and box.pasted:
        results = measure(calibrated, box.pasted.unknowns, form.criteria)
        if action == "download" and form.is_valid() and "refusal" not in context:
            return results_download({"": (fit, results)}, form.criteria)
        if action == "save" and form.is_valid() and "refusal" not in context:
            try:
                new = NewBatch(open_owned(request, opened.analysis.pk).analysis, box.pasted.unknowns)
                (saved,) = save_batches(new=[new], particulars=particulars_sent(request), criteria=form.criteria)
                return redirect("batch", saved.analysis_id, saved.pk)
            except Denied:
                raise
            except Refusal as refusal:
                context = context | {"save_error": refusal}
    context = context | criteria_context(form) | _owners_context(request, opened)
    context |= {
        "analysis": opened.analysis,
        "calibration": curve_report(fit, calibrated, form.criteria, results, in_run=False) | {"id": "", "key": ""},
        "box": box,
        "particulars": asdict(particulars_sent(request)),
        "can_change": True,
        "swap": answer_buttons(_swap(fit)),
        "warnings": [(note, answer_buttons(note.options)) for note in fit.notes if note.warning],
    }
    problem = context.get("refusal") or context.get("save_error") or box.refusal
    return render(request, "calibration/page.html", context, status=problem.status if problem else 200)


def _swap(fit: Fit) -> list[Option]:
    """Offers to exchange x and y, where each is a plain column."""
    x, y = fit.predictors[0], fit.response
    if not fit.has_one_numeric_x or x.transform or not isinstance(fit.spec.y, str):
        return []
    return [Option("Swap them", (("x", y.name), ("y", x.name)))]


def _owners_context(request: HttpRequest, opened: Opened) -> dict[str, Any]:
    if not opened.is_owner:
        return {}
    marks = column_that_marks(opened.analysis.dataset)
    return {
        "is_owner": True,
        "batches": list_own_batches(opened.analysis, browser_digest(request)),
        "marking_column": marks,
        "pools_the_run": marks and marks not in {kept.column for kept in opened.fit.spec.filters},
    }
