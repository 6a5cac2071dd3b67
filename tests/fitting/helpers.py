from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest

from analyses.fitting import fit_table
from analyses.model.choices import Choices, Reciprocal
from analyses.model.spec import RECIPROCAL_WEIGHTS, Exclusion
from analyses.tables import Column, ColumnInfo, Kind, Reading, ReadOptions, Table
from analyses.text.notices import Refusal

HOURS = {"x": [2, 3, 5, 7, 8], "y": [70, 85, 95, 80, 90]}


def table_of(columns):
    """Typed columns without the reader: numbers, datetimes or text, with None for a blank."""
    return Table(tuple(_column(*item) for item in columns.items()), Reading("test", ReadOptions()))


def _column(name, values):
    first = next((value for value in values if value is not None), 0)
    if isinstance(first, str):
        return Column(ColumnInfo(name, Kind.TEXT), pa.array(values, pa.string()))
    if isinstance(first, datetime):
        return Column(ColumnInfo(name, Kind.DATE), pa.array(values, pa.timestamp("us")))
    return Column(ColumnInfo(name, Kind.NUMBER), pa.array(np.array(values, float), from_pandas=True))


def choices_of(y="y", x=("x",), exclude=(), exclude_reason="", **options):
    if options.get("weights") in RECIPROCAL_WEIGHTS:
        options["weights"] = Reciprocal(options["weights"])
    return Choices(y, tuple(x), **{"exclusions": (Exclusion(exclude, exclude_reason),)} | options)


def fit_to(table, **model):
    return fit_table(table, choices_of(**model).spec(table))


def fit_of(columns, x=("x",), y="y", **options):
    return fit_to(table_of(columns), x=x, y=y, **options)


def refusal_of(columns, **options):
    with pytest.raises(Refusal) as raised:
        fit_of(columns, **options)
    return raised.value


def estimates(fit):
    return [term.estimate for term in fit.terms]


def note_codes(fit):
    return {note.code for note in fit.notes}


def close(expected, rel=1e-12):
    """Unlike pytest's default, gives no absolute allowance, which would let any tiny figure pass."""
    return pytest.approx(expected, rel=rel, abs=0)
