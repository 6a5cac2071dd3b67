"""Why a column is not numbers, for a refusal that wanted some."""

from collections.abc import Iterable

from analyses.tables.cells.patterns import Cell, classify, quoted
from analyses.tables.cells.ways import answer
from analyses.tables.table import Column, Kind
from analyses.text.notices import Option

_CELLS_SEARCHED = 200
_COLUMNS_SEARCHED = 100


def why_not_numbers(columns: Iterable[Column]) -> tuple[str, tuple[Option, ...]]:
    """A sentence on the text column that comes nearest to being numbers, with a cell that stopped it, and a way on.

    The sentence is empty if no column is text. It quotes a cell, so it is for whoever sent the data.
    """
    texts = [column for column in columns if column.info.kind is Kind.TEXT][:_COLUMNS_SEARCHED]
    samples = {column.info.name: column.values.drop_null()[:_CELLS_SEARCHED].to_pylist() for column in texts}
    name, cell, has_numbers = nearest_to_numbers(samples)
    if not name:
        return "", ()
    options = (answer(name, "number", f"Read “{name}” as numbers, leaving out the cells that are not"),)
    return stopped_by(name, cell), options if has_numbers else ()


def nearest_to_numbers(samples: dict[str, list[str]]) -> tuple[str, str, bool]:
    """Of columns' cells by name: a name, a cell of it that is no number, and whether any other cell is one."""
    filled = {name: cells for name, cells in samples.items() if cells}
    if not filled:
        return "", "", False
    name = max(reversed(filled), key=lambda name: sum(map(_likeness, filled[name])) / len(filled[name]))
    words = [cell for cell in filled[name] if classify(cell) not in (Cell.NUMBER, Cell.MISSING)]
    has_numbers = any(classify(cell) in (Cell.NUMBER, Cell.MEASURE) for cell in filled[name])
    return name, (words or filled[name])[0], has_numbers


def stopped_by(name: str, cell: str) -> str:
    return f"Column “{name}” is read as text, because of cells such as {quoted(cell)}."


def _likeness(cell: str) -> float:
    return sum(map(str.isdecimal, cell[:40])) / max(1, len(cell[:40]))
