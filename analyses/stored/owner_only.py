"""The JSON of a dataset's outline and of a result's details, which only their owner sees.

These have no version, so all that may change is to add a field with a default. Release 0.1.0 wrote the same shapes,
without some of the fields.
"""

from dataclasses import dataclass

from analyses.stored.format_2 import NoteRecord, OptionRecord


@dataclass
class ReadOptionsRecord:
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    totals: str | None = None
    keep_line: tuple[int, ...] = ()
    skip_line: tuple[int, ...] = ()
    hidden: str | None = None
    read_as: tuple[str, ...] = ()


@dataclass
class UnusedLineRecord:
    number: int
    text: str
    why: str


@dataclass
class ReadingRecord:
    format: str
    options: ReadOptionsRecord
    sheets: tuple[str, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()
    notes: tuple[NoteRecord, ...] = ()
    unused: tuple[UnusedLineRecord, ...] = ()
    more_unused: int = 0


@dataclass
class QuestionRecord:
    code: str
    field: str
    message: str
    options: tuple[OptionRecord, ...]


@dataclass
class ColumnRecord:
    name: str
    kind: str
    unit: str | None = None
    notes: tuple[NoteRecord, ...] = ()
    question: QuestionRecord | None = None
    aliases: tuple[str, ...] = ()
    has_uncertainty: bool = False


@dataclass
class OutlineRecord:
    reading: ReadingRecord
    overrides: ReadOptionsRecord
    columns: tuple[ColumnRecord, ...]


@dataclass
class OwnerDetailsRecord:
    guessed: bool = False
    may_be_reversed: bool = False
    correlations: tuple[tuple[str, float | None], ...] = ()
    unread_cells: tuple[tuple[int, str], ...] = ()
    notes: tuple[NoteRecord, ...] = ()
