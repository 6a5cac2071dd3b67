"""One answer for whatever cannot be served: JSON under /api/, a page elsewhere."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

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
    if request.path.startswith("/api/"):
        options = [{"label": option.label, "fields": option.fields} for option in refusal.options]
        error = {"code": refusal.code, "message": refusal.message, "field": refusal.field, "options": options}
        return JsonResponse({"error": error}, status=refusal.status)
    heading = _HEADINGS.get(refusal.code, "That could not be done")
    return render(request, "problem.html", {"heading": heading, "message": refusal.message}, status=refusal.status)


class RefusalMiddleware(MiddlewareMixin):
    """Answers a Refusal that no view put beside its cause."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refusal_response(request, exception) if isinstance(exception, Refusal) else None
