"""Lists as a sentence gives them."""

from collections.abc import Sequence

from analyses.fitting.selection import Positions

_MOST_ROWS_NAMED = 6


def listed(names: Sequence[str], limit: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 7 others`."""
    if len(names) > limit:
        names = [*names[: limit - 1], f"{len(names) - limit + 1:,} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def rows_named(numbers: Sequence[int] | Positions) -> str:
    """`row 3`, `rows 3 and 7`, or `rows 3, 7, 8, 9, 12 and 40 others`."""
    first = [str(number) for number in numbers[:_MOST_ROWS_NAMED]]
    if len(numbers) > len(first):
        first[-1] = f"{len(numbers) - len(first) + 1:,} others"
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(first, len(first))}"
