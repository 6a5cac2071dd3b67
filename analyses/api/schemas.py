"""The shapes of the API's answers."""

from ninja import Field, Schema

from analyses.fitting.evidence import Check, LackOfFit
from analyses.fitting.result import CrossCheck, LeftOut, ModelRow
from analyses.model.spec import ModelSpec
from analyses.text.notices import Option


class Problem(Schema):
    code: str
    message: str
    field: str | None = Field(description="The request field that caused it, or that settles it")
    options: list[Option] = Field(description="Ways forward, each as request fields to add")


class Refused(Schema):
    error: Problem


REFUSALS = {frozenset({401, 403, 404, 410, 413, 422, 429}): Refused}


class Rows(Schema):
    used: int
    left_out: int


class SlopeTestOut(Schema):
    null_value: float
    alternative: str
    t: float | None
    p: float | None


class TermOut(Schema):
    name: str
    estimate: float
    std_error: float | None
    t: float | None
    p: float | None
    ci_low: float | None
    ci_high: float | None
    standardized: float | None
    vif: float | None
    test: SlopeTestOut | None = Field(
        description="The test asked for with null_value and alternative; null for the intercept"
    )
    estimate_with_excluded: float | None = Field(description="Had no row been excluded; null when none was")


class NoteOut(Schema):
    code: str
    message: str
    options: list[Option] = []


class AnalysisOut(Schema):
    id: str
    url: str
    title: str
    y: str
    x: list[str]
    equation: str
    reading: list[str]
    confidence: float
    specification: ModelSpec
    rows: Rows
    left_out: list[LeftOut]
    terms: list[TermOut]
    model: ModelRow
    undefined: dict[str, str] = Field(description="Why each null figure of `model` does not exist")
    cross_check: CrossCheck
    diagnostics: list[Check]
    lack_of_fit: LackOfFit | None
    notes: list[NoteOut]


class CreatedOut(AnalysisOut):
    edit_token: str = Field(description="Shown only here. It deletes the analysis and opens its other columns.")
    edit_url: str = Field(description="Makes the browser that opens it an owner")


class PredictionOut(Schema):
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    pi_low: float | None
    pi_high: float | None
    extrapolated: bool
    remarks: list[str] = Field(description="Why a figure is null, and what weight was assumed")
