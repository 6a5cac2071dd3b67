"""Summary rows that stand together, such as a mean over an SD, and the chance of them all."""

import math

from analyses.tables.layout.summaries.candidates import TALLEST_BLOCK
from analyses.tables.layout.summaries.figures import Agreement, Cover, Figures, Statistic
from analyses.tables.layout.summaries.standing import Standing, Standings

_OPENING = tuple(Statistic)[:6]  # The others are looked for only under their label or in company.
# The chance that a row like the rest must be under to join a block. After a label, it more likely starts a new group.
_TO_JOIN, _TO_JOIN_AFTER_A_LABEL = 0.05, 1e-4

Block = dict[int, Agreement | None]  # by row; None for one with only a label to show it


def block_at(figures: Figures, rows: Standings, start: int, cover: Cover, tallest: int = TALLEST_BLOCK) -> Block:
    """The rows from `start` on that are each another statistic of the cover."""
    block: Block = {}
    above = range(max(0, start - cover.size), start)
    for row in range(start, min(rows.size, start + tallest)):
        label, used = rows.label(row), {match.statistic for match in block.values() if match}
        unlabelled = tuple(Statistic) if block else _OPENING
        wanted = label.statistics if label else unlabelled
        match = figures.match(row, cover, (statistic for statistic in wanted if statistic not in used))
        if match and block and not label and rows.standing(row, above) is Standing.LIKE_THE_REST:
            is_labelled = start in rows.words or (rows.has_labels and start not in rows.starts)
            enough = _TO_JOIN_AFTER_A_LABEL if is_labelled or rows.lacks_its_label(start) else _TO_JOIN
            match = match if match.chance < enough else None
        if not match and not (block and rows.is_aside(row, start)):
            break
        block[row] = match
    return block


def matched(block: Block) -> int:
    """How many of its rows are shown by their figures."""
    return len([match for match in block.values() if match])


def is_sum(block: Block) -> bool:
    first = block[min(block)]
    return first is not None and first.statistic is Statistic.SUM


def chance_of(block: Block) -> float:
    """The chance of all the rows. Each after the first had all the other statistics to meet."""
    chances = [match.chance for match in block.values() if match]
    return chances[0] * math.prod(min(1, (len(Statistic) - 1) * chance) for chance in chances[1:])
