"""How each row stands among the others, apart from its figures: its label, and what sets it off."""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import flags, matches_by_distinct
from analyses.tables.cells.columns import RawColumn
from analyses.tables.layout.summaries.figures import Statistic
from analyses.tables.layout.summaries.labels import ANY_LABEL, Hint, Label, is_one_of, is_unlike, read_label
from analyses.tables.table import Column, Kind

_LABEL_COLUMNS = 3
_LABELS_COMPARED = 30
_SUMMARY_ALONGSIDE = Label(Hint.WITHIN, tuple(Statistic))


class Standing(Enum):
    SET_OFF = auto()  # by a gap, or by a blank or a word where other rows have their name or number
    OWN_LABEL = auto()
    LIKE_THE_REST = auto()


class Standings:
    """Rows are counted from 0."""

    def __init__(
        self, columns: Sequence[Column], raw: Sequence[RawColumn], starts: np.ndarray, beside: np.ndarray
    ) -> None:
        lead = columns[0]
        self.size, self.starts, self.beside = len(lead.values), starts, beside
        self._lead, self._lead_is_text = raw[0].cells, lead.info.kind is Kind.TEXT
        texts = {at: column.values for at, column in enumerate(columns) if column.info.kind is Kind.TEXT}
        # Words that are few and off to the side are somebody's remarks, not the rows' labels.
        self._remarks = [cells for at, cells in texts.items() if at and 2 * cells.null_count >= self.size][:3]
        self._labels = [
            cells for at, cells in texts.items() if not at or (at < _LABEL_COLUMNS and 2 * cells.null_count < self.size)
        ]
        self.has_labels = bool(self._labels)
        lacking = lead.values.null_count
        self._odd = flags(lead.values.is_null()) if 0 < lacking < 0.7 * self.size else np.zeros(self.size, bool)
        self.words: dict[int, str] = {}  # the labels that hint at a summary
        self.repeated_totals: list[int] = []
        self._meanings: dict[str, Label | None] = {}
        self._find_words([*self._labels, *([] if lead.unread is None else [lead.unread])])

    def _find_words(self, columns: list[pa.Array]) -> None:
        for cells in columns:
            rows = np.flatnonzero(matches_by_distinct(cells, ANY_LABEL))
            if len(rows):
                encoded = cells.take(rows).dictionary_encode()
                codes, words = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
                # No summary comes twice running.
                lone = ~np.isin(codes, codes[1:][(np.diff(rows) == 1) & (np.diff(codes) == 0)])
                self._meanings |= {word: read_label(word) for word in words}
                self.words |= {row: words[code] for row, code in zip(rows[lone].tolist(), codes[lone], strict=True)}
        self._keep(self.words if len(self.words) < self.size - 1 else {})

    def _keep(self, words: dict[int, str]) -> None:
        self.words = dict(sorted(words.items()))
        self.named = np.zeros(self.size, bool)
        self.named[list(words)] = True

    def take_for_categories(self, words: Collection[str | None]) -> None:
        labels = {word: label for word, label in self._meanings.items() if label and word in words}
        certain = {word for word, label in labels.items() if label.hint is Hint.CERTAIN}
        plain = {word: label for word, label in labels.items() if label.hint is Hint.PLAIN}
        totals = {word for word, label in plain.items() if Statistic.SUM in label.statistics}
        self.repeated_totals = [row for row, word in self.words.items() if word in totals]
        self._keep({row: word for row, word in self.words.items() if word not in words or word in certain})

    def marked(self) -> list[int]:
        """The rows that something other than their figures singles out."""
        odd = np.flatnonzero(self._odd)
        others = np.concatenate([odd[:100], odd[-20:], self.starts[-20:], self.beside])
        return sorted({*self.words, *others.tolist()})

    def label(self, row: int) -> Label | None:
        if row in self.words:
            return self._meanings[self.words[row]]
        if row in self.beside:
            return _SUMMARY_ALONGSIDE
        remarks = (read_label(cells[row].as_py() or "") for cells in self._remarks)
        return next((label for label in remarks if label and label.hint is Hint.PLAIN), None)

    def standing(self, row: int, among: Sequence[int] | np.ndarray | None = None) -> Standing:
        if row in self.starts and self.ends_a_part(row, within=6):
            return Standing.SET_OFF
        others = np.array((range(row) if among is None else among)[:_LABELS_COMPARED], int)
        if self._odd[row]:
            # Where a label is written once for its group, a blank is nothing out of the way.
            return Standing.OWN_LABEL if 4 * self._odd[others].sum() > len(others) else Standing.SET_OFF
        for cells in self._labels if self._lead_is_text else ():
            label = cells[row].as_py()
            if label is None or not is_one_of(label, cells.take(others).drop_null().to_pylist()):
                return Standing.OWN_LABEL
        return Standing.LIKE_THE_REST

    def breaks_a_series(self, row: int, among: range) -> bool:
        """Whether the others are numbered or lettered, and this row is not: Q1 after A, B and C."""
        if not self.has_labels:
            return False
        first, *others = (label or "" for label in self._labels[0][among.start : among.stop].to_pylist())
        is_a_series = first not in others and is_one_of(first, others)
        return is_a_series and not is_one_of(self.name(row) or "", others)

    def is_odd_one_out(self, row: int, above: range) -> bool:
        """Whether its label, or a remark beside it, is unlike all those of the rows just above."""
        start = max(above.start, row - _LABELS_COMPARED)
        columns = (cells[start : row + 1].fill_null("").to_pylist() for cells in (*self._labels, *self._remarks))
        return any(is_unlike(labels[-1], labels[:-1]) for labels in columns)

    def name(self, row: int) -> str | None:
        """The last of the row's labels, which is the one that its group does not share."""
        return self._labels[-1][row].as_py()

    def name_comes_again(self, row: int) -> bool:
        return self._name_counts[self.name(row)] > 1

    def is_named_like(self, row: int, last: int | None, group: range) -> bool:
        """Whether it has the label of the last group's summary, or else one that recurs, and none in its group has."""
        recurs = self.name_comes_again(row) if last is None else self.name(row) == self.name(last)
        return recurs and self.name(row) not in self._labels[-1][group.start : group.stop].to_pylist()

    @cached_property
    def _name_counts(self) -> Counter[str | None]:
        return Counter(self._labels[-1].to_pylist())

    def is_among_categories(self, row: int) -> bool:
        """Whether the rows on both sides share their labels with others, as in a survey sorted by its ratings."""
        return self.has_labels and self.name_comes_again(row - 1) and self.name_comes_again(row + 1)

    def lacks_its_label(self, row: int) -> bool:
        return bool(self._odd[row])

    def is_aside(self, row: int, summary: int) -> bool:
        """Whether a row under a summary is more working, although its figures are none that we know."""
        label = self.label(row)
        if label and row in self.words:
            return label.hint in (Hint.SHORT, Hint.RESULT) and self.ends_a_part(row, within=6)
        return bool(self._odd[summary : row + 1].all() and self._odd[row:].all())

    def is_one_record(self, row: int) -> bool:
        """Whether the row starts with a name, number or date of its own, before the label that is in question."""
        cell = self._lead[row].as_py()
        return cell not in (None, self.words[row]) and (not row or cell != self._lead[row - 1].as_py())

    def ends_a_part(self, row: int, within: int = 1) -> bool:
        """Whether a gap, a header or the foot of the table comes within so many rows."""
        after = np.searchsorted(self.starts, row, "right")
        return (self.starts[after] if after < len(self.starts) else self.size) - row <= within

    def foot(self, gone: np.ndarray) -> int:
        """Where the last rows begin that all are, or are labelled like, summaries."""
        return self.size - int(np.argmin((self.named | gone)[::-1]))

    def next_like(self, row: int) -> int:
        """The next row that has a summary's label or starts a part."""
        later = self.named[row + 1 :]
        after = np.searchsorted(self.starts, row + 1, "right")
        named = row + 1 + int(later.argmax()) if later.any() else self.size
        return min(named, int(self.starts[after]) if after < len(self.starts) else self.size)
