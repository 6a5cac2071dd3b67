"""A sheet's cells, and what its file says about them that the cells do not show."""

import re
from collections import defaultdict
from typing import Any

Rows = list[list[Any]]  # from cell A1, all of one length, with "" for a blank
Place = tuple[int, int]  # row and column, from 0

LAST_DATE = 2_958_465  # 31 December 9999, in a spreadsheet's days

_looks_like_a_value = re.compile(r"\W{0,3}\d[\d .,:/-]*\W{0,2}").fullmatch
_has_digit = re.compile(r"\d").search


class Marks:
    def __init__(self, *, searched: bool = True) -> None:
        self.searched = searched
        self.merges: list[tuple[Place, Place]] = []  # first and last cell
        self.hidden: list[int] = []
        self.valueless: list[Place] = []  # formulas with no result stored
        # The formulas that have a result, where it may be only the 0 of a program that calculates nothing.
        self.unproven: list[Place] = []
        self.serials: dict[Place, float] = {}  # in days, behind the times that were asked about

    def uncalculated(self, rows: Rows) -> tuple[list[Place], list[Place]]:
        """The formulas that surely have no result, and the zeros that may be none, among others that were stored."""
        zeros: dict[int, list[Place]] = defaultdict(list)
        calculated = set()
        for row, column in self.unproven:
            if row < len(rows) and column < len(rows[row]) and rows[row][column] != "":
                if _is_zero(rows[row][column]):
                    zeros[column].append((row, column))
                else:
                    calculated.add(column)
        sure = [place for column in zeros.keys() - calculated for place in zeros[column]]
        return self.valueless + sure, [place for column in zeros.keys() & calculated for place in zeros[column]]


def _is_zero(cell: object) -> bool:
    """However its format shows it."""
    return cell == 0 or str(cell) in ("00:00:00", "0:00:00")


def filled(rows: Rows) -> Rows:
    """The same row objects, less the blank ones, of which a stray cell can make a million."""
    blank = [""] * len(rows[0]) if rows else []
    return [row for row in rows if row != blank]


def is_value(cell: object) -> bool:
    return bool(_looks_like_a_value(cell)) if isinstance(cell, str) else True


def has_figures(row: list[Any]) -> bool:
    return any(not isinstance(cell, str) or _has_digit(cell) for cell in row)


def fill_merges(rows: Rows, merges: list[tuple[Place, Place]]) -> None:
    """A merged cell's value goes to every row and column of its range that has data of its own.

    So a title or a heading over a group stays one cell, and cells merged only to be larger make no more rows.
    """
    if not (merges and rows):
        return
    used = filled(rows)
    in_use = [any(row[column] != "" for row in used) for column in range(len(rows[0]))]
    is_data = [any(_is_datum(cell) for cell in row if cell != "") for row in rows]
    for at, row in enumerate(rows[1:]):
        if is_data[at] and not is_data[at + 1] and len(row) - row.count("") > 1:
            is_data[at] = False  # years or doses over a row of names
            break
        if is_data[at] and is_data[at + 1]:
            break
    for (top, left), (bottom, right) in merges:
        if top < len(rows) and left < len(in_use) and (value := rows[top][left]) != "":
            # Only a value spreads sideways: "Total" or "not tested" across a row is said once.
            is_alone = rows[top].count("") == len(in_use) - 1  # a date as a title
            last = min(right, len(in_use) - 1) if is_value(value) and not is_alone else left
            columns = [column for column in range(left, last + 1) if in_use[column]]
            for at in range(top, min(bottom + 1, len(rows))):
                for column in columns if is_data[at] else ():
                    rows[at][column] = value


def _is_datum(cell: object) -> bool:
    return is_value(cell) or (isinstance(cell, str) and cell[:1].isdigit())


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
