"""Who is in a class, and which of them a typed name means."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from analyses.text.notices import Denied, Refusal
from analyses.text.searching import folded

MOST_STUDENTS = 2000
LONGEST_NAME = 100
Rows = list[list[str]]


@dataclass(frozen=True)
class Listed:
    name: str
    key: str  # what tells this student from every other
    aliases: frozenset[str]


@dataclass(frozen=True)
class Roster:
    """A class list as it was read. It is stored as JSON, so a new field needs a default."""

    form: Literal["names", "moodle", "canvas"]
    headings: list[str]
    rows: Rows
    name_columns: list[int]  # given name first
    identifier_columns: list[int] = field(default_factory=list)
    items: dict[str, float | None] = field(default_factory=dict)  # the gradebook's own columns, and their points
    separator: str = ","
    has_byte_order_mark: bool = False

    @cached_property
    def students(self) -> list[Listed]:
        """One for each row."""
        spellings = [self._spellings(row) for row in self.rows]
        uses = Counter(key for _, keys in spellings for key in set(keys))
        return [
            Listed(name, next((key for key in keys if uses[key] == 1), ""), frozenset(keys)) for name, keys in spellings
        ]

    def _spellings(self, row: list[str]) -> tuple[str, list[str]]:
        """A student's name, and the key of each way to give it or their number."""
        parts = [row[column].strip() for column in self.name_columns if row[column].strip()]
        identifiers = [row[column] for column in self.identifier_columns]
        name = " ".join(parts) or next(filter(None, identifiers), "")
        turned = parts[::-1] if len(parts) > 1 else name.split(",", 1)[::-1]
        spellings = (*identifiers, name, " ".join(turned), ", ".join(turned), name.replace(",", " "))
        return name, [key for key in map(name_key, spellings) if key]

    def matching(self, typed: str) -> list[Listed]:
        """The students that a typed name could mean. Accents count only where the list has it just as typed."""
        key = name_key(typed)
        return self._by_alias.get(key) or self._by_folded_alias.get(folded(key), [])

    @cached_property
    def _by_alias(self) -> dict[str, list[Listed]]:
        return self._index(str)

    @cached_property
    def _by_folded_alias(self) -> dict[str, list[Listed]]:
        return self._index(folded)

    def _index(self, plainer: Callable[[str], str]) -> dict[str, list[Listed]]:
        index: dict[str, list[Listed]] = {}
        for student in self.students:
            for alias in set(map(plainer, student.aliases)):
                index.setdefault(alias, []).append(student)
        return index

    def find(self, typed: str) -> Listed:
        found = self.matching(typed)
        if not found:
            message = "That is not on the class list. Give your name, number or email as your teacher has it."
            raise Denied(403, "not_on_the_list", message)
        if len(found) > 1:
            raise Refusal("ambiguous_name", "That could be more than one student. Give your number or email.")
        return found[0]


def name_key(name: str) -> str:
    """A name without case, extra spaces, or characters that cannot be seen."""
    letters = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    if not letters.isprintable():
        letters = " ".join("".join(filter(str.isprintable, letters)).split())
    return letters
