"""Which century a two-digit year is in."""

import re
from datetime import date

import numpy as np
import pyarrow as pa

from analyses.tables.cells.dates import USUAL_FIRST_YEAR, Dates
from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.ways import question
from analyses.tables.table import Question

_HALF_A_CENTURY = 50
# Only for births that all fall within a few years of today: the dates themselves give the others away.
_names_a_birth = re.compile(r"(?i)birth|born|\bdob\b|geb[ou]|na[cs]+i|naiss|född|urodz|рожд|生").search


def century_question(name: str, column: Dates, moments: pa.Array) -> Question | None:
    """Asked where the usual century splits the years in two, or puts in the future what can hardly be there."""
    if not column.short_years.any():
        return None
    rows = np.flatnonzero(column.short_years & moments.is_valid().to_numpy(zero_copy_only=False))
    if not len(rows):
        return None
    days = moments.take(rows).unique().to_numpy().astype("datetime64[D]")
    years = days.astype("datetime64[Y]").view(np.int64) + 1970
    distinct, today = np.unique(years).tolist(), date.today()
    gaps = np.diff(distinct, prepend=distinct[0])
    is_split = gaps.max() > _HALF_A_CENTURY
    is_unlikely = days.max() > np.datetime64(today) and (
        distinct[0] > today.year + 1 or distinct[-1] - distinct[0] > _HALF_A_CENTURY or _names_a_birth(name)
    )
    if not (is_split or is_unlikely):
        return None

    is_later_this_year = days[years == today.year].max(initial=today) > np.datetime64(today)
    all_in_the_past = today.year - (100 if is_later_this_year else 99)
    first_years = [all_in_the_past, 1900, USUAL_FIRST_YEAR, 2000]
    if is_split:
        first_years.insert(0, distinct[int(gaps.argmax())] - 100)
    spans: dict[str, str] = {}
    for first in first_years:
        read = [first + (year - first) % 100 for year in distinct]
        span = f"run from {min(read)} to {max(read)}" if len(read) > 1 else f"are all {read[0]}"
        spans.setdefault(f"The years {span}", f"from:{first}")
    latest, cell = distinct[-1], column.cells[rows[moments.take(rows).to_numpy().argmax()]].as_py()
    message = f"{quoted(cell)} could be in {latest - 100} or in {latest}."
    return question("ambiguous_century", name, message, {word: label for label, word in spans.items()})
