"""What the child process is asked to do, and how it says that it cannot."""

from typing import Any, NamedTuple

UNCALCULATED = "uncalculated formula"  # stands in the cell of one

Facts = dict[str, Any]


class Job(NamedTuple):
    format: str
    max_rows: int
    max_columns: int
    max_cells: int
    max_output: int
    memory: int
    seconds: int
    sheet: str | None = None
    encoding: str | None = None
    sought: str | None = None  # a column's name: say which sheets have it, and read none
    compact_date: str = ""  # the pattern of digits that the reader takes for a date
    date_name: str = ""  # and of a heading that says they are one

    def check_cells(self, cells: int) -> None:
        if cells > self.max_cells:
            raise Stop(problem="size", cells=cells)

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.max_rows or columns > self.max_columns:
            raise Stop(problem="shape", rows=rows, columns=columns)
        self.check_cells(rows * columns)


class Stop(Exception):
    """Carries the facts that say why there is no table."""

    def __init__(self, **facts: Any) -> None:
        self.facts = facts
