"""Where the data starts, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from analyses.tables import cells as look
from analyses.tables.cells import Cell
from analyses.tables.remarks import Remarks
from analyses.tables.rows import Profile, Row

_is_rule = re.compile(look.RULE).fullmatch
_is_comment = re.compile(look.COMMENT).match
_is_unit = re.compile(rf"[(\[<].*[)\]>]|{look.UNIT}|1/{look.UNIT}|{look.CURRENCY}|[%‰°]|TS|RN|(?i:units?:?)").fullmatch
_is_year = re.compile(r"(1[7-9]|2[01])\d\d\D{0,4}").fullmatch
_MOST_HEADER_ROWS = 6
_SENTENCE = 30


@dataclass
class Header:
    start: int  # the first line of data, from 0
    row: Row | None = None  # the one with the names
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    repeatable: list[Row] = field(default_factory=list)  # as they would come again on a new page


def find_header(rows: list[Row], profile: Profile, chosen: int | None, remarks: Remarks) -> Header:
    rows = [row for row in rows if not (row.filled and all(_is_rule(row.cells[at]) for at in row.filled))]
    start = next((row for row in profile.block if profile.tally(row)[1] == 0 < profile.tally(row)[0]), profile.block[0])
    if chosen is None:
        names = _numeric_header(rows, profile, remarks) or _worded_header(rows[: rows.index(start)], profile)
    else:
        names = next((row for row in rows if chosen and row.line >= chosen - 1 and row.filled), None)
    if names is None:
        start = _top_of_data(rows[: rows.index(start) + 1], profile)
        remarks.skip([row.text for row in rows if row.filled and row.line < start.line], "above the data")
        if chosen is None:
            remarks.note("no_header", "No row of names was found, so the first row is data and columns are numbered.")
        return Header(start.line)

    at = rows.index(names)
    above = [row for row in rows[:at] if row.filled]
    below = _annotations(rows[at + 1 :], profile)
    header = Header((below or [names])[-1].line + (below or [names])[-1].text.count("\n") + 1, names)
    header.names, header.repeatable = _uncommented(names, above), [names, *below]
    if at and _name_groups(header.names, rows[at - 1], profile):
        header.repeatable.append(above.pop())
    if units := next((row for row in below if _gives_units(row)), None):
        header.units = [_unit(cell) for cell in units.cells]
    remarks.skip([row.text for row in above], "above the header")
    remarks.skip([row.text for row in below if row is not units], "describes the columns")
    if sum(len(row.values) > 1 and profile.fits(row) for row in above) > 2 and chosen is None:
        message = "There are rows of numbers above the header too. They were not read; set the header row to use them."
        remarks.note("numbers_above_header", message, warning=True)
    return header


def starts_another_table(row: Row, profile: Profile) -> bool:
    """Different names side by side, which no data row with a stray word or two would have."""
    values, words = profile.tally(row)
    distinct = len({row.cells[place] for place in row.filled}) == len(row.filled) > 1
    return distinct and not values and words >= min(2, len(profile.values)) and not _is_comment(row.first)


def _top_of_data(rows: list[Row], profile: Profile) -> Row:
    """With no header, the data reaches up past stray words for as long as there are rows that fit."""
    top = rows[-1]
    for row in reversed(rows):
        if profile.fits(row) and not _is_comment(row.first) and len(row.cells) == profile.usual_length:
            top = row
        elif len(row.filled) == 1 and not row.values:
            break
    return top


def _worded_header(above: list[Row], profile: Profile) -> Row | None:
    """Walk up from the body. Rows of words that have more of the same data above them are not the header."""
    found: Row | None = None
    mixed: Row | None = None
    at = len(above) - 1
    while at >= 0:
        row = above[at]
        if profile.could_name(row):
            stack = _stack(above[: at + 1], profile)
            names = _names_among(stack, profile)
            at = above.index(stack[0])
            if found and names.cells != found.cells and _is_set_apart(found, above, profile):
                break
            found = names
            if not _data_ends(above[:at], profile):
                break
        elif not row.filled and mixed and not found:
            break
        elif not mixed and min(profile.tally(row)) > 0 and row.values[:1] != row.filled[:1]:
            mixed = row if profile.columns.issubset(row.filled) and not _is_comment(row.first) else None
        at -= 1
    return found or mixed


def _stack(rows: list[Row], profile: Profile) -> list[Row]:
    """The rows of words that stand together above the data, top first."""
    stack = [rows[-1]]
    for row in reversed(rows[-_MOST_HEADER_ROWS:-1]):
        if profile.could_name(row) or (_gives_units(row) and not row.values):
            stack.insert(0, row)
        elif row.filled or not _gives_units(stack[0]):
            break
    return stack


def _names_among(stack: list[Row], profile: Profile) -> Row:
    for upper, lower in pairwise(stack):
        if _gives_units(lower) and set(lower.filled[1:]).issubset(upper.filled) and not _is_comment(upper.first):
            return upper

    def merit(row: Row) -> tuple[bool, int, bool, bool]:
        named = [row.cells[place] for place in row.filled if place in profile.columns]
        overhang = len(row.filled) > len(named) + 1 and row.width > profile.usual_length
        return not overhang, len(named), not _describes(row), len(set(named)) == len(named)

    return max(reversed(stack), key=merit)


def _data_ends(rows: list[Row], profile: Profile) -> bool:
    """Whether one of the last few rows is a row of this table's data."""
    for row in [row for row in rows if row.filled][-3:]:
        values, words = profile.tally(row)
        if not words and 2 * values > len(profile.values) and row.width <= max(profile.usual_length, 1):
            return True
    return False


