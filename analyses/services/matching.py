"""Which row and column of a table became which, once it has been edited or read another way."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from analyses.tables.table import Table


@dataclass(frozen=True)
class Match:
    """Old to new. What is absent is gone."""

    columns: Mapping[str, str]
    rows: Mapping[int, int]  # numbered from 1; it need hold only the rows that were left out by hand
    untraced: Collection[int] = ()  # absent rows that may still be there in another form


def equal_pairs(before: Sequence[Hashable], after: Sequence[Hashable], known: Mapping[int, int]) -> dict[int, int]:
    """Pairs old positions with new, from 0: the known ones, and then equal items, with repeats taken in order."""
    pairs, taken = dict(known), set(known.values())
    free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for place, item in enumerate(after):
        if place not in taken:
            free[item].append(place)
    for place, item in enumerate(before):
        if place not in pairs and free.get(item):
            pairs[place] = free[item].popleft()
    return pairs


def with_changed_in_place(pairs: Mapping[int, int], count_before: int, count_after: int) -> dict[int, int]:
    """Where as many items came as went between two paired neighbours, each was changed where it stood."""
    found, taken = dict(pairs), set(pairs.values())
    anchors = [(-1, -1), *sorted(pairs.items()), (count_before, count_after)]
    for (old, new), (next_old, next_new) in pairwise(anchors):
        gone, came = range(old + 1, next_old), range(new + 1, next_new)
        if len(gone) == len(came) and taken.isdisjoint(came):
            found.update(zip(gone, came, strict=True))
            taken.update(came)
    return found


def same_columns(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    pairs = with_changed_in_place(equal_pairs(before, after, {}), len(before), len(after))
    return {before[old]: after[new] for old, new in pairs.items()}


def rows_by_value(
    before: Table, after: Table, columns: Mapping[str, str], *, only_equal: bool = False
) -> dict[int, int]:
    """Pairs old rows with new, from 1, where nothing but their values says which is which."""
    names = [column.info.name for column in before.columns if column.info.name in columns]
    old = list(zip(*(before[name].values.to_pylist() for name in names), strict=True))
    new = list(zip(*(after[columns[name]].values.to_pylist() for name in names), strict=True))
    pairs = equal_pairs(old, new, {})
    if not only_equal:
        pairs = with_changed_in_place(pairs, before.row_count, after.row_count)
    return {was + 1: now + 1 for was, now in pairs.items()}
