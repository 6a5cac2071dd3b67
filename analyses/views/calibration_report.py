"""What the calibration page, a run and a saved batch each show of one curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse

from analyses.calibration import curve_choices, listings
from analyses.calibration.criteria import Criteria, Particulars
from analyses.calibration.curve import Calibration
from analyses.calibration.download import results_csv
from analyses.calibration.standards import back_calculate, curves_for_a_bend, weighting_offers
from analyses.calibration.unknowns import Flag, Measured
from analyses.fitting.result import Fit, LeftOut
from analyses.report.charts import chart
from analyses.report.charts.looks import Axes, ChartLook
from analyses.report.families import report_of
from analyses.report.prose import labels
from analyses.report.prose.listings import left_out_lines
from analyses.text.digits import figure_in_full, number_text, percent
from analyses.web.downloads import download
from analyses.web.looking import CalibrationForm

_PUT_BACK_OFFERED = 20


def particulars_sent(request: HttpRequest) -> Particulars:
    sent = request.POST or request.GET
    return Particulars(*(sent.get(name, "") for name in ("name", "analyst", "date")))


def criteria_context(form: CalibrationForm) -> dict[str, Any]:
    return {"form": form, "view": form.view(), "limit": number_text(form.criteria.limit_percent)}


def curve_report(
    fit: Fit, calibration: Calibration | None, criteria: Criteria, results: Sequence[Measured] = (), *, in_run: bool
) -> dict[str, Any]:
    """The context of one curve. In a run the filters go unsaid, since they only pick out the analyte's standards."""
    curve, weights = curve_choices.curve_of(fit), curve_choices.weights_of(fit)
    shown = fit
    if in_run:
        left_out = tuple(group for group in fit.left_out if group.code != "filtered" and not _is_elsewhere(fit, group))
        shown = replace(fit, spec=replace(fit.spec, filters=()), left_out=left_out)
    blanks_stay_out = curve_choices.needs_blanks_out(weights)
    report = {
        "fit": fit,
        "x": fit.predictors[0],
        "equation": report_of(fit).equation(),
        "curve": curve,
        "curves": curve_choices.curves_offered(curve),
        "weights": weights,
        "weights_offered": curve_choices.weights_offered(fit),
        "weighting": None if fit.spec.weights is None else curve_choices.weights_offered(fit)[weights],
        "left_out": left_out_lines(shown, {}),
        "blanks_stay_out": blanks_stay_out and any(not point.x[0] for point in fit.excluded),
        "can_put_back": [point.row for point in fit.excluded if point.x[0] or not blanks_stay_out][:_PUT_BACK_OFFERED],
    }
    if calibration is None:
        return report
    return report | _standards(calibration, criteria) | _samples(fit, results, criteria)


def _is_elsewhere(fit: Fit, group: LeftOut) -> bool:
    """Whether these rows lack a mark or an analyte, and so were never among these standards."""
    return group.column in {kept.column for kept in fit.spec.filters}


def _standards(calibration: Calibration, criteria: Criteria) -> dict[str, Any]:
    fit, limit = calibration.fit, criteria.limit_percent
    standards = back_calculate(fit, calibration.curve, limit)
    axes = None if report_of(fit).wants_log_x else Axes.ORIGINAL
    offers = weighting_offers(calibration, standards)
    return {
        "x_heading": listings.x_heading(fit),
        "y_heading": labels.axis_title(fit.response),
        "signal": labels.on_fitted_scale(fit.response),
        "standards": listings.standard_rows(fit, standards, limit),
        "all_pass": all(one.within_limit is not False for one in standards),
        "verdict": listings.standards_verdict(fit, standards, limit),
        "offers": [(offer.label, dict(offer.fields)["weights"]) for offer in offers],
        "curves_for_a_bend": curves_for_a_bend(calibration, standards, limit),
        "limits": calibration.limits,
        "why_no_limits": calibration.why_no_limits,
        "lack_of_fit": listings.lack_of_fit_verdict(fit),
        "chart": chart(fit, "scatter", criteria.confidence, ChartLook(axes=axes)),
    }


def _samples(fit: Fit, results: Sequence[Measured], criteria: Criteria) -> dict[str, Any]:
    limit = criteria.limit_percent
    controls, unknowns = ([one for one in results if one.is_control is wanted] for wanted in (True, False))
    return {
        "controls": listings.unknown_rows(fit, controls, limit),
        "controls_judged": any(one.within_limit is not None for one in controls),
        "controls_pass": all(one.within_limit is not False for one in controls),
        "controls_verdict": listings.controls_verdict(controls, limit),
        "unknowns": listings.unknown_rows(fit, unknowns, limit),
        "flagged": sum(bool(one.flags) for one in unknowns),
        "diluted": any(one.dilution != 1 for one in unknowns),
        "some_disagree": any(Flag.REPLICATES_DISAGREE in one.flags for one in results),
        "remarks": listings.remarks_on(results),
        "confidence": percent(criteria.confidence),
        "limit": figure_in_full(limit),
    }


def results_download(curves: dict[str, tuple[Fit, Sequence[Measured]]], criteria: Criteria) -> HttpResponse:
    return download(results_csv(curves, criteria.confidence), "unknowns.csv")
