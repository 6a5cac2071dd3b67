"""Rows that sum up other rows. The figures are the evidence; a row's label and place only say how much is needed."""

import math
from bisect import insort
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

import numpy as np

from analyses.tables.cells.columns import RawColumn
from analyses.tables.layout.candidates import TALLEST_BLOCK, at_the_ends, group_ends, group_heads, sum_of_all_others
from analyses.tables.layout.figures import FLOAT_ERROR, Agreement, Cover, Figures, Statistic
from analyses.tables.layout.labels import Hint, Label
from analyses.tables.layout.standing import Standing, Standings
from analyses.tables.table import Column, Kind

_NUMBER_COLUMNS = 30
_SMALL_TABLE = 5_000
_LEVELS = 6
_MOST_JUDGED = 300
_SEARCHED_FOR = 3  # The first row that happens to be a mean comes sooner than its chance suggests.
_OPENING = tuple(Statistic)[:6]  # The others are looked for only under their label or in company.
_OF_ONE_ROW = (Statistic.MEDIAN, Statistic.LEAST, Statistic.GREATEST)
# A row goes if the chance of its figures is under the first number, and is asked about if it is under the second.
_CHANCES = {Standing.SET_OFF: (0.1, 0.15), Standing.OWN_LABEL: (0.01, 0.03), Standing.LIKE_THE_REST: (1e-5, 0.015)}
_USUAL_AT_THE_FOOT = (Statistic.MEAN, Statistic.SD, Statistic.MEDIAN)
_DOES_NOT_ADD_UP = "labelled like a summary, but its figures do not add up"
_CHANCES_OF_GROUPS = (1e-3, 0.01)  # of all their summaries together

Block = dict[int, Agreement | None]  # summary rows that stand together; None for one with only a label to show it


@dataclass
class Summaries:
    """Rows, counted from 0."""

    proven: dict[int, str] = field(default_factory=dict)  # with the reason
    doubtful: dict[int, str] = field(default_factory=dict)
    suspect: dict[int, str] = field(default_factory=dict)  # kept, and pointed out

    def renumbered(self, numbers: np.ndarray) -> "Summaries":
        def moved(reasons: dict[int, str]) -> dict[int, str]:
            return {int(numbers[row]): why for row, why in reasons.items()}

        return Summaries(moved(self.proven), moved(self.doubtful), moved(self.suspect))


def find_summaries(
    columns: Sequence[Column], raw: Sequence[RawColumn], starts: np.ndarray, beside: np.ndarray, *, native: bool
) -> Summaries:
    """`starts` are the rows under a gap or a header, and `beside` those that are summaries in a table alongside."""
    if _starts_with_row_numbers(columns):
        columns, raw = columns[1:], raw[1:]
    places = [at for at, column in enumerate(columns) if column.info.kind is Kind.NUMBER][:_NUMBER_COLUMNS]
    if not places or len(columns[0].values) < 3:
        return Summaries()
    figures = Figures([columns[at].values for at in places], [raw[at].cells for at in places], native=native)
    with np.errstate(all="ignore"):
        return _Search(figures, Standings(columns, raw, starts, beside)).run()


def _starts_with_row_numbers(columns: Sequence[Column]) -> bool:
    """Before the rows' names. They may have been filled down past the data, and then say nothing."""
    if len(columns) < 4 or (columns[0].info.kind, columns[1].info.kind) != (Kind.NUMBER, Kind.TEXT):
        return False
    return bool((np.diff(columns[0].values.to_numpy(zero_copy_only=False)) == 1).all())


