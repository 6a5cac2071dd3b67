"""The shapes that the API sends and takes. They name every field themselves, so no change elsewhere can alter one."""

from typing import Literal

from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict

from analyses.api.simple_slopes import SimpleSlopeOut

TransformName = Literal["ln", "log10", "sqrt", "inverse"]


class StrictBody(Schema):
    # A JSON body. An unknown field is refused, lest a misspelt or misplaced one pass unnoticed.
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="forbid", allow_inf_nan=False)


class AnswerPart(BaseModel):
    # A part of an answer, copied from an object's attributes. It is many times quicker than ninja's Schema.
    model_config = ConfigDict(from_attributes=True)


class OptionOut(AnswerPart):
    label: str
    fields: list[tuple[str, str]]


class Problem(Schema):
    code: str
    message: str
    field: str | None = Field(description="The request field that caused it, or that settles it")
    options: list[OptionOut] = Field(description="Ways forward, each as request fields to add")


class Refused(Schema):
    error: Problem


REFUSALS = {frozenset({401, 403, 404, 410, 413, 422, 429}): Refused}


class RowsOut(AnswerPart):
    used: int
    left_out: int


class SlopeTestOut(AnswerPart):
    null_value: float
    alternative: str
    t: float | None
    p: float | None


class TermOut(AnswerPart):
    name: str
    estimate: float
    std_error: float | None
    std_error_scaled: float | None = Field(description="Where uncertainties weight the fit: std_error × √(χ²/df)")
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


class MeaningOut(AnswerPart):
    name: str
    meaning: str
    estimate: float
    ci_low: float | None
    ci_high: float | None
    unit: str | None


class NoteOut(AnswerPart):
    code: str
    message: str
    options: list[OptionOut] = []


class FilterOut(AnswerPart):
    column: str
    low: str | None
    high: str | None
    levels: list[str]


class SpecificationOut(AnswerPart):
    y: str
    x: list[str]
    interact: list[str]
    degree: int
    curve: str | None
    equation: str | None
    start: list[tuple[str, float]]
    intercept: bool
    weights: str | None
    x_transform: TransformName | None
    y_transform: TransformName | None
    robust: bool
    exclude: list[int]
    exclude_reason: str
    filters: list[FilterOut]
    missing_codes: list[tuple[str, float]]
    categorical: list[str]
    baselines: list[tuple[str, str]]
    uncertainty: list[str] = Field(description="As they are sent; those in cells are not listed")
    weight_by_uncertainty: bool
    by: str | None
    also_y: list[str]


class RowsLeftOut(AnswerPart):
    code: str
    column: str | None
    reason: str
    count: int
    rows: list[int]
    reason_given: str = Field(description="By the user, for rows left out by hand")


class ModelOut(AnswerPart):
    n: int
    df_model: int
    df_residual: int
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    residual_sd: float | None
    f: float | None
    p: float | None
    ss_regression: float
    ss_residual: float
    ss_total: float
    chi_squared: float | None = Field(
        description="Where uncertainties weight the fit; std_error then takes them as known"
    )
    aic: float | None = Field(description="As R's `AIC`")
    bic: float | None


class EffectOut(AnswerPart):
    name: str
    df: int
    ss: float
    f: float | None = Field(description="A Wald test where the errors are robust")
    p: float | None


class ComparisonOut(AnswerPart):
    label: str
    by_hand: float
    statsmodels: float
    digits: int


class CrossCheckOut(AnswerPart):
    agrees: bool
    digits: int
    comparisons: list[ComparisonOut]


class DiagnosticOut(AnswerPart):
    code: str
    title: str
    verdict: Literal["fine", "doubtful", "problem", "unknown"]
    message: str
    test: str
    statistic: float | None
    p: float | None
    rows: list[int]
    remedies: list[OptionOut]
    symbol: str
    detail: str


class LackOfFitOut(AnswerPart):
    ss_lack_of_fit: float
    ss_pure_error: float
    df_lack_of_fit: int
    df_pure_error: int
    f: float | None
    p: float | None


class GroupOut(AnswerPart):
    name: str
    equation: str
    terms: list[TermOut]
    model: ModelOut
    meanings: list[MeaningOut]
    undefined: dict[str, str]
    diagnostics: list[DiagnosticOut]


class EqualSlopesOut(AnswerPart):
    of: Literal["slopes", "curves"] = Field(description="Every coefficient but the intercept, or every parameter")
    f: float | None
    df: int
    df_residual: int | None = Field(description="null where the errors are known, so that f × df is a χ²")
    p: float | None
    why_none: str = Field(description="Why f and p are null")


class AnalysisOut(Schema):
    id: str
    url: str
    title: str
    y: str
    x: list[str]
    equation: str
    reading: list[str]
    confidence: float
    specification: SpecificationOut
    rows: RowsOut
    left_out: list[RowsLeftOut]
    terms: list[TermOut]
    effects: list[EffectOut] = Field(description="Type II tests of each x, and then of each interaction")
    simple_slopes: list[SimpleSlopeOut]
    groups: list[GroupOut] = Field(description="With `by` or several y: each one's own fit")
    equal_slopes: EqualSlopesOut | None
    model: ModelOut
    meanings: list[MeaningOut] = Field(description="A curve's parameters in words, and figures such as its half-life")
    other_way: NoteOut | None = Field(description="For an exponential or power shape, the other way to fit it")
    undefined: dict[str, str] = Field(description="Why each null figure of `model` does not exist")
    cross_check: CrossCheckOut
    diagnostics: list[DiagnosticOut]
    lack_of_fit: LackOfFitOut | None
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
    unusual_combination: bool = Field(description="Each value is in range, but no row of the data is like them all")
    remarks: list[str] = Field(description="Why a figure is null, and what weight was assumed")
