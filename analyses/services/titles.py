"""Whether a typed title speaks of a column. In doubt it does, since a title that has become false is the worse slip."""

import re

from analyses.model.private.samples import words_of
from analyses.tables.headings import without_unit

_SHORTEST_STEM = 3
_WORD = re.compile(r"[a-z0-9]+|[^a-z0-9 ]+")


def mentions(title: str, column: str) -> bool:
    """Whether the title has any word of the column's name, apart from its unit."""
    name = without_unit(column)
    typed = _WORD.findall(words_of(re.sub(r"['’]s\b", "", title)))
    return any(_are_alike(word, other) for word in _WORD.findall(words_of(name)) for other in typed)


def _are_alike(word: str, other: str) -> bool:
    """As hour and hours are, or temp and temperature. Some scripts have no spaces, so there a word may lie anywhere."""
    short, long = sorted((word, other), key=len)
    if not short.isascii():
        return short in long
    return long.startswith(short) if len(short) >= _SHORTEST_STEM else short == long
