"""Sorting what follows a column's numbers into units, footnote marks, and words that make a cell no number."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from analyses.tables.cells import patterns as look
from analyses.tables.cells.measures import COUNT, currency_code, meanings
from analyses.tables.cells.numerals import Numerals
from analyses.text.notices import Note

_WIDEST_STEP = 7  # under the root of 60, the smallest factor between customary units
_STEM = 3
_BILLION = 1e9
_is_footnote_letter = re.compile(look.FOOTNOTE_LETTER).fullmatch


@dataclass
class Suffixed:
    """Numbers as written, each with the place of its suffix in `suffixes`. The first suffix is the empty one."""

    cells: pa.Array
    values: np.ndarray  # NaN where there is none
    suffixes: list[str]
    index: np.ndarray
    currency: str = ""
    notes: tuple[Note, ...] = ()

    @cached_property
    def counts(self) -> dict[str, int]:
        """Of the suffixes that some value has."""
        counts = np.bincount(self.index[~np.isnan(self.values)], minlength=len(self.suffixes)).tolist()
        return {suffix: count for suffix, count in zip(self.suffixes, counts, strict=True) if count}

    def rows(self, suffix: str) -> np.ndarray:
        return self.index == self.suffixes.index(suffix)

    def example(self, rows: np.ndarray) -> str:
        return self.cells[int((rows & ~np.isnan(self.values)).argmax())].as_py()


def lies_among(some: np.ndarray, others: np.ndarray, widest_step: float = _WIDEST_STEP) -> bool:
    """Whether each of `some` can be reached from `others` by steps too small to be a change of unit."""
    logs = [np.log10(np.abs(values[np.isfinite(values) & (values != 0)])) for values in (some, others)]
    ordered = np.sort(np.concatenate(logs))
    breaks = ordered[1:][np.diff(ordered) > np.log10(widest_step)]
    clusters = [set(np.unique(np.searchsorted(breaks, part, "right")).tolist()) for part in logs]
    return not clusters[1] or clusters[0] <= clusters[1]


def currency_rows(numerals: Numerals, values: np.ndarray) -> dict[str, np.ndarray]:
    """The cells in each currency, under the first sign that it has."""
    codes = [currency_code(amount.currency) for amount in numerals.amounts]
    rows = {}
    for code in dict.fromkeys(filter(None, codes)):
        sign = numerals.amounts[codes.index(code)].currency
        rows[sign] = numerals.shapes.per_cell([each == code for each in codes], bool)
    return {sign: has for sign, has in rows.items() if not np.isnan(values[has]).all()}


def sort_suffixes(numerals: Numerals, values: np.ndarray, currency: str, *, any_word: bool) -> Suffixed:
    """Footnote marks are dropped, and cells with a stray word lose their value. `any_word` takes each as a unit."""
    amounts, shapes = numerals.amounts, numerals.shapes
    per_shape = np.bincount(shapes.index[~np.isnan(values)], minlength=len(amounts)).tolist()
    counts: Counter[str] = Counter()
    for amount, count in zip(amounts, per_shape, strict=True):
        counts[amount.suffix] += count
    counts = +counts  # without those that no value has
    written = [suffix for suffix in counts if suffix]
    is_mostly = counts.total() > 2 * counts[""]
    attached = {amount.suffix for amount in amounts if not amount.is_spaced and amount.suffix.isascii()}
    senses = {suffix: {each.quantity for each in meanings(suffix, of_money=bool(currency))} for suffix in written}
    units = _units_among(senses, numerals, values, is_money=bool(currency), has_plain="" in counts)

    # Whole numbers that mostly have a letter, such as 1a and 7B, are labels.
    may_be_labels = is_mostly and not any(set(amount.digits) & {".", ","} for amount in amounts)
    marks = set() if units or may_be_labels else set(filter(_is_footnote_letter, written))
    are_single_letters = all(re.fullmatch("[A-Za-z]", suffix) for suffix in written) and attached >= set(written)
    if may_be_labels and are_single_letters and not currency and not any_word:
        measure_one_thing = set.intersection(*senses.values()) and written != ["B"]
        units = units if measure_one_thing else set()
    # One word on most cells is the column's own unit, with its plural: 1 apple, 3 apples.
    words = set(written) - units - marks
    is_one_word = len({word.lower()[:_STEM] for word in words}) == 1 and (currency or not words & attached)
    own_word = max(words, key=counts.__getitem__) if is_one_word and is_mostly and not units else None

    suffixes = ["", *(suffix for suffix in written if suffix in units or suffix == own_word or any_word)]
    place = {suffix: at for at, suffix in enumerate(suffixes)} | dict.fromkeys(marks, 0)
    if own_word:
        place |= dict.fromkeys(words, suffixes.index(own_word))
    index = shapes.per_cell([place.get(amount.suffix, -1) for amount in amounts], np.int32)
    notes = []
    if marks or any(amount.is_marked for amount in amounts):
        notes.append(Note("footnote_marks", "Some numbers have a footnote mark after them. They are used without it."))
    values = np.where(index < 0, np.nan, values)
    return Suffixed(numerals.cells, values, suffixes, np.maximum(index, 0), currency, tuple(notes))


def _units_among(
    senses: dict[str, set[str]], numerals: Numerals, values: np.ndarray, *, is_money: bool, has_plain: bool
) -> set[str]:
    """The suffixes that are units or factors. A letter that may mark a footnote, such as b or d, needs evidence."""

    def with_suffix(suffix: str) -> np.ndarray:
        return values[numerals.shapes.per_cell([amount.suffix == suffix for amount in numerals.amounts], bool)]

    letters = set(filter(_is_footnote_letter, senses))
    units = {suffix for suffix in senses if senses[suffix] and suffix not in letters}
    quantities = {quantity for unit in units for quantity in senses[unit]}
    for letter in letters:
        are_all_days = letter == "d" and len(senses) == 1 and not has_plain
        if senses[letter] & quantities or (is_money and senses[letter]) or are_all_days:
            units.add(letter)
        elif COUNT in senses[letter] and has_plain:
            marked, plain = with_suffix(letter), with_suffix("")
            if not lies_among(marked, plain) and lies_among(marked * _BILLION, plain):
                units.add(letter)
    return units
