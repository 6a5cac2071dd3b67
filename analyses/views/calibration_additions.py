"""The page of standard additions."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.calibration.additions import additions_chart, additions_of
from analyses.report.families import report_of
from analyses.report.prose.listings import left_out_lines
from analyses.services.access import open_analysis
from analyses.text.digits import interval_text
from analyses.text.notices import Refusal
from analyses.views.calibration_report import particulars_sent
from analyses.web.looking import AdditionsForm


@require_safe
def additions(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, form = open_analysis(request, analysis_id), AdditionsForm(request.GET)
    fit, view = opened.fit, form.view()
    context: dict[str, Any] = {"analysis": opened.analysis, "fit": fit, "form": form, "view": view}
    try:
        found = additions_of(fit, view.confidence, form.factor)
    except Refusal as refusal:
        return render(request, "calibration/additions.html", context | {"refusal": refusal})
    context |= {
        "found": found,
        "x": fit.predictors[0],
        "interval": interval_text(found.ci_low, found.ci_high, 4),
        "equation": report_of(fit).equation(),
        "left_out": left_out_lines(fit, {}),
        "chart": additions_chart(fit, found),
        "particulars": asdict(particulars_sent(request)),
    }
    return render(request, "calibration/additions.html", context)
