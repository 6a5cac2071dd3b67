"""Comparing two analyses."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from analyses.api.parameters import form_body, query_parameters
from analyses.api.schemas import REFUSALS, AnswerPart, CrossCheckOut
from analyses.fitting.comparing.rows import DifferentRows
from analyses.options import RequestOption, one
from analyses.report.comparing.sentences import change_reading
from analyses.services.access import Opened, bearer_token, digest_of, new_secret, open_for_api, open_with_secret
from analyses.services.comparing import Candidate, compare, smaller_first
from analyses.services.shared_rows import on_shared_rows
from analyses.text.notices import Refusal

router = Router(tags=["comparing"])
_WITH = RequestOption("with", "The id of the other analysis.")


class ComparedModelOut(AnswerPart):
    id: str
    url: str
    df_residual: int
    ss_residual: float
    r_squared: float | None
    adj_r_squared: float | None
    aic: float | None
    bic: float | None


class ChangeOut(Schema):
    models: list[ComparedModelOut] = Field(description="The one with fewer coefficients first; else as they were named")
    n: int
    relation: Literal["nested", "same", "not_nested", "not_linear"]
    f: float | None = Field(description="Null unless one is nested in the other. A Wald test if the second is robust.")
    df: int = Field(description="How many more coefficients the second model has")
    df_residual: int
    p: float | None
    ordinary_f: float | None = Field(description="As R's `anova`, even where `f` is robust")
    delta_r_squared: float | None = Field(description="From the first of `models` to the second")
    reading: list[str]
    cross_check: CrossCheckOut | None


class SharedRowsOut(ChangeOut):
    edit_tokens: dict[str, str] = Field(description="Of each new analysis, by its id. They are shown only here.")


@router.get("/{analysis_id}/compare/", response={200: ChangeOut, **REFUSALS}, openapi_extra=query_parameters(_WITH))
def compare_with(request: HttpRequest, analysis_id: str) -> dict[str, Any]:
    """Tests one model against another. Refused unless both have the same y, weights and rows."""
    try:
        return _described(request, *_both(request, analysis_id))
    except DifferentRows as refusal:
        refusal.message += " POST to this address to refit both on those."
        raise


@router.post(
    "/{analysis_id}/compare/",
    response={frozenset({200, 201}): SharedRowsOut, **REFUSALS},
    openapi_extra=form_body([_WITH]),
)
def compare_on_shared_rows(request: HttpRequest, analysis_id: str) -> Status:
    """Refits whichever model uses rows that the other does not, as a new analysis, and then compares them."""
    models, tokens = _both(request, analysis_id), (new_secret(), new_secret())
    made = on_shared_rows(models, models[0], [digest_of(token) for token in tokens])
    now = (Candidate(Opened(new.analysis, True)) if new else old for old, new in zip(models, made, strict=True))
    edit_tokens = {new.analysis.pk: token for new, token in zip(made, tokens, strict=True) if new}
    return Status(201 if edit_tokens else 200, _described(request, *now) | {"edit_tokens": edit_tokens})


def _both(request: HttpRequest, analysis_id: str) -> tuple[Candidate, Candidate]:
    opened = open_for_api(request, analysis_id)
    other = one({"with": [*request.GET.getlist("with"), *request.POST.getlist("with")]}, "with")
    if other is None:
        raise Refusal("bad_option", "Name the other analysis: with=<its id>.", field="with")
    try:
        return Candidate(opened), Candidate(open_with_secret(other, bearer_token(request)))
    except Refusal as refusal:
        refusal.field, refusal.message = "with", f"The analysis named by “with” cannot be opened. {refusal.message}"
        raise


def _described(request: HttpRequest, *pair: Candidate) -> dict[str, Any]:
    change, models = compare(*pair), smaller_first(*pair)
    figures = ("relation", "f", "df", "df_residual", "p", "ordinary_f", "delta_r_squared", "cross_check")
    return {name: getattr(change, name) for name in figures} | {
        "models": [_model(request, each) for each in models],
        "n": change.second.model.n,
        "reading": change_reading(
            change, (models[0].criteria, models[1].criteria), ("the first model", "the second model")
        ),
    }


def _model(request: HttpRequest, model: Candidate) -> dict[str, Any]:
    analysis, criteria = model.opened.analysis, model.criteria
    link = {"id": analysis.pk, "url": request.build_absolute_uri(analysis.get_absolute_url())}
    return vars(model.fit.model) | link | {"aic": criteria and criteria.aic, "bic": criteria and criteria.bic}
