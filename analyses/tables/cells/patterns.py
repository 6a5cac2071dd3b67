"""What one cell can look like. Patterns are written so that both `re` and Arrow's RE2 take them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from analyses.tables.cells.date_forms import ZONE, is_plainly_a_date
from analyses.tables.cells.languages import ENGLISH_MONTHS
from analyses.tables.cells.shapes import LONGEST_VALUE
from analyses.text.numerals import plain_character

SPREADSHEET_ERROR = r"#(?:N/A|N/D|NV|NA|DIV/0!|VALUE!|WERT!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#+)|Err:\d+"
MISSING = (
    r"N[AD]|n[ad]|(?i:n/[ad]|n\.\s?a\.?|n\.d\.?|[-+]?nan|nat|<na>|null|none|nil|missing|\\n|\.[a-z]|\[[a-z]\]|\((?:na|[dxsz])\)"
    rf"|[$€£]? *[-–—−]+|[.*?_…:/]+|: [a-z]{{1,3}}|{SPREADSHEET_ERROR})"
)
RULE = r"[-+:|* ├┌└╞]{0,4}[-=_~─━═]{3}[-=_~+:|*─━═┼┬┴├┤┌┐└┘╞╪╡ ]*|:-+:?|-+:|```\w*"
COMMENT_MARKS = ("#", "//")

SPACE = "[ \u00a0\u202f\u2009]"
SIGN = "[-+−–—‐‑－＋]"
# Ł and Ј are the byte of £ in other code pages.
CURRENCY = (
    r"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[₠-₿£¥￥¢฿৳֏ƒŁЈ]|Rs\.?|kr\.?|zł|Kč|円|元"
    r"|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
)
_SI_UNIT = r"[pnuµμmcdhkMG]?(?:mol|Hz|Pa|Wh|Ah|eV|bar|[Oo]hms?|cal|rad|[mgsLlNJWVAΩ])"
_OTHER_UNIT = (
    r"[°º] ?[CFK]?|℃|[munµμ]?M|[mµμu]S|[kKMG]B|K|h|dBm?|ha|mmHg|m?AU"
    r"|(?i:deg(?:rees?)?[ _]?[CFK]?|(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|lb|mile|volt|amp|meter"
    r"|metre|gram|tonne|ton|knot|count|dollar|euro)s?|in|inch|inches|ft|feet|oz|mi|mph|kph|rpm|bpm|pp[mbt]|psi|atm|lux)"
)
_POWER = r"(?:\^?-?[123]|⁻?[¹²³])?"
UNIT = rf"(?:{_SI_UNIT}|{_OTHER_UNIT})(?:[²³]|\^[23])?(?:[/·*](?:{_SI_UNIT}|{_OTHER_UNIT}){_POWER})*"
FOOTNOTE_MARK = r"[*#†‡§]+|[¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᵖʳ]+|(?:\[[\w ]{1,20}\])+|\((?:[A-Za-z]|est\.?)\)"
FOOTNOTE_LETTER = "b[depu]{1,2}|d[epu]|e[pu]|[abcdepruEPR]"  # Eurostat runs its flags together
OUT_OF = r"/ \d+"  # a mark in a quiz: 7 / 10
FRACTION = r"[-−]?(?:(?:\d{1,6} )?[1-9]\d{0,2}/(?:[234568]|1[026]|20|32|64|128|10{2,4})|(?:\d{1,6} ?)?[¼½¾⅓⅔⅛⅜⅝⅞])"
GROUP_MARK = "[ \u00a0\u202f\u2009'’]"
EXPONENT = rf"(?:[eEdD]{SIGN}?\d+|{SPACE}?[x×*·]{SPACE}?10(?:\^{SIGN}?\d+|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))"

CLOCK = rf"\d{{1,3}}[:h]\d\d(?::\d\d(?:[.,]\d+)?|\.\d+)?(?:{SPACE}?[AaPp]\.?[Mm]\.?)?"
WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)"
_MONTH = f"(?i:{'|'.join(ENGLISH_MONTHS)})"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# For finding where a date ends among spaces, and telling it from a remark. `date_form` is what reads one.
DATE = (
    rf"(?:\d\d?\.? (?:de )?[^\d\s]{{3,12}} (?:de )?(?:19|20)\d\d|\d{{4}}-?W\d\d(?:-\d)?"
    rf"|\d{{4}}[-/.] ?\d\d?[-/.] ?\d\d?\.?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{{4}}|\d\d)"
    rf"|\d{{4}}[-/M]\d\d?|\d\d?[-/]\d{{4}}"
    rf"|\d{{4}}年\d\d?月(?:\d\d?日)?|\d{{4}}[- ]?Q[1-4]|Q[1-4][- /]?\d{{4}}|\d{{4}}[- /]?{_MONTH}(?:[- /]\d\d?)?"
    rf"|{WEEKDAY}?(?:{_DAY}(?:[-/. ]*| of | de ){_MONTH}(?:[-/., ]*| de )|{_MONTH}[-/. ]+{_DAY}[-/, ]+)(?:\d{{4}}|\d\d)"
    rf"|{_MONTH}(?:[-/., ]+\d{{4}}|-\d\d)|{WEEKDAY}\d\d?[-/.]\d\d?[-/.]\d{{2,4}})"
)
COMPACT_DATE = (  # yyyymm, and perhaps dd, hh, mm and ss
    r"(?:1[89]|20)\d\d(?:0[1-9]|1[0-2])(?:(?:0[1-9]|[12]\d|3[01])(?:(?:[01]\d|2[0-4])(?:[0-5]\d){0,2})?)?"
)
MOMENT = rf"{DATE}(?:(?:[T_:]|,? +| at ){CLOCK} ?(?:{ZONE})?)?|{WEEKDAY}{_MONTH} +\d\d? {CLOCK} (?:(?:{ZONE}) )?\d{{4}}"

_THOUSANDS = rf"\d{{1,3}}(?:(?:,\d\d)*,\d{{3}}|(?:(?:[.,，]|{GROUP_MARK})\d{{3}})+)"
_GROUPED = rf"(?:\d+(?:[.,．，]\d*)?|[.,]\d+|{_THOUSANDS}(?:[.,．]\d+)?)"
_AMOUNT = rf"['(*]*{SIGN}?{SPACE}*(?:{CURRENCY})?{SPACE}*\(?{SIGN}?{_GROUPED}{EXPONENT}?{SPACE}*"
NUMBER = rf"{_AMOUNT}(?:[%％‰]|{CURRENCY})?\)?%?-?{SPACE}?(?:{FOOTNOTE_MARK}|{FOOTNOTE_LETTER})?"
_SCALE = r"[kKmM]|(?i:bn|mn|tn|thousand|[mb]illion|trillion)"
MEASURE = rf"{_AMOUNT}(?:{UNIT}|{OUT_OF}|(?:{_SCALE}){SPACE}?(?:{CURRENCY})?)"
PLUS_MINUS = r"±|\+/[-−–]|\+[-−]"
_BARE = rf"{SIGN}?[\d.,]+{EXPONENT}?"
_IN_UNITS = rf"(?:{SPACE}?(?:{UNIT}|%))?"
# For finding where such a cell ends, and that it is a value. `uncertain.py` is what reads one.
UNCERTAIN = (
    rf"\(?{_BARE}(?:{_IN_UNITS}{SPACE}?\(?(?:{PLUS_MINUS}){SPACE}?{_BARE}%?\)?|\([\d.,]+\)){EXPONENT}?{_IN_UNITS}\)?"
)


class Cell(Enum):
    BLANK = auto()
    MISSING = auto()
    WORD = auto()
    NUMBER = auto()
    MEASURE = auto()  # a number with its unit: 5 kg
    MOMENT = auto()
    CLOCK = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and kinds are counted by the million


VALUES = (Cell.NUMBER, Cell.MEASURE, Cell.MOMENT, Cell.CLOCK)

names_a_label = re.compile(
    r"(?i)name|label|id$|sample|student|pupil|subject|countr|land|geo|state|region|city|site|item|product"
).search

DATE_NAME = "date|datum|day|fecha|time|yyyymm|month|period|日付|日期"
names_a_date = re.compile(DATE_NAME, re.IGNORECASE).search

_RATING = r"\d\d?(?: - | ?= ?)[^\W\d_][^\d\s?]*(?: [^\d\s?]+){0,4}"  # 1 - Strongly disagree
_AS_ONES = str.maketrans("023456789", "1" * 9)
_is_plain = re.compile(r"-?\d+\.?\d*").fullmatch
_are_plain = re.compile(r"(?:-?[0-9]{1,30}+\.?+[0-9]{0,30}+(?:\0(?!$)|$))++").fullmatch
_has_telling_digits = re.compile(r"^[^/]*/[^/]*$|[\^x×*·]").search  # as in 1/2 and 10^3; elsewhere the shape is enough
_has_digit = re.compile(r"[\d¼-¾⅓-⅞]").search
_is_missing = re.compile(MISSING).fullmatch
_as_value = re.compile(
    f"(?P<NUMBER>{NUMBER}|{FRACTION})|(?P<MEASURE>{MEASURE}|{_RATING}|{UNCERTAIN})|(?P<CLOCK>{CLOCK})"
).fullmatch


def whole(pattern: str) -> str:
    return f"^(?:{pattern})$"


def classify(cell: str) -> Cell:
    """For finding the layout from a sample. What a cell is worth is decided later, a column at a time."""
    if not cell:
        return Cell.BLANK
    if len(cell) > LONGEST_VALUE:
        return Cell.WORD
    if _is_plain(cell):
        return Cell.NUMBER
    return _classified(cell if _has_telling_digits(cell) else cell.translate(_AS_ONES))


def classify_all(cells: Sequence[str]) -> list[Cell]:
    """Most rows and columns hold only plain numbers, which one match shows."""
    text = "\0".join(cells)
    return [Cell.NUMBER] * len(cells) if _are_plain(text) else list(map(classify, cells))


@lru_cache(maxsize=8192)
def _classified(cell: str) -> Cell:
    if _has_digit(cell):
        plain = cell if cell.isascii() else "".join(map(plain_character, cell))
        if value := _as_value(plain):
            return Cell[str(value.lastgroup)]
        if is_plainly_a_date(shape_of(plain)):
            return Cell.MOMENT
    return Cell.MISSING if _is_missing(cell) else Cell.WORD


def shape_of(cell: str) -> str:
    """With every digit as 1."""
    return (cell if cell.isascii() else "".join(map(plain_character, cell))).translate(_AS_ONES)


def quoted(text: str) -> str:
    """A piece of the file, short enough for a message."""
    text = " ".join(text[:200].split())
    return f"“{text[:60]}{'…' if len(text) > 60 else ''}”"
