"""Summaries under any label that recur down a table, one for each group of rows."""

import math
from itertools import islice, takewhile

from analyses.tables.layout.summaries.blocks import Block, block_at, chance_of, is_sum
from analyses.tables.layout.summaries.candidates import group_ends, group_heads
from analyses.tables.layout.summaries.figures import Cover, Figures, Statistic
from analyses.tables.layout.summaries.standing import Standing, Standings

_MOST_GROUPS = 300
_SEARCHED_FOR = 3  # The first row that happens to be a mean comes sooner than its chance suggests.


def summed_up_groups(figures: Figures, rows: Standings) -> tuple[list[Block], float]:
    """Rows under any label, such as Q1, that each sum up the rows since the last; and the chance of them all."""
    blocks: list[Block] = []
    start, longest, chance, last = 0, 0, 1.0, None
    while len(blocks) < _MOST_GROUPS and (block := _next_summary(figures, rows, start, last)):
        row = min(block)
        chance *= _chance_of_ending(rows, range(start, row), block, last)
        blocks.append(block)
        start, longest, last = max(block) + 1, max(longest, row - start), row
    if len(blocks) == 1:
        if start == rows.size:
            return [], 1  # It is judged as any last row is.
        # A lone subtotal may be any row. It is believed if the next row drops back to the size of its parts.
        falls_back = (figures.values[:, start] < figures.values[:, min(blocks[0])]).all()
        chance *= 0.03 if falls_back and longest > 2 and chance < 0.09 else 10
    reaches_the_foot = rows.size - start <= longest + 1 or len(blocks) == _MOST_GROUPS
    return (blocks, chance) if reaches_the_foot else ([], 1)


def headed_groups(figures: Figures, rows: Standings) -> tuple[list[Block], float]:
    """Sums that stand over their rows, perhaps under one of them all; and the chance of them all."""
    heads = group_heads(figures, 0)
    if len(heads) < 2:
        heads = group_heads(figures, 1)
    blocks: list[Block] = []
    for row, under in islice(heads.items(), _MOST_GROUPS):
        cover = Cover(figures.values[:, under])
        if match := figures.match(row, cover, [Statistic.SUM]):
            blocks.append({row: match})
    return (blocks, 10 * math.prod(map(chance_of, blocks))) if len(blocks) > 1 else ([], 1)


def _chance_of_ending(rows: Standings, group: range, block: Block, last: int | None) -> float:
    """The chance that this block would close the group by accident.

    It is over 1 where some row was bound to match, so that weak matches do not add up to a proof.
    """
    row, chance = group.stop, chance_of(block)
    if last is None or not rows.is_named_like(row, last, group):
        chance *= len(group) * (1 if is_sum(block) else _SEARCHED_FOR)
    if rows.breaks_a_series(row, group):
        return min(chance / 10, 0.03) if is_sum(block) else chance / 10
    return min(chance, 0.09) if is_sum(block) else chance


def _next_summary(figures: Figures, rows: Standings, start: int, last: int | None) -> Block | None:
    """The block that closes the group that begins at `start`. `last` is the row of the summary before it."""
    ends = group_ends(figures, start)
    for row in sorted(ends, key=lambda row: not rows.name_comes_again(row))[:3]:
        if rows.standing(row, range(start, row)) is not Standing.LIKE_THE_REST:
            block = block_at(figures, rows, row, Cover(figures.values[:, start:row]))
            if is_named_alike := rows.is_named_like(row, last, range(start, row)):
                block = {at: block[at] for at in takewhile(rows.name_comes_again, block)}
            if block and (is_sum(block) or is_named_alike or chance_of(block) < 0.05):
                return block
    return None
