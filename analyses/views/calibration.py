"""The calibration page, its batches of unknowns, and their downloads."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analyses.calibration import listings as report
from analyses.calibration.curve import Calibration, calibration_of
from analyses.calibration.pasted import read_unknowns
from analyses.calibration.standards import back_calculate, weighting_offers
from analyses.calibration.unknowns import Measured, measure
from analyses.report.charts import chart
from analyses.report.prose import labels, listings, sentences
from analyses.services.access import Opened, open_analysis, open_owned
from analyses.services.batches import delete_batch, find_batch, list_batches, save_batch, unknowns_of
from analyses.text.digits import number_text
from analyses.text.notices import Denied, Refusal
from analyses.views.common import render_in_place
from analyses.web.downloads import download
from analyses.web.looking import LAYOUTS, CalibrationForm


@require_http_methods(["GET", "HEAD", "POST"])
def calibration(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, form = open_analysis(request, analysis_id), CalibrationForm(request.POST or request.GET)
    try:
        calibrated = calibration_of(opened.fit)
    except Refusal as refusal:
        return render(request, "calibration/refused.html", {"analysis": opened.analysis, "refusal": refusal})
    page = _page(opened, calibrated, form)
    page["batches"] = list_batches(opened.analysis) if opened.is_owner else []
    if request.method != "POST":
        return render(request, "calibration/page.html", page)

    page["text"], action = request.POST.get("unknowns", ""), request.POST.get("action")
    confidence = form.view().confidence
    try:
        pasted = read_unknowns(page["text"], opened.fit.response, form.cleaned_data.get("layout"))
        results = measure(calibrated, pasted.unknowns, confidence)
        if action == "download":
            return _download(opened, results, confidence)
        page |= _results(opened, results) | {"reading": pasted.reading}
        if action == "save":
            owned = open_owned(request, analysis_id).analysis
            saved = save_batch(analysis=owned, name=request.POST.get("name", ""), unknowns=pasted.unknowns)
            return redirect(reverse("batch", args=[analysis_id, saved.pk]) + page["query"])
    except Denied:
        raise
    except Refusal as refusal:
        return render_in_place(request, "calibration/page.html", page | {"refusal": refusal}, refusal.status)
    return render_in_place(request, "calibration/page.html", page, 200)


@require_safe
def batch(request: HttpRequest, analysis_id: str, batch_id: str, *, as_csv: bool = False) -> HttpResponse:
    opened, form = open_analysis(request, analysis_id), CalibrationForm(request.GET)
    saved, calibrated = find_batch(opened.analysis, batch_id), calibration_of(opened.fit)
    results = measure(calibrated, unknowns_of(saved), form.view().confidence)
    if as_csv:
        return _download(opened, results, form.view_or_refusal().confidence)
    page = _page(opened, calibrated, form) | _results(opened, results)
    link = request.build_absolute_uri(request.path) + page["query"]
    return render(request, "calibration/batch.html", page | {"batch": saved, "link": link})


@require_POST
def remove_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> HttpResponse:
    saved = find_batch(open_owned(request, analysis_id).analysis, batch_id)
    delete_batch(batch=saved)
    messages.success(request, f"The batch “{saved.name}” was deleted.")
    return redirect("calibration", analysis_id)


def _download(opened: Opened, results: list[Measured], confidence: float) -> HttpResponse:
    return download(report.unknowns_csv(opened.fit, results, confidence), "unknowns.csv")


def _results(opened: Opened, results: list[Measured]) -> dict[str, Any]:
    return {
        "unknowns": report.unknown_rows(opened.fit, results),
        "flagged": sum(bool(one.flags) for one in results),
        "diluted": any(one.dilution != 1 for one in results),
        "remarks": report.remarks_on(results),
    }


def _page(opened: Opened, calibrated: Calibration, form: CalibrationForm) -> dict[str, Any]:
    fit, view, limit = opened.fit, form.view(), form.limit_percent
    standards = back_calculate(fit, calibrated.curve, limit)
    chosen = {name: number_text(value) for name in ("limit", "confidence") if (value := form.cleaned_data.get(name))}
    return {
        "analysis": opened.analysis,
        "fit": fit,
        "is_owner": opened.is_owner,
        "form": form,
        "view": view,
        "limit": number_text(limit),
        "query": f"?{urlencode(chosen)}" if chosen else "",
        "layouts": LAYOUTS,
        "x": fit.predictors[0],
        "x_heading": report.x_heading(fit),
        "y_heading": labels.axis_title(fit.response),
        "signal": labels.on_fitted_scale(fit.response),
        "equation": sentences.equation(fit),
        "left_out": listings.left_out_lines(fit, {}),
        "can_put_back": [point.row for point in fit.excluded if point.residual is not None and point.x[0]],
        "standards": report.standard_rows(fit, standards, limit),
        "all_pass": all(one.within_limit is not False for one in standards),
        "verdict": report.standards_verdict(fit, standards, limit),
        "offers": weighting_offers(calibrated, standards),
        "limits": calibrated.limits,
        "why_no_limits": calibrated.why_no_limits,
        "lack_of_fit": report.lack_of_fit_verdict(fit),
        "chart": chart(fit, "scatter", view.confidence),
    }
