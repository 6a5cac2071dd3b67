"""Talks to clients on the event loop, so that a slow one holds no thread. Django gets a request once it is whole."""

import asyncio
import re
import threading
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote_from_bytes
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from a2wsgi import WSGIMiddleware
from django.conf import settings

from analyses.services import capacity
from analyses.text.notices import Refusal
from regression_site.middleware import intake, proxy

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# Most threads only wait for one of the turns in analyses.services.capacity.
THREADS = 2 * capacity.QUEUE_PLACES + 32
DISCARD_SECONDS = 30
DISCARD_PAUSE_SECONDS = 2
IN_MEMORY_BYTES = 256 * 1024
LARGE_BYTES = 2 * 2**20
_CHARSETS = re.compile(r";\s*(charset|[^;=]*\*)\s*=[^;]*", re.IGNORECASE)


class Gateway:
    """The ASGI application that granian runs."""

    def __init__(self, django: WSGIApplication) -> None:
        self.in_thread: Any = WSGIMiddleware(partial(_call_django, django), workers=THREADS)  # type: ignore[arg-type]
        self.large_arrivals = threading.Semaphore(capacity.QUEUE_PLACES)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # WSGI could not tell X_Forwarded_For from the proxy's X-Forwarded-For, and takes only ASCII in a query.
        scope["headers"] = [(name, value) for name, value in scope["headers"] if b"_" not in name]
        scope["query_string"] = quote_from_bytes(scope["query_string"], safe=bytes(range(128))).encode()
        with SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.SHOWFIT_TEMP_DIR)) as body:
            try:
                await self._receive_body(scope, receive, body)
                scope["arrival"] = {"wsgi.input": body, "CONTENT_LENGTH": str(body.tell())}
                body.seek(0)
            except (Refusal, OSError) as fault:
                scope["arrival"] = {"wsgi.input": BytesIO(), "CONTENT_LENGTH": str(body.tell()), intake.FAULT: fault}
                with suppress(OSError):  # A full disk refuses the buffered bytes once more.
                    body.close()
                # Only a client that asks before it sends is sure to listen while it sends.
                if b"expect" not in dict(scope["headers"]):
                    await _discard(receive)
            await self.in_thread(scope, receive, _while_heard(send))

    async def _receive_body(self, scope: Message, receive: Receive, body: IO[bytes]) -> None:
        headers = dict(scope["headers"])
        declared = int(headers.get(b"content-length", 0))
        if not declared and b"transfer-encoding" not in headers:
            return
        forwarded = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
        address = proxy.visitor_address(scope["client"][0], forwarded.decode("latin-1"))
        intake.require_allowed(address, declared)
        with ExitStack() as held:
            while True:
                message = await _next_part(receive)
                was_small = body.tell() < LARGE_BYTES
                body.write(message["body"])
                if not declared:
                    intake.require_allowed(address, body.tell())
                if not message["more_body"]:
                    return
                # Only bytes that have come take one of the few places, so a stalled claim to be large costs nothing.
                if was_small and body.tell() >= LARGE_BYTES:
                    held.enter_context(capacity.place_among(self.large_arrivals))


async def _next_part(receive: Receive) -> Message:
    with suppress(TimeoutError):
        async with asyncio.timeout(settings.SHOWFIT_STALL_SECONDS):
            message = await receive()
        if message["type"] == "http.request":
            return message
    raise Refusal("cut_short", "The upload stopped before its end. Send it again.")


async def _discard(receive: Receive) -> None:
    """Reads the rest of a refused body, for as long as it keeps coming.

    Many clients read no answer until they have sent everything, and granian stops reading once it has answered.
    """
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            more = True
            while more:
                async with asyncio.timeout(DISCARD_PAUSE_SECONDS):
                    more = (await receive()).get("more_body", False)


def _while_heard(send: Send) -> Send:
    """Drops the rest of an answer once its client has gone or stalled, so that the thread writing it can finish."""
    heard = True

    async def send_or_drop(message: Message) -> None:
        nonlocal heard
        if heard:
            heard = False
            with suppress(OSError, RuntimeError):
                async with asyncio.timeout(settings.SHOWFIT_STALL_SECONDS):
                    await send(message)
                heard = True

    return send_or_drop


def _call_django(django: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    environ.update(environ["asgi.scope"]["arrival"])
    # Fields are UTF-8. Django would use whichever of Python's codecs the sender named, and fail on some.
    environ["CONTENT_TYPE"] = _CHARSETS.sub("", environ.get("CONTENT_TYPE", ""))
    # Each block of a static file crosses to the event loop, so Django's 4 KB would be slow.
    environ["wsgi.file_wrapper"] = lambda file, _block_size: FileWrapper(file, 2**20)
    return django(environ, start_response)
