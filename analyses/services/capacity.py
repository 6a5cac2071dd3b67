"""Turns to work. Heavy jobs queue apart from the rest, so that they neither exhaust memory nor hold up pages."""

import gc
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.conf import settings
from django.db import connection
from filelock import BaseFileLock, FileLock, Timeout

from analyses.tables.formats.room import HEAVY_CELLS
from analyses.text.notices import Denied

# For one process. More than a few threads at work only fight over the interpreter and the database.
ORDINARY_TURNS = 4
QUEUE_PLACES = 48

_ordinary_turns = threading.Semaphore(ORDINARY_TURNS)
_queue_places = threading.Semaphore(QUEUE_PLACES)


class TryLater(Denied):
    def __init__(self, code: str, message: str, seconds: int) -> None:
        super().__init__(429, code, message)
        self.headers["Retry-After"] = str(seconds)


class _Held(threading.local):
    ordinary = False
    heavy = False
    until_answered: ExitStack | None = None


_held = _Held()


@contextmanager
def ordinary_work() -> Iterator[None]:
    with _ordinary_turns:
        _held.ordinary = True
        try:
            with ExitStack() as _held.until_answered:
                yield
        finally:
            _held.ordinary, _held.until_answered = False, None


@contextmanager
def heavy_work(*, cells: int) -> Iterator[None]:
    """Waits for one of this machine's few turns if the work is large. Enter it outside any transaction."""
    if cells < HEAVY_CELLS or _held.heavy:
        yield
        return
    _let_go_of_database()  # A pooled connection is not kept through the wait.
    if _held.ordinary:
        _ordinary_turns.release()
    try:
        with place_among(_queue_places):
            turn = _next_heavy_turn()
        _held.heavy = True
        try:
            # Django's requests and rows sit in cycles, with whole files in them. The collector counts objects, not
            # bytes, and would let a hundred of them pile up.
            gc.collect()
            yield
        finally:
            _held.heavy = False
            turn.release()
            _let_go_of_database()  # SQLite's statements keep a copy of what they last wrote.
    finally:
        if _held.ordinary:
            _ordinary_turns.acquire()


@contextmanager
def room_to_unfold(cells: int) -> Iterator[None]:
    """Takes a heavy turn to read a file. A request keeps it to its end, since what is read stays in memory."""
    with ExitStack() as until_read:
        (_held.until_answered or until_read).enter_context(heavy_work(cells=cells))
        yield


@contextmanager
def place_among(places: threading.Semaphore) -> Iterator[None]:
    """Takes a place in a queue, or refuses if it is full. Whatever waits holds a server thread."""
    if not places.acquire(blocking=False):
        raise _busy()
    try:
        yield
    finally:
        places.release()


def _let_go_of_database() -> None:
    if not connection.in_atomic_block:
        connection.close()


def _next_heavy_turn() -> BaseFileLock:
    """Waits for a turn. It is a lock on a file: all processes see it, and one that is killed gives it back."""
    turns = [FileLock(settings.SHOWFIT_TEMP_DIR / f"heavy-{n}.lock") for n in range(settings.SHOWFIT_HEAVY_JOBS)]
    deadline = time.monotonic() + settings.SHOWFIT_HEAVY_WAIT_SECONDS
    while time.monotonic() < deadline:
        for turn in turns:
            with suppress(Timeout):
                turn.acquire(blocking=False)
                return turn
        time.sleep(0.05)
    raise _busy()


def _busy() -> TryLater:
    return TryLater("busy", "The site is busy with other large datasets. Try again in half a minute.", 30)
