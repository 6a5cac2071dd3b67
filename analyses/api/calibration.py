"""x from a measured y, the calibration's summary, and batches of unknowns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Annotated, Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Router, Schema, Status
from pydantic import ConfigDict

from analyses.api.parameters import from_form, query_parameters
from analyses.api.schemas import REFUSALS, AnswerPart, LackOfFitOut, OptionOut
from analyses.calibration.curve import calibration_of
from analyses.calibration.pasted import Layout, Pasted, read_unknowns
from analyses.calibration.standards import back_calculate, weighting_offers
from analyses.calibration.unknowns import (
    MAX_NAME_LENGTH,
    MAX_REPLICATES,
    MAX_UNKNOWNS,
    Flag,
    Unknown,
    measure,
)
from analyses.fitting.result import Fit
from analyses.models import Batch
from analyses.options import RequestOption
from analyses.services.access import open_for_api
from analyses.services.batches import delete_batch, find_batch, list_batches, save_batch, unknowns_of
from analyses.tables.typed import settled_remarks, typed_number
from analyses.text.notices import Refusal
from analyses.web.looking import CalibrationForm, ViewForm

_SIGNAL = RequestOption("y", "The measured signal. Repeat it for replicates.", most=MAX_REPLICATES)
_AT_A_CONFIDENCE = query_parameters(*from_form(ViewForm, "confidence"))

router = Router(tags=["calibration"])


class InverseOut(Schema):
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    extrapolated: bool
    remarks: list[str] = Field(description="What was assumed, and why any figure is null")


class StandardOut(AnswerPart):
    row: int
    x: float
    y: float
    back_calculated: float | None
    error_percent: float | None
    within_limit: bool | None


class LimitsOut(AnswerPart):
    at: float
    sd: float
    slope: float
    detection: float
    quantitation: float


class CalibrationOut(Schema):
    limit_percent: float
    standards: list[StandardOut]
    weighting: list[OptionOut] = Field(description="Refits that would read the low standards better")
    limits: LimitsOut | None
    why_no_limits: str | None
    lack_of_fit: LackOfFitOut | None


class UnknownIn(Schema):
    model_config = ConfigDict(extra="forbid")

    name: str = Field("", max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")
    signals: list[Annotated[float, Field(allow_inf_nan=False)]] = Field(min_length=1, max_length=MAX_REPLICATES)
    dilution: float = Field(1, gt=0, allow_inf_nan=False)


class UnknownsIn(Schema):
    unknowns: list[UnknownIn] = Field([], max_length=MAX_UNKNOWNS)
    text: str = Field("", description="In place of `unknowns`: text as it would be pasted into the page")
    layout: Layout | None = Field(None, description="What several numbers on a line of `text` are, without headings")


class BatchIn(UnknownsIn):
    name: str = ""


class UnknownOut(AnswerPart):
    name: str
    signals: list[float]
    dilution: float
    mean_signal: float
    as_measured: float | None
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    flags: list[Flag]
    remarks: list[str]


class MeasuredOut(Schema):
    confidence: float
    reading: str = Field("", description="How `text` was understood, where it could mean more than one thing")
    unknowns: list[UnknownOut]


class BatchSummary(Schema):
    id: str
    url: str
    name: str
    created_at: datetime


class BatchOut(BatchSummary, MeasuredOut):
    pass


@router.get(
    "/{analysis_id}/inverse/",
    response={200: InverseOut, **REFUSALS},
    openapi_extra=query_parameters(_SIGNAL, *from_form(ViewForm, "confidence", "weight")),
)
def inverse(request: HttpRequest, analysis_id: str) -> object:
    """x from the mean of the signals given."""
    fit, view = open_for_api(request, analysis_id).fit, ViewForm(request.GET).view_or_refusal()
    calibration, y = calibration_of(fit), fit.response
    texts = request.GET.getlist("y")
    _SIGNAL.require_at_most(len(texts))
    signals = [typed_number(text, y.name, "y", (y.low, y.high)) for text in texts]
    if not signals:
        raise Refusal("bad_option", f"Give the measured “{y.name}” as y, once for each replicate.", field="y")
    found = calibration.inverse(signals, view.confidence, view.weight)
    return replace(found, remarks=(*chain(*map(settled_remarks, texts, signals)), *found.remarks))


@router.get(
    "/{analysis_id}/calibration/",
    response={200: CalibrationOut, **REFUSALS},
    openapi_extra=query_parameters(*from_form(CalibrationForm, "limit")),
)
def summarize_calibration(request: HttpRequest, analysis_id: str) -> dict[str, Any]:
    fit, form = open_for_api(request, analysis_id).fit, CalibrationForm(request.GET)
    form.view_or_refusal()
    calibration = calibration_of(fit)
    standards = back_calculate(fit, calibration.curve, form.limit_percent)
    return {
        "limit_percent": form.limit_percent,
        "standards": standards,
        "weighting": weighting_offers(calibration, standards),
        "limits": calibration.limits,
        "why_no_limits": calibration.why_no_limits,
        "lack_of_fit": fit.lack_of_fit,
    }


@router.post(
    "/{analysis_id}/unknowns/",
    response={200: MeasuredOut, **REFUSALS},
    openapi_extra=_AT_A_CONFIDENCE,
)
def measure_unknowns(request: HttpRequest, analysis_id: str, body: UnknownsIn) -> dict[str, Any]:
    """Stores nothing, and needs no token."""
    fit = open_for_api(request, analysis_id).fit
    given = _given(body, fit)
    return _measured(request, fit, given.unknowns) | {"reading": given.reading}


@router.post("/{analysis_id}/batches/", response={201: BatchOut, **REFUSALS}, openapi_extra=_AT_A_CONFIDENCE)
def create_batch(request: HttpRequest, analysis_id: str, body: BatchIn) -> Status:
    """Needs `Authorization: Bearer <edit_token>`. Anyone with the batch's own link can then read it."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    given = _given(body, opened.fit)
    results = _measured(request, opened.fit, given.unknowns) | {"reading": given.reading}
    batch = save_batch(analysis=opened.analysis, name=body.name, unknowns=given.unknowns)
    return Status(201, _summary(request, batch) | results)


