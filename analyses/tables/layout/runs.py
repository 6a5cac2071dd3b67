"""Runs stacked under a header that comes again: where each starts, and what it is called."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import first_bytes, flags
from analyses.tables.layout.body import Body
from analyses.tables.layout.header import Header
from analyses.tables.layout.rows import Profile, Row

_MOST_TITLE_LINES = 12
_MOST_TITLED_RUNS = 500
_LONGEST_NAME = 60


@dataclass
class Runs:
    starts: np.ndarray  # the rows of the body where the header comes again
    lines: np.ndarray  # those, with their units and titles
    titles: list[list[str]]  # the lines over each run, nearest first

    def names(self, rows: np.ndarray) -> pa.Array | None:
        """Each row's run, by the nearest title line that tells the runs apart or else by number. None for one run."""
        used, run = np.unique(np.searchsorted(self.starts, rows), return_inverse=True)
        if len(used) < 2:
            return None
        titles = [self.titles[at] if at < len(self.titles) else [] for at in used]
        telling = (list(line) for line in zip(*titles, strict=False) if len(set(line)) == len(used))
        return pa.array(next(telling, None) or [f"Run {at}" for at in range(1, len(used) + 1)]).take(run)


def find_runs(body: Body, header: Header, profile: Profile) -> Runs:
    copies = [_copies(body, row) for row in header.repeatable if row.filled]
    if not copies or not any(map(len, copies)):
        return Runs(np.zeros(0, int), np.zeros(0, int), [])
    is_header = np.zeros(len(body), bool)
    is_header[np.concatenate(copies)] = True
    known = {_first_word(row) for row in header.titles}
    titles = [[_title(row) for row in header.titles[::-1]]]
    starts = copies[0][: min(_MOST_TITLED_RUNS, body.affordable_rows // _MOST_TITLE_LINES)]
    near = np.unique(starts[:, None] - np.arange(1, _MOST_TITLE_LINES + 1))
    near = near[near >= 0]
    rows = {row.line: row for row in body.rows(near[~body.blank[near] & ~is_header[near]])}
    for start in starts.tolist():
        above = [rows[at] for at in range(max(0, start - _MOST_TITLE_LINES), start) if at in rows and not is_header[at]]
        found = _titles(above, known, body, profile)
        is_header[[row.line for row in found]] = True
        titles.append([_title(row) for row in found[::-1]])
    return Runs(copies[0], np.flatnonzero(is_header), titles)


def _titles(above: list[Row], known: set[str], body: Body, profile: Profile) -> list[Row]:
    """The lines between a run's last row and the next header. One with numbers must be like the first run's titles."""
    top = len(above)
    while top and (not profile.fits(row := above[top - 1]) or (_first_word(row) or None) in known):
        top -= 1
    for at, row in enumerate(above[top:], top):
        lone = len(row.filled) == 1 and (bool(known) or row.filled[0] in profile.values)
        if body.after_gap[row.line] or _first_word(row) in known or lone:
            return above[at:]
    return []


def _title(row: Row) -> str:
    return " ".join(" ".join(row.cells).split()).lstrip("#/ ")[:_LONGEST_NAME]


def _first_word(row: Row) -> str:
    return re.split(r"[\W\d_]", row.first, maxsplit=1)[0]


def _copies(body: Body, row: Row) -> np.ndarray:
    """The body's rows that have all of this row's cells."""
    first = row.filled[0]
    initials = body.initials if first == 0 else first_bytes(body.columns[first])
    rows = np.flatnonzero(initials == row.first.encode()[0])
    for place in row.filled:
        if len(rows):
            rows = rows[flags(pc.equal(body.columns[place].take(rows), row.cells[place]))]
    return rows
