"""The one grammar for a number as people write it: in a table's cell, a form's field or a student's answer."""

import re
import unicodedata
from typing import NamedTuple

POINT, COMMA = "point", "comma"
GROUP_MARKS = " '"
DIGITS = r"(?:[0-9]{1,3}(?:[ '][0-9]{3})+(?![0-9])(?:[.,][0-9]*)?|[.,]?[0-9][0-9.,]*)"
EXPONENT = r"(?:[eEdD][-+]?[0-9]+)"
# As a program writes one, less its sign. An expression takes only these, since a comma there parts arguments.
PLAIN_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
POWER_OF_TEN = r" ?[x×*·] ?10(?: ?\^ ?\(?([-+]?[0-9]+)\)?|([⁺⁻]?[⁰¹²³⁴-⁹]+))"

_SIGNS = {
    **dict.fromkeys("−–—‐‑－", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009\u3000", " "),
    **dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c", ""),  # marks of writing direction
    **dict(zip("＋．，％￥：／٫٬٪’", "+.,%¥:/.'%'", strict=True)),
}
_NUMBER = re.compile(rf"([-+]?) ?({DIGITS})(?: ?[eEdD]([-+]?[0-9]{{1,4}}))?")


def _form(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return re.compile(rf"(\d*|{grouped}|\d{{1,3}}(?:[{GROUP_MARKS}]\d{{3}})+)(?:{decimal}(\d*))?")


_FORMS = {POINT: _form(r"\.", ","), COMMA: _form(",", r"\.")}


class Numeral(NamedTuple):
    """One reading of a number, with its digits as they were typed."""

    negative: bool
    whole: str
    decimals: str
    exponent: int | None

    @property
    def value(self) -> float:
        size = float(f"{self.whole or 0}.{self.decimals}e{self.exponent or 0}")
        return -size if self.negative else size


def plain_character(character: str) -> str:
    """A digit of any script, or a sign that goes with digits, as ASCII has it. Anything else is left alone."""
    return str(unicodedata.decimal(character)) if character.isdecimal() else _SIGNS.get(character, character)


def with_exponent(text: str) -> str:
    """1.5×10^3, 1.5×10³ and 10³ as a program would write them."""
    text = re.sub(r"^([-+]?)(?=10[\^⁺⁻⁰¹²³⁴-⁹])", r"\g<1>1×", text)
    return re.sub(POWER_OF_TEN, lambda power: f"e{power[1] or from_superscript(power[2])}", text)


def split_digits(digits: str, mark: str) -> tuple[str, str] | None:
    """The digits before and after the decimal mark; None if they cannot be read with that mark."""
    parts = _FORMS[mark].fullmatch(digits)
    return (re.sub(r"\D", "", parts[1]), parts[2] or "") if parts else None


def read_numeral(text: str) -> dict[str, Numeral]:
    """A number with no unit, under each decimal mark that fits it. Only such as 1,250 and 1.250 read two ways."""
    number = _NUMBER.fullmatch(with_exponent("".join(map(plain_character, text)).strip()))
    if not number:
        return {}
    sign, digits, exponent = number.groups()
    power = int(exponent) if exponent else None
    splits = {mark: split_digits(digits, mark) for mark in (POINT, COMMA)}
    return {mark: Numeral(sign == "-", *split, power) for mark, split in splits.items() if split}


def from_superscript(raised: str) -> str:
    return unicodedata.normalize("NFKC", raised).replace("−", "-")
