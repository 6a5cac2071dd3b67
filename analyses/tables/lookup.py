"""Finding the column that a request names."""

import re
import unicodedata
from collections.abc import Sequence

from analyses.tables.table import Column, ColumnInfo
from analyses.text.notices import Refusal

_NAMES_LISTED = 12


class UnknownColumn(Refusal):
    def __init__(self, message: str, field: str, reference: str) -> None:
        super().__init__("unknown_column", message, field=field)
        self.reference = reference


def find_column(columns: Sequence[ColumnInfo], reference: str, field: str) -> str:
    """The exact name of the column that `reference` means: a name in any case, or `#2` for the second."""
    wanted = reference.strip().casefold()
    for column in columns:
        if column.name.casefold() == wanted:
            return column.name
    if (place := re.fullmatch(r"#([0-9]{1,9})", wanted)) and 1 <= int(place[1]) <= len(columns):
        return columns[int(place[1]) - 1].name
    alike = [
        column.name
        for column in columns
        if _loosely(reference) in map(_loosely, (column.name, f"{column.name} ({column.unit})", *column.aliases))
    ]
    if len(alike) == 1 and not place:
        return alike[0]
    names = ", ".join(f"“{column.name}”" for column in columns[:_NAMES_LISTED])
    more = f" and {len(columns) - _NAMES_LISTED:,} more" if len(columns) > _NAMES_LISTED else ""
    message = f"There is no column “{reference.strip()[:100]}”. Choose from {names}{more}."
    raise UnknownColumn(message, field, reference)


def require_settled(column: Column) -> None:
    if question := column.info.question:
        raise Refusal(question.code, question.message, field=question.field, options=question.options)


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().lstrip("# ").split())
