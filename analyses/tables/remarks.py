"""What the reader tells the user about the rows that it passed over, and about its limits."""

from dataclasses import dataclass, field

import numpy as np

from analyses.tables.table import Limits, UnusedLine
from analyses.text.notices import Note, Refusal, TooLarge

LINES_SHOWN = 20
MOST_UNUSED = 200
_LONGEST_TEXT = 300


@dataclass
class Remarks:
    skipped: list[tuple[str, str]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unused: list[UnusedLine] = field(default_factory=list)
    more_unused: int = 0
    lines: np.ndarray | None = None  # of the rows that were read

    def not_used(self, number: int, text: str, why: str, *, spare: bool = False) -> None:
        """List a line with numbers. With `spare`, half of the list is left for lines that are still to come."""
        if len(self.unused) < (MOST_UNUSED // 2 if spare else MOST_UNUSED):
            self.unused.append(UnusedLine(number, text[:_LONGEST_TEXT], why))
        else:
            self.more_unused += 1

    def skip(self, texts: list[str], why: str, total: int | None = None) -> None:
        shown = texts[:LINES_SHOWN]
        self.skipped += [(text[:_LONGEST_TEXT], why) for text in shown]
        if more := (total or len(texts)) - len(shown):
            self.skipped.append((f"… and {more:,} more", why))

    def note(self, code: str, message: str, *, warning: bool = False, detail: str = "") -> None:
        self.notes.append(Note(code, message, warning, private_detail=detail))


def check_size(limits: Limits, *, rows: int = 0, columns: int = 0) -> None:
    if rows > limits.max_rows:
        message = f"The data has more than {limits.max_rows:,} rows, which is the limit. Send a part or a sample of it."
        raise TooLarge("too_many_rows", message, field="file")
    if columns > limits.max_columns:
        message = f"The data has more than {limits.max_columns:,} columns, which is the limit. Keep those you need."
        raise TooLarge("too_many_columns", message, field="file")


def too_many_cells(limits: Limits) -> TooLarge:
    message = (
        f"The file unfolds to more than this site can hold ({limits.max_cells:,} cells). "
        "Delete any stray cells far from the table, or save just the columns that you need as CSV."
    )
    return TooLarge("too_many_cells", message, field="file")


def no_rows(field: str) -> Refusal:
    message = "No rows of data were found. Put the column names on one line, and each row of numbers on a line below."
    return Refusal("no_rows", message, field=field)
