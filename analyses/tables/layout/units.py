"""Units, and whatever else a logger or a survey tool writes between the names and the data."""

import re
from itertools import islice, pairwise

from analyses.tables.cells import patterns as look
from analyses.tables.cells.patterns import Cell
from analyses.tables.layout.numeric_header import continues_in_years
from analyses.tables.layout.rows import Profile, Row

# Campbell loggers, R's tibbles and the US Geological Survey give each column's type where units would be.
# Pupils give the instrument's precision there.
_TYPE = r"(?:±|\+/-) ?[\d.,]+ ?\S*|TS|RN|YYYY|MM|DD|<.*>|\d+[sdn]|(?i:units?:?)"
_QUANTITY = r"(?i:per ?cent|prozent|anzahl|persons|thousands?|millions?|billions?|celsius|fahrenheit|kelvin|a\.u\.)"
_is_unit = re.compile(rf"[(\[].*[)\]]|(?:1/)?{look.UNIT}(?:/\S+)?|{look.CURRENCY}|[%‰°]|{_QUANTITY}|{_TYPE}").fullmatch
_is_small_count = re.compile(r"\d|10").fullmatch
_MOST_ROWS = 6
_SENTENCE = 30


def annotations(names: Row, rows: list[Row], profile: Profile) -> list[Row]:
    """Those at the start of `rows` that describe the columns. A pupil who missed every test has a label, and stays."""
    found: list[Row] = []
    for row in islice((row for row in rows if row.filled), _MOST_ROWS):
        values, words = profile.tally(row)
        unlabelled = profile.values.keys() >= set(row.filled) and (len(row.filled) > 1 or row.filled[0] > 0)
        follows = bool(found) and not profile.columns.issubset(row.filled)
        described = gives_units(row) or (
            not values and (unlabelled or follows or (describes(row) and len(row.filled) > 1))
        )
        dashes = not any(row.cells[place].strip("-–—") for place in row.filled)
        more_names = names_the_index(row, profile) or continues_in_years(row, names, profile)
        is_filler = dashes or _numbers_the_columns(row, profile) or numbers_the_trials(row, names, profile)
        if not ((described and words > values) or is_filler or (more_names and (found or not all(names.cells)))):
            break
        found.append(row)
    return found


def _numbers_the_columns(row: Row, profile: Profile) -> bool:
    """Official tables count their columns under the names. A number over a column of words shows that it is no data."""
    if not 2 < row.width == profile.usual_length or row.first != "1":
        return False
    is_over_words = {other.kinds[0] for other in profile.block if other is not row} == {Cell.WORD}
    return is_over_words and row.cells[: row.width] == [str(place + 1) for place in range(row.width)]


def numbers_the_trials(row: Row, names: Row, profile: Profile) -> bool:
    """Whether it has 1, 2, 3 and no x, under a name that spans them or over figures that are nothing like them."""
    counts = [row.cells[place] for place in row.values]
    if counts[:2] != ["1", "2"] or row.values[0] <= min(profile.columns):
        return False
    if not all(later in ("1", str(int(earlier) + 1)) for earlier, later in pairwise(counts)):
        return False
    under = [other.cell(place) for other in profile.block if other.line > row.line for place in row.values]
    are_unlike = len(counts) > 2 and not row.cell(min(profile.columns)) and not any(map(_is_small_count, under))
    return are_unlike or spans_trials(names, row)


def spans_trials(names: Row, row: Row) -> bool:
    """Whether each number after a 1 stands under a blank, or under the same name again."""
    later = [place for place in row.values if row.cells[place] != "1"]
    return bool(later) and all(names.cell(place) in ("", names.cell(place - 1)) for place in later)


def names_the_index(row: Row, profile: Profile) -> bool:
    """pandas gives the name of its first column a row to itself."""
    return row.filled == [0] and profile.tally(row) == (0, 1)


def gives_units(row: Row) -> bool:
    cells = [row.cells[place].lstrip("# ") for place in row.filled if row.kinds[place] is not Cell.MISSING]
    units = [cell for cell in cells if len(cell) <= look.LONGEST_VALUE and _is_unit(cell)]
    # Single letters make good names too: F, s and m, V.
    if all(len(unit) == 1 for unit in units):
        return 2 * len(units) > len(cells)
    return 2 * len(units) >= len(cells)


def describes(row: Row) -> bool:
    return sum(map(len, row.cells)) > _SENTENCE * len(row.filled) or row.first.startswith('{"')


def unit_of(cell: str) -> str:
    unit = re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell.lstrip("# ")).strip()
    return "" if look.classify(unit) is Cell.MISSING or re.fullmatch(_TYPE, unit) else unit[:40]
