"""The search of a table for its summary rows: which rows are worth judging, and against which others."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from analyses.tables.cells.columns import RawColumn
from analyses.tables.layout.summaries.blocks import Block, block_at, matched
from analyses.tables.layout.summaries.candidates import (
    TALLEST_BLOCK,
    at_the_ends,
    sum_of_all_others,
)
from analyses.tables.layout.summaries.figures import FLOAT_ERROR, Cover, Figures, Statistic
from analyses.tables.layout.summaries.groups import headed_groups, summed_up_groups
from analyses.tables.layout.summaries.labels import Hint, Label
from analyses.tables.layout.summaries.standing import Standing, Standings
from analyses.tables.layout.summaries.verdicts import (
    OF_ONE_ROW,
    Certainty,
    Summaries,
    on_block,
    on_groups,
    on_last_rows,
)
from analyses.tables.table import Column, Kind

_NUMBER_COLUMNS = 30
_SMALL_TABLE = 5_000
_LEVELS = 6  # of subtotals within subtotals
_MOST_JUDGED = 300
_DOES_NOT_ADD_UP = "labelled like a summary, but its figures do not add up"


def find_summaries(
    columns: Sequence[Column], raw: Sequence[RawColumn], starts: np.ndarray, beside: np.ndarray, *, native: bool
) -> Summaries:
    """The summary rows among these columns.

    `starts` are the rows under a gap or a header, and `beside` those that are summaries in a table alongside.
    """
    if _starts_with_row_numbers(columns):
        columns, raw = columns[1:], raw[1:]
    places = [at for at, column in enumerate(columns) if column.info.kind is Kind.NUMBER][:_NUMBER_COLUMNS]
    if not places or len(columns[0].values) < 3:
        return Summaries()
    figures = Figures([columns[at].values for at in places], [raw[at].cells for at in places], native=native)
    with np.errstate(all="ignore"):
        return _Search(figures, Standings(columns, raw, starts, beside)).run()


def _starts_with_row_numbers(columns: Sequence[Column]) -> bool:
    """Whether 1, 2, 3 stand before the rows' names. Filled down past the data, they would hide its summaries."""
    if len(columns) < 4 or (columns[0].info.kind, columns[1].info.kind) != (Kind.NUMBER, Kind.TEXT):
        return False
    return bool((np.diff(columns[0].values.to_numpy(zero_copy_only=False)) == 1).all())


