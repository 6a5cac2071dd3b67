"""What the homework requests take and give."""

from datetime import datetime

from ninja import Field, Schema
from pydantic import AwareDatetime

from analyses.api.schemas import StrictBody
from analyses.by_hand.notation import Notation, Route
from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.homework.task import READY_SETS
from analyses.marking.rules import Judgement
from analyses.marking.slips import Slip
from analyses.models import AnswersOpen
from analyses.web.looking import View


class AssignmentChanges(StrictBody):
    title: str = ""
    context: str = Field("", description="A line that says what the numbers are")
    questions: list[str] = Field(READY_SETS["line"].steps, description="Steps, named as `check/` names them")
    attempts: int = Field(1, description="1 to 20. The best counts.")
    closes_at: AwareDatetime | None = Field(None, description="With its offset, as in 2030-05-01T17:00+02:00")
    time_zone: str = Field("UTC", max_length=64, description="In which times are shown, such as Europe/Paris")
    answers_open: AnswersOpen = Field(AnswersOpen.AT_CLOSE, description="When students get their worked answers")
    route: Route = View.route
    notation: Notation = View.notation
    confidence: float = DEFAULT_CONFIDENCE
    at: float = Field(0, description="The x to predict at; by default a round value inside the data")
    class_list: str | None = Field(None, description="Names, a line each, or a Moodle or Canvas gradebook export")


class AssignmentIn(AssignmentChanges):
    analysis: str = Field(description="The id of a straight-line analysis")


class AssignmentOut(Schema):
    id: str
    url: str = Field(description="The link for the class")
    title: str
    context: str
    x_name: str
    y_name: str
    questions: list[str]
    attempts: int
    closes_at: datetime | None
    time_zone: str
    answers_open: AnswersOpen
    route: Route
    notation: Notation
    confidence: float
    at: float
    has_class_list: bool


class NewAssignmentOut(AssignmentOut):
    edit_token: str = Field(description="The teacher's token. It is shown only here.")
    edit_url: str = Field(description="Makes the browser that opens it a teacher")


class NameIn(StrictBody):
    name: str = Field(description="A name or number")


class AnswersIn(StrictBody):
    answers: dict[str, str | list[str | None] | None] = Field(
        description="As for `check/`. Steps that are not questions count as working.",
        examples=[{"slope": "1.92", "r_squared": "0.26"}],
    )


class SlipOut(Schema):
    step: str
    slip: Slip
    message: str


class NeedOut(Schema):
    step: str
    needs: str = Field(description="The step whose value would settle it")
    message: str


class AttemptOut(Schema):
    attempt: int
    receipt: str
    handed_in_at: datetime
    answers: dict[str, str | list[str]]
    score: int
    out_of: int
    earned: dict[str, bool]
    verdicts: dict[str, Judgement]
    first_error: SlipOut | None
    unconfirmed: list[NeedOut]


class HandedInOut(AttemptOut):
    attempts_left: int
    may_complete: bool = Field(description="Whether what is unconfirmed can be sent again at no cost")


class ProgressOut(Schema):
    id: str
    name: str
    mark: float | None = Field(description="The best score, or what the teacher changed it to")
    out_of: int
    attempts_used: int
    attempts_left: int
    closes_at: datetime | None
    comment: str


class StudentOut(ProgressOut):
    x: list[str]
    y: list[str]
    attempts: list[AttemptOut]


class StudentLinkOut(Schema):
    token: str = Field(description="The student's token. It is shown only here.")
    url: str = Field(description="Their private link")


class JoinedOut(StudentLinkOut, ProgressOut):
    x: list[str]
    y: list[str]


class GrantIn(StrictBody):
    changed_mark: float | None = Field(None, description="null goes back to the best score")
    comment: str = Field("", description="The student sees it")
    closes_at: AwareDatetime | None = Field(None, description="A later closing time for this student")
    extra_attempts: int = 0


class CostOut(Schema):
    step: str
    students: int


class SlipCostOut(CostOut):
    slip: Slip


class RegisterOut(Schema):
    students: list[ProgressOut]
    not_joined: list[str] = Field(description="The rest of the class list")
    marks_lost: list[CostOut]
    slips: list[SlipCostOut]
