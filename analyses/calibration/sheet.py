"""Pasted unknowns as a grid of cells, before anything is known of what its columns hold."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from analyses.calibration import headings as says
from analyses.calibration.unknowns import MAX_UNKNOWNS, Unknown
from analyses.calibration.values import FOLD, bad_unknowns
from analyses.fitting.result import Fit, Variable
from analyses.model.expressions.tree import Call, Tree, names_in
from analyses.model.spec import peeled
from analyses.tables.cells.patterns import quoted
from analyses.tables.short_lists import is_empty, is_label, is_number, list_rows
from analyses.text.digits import number_text
from analyses.text.notices import Refusal

MAX_CELLS_A_LINE = 50
_MAX_LINE_LENGTH = 1000


@dataclass(frozen=True)
class Signal:
    """What the standards measured: one column, or an expression over several, such as Area/IS."""

    variable: Variable
    tree: Tree = ""

    @classmethod
    def of(cls, fit: Fit) -> "Signal":
        return cls(fit.response, peeled(fit.spec.y)[1])

    @property
    def parts(self) -> dict[str, str]:
        """The columns that an expression needs, by their roles."""
        names = names_in(self.tree) if isinstance(self.tree, Call) else ()
        return {f"part-{number}": name for number, name in enumerate(names, 1)}

    @property
    def heading(self) -> str:
        """Its name, with any unit that the name does not show."""
        name, unit = self.variable.name, self.variable.unit
        return f"{name} ({unit})" if unit and not says.qualifier(name) else name


@dataclass(frozen=True)
class PastedSheet:
    headings: Sequence[str] = ()  # all blank where there are none
    rows: Sequence[Sequence[str]] = ()  # each as long as the headings
    lines: Sequence[int] = ()  # where each row is found, from 1
    separator: str = "\t"
    place: str = "Line"  # what `lines` count

    @cached_property
    def columns(self) -> list[list[str]]:
        """The cells that hold anything."""
        return [[row[at] for row in self.rows if not is_empty(row[at])] for at in range(len(self.headings))]

    def label(self, at: int) -> str:
        return quoted(self.headings[at]) if self.headings[at] else f"column {at + 1}"

    def where(self, row: int) -> str:
        return f"{self.place} {self.lines[row]}"

    def with_rows(self, rows: Sequence[Sequence[str]]) -> "PastedSheet":
        width = max(map(len, [self.headings, *rows]))
        headings, *padded = ([*row, *[""] * (width - len(row))] for row in (self.headings, *rows))
        return replace(self, headings=headings, rows=padded)

    def in_the_grid(self) -> "PastedSheet":
        return replace(self, lines=range(1, len(self.rows) + 1), place="Row")

    @property
    def text(self) -> str:
        """The text for the grid: parted by tabs, under a line of headings."""
        text = io.StringIO()
        lines = ([*row, ""] if len(row) == 1 else row for row in (self.headings, *self.rows))
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
        return text.getvalue() if self.rows else ""


def sheet_of(text: str, signal: Signal, *, from_grid: bool = False) -> PastedSheet:
    """Splits the text into cells. From the grid, any first line of words is headings, since it stood in their place."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_UNKNOWNS + 1 or max(map(len, lines), default=0) > _MAX_LINE_LENGTH:
        raise _too_many()
    rows, separator = list_rows(text)
    if not rows:
        raise bad_unknowns("Paste at least one measured signal.")
    headings: list[str] = []
    if len(rows) > 1 and _are_headings(rows[0].cells[: rows[0].width], signal, from_grid and not rows[0].line):
        headings = rows[0].cells[: rows[0].width]
        rows = rows[1:]
    if len(rows) > MAX_UNKNOWNS:
        raise _too_many()
    for row in rows:
        if row.width > MAX_CELLS_A_LINE:
            message = f"there are more than {MAX_CELLS_A_LINE} cells. Put each unknown on its own line."
            raise bad_unknowns(message, f"Line {row.line + 1}")
        if headings and row.width > len(headings) and separator != "\t":
            message = "there are more cells than headings. Give every column a heading."
            raise bad_unknowns(message, f"Line {row.line + 1}")
    cells = [row.cells[: row.width] for row in rows]
    sheet = PastedSheet(headings[:MAX_CELLS_A_LINE], (), [row.line + 1 for row in rows], separator)
    return sheet.with_rows(cells if headings or (from_grid and separator == "\t") else _lined_up(cells))


def sheet_for(unknowns: Sequence[Unknown]) -> PastedSheet:
    """Unknowns as they could have been pasted."""
    width = min(max(len(one.signals) for one in unknowns), MAX_CELLS_A_LINE - 2) or 1
    rows = [
        [one.name, number_text(one.dilution), *map(_beyond_doubt, one.signals[start : start + width])]
        for one in unknowns
        for start in range(0, len(one.signals), width)
    ]
    headings = ["Name", "Dilution", *(f"Signal {at + 1}" for at in range(width))]
    return PastedSheet(headings).with_rows(rows).in_the_grid()


def _beyond_doubt(signal: float) -> str:
    """12.345 as 12.3450, which cannot be thousands."""
    return re.sub(r"^-?[1-9]\d*\.\d{3}$", r"\g<0>0", number_text(signal))


def _too_many() -> Refusal:
    return bad_unknowns(
        f"A batch holds up to {MAX_UNKNOWNS:,} lines of {_MAX_LINE_LENGTH:,} characters. Split this one."
    )


def _are_headings(cells: list[str], signal: Signal, stand_as_headings: bool) -> bool:
    """Whether a first line is headings. It needs a known word, lest an unknown with a spoilt signal be dropped."""
    first, *rest = cells
    if says.names_samples(first) and len(rest) > 1 and rest == [str(at + 1) for at in range(len(rest))]:
        return True
    if not all(is_label(cell) or is_empty(cell) for cell in cells):
        return False
    own = {says.folded(name) for name in (signal.variable.name, *signal.parts.values())}
    telling = rest if rest and first[-1:].isdigit() else cells  # Sample 1 is a name, not a heading
    return stand_as_headings or any(
        says.is_known(cell) or {says.folded(cell), says.stem(cell)} & own for cell in telling
    )


def _lined_up(rows: list[list[str]]) -> list[list[str]]:
    """Short lines put under the right columns: one without a name, and one whose last cell says that it is a factor."""
    width = max(map(len, rows))
    if any(is_label(row[0]) for row in rows):
        rows = [["", *row] if len(row) < width and _is_no_name(row) else row for row in rows]
    marked = [len(row) > 1 and bool(FOLD.search(row[-1])) for row in rows]
    if any(not mark and row[width - 1 :] not in ([], ["1"]) for mark, row in zip(marked, rows, strict=True)):
        width += 1  # The last column holds a signal, so the factors need one of their own.
    return [with_last_at(row, width) if mark else row for mark, row in zip(marked, rows, strict=True)]


def _is_no_name(row: list[str]) -> bool:
    return is_number(row[0]) and (len(row) == 1 or not row[0].isdecimal())


def with_last_at(cells: Sequence[str], width: int) -> list[str]:
    """The cells padded to this width, with the last one kept at the end."""
    return [*cells[:-1], *[""] * (width - len(cells)), cells[-1]]
