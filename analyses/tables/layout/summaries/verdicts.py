"""Whether the evidence is enough for rows to go, to be asked about, or only to be pointed out."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from analyses.tables.layout.summaries.blocks import Block, chance_of
from analyses.tables.layout.summaries.figures import Cover, Figures, Statistic
from analyses.tables.layout.summaries.labels import Hint, ends_an_order
from analyses.tables.layout.summaries.standing import Standing, Standings

OF_ONE_ROW = (Statistic.MEDIAN, Statistic.LEAST, Statistic.GREATEST)  # They may be a row of data's own figures.
_USUAL_AT_THE_FOOT = (Statistic.MEAN, Statistic.SD, Statistic.MEDIAN)
# A row goes if the chance of its figures is under the first number, and is asked about if it is under the second.
_CHANCES = {Standing.SET_OFF: (0.1, 0.15), Standing.OWN_LABEL: (0.01, 0.03), Standing.LIKE_THE_REST: (1e-5, 0.015)}
_NO_EVIDENCE = 0.5  # Most rows of data would match as well.
_CHANCES_OF_GROUPS = (1e-3, 0.01)  # of all their summaries together


class Certainty(Enum):
    PROVEN = auto()
    DOUBTFUL = auto()
    SUSPECT = auto()


@dataclass
class Summaries:
    """Rows, counted from 0, each with the reason."""

    proven: dict[int, str] = field(default_factory=dict)
    doubtful: dict[int, str] = field(default_factory=dict)
    suspect: dict[int, str] = field(default_factory=dict)  # kept, and pointed out

    def add(self, block: Block, verdict: Certainty, where: str) -> None:
        lists = {Certainty.PROVEN: self.proven, Certainty.DOUBTFUL: self.doubtful, Certainty.SUSPECT: self.suspect}
        for row, match in block.items():
            lists[verdict][row] = f"the {match.statistic} of the rows {where}" if match else "among summary rows"

    def renumbered(self, numbers: np.ndarray) -> "Summaries":
        def moved(reasons: dict[int, str]) -> dict[int, str]:
            return {int(numbers[row]): why for row, why in reasons.items()}

        return Summaries(moved(self.proven), moved(self.doubtful), moved(self.suspect))


def on_groups(chance: float) -> Certainty | None:
    return _by_limits(chance, *_CHANCES_OF_GROUPS)


def on_block(
    figures: Figures, rows: Standings, block: Block, covered: range | np.ndarray, where: str
) -> Certainty | None:
    """The verdict on rows that match those `covered`, which lie "above", "below" or "around it". None for data."""
    start = min(block)
    standing = rows.standing(start, covered)
    if label := rows.label(start):
        return _on_labelled(rows, block, len(covered), standing, label.hint)
    if len(covered) < 3 and standing is not Standing.SET_OFF:
        return None
    matches, chance = [match for match in block.values() if match], chance_of(block)
    to_go, to_ask = _CHANCES[standing]
    # The more rows might have matched, the likelier it is that one did.
    alone_lacks_a_label = standing is Standing.SET_OFF and rows.lacks_its_label(start)
    if where == "above" and not rows.ends_a_part(max(block)) and not alone_lacks_a_label:
        chance *= len(covered)
    elif where == "around it":
        chance *= 10
    first = matches[0]
    if {match.statistic for match in matches} == {Statistic.LEAST, Statistic.GREATEST}:
        to_ask = 0.3 if standing is Standing.OWN_LABEL else to_ask
    elif len(matches) == 1 and first.statistic in OF_ONE_ROW and not first.finer:
        # Rows of data often repeat an extreme, and in a lone column a median too.
        of_a_median = 3 if len(figures.columns) > 1 else 100
        chance *= of_a_median if first.statistic is Statistic.MEDIAN else 1000
    if not any(match.statistic is Statistic.SUM or match.finer for match in matches):
        # A row near the middle of its table is far more usual than one beyond it.
        chance *= 100 if standing is Standing.LIKE_THE_REST else 1
        to_go /= 10
        to_ask /= 30 if where == "below" else 1
    return _by_limits(chance, to_go, to_ask)


def on_last_rows(figures: Figures, rows: Standings, block: Block, cover: Cover) -> tuple[Block, Certainty] | None:
    """The verdict on last rows with a mean, SD or median in every column.

    They are asked about if something else singles them out too. One more name is only pointed out, since among
    one-digit figures the last row of data matches as well in one table of twelve.
    """
    row = min(block)
    above = range(max(0, row - cover.size), row)
    if max(block) < rows.size - 1 or cover.size < 3 or any(map(rows.label, block)):
        return None
    match = figures.match(row, cover, _USUAL_AT_THE_FOOT)
    if not match or match.columns < 2:
        return None
    has_own_label = rows.standing(row, above) is not Standing.LIKE_THE_REST
    has_odd_figures = match.finer or any(ends_an_order(column[above.start : row + 1]) for column in figures.columns)
    if match.chance < _NO_EVIDENCE and (rows.is_odd_one_out(row, above) or (has_own_label and has_odd_figures)):
        return block | {row: match}, Certainty.DOUBTFUL
    return (block | {row: match}, Certainty.SUSPECT) if has_own_label else None


def _on_labelled(rows: Standings, block: Block, covered: int, standing: Standing, hint: Hint) -> Certainty | None:
    """A label leaves little to prove, unless it is as often a name, as Max is."""
    may_be_a_name = hint is Hint.SHORT
    labelled = [row for row, match in block.items() if match and rows.label(row)]
    enough = 0.1 if may_be_a_name and standing is not Standing.SET_OFF else 0.5
    if len(labelled) > 1 or chance_of(block) < enough or (covered == 1 and not may_be_a_name):
        return Certainty.PROVEN
    ends_the_table = covered > 3 and rows.size - min(block) < 3
    return Certainty.DOUBTFUL if ends_the_table or not may_be_a_name else None


def _by_limits(chance: float, to_go: float, to_ask: float) -> Certainty | None:
    if chance < to_go:
        return Certainty.PROVEN
    return Certainty.DOUBTFUL if chance < to_ask else None
