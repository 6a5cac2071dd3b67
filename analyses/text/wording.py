"""Names and lists as a sentence gives them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MAX_TITLE_LENGTH = 200
_MOST_ROWS_NAMED = 6
_MOST_CHOICES_NAMED = 8
_LONGEST_NAME = 80


def shortened(text: str, limit: int = _LONGEST_NAME) -> str:
    """Cut in the middle, between words where it can be: the questions of a survey begin alike and differ at the end."""
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 3], text[-(limit // 2) :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"


def listed(names: Sequence[str], limit: int | None = None) -> str:
    """`a, b and c`, or past the limit `a, b, c and 7 others`."""
    if limit and len(names) > limit:
        names = [*names[: limit - 1], f"{len(names) - limit + 1:,} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def listed_in_quotes(names: Sequence[str]) -> str:
    return listed([f"“{name}”" for name in names], _MOST_CHOICES_NAMED)


def rows_named(numbers: Sequence[int] | NDArray[np.int64]) -> str:
    """`row 3`, `rows 3 and 7`, or `rows 3, 7, 8, 9, 12 and 40 others`."""
    first = [str(number) for number in numbers[:_MOST_ROWS_NAMED]]
    if len(numbers) > len(first):
        first[-1] = f"{len(numbers) - len(first) + 1:,} others"
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(first)}"
