"""A look at a dataset's columns: all of it for its owner, and what the link shares for anyone else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.using.columns import ColumnSummary, floats_in, summary_of
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work
from analyses.services.loading import load_table
from analyses.services.sharing import shared_rows_only
from analyses.tables import ColumnInfo, Kind

COLUMNS_A_PAGE = 50


@dataclass(frozen=True)
class Look:
    rows: int
    summaries: list[ColumnSummary]
    paired: list[Floats]


def can_be_paired(info: ColumnInfo) -> bool:
    return info.kind is not Kind.TEXT and not info.question


@contextmanager
def look_at(opened: Opened, summarised: Sequence[str], paired: Sequence[str], *, complete: bool) -> Iterator[Look]:
    """Loads only the named columns, which are among `visible_columns`, within a turn to work on them.

    `complete` pairs only the rows that have all of `paired`.
    """
    analysis, names = opened.analysis, {*summarised, *paired}
    with heavy_work(cells=analysis.dataset.row_count * (len(names) + len(paired) ** 2 // 4)):
        if opened.is_owner:
            table = load_table(analysis.dataset, names)
        else:
            table = shared_rows_only(analysis, opened.fit, names)
        columns = {column.info.name: column for column in table.columns}
        codes = {name: opened.fit.spec.missing_codes_of(name) for name in names}
        values = [floats_in(columns[name], codes[name]) for name in paired]
        if complete:
            gaps = np.any([np.isnan(each) for each in values], axis=0)
            for each in values:
                each[gaps] = np.nan
        yield Look(
            table.row_count,
            [summary_of(columns[name], codes[name]) for name in summarised],
            values,
        )
