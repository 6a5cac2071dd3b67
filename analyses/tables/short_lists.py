"""A short list in which every line counts, read into cells that stay as they were typed.

Unlike a table it may have one value a line, lines of different lengths, and a sample called Total or 007.
"""

import re
from collections.abc import Sequence

import pyarrow as pa

from analyses.tables.cells.columns import RawColumn, type_columns
from analyses.tables.cells.patterns import RULE, Cell, classify
from analyses.tables.formats.text import plain_lines
from analyses.tables.layout.rows import Row, split_rows
from analyses.tables.layout.separators import list_separator
from analyses.tables.table import ColumnInfo, Kind, ReadOptions

# Spaces that do not part two cells: "Sample 3", "Rep 2", "dilution factor".
_INNER_SPACE = re.compile(
    r"\b(sample|unknown|probe|well|vial|tube|qc) (?=[1-9]\d*[ ,]+[-−\d.]|name\b|id\b)"
    r"|\b(rep|replicate|dilution) (?=\d|f)",
    re.IGNORECASE,
)
_HELD = "\0"
looks_measured = re.compile(r"^[<>≤≥]|\d[.,]\d").search  # of a cell that is no number, such as <0.01


def is_number(cell: str) -> bool:
    return classify(cell) in (Cell.NUMBER, Cell.MEASURE)


def is_empty(cell: str) -> bool:
    return classify(cell) in (Cell.BLANK, Cell.MISSING)


def is_label(cell: str) -> bool:
    return not (is_empty(cell) or is_number(cell) or looks_measured(cell))


def list_rows(text: str) -> tuple[list[Row], str]:
    """The lines that hold anything, and the separator."""
    lines = plain_lines(text.replace(_HELD, "").encode(errors="replace")).decode().split("\n")
    lines = ["" if re.fullmatch(RULE, line.strip()) else line for line in lines]
    held = [_INNER_SPACE.sub(rf"\1\2{_HELD}", line) for line in lines]
    separator = list_separator(held)
    if separator == " ":
        rows = [Row(_with_label_joined(line.split()), line=at) for at, line in enumerate(held)]
    else:
        rows = split_rows([line.strip("| ") for line in lines], separator)
    return [row for row in rows if row.filled], separator


def _with_label_joined(words: list[str]) -> list[str]:
    """Between spaces, the words before a line's first number are one cell."""
    cells = [word.replace(_HELD, " ") for word in words]
    end = next((at for at, cell in enumerate(cells) if not is_label(cell)), 0)
    return [" ".join(cells[:end]).removesuffix(":"), *cells[end:]] if end else cells


def list_numbers(
    name: str, cells: Sequence[str], separator: str, *, decimal: str | None = None, beside: Sequence[str] = ()
) -> tuple[dict[str, float], ColumnInfo]:
    """The value of each cell that has one, and their description, with any question that the cells `beside` leave."""
    distinct, others = ([cell for cell in dict.fromkeys(group) if is_number(cell)] for group in (cells, beside))
    if not distinct:
        return {}, ColumnInfo(name, Kind.NUMBER)
    options = ReadOptions(decimal=decimal, separator="comma" if separator == "," else None, read_as=(f"{name}=number",))
    columns = [RawColumn(each, pa.array(group)) for each, group in ((name, distinct), ("beside", others)) if group]
    column = type_columns(columns, options, native=False)[0][0]
    values = column.values.to_pylist() if column.info.kind is Kind.NUMBER else []
    known = {cell: value for cell, value in zip(distinct, values, strict=False) if value is not None}
    return known, column.info