class _Search:
    def __init__(self, figures: Figures, rows: Standings) -> None:
        self.figures, self.rows, self.size = figures, rows, rows.size
        self.small = self.size <= _SMALL_TABLE
        self.by_any_label = self.small and rows.has_labels  # whether summaries are looked for in mid-table too
        self.ends_finer = self.small and self.size > 3 and figures.is_finer(self.size - 1)
        self.largest = sum_of_all_others(figures) if self.by_any_label else None

    def run(self) -> Summaries:
        self._scan()
        # A label that comes many times is a category, such as a rating, unless it mostly adds up.
        judged = Counter(self.rows.words[row] for row in self.judged if row in self.rows.words)
        proven = Counter(self.rows.words.get(row) for row in self.found.proven)
        if categories := {word for word, times in judged.items() if times > 1 and 2 * proven[word] <= times}:
            self.rows.take_for_categories(categories)
            self._scan()
        self._doubt_calculations()
        self._doubt_trial_numbers()
        self._judge_by_label()
        return self.found

    def _scan(self) -> None:
        self.found, self.judged = Summaries(), set[int]()
        self.gone = np.zeros(self.size, bool)
        self.edges = [0]  # where groups of rows start
        if self.by_any_label and len(self.rows.words) < 3:
            self._judge_groups(summed_up_groups(self.figures, self.rows), "above")
            self._judge_groups(headed_groups(self.figures, self.rows), "below")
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
        if self.ends_finer:
            rows.add(self.size - 1)
        return rows if self.largest is None else rows | {self.largest}

    def _judge_groups(self, groups: tuple[list[Block], float], where: str) -> None:
        blocks, chance = groups
        if verdict := on_groups(chance):
            for block in blocks:
                self._record(block, verdict, where)

    def _judge(self, row: int) -> None:
        self.judged.add(row)
        for covered, where in self._covers(row):
            cover = Cover(self.figures.values[:, covered])
            block = block_at(self.figures, self.rows, row, cover, tallest=TALLEST_BLOCK if where == "above" else 1)
            if not block or (len(block) > 1 and self._is_last_of_the_data(row, block, covered)):
                continue
            others = range(self.size)[covered] if isinstance(covered, slice) else covered
            if verdict := on_block(self.figures, self.rows, block, others, where):
                self._record(block, verdict, where)
                if verdict is Certainty.PROVEN:
                    self._doubt_what_follows(block)
                    return
            elif where == "above" and (doubt := on_last_rows(self.figures, self.rows, block, cover)):
                self._record(*doubt, where)

    def _record(self, block: Block, verdict: Certainty, where: str) -> None:
        self.found.add(block, verdict, where)
        if verdict is Certainty.PROVEN:
            self.gone[list(block)] = True
            insort(self.edges, max(block) + 1)

    def _is_last_of_the_data(self, row: int, block: Block, covered: np.ndarray | slice) -> bool:
        """A row that happens to be the median, say, must not borrow the evidence of the summaries under it."""
        first, values = block[row], self.figures.values
        if not first or first.finer or first.statistic is Statistic.SUM or self.rows.label(row):
            return False
        later = block_at(self.figures, self.rows, row + 1, Cover(np.column_stack([values[:, covered], values[:, row]])))
        matches = {at: match for at, match in later.items() if match}
        telling = any(match.statistic not in OF_ONE_ROW or self.rows.label(at) for at, match in matches.items())
        return telling and len(matches) >= matched(block) - 1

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
        fewest_unnamed = 2 if len(self.edges) > 1 or row < 3 else 3
        fewest = 1 if named else fewest_unnamed
        for start, stop in dict.fromkeys(spans):
            gone, named_too = self.gone[start:stop], self.rows.named[start:stop]
            for left_out in (gone | named_too, gone) if (named_too & ~gone).any() else (gone,):
                if len(left_out) - np.count_nonzero(left_out) >= fewest:
                    covered = start + np.flatnonzero(~left_out) if left_out.any() else slice(start, stop)
                    yield covered, "above" if stop == row else "below"
        if row == self.largest and 0 < row < self.size - 1:
            yield np.setdiff1d(np.flatnonzero(~self.gone), [row]), "around it"

    def _doubt_what_follows(self, block: Block) -> None:
        """Rows between the foot and several summaries, or one under a gap, are probably figures of another kind."""
        rest, above = range(max(block) + 1, self.size), range(min(block))
        if len(rest) > 2 or len(self.edges) != 2:
            return
        is_apart = min(block) in self.rows.starts and not self.rows.has_labels and self.rows.starts[-1] == min(block)
        for row in rest:
            if is_apart or (matched(block) > 1 and self.rows.standing(row, above) is not Standing.LIKE_THE_REST):
                self.found.doubtful[row] = "under rows of summary figures"

    def _doubt_calculations(self) -> None:
        """A few rows under a gap at the foot may be worked out from the data, as a spreadsheet's LINEST is."""
        starts = self.rows.starts[self.rows.starts >= max(3, self.size - TALLEST_BLOCK)].tolist()
        for start, stop in pairwise([*starts, self.size]):
            above = np.flatnonzero(~self.gone[: starts[0]])
            rows = [row for row in range(start, stop) if not self.gone[row]]
            if len(above) > 2 and any(self.figures.is_calculated(row, above) for row in rows):
                self.found.doubtful |= dict.fromkeys(
                    rows, "set apart, among figures that look calculated from the data"
                )
            elif 0 < len(rows) < 3 and all(self._is_stray(row, above) for row in rows):
                self.found.doubtful |= dict.fromkeys(rows, "set apart, and far off the line of the rows above")
        last = self.size - 1
        if (
            self.ends_finer
            and not self.gone[last]
            and self.figures.gives_the_line(last, np.flatnonzero(~self.gone[:-1]))
        ):
            self.found.doubtful.setdefault(last, "the slope and intercept of the rows above")

    def _is_stray(self, row: int, above: np.ndarray) -> bool:
        has_a_name = self.rows.has_labels and not self.rows.lacks_its_label(row)
        return not has_a_name and self.figures.is_far_off_the_line(row, above)

    def _doubt_trial_numbers(self) -> None:
        """A first row of 1, 2, 3 and no x may belong to the header, unless its columns reach such figures anyway."""
        if not self.rows.lacks_its_label(0):
            return
        columns = [column for column in self.figures.columns if not np.isnan(column[0])]
        counts_up = len(columns) > 2 and all(column[0] == trial for trial, column in enumerate(columns, 1))
        if counts_up and any((column[1:] > column[0])[~np.isnan(column[1:])].all() for column in columns):
            self.found.doubtful.setdefault(0, "like a row that numbers the trials")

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
            doubt = _DOES_NOT_ADD_UP if label.statistics else "labelled like an example or a weighting"
            if label.hint is Hint.CERTAIN or (label.hint is Hint.RESULT and row >= foot and times[word] == 1):
                found.proven[row] = "its label can only be a summary's"
            elif shown[word] > 1 and row not in self.judged:
                found.proven[row] = "labelled like the rows that add up"
            elif shown[word] or (times[word] == 1 and self._is_placed_like_a_summary(row, label, foot)):
                if all(np.isnan(column[row]) for column in self.figures.columns):  # uncalculated formulas, say
                    found.proven[row] = "labelled like a summary, and has no figures"
                else:
                    found.doubtful.setdefault(row, doubt)
            elif label.hint is Hint.PLAIN:
                found.suspect[row] = doubt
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
