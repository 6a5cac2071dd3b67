"""A Fit as it is saved. Each released format is frozen, and is upgraded on reading, without refitting."""

from typing import Any

from pydantic import TypeAdapter

from analyses.fitting.result import Fit
from analyses.stored import format_1
from analyses.stored.copying import copier
from analyses.stored.format_2 import FitRecord

FORMAT_VERSION = 2
_UPGRADES = {1: format_1.upgraded}  # each to the next format, from plain JSON to plain JSON

_RECORD = TypeAdapter(FitRecord)
_PLAIN_JSON = TypeAdapter(dict[str, Any])
_as_record, _as_fit = copier(FitRecord), copier(Fit)


def fit_to_json(fit: Fit) -> bytes:
    return _RECORD.dump_json(_as_record(fit))


def fit_from_json(content: bytes, version: int = FORMAT_VERSION) -> Fit:
    if version == FORMAT_VERSION:
        return _as_fit(_RECORD.validate_json(content))
    if version not in _UPGRADES:
        raise ValueError(f"This result is in stored format {version}, which only a later release can read.")
    record = _PLAIN_JSON.validate_json(content)
    for each in range(version, FORMAT_VERSION):
        record = _UPGRADES[each](record)
    return _as_fit(_RECORD.validate_python(record))
