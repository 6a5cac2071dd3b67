"""Create, read, predict from and delete an analysis."""

from functools import partial
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Router, Status

from analyses.api.parameters import form_body, from_form, query_parameters
from analyses.api.receiving import fields_sent, upload_sent
from analyses.api.schemas import REFUSALS, AnalysisOut, CreatedOut
from analyses.api.simple_slopes import describe_simple_slopes
from analyses.fitting.comparing.criteria import InformationCriteria, criteria_of, why_no_criteria
from analyses.fitting.comparing.effects import effects_in
from analyses.fitting.inference import slope_test, term_interval
from analyses.fitting.result import Fit, Group, Term
from analyses.model.choices import Choices
from analyses.models import Analysis
from analyses.options import (
    OPTIONS,
    READING_FIELDS,
    Fields,
    RequestOption,
    fields_of_choices,
    one,
    require_within_limits,
    several,
)
from analyses.options.declaration import Columns
from analyses.report.families import report_of
from analyses.report.prose.listings import left_out_lines
from analyses.services.access import digest_of, new_secret, open_for_api
from analyses.services.comparing import criteria_of_stored
from analyses.services.consent import ANY_COLUMN
from analyses.services.creation import Created, Start, analyse
from analyses.services.data import from_analysis, from_upload, room_to_describe, room_to_load
from analyses.services.deletion import delete_analyses
from analyses.services.loading import load_outline
from analyses.services.sharing import visible_columns
from analyses.services.weighting import PRESUMED
from analyses.web.looking import View, ViewForm

_DATA = (
    RequestOption("file", "The data as a file."),
    RequestOption("text", "The data as text."),
    RequestOption("from", "An analysis's id: its used columns, or all of them with its bearer token."),
)
_BODY_FIELDS = {option.name: option for option in _DATA} | dict(OPTIONS)
_WAYS_OF_LOOKING = from_form(ViewForm, "confidence", "null_value", "alternative")

router = Router(tags=["analyses"])


@router.post(
    "/",
    response={201: CreatedOut, **REFUSALS},
    openapi_extra=form_body(_BODY_FIELDS.values()) | query_parameters(*_WAYS_OF_LOOKING),
)
def create_analysis(request: HttpRequest) -> Status:
    """Fits a model and saves it. Send the data as one of `file`, `text` and `from`."""
    sent = fields_sent(request, [*_BODY_FIELDS, *(option.name for option in _WAYS_OF_LOOKING)])
    view = ViewForm(request.GET.dict() | request.POST.dict()).view_or_refusal()
    token = new_secret()
    created = _create(request, {"weights_are": [PRESUMED]} | sent | {"publish": [ANY_COLUMN]}, digest_of(token))
    edit_url = request.build_absolute_uri(reverse("claim", args=[created.analysis.pk, token]))
    columns = load_outline(created.analysis.dataset).columns
    answer = _describe(request, created.analysis, created.fit, columns, view)
    return Status(201, answer | {"edit_token": token, "edit_url": edit_url})


@router.get(
    "/{analysis_id}/", response={200: AnalysisOut, **REFUSALS}, openapi_extra=query_parameters(*_WAYS_OF_LOOKING)
)
def read_analysis(request: HttpRequest, analysis_id: str) -> dict[str, Any]:
    opened = open_for_api(request, analysis_id)
    with room_to_describe(opened.fit):
        view = ViewForm(request.GET).view_or_refusal()
        return _describe(request, opened.analysis, opened.fit, visible_columns(opened), view)


@router.delete("/{analysis_id}/", response={204: None, **REFUSALS})
def delete_analysis(request: HttpRequest, analysis_id: str) -> Status:
    """Deletes it, given `Authorization: Bearer <edit_token>`. Its links then answer 410."""
    opened = open_for_api(request, analysis_id, as_owner=True)
    delete_analyses(analyses=Analysis.objects.filter(pk=opened.analysis.pk))
    return Status(204, None)