class _Search:
    def __init__(self, figures: Figures, rows: Standings) -> None:
        self.figures, self.rows, self.size = figures, rows, rows.size
        self.small = self.size <= _SMALL_TABLE
        self.by_any_label = self.small and rows.has_labels  # whether summaries are looked for in mid-table too
        self.largest = sum_of_all_others(figures) if self.by_any_label else None

    def run(self) -> Summaries:
        self._scan()
        # A label that comes many times is a category, such as a rating, unless it mostly adds up.
        judged = Counter(self.rows.words[row] for row in self.judged if row in self.rows.words)
        proven = Counter(self.rows.words.get(row) for row in self.found.proven)
        if categories := {word for word, times in judged.items() if times > 1 and 2 * proven[word] <= times}:
            self.rows.take_for_categories(categories)
            self._scan()
        self._judge_by_label()
        return self.found

    def _scan(self) -> None:
        self.found, self.judged = Summaries(), set[int]()
        self.gone = np.zeros(self.size, bool)
        self.edges = [0]  # where groups of rows start
        if self.by_any_label and len(self.rows.words) < 3:
            self._judge_groups(self._summed_up_groups(), "above")
            self._judge_groups(self._headed_groups(), "below")
        for row in sorted(self._candidates()):
            if row >= 0 and not self.gone[row]:
                self._judge(row)
        self.judged.update(self.found.proven)

    def _candidates(self) -> set[int]:
        marked = self.rows.marked()
        most = _MOST_JUDGED // (3 if self.small else 10)
        rows = {*marked[:most], *marked[-TALLEST_BLOCK:]}
        first, foot = at_the_ends(self.figures, rounding=0.005 if self.small else FLOAT_ERROR)
        if first:
            rows.add(0)
        for row, is_near in foot.items():
            if self.small or is_near or self.rows.standing(row) is not Standing.LIKE_THE_REST:
                rows.add(row)
        if self.small:
            rows.update(start - back for start in self.rows.starts[: most // 10].tolist() for back in (1, 2, 3))
        if self.by_any_label:
            rows.update(range(max(2, self.size - 2), self.size))
        return rows if self.largest is None else rows | {self.largest}

    def _judge_groups(self, groups: tuple[list[Block], float], where: str) -> None:
        blocks, chance = groups
        to_go, to_ask = _CHANCES_OF_GROUPS
        for block in blocks if chance < to_ask else ():
            self._record(block, self.found.proven if chance < to_go else self.found.doubtful, where)

    def _summed_up_groups(self) -> tuple[list[Block], float]:
        """Rows under any label, such as Q1, that each sum up the rows since the last; and the chance of them all."""
        blocks: list[Block] = []
        start, longest, chance, last = 0, 0, 1.0, None
        while len(blocks) < _MOST_JUDGED and (block := self._next_summary(start, last)):
            row = min(block)
            chance *= self._chance_of_ending(range(start, row), block, last)
            blocks.append(block)
            start, longest, last = max(block) + 1, max(longest, row - start), row
        if len(blocks) == 1:
            if start == self.size:
                return [], 1  # It is judged as any last row is.
            falls_back = (self.figures.values[:, start] < self.figures.values[:, min(blocks[0])]).all()
            chance *= 0.03 if falls_back and longest > 2 and chance < 0.09 else 10
        reaches_the_foot = self.size - start <= longest + 1 or len(blocks) == _MOST_JUDGED
        return (blocks, chance) if reaches_the_foot else ([], 1)

    def _chance_of_ending(self, group: range, block: Block, last: int | None) -> float:
        """Over 1 where some row was bound to match, so that weak matches do not add up to a proof."""
        row, chance = group.stop, _together(block)
        if last is None or not self.rows.is_named_like(row, last, group):
            chance *= len(group) * (1 if _is_sum(block) else _SEARCHED_FOR)
        if self.rows.breaks_a_series(row, group):
            return min(chance / 10, 0.03) if _is_sum(block) else chance / 10
        return min(chance, 0.09) if _is_sum(block) else chance

    def _next_summary(self, start: int, last: int | None) -> Block | None:
        ends = group_ends(self.figures, start)
        for row in sorted(ends, key=lambda row: not self.rows.name_comes_again(row))[:3]:
            if self.rows.standing(row, range(start, row)) is not Standing.LIKE_THE_REST:
                block = self._block(row, Cover(self.figures.values[:, start:row]))
                if is_named_alike := self.rows.is_named_like(row, last, range(start, row)):
                    block = {at: block[at] for at in takewhile(self.rows.name_comes_again, block)}
                if block and (_is_sum(block) or is_named_alike or _together(block) < 0.05):
                    return block
        return None

    def _headed_groups(self) -> tuple[list[Block], float]:
        """The same for sums that stand over their rows, perhaps under one of them all."""
        heads = group_heads(self.figures, 0)
        if len(heads) < 2:
            heads = group_heads(self.figures, 1)
        blocks: list[Block] = []
        for row, under in islice(heads.items(), _MOST_JUDGED):
            cover = Cover(self.figures.values[:, under])
            if match := self.figures.match(row, cover, [Statistic.SUM]):
                blocks.append({row: match})
        return (blocks, 10 * math.prod(map(_together, blocks))) if len(blocks) > 1 else ([], 1)

    def _judge(self, row: int) -> None:
        self.judged.add(row)
        for covered, where in self._covers(row):
            cover = Cover(self.figures.values[:, covered])
            block = self._block(row, cover, tallest=TALLEST_BLOCK if where == "above" else 1)
            if not block or (len(block) > 1 and self._is_last_of_the_data(row, block, covered)):
                continue
            if (verdict := self._verdict(block, covered, where)) is not None:
                self._record(block, verdict, where)
                if verdict is self.found.proven:
                    self._doubt_what_follows(block)
                    return
            elif where == "above" and max(block) == self.size - 1:
                self._doubt_the_foot(row, block, cover)

    def _record(self, block: Block, verdict: dict[int, str], where: str) -> None:
        for row, match in block.items():
            verdict[row] = f"the {match.statistic} of the rows {where}" if match else "among summary rows"
        if verdict is self.found.proven:
            self.gone[list(block)] = True
            insort(self.edges, max(block) + 1)

    def _is_last_of_the_data(self, row: int, block: Block, covered: np.ndarray | slice) -> bool:
        """A row that happens to be the median, say, must not borrow the evidence of the summaries under it."""
        first, values = block[row], self.figures.values
        if not first or first.finer or first.statistic is Statistic.SUM or self.rows.label(row):
            return False
        later = self._block(row + 1, Cover(np.column_stack([values[:, covered], values[:, row]])))
        telling = any(m and (m.statistic not in _OF_ONE_ROW or self.rows.label(at)) for at, m in later.items())
        return telling and sum(map(bool, later.values())) >= sum(map(bool, block.values())) - 1

    def _covers(self, row: int) -> Iterator[tuple[np.ndarray | slice, str]]:
        """What the row may stand for: its group, some groups or all above it, or the rows that it heads."""
        starts = self.rows.starts
        edges = sorted({*self.edges[-_LEVELS:], *starts[: np.searchsorted(starts, row)][-2:].tolist()} - {row})
        named = row in self.rows.words
        spans = [(edge, row) for edge in edges[::-1][: _LEVELS if named and self.small else 2] if edge < row]
        if self.small or row >= self.size - TALLEST_BLOCK:
            spans.append((0, row))
        if row == 0 or named:
            spans.append((row + 1, self.rows.next_like(row)))
        if row == 0:
            spans.append((1, self.size))
        fewest = 1 if named else 2 if len(self.edges) > 1 or row < 3 else 3
        for start, stop in dict.fromkeys(spans):
            gone, named_too = self.gone[start:stop], self.rows.named[start:stop]
            for left_out in (gone | named_too, gone) if (named_too & ~gone).any() else (gone,):
                if len(left_out) - np.count_nonzero(left_out) >= fewest:
                    covered = start + np.flatnonzero(~left_out) if left_out.any() else slice(start, stop)
                    yield covered, "above" if stop == row else "below"
        if row == self.largest and 0 < row < self.size - 1:
            yield np.setdiff1d(np.flatnonzero(~self.gone), [row]), "around it"

    def _block(self, start: int, cover: Cover, tallest: int = TALLEST_BLOCK) -> Block:
        block: Block = {}
        for row in range(start, min(self.size, start + tallest)):
            label, used = self.rows.label(row), {match.statistic for match in block.values() if match}
            wanted = label.statistics if label else tuple(Statistic) if block else _OPENING
            match = self.figures.match(row, cover, (one for one in wanted if one not in used))
            above = range(max(0, start - cover.size), start)
            if match and block and not label and self.rows.standing(row, above) is Standing.LIKE_THE_REST:
                # Under a summary that has a label of its own, an ordinary row starts the next group.
                under_a_label = self.rows.lacks_its_label(start) or (
                    self.rows.has_labels and start not in self.rows.starts
                )
                match = match if match.chance < (1e-4 if under_a_label or start in self.rows.words else 0.05) else None
            if not match and not (block and self.rows.is_aside(row, start)):
                break
            block[row] = match
        return block

    def _verdict(self, block: Block, covered: np.ndarray | slice, where: str) -> dict[int, str] | None:
        matches = {row: match for row, match in block.items() if match}
        rows = range(self.size)[covered] if isinstance(covered, slice) else covered
        hints = [label.hint for row in matches if (label := self.rows.label(row))]
        start = min(matches)
        standing, chance = self.rows.standing(start, rows), _together(block)
        if self.rows.label(start):
            hint = hints[0]
            enough = 0.1 if hint is Hint.SHORT and standing is not Standing.SET_OFF else 0.5
            if len(hints) > 1 or chance < enough or (len(rows) == 1 and hint is not Hint.SHORT):
                return self.found.proven
            return self.found.doubtful if hint is not Hint.SHORT or len(rows) > 3 > self.size - start else None
        if len(rows) < 3 and standing is not Standing.SET_OFF:
            return None
        return self._by_chance(block, len(rows), standing, where)

    def _by_chance(self, block: Block, covered: int, standing: Standing, where: str) -> dict[int, str] | None:
        """The verdict on rows whose labels say nothing."""
        matches = {row: match for row, match in block.items() if match}
        (start, first), chance = next(iter(matches.items())), _together(block)
        if where == "above" and not self.rows.ends_a_part(max(block)) and not self.rows.lacks_its_label(start):
            chance *= covered
        elif where == "around it":
            chance *= 10
        to_go, to_ask = _CHANCES[standing]
        if {match.statistic for match in matches.values()} == {Statistic.LEAST, Statistic.GREATEST}:
            to_ask = 0.3 if standing is Standing.OWN_LABEL else to_ask
        elif len(matches) == 1 and first.statistic in _OF_ONE_ROW and not first.finer:
            chance *= 1000 if first.statistic is not Statistic.MEDIAN else 3 if len(self.figures.columns) > 1 else 100
        if not any(match.statistic is Statistic.SUM or match.finer for match in matches.values()):
            # A row near the middle of its table is far more usual than one beyond it.
            chance *= 100 if standing is Standing.LIKE_THE_REST else 1
            to_go /= 10
            to_ask /= 30 if where == "below" else 1
        return self.found.proven if chance < to_go else self.found.doubtful if chance < to_ask else None

    def _doubt_the_foot(self, row: int, block: Block, cover: Cover) -> None:
        """Last rows with a label of their own, and a mean, SD or median in every column, never pass in silence.

        A label that ends a series is asked about. One more name is only pointed out, since among one-digit figures
        the last row of data matches as well in one table of eight.
        """
        above = range(max(0, row - cover.size), row)
        if cover.size < 3 or any(map(self.rows.label, block)):
            return
        match = self.figures.match(row, cover, _USUAL_AT_THE_FOOT)
        if match and match.columns > 1 and self.rows.standing(row, above) is not Standing.LIKE_THE_REST:
            stands_out = self.rows.breaks_a_series(row, above) and not self.rows.lacks_its_label(row)
            self._record(block | {row: match}, self.found.doubtful if stands_out else self.found.suspect, "above")

    def _doubt_what_follows(self, block: Block) -> None:
        """Rows between several summaries and the foot are probably figures of another kind."""
        rest = range(max(block) + 1, self.size)
        if sum(map(bool, block.values())) > 1 and len(rest) < 3 and len(self.edges) == 2:
            unlike = (row for row in rest if self.rows.standing(row, range(min(block))) is not Standing.LIKE_THE_REST)
            self.found.doubtful |= dict.fromkeys(unlike, "under rows of summary figures")

    def _judge_by_label(self) -> None:
        """The rows that are labelled as summaries, and were not shown to be."""
        found, words = self.found, self.rows.words
        shown = Counter(words[row] for row in found.proven if row in words)
        times = Counter(words.values())
        foot = self.rows.foot(self.gone)
        for row, word in words.items():
            label = self.rows.label(row)
            if self.gone[row] or not label:
                continue
            if label.hint is Hint.CERTAIN or (label.hint is Hint.RESULT and row >= foot and times[word] == 1):
                found.proven[row] = "its label can only be a summary's"
            elif shown[word] > 1 and row not in self.judged:
                found.proven[row] = "labelled like the rows that add up"
            elif shown[word] or (times[word] == 1 and self._is_placed_like_a_summary(row, label, foot)):
                if all(np.isnan(column[row]) for column in self.figures.columns):  # uncalculated formulas, say
                    found.proven[row] = "labelled like a summary, and has no figures"
                else:
                    found.doubtful.setdefault(row, _DOES_NOT_ADD_UP)
            elif label.hint is Hint.PLAIN:
                found.suspect[row] = _DOES_NOT_ADD_UP
        found.suspect |= dict.fromkeys(self.rows.repeated_totals, _DOES_NOT_ADD_UP)
        for row in self.rows.beside.tolist():
            if row not in found.proven:
                found.doubtful.setdefault(row, "a summary in some columns, but does not add up in the others")
        found.doubtful = {row: why for row, why in sorted(found.doubtful.items()) if row not in found.proven}

    def _is_placed_like_a_summary(self, row: int, label: Label, foot: int) -> bool:
        hint, is_sum = label.hint, Statistic.SUM in label.statistics
        if hint is Hint.SHORT:
            return row >= foot and row in self.rows.starts
        at_an_end = row == 0 or row >= foot or self.rows.ends_a_part(row)
        if hint is Hint.PLAIN and not self.rows.is_one_record(row):
            return at_an_end or is_sum or not self.rows.is_among_categories(row)
        if not at_an_end and (hint is not Hint.PLAIN or not self.small):
            return False
        others = self.figures.values[:, ~(self.rows.named | self.gone)]
        dwarfs = self.figures.values[:, row] >= 1.5 * np.fmax.reduce(np.abs(others), axis=1, initial=0)
        return 2 * dwarfs.sum() > len(dwarfs)


def _is_sum(block: Block) -> bool:
    first = block[min(block)]
    return first is not None and first.statistic is Statistic.SUM


def _together(block: Block) -> float:
    """The chance of all the rows. Each after the first had all the other statistics to meet."""
    chances = [match.chance for match in block.values() if match]
    return chances[0] * math.prod(min(1, (len(Statistic) - 1) * chance) for chance in chances[1:])
