"""One answer for whatever cannot be served: JSON under /api/, a page elsewhere."""

import logging
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from analyses.options import READING_FIELDS
from analyses.text.notices import Denied, Refusal

_HEADINGS = {
    "deleted": "Deleted",
    "withdrawn": "Withdrawn",
    "not_found": "Nothing here",
}
_BAD_REQUESTS: dict[type[Exception], str] = {
    DisallowedHost: "Showfit is not set up to answer at this address. Whoever runs it must set SHOWFIT_PUBLIC_URL.",
    TooManyFieldsSent: "The request has too many fields. Send fewer.",
}

logger = logging.getLogger(__name__)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _is_api(request):
        options = [{"label": option.label, "fields": option.fields} for option in refusal.options]
        error = {"code": refusal.code, "message": _for_programs(refusal), "field": refusal.field, "options": options}
        return JsonResponse({"error": error}, status=refusal.status, headers=refusal.headers)
    context = {"heading": _HEADINGS.get(refusal.code, "That could not be done"), "message": refusal.message}
    return refusal_page(request, refusal, "problem.html", context)


def refusal_page(request: HttpRequest, refusal: Refusal, template: str, context: dict[str, Any]) -> HttpResponse:
    return HttpResponse(render_to_string(template, context, request), status=refusal.status, headers=refusal.headers)


def problem_response(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    return refusal_response(request, Denied(status, code, message))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _BAD_REQUESTS.get(type(exception), "The request could not be read. Check it and send it again.")
    return problem_response(request, 400, "bad_request", message)


def _for_programs(refusal: Refusal) -> str:
    """The refusal's message. Where a page has a button for each reading, it names the field to send."""
    if refusal.field not in READING_FIELDS or not refusal.options:
        return refusal.message
    ways = (f"{urlencode(option.fields)} (“{option.label}”)" for option in refusal.options)
    return f"{refusal.message} Send {' or '.join(ways)}."


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


class RefusalMiddleware(MiddlewareMixin):
    """Answers a Refusal that no view put beside its cause."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        # PostgreSQL takes no NUL and no database takes half a surrogate pair, in whichever field they come.
        if isinstance(exception, DataError | UnicodeEncodeError):
            logger.warning("%s in %s %s", type(exception).__name__, request.method, request.path)
            exception = Refusal(
                "bad_character", "A field holds a character that cannot be stored, such as NUL. Retype it."
            )
        return refusal_response(request, exception) if isinstance(exception, Refusal) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Django's own refusals, such as of an unknown address or method, are given the site's form too."""
        status = response.status_code
        if _is_api(request) and status >= 400 and "json" not in response["Content-Type"]:
            message = f"{response.reason_phrase}: {request.method} {request.path}. See /api/docs."
        elif status == HTTPStatus.METHOD_NOT_ALLOWED and not _is_api(request):
            message = "This address cannot be opened that way. Go back to the page that led here, and try again."
        else:
            return response
        worded = problem_response(request, status, HTTPStatus(status).name.lower(), message)
        response.content, response["Content-Type"] = worded.content, worded["Content-Type"]
        return response
