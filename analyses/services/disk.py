"""Keeping SQLite able to delete when its disk is full. To delete, it must first write to its log."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection

from analyses.text.notices import Denied

RESERVE_BYTES = 16 * 2**20
_TIGHT_BYTES = 512 * 2**20
_BOOKKEEPING_BYTES = 2 * 2**20  # the rows and indexes that come with a save
_BYTES_A_STEP = 2**20
_INCREMENTAL = 2
_QUICK_TO_REBUILD = 64 * 2**20


def disk_full() -> Denied:
    message = "The server's disk is full, so nothing was saved or changed. Existing analyses are safe."
    return Denied(507, "disk_full", f"{message} Delete any that you no longer need, or tell whoever runs the site.")


def is_full_disk(error: Exception) -> bool:
    """Whether an error, or the driver's behind it, is from a full disk. SQLite reports a quota as a failed write."""
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(cause, "sqlite_errorcode", None)
        in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(cause, "sqlstate", None) == "53100"
    )


def is_tight() -> bool:
    return connection.vendor == "sqlite" and _free_bytes() < _TIGHT_BYTES


def require_disk(size: int) -> None:
    """Refuses a save without room in both the log and the file. One that fitted only the log would block it."""
    if connection.vendor == "sqlite" and (free := _free_bytes()) < 2 * size + _BOOKKEEPING_BYTES:
        reusable = _pragma("freelist_count") * _pragma("page_size")
        if free < size + max(0, size - reusable) + _BOOKKEEPING_BYTES:
            raise disk_full()


def prepare_to_make_room() -> None:
    """At a start: lets a new or small database shrink, and sets disk space aside."""
    if connection.vendor != "sqlite":
        return
    if _pragma("auto_vacuum") != _INCREMENTAL and _pragma("page_count") * _pragma("page_size") < _QUICK_TO_REBUILD:
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("PRAGMA auto_vacuum=INCREMENTAL")
            cursor.execute("VACUUM")
            _empty_log()
    _keep_reserve()


def remove_even_when_full(remove: Callable[[], object]) -> None:
    """Runs a transaction that removes data. If the disk is full it runs again, in the space that was set aside."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        remove()
        return
    try:
        remove()
    except DatabaseError as error:
        if not is_full_disk(error):
            raise
        _remove_in_reserve(remove)
    else:
        if is_tight():
            _remove_in_reserve(None)


def _remove_in_reserve(remove: Callable[[], object] | None) -> None:
    (settings.SHOWFIT_DATA_DIR / "reserve").unlink(missing_ok=True)
    # Overwriting the data in the same transaction would take as much room as the data does.
    _pragma("secure_delete=FAST")
    try:
        if remove:
            remove()
        # The data is removed either way. What is left of it is overwritten by the next saves.
        with suppress(DatabaseError):
            _empty_log()
            if _pragma("auto_vacuum") == _INCREMENTAL:
                _shrink()
            elif remove:
                _overwrite_free_pages()
    finally:
        _pragma("secure_delete=ON")
        _keep_reserve()


def _shrink() -> None:
    step = _pages_a_step()
    for _ in range(0, _pragma("freelist_count"), step):
        # A statement that returns no columns is run to its end only as a script.
        with connection.wrap_database_errors:
            connection.connection.executescript(f"PRAGMA incremental_vacuum({step})")
        _empty_log()


def _overwrite_free_pages() -> None:
    """For a file that cannot shrink: fills its free pages with zeros, a few at a time, and frees them again."""
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE IF NOT EXISTS zeros (content BLOB)")
        while pages := min(_pragma("freelist_count"), _pages_a_step()):
            cursor.execute("INSERT INTO zeros VALUES (zeroblob(%s))", [pages * (_pragma("page_size") - 4)])
            _empty_log()
        cursor.execute("DROP TABLE zeros")
    _empty_log()


def _pages_a_step() -> int:
    return _BYTES_A_STEP // _pragma("page_size")


def _keep_reserve() -> None:
    with suppress(OSError), (settings.SHOWFIT_DATA_DIR / "reserve").open("ab") as reserve:
        # An eighth of a very small disk. Random, since a file system that compresses would keep no room for zeros.
        size = min(RESERVE_BYTES, shutil.disk_usage(settings.SHOWFIT_DATA_DIR).total // 8)
        # A file that cannot shrink has room inside it, but new saves need some for the log too.
        spare = max(_free_bytes() // 2, _free_bytes() - 2 * _BOOKKEEPING_BYTES)
        reserve.write(os.urandom(max(0, min(size - reserve.tell(), spare))))


def _empty_log() -> None:
    _pragma("wal_checkpoint(TRUNCATE)")


def _free_bytes() -> int:
    return shutil.disk_usage(settings.SHOWFIT_DATA_DIR).free


def _pragma(pragma: str) -> Any:
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {pragma}").fetchone()[0]
