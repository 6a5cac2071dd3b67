"""One run's file: a curve, controls and unknowns for each analyte."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from analyses.api.calibration import batch_summary, calibration_summary
from analyses.api.calibration_schemas import BatchSummary, CalibrationOut, ParticularsIn, UnknownOut
from analyses.api.parameters import from_form, query_parameters
from analyses.api.schemas import REFUSALS
from analyses.calibration.criteria import Criteria, Particulars
from analyses.calibration.curve_choices import CURVES, WEIGHTS
from analyses.calibration.run_columns import SampleKind
from analyses.calibration.unknowns import measure
from analyses.model.spec import MAX_EXCLUDED
from analyses.options import Fields, RequestOption, several
from analyses.options.declaration import whole_number
from analyses.report.families import report_of
from analyses.services.access import Opened, bearer_token, digest_of, open_for_api
from analyses.services.run_plan import MAX_ANALYTES, NO_COLUMN, RunPlan
from analyses.services.runs import AnalyteCurve, curves_of, run_plan, save_run
from analyses.text.notices import Refusal
from analyses.web.looking import CalibrationForm

_OR_NONE = f"Guessed when absent; {NO_COLUMN} for none."
_OPTIONS = (
    RequestOption("kind", "The column that marks standards, controls and unknowns. Guessed when absent."),
    RequestOption("analyte", f"The column that names each row's analyte. {_OR_NONE}"),
    RequestOption("sample", f"The column of samples' names. {_OR_NONE}"),
    RequestOption("dilution", f"The column of dilution factors. {_OR_NONE}"),
    RequestOption("x", "The column of known amounts: one, or one for each y.", most=MAX_ANALYTES),
    RequestOption("y", "The signal, such as Area/IS. Repeat it where each analyte has a column.", most=MAX_ANALYTES),
    RequestOption("curve", f"One of {', '.join(CURVES)}."),
    RequestOption("weights", f"One of {', '.join(WEIGHTS)}."),
    *from_form(CalibrationForm, "limit", "confidence"),
)
_BY_NAME = (
    RequestOption("curve.NAME", "The curve of one analyte."),
    RequestOption("weights.NAME", "The weights of one analyte."),
    RequestOption("exclude.NAME", "A row to leave out of one analyte's standards.", most=MAX_EXCLUDED),
    RequestOption("exclude_reason.NAME", "Why they are left out."),
)
_MARK = RequestOption("is.MARK", f"What a mark in the `kind` column stands for: {', '.join(SampleKind)}.")
_QUERY = query_parameters(*_OPTIONS, *_BY_NAME, _MARK)

router = Router(tags=["calibration"])


class AnalyteOut(Schema):
    name: str
    why_not: str | None = Field(None, description="Why it is not calibrated. It then has nothing else.")
    equation: str | None = None
    calibration: CalibrationOut | None = None
    controls: list[UnknownOut] = []
    unknowns: list[UnknownOut] = []


class RunOut(Schema):
    confidence: float
    reading: str = Field(description="Which column was used for what")
    cautions: list[str]
    marks: dict[str, SampleKind] = Field(description="What each mark stands for. Overrule one with `is.MARK`.")
    analytes: list[AnalyteOut]


class SavedRunOut(BatchSummary, RunOut):
    pass


@router.get("/{analysis_id}/run/", response={200: RunOut, **REFUSALS}, openapi_extra=_QUERY)
def read_run(request: HttpRequest, analysis_id: str) -> dict[str, Any]:
    """Each analyte's curve and samples, given `Authorization: Bearer <edit_token>`. Stores nothing."""
    return _described(*_asked_for(request, open_for_api(request, analysis_id, as_owner=True)))


@router.post("/{analysis_id}/run/", response={201: SavedRunOut, **REFUSALS}, openapi_extra=_QUERY)
def create_run(request: HttpRequest, analysis_id: str, body: ParticularsIn) -> Status:
    """Saves the run, given the token, which then owns each analyte's analysis. Anyone with its `url` can read it."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    plan, curves, criteria = _asked_for(request, opened)
    who, owner = Particulars(body.name, body.analyst, body.date), digest_of(bearer_token(request) or "")
    saved = save_run(opened=opened, curves=curves, particulars=who, criteria=criteria, owner_digest=owner)
    return Status(201, batch_summary(request, saved[0]) | _described(plan, curves, criteria))


def _asked_for(request: HttpRequest, opened: Opened) -> tuple[RunPlan, list[AnalyteCurve], Criteria]:
    form, asked = CalibrationForm(request.GET), dict(request.GET.lists())
    form.view_or_refusal()
    plan = run_plan(opened, asked)
    curves = curves_of(opened, plan, asked)
    known = {option.name for option in _OPTIONS} | {f"is.{mark}" for mark in plan.kinds}
    known |= {option.name.replace("NAME", curve.name) for option in _BY_NAME for curve in curves}
    if unknown := asked.keys() - known:  # A misspelt analyte must not quietly keep its outlier.
        name, analytes = min(unknown), ", ".join(curve.name for curve in curves)
        raise Refusal("unknown_field", f"There is no field “{name}”. The analytes are {analytes}.", field=name)
    for curve in curves:
        _require_left_out(curve, asked)
    return plan, curves, form.criteria


def _require_left_out(curve: AnalyteCurve, asked: Fields) -> None:
    """Refuses a row to leave out that is not among the analyte's standards. The row that was meant would stay in."""
    field = f"exclude.{curve.name}"
    for row in several(asked, field):
        if whole_number(row, field, ()) not in curve.excluded:
            raise Refusal("bad_option", f"Row {row} is not a standard of “{curve.name}”.", field=field)


def _described(plan: RunPlan, curves: list[AnalyteCurve], criteria: Criteria) -> dict[str, Any]:
    analytes = [_analyte(curve, criteria) for curve in curves]
    read = {"reading": plan.reading, "cautions": plan.cautions, "marks": plan.kinds}
    return {"confidence": criteria.confidence, "analytes": analytes} | read


def _analyte(curve: AnalyteCurve, criteria: Criteria) -> dict[str, Any]:
    if curve.calibration is None:
        return {"name": curve.name, "why_not": curve.refusal and curve.refusal.message}
    results = measure(curve.calibration, curve.samples, criteria)
    return {
        "name": curve.name,
        "equation": report_of(curve.calibration.fit).equation(),
        "calibration": calibration_summary(curve.calibration, criteria),
        "controls": [one for one in results if one.is_control],
        "unknowns": [one for one in results if not one.is_control],
    }
