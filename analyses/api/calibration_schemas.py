"""What the calibration requests take and answer."""

from datetime import datetime

from ninja import Field, Schema

from analyses.api.schemas import AnswerPart, LackOfFitOut, OptionOut, StrictBody
from analyses.calibration.roles import Layout
from analyses.calibration.unknowns import (
    MAX_NAME_LENGTH,
    MAX_REPLICATES,
    MAX_UNKNOWNS,
    Flag,
)


class InverseOut(Schema):
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    extrapolated: bool
    remarks: list[str] = Field(description="What was assumed, and why any figure is null")


class AdditionsOut(AnswerPart):
    estimate: float
    std_error: float | None
    ci_low: float | None
    ci_high: float | None
    dilution: float
    as_measured: float
    remarks: list[str]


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
    caveat: str | None = Field(description="Given where no standard is near the limits")


class CalibrationOut(Schema):
    limit_percent: float
    standards: list[StandardOut]
    weighting: list[OptionOut] = Field(description="Refits that would read the low standards better")
    limits: LimitsOut | None
    why_no_limits: str | None
    lack_of_fit: LackOfFitOut | None


class UnknownIn(StrictBody):
    name: str = Field("", max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")
    signals: list[float] = Field(min_length=1, max_length=MAX_REPLICATES)
    dilution: float = Field(1, gt=0)


class UnknownsIn(StrictBody):
    unknowns: list[UnknownIn] = Field([], max_length=MAX_UNKNOWNS)
    text: str = Field("", description="In place of `unknowns`: text as it would be pasted into the page")
    layout: Layout | None = Field(None, description="What several numbers on a line of `text` are, without headings")
    roles: str = Field("", description="What each column of `text` holds, such as `name,signal,signal,dilution,unused`")


class ParticularsIn(StrictBody):
    name: str = ""
    analyst: str = ""
    date: str = ""


class BatchIn(ParticularsIn, UnknownsIn):
    pass


class UnknownOut(AnswerPart):
    name: str
    signals: list[float]
    dilution: float
    mean_signal: float | None
    as_measured: float | None
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    flags: list[Flag]
    remarks: list[str]
    is_control: bool
    nominal: float | None
    recovery_percent: float | None
    within_limit: bool | None


class MeasuredOut(Schema):
    confidence: float
    limit_percent: float
    reading: str = Field("", description="How `text` was understood, where it could mean more than one thing")
    unknowns: list[UnknownOut]


class BatchSummary(Schema):
    id: str
    url: str
    name: str
    analyst: str
    date: str
    created_at: datetime


class BatchOut(BatchSummary, MeasuredOut):
    pass
