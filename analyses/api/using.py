"""Predictions, for one row or many, and a look at the columns."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router, Schema

from analyses.api.parameters import form_body, from_form, query_parameters
from analyses.api.receiving import fields_sent, upload_sent
from analyses.api.schemas import REFUSALS, PredictionOut
from analyses.fitting.prediction import predict
from analyses.fitting.using.columns import correlations_of
from analyses.model.spec import MAX_TERMS
from analyses.options import READING_FIELDS, RequestOption, one, several
from analyses.options.declaration import true_or_false
from analyses.report.exports.predictions import predictions_csv, predictions_json
from analyses.services.access import open_for_api
from analyses.services.looking_first import COLUMNS_A_PAGE, can_be_paired, look_at
from analyses.services.sharing import visible_columns
from analyses.services.using import for_blank_rows, for_rows_sent
from analyses.tables import find_column
from analyses.web.downloads import download_in_parts, in_parts
from analyses.web.looking import ViewForm

_AT_X = (
    RequestOption("x", "One value for each column that the predictors use, in order.", most=MAX_TERMS),
    *from_form(ViewForm, "confidence", "weight", "sigma"),
)
_FORMAT = RequestOption(
    "format", "json, or csv for the rows' own columns beside their predictions.", words=("json", "csv")
)
_PREDICT_FIELDS = {
    option.name: option
    for option in (
        RequestOption("file", "The rows as a file."),
        RequestOption("text", "The rows as text."),
        RequestOption("blank", "true, for the analysis's own rows whose y is blank."),
        _FORMAT,
        *from_form(ViewForm, "confidence", "weight", "sigma"),
        *READING_FIELDS.values(),
    )
}
_COLUMN = RequestOption("column", "The columns to describe, in place of a page of them all.", most=COLUMNS_A_PAGE)
_PAGE = RequestOption("page", f"From 1. A page has {COLUMNS_A_PAGE} columns.")
_ROWS = RequestOption(
    "rows", "complete, to correlate only the rows that have all of these columns.", words=("complete",)
)

router = Router(tags=["analyses"])


class RowPredictionOut(PredictionOut):
    row: int = Field(description="Its number among the data rows, from 1")
    group: str | None = Field(None, description="Only with `by` or several y: whose fit it is")


class PredictionsOut(Schema):
    confidence: float
    notes: list[str] = Field(description="How the rows were read, and what was assumed")
    predictions: list[RowPredictionOut]


class ColumnOut(Schema):
    name: str
    kind: str
    unit: str | None
    n: int
    missing: int = Field(description="Blank, unreadable or marked as missing")
    mean: float | None
    sd: float | None
    min: float | str | None = Field(description="Text for a date")
    max: float | str | None
    distinct: int | None = Field(description="Of a text column")
    question: str | None = Field(description="Of a column that reads two ways, which has no figures")


class CorrelationsOut(Schema):
    columns: list[str]
    r: list[list[float | None]]
    n: list[list[int]] = Field(description="The rows that have both of a pair")


class ColumnsOut(Schema):
    rows: int
    page: int
    pages: int
    columns: list[ColumnOut]
    correlations: CorrelationsOut


@router.get(
    "/{analysis_id}/predict/", response={200: PredictionOut, **REFUSALS}, openapi_extra=query_parameters(*_AT_X)
)
def predict_at(request: HttpRequest, analysis_id: str) -> object:
    fit, view = open_for_api(request, analysis_id).fit, ViewForm(request.GET).view_or_refusal()
    return predict(fit, request.GET.getlist("x"), view.confidence, view.weight)


@router.post(
    "/{analysis_id}/predict/",
    response={200: PredictionsOut, **REFUSALS},
    openapi_extra=form_body(_PREDICT_FIELDS.values()),
)
def predict_for_rows(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    """Predicts for the rows in one of `file`, `text` and `blank`. Columns are matched by name; nothing is stored."""
    opened, fields = open_for_api(request, analysis_id), fields_sent(request, _PREDICT_FIELDS)
    view = ViewForm(request.GET.dict() | request.POST.dict()).view_or_refusal()
    as_json, blank = _FORMAT.word_sent(fields) != "csv", true_or_false(one(fields, "blank") or "false", "blank", ())
    if upload := upload_sent(request, fields, other="blank", has_other=blank):
        reading = {name: values for name, values in fields.items() if name in READING_FIELDS}
        done = for_rows_sent(opened.fit, upload, reading, view.confidence, view.weight, as_json=as_json)
    else:
        done = for_blank_rows(opened, view.confidence, view.weight, every_column=not as_json, as_json=as_json)
    if not as_json:
        parts = predictions_csv(done.table, opened.fit, done.predictions, view.confidence)
        return download_in_parts(parts, "predictions.csv")
    parts = predictions_json(opened.fit, done.predictions, {"confidence": view.confidence, "notes": done.notes})
    return in_parts(parts, {"Content-Type": "application/json"})


@router.get(
    "/{analysis_id}/columns/",
    response={200: ColumnsOut, **REFUSALS},
    openapi_extra=query_parameters(_COLUMN, _PAGE, _ROWS),
)
def describe_columns(request: HttpRequest, analysis_id: str) -> dict[str, Any]:
    """Summaries and correlations: of the used columns in the kept rows or, with the bearer token, of all the data."""
    opened, fields = open_for_api(request, analysis_id), dict(request.GET.lists())
    columns, asked = visible_columns(opened), several(fields, "column")
    _COLUMN.require_at_most(len(asked))
    by_name = {info.name: info for info in columns}
    chosen = list(dict.fromkeys(find_column(columns, text, "column") for text in asked))
    page = Paginator(chosen or list(by_name), COLUMNS_A_PAGE).get_page(request.GET.get("page"))
    paired = [name for name in page if can_be_paired(by_name[name])]
    with look_at(opened, list(page), paired, complete=_ROWS.word_sent(fields) == "complete") as look:
        correlations = correlations_of(paired, look.paired)
    pages = {"page": page.number, "pages": page.paginator.num_pages}
    return {"rows": look.rows, **pages, "columns": look.summaries, "correlations": correlations}
