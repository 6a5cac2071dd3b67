"""What follows from a fit's coefficients and its error bars."""

from django.http import HttpRequest
from ninja import Field, Router

from analyses.api.parameters import from_form, query_parameters
from analyses.api.schemas import REFUSALS, AnswerPart
from analyses.fitting.uncertainty.derived import FIELD, derive_quantity
from analyses.fitting.uncertainty.extremes import extremes_of, has_extremes
from analyses.services.access import open_for_api
from analyses.text.notices import Refusal
from analyses.web.looking import ViewForm

router = Router(tags=["analyses"])


class QuantityOut(AnswerPart):
    name: str
    estimate: float
    std_error: float | None
    std_error_scaled: float | None = Field(description="With uncertainties: from the coefficients' scaled errors")
    ci_low: float | None
    ci_high: float | None
    remarks: list[str]


class StraightLineOut(AnswerPart):
    slope: float
    intercept: float


class ExtremesOut(AnswerPart):
    steepest: StraightLineOut
    shallowest: StraightLineOut
    through_every_bar: bool = Field(description="false where no line is, and these pass through the end bars")
    slope_uncertainty: float = Field(description="Half the difference between the two")
    intercept_uncertainty: float


@router.get(
    "/{analysis_id}/quantity/",
    response={200: QuantityOut, **REFUSALS},
    openapi_extra=query_parameters(*from_form(ViewForm, FIELD, "confidence")),
)
def work_out_quantity(request: HttpRequest, analysis_id: str) -> object:
    """A formula of the coefficients, with its standard error by the delta method."""
    fit, view = open_for_api(request, analysis_id).fit, ViewForm(request.GET).view_or_refusal()
    if not view.quantity:
        raise Refusal("bad_option", f"Give a formula in “{FIELD}”, such as 4*pi^2/slope.", field=FIELD)
    return derive_quantity(fit, view.quantity, view.confidence)


@router.get("/{analysis_id}/extremes/", response={200: ExtremesOut, **REFUSALS})
def extreme_lines(request: HttpRequest, analysis_id: str) -> object:
    """The steepest and the shallowest line through the error bars, on the fitted scale."""
    fit = open_for_api(request, analysis_id).fit
    if not has_extremes(fit):
        raise Refusal("no_error_bars", "This needs a straight line through at most 1,000 rows with error bars.")
    if (extremes := extremes_of(fit)) is None:
        raise Refusal("no_limit", "These bars set no limit to the slope, since an upright line meets them all.")
    return extremes