def _is_set_apart(names: Row, rows: list[Row], profile: Profile) -> bool:
    before = rows[: rows.index(names)]
    gap = next((at for at, row in enumerate(reversed(before)) if profile.fits(row)), 0)
    return gap > 0 and starts_another_table(names, profile)


def _numeric_header(rows: list[Row], profile: Profile, remarks: Remarks) -> Row | None:
    """Years, dates, wavelengths or 0, 1, 2 as the names, above rows that are nothing like them."""
    for at, row in enumerate(profile.block[: min(_MOST_HEADER_ROWS, len(profile.block) - 2)]):
        if not _heads(row, profile.block[at + 1 :][:20], profile):
            continue
        before = [other for other in rows if other.line < row.line and other.filled][-1:]
        if before and profile.could_name(before[0]) and profile.columns.issubset(before[0].filled):
            return None
        if not profile.tally(row)[1]:
            remarks.note("numeric_header", "The first row holds numbers, but looks like the names of the columns.")
        return row
    return None


def _heads(row: Row, below: list[Row], profile: Profile) -> bool:
    places = [place for place in row.values if place in profile.values]
    if not places or len(profile.columns.difference(row.filled)) > 1:
        return False
    cells = [row.cells[place] for place in places]
    under = [other.cell(place) for other in below for place in places]
    if all(row.kinds[place] is not profile.values[place] is Cell.NUMBER for place in places):
        return len(places) > 1
    labelled = row.values[0] > min(profile.columns)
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


def _annotations(rows: list[Row], profile: Profile) -> list[Row]:
    """Units, and whatever else a logger or a survey tool writes between the names and the data."""
    found: list[Row] = []
    for row in [row for row in rows if row.filled][:_MOST_HEADER_ROWS]:
        values, words = profile.tally(row)
        unlabelled = profile.values.keys() >= set(row.filled)
        follows = bool(found) and (unlabelled or not profile.columns.issubset(row.filled) or _describes(row))
        if values >= words or not (_gives_units(row) or follows or (_describes(row) and len(row.filled) > 1)):
            break
        found.append(row)
    return found


def _gives_units(row: Row) -> bool:
    cells = [row.cells[place].lstrip("# ") for place in row.filled if row.kinds[place] is not Cell.MISSING]
    units = [cell for cell in cells if _is_unit(cell)]
    # Single letters make good names too: F, s and m, V.
    return 2 * len(units) >= len(cells) + (max(map(len, units), default=0) < 2) and bool(units)


def _describes(row: Row) -> bool:
    return sum(map(len, row.cells)) > _SENTENCE * len(row.filled) or row.first.startswith('{"')


def _unit(cell: str) -> str:
    unit = re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell.lstrip("# ")).strip()
    return "" if look.classify(unit) is Cell.MISSING or re.fullmatch(r"(?i)units?:?|<.*>|TS|RN", unit) else unit[:40]


def _uncommented(row: Row, above: list[Row]) -> list[str]:
    """`# time, level` is a header on a comment line; `#` alone and `# of cars` are names."""
    marks = r"#+(?! ?of )|//" + ("|%+" if above and above[-1].first.startswith("%") else "")
    return [re.sub(rf"^(?:{marks}) *(?=[^ #])", "", row.cells[0]), *row.cells[1:]]


def _name_groups(names: list[str], groups: Row, profile: Profile) -> bool:
    """Put the row above to use where names are empty or repeat: Democrat White, Republican White."""
    counts = Counter(names)
    if groups.width < 2 or groups.width > len(names) or len(groups.cells) < len(names) - 1:
        return False
    if _is_comment(groups.first) or (groups.filled == [0, 1] and len(names) > 3):
        return False
    original, group = list(names), ""
    for place, name in enumerate(original):
        group = groups.cell(place) or group
        if not name and place in profile.columns:
            names[place] = groups.cell(place)
        elif name and counts[name] > 1:
            names[place] = f"{group} {name}".strip()
    return names != original
