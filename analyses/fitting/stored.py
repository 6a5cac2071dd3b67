"""A Fit as it is saved."""

from pydantic import TypeAdapter

from analyses.fitting.result import Fit

FORMAT_VERSION = 1
_FIT = TypeAdapter(Fit)


def fit_to_json(fit: Fit) -> bytes:
    return _FIT.dump_json(fit)


def fit_from_json(content: bytes) -> Fit:
    return _FIT.validate_json(content)
