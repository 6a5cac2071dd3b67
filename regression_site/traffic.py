"""How much each address has asked for, counted in memory that a machine's workers share.

There is no lock, which a killed worker could keep for ever, so two workers may now and then count as one.
No address is kept, only a keyed hash.
"""

import ctypes
import hashlib
import time
from multiprocessing.sharedctypes import RawArray

from django.conf import settings

from analyses.services.capacity import TryLater
from regression_site.middleware.proxy import parse_address

MINUTE, DAY = 60, 86_400
SLOTS = 1 << 15


class Tally(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint64) for name in ("key", "minute", "requests", "day", "bytes")]


def shared_tallies() -> ctypes.Array[Tally]:
    return RawArray(Tally, SLOTS)


# `showfit serve` gives each worker shared ones in place of these.
tallies = (Tally * SLOTS)()


def count_request(address: str) -> None:
    tally = _tally(address)
    tally.requests += 1
    if tally.requests > settings.SHOWFIT_REQUESTS_PER_MINUTE:
        message = "Too many requests have come from your network in the last minute. Wait a minute and try again."
        raise TryLater("too_many_requests", message, _seconds_left(MINUTE))


def count_upload(address: str, size: int) -> None:
    _tally(address).bytes += size


def require_allowance(address: str, size: int) -> None:
    if _tally(address).bytes + size > settings.SHOWFIT_UPLOAD_BYTES_PER_DAY:
        message = "This is more data than your network may still send today. Try again after midnight UTC."
        raise TryLater("daily_upload_limit", message, _seconds_left(DAY))


def _tally(address: str) -> Tally:
    parsed = parse_address(address)
    # One IPv6 subscriber has a whole /64 to choose addresses from.
    network = parsed.packed[:8] if parsed else b""
    key = int.from_bytes(hashlib.blake2b(settings.SECRET_KEY.encode() + network, digest_size=8).digest())
    tally, now = tallies[key % SLOTS], int(time.time())
    # Where two addresses meet in a slot, counting starts again, so that neither is refused for the other's sake.
    if tally.key != key or tally.minute != now // MINUTE:
        tally.minute, tally.requests = now // MINUTE, 0
    if tally.key != key or tally.day != now // DAY:
        tally.key, tally.day, tally.bytes = key, now // DAY, 0
    return tally


def _seconds_left(period: int) -> int:
    return period - int(time.time()) % period
