"""What every view needs where two requests meet."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from analyses.services.access import OWNER_COOKIE, remember_browser, removed_meanwhile
from analyses.text.notices import Denied
from analyses.web.problems import refusal_response


class OwnerCookieMiddleware(MiddlewareMixin):
    """Gives a browser its secret with its first form, not with its first analysis.

    Otherwise a double click, or two tabs, would each be given a secret, and the browser would keep only one.
    """

    def process_request(self, request: HttpRequest) -> None:
        request.META["SHOWFIT_IS_NEW_BROWSER"] = not request.COOKIES.get(OWNER_COOKIE)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        has_form = settings.CSRF_COOKIE_NAME in response.cookies
        if has_form and request.META["SHOWFIT_IS_NEW_BROWSER"] and OWNER_COOKIE not in response.cookies:
            remember_browser(request, response)
        return response


class RemovalMiddleware(MiddlewareMixin):
    """Answers 410 where a view failed because its data was deleted or erased while it was being read."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        # If the database is what failed, the first error is the one to report.
        with suppress(Error, ObjectDoesNotExist):
            if not isinstance(exception, Denied | PermissionDenied) and (removal := removed_meanwhile(request)):
                return refusal_response(request, removal)
        return None
