"""A column of numbers as people write them. The decimal mark is decided for the column, never for a cell."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import (
    NO_TEXT,
    blanked,
    commonest,
    flags,
    joined,
    matches,
    raw_bytes,
    rewritten,
    shapes_of,
    translated,
)
from analyses.tables.cells import patterns as look
from analyses.tables.cells.fractions import without_fractions
from analyses.text.notices import Note

POINT, COMMA = "point", "comma"
PLAIN = r"^[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?$"

_BARE = r"^[-+]?[\d.,]+(?:[eE][-+]?\d+)?$"
_GAP = f"{look.SPACE}*"
_DRESSED = (
    rf"^['*]*(?P<open>\(?)(?P<sign>[-+]?){_GAP}(?P<before>{look.CURRENCY})?{_GAP}(?P<inner>\(?[-+]?)"
    rf"(?P<digits>{look.DIGITS}(?:e[-+]?\d+)?){_GAP}"
    rf"(?P<after>%|‰|{look.CURRENCY}|{look.FOOTNOTE_LETTER}|{look.UNIT}|{look.OUT_OF})?"
    rf"(?P<close>\)?%?-?){_GAP}(?P<mark>{look.FOOTNOTE_MARK})?$"
)
_PARTS = ["bare", "unit", "marked"]
_WORTH_A_SHORTCUT = 1_000
_ENGLISH_CURRENCIES = ("$", "US$", "£", "¥", "₹", "USD", "GBP")
_SUPERSCRIPT_POWER = "10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+"


def _form(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"^[-+]?(?:(?:\d+|{grouped})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?$"


_FORMS = {POINT: _form(r"\.", ","), COMMA: _form(",", r"\.")}


@dataclass
class Numerals:
    """A column's cells stripped to sign, digits and marks; null where a cell is no number under either mark."""

    bare: pa.Array
    unit: str | None = None
    notes: tuple[Note, ...] = ()
    plain: tuple[str, pa.Array] | None = None  # the mark and the values, where a plain cast read every cell
    native: bool = False  # from a workbook, where a plain number's point is a decimal point whatever text cells use

    @cached_property
    def _valid(self) -> dict[str, np.ndarray]:
        return {mark: matches(self.bare, form) for mark, form in _FORMS.items()}

    @cached_property
    def _undecided(self) -> pa.Array:
        """Cells such as 1,250 and 1.250."""
        both = self.bare.filter(self._valid[POINT] & self._valid[COMMA])
        return both.filter(flags(pc.or_(pc.match_substring(both, ","), pc.match_substring(both, "."))))

    def votes(self, mark: str) -> int:
        """How many cells can only be read with this decimal mark."""
        if self.plain and COMMA in (mark, self.plain[0]):
            return len(self.bare) if mark == self.plain[0] else 0
        only = self._valid[mark] & ~self._valid[COMMA if mark == POINT else POINT]
        return int((only & ~matches(self.bare, PLAIN) if self.native else only).sum())

    def shows(self, mark: str) -> bool:
        """Whether the column speaks for the file. A column of choices such as 1,2 and 1,2,3 does not."""
        if not self.votes(mark) or self.votes(mark) <= self.votes(COMMA if mark == POINT else POINT):
            return False
        return bool(self.plain or self._valid[mark].sum() >= 0.9 * matches(self.bare, r"^[-+]?[\d.,]+$").sum())

    def two_way_cells(self, character: str) -> pa.Array:
        if self.plain and (character == "," or self.plain[0] == COMMA):
            return self.bare[:0]
        return self._undecided.filter(pc.match_substring(self._undecided, character))

    @property
    def has_english_currency(self) -> bool:
        return self.unit in _ENGLISH_CURRENCIES

    def values(self, mark: str) -> pa.Array:
        if self.plain and mark == self.plain[0]:
            return self.plain[1]
        text = pc.replace_substring(blanked(self.bare, ~self._valid[mark]), "," if mark == POINT else ".", "")
        if mark == COMMA:
            text = pc.replace_substring(text, ",", ".")
            if self.native:
                text = pc.coalesce(text, blanked(self.bare, ~matches(self.bare, PLAIN)))
        return finite(text.cast(pa.float64()))


def finite(values: pa.Array) -> pa.Array:
    return blanked(values, flags(pc.invert(pc.is_finite(values))))


def read_numerals(cells: pa.Array, sample: list[str], *, native: bool, fractions: bool) -> Numerals:
    if plain := _cast(cells, sample):
        return Numerals(cells, plain=plain, native=native)
    dressed = ~matches(cells, _BARE) & flags(cells.is_valid())
    if not dressed.any():
        return Numerals(cells, native=native)
    written = cells.filter(dressed)
    content = raw_bytes(written)[1].tobytes()
    # Every fraction has a slash or a byte beyond ASCII, and looking for those is cheaper than a pattern.
    divided = without_fractions(written) if fractions and (b"/" in content or not content.isascii()) else None
    parts = _undress_by_shape(divided or written)
    bare, unit, notes = _agree_on_unit(parts, bare_count=len(cells) - cells.null_count - len(parts))
    if divided:
        notes += (Note("fractions", "Fractions are read as numbers: 1/2 is 0.5."),)
    if b"-" in content and flags(pc.and_(pc.ends_with(written, "-"), pc.starts_with(bare, "-"))).any():
        notes += (Note("trailing_minus", "A minus after a number is read as its sign: 5- is −5.", warning=True),)
    return Numerals(pc.replace_with_mask(cells, pa.array(dressed), bare), unit, notes, native=native)


