"""A column of other rows as the numbers that a fit's predictor takes, with what is wrong in any of its cells."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.prediction import typed_value
from analyses.fitting.result import Variable
from analyses.fitting.selection import numbers_in
from analyses.fitting.using.columns import is_missing
from analyses.model.spec import ModelSpec
from analyses.tables.stored import as_text
from analyses.tables.table import Column
from analyses.tables.typed import MICROSECONDS_A_DAY, microseconds
from analyses.text.notices import Refusal
from analyses.text.wording import listed, shortened

MOST_SPELLINGS = 1000  # of a column whose cells are matched one at a time
_LEVELS_NAMED = 6


@dataclass(frozen=True)
class NewValues:
    values: Floats  # as in Observations.x, or NaN
    unusable: Mask  # The cell holds something that the fit cannot take.
    blank: Mask


def new_values(variable: Variable, column: Column, spec: ModelSpec) -> NewValues:
    cells = column.values
    blank = is_missing(column, spec.missing_codes_of(variable.name))
    unread = np.zeros_like(blank) if column.unread is None else column.unread.is_valid().to_numpy(zero_copy_only=False)
    if variable.kind != column.info.kind:
        values = _one_at_a_time(variable, cells)
    else:
        values = _days(variable, cells) if variable.kind == "date" else numbers_in(cells)
    return NewValues(np.where(blank, np.nan, values), unread | (np.isnan(values) & ~blank), blank)


def faults_in(variable: Variable, read: NewValues) -> list[tuple[str, Mask]]:
    """Each thing that can be wrong with a cell, as a sentence and the rows to which it applies."""
    name = f"“{shortened(variable.name)}”"
    unusable = f"{name} could not be read as a {variable.kind}."
    if variable.levels:
        unusable = f"{name} is none of the categories in the fit: {listed(variable.levels, _LEVELS_NAMED)}."
    return [(unusable, read.unusable), (f"{name} has no value.", read.blank)]


def _days(variable: Variable, cells: pa.Array) -> Floats:
    moments = numbers_in(cells)
    days = (moments - microseconds(variable.origin_moment)) / MICROSECONDS_A_DAY
    if not variable.is_time_of_day:
        return days
    # A list's own first day means nothing: each time goes on the day that puts it nearest to the data.
    on_first_day = days - moments // MICROSECONDS_A_DAY
    nearest = on_first_day + np.maximum(0, np.round(variable.high / 2 - on_first_day))
    return np.where((days >= 0) & (days <= variable.high), days, nearest)


def _one_at_a_time(variable: Variable, cells: pa.Array) -> Floats:
    """Each different cell, as if it had been typed into the form for one prediction."""
    coded = pc.dictionary_encode(cells)
    if len(coded.dictionary) > MOST_SPELLINGS:
        holds = f"{len(variable.levels)} categories" if variable.levels else f"{variable.kind}s"
        message = f"In the fit “{variable.name}” holds {holds}, but here it has {len(coded.dictionary):,} other values."
        raise Refusal("other_kind", message, field="file")
    values = np.full(len(coded.dictionary) + 1, np.nan)
    for place, cell in enumerate(coded.dictionary.to_pylist()):
        with suppress(Refusal):
            values[place] = typed_value(variable, as_text(cell))
    return values[coded.indices.fill_null(-1).to_numpy()]
