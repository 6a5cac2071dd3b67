"""A column of numbers as people write them. The decimal mark is decided for the column, never for a cell."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import blanked, flags, joined, matches, raw_bytes, rewritten, translated
from analyses.tables.cells import patterns as look
from analyses.tables.cells.fractions import without_fractions
from analyses.tables.cells.shapes import Shapes, plain_characters
from analyses.text.notices import Note
from analyses.text.numerals import (
    COMMA,
    DIGITS,
    EXPONENT,
    GROUP_MARKS,
    PLAIN_NUMBER,
    POINT,
    plain_character,
    read_numeral,
    split_digits,
    with_exponent,
)

_PLAIN = rf"(?>[-+]?{PLAIN_NUMBER})"
_CELLS_FOR_A_COMMA = 20  # One decimal comma in so many cells makes it the column's mark.
_LONGEST_NUMBER = 400
_LETTERS = r"[^\d\s()\[\]*#†‡§±+<>=~,;:?!\-'\".¹²³⁰⁴-⁹ᵃᵇᶜᵈᵉᵖʳ]{1,20}"
_AMOUNT = re.compile(
    rf"['*]*(?P<open>\(?)(?P<sign>[-+]?) *(?:(?P<before>{look.CURRENCY}) *)?(?P<inner>\(?[-+]?)"
    rf"(?P<number>(?P<digits>{DIGITS}){EXPONENT}?)(?P<gap> *)"
    rf"(?P<after>{look.UNIT}|[mck]?m\d|{look.OUT_OF}|{_LETTERS}\.?(?: {_LETTERS}\.?|(?<=\.)(?:{look.CURRENCY}))?)?"
    rf"(?P<close>\)?%?-?) *(?P<mark>{look.FOOTNOTE_MARK})?"
)
_is_plain = re.compile(_PLAIN).fullmatch
_are_plain = re.compile(rf"{_PLAIN}(?:\n{_PLAIN})*+").fullmatch
_is_two_way = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}").fullmatch
_ends_in_currency = re.compile(rf"(.*?) ?({look.CURRENCY})").fullmatch
_ENGLISH_CURRENCIES = ("$", "US$", "£", "¥", "₹", "USD", "GBP")
_SIGNS_OF_A_POWER = tuple(
    sign.encode() for sign in ("10^", "10 ^", "10⁻", "10⁺", "10¹", "10²", "10³", "10⁰", *"⁴⁵⁶⁷⁸⁹")
)


@dataclass(frozen=True)
class Amount:
    """One shape of cell, taken apart. The default is a cell that is no number."""

    start: int = 0  # the bytes of its digits and exponent
    stop: int = 0
    digits: str = ""
    marks: tuple[str, ...] = ()  # the decimal marks that it can be read with
    marks_after_zero: tuple[str, ...] = ()  # the same if its first digit is 0, which no group of thousands has
    negative: bool = False
    currency: str = ""
    suffix: str = ""
    is_spaced: bool = False  # from its suffix
    is_marked: bool = False  # for a footnote


@lru_cache(maxsize=8192)
def amount_in(shape: str) -> Amount:
    """`shape` has 1 for every digit."""
    found = _AMOUNT.fullmatch(shape) if len(shape) <= _LONGEST_NUMBER else None
    signs = found and "".join(found.group("open", "sign", "inner", "close")).replace("%", "")
    if found and signs == "-" == found["close"] and found["number"][-1] in ".,":
        signs = ""  # 12,- is a price with no cents.
    if not found or signs not in ("", "+", "-", "()", "(-)"):
        return Amount()
    digits, currency, suffix = found["digits"], found["before"] or "", found["after"] or ""
    if not suffix and "%" in found["close"]:
        suffix = "%"
    if not currency and (money := _ends_in_currency(suffix)):
        suffix, currency = money.groups()
    marks, after_zero = (
        tuple(mark for mark in (POINT, COMMA) if split_digits(spelt, mark))
        for spelt in (digits, re.sub("^1", "0", digits))
    )
    start, stop = (len(shape[:place].encode()) for place in found.span("number"))
    is_marked = bool(found["mark"]) and shape[0] != "*"  # **2** is Markdown's bold
    negative = signs not in ("", "+")
    return Amount(start, stop, digits, marks, after_zero, negative, currency, suffix, bool(found["gap"]), is_marked)


@dataclass
class Numerals:
    """A column's cells, and what each is worth under either decimal mark."""

    cells: pa.Array
    plain: tuple[str, pa.Array] | None = None  # the mark and the values, where a plain cast read every cell
    native: bool = False  # from a workbook, where a plain number's point is a decimal point whatever text cells use
    notes: tuple[Note, ...] = ()
    has_other_decimals: bool = False  # known to have a cell such as 1.5, which shows that its points are decimal

    @cached_property
    def shapes(self) -> Shapes:
        shapes = Shapes(self.cells)
        numbered = ["1" in amount_in(text).suffix for text in shapes.texts]
        if not any(numbered):
            return shapes
        # The digits of m2 and of 7 / 10 are part of the unit, so they stay in the shape.
        stops = shapes.per_cell([amount_in(text).stop for text in shapes.texts], np.int32)
        ends, filled = np.diff(shapes.starts), flags(self.cells.is_valid())
        stops = np.where(shapes.per_cell(numbered, bool), stops, ends)
        heads = translated(shapes.cut(0 * stops, stops, filled), b"023456789", b"1" * 9)
        return Shapes(self.cells, joined(heads, shapes.cut(stops, ends, filled)))

    @cached_property
    def amounts(self) -> list[Amount]:
        """By shape."""
        return [amount_in(text) for text in self.shapes.texts]

    @cached_property
    def _starts(self) -> np.ndarray:
        return self.shapes.per_cell([amount.start for amount in self.amounts], np.int32)

    @cached_property
    def valid(self) -> dict[str, np.ndarray]:
        """The cells that can be read with each mark."""
        shapes = self.shapes
        zero = np.append(shapes.content, np.uint8(0))[shapes.starts[:-1] + self._starts] == ord("0")
        index = 2 * shapes.index + zero
        marks = [fitting for amount in self.amounts for fitting in (amount.marks, amount.marks_after_zero)]
        return {mark: np.array([mark in fitting for fitting in marks])[index] for mark in (POINT, COMMA)}

    @cached_property
    def _held(self) -> np.ndarray:
        """A workbook's own numbers with a point."""
        if not self.native:
            return np.zeros(len(self.cells), bool)
        return self.shapes.per_cell([bool(_is_plain(text)) for text in self.shapes.texts], bool) & ~self.valid[COMMA]

    def two_way(self, character: str) -> np.ndarray:
        """Cells such as 1,250, for a comma, or 1.250."""
        has = [len(amount.marks) == 2 and character in amount.digits for amount in self.amounts]
        if not any(has):
            return np.zeros(len(self.cells), bool)
        return self.shapes.per_cell(has, bool) & self.valid[POINT] & self.valid[COMMA]

    def votes(self, mark: str) -> int:
        """How many cells can only be read with this decimal mark."""
        if self.plain and COMMA in (mark, self.plain[0]):
            return len(self.cells) if mark == self.plain[0] else 0
        return int(np.count_nonzero(self.valid[mark] & ~self.valid[other_mark(mark)] & ~self._held))

    def shows(self, mark: str) -> bool:
        """Whether the column speaks for the file. A column of choices such as 1,2 and 1,2,3 does not."""
        if not (votes := self.votes(mark)) or votes <= self.votes(other_mark(mark)):
            return False
        if self.plain:
            return True
        bare = [bool(re.fullmatch(r"[-+]?[\d.,]+", text)) for text in self.shapes.texts]
        return bool(self.valid[mark].sum() >= 0.9 * self.shapes.per_cell(bare, bool).sum())

    @property
    def has_currency(self) -> bool:
        return not self.plain and any(amount.currency for amount in self.amounts)

    @property
    def has_english_currency(self) -> bool:
        return not self.plain and any(amount.currency in _ENGLISH_CURRENCIES for amount in self.amounts)

    def digits(self, wanted: np.ndarray) -> pa.Array:
        """Each cell's digits, marks and exponent."""
        return self.shapes.cut(self._starts, self.shapes.per_cell([a.stop for a in self.amounts], np.int32), wanted)

    def spelt(self, mark: str, wanted: np.ndarray) -> pa.Array:
        """Without its sign, as a program would write it."""
        text = self.digits(wanted)
        content = raw_bytes(text)[1].tobytes()
        for group in GROUP_MARKS + ("," if mark == POINT else "."):
            text = pc.replace_substring(text, group, "") if group.encode() in content else text
        return translated(text, b",dD", b".ee")

    @cached_property
    def signs(self) -> np.ndarray:
        return self.shapes.per_cell([-1 if amount.negative else 1 for amount in self.amounts], np.int8)

    def values(self, mark: str, two_way: str = "") -> np.ndarray:
        """NaN where there is none. `two_way` reads every such as 1,250 and 1.250 as `decimals` or as `thousands`."""
        if self.plain and mark == self.plain[0] and not two_way:
            return self.plain[1].to_numpy(zero_copy_only=False)
        turned = self._held if mark == COMMA else np.zeros(len(self.cells), bool)
        if two_way:
            turned = turned | self.two_way("," if (mark == POINT) == (two_way == "decimals") else ".")
        values = self._floats(mark, self.valid[mark] & ~turned)
        if turned.any():
            values = np.where(turned, self._floats(other_mark(mark), turned), values)
        return np.where(np.isinf(values), np.nan, values * self.signs)

    def _floats(self, mark: str, wanted: np.ndarray) -> np.ndarray:
        return self.spelt(mark, wanted).cast(pa.float64()).to_numpy(zero_copy_only=False)


