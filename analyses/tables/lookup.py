"""Finding the column that a request names."""

import re
import unicodedata
from collections.abc import Sequence

from analyses.tables.headings import without_unit
from analyses.tables.table import Column, ColumnInfo, Question
from analyses.text.notices import Refusal

_NAMES_LISTED = 12
_is_place = re.compile(r"#([0-9]{1,9})").fullmatch


class UnknownColumn(Refusal):
    def __init__(self, message: str, field: str, reference: str) -> None:
        super().__init__("unknown_column", message, field=field)
        self.reference = reference


def find_column(columns: Sequence[ColumnInfo], reference: str, field: str) -> str:
    """The exact name of the column that `reference` means: by its name, or `#2` for the second."""
    if name := column_named(columns, reference):
        return name
    if (place := _is_place(reference.strip())) and 1 <= int(place[1]) <= len(columns):
        return columns[int(place[1]) - 1].name
    names = ", ".join(f"“{column.name}”" for column in columns[:_NAMES_LISTED])
    more = f" and {len(columns) - _NAMES_LISTED:,} more" if len(columns) > _NAMES_LISTED else ""
    message = f"There is no column “{reference.strip()[:100]}”. Choose from {names}{more}."
    raise UnknownColumn(message, field, reference)


def column_named(columns: Sequence[ColumnInfo], reference: str) -> str | None:
    """The column of this name; failing that, the only one that differs in case, or else in spacing or unit."""
    wanted = reference.strip()
    alike = [column.name for column in columns if column.name.casefold() == wanted.casefold()]
    if wanted in alike:
        return wanted
    if not (alike or _is_place(wanted)):
        alike = [
            column.name
            for column in columns
            if _loosely(wanted) in map(_loosely, (column.name, f"{column.name} ({column.unit})", *column.aliases))
        ]
    return alike[0] if len(alike) == 1 else None


def counterpart(columns: Sequence[ColumnInfo], name: str) -> str | None:
    """The column that stands for another file's. Beside `T (K)`, t does not stand for T."""
    found = column_named(columns, name)
    if found is None or found == name:
        return found
    rivals = (each.name for each in columns if each.name != found)
    symbol = without_unit(name)
    return None if symbol != without_unit(found) and symbol in map(without_unit, rivals) else found


def require_settled(column: Column) -> None:
    require_answered(column.info.question)


def require_answered(question: Question | None) -> None:
    if question:
        raise Refusal(question.code, question.message, field=question.field, options=question.options)


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().lstrip("# ").split())
