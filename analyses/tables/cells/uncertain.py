"""Cells that carry their own uncertainty: 2.1 ± 0.1, 2.1 +/- 0.1 kg, 2.1 ± 5%, (2.1 ± 0.1)e3 and 2.1(1).

Each is split in two. The value goes on to be read like any other cell, and its margin then follows it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import joined, matches
from analyses.tables.cells import patterns as look
from analyses.tables.cells.numerals import Numerals, amount_in, other_mark, with_exponents
from analyses.tables.cells.shapes import LONGEST_VALUE, Shapes, plain_characters
from analyses.tables.table import Column
from analyses.text.notices import Note
from analyses.text.numerals import DIGITS, EXPONENT

_VALUE = rf"(?P<value>[-+]?(?:{look.CURRENCY})?(?P<digits>{DIGITS})(?P<power>{EXPONENT})?)"
_MARGIN = rf"(?:{look.CURRENCY})?(?P<margin>(?P<margin_digits>{DIGITS})(?P<own_power>{EXPONENT})?)"
_SIGN = rf"(?:{look.PLUS_MINUS}) ?"
_UNIT = r" ?[^\s\d()±+][^()±+]{0,30}?"
_SHARED = rf"(?P<after>(?P<shared>{EXPONENT})?(?:{_UNIT})?)"
_FORMS = tuple(
    re.compile(form).fullmatch
    for form in (
        rf"{_VALUE}(?P<after>{_UNIT})?? ?(?P<open>\()?{_SIGN}{_MARGIN}(?P<again>{_UNIT})?(?(open)\))",
        rf"\({_VALUE} ?{_SIGN}{_MARGIN}\){_SHARED}",
        rf"{_VALUE}\((?P<concise>{_MARGIN})\){_SHARED}",
    )
)
_has_sign = re.compile(look.PLUS_MINUS).search
_has_bracket = re.compile(r"\d\(\d").search
_TEMPERATURE = r"[°º℃℉K]|deg"

Span = tuple[int, int]


class _Meaning(IntEnum):
    NONE = 0
    ABSOLUTE = 1
    PERCENT = 2
    CONCISE = 3


_NOTES = {
    _Meaning.CONCISE: Note("concise_uncertainty", "Digits in brackets are an uncertainty: 2.10(15) is 2.10 ± 0.15."),
    _Meaning.PERCENT: Note("percent_uncertainty", "A percentage after ± is a share of the value: 40 ± 5% is 40 ± 2."),
}


@dataclass(frozen=True)
class _Parts:
    """One shape of cell, by bytes. The default is a cell with no uncertainty."""

    meaning: _Meaning = _Meaning.NONE
    value: Span = (0, 0)
    after: Span = (0, 0)  # what else the value needs: a power of ten and a unit
    margin: Span = (0, 0)
    shared: Span = (0, 0)  # a power of ten that the margin needs too
    places: int = 0  # by which a concise margin's point moves


@dataclass(frozen=True)
class Margins:
    values: pa.Array  # every cell, less its margin
    cells: pa.Array  # null where there is none
    meanings: np.ndarray
    places: np.ndarray

    def put_on(self, column: Column, numerals: Numerals, mark: str) -> Column:
        """The column that was read from `values`, with each margin in the unit that its value now has."""
        own, values = Numerals(self.cells), column.values.to_numpy(zero_copy_only=False)
        typed = own.values(mark)
        if np.count_nonzero(np.isnan(typed)) > self.cells.null_count:
            typed = np.where(own.valid[mark], typed, own.values(other_mark(mark)))
        sizes = typed / 10.0**self.places if self.places.any() else typed.copy()
        with np.errstate(all="ignore"):
            if any(note.code == "converted" for note in column.info.notes):
                written = numerals.values(mark)
                has_moved_zero = matches(self.values, _TEMPERATURE)
                sizes *= np.where(values == written, 1, np.where(has_moved_zero, np.nan, np.abs(values / written)))
            sizes = np.where(self.meanings == _Meaning.PERCENT, np.abs(values) * typed / 100, sizes)
        sizes[np.isnan(values) | np.isinf(sizes)] = np.nan
        if np.isnan(sizes).all():
            return column
        notes = (*column.info.notes, *(note for meaning, note in _NOTES.items() if meaning in self.meanings))
        info = replace(column.info, notes=notes, has_uncertainty=True)
        return replace(column, info=info, uncertainties=pa.array(sizes, from_pandas=True))


def margins_of(heading: str, cells: pa.Array, sample: list[str]) -> Margins | None:
    """None for a column without any. A bracket after a few cells is more likely a footnote's number."""
    text = "\n".join(sample)
    are_concise = "(" in text and 2 * sum(bool(_has_bracket(cell)) for cell in sample) > len(sample)
    if not (are_concise or _has_sign(text)):
        return None
    shapes = Shapes(with_exponents(plain_characters(cells)))
    parts = [_parts_of(shape, are_concise, "%" in heading) for shape in shapes.texts]
    meanings = shapes.per_cell([each.meaning for each in parts], np.int8)
    if not (found := meanings != _Meaning.NONE).any():
        return None

    def cut(spans: list[Span]) -> pa.Array:
        starts, stops = (shapes.per_cell(ends, np.int32) for ends in zip(*spans, strict=True))
        return shapes.cut(starts, stops, found)

    def with_tail(spans: list[Span], tails: list[Span]) -> pa.Array:
        return joined(cut(spans), cut(tails)) if any(stop for _, stop in tails) else cut(spans)

    values = with_tail([each.value for each in parts], [each.after for each in parts])
    margins = with_tail([each.margin for each in parts], [each.shared for each in parts])
    places = shapes.per_cell([each.places for each in parts], np.int8)
    return Margins(pc.coalesce(values, cells), margins, meanings, places)


@lru_cache(maxsize=4096)
def _parts_of(shape: str, are_concise: bool, are_percentages: bool) -> _Parts:
    """`shape` has 1 for every digit."""
    found = next(filter(None, (form(shape) for form in _FORMS)), None) if len(shape) <= LONGEST_VALUE else None
    if found is None:
        return _Parts()
    text = defaultdict(str, {name: part.strip() for name, part in found.groupdict().items() if part})

    def span(name: str) -> Span:
        start, stop = found.span(name) if text[name] else (0, 0)
        return len(shape[:start].encode()), len(shape[:stop].encode())

    is_percent = text["again"] == "%" and text["after"] != "%" and not are_percentages
    after = "after" if text["after"] or is_percent else "again"
    places = _decimal_places(text["digits"])
    # In 2.1 ± 0.1e3 the power may belong to both, and in 2.1e3(1) the bracket to the power.
    is_ambiguous = (
        (text["own_power"] and not text["power"] and places == _decimal_places(text["margin_digits"]))
        or (text["power"] and (text["shared"] or text["concise"]))
        or (text["again"] not in ("", text[after]) and not is_percent)
    )
    if is_ambiguous or (text["concise"] and not are_concise) or not amount_in(text["value"] + text[after]).marks:
        return _Parts()
    meaning = _Meaning.PERCENT if is_percent else _Meaning.CONCISE if text["concise"].isdigit() else _Meaning.ABSOLUTE
    moves = places if meaning is _Meaning.CONCISE else 0
    return _Parts(meaning, span("value"), span(after), span("margin"), span("shared"), moves)


def _decimal_places(digits: str) -> int:
    return len(re.split("[.,]", digits)[-1]) if re.search("[.,]", digits) else 0
