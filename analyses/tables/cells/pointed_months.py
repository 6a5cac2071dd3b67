"""Months written with a point, as 2023.12 or 12.2023, which are plain numbers until something shows otherwise."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.cells.dates import Dates, read_dates
from analyses.tables.cells.patterns import UNIT, quoted
from analyses.tables.cells.ways import question
from analyses.tables.table import Question

_YEAR, _MONTH = r"(?:1[89]|20)\d\d", r"(?:0[1-9]|1[0-2])"
_is_month = re.compile(rf"{_YEAR}\.(?:{_MONTH}|1)|{_MONTH}\.{_YEAR}").fullmatch  # A spreadsheet cuts 2023.10 short.
_names_months = re.compile(
    r"(?i)\b(?:date|datum|fecha|month|monat|mois|m[eê]s|maand|yyyy\.?mm)\b|日付|日期|年月"
).search
_ends_in_a_unit = re.compile(rf"[(\[](?!(?i:month|year)){UNIT}[)\]]$").search
_FEWEST_IN_A_SERIES = 4


def could_be_months(sample: list[str]) -> bool:
    return all(map(_is_month, sample)) and not all(cell.endswith(".1") for cell in sample)


def are_months(name: str, cells: pa.Array, sample: list[str]) -> bool:
    """Whether the heading, a leading zero or a series that runs on into another year shows it."""
    if not could_be_months(sample) or _ends_in_a_unit(name):
        return False
    if _names_months(name) or any(cell.startswith("0") for cell in sample):
        return True
    moments = read_months(cells.unique()).readings.get("", pa.nulls(0)).drop_null()
    months = np.unique(moments.to_numpy(zero_copy_only=False).astype("datetime64[M]").astype(int))
    if len(months) < _FEWEST_IN_A_SERIES or months[0] // 12 == months[-1] // 12:
        return False
    steps = np.diff(months)
    return bool(np.median(steps) == 1 or steps.min() == steps.max() < 12)


def read_months(cells: pa.Array) -> Dates:
    return read_dates(pc.replace_substring_regex(cells, r"\.1$", ".10"))


def months_question(name: str, sample: list[str]) -> Question | None:
    """None if only the whole parts differ, or only the decimals, since both readings then space the rows alike."""
    if not could_be_months(sample) or _ends_in_a_unit(name):
        return None
    if any(len(set(parts)) == 1 for parts in zip(*(cell.split(".") for cell in sample), strict=True)):
        return None
    labels = {"number": "They are plain numbers", "date": "They are months"}
    return question("ambiguous_number", name, f"{quoted(sample[0])} could be a number or a year and month.", labels)
