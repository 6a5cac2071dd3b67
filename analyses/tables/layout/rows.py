"""A sample of a file's rows, and what its data rows have in common."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, groupby

from analyses.tables.cells.patterns import COMMENT_MARKS, PLUS_MINUS, VALUES, Cell, classify_all

_MOST_LINES_IN_A_ROW = 200
_is_value = frozenset(VALUES).__contains__
_spaced_sign = re.compile(rf"(?<=\d) ?({PLUS_MINUS}) ?(?=[\d.])")


class Row:
    """One line's cells, with what each looks like. `filled` and `values` are places among them."""

    def __init__(self, cells: Iterable[str], text: str = "", line: int = 0) -> None:
        self.cells = list(map(str.strip, cells))
        self.kinds = classify_all(self.cells)
        self.text = text
        self.line = line  # where it starts, from 0
        self.filled = list(compress(count(), self.cells))
        self.values = list(compress(count(), map(_is_value, self.kinds)))

    @property
    def first(self) -> str:
        return self.cells[self.filled[0]] if self.filled else ""

    @property
    def width(self) -> int:
        return self.filled[-1] + 1 if self.filled else 0

    @property
    def all_differ(self) -> bool:
        return len({self.cells[place] for place in self.filled}) == len(self.filled)

    @property
    def is_comment(self) -> bool:
        return self.first.startswith(COMMENT_MARKS)

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


def split_at_spaces(line: str) -> list[str]:
    """2.1 ± 0.1 stays one cell."""
    return (_spaced_sign.sub(r"\1", line) if "±" in line or "+" in line else line).split()


def split_rows(lines: Sequence[str], separator: str) -> list[Row]:
    rows, at = [], 0
    while at < len(lines):
        cells, used = (split_at_spaces(lines[at]) if separator == " " else lines[at].split(separator)), 1
        if '"' in lines[at] and separator != " ":
            cells, used = _quoted_row(lines[at : at + _MOST_LINES_IN_A_ROW], separator) or (cells, 1)
        rows.append(Row(cells, "\n".join(lines[at : at + used]), at))
        at += used
    return rows


def _quoted_row(lines: Sequence[str], separator: str) -> tuple[list[str], int] | None:
    """Only well-formed quotes may join lines, so that a stray one in a title does not swallow the table."""
    for strict, source in ((True, lines), (False, lines[:1])):
        reader = csv.reader((f"{line}\n" for line in source), delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    return None


@dataclass
class Profile:
    """Learnt from the run of rows that looks most like the table's body."""

    block: list[Row]

    @cached_property
    def _tallies(self) -> dict[int, Counter[Cell]]:
        tallies: dict[int, Counter[Cell]] = {}
        for kinds, rows in Counter(tuple(row.kinds) for row in self.block).items():
            for place, kind in enumerate(kinds):
                if kind is not Cell.BLANK:
                    tallies.setdefault(place, Counter())[kind] += rows
        return dict(sorted(tallies.items()))

    @cached_property
    def columns(self) -> set[int]:
        """Those that are filled often enough to count."""
        fullest = max(tally.total() for tally in self._tallies.values())
        return {place for place, tally in self._tallies.items() if tally.total() * 4 > fullest}

    @cached_property
    def values(self) -> dict[int, Cell]:
        """The columns of numbers or dates, each with its kind."""
        kinds = {place: max(VALUES, key=tally.__getitem__) for place, tally in self._tallies.items()}
        counts = {place: self._tallies[place][kind] for place, kind in kinds.items()}
        chosen = [p for p in kinds if p in self.columns and counts[p] >= max(1, self._tallies[p][Cell.WORD])]
        return {place: kinds[place] for place in chosen or [max(counts, key=counts.__getitem__)]}

    @property
    def has_values(self) -> bool:
        return bool(self.block[0].values)

    @cached_property
    def usual_length(self) -> int:
        return Counter(len(row.cells) for row in self.block).most_common(1)[0][0]

    def tally(self, row: Row) -> tuple[int, int]:
        """How many of the columns of values hold a value in this row, and how many hold something else."""
        values = words = 0
        for place in row.filled:
            if (usual := self.values.get(place)) and (kind := row.kinds[place]) is not Cell.MISSING:
                if kind is usual or (kind is Cell.NUMBER and usual is Cell.MEASURE):
                    values += 1
                else:
                    words += 1
        return values, words

    def fits(self, row: Row) -> bool:
        values, words = self.tally(row)
        return values > words or (values == words > 0 and row.filled[0] in row.values)

    def could_name(self, row: Row) -> bool:
        values, words = self.tally(row)
        covered = len(self.columns.intersection(row.filled))
        enough = covered >= 2 or len(self.columns) == 1 or (len(self.columns) == 2 and row.width == len(row.cells) > 1)
        return words > values and enough and 2 * covered >= len(self.columns) - 1


def find_profile(rows: list[Row], *, first_run: bool = False) -> Profile | None:
    runs = groupby((row for row in rows if row.filled), key=lambda row: bool(row.values))
    blocks = [list(run) for has_values, run in runs if has_values]
    if not blocks:
        return None
    return Profile(blocks[0] if first_run else max(reversed(blocks), key=_weight))


def _weight(block: list[Row]) -> float:
    """Rows of several values that are alike count for most; settings such as `Rate, 15, mm/min` for little."""
    shapes = Counter((len(row.values), len(row.filled), row.values[0]) for row in block)
    weight = 0.0
    for (values, filled, _), rows in shapes.items():
        for_number = rows if rows > 1 else 0.5
        for_width = min(values, 3) if values > 1 else 0.2
        weight += for_number * for_width * (1 + values / filled)
    return weight