def other_mark(mark: str) -> str:
    return COMMA if mark == POINT else POINT


def finite(values: pa.Array) -> pa.Array:
    numbers = values.to_numpy(zero_copy_only=False)
    usable = np.isfinite(numbers)
    return values if len(values) - np.count_nonzero(usable) == values.null_count else blanked(values, ~usable)


def read_numerals(cells: pa.Array, sample: list[str], *, native: bool, fractions: bool) -> Numerals:
    if plain := _cast(cells, sample):
        return Numerals(cells, plain, native, has_other_decimals=any("." in c and not _is_two_way(c) for c in sample))
    cells, notes = with_exponents(plain_characters(cells)), []
    content = raw_bytes(cells)[1].tobytes()
    # Looking for a slash, or the bytes that start ½ and ⅓, is cheaper than a pattern.
    has_fractions = any(sign in content for sign in (b"/", b"\xc2\xbc", b"\xc2\xbd", b"\xc2\xbe", b"\xe2\x85"))
    if fractions and has_fractions and (divided := without_fractions(cells)):
        cells = divided
        notes.append(Note("fractions", "Fractions are read as numbers: 1/2 is 0.5."))
    numerals = Numerals(cells, native=native)
    if any(text.endswith("-") and amount_in(text).negative for text in numerals.shapes.texts):
        notes.append(Note("trailing_minus", "A minus after a number is read as its sign: 5- is −5.", warning=True))
    numerals.notes = tuple(notes)
    return numerals