@router.get("/{analysis_id}/batches/", response={200: list[BatchSummary], **REFUSALS})
def read_batches(request: HttpRequest, analysis_id: str) -> list[dict[str, Any]]:
    """Needs `Authorization: Bearer <edit_token>`."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    return [_summary(request, batch) for batch in list_batches(opened.analysis)]


@router.get(
    "/{analysis_id}/batches/{batch_id}/",
    response={200: BatchOut, **REFUSALS},
    openapi_extra=_AT_A_CONFIDENCE,
)
def read_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> dict[str, Any]:
    opened = open_for_api(request, analysis_id)
    batch = find_batch(opened.analysis, batch_id)
    return _summary(request, batch) | _measured(request, opened.fit, unknowns_of(batch))


@router.delete("/{analysis_id}/batches/{batch_id}/", response={204: None, **REFUSALS})
def remove_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> Status:
    """Needs `Authorization: Bearer <edit_token>`."""
    delete_batch(batch=find_batch(open_for_api(request, analysis_id, as_owner=True).analysis, batch_id))
    return Status(204, None)


def _given(body: UnknownsIn, fit: Fit) -> Pasted:
    if bool(body.unknowns) == bool(body.text):
        raise Refusal("bad_unknowns", "Send exactly one of unknowns and text.", field="unknowns")
    if body.text:
        return read_unknowns(body.text, fit.response, body.layout)
    unknowns = tuple(
        Unknown(given.name or f"Unknown {position}", tuple(given.signals), given.dilution)
        for position, given in enumerate(body.unknowns, 1)
    )
    return Pasted(unknowns, "")


def _measured(request: HttpRequest, fit: Fit, unknowns: Sequence[Unknown]) -> dict[str, Any]:
    confidence = ViewForm(request.GET).view_or_refusal().confidence
    return {"confidence": confidence, "unknowns": measure(calibration_of(fit), unknowns, confidence)}


def _summary(request: HttpRequest, batch: Batch) -> dict[str, Any]:
    url = request.build_absolute_uri(reverse("batch", args=[batch.analysis_id, batch.pk]))
    return {"id": batch.pk, "url": url, "name": batch.name, "created_at": batch.created_at}