def _cast(cells: pa.Array, sample: list[str]) -> tuple[str, pa.Array] | None:
    """The cheap way, for a column as a program would write it, with either mark."""
    commas = sum("," in cell and not re.match(_FORMS[POINT], cell) for cell in sample)
    mark = COMMA if 20 * commas >= max(1, len(sample)) else POINT
    if not all(re.match(PLAIN, cell.replace(",", ".") if mark == COMMA else cell) for cell in sample):
        return None
    try:
        return mark, finite((translated(cells, b",.", b".,") if mark == COMMA else cells).cast(pa.float64()))
    except pa.ArrowInvalid:
        return None  # Some cell outside the sample is not plain.


def _undress_by_shape(cells: pa.Array) -> pa.StructArray:
    """A million prices have a few shapes, such as ($1,111.11), and only those need taking apart."""
    if len(cells) < _WORTH_A_SHORTCUT:
        return _undress(cells)
    digits = pc.utf8_trim(cells, "$€£¥%()+-− \u00a0\u202f*#")
    simple = matches(digits, r"^[\d.,]+$")
    shapes = pc.if_else(pa.array(simple), shapes_of(cells), cells).dictionary_encode()
    bare, *rest = _undress(shapes.dictionary).take(shapes.indices).flatten()
    signed = joined(pc.if_else(pc.starts_with(bare, "-"), "-", ""), digits)
    return pa.StructArray.from_arrays([pc.if_else(pa.array(simple), signed, bare), *rest], _PARTS)


def _undress(cells: pa.Array) -> pa.StructArray:
    """Each cell's bare number, its unit, and whether a footnote mark follows it."""
    cells = blanked(cells, ~matches(cells, r"[\d０-９]"))
    cells = rewritten(cells, matches(cells, r"[^ -~]|\d[dDE][-+]?\d|10\^"), _respell)
    if cells.null_count == len(cells):
        return pa.StructArray.from_arrays([cells, cells, pa.nulls(len(cells), pa.bool_())], _PARTS)
    opening, sign, before, inner, digits, after, close, mark = pc.extract_regex(cells, _DRESSED).flatten()
    signs = pc.replace_substring(joined(opening, sign, inner, close), "%", "")
    negative = pc.is_in(signs, pa.array(["-", "()", "(-)"]))
    prefix = pc.if_else(negative, "-", pc.if_else(pc.is_in(signs, pa.array(["", "+"])), "", NO_TEXT))
    digits = rewritten(digits, matches(digits, look.GROUP_MARK), _ungroup)
    unit = joined(before, after, pc.utf8_trim(close, ")-"))
    marked = pc.and_not(pc.not_equal(mark, ""), pc.starts_with(cells, "*"))  # **2** is Markdown's bold
    return pa.StructArray.from_arrays([joined(prefix, digits), unit, marked], _PARTS)


def _ungroup(digits: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(digits, look.GROUP_MARK, "")


def _respell(cells: pa.Array) -> pa.Array:
    """Full-width digits, the many minus signs, and powers of ten, as a program would write them."""
    cells = pc.replace_substring_regex(cells, f"^({_SUPERSCRIPT_POWER})$", r"1×\1")
    cells = pc.replace_substring_regex(cells, f"{_GAP}[x×*·]{_GAP}10\\^?([-+−]?\\d+|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)$", r"e\1")
    # Elsewhere a raised digit is a footnote mark, which normalising would join to the number.
    wide = matches(cells, "[０-９％．，－＋￥]") & ~matches(cells, "[¹²³⁴-⁹①-⑳]") | matches(cells, "e⁻?[⁰¹²³⁴-⁹]+$")
    cells = rewritten(cells, wide, lambda some: pc.utf8_normalize(some, "NFKC"))
    cells = pc.replace_substring_regex(cells, "[−–—‐‑]", "-")
    return pc.replace_substring_regex(cells, r"([\d.])[dDE]([-+]?\d)", r"\1e\2")


def _agree_on_unit(parts: pa.StructArray, bare_count: int) -> tuple[pa.Array, str | None, tuple[Note, ...]]:
    """A column has one unit: 300 g among kilograms is unread, as is 1.2M among plain numbers."""
    bare, units, marked = parts.flatten()
    units = blanked(units, flags(bare.is_null()))
    total = bare_count + len(bare) - bare.null_count
    has_unit = flags(pc.not_equal(units, ""))
    lettered = matches(units, look.whole(look.FOOTNOTE_LETTER))
    unit, count = commonest(units.filter(has_unit & ~lettered))
    # A sheet may show its currency or percent sign on the first row only.
    is_symbol = bool(re.fullmatch(f"%|‰|{look.CURRENCY}", unit))
    if not is_symbol and count <= total / 2:
        unit = ""
    # Whole numbers that mostly have a letter, such as 1a and 1b, are labels.
    letters_are_marks = lettered.any() and not unit and (lettered.sum() <= total / 2 or matches(bare, "[.,]").any())
    kept = ~has_unit | flags(pc.equal(units, unit)) | (lettered & letters_are_marks)
    notes = []
    if letters_are_marks or flags(marked).any():
        notes.append(Note("footnote_marks", "Some numbers have a footnote mark after them. They are used without it."))
    if unit == "%":
        mixed = count < total
        message = "Percentages are read as written: 42% is 42." + " Some cells have no % sign." * mixed
        notes.append(Note("percentages", message, warning=mixed))
    return blanked(bare, ~kept), unit or None, tuple(notes)
