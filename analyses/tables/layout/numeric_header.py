"""Years, dates, wavelengths or 0, 1, 2 as the names of columns, above rows that are nothing like them."""

import re
from itertools import pairwise

from analyses.tables.cells.patterns import Cell
from analyses.tables.layout.rows import Profile, Row

_is_year = re.compile(r"(1[7-9]|2[01])\d\d(\D{0,4}| \[YR\d+\])").fullmatch
_ROWS_TRIED = 6
_ROWS_COMPARED = 20


def numeric_header(rows: list[Row], profile: Profile) -> Row | None:
    """Such a row stands at the top of the body, or above rows that hold no values, with no worded header near."""
    block = profile.block
    last = block[max(0, min(_ROWS_TRIED, len(block) - 2) - 1)]
    rows = rows[: rows.index(last) + 1]
    for at, row in enumerate(rows):
        if row.values and _heads(row, profile):
            near = [other for other in rows[:at] if other.filled and not profile.fits(other)][-1:] + rows[at + 1 :]
            years = _is_year(row.cells[row.values[-1]])
            named = profile.columns if years else profile.values.keys()
            worded = [other for other in near if profile.could_name(other) and named <= set(other.filled)]
            # Words that repeat may be the groups that years fall in, but 1, 2, 3 under them is likelier data.
            if not worded or (years and not any(other.all_differ for other in worded)):
                return row
    return None


def continues_in_years(row: Row, names: Row, profile: Profile) -> bool:
    """A second row of the header, with years under a name that spans them and no label of its own."""
    cells = [row.cells[place] for place in row.filled]
    spanned = any(not names.cell(place) for place in row.filled)
    return spanned and min(profile.columns) not in row.filled and len(cells) > 1 and all(map(_is_year, cells))


def _heads(row: Row, profile: Profile) -> bool:
    """Whether a row's values are of another kind than those under it, or run in a series that they do not."""
    places = [place for place in row.values if place in profile.values]
    if not places or len(profile.columns.difference(row.filled)) > 1:
        return False
    cells = [row.cells[place] for place in places]
    over_numbers = all(profile.values[place] is Cell.NUMBER and row.kinds[place] is not Cell.NUMBER for place in places)
    if not (over_numbers or _step(cells) or "%" in cells[0] or _is_year(cells[0])):
        return False
    below = [other for other in profile.block[: _ROWS_TRIED + _ROWS_COMPARED] if other.line > row.line]
    if len(below) < 2:
        return False
    if over_numbers:
        return len(places) > 1
    labelled = row.values[0] > min(profile.columns)
    under = [other.cell(place) for other in below for place in places]
    if labelled and len(cells) > 1 and all("%" in cell for cell in cells) and not any("%" in cell for cell in under):
        return _step([cell[:-1] for cell in cells]) > 0
    if all(map(_is_year, cells)) and 5 * sum(bool(_is_year(cell.partition(".")[0])) for cell in under) < len(under):
        return labelled or (len(cells) > 1 and _step(cells) in (1, 5, 10))
    if len(cells) > 1 and cells[0] == "0" and _step(cells) == 1 and not row.cell(0) and 0 in profile.columns:
        return True
    if len(cells) > 2 and _step(cells) and not any(_step([other.cell(at) for at in places]) for other in below):
        counts = cells[0] in ("0", "1") and _step(cells) == 1
        return (labelled and len(cells) > 3) or (counts and not any(map(str.isdigit, under)))
    return False


def _step(cells: list[str]) -> int:
    """What whole numbers rise by, if evenly; else 0."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return 0
    steps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
    return max(steps.pop(), 0) if len(steps) == 1 else 0