def _create(request: HttpRequest, fields: Fields, owner_digest: str) -> Created:
    original = one(fields, "from") or ""
    as_new_owner = partial(analyse, owner_digest=owner_digest, is_new_owner=True)
    if upload := upload_sent(request, fields, other="from", has_other=bool(original)):
        return as_new_owner(data=from_upload(upload, fields), fields=fields)
    opened, start = open_for_api(request, original), Start()
    require_within_limits(fields)
    if not any(several(fields, name) for name in ("x", "y", *READING_FIELDS)):
        start = Start(Choices(opened.fit.choices.y, opened.fit.choices.x))
        fields = {name: values for name, values in fields.items() if name not in ("x", "y")}
    with room_to_load(opened.analysis.dataset):
        return as_new_owner(data=from_analysis(opened, fields), fields=fields, start=start)


def _describe(request: HttpRequest, analysis: Analysis, fit: Fit, columns: Columns, view: View) -> dict[str, Any]:
    specification, report = _specification(fit.choices, columns), report_of(fit)
    return {
        "id": analysis.pk,
        "url": request.build_absolute_uri(analysis.get_absolute_url()),
        "title": analysis.title,
        "y": specification["y"],
        "x": specification["x"],
        "equation": report.equation(),
        "reading": report.reading(view.confidence),
        "confidence": view.confidence,
        "specification": specification,
        "rows": {"used": fit.model.n, "left_out": fit.rows_left_out},
        "left_out": fit.left_out,
        "terms": _describe_terms(fit, view),
        "groups": [_describe_group(group, view) for group in fit.groups],
        "equal_slopes": fit.equal_slopes,
        "simple_slopes": describe_simple_slopes(fit, view.confidence),
        "meanings": report.meanings(view.confidence),
        "other_way": report.other_way,
        "effects": effects_in(fit),
        **_describe_model(fit, criteria_of_stored(analysis, fit)),
        "cross_check": fit.cross_check,
        "diagnostics": fit.checks,
        "lack_of_fit": fit.lack_of_fit,
        "notes": [
            *({"code": "left_out", "message": line} for line in left_out_lines(fit, {})),
            *fit.notes,
        ],
    }


def _specification(choices: Choices, columns: Columns) -> dict[str, Any]:
    """The choices, with each formula as it would be sent back among the columns that the reader may know of."""
    fields = fields_of_choices(choices, columns)
    written: dict[str, Any] = {name: one(fields, name) for name in ("y", "weights", "equation")}
    written |= {name: several(fields, name) for name in ("x", "interact", "uncertainty")}
    return vars(choices) | written | {"exclude": choices.exclude, "exclude_reason": choices.exclude_reason}


def _describe_group(group: Group, view: View) -> dict[str, Any]:
    fit = group.fit
    figures = {"terms": _describe_terms(fit, view), **_describe_model(fit, criteria_of(fit))}
    figures["meanings"] = report_of(fit).meanings(view.confidence)
    return {"name": group.name, "equation": report_of(fit).equation(), "diagnostics": fit.checks, **figures}


def _describe_terms(fit: Fit, view: View) -> list[dict[str, Any]]:
    with_excluded = fit.estimates_with_excluded or [None] * len(fit.terms)
    return [
        _describe_term(fit, term, view) | {"estimate_with_excluded": estimate}
        for term, estimate in zip(fit.terms, with_excluded, strict=True)
    ]


def _describe_model(fit: Fit, criteria: InformationCriteria | None) -> dict[str, Any]:
    figures = {"aic": criteria and criteria.aic, "bic": criteria and criteria.bic}
    reasons = {} if criteria else dict.fromkeys(figures, why_no_criteria(fit))
    return {"model": vars(fit.model) | figures, "undefined": fit.undefined | reasons}


def _describe_term(fit: Fit, term: Term, view: View) -> dict[str, Any]:
    low, high = term_interval(fit, term, view.confidence) or (None, None)
    test = None
    if not term.is_intercept:
        outcome = slope_test(fit, term, view.null_value, view.alternative)
        test = {"null_value": view.null_value, "alternative": view.alternative, "t": outcome.t, "p": outcome.p}
    return vars(term) | {"ci_low": low, "ci_high": high, "test": test}
