"""How writes take turns in the database."""

import time
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from django.db import connection

from analyses.models import Source

INSTALMENT = 1000
_PAUSE_SECONDS = 0.11  # A writer that waits for SQLite looks again every 0.1 s.

T = TypeVar("T")


def instalments(items: Sequence[T], size: int | None = None) -> Iterator[Sequence[T]]:
    """The parts of a long job, for a transaction each. New analyses are saved in the pauses between them."""
    size = size or INSTALMENT
    for start in range(0, len(items), size):
        if start:
            time.sleep(_PAUSE_SECONDS)
        yield items[start : start + size]


def lock_owner(digest: str) -> None:
    """Makes an owner's saves take turns, so that a double click's second half sees the first. SQLite does anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [digest])


def lock_sources(source_ids: Collection[str]) -> None:
    """Locks these sources, always in one order. Whatever changes a source or its analyses does this first."""
    list(Source.objects.select_for_update().filter(pk__in=source_ids).order_by("pk").values("pk"))
