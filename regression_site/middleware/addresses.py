"""Django's checks of a request's host and last slash, with two changes."""

from django.http import HttpRequest, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware


class RepeatRequest(HttpResponsePermanentRedirect):
    status_code = 308  # After a 301, a client would turn its POST into a GET and drop the data.


class AddressMiddleware(CommonMiddleware):
    response_redirect_class = RepeatRequest

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        """A load balancer asks each machine for its health by the machine's own address."""
        return None if request.path == "/healthz" else super().process_request(request)
