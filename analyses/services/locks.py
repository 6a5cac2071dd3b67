"""How writes take turns in the database."""

import time
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from analyses.models import Source

INSTALMENT = 1000
_PAUSE_SECONDS = 0.11  # A writer that waits for SQLite looks again every 0.1 s.

T = TypeVar("T")


def instalments(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """The parts of a long job, for a transaction each. New analyses are saved in the pauses between them."""
    for start in range(0, len(items), INSTALMENT):
        if start:
            time.sleep(_PAUSE_SECONDS)
        yield items[start : start + INSTALMENT]


def lock_sources(source_ids: Collection[str]) -> None:
    """Whatever changes a source or its analyses takes this lock first, and always in one order."""
    list(Source.objects.select_for_update().filter(pk__in=source_ids).order_by("pk").values("pk"))
