"""What passes between the typing grid and the server: tab-separated text with the names on its first line."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from analyses.models import Dataset

GRID_ROWS = 500
GRID_COLUMNS = 20
TYPED_DATA = "Typed data"


@dataclass(frozen=True)
class Origins:
    """For each row and column of the grid, the number from 1 that it had in the saved data, where that is known."""

    rows: tuple[int | None, ...] = ()
    columns: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class Cells:
    names: Sequence[str]
    rows: Sequence[Sequence[str]]  # each as long as the names
    origins: Origins | None = None  # None from a browser without scripts

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]

    def text(self) -> str:
        return "".join(as_lines([self.names, *self.rows], "\t"))


_ORIGINS = TypeAdapter(Origins)


def fits_in_grid(dataset: Dataset, column_count: int) -> bool:
    return dataset.row_count <= GRID_ROWS and column_count <= GRID_COLUMNS


def as_lines(rows: Iterable[Sequence[str]], separator: str) -> list[str]:
    def line(row: Sequence[str]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerow(row)
        return text.getvalue()

    return list(map(line, rows))


def cells_from(text: str, origins: str = "") -> Cells | None:
    """The grid's cells, or None for what it kept as text. The first row holds names, whatever they look like."""
    if "\t" not in text.partition("\n")[0] or text.count("\n") > GRID_ROWS * GRID_COLUMNS:
        return None
    try:
        lines = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t", strict=True))
    except csv.Error:
        return None
    width = max(map(len, lines))
    if len(lines) > GRID_ROWS + 1 or width > GRID_COLUMNS:
        return None
    names, *rows = ([cell.strip() for cell in line] + [""] * (width - len(line)) for line in lines)
    for place, name in enumerate(names):
        if not name and any(row[place] for row in rows):  # A blank column needs no name.
            names[place] = f"Column {place + 1}"
    try:
        return Cells(names, rows, _ORIGINS.validate_json(origins))
    except ValidationError:
        return Cells(names, rows)
