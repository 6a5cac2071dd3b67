"""The stored format is written apart from the domain, so a field can be forgotten in one of them."""

from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import pytest

from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Call
from analyses.stored import FORMAT_VERSION, fit_from_json
from analyses.stored.format_2 import FitRecord


def paths(kind, within=()):
    if kind in within:  # A group's fit is a fit again.
        return set()
    if not is_dataclass(kind) or kind is Call:
        return {path for part in get_args(kind) for path in paths(part, within)}
    hints = get_type_hints(kind)
    return {(field.name, *rest) for field in fields(kind) for rest in {(), *paths(hints[field.name], (*within, kind))}}


def test_every_field_of_a_fit_is_stored():
    assert ("checks", "remedies", "label") in paths(Fit)
    assert paths(Fit) == paths(FitRecord)


def test_a_later_format_is_not_misread():
    with pytest.raises(ValueError, match="later release"):
        fit_from_json(b"{}", FORMAT_VERSION + 1)
