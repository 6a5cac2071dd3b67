"""A saved batch or run, as it was judged when it was saved."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from analyses.calibration.curve import calibration_of
from analyses.calibration.unknowns import measure
from analyses.services.access import open_analysis, open_owned
from analyses.services.batches import criteria_of, delete_batch, find_batch, particulars_of, unknowns_of, with_its_run
from analyses.services.loading import load_fit
from analyses.text.digits import number_text
from analyses.views.calibration_report import curve_report, results_download
from analyses.web.looking import CalibrationForm


@require_safe
def batch(request: HttpRequest, analysis_id: str, batch_id: str, *, as_csv: bool = False) -> HttpResponse:
    opened, form = open_analysis(request, analysis_id), CalibrationForm(request.GET)
    saved = find_batch(opened.analysis, batch_id)
    stored, batches = criteria_of(saved), with_its_run(saved)
    criteria, query = stored or form.criteria, {} if stored else form.as_query
    curves = [calibration_of(load_fit(each.analysis)) for each in batches]
    results = {
        each.details.get("analyte", ""): (curve.fit, measure(curve, unknowns_of(each), criteria))
        for each, curve in zip(batches, curves, strict=True)
    }
    if as_csv:
        if not stored:
            form.view_or_refusal()
        return results_download(dict(results), criteria)
    reports = []
    for place, (each, curve, name) in enumerate(zip(batches, curves, results, strict=True), 1):
        fit, measured = results[name]
        report = curve_report(fit, curve, criteria, measured, in_run=bool(saved.run))
        reports.append(report | {"name": name, "id": f"-{place}", "analysis": each.analysis})
    judged_by = {"limit": number_text(criteria.limit_percent), "confidence": number_text(criteria.confidence)}
    particulars = asdict(particulars_of(saved))
    context = {
        "analysis": opened.analysis,
        "is_owner": opened.is_owner,
        "batch": saved,
        "reports": reports,
        "deleted": saved.details.get("analytes", 1) - len(batches),
        "particulars": particulars,
        "link": request.build_absolute_uri(reverse("batch", args=[analysis_id, batch_id], query=query)),
        "csv": reverse("batch_csv", args=[analysis_id, batch_id], query=query),
        "again": reverse("calibration", args=[analysis_id], query={"batch": batch_id, **judged_by}),
    }
    return render(request, "calibration/batch.html", context)


@require_POST
def remove_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> HttpResponse:
    saved = find_batch(open_owned(request, analysis_id).analysis, batch_id)
    delete_batch(batch=saved)
    messages.success(request, f"The {'run' if saved.run else 'batch'} “{saved.name}” was deleted.")
    return redirect("calibration", analysis_id)
