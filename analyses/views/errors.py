"""One answer for whatever cannot be served: JSON under /api/, a page elsewhere."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from analyses.capacity import TryLater
from analyses.notices import Refusal

_HEADINGS = {
    "deleted": "Deleted",
    "withdrawn": "Withdrawn",
    "not_found": "Nothing here",
}


def problem_response(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    refusal = Refusal(code, message)
    refusal.status = status
    return refusal_response(request, refusal)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _is_api(request):
        options = [{"label": option.label, "fields": option.fields} for option in refusal.options]
        error = {"code": refusal.code, "message": refusal.message, "field": refusal.field, "options": options}
        response: HttpResponse = JsonResponse({"error": error}, status=refusal.status)
    else:
        context = {"heading": _HEADINGS.get(refusal.code, "That could not be done"), "message": refusal.message}
        response = render(request, "problem.html", context, status=refusal.status)
    if isinstance(refusal, TryLater):
        response["Retry-After"] = refusal.retry_after
    return response


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


class RefusalMiddleware(MiddlewareMixin):
    """Answers a Refusal that no view put beside its cause."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refusal_response(request, exception) if isinstance(exception, Refusal) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Django's own refusals, such as of an unknown address or method, take the API's form too."""
        if _is_api(request) and response.status_code >= 400 and "json" not in response["Content-Type"]:
            code = response.reason_phrase.lower().replace(" ", "_")
            message = f"{response.reason_phrase}: {request.method} {request.path}. See /api/docs."
            response.content = problem_response(request, response.status_code, code, message).content
            response["Content-Type"] = "application/json"
        return response
