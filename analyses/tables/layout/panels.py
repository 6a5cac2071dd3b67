"""Tables that stand side by side. Each has rows of its own, so each is sifted alone."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from analyses.tables.layout.body import Body
from analyses.tables.layout.clutter import sift
from analyses.tables.layout.header import Header
from analyses.tables.layout.passed_over import Why
from analyses.tables.layout.rows import Profile, Row
from analyses.tables.layout.runs import Runs, find_runs

_MOST_PANELS = 50


@dataclass
class Panel:
    places: range  # its columns in the whole body
    body: Body
    names: list[str]
    runs: Runs
    why: np.ndarray  # a `Why` for each row
    reasons: dict[int, str] = field(default_factory=dict)

    def marked(self, first: Why, *others: Why) -> np.ndarray:
        """Which rows are of one of these kinds. NumPy compares with a plain int many times faster than with an enum."""
        found = self.why == first.value
        for other in others:
            found |= self.why == other.value
        return found

    def is_apart_from(self, other: "Panel") -> bool:
        """Whether it is plainly another table, and not more columns of the same one after a spacer."""
        if other is self:
            return True
        repeats = bool((set(self.names) & set(other.names)) - {""})
        return repeats or not np.array_equal(self.body.blank, other.body.blank)


def find_panels(body: Body, header: Header, profile: Profile, *, keep_totals: bool) -> list[Panel]:
    def panel(places: range, body: Body, header: Header, profile: Profile) -> Panel:
        runs = find_runs(body, header, profile)
        names = header.row.cells if header.row else []
        return Panel(places, body, names, runs, sift(body, header, profile, runs.lines, keep_totals=keep_totals))

    spans = [range(*ends) for ends in pairwise([0, *_cuts(body, header, profile), len(body.columns)])]
    if len(spans) == 1:
        return [panel(spans[0], body, header, profile)]
    panels = []
    for span in spans:
        lengths = (body.lengths - span.start).clip(0, len(span))
        part = replace(body, columns=body.columns[span.start : span.stop], lengths=lengths)
        names = replace(header, repeatable=_within(header.repeatable, span), titles=_within(header.titles, span))
        names.row = names.repeatable[0] if names.repeatable else None
        panels.append(panel(span, part, names, Profile([row for row in _within(profile.block, span) if row.values])))
    return panels


def _cuts(body: Body, header: Header, profile: Profile) -> list[int]:
    """A table starts after an empty column, or where the first name comes again. Each has values, and two columns."""
    if not profile.has_values:
        return []
    names = Row([]) if header.row is None else header.row
    first = names.first if names.filled[:1] == [min(profile.columns)] else None
    cuts, filled, has_values, gap = [], 0, False, False
    for place, column in enumerate(body.columns):
        if column.null_count == len(column) and not names.cell(place):
            gap = True
            continue
        if (gap or names.cell(place) == first) and filled > 1 and has_values:
            cuts.append(place)
            filled, has_values = 0, False
        filled, gap = filled + 1, False
        has_values = has_values or place in profile.values
    if cuts and (filled < 2 or not has_values):
        cuts.pop()
    return cuts[: _MOST_PANELS - 1]


def _within(rows: list[Row], span: range) -> list[Row]:
    parts = (Row(row.cells[span.start : span.stop], row.text, row.line) for row in rows)
    return [row for row in parts if row.filled]
