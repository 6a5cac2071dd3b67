"""The way in: a request that has arrived whole is counted, and takes a turn to be worked on."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from analyses.services import capacity, disk
from analyses.tables.formats.room import cells_in
from analyses.text.notices import Refusal, TooLarge
from analyses.web.problems import refusal_response
from regression_site import traffic

FORM_FIELDS_BYTES = 2**20  # Room in a body for what comes with the data.
FAULT = "showfit.fault"  # In a request's META: why the gateway stopped receiving its body.

logger = logging.getLogger(__name__)


class IntakeMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            size = _admit(request)
            with capacity.ordinary_work(), capacity.heavy_work(cells=cells_in(size)):
                return self.get_response(request)
        except Refusal as refusal:
            return refusal_response(request, refusal)
        except OSError as error:
            if response := self.process_exception(request, error):
                return response
            raise

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not disk.is_full_disk(error):
            return None
        logger.error("The disk is full, or refused a write: %s", error)
        return refusal_response(request, disk.disk_full())


def _admit(request: HttpRequest) -> int:
    """Counts the request against its address's limits, and returns the size of its body."""
    address, size = request.META["REMOTE_ADDR"], int(request.META.get("CONTENT_LENGTH") or 0)
    traffic.count_request(address)
    fault = request.META.get(FAULT)
    if size and not fault:
        require_allowed(address, size)
    traffic.count_upload(address, size)
    if fault:
        raise fault
    return size


def require_allowed(address: str, size: int) -> None:
    limit = settings.SHOWFIT_TABLE_LIMITS["max_bytes"]
    if size > limit + FORM_FIELDS_BYTES:
        message = f"This site takes up to {limit / 2**20:,.4g} MB at a time. Send a file with fewer rows or columns."
        raise TooLarge("too_large", message, field="file")
    traffic.require_allowance(address, size)