def with_exponents(cells: pa.Array) -> pa.Array:
    """With 1.5×10³ as 1.5e3. Looking for the bytes of a power first is cheaper than a pattern."""
    content = raw_bytes(cells)[1].tobytes()
    if not any(sign[-1] in content and sign in content for sign in _SIGNS_OF_A_POWER):
        return cells
    powers = matches(cells, r"10 ?[\^⁺⁻⁰¹²³⁴-⁹]")
    return rewritten(cells, powers, lambda some: pa.array(list(map(with_exponent, some.to_pylist()))))


def typed_readings(text: str) -> list[float]:
    """One number, perhaps with a currency or percent sign, under a decimal point and then a decimal comma."""
    plain = with_exponent("".join(map(plain_character, text[:_LONGEST_NUMBER])).strip())
    amount = amount_in(look.shape_of(plain))
    if amount.suffix not in ("", "%", "‰"):
        return []  # 5k is not 5.
    numerals = read_numeral(plain.encode()[amount.start : amount.stop].decode()).values()
    return [-value if amount.negative else value for numeral in numerals if np.isfinite(value := numeral.value)]


def _cast(cells: pa.Array, sample: list[str]) -> tuple[str, pa.Array] | None:
    """The cheap way, for a column as a program would write it, with either mark."""
    text = "\n".join(sample)
    commas = sum("," in cell and not _is_two_way(cell) for cell in sample) if "," in text else 0
    mark = COMMA if _CELLS_FOR_A_COMMA * commas >= max(1, len(sample)) else POINT
    if sample and not _are_plain(text.replace(",", ".") if mark == COMMA else text):
        return None
    try:
        return mark, finite((translated(cells, b",.", b".,") if mark == COMMA else cells).cast(pa.float64()))
    except pa.ArrowInvalid:
        return None  # Some cell outside the sample is not plain.
