"""A browser gets its secret with its first form, not with its first analysis."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from analyses.services.access import OWNER_COOKIE, remember_browser


class OwnerCookieMiddleware(MiddlewareMixin):
    """Otherwise a double click, or two tabs, would each be given a secret, and the browser would keep only one."""

    def process_request(self, request: HttpRequest) -> None:
        request.META["SHOWFIT_IS_NEW_BROWSER"] = not request.COOKIES.get(OWNER_COOKIE)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        has_form = settings.CSRF_COOKIE_NAME in response.cookies
        if has_form and request.META["SHOWFIT_IS_NEW_BROWSER"] and OWNER_COOKIE not in response.cookies:
            remember_browser(request, response)
        return response
