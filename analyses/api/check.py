"""Check a student's own working of a straight line."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from analyses.api.schemas import REFUSALS, StrictBody
from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Route
from analyses.fitting.inference import DEFAULT_CONFIDENCE, Alternative
from analyses.marking import hints
from analyses.marking.exercise import Exercise
from analyses.marking.from_fit import exercise_of
from analyses.marking.marking import Marking, mark
from analyses.marking.rules import Judgement
from analyses.marking.slips import Slip
from analyses.marking.work import Typed
from analyses.services.access import open_for_api
from analyses.text.notices import Refusal
from analyses.web.looking import ViewForm

router = Router(tags=["check my work"])


class WorkIn(StrictBody):
    answers: dict[str, str | list[str | None] | None] = Field(
        description="By step: a string, or a list with one for each row used. The digits typed set the tolerance.",
        examples=[{"mean_x": "5", "products": ["-42", "-2", "", "-8", "18"], "slope": "-1.31"}],
    )
    at: str | None = Field(None, description="The x of the prediction and its intervals")


class PlaceOut(Schema):
    step: str
    row: int | None = Field(description="The data row, from 1; null for a single value")


class MistakeOut(PlaceOut):
    slip: Slip
    message: str = Field(description="A hint, which does not give the right value")
    seen_at: PlaceOut = Field(description="The first wrong answer; later than `step` where that step was not written")


class DoubtOut(PlaceOut):
    needs: str = Field(description="The step whose value would settle it; its own, where it needs more digits")
    message: str


class MarkingOut(Schema):
    first_error: MistakeOut | None
    unconfirmed: list[DoubtOut] = Field(description="Without answers that are unconfirmed only for resting on these")
    verdicts: dict[str, Judgement] = Field(description="A list gets the worst verdict of its cells")
    cells: dict[str, list[Judgement | None]] = Field(description="For each list, a verdict a row; null for a blank")
    divisor: Literal["n - 1", "n"] = Field(description="What the covariance and variances were taken to be divided by")


@router.post("/{analysis_id}/check/", response={200: MarkingOut, **REFUSALS})
def check_work(
    request: HttpRequest,
    analysis_id: str,
    work: WorkIn,
    confidence: str = str(DEFAULT_CONFIDENCE),
    route: Route | None = None,
    alternative: Alternative = "two-sided",
    null_value: str = "0",
) -> dict[str, Any]:
    """Marks each answer, and stores nothing. `route` only says whether r was worked before or after the slope."""
    fit = open_for_api(request, analysis_id).fit
    view = ViewForm({"confidence": confidence, "null_value": null_value}).view_or_refusal()
    exercise = exercise_of(fit, work.at, view.confidence, route, alternative, view.null_value)
    marking = mark(exercise, typed_from(work.answers))
    if marking.unread:
        (name, position), problem = next(iter(marking.unread.items()))
        row = _place(exercise, name, position)["row"]
        raise Refusal("unreadable_answer", f"{name}{f', row {row}' if row else ''}: {problem}", field="answers")
    return {
        "first_error": _first_error(marking),
        "unconfirmed": [
            {**_place(exercise, *doubt.seen_at), "needs": doubt.needs, "message": hints.request(doubt, exercise)}
            for doubt in marking.doubts
        ],
        "verdicts": marking.verdicts,
        "cells": {name: cells for name, cells in marking.cells.items() if QUANTITIES[name].per_row},
        "divisor": "n" if marking.exercise.by_n else "n - 1",
    }


def typed_from(answers: dict[str, str | list[str | None] | None]) -> Typed:
    """The answers as marking takes them, with a blank for each null."""
    return {
        name: [cell or "" for cell in answer] if isinstance(answer, list) else answer or ""
        for name, answer in answers.items()
    }


def _first_error(marking: Marking) -> dict[str, Any] | None:
    if (mistake := marking.first_error) is None:
        return None
    return {
        **_place(marking.exercise, mistake.step, mistake.position),
        "slip": mistake.slip,
        "message": hints.hint(mistake, marking),
        "seen_at": _place(marking.exercise, *mistake.seen_at),
    }


def _place(exercise: Exercise, name: str, position: int | None) -> dict[str, Any]:
    return {"step": name, "row": hints.row_number(exercise, position) if QUANTITIES[name].per_row else None}
