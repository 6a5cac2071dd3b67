"""A bound on the searching that many fits do between them, since each one's own is multiplied by their number."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from analyses.text.notices import Refusal

SHARED_OPERATIONS = 1.5e9

_left: ContextVar[float | None] = ContextVar("operations_left", default=None)


@contextmanager
def shared_allowance() -> Iterator[None]:
    """The fits within are refused once it is spent. None is cut short, which could change its answer."""
    token = _left.set(SHARED_OPERATIONS)
    try:
        yield
    finally:
        _left.reset(token)


def spend_allowance(operations: float) -> None:
    if (left := _left.get()) is None:
        return
    _left.set(left - operations)
    if left < operations:
        message = "Searching for so many curves takes too long. Give a starting value for each parameter, or fit fewer."
        raise Refusal("too_much_work", message, field="start")
