"""Compresses pages for slow connections. Static files come compressed already."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class CompressionMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # An answer to a POST can hold an edit link, whose letters its compressed length could give away.
        is_page = request.method == "GET" and response.get("Content-Type", "").startswith("text/html")
        return super().process_response(request, response) if is_page else response
