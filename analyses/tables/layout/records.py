"""The body's lines become typed columns, without the lines that are not data."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyses.tables.arrays import blanked, kept, places
from analyses.tables.cells.columns import RawColumn, type_columns
from analyses.tables.layout.body import Body
from analyses.tables.layout.header import Header
from analyses.tables.layout.naming import named_columns, unique_names
from analyses.tables.layout.panels import Panel, find_panels
from analyses.tables.layout.passed_over import Why, point_out, question, report
from analyses.tables.layout.rows import Profile
from analyses.tables.layout.summaries.search import find_summaries
from analyses.tables.layout.summaries.verdicts import Summaries
from analyses.tables.remarks import Remarks, check_size, no_rows
from analyses.tables.table import Column, ColumnInfo, Kind, Limits, ReadOptions
from analyses.text.notices import Note, Refusal

_ROWS_TYPED_AGAIN = 20_000


@dataclass
class _Draft:
    """The columns as they read with some of the body's rows."""

    keep: np.ndarray  # a mask of the body's rows
    raw: dict[int, RawColumn]  # by place in the body
    columns: tuple[Column, ...]
    options: ReadOptions
    notes: list[Note]


@dataclass
class Records:
    """Reads a body: sifts its lines, types its columns, then drops the rows that sum up others."""

    body: Body
    header: Header
    profile: Profile
    options: ReadOptions
    limits: Limits
    native: bool

    def read(self, remarks: Remarks) -> tuple[tuple[Column, ...], ReadOptions]:
        panels = find_panels(self.body, self.header, self.profile, keep_totals=self.options.totals == "keep")
        wanted, unwanted = self._rows_on(self.options.keep_line), self._rows_on(self.options.skip_line)
        for panel in panels if len(wanted) or len(unwanted) else ():
            panel.why[unwanted[panel.why[unwanted] == Why.DATA]] = Why.ASKED
            panel.why[wanted[~panel.body.blank[wanted]]] = Why.DATA
        draft = self._draft(panels)
        suspect: dict[int, str] = {}
        if self.options.totals != "keep":
            found = self._summaries(panels, draft)
            suspect = {row: why for each in found for row, why in each.suspect.items() if row not in wanted}
            if self._settle(panels, found, set(wanted.tolist())):
                draft = self._without_summaries(panels, draft)
        report([(panel.body, panel.why, panel.reasons) for panel in panels], remarks)
        rows = places(draft.keep)
        point_out({int(rows.searchsorted(row)): why for row, why in suspect.items() if draft.keep[row]}, remarks)
        remarks.notes += draft.notes
        remarks.lines = self.body.lines if len(rows) == len(self.body) else self.body.lines[rows]
        return _with_runs(draft.columns, panels, rows, remarks), draft.options

    def _rows_on(self, lines: tuple[int, ...]) -> np.ndarray:
        return np.flatnonzero(np.isin(self.body.lines, lines)) if lines else np.zeros(0, int)

    def _draft(self, panels: list[Panel], *also: Why) -> _Draft:
        keeps = [panel.marked(Why.DATA, *also) for panel in panels]
        keep, body, remarks = np.logical_or.reduce(keeps), self.body, Remarks()
        if len(panels) > 1:
            parts = zip(panels, keeps, strict=True)
            body = replace(body, columns=[blanked(cells, ~own) for panel, own in parts for cells in panel.body.columns])
        raw = named_columns(body, keep, self.header, self.profile, self.options, remarks) if keep.any() else {}
        if not raw:
            raise no_rows("header_row")
        check_size(self.limits, columns=len(raw))
        return _Draft(keep, raw, *type_columns(list(raw.values()), self.options, native=self.native), remarks.notes)

    def _summaries(self, panels: list[Panel], draft: _Draft) -> list[Summaries]:
        """For each panel, by the body's rows."""
        found = [self._search(panel, draft) for panel in panels]
        if self.options.skip_line and any(panel.marked(Why.ASKED).any() for panel in panels):
            # A total may well count the lines that are skipped.
            with contextlib.suppress(Refusal):
                fuller = self._draft(panels, Why.ASKED)
                for panel, summaries in zip(panels, found, strict=True):
                    summaries.proven |= self._search(panel, fuller, Why.ASKED).proven
        if len(panels) > 1:
            gone = [
                {*np.flatnonzero(panel.marked(Why.SUMMARY)), *summaries.proven}
                for panel, summaries in zip(panels, found, strict=True)
            ]
            for at, panel in enumerate(panels):
                others = (rows for other, rows in zip(panels, gone, strict=True) if not panel.is_apart_from(other))
                if beside := set().union(*others) - gone[at]:
                    found[at] = self._search(panel, draft, beside=sorted(beside))
        return found

    def _search(self, panel: Panel, draft: _Draft, *also: Why, beside: Sequence[int] = ()) -> Summaries:
        own = panel.marked(Why.DATA, *also)
        rows, among = places(own), own if draft.keep.all() else own[draft.keep]
        placed = [(at, column) for at, column in zip(draft.raw, draft.columns, strict=True) if at in panel.places]
        if not placed or not len(rows):
            return Summaries()
        columns = [_cut(column, among) for _, column in placed]
        raw = [replace(draft.raw[at], cells=kept(draft.raw[at].cells, among)) for at, _ in placed]
        breaks = np.flatnonzero(panel.body.after_gap | panel.marked(Why.HEADER, Why.SUMMARY))
        starts = np.unique(rows.searchsorted(breaks)) if len(breaks) else breaks
        starts = starts[(starts > 0) & (starts < len(rows))]
        alongside = np.searchsorted(rows, [row for row in beside if own[row]])
        found = find_summaries(columns, raw, starts, alongside, native=self.native)
        return found.renumbered(rows)

    def _settle(self, panels: list[Panel], found: list[Summaries], wanted: set[int]) -> bool:
        """Mark the summaries, and say whether there were any. Those in doubt are the user's to settle."""
        doubtful: dict[int, str] = {}
        for panel, summaries in zip(panels, found, strict=True):
            gone = summaries.proven | (summaries.doubtful if self.options.totals == "skip" else {})
            panel.reasons = {row: why for row, why in gone.items() if row not in wanted and panel.why[row] == Why.DATA}
            panel.why[list(panel.reasons)] = Why.SUMMARY
            doubtful |= {row: why for row, why in summaries.doubtful.items() if row not in gone and row not in wanted}
        if doubtful:
            raise question(self.body, doubtful)
        return any(panel.reasons for panel in panels)

    def _without_summaries(self, panels: list[Panel], draft: _Draft) -> _Draft:
        """A summary's cells must have no say in how a column is read. A long, clean table is not read twice."""
        unsettled = any(column.unread is not None or column.info.question for column in draft.columns)
        if unsettled or len(panels) > 1 or len(self.body) < _ROWS_TYPED_AGAIN:
            return self._draft(panels)
        keep = panels[0].marked(Why.DATA)
        among = keep[draft.keep]
        return replace(draft, keep=keep, columns=tuple(_cut(column, among) for column in draft.columns))


def _cut(column: Column, keep: np.ndarray) -> Column:
    if keep.all():
        return column
    arrays = {name: array for name, array in vars(column).items() if name != "info" and array is not None}
    return replace(column, **{name: kept(array, keep[: len(array)]) for name, array in arrays.items()})


def _with_runs(
    columns: tuple[Column, ...], panels: list[Panel], rows: np.ndarray, remarks: Remarks
) -> tuple[Column, ...]:
    """The run comes last, so that the other columns keep their numbers."""
    runs = panels[0].runs
    if not len(runs.starts):
        return columns
    names = replace(runs, starts=runs.starts[panels[0].why[runs.starts] != Why.DATA]).names(rows)
    if names is None:
        return columns
    name = unique_names([*(column.info.name for column in columns), "Run"])[-1]
    message = (
        f"The header comes again, so the runs under it are read as one table. The column “{name}” tells them apart."
    )
    remarks.note("runs", message, warning=len(runs.lines) > len(runs.starts) and any(runs.titles[1:]))
    return (*columns, Column(ColumnInfo(name, Kind.TEXT), names))
