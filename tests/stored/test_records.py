"""The stored format is written apart from the domain, so a field can be forgotten in one of them."""

import json
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Call
from analyses.models import Analysis, Dataset, Result
from analyses.services.loading import Outline, OwnerDetails, as_json, load_outline, load_owner_details
from analyses.stored import FORMAT_VERSION, fit_from_json
from analyses.stored.format_2 import FitRecord
from analyses.stored.owner_only import OutlineRecord, OwnerDetailsRecord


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


@pytest.mark.parametrize(("kind", "record"), [(Outline, OutlineRecord), (OwnerDetails, OwnerDetailsRecord)])
def test_every_field_that_only_the_owner_sees_is_stored(kind, record):
    assert paths(kind) == paths(record)


@pytest.mark.parametrize("name", ["format-1", "format-1-every-model", "format-2"])
def test_old_outlines_and_details_are_written_back_as_they_were(name):
    with closing(sqlite3.connect(f"file:{Path(__file__).with_name(name)}.sqlite3?immutable=1", uri=True)) as old:
        outlines = [json.loads(text) for (text,) in old.execute("SELECT outline FROM analyses_dataset")]
        details = [json.loads(text) for (text,) in old.execute("SELECT owner_details FROM analyses_result")]
    assert outlines and details
    for stored in outlines:
        assert holds(as_json(load_outline(Dataset(outline=stored))), stored)
    for stored in details:
        assert holds(as_json(load_owner_details(Analysis(result=Result(owner_details=stored)))), stored)


def holds(new, old):
    """Whether they are equal but for fields that were added since."""
    if isinstance(old, dict):
        return all(holds(new[name], part) for name, part in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_a_later_format_is_not_misread():
    with pytest.raises(ValueError, match="later release"):
        fit_from_json(b"{}", FORMAT_VERSION + 1)
