"""A Fit as it is saved. Each released format is frozen, and is upgraded on reading, without refitting."""

from typing import Any

from pydantic import TypeAdapter

from analyses.fitting.result import Fit
from analyses.stored import format_1
from analyses.stored.copying import StoredJson
from analyses.stored.format_2 import FitRecord

FORMAT_VERSION = 2
_UPGRADES = {1: format_1.upgraded}  # each to the next format, from plain JSON to plain JSON

_FIT = StoredJson(Fit, FitRecord)
_PLAIN_JSON = TypeAdapter(dict[str, Any])


def fit_to_json(fit: Fit) -> bytes:
    return _FIT.written_as_bytes(fit)


def fit_from_json(content: bytes, version: int = FORMAT_VERSION) -> Fit:
    if version == FORMAT_VERSION:
        return _FIT.read_bytes(content)
    if version not in _UPGRADES:
        raise ValueError(f"This result is in stored format {version}, which only a later release can read.")
    record = _PLAIN_JSON.validate_json(content)
    for each in range(version, FORMAT_VERSION):
        record = _UPGRADES[each](record)
    return _FIT.read(record)
