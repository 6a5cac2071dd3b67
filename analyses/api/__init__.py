"""The JSON API. It has no accounts and ignores cookies."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from analyses.api import (
    analyses,
    assignments,
    calibration,
    check,
    comparing,
    exports,
    ownership,
    runs,
    uncertainty,
    using,
)
from analyses.api.receiving import refusing_unknown_queries
from analyses.api.reference import Reference
from analyses.text.notices import Refusal
from analyses.web.problems import problem_response, refusal_response

api = NinjaAPI(title="Showfit API", version="1", description="Linear regression that shows its work.", docs=Reference())
api.add_decorator(refusing_unknown_queries, mode="view")
api.add_router("/analyses/", analyses.router)
api.add_router("/analyses/", ownership.router)
api.add_router("/analyses/", exports.router)
api.add_router("/analyses/", check.router)
api.add_router("/analyses/", calibration.router)
api.add_router("/analyses/", runs.router)
api.add_router("/analyses/", uncertainty.router)
api.add_router("/analyses/", comparing.router)
api.add_router("/analyses/", using.router)
api.add_router("/assignments/", assignments.router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return refusal_response(request, refusal)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (f"{'.'.join(map(str, problem['loc'][1:]))}: {problem['msg']}." for problem in error.errors[:5])
    return problem_response(request, 422, "bad_option", " ".join(problems))


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem_response(request, error.status_code, "bad_request", f"{error.message}. Send valid JSON.")
