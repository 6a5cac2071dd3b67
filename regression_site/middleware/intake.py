"""The way in: a request is counted, its body is received whole, and only then does it take a turn to be worked on."""

import errno
import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import nullcontext
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from analyses.services import capacity
from analyses.text.notices import Refusal, TooLarge
from analyses.web.problems import problem_response, refusal_response
from regression_site import traffic

FORM_FIELDS_BYTES = 2**20  # Room in a body for what comes with the data.
BYTES_PER_CELL = 8
LARGE_BYTES = capacity.HEAVY_CELLS * BYTES_PER_CELL
CHUNK_BYTES = 256 * 1024

logger = logging.getLogger(__name__)
_large_arrivals = threading.Semaphore(capacity.QUEUE_PLACES)


class IntakeMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            traffic.count_request(request.META["REMOTE_ADDR"])
            # Large bodies wait on disk, so that only those being worked on take memory.
            with SpooledTemporaryFile(LARGE_BYTES, dir=str(settings.SHOWFIT_TEMP_DIR)) as body:
                size = _receive(request, body)
                with capacity.ordinary_work(), capacity.heavy_work(cells=size // BYTES_PER_CELL):
                    return self.get_response(request)
        except Refusal as refusal:
            return refusal_response(request, refusal)
        except OSError as error:
            if response := self.process_exception(request, error):
                return response
            raise

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not _is_full_disk(error):
            return None
        logger.error("The disk is full, or refused a write: %s", error)
        message = "The server's disk is full, so nothing was saved or changed. Existing analyses are safe."
        return problem_response(request, 507, "disk_full", f"{message} Tell whoever runs the site, and try later.")


def _receive(request: HttpRequest, body: IO[bytes]) -> int:
    """Copies the request's body into `body`, which the request then reads from."""
    chunked = "HTTP_TRANSFER_ENCODING" in request.META
    declared = 0 if chunked else int(request.META.get("CONTENT_LENGTH") or 0)
    if not (chunked or declared):
        return 0
    address = request.META["REMOTE_ADDR"]
    _require_allowed(address, declared)
    # Django takes a body of no declared length to be empty.
    stream = request.META["wsgi.input"] if chunked else request
    with capacity.place_among(_large_arrivals) if chunked or declared >= LARGE_BYTES else nullcontext():
        while chunk := stream.read(CHUNK_BYTES):
            body.write(chunk)
            if chunked:
                _require_allowed(address, body.tell())
    size = body.tell()
    traffic.count_upload(address, size)
    if size < declared:
        raise Refusal("cut_short", "The upload stopped before its end. Send it again.")
    body.seek(0)
    request.META["CONTENT_LENGTH"] = str(size)
    request._stream, request._read_started = body, False  # type: ignore[attr-defined, assignment]
    return size


def _require_allowed(address: str, size: int) -> None:
    limit = settings.SHOWFIT_TABLE_LIMITS["max_bytes"]
    if size > limit + FORM_FIELDS_BYTES:
        message = f"This site takes up to {limit / 2**20:,.4g} MB at a time. Send a file with fewer rows or columns."
        raise TooLarge("too_large", message, field="file")
    traffic.require_allowance(address, size)


def _is_full_disk(error: Exception) -> bool:
    """Django's database errors carry the driver's as their cause. SQLite reports a quota as a failed write."""
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(cause, "sqlite_errorcode", None)
        in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(cause, "sqlstate", None) == "53100"
    )
