"""Where the data starts, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest

from analyses.tables.cells import patterns as look
from analyses.tables.layout.numeric_header import continues_in_years, numeric_header
from analyses.tables.layout.rows import Profile, Row
from analyses.tables.layout.units import (
    annotations,
    describes,
    gives_units,
    names_the_index,
    numbers_the_trials,
    spans_trials,
    unit_of,
)
from analyses.tables.remarks import Remarks
from analyses.text.digits import count

_is_rule = re.compile(look.RULE).fullmatch
_is_title = re.compile(r"(?i)title|libellé").fullmatch
_MOST_HEADER_ROWS = 6


@dataclass
class Header:
    start: int  # the first line of data, from 0
    row: Row | None = None  # the one with the names
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    repeatable: list[Row] = field(default_factory=list)  # as they would come again on a new page
    stacked: list[Row] = field(default_factory=list)  # the rows that each give every column a name
    titles: list[Row] = field(default_factory=list)  # the rows above it


def find_header(rows: list[Row], profile: Profile, chosen: int | None, remarks: Remarks) -> Header:
    rows = [
        row for row in rows if row.values or not row.filled or not all(_is_rule(row.cells[at]) for at in row.filled)
    ]
    start = next((row for row in profile.block if _is_sound(row, profile)), profile.block[0])
    if chosen is None:
        names = numeric_header(rows, profile) or _worded_header(rows[: rows.index(start)], profile)
        names = names and _first_copy(rows, names, profile)
    else:
        names = next((row for row in rows if chosen and row.line >= chosen - 1 and row.filled), None)
    if names is None:
        start = _top_of_data(rows[: rows.index(start) + 1], profile)
        header = Header(start.line, titles=[row for row in rows if row.filled and row.line < start.line])
        # Statistics offices put the title of each series over it, and then its codes and release dates.
        titled = (row for row in header.titles if _is_title(row.first) and row.width == profile.usual_length)
        header.names = next((list(row.cells) for row in titled if chosen is None and not row.values), [])
    else:
        header = _read_names(rows, names, profile, remarks, chosen=bool(chosen))
    above = header.titles
    remarks.skip([row.text for row in above], "above the header" if names else "above the data")
    if names and above:
        remarks.note("preamble", f"Skipped {count(len(above), 'line')} above the header.")
    if chosen is not None:
        return header

    if names is None:
        skipped = f" Skipped {count(len(above), 'line')} above it." if above else ""
        named = "The columns are named by their titles, and" if header.names else "No row of names was found, so"
        remarks.note("no_header", f"{named} the data starts on line {start.line + 1}.{skipped}")
    elif not profile.tally(names)[1]:
        remarks.note("numeric_header", f"Line {names.line + 1} holds numbers, but is read as the names of the columns.")
    if sum(len(row.values) > 1 and _is_sound(row, profile) for row in above) > 1:
        message = "There are rows of numbers further up too. They were not read; set the header row to use them."
        remarks.note("numbers_above_header", message, warning=True)
    return header


def _first_copy(rows: list[Row], names: Row, profile: Profile) -> Row:
    """The longest run, from which the header was found, need not be the first."""
    first = next(row for row in rows if row.cells[: row.width] == names.cells[: names.width])
    return first if any(profile.fits(row) for row in rows if first.line < row.line < names.line) else names


def _read_names(rows: list[Row], names: Row, profile: Profile, remarks: Remarks, *, chosen: bool) -> Header:
    at = rows.index(names)
    above = [row for row in rows[:at] if row.filled]
    below = annotations(names, rows[at + 1 :], profile)
    last = [names, *below][-1]
    header = Header(last.line + last.text.count("\n") + 1, names, _uncommented(names, above), titles=above)
    header.repeatable = [names, *below]
    units = next((row for row in below if gives_units(row)), None)
    header.units = [unit_of(cell) for cell in units.cells] if units else []
    header.stacked = [row for row in (names, *below[:1]) if row is not units]
    alike = [_is_another_row_of_names(row, names) for row in rows[max(0, at - 2) : at]]
    # Three such rows are a small table of settings, and then the header.
    if not chosen and alike in ([True], [False, True]):
        header.stacked.append(rows[at - 1])
        header.names = _name_from_both(rows[at - 1], header.names)
    if at and (_name_groups(header.names, rows[at - 1], profile) or rows[at - 1] in header.stacked):
        header.repeatable.append(above.pop())
    if others := [row.text for row in below if not _add_names(header, row, profile) and row is not units]:
        remarks.skip(others, "describes the columns")
        remarks.note("descriptions", f"Skipped {count(len(others), 'line')} of words between the header and the data.")
    return header


def _is_another_row_of_names(upper: Row, names: Row) -> bool:
    """With two columns, it is as likely to be a setting and its value."""
    return len(upper.filled) > 2 and upper.filled == names.filled and not upper.values and not upper.is_comment


def _name_from_both(upper: Row, names: list[str]) -> list[str]:
    """Words win over the symbols under them, and a name that wraps on to the second line is joined up."""
    if not upper.all_differ:
        return names
    if max(map(len, names)) <= 2:
        return list(upper.cells)
    if all(re.match("[a-z]++( |$)|$", name) for name in names) and not upper.first.islower():
        return [f"{upper.cell(place)} {name}" for place, name in enumerate(names)]
    return names


def _add_names(header: Header, row: Row, profile: Profile) -> bool:
    """Take from a row under the header any names that it holds."""
    if header.row and continues_in_years(row, header.row, profile):
        header.names = [year or name for year, name in zip_longest(row.cells, header.names, fillvalue="")]
        return True
    if header.row and numbers_the_trials(row, header.row, profile):
        if is_spanned := spans_trials(header.row, row):
            header.names = _with_trial_numbers(header.names, row)
        return is_spanned
    repeated = {name for name, times in Counter(header.names).items() if name and times > 1}
    over = [name for name, cell in zip_longest(header.names, row.cells) if cell]
    if row.filled[0] and not gives_units(row) and not describes(row) and repeated.issuperset(over):
        header.names = [f"{name} {row.cell(place)}".strip() for place, name in enumerate(header.names)]
        return True
    if names_the_index(row, profile) or (row.cell(0) and not header.names[0] and not gives_units(Row(row.cells[:1]))):
        header.names[0], header.units[:1] = row.cells[0], [""]
        return len(row.filled) == 1
    return False


def _with_trial_numbers(names: list[str], trials: Row) -> list[str]:
    """Time (s) over 1 and 2 gives Time 1 (s) and Time 2 (s)."""
    numbered, group = [], ""
    for place, (name, cell) in enumerate(zip_longest(names, trials.cells, fillvalue="")):
        group = name or group
        stem, *unit = re.split(r"(?= [(\[])", group, maxsplit=1)
        numbered.append("".join([f"{stem} {cell}", *unit]) if place in trials.values else name or cell)
    return numbered


def _is_sound(row: Row, profile: Profile) -> bool:
    values, words = profile.tally(row)
    return values > 0 and not words and 2 * len(row.cells) > profile.usual_length and not row.is_comment


def starts_another_table(row: Row, profile: Profile) -> bool:
    """Different names side by side, which no data row with a stray word or two would have."""
    values, words = profile.tally(row)
    named = row.all_differ and len(row.filled) > 1 and not row.is_comment
    return named and not values and words >= min(2, len(profile.values))


def _top_of_data(rows: list[Row], profile: Profile) -> Row:
    """With no header, the data reaches up past stray words for as long as there are rows that fit."""
    top = rows[-1]
    for row in reversed(rows):
        if profile.fits(row) and not row.is_comment and len(row.cells) == profile.usual_length:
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
            stack = _stack(above[max(0, at + 1 - _MOST_HEADER_ROWS) : at + 1], profile)
            names = _names_among(stack, profile)
            at = above.index(stack[0], max(0, at - _MOST_HEADER_ROWS))
            if found and names.cells != found.cells and _is_set_apart(found, above[: above.index(found, at)], profile):
                break
            found = names
            if not _data_ends(above[:at], profile):
                break
        elif not row.filled and mixed and not found:
            break
        elif not mixed and min(profile.tally(row)) > 0 and row.values[:1] != row.filled[:1]:
            mixed = row if profile.columns.issubset(row.filled) and not row.is_comment else None
        at -= 1
    found = found or mixed
    return None if found is None or _is_a_setting(found, above, profile) else found


def _is_a_setting(names: Row, above: list[Row], profile: Profile) -> bool:
    """An instrument may write only `key,value` lines above its data, and some of the values are words."""
    at = above.index(names)
    after = [row.first for row in above[at + 1 :] if row.filled and row.kinds[row.filled[0]] is look.Cell.WORD]
    in_a_list = at > 0 and above[at - 1].filled == names.filled == [0, 1] and 0 in profile.values
    comes_again = any(row.cells == names.cells for row in above[at + 1 :])
    return in_a_list and not comes_again and (bool(names.values) or len(set(after)) > 1)


def _stack(rows: list[Row], profile: Profile) -> list[Row]:
    """The rows of words that stand together above the data, top first."""
    stack = [rows[-1]]
    for row in reversed(rows[:-1]):
        if profile.could_name(row) or (gives_units(row) and not row.values and len(row.cells) > 1):  # not a bare %
            stack.insert(0, row)
        elif row.cell(0) or row.values or not gives_units(stack[0]):
            break
    return stack


def _names_among(stack: list[Row], profile: Profile) -> Row:
    for upper, lower in pairwise(stack):
        if gives_units(lower) and set(lower.filled[1:]).issubset(upper.filled) and not upper.is_comment:
            return upper

    def merit(row: Row) -> tuple[float, ...]:
        places = [place for place in row.filled if place in profile.columns]
        overhangs = len(row.filled) > len(places) + 1 and row.width > profile.usual_length
        like_data = any(other.cell(place) == row.cells[place] for other in profile.block[:20] for place in places)
        labels = any(look.names_a_label(row.cells[place]) for place in places if place not in profile.values)
        return not like_data, not overhangs, len(places), not describes(row), row.all_differ, labels

    return max(reversed(stack), key=merit) if len(stack) > 1 else stack[0]


def _data_ends(rows: list[Row], profile: Profile) -> bool:
    """Whether one of the last few rows is a row of this table's data."""
    for row in islice((row for row in reversed(rows) if row.filled), 3):
        values, words = profile.tally(row)
        if not words and 2 * values > len(profile.values) and row.width <= max(profile.usual_length, 1):
            return True
    return False


