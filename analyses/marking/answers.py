"""What a student typed, and the values that it can stand for."""

import math
import re
import unicodedata
from typing import NamedTuple

from analyses.text.numerals import Numeral, plain_character, read_numeral

LONGEST_ANSWER = 60
_DIGITS_NEVER_PADDING = 3  # 49700 may be 49713 rounded, but 10 is not 12.5
_FEWEST_DIGITS_CUT_TO = 3
_CALCULATOR_NOISE = 1e-12
_SHARES = ("r_squared", "adj_r_squared", "p")
_NO_VALUE = ("undefined", "none", "does not exist", "∞", "infinity", "infinite")

_SUPERSCRIPT = re.compile(r"[⁺⁻]?[⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_SYMBOLS = str.maketrans("⁄÷", "//")
_LABEL = re.compile(r"^[^\W\d][^=≈<>≤≥]{0,15}[=≈] ?")  # the “p =” of “p = 0.38”
_EITHER_SIGN = re.compile(r"^(?:±|\+/?-) ?")
_ROOT = re.compile(r"(?:√|sqrt) ?(.+)")
_MIXED_NUMBER = re.compile(r"(\d+) (\d{1,2}) ?/ ?(\d+)", re.ASCII)
_BOUNDS = re.compile(r"(?:(?P<above>[^<≤]+)[<≤]=? ?p ?|p ?)?[<≤]=?(?P<below>.+)|(?:p ?)?[>≥]=?(?P<only_above>.+)")


class Unreadable(ValueError):
    """Its text tells the student what to type."""


class Answer(NamedTuple):
    """Stands for anything from `low` to `high`. All three are NaN where the student says that there is no value."""

    value: float
    low: float
    high: float
    digits: float  # significant ones; infinite for a fraction, and 0 for a bound

    def times(self, factor: float) -> "Answer":
        low, high = sorted((self.low * factor, self.high * factor))
        return Answer(self.value * factor, low, high, self.digits)


def read_answer(text: str, name: str, expected: float) -> Answer:
    """Reads one answer. `expected` only settles a spelling that reads two ways: 1,250, or 81 for an R² of 81%."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"That is too long for a number. Use at most {LONGEST_ANSWER} characters.")
    plain = _plain(text)
    if plain in _NO_VALUE:
        return Answer(math.nan, math.nan, math.nan, 0)
    if name == "p" and (bounds := _BOUNDS.fullmatch(plain)):
        low, high = bounds["above"] or bounds["only_above"] or "0", bounds["below"] or "1"
        return _between(_readings(low, name)[0].value, _readings(high, name)[0].value)
    if name == "t_critical":
        plain = _EITHER_SIGN.sub("", plain)
    likeliest, *others = _readings(plain, name)
    if not math.isfinite(likeliest.high - likeliest.low):
        raise Unreadable("That number is too large. Check its exponent.")
    answer = next((other for other in others if expected and 1 / 2 < other.value / expected < 2), likeliest)
    noise = abs(answer.value) * _CALCULATOR_NOISE if expected else _CALCULATOR_NOISE
    return answer._replace(low=answer.low - noise, high=answer.high + noise)


def _between(low: float, high: float) -> Answer:
    """A bound on p, provided that it says as much as a printed table of t would."""
    is_telling = high <= 0.25 or low >= 0.05 or (low > 0 and high <= 0.5) or (low >= 0.01 and high == 1)
    if not (0 <= low < high <= 1 and is_telling):
        raise Unreadable("That bound says too little about p. Give its value, or a bound such as < 0.05 or > 0.1.")
    return Answer((low + high) / 2, low, high, 0)


def _plain(text: str) -> str:
    text = _VULGAR_FRACTION.sub(r" \g<0>", _SUPERSCRIPT.sub(r"^\g<0>", text))
    text = "".join(map(plain_character, unicodedata.normalize("NFKC", text)))
    text = " ".join(text.translate(_SYMBOLS).lower().split())
    return _LABEL.sub("", text).lstrip("=≈~ ").removesuffix("...")


def _readings(text: str, name: str) -> list[Answer]:
    """What the text can mean, the likeliest first. A share may be a percentage."""
    text = text.strip()
    if name not in _SHARES:
        return _signed(text)
    readings = _signed(text.removesuffix("%"))
    percent = readings[0].times(0.01)
    if text.endswith("%"):
        return [percent]
    return [*readings, percent] if abs(readings[0].value) > 1 else readings


def _signed(text: str) -> list[Answer]:
    text = text.strip()
    if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        return _signed(text[1:-1])
    sign = -1 if text.startswith("-") else 1
    return [reading.times(sign) for reading in _unsigned(text[1:].strip() if text[:1] in "+-" else text)]


def _unsigned(text: str) -> list[Answer]:
    try:
        if mixed := _MIXED_NUMBER.fullmatch(text):
            return [_exactly(int(mixed[1]) + int(mixed[2]) / int(mixed[3]))]
        if text.count("/") == 1:
            top, bottom = (_signed(part) for part in text.split("/"))
            return [_exactly(above.value / below.value) for above in top for below in bottom]
    except ZeroDivisionError:
        raise Unreadable("That fraction divides by zero. Where a value does not exist, type “undefined”.") from None
    if (radical := _ROOT.fullmatch(text)) and (radicand := _signed(radical[1])[0].value) >= 0:
        return [_exactly(math.sqrt(radicand))]
    if not text.startswith(("+", "-")) and (numerals := list(read_numeral(text).values())):
        # A point alone is a decimal point. So, more likely than not, is the comma of 1,250.
        numerals = sorted(numerals, key=lambda each: not each.decimals) if "," in text else numerals[:1]
        return [_decimal(numeral) for numeral in numerals]
    raise Unreadable("That cannot be read as a number. Type it like −4.57 or 22/7, with no unit.")


def _exactly(value: float) -> Answer:
    return Answer(value, value, value, math.inf)


def _decimal(numeral: Numeral) -> Answer:
    _, whole, decimals, exponent = numeral
    digits = (whole + decimals).lstrip("0")
    padding = 0
    if not decimals and exponent is None:
        padding = max(0, len(digits) - max(len(digits.rstrip("0")), _DIGITS_NEVER_PADDING))
    place = (exponent or 0) - len(decimals)
    value, unit = float(f"{digits or 0}e{place}"), float(f"1e{place + padding}")
    # Many people cut decimals off and do not round them: 3.57 for 3.576. With fewer digits left, too much is lost.
    may_be_cut = len(digits) >= _FEWEST_DIGITS_CUT_TO and not padding
    above = unit * (0.999 if may_be_cut else 0.5)
    return Answer(value, value - unit / 2, value + above, len(digits) - padding)
