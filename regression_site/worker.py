"""One process of `showfit serve`. It takes no request until it has done one of each common kind."""

import ctypes
import gc
import multiprocessing
import os
import threading
import time
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from filelock import FileLock

from analyses.tables.cells.languages import vocabulary
from regression_site import traffic
from regression_site.gateway import Gateway

# More than most requests hold at once. At Python's default, the collector goes over one page's objects dozens of times.
NEW_OBJECTS_BETWEEN_COLLECTIONS = 20_000
SAMPLE = ("x,y\n" + "".join(f"{x},{x + x * x % 7}.5\n" for x in range(40))).encode()


@dataclass(frozen=True)
class Crew:
    """What the workers share."""

    size: int
    ready: Any
    tallies: ctypes.Array[traffic.Tally]


def start(address: str, crew: Crew) -> Gateway:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if not ip_address(address).is_loopback and not settings.SHOWFIT_PUBLIC_URL:
        settings.ALLOWED_HOSTS = ["*"]  # Open to a network on purpose, under a name that only its users know.
    application = get_wsgi_application()
    reverse("home")  # Imports every view.
    vocabulary()  # Loads every language's words for months and units.
    _rehearse()
    gc.freeze()  # The collector need never again walk through all that was imported.
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS)
    traffic.tallies = crew.tallies
    # A rehearsal holds the database's write lock, so none serves until all are done.
    with FileLock(settings.SHOWFIT_TEMP_DIR / "ready.lock"):
        crew.ready.value += 1
    while crew.ready.value < crew.size:
        time.sleep(0.01)
    return Gateway(application)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _rehearse() -> None:
    """Late imports, templates and caches are paid for here. Nothing is saved, and a fault is only logged."""
    client = Client(raise_request_exception=False, SERVER_NAME="localhost")
    client.get("/")
    with transaction.atomic():
        client.post("/api/analyses/", {"file": ContentFile(SAMPLE, "sample.csv")})
        if link := client.post("/", {"file": ContentFile(SAMPLE, "sample.csv")}).get("Location"):
            client.get(link)
        transaction.set_rollback(True)
    connection.close()