def _is_set_apart(names: Row, before: list[Row], profile: Profile) -> bool:
    gap = next((at for at, row in enumerate(reversed(before)) if profile.fits(row)), 0)
    return gap > 0 and starts_another_table(names, profile)


def _uncommented(row: Row, above: list[Row]) -> list[str]:
    """`# time, level` is a header on a comment line; `#` alone and `# of cars` are names."""
    marks = r"#+(?! ?of )|//" + ("|%+" if above and above[-1].first.startswith("%") else "")
    return [re.sub(rf"^(?>{marks}) *+(?=[^ #])", "", row.cells[0]), *row.cells[1:]]


def _name_groups(names: list[str], groups: Row, profile: Profile) -> bool:
    """Put the row above to use where names are empty or repeat: Democrat White, Republican White."""
    counts = Counter(names)
    if groups.width < 2 or groups.width > len(names) or len(groups.cells) < len(names) - 1:
        return False
    names_the_first = not names[0] and not groups.values and not groups.first.endswith(":")
    if groups.is_comment or (groups.filled == [0, 1] and len(names) > 3 and not names_the_first):  # a setting
        return False
    original, group = list(names), ""
    for place, name in enumerate(original):
        group = groups.cell(place) or group
        if not name and place in profile.columns:
            names[place] = groups.cell(place)
        elif name and counts[name] > 1:
            names[place] = f"{group} {name}".strip()
    return names != original
