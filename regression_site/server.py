"""The parent process of `showfit serve`. It prepares, starts the workers and looks after the database file."""

import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.sharedctypes import RawValue

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError
from filelock import FileLock
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from regression_site import database, static_files, traffic, worker

# One heap for all threads and for Arrow, which keeps some freed memory. The peak is lower than with a heap each,
# and the next large upload does not have to get every page from the kernel again.
ALLOCATOR = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    # Cached crumbs of Arrow's aligned blocks keep freed ones from merging, and the heap grows with each wide file.
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
    "MALLOC_ARENA_MAX": 1,
    "MALLOC_MMAP_THRESHOLD_": 32 * 2**20,
    "MALLOC_TRIM_THRESHOLD_": 256 * 2**20,
}


def prepare() -> None:
    """Brings the database and the static files up to date. Safe to repeat, and to run twice at once."""
    try:
        with FileLock(settings.SHOWFIT_TEMP_DIR / "start.lock"):
            database.migrate()
            static_files.collect_if_changed()
    except DatabaseError as error:
        hint = "Check SHOWFIT_DATABASE_URL, or with SQLite the data folder and its disk."
        raise CommandError(f"Cannot use the database: {error}\n{hint}") from None
    except OSError as error:
        raise CommandError(f"Cannot prepare {settings.SHOWFIT_DATA_DIR}: {error}") from None


def probe_port(host: str, port: int) -> str:
    """The host's numeric address, or OSError. Left to itself, granian would share a port with another Showfit."""
    addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, *_, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
    with socket.create_server(address, family=family):
        return str(address[0])


def serve(address: str, port: int, on_ready: Callable[[], None]) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = 1 if os.name == "nt" else settings.SHOWFIT_WORKERS or min(max(cores, 2), 4)
    for name, value in {**ALLOCATOR, "OPENBLAS_NUM_THREADS": max(1, cores // workers)}.items():
        os.environ.setdefault(name, str(value))  # The workers read these as they start.
    server = Granian(
        "showfit",
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        backlog=4096,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=20,
        log_level=LogLevels.error,
    )
    server.on_startup(threading.Thread(target=_announce, args=(address, port, on_ready), daemon=True).start)
    threading.Thread(target=database.keep_checkpointing, daemon=True).start()
    crew = worker.Crew(workers, RawValue("i"), traffic.shared_tallies())
    server.serve(target_loader=partial(worker.start, address, crew), wrap_loader=False)


def _announce(address: str, port: int, on_ready: Callable[[], None]) -> None:
    own_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        with suppress(OSError), socket.create_connection((own_address, port), timeout=1):
            return on_ready()
        time.sleep(0.05)
