"""x from a measured y, the calibration's summary, and batches of unknowns."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Router, Status

from analyses.api.calibration_schemas import (
    AdditionsOut,
    BatchIn,
    BatchOut,
    BatchSummary,
    CalibrationOut,
    InverseOut,
    MeasuredOut,
    UnknownsIn,
)
from analyses.api.parameters import from_form, query_parameters
from analyses.api.schemas import REFUSALS
from analyses.calibration.additions import additions_of
from analyses.calibration.criteria import Criteria, Particulars
from analyses.calibration.curve import Calibration, calibration_of
from analyses.calibration.pasted import Pasted, read_unknowns
from analyses.calibration.roles import laid_out, roles_of
from analyses.calibration.sheet import Signal, sheet_of
from analyses.calibration.standards import back_calculate, weighting_offers
from analyses.calibration.unknowns import MAX_REPLICATES, Unknown, measure
from analyses.fitting.result import Fit
from analyses.models import Batch
from analyses.options import RequestOption
from analyses.services.access import open_for_api
from analyses.services.batches import (
    NewBatch,
    criteria_of,
    delete_batch,
    find_batch,
    list_batches,
    particulars_of,
    save_batches,
    unknowns_of,
)
from analyses.tables.typed import settled_remarks, typed_number
from analyses.text.digits import count
from analyses.text.notices import Refusal
from analyses.web.looking import AdditionsForm, CalibrationForm, ViewForm

_SIGNAL = RequestOption("y", "The measured signal. Repeat it for replicates.", most=MAX_REPLICATES)
_BY_CRITERIA = query_parameters(*from_form(CalibrationForm, "confidence", "limit"))

router = Router(tags=["calibration"])


@router.get(
    "/{analysis_id}/inverse/",
    response={200: InverseOut, **REFUSALS},
    openapi_extra=query_parameters(_SIGNAL, *from_form(ViewForm, "confidence", "weight", "sigma")),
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
    return calibration_summary(calibration_of(open_for_api(request, analysis_id).fit), _criteria(request))


@router.get(
    "/{analysis_id}/additions/",
    response={200: AdditionsOut, **REFUSALS},
    openapi_extra=query_parameters(*from_form(AdditionsForm, "confidence", "dilution")),
)
def standard_additions(request: HttpRequest, analysis_id: str) -> object:
    """What the sample held, where x is the amount added to it."""
    fit, form = open_for_api(request, analysis_id).fit, AdditionsForm(request.GET)
    return additions_of(fit, form.view_or_refusal().confidence, form.factor)


def calibration_summary(calibration: Calibration, criteria: Criteria) -> dict[str, Any]:
    fit = calibration.fit
    standards = back_calculate(fit, calibration.curve, criteria.limit_percent)
    return {
        "limit_percent": criteria.limit_percent,
        "standards": standards,
        "weighting": weighting_offers(calibration, standards),
        "limits": calibration.limits,
        "why_no_limits": calibration.why_no_limits,
        "lack_of_fit": fit.lack_of_fit,
    }


@router.post(
    "/{analysis_id}/unknowns/",
    response={200: MeasuredOut, **REFUSALS},
    openapi_extra=_BY_CRITERIA,
)
def measure_unknowns(request: HttpRequest, analysis_id: str, body: UnknownsIn) -> dict[str, Any]:
    """A result for each unknown. It stores nothing, and needs no token."""
    fit = open_for_api(request, analysis_id).fit
    given = _given(body, fit)
    return _measured(fit, given.unknowns, _criteria(request)) | {"reading": given.reading}


@router.post("/{analysis_id}/batches/", response={201: BatchOut, **REFUSALS}, openapi_extra=_BY_CRITERIA)
def create_batch(request: HttpRequest, analysis_id: str, body: BatchIn) -> Status:
    """Saves unknowns, given `Authorization: Bearer <edit_token>`. Anyone with the batch's link can read it."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    given, criteria = _given(body, opened.fit), _criteria(request)
    results = _measured(opened.fit, given.unknowns, criteria) | {"reading": given.reading}
    new, particulars = NewBatch(opened.analysis, given.unknowns), Particulars(body.name, body.analyst, body.date)
    (batch,) = save_batches(new=[new], particulars=particulars, criteria=criteria)
    return Status(201, batch_summary(request, batch) | results)


@router.get("/{analysis_id}/batches/", response={200: list[BatchSummary], **REFUSALS})
def read_batches(request: HttpRequest, analysis_id: str) -> list[dict[str, Any]]:
    """Lists the saved batches, given `Authorization: Bearer <edit_token>`."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    return [batch_summary(request, batch) for batch in list_batches(opened.analysis)]


@router.get(
    "/{analysis_id}/batches/{batch_id}/",
    response={200: BatchOut, **REFUSALS},
    openapi_extra=_BY_CRITERIA,
)
def read_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> dict[str, Any]:
    """A batch's results, at the level and limit that it was saved with unless others are asked for."""
    opened = open_for_api(request, analysis_id)
    batch = find_batch(opened.analysis, batch_id)
    return batch_summary(request, batch) | _measured(
        opened.fit, unknowns_of(batch), _criteria(request, criteria_of(batch))
    )


@router.delete("/{analysis_id}/batches/{batch_id}/", response={204: None, **REFUSALS})
def remove_batch(request: HttpRequest, analysis_id: str, batch_id: str) -> Status:
    """Deletes a batch and the rest of its run, given `Authorization: Bearer <edit_token>`."""
    delete_batch(batch=find_batch(open_for_api(request, analysis_id, as_owner=True).analysis, batch_id))
    return Status(204, None)


def _given(body: UnknownsIn, fit: Fit) -> Pasted:
    if bool(body.unknowns) == bool(body.text):
        raise Refusal("bad_unknowns", "Send exactly one of unknowns and text.", field="unknowns")
    if body.text:
        return _read(body, Signal.of(fit))
    unknowns = tuple(
        Unknown(given.name or f"Unknown {position}", tuple(given.signals), given.dilution)
        for position, given in enumerate(body.unknowns, 1)
    )
    return Pasted(unknowns, "")


def _read(body: UnknownsIn, signal: Signal) -> Pasted:
    sheet, given = sheet_of(body.text, signal), [role.strip() for role in body.roles.split(",") if body.roles]
    if given and len(given) != len(sheet.headings):
        message = f"Give a role for each of the text's {count(len(sheet.headings), 'column')}, not {len(given)}."
        raise Refusal("bad_option", message, field="roles")
    if body.layout and not given:
        sheet, given = laid_out(sheet, signal, body.layout)
    return read_unknowns(sheet, signal, roles_of(sheet, signal, given))


def _criteria(request: HttpRequest, saved: Criteria | None = None) -> Criteria:
    before = {"limit": repr(saved.limit_percent), "confidence": repr(saved.confidence)} if saved else {}
    form = CalibrationForm(before | request.GET.dict())
    form.view_or_refusal()
    return form.criteria


def _measured(fit: Fit, unknowns: Sequence[Unknown], criteria: Criteria) -> dict[str, Any]:
    return asdict(criteria) | {"unknowns": measure(calibration_of(fit), unknowns, criteria)}


def batch_summary(request: HttpRequest, batch: Batch) -> dict[str, Any]:
    url = request.build_absolute_uri(reverse("batch", args=[batch.analysis_id, batch.pk]))
    return {"id": batch.pk, "url": url, "created_at": batch.created_at} | asdict(particulars_of(batch))
