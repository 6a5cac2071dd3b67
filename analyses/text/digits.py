"""Figures as people read them: by significant digits, with a true minus sign."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

MINUS = "−"
UNDEFINED = "—"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PLAIN_EXPONENTS = range(-5, 15)
TYPED_DIGITS = 15  # the most that a double is sure to keep
MOST_NINES = 8  # in an r or R²: more would tell only of rounding
_MOST_ALIGNED_PLACES = 8
_LARGE_ESTIMATE_EXPONENT = 7


def as_typed(value: float) -> Fraction:
    """The shortest decimal that gives this float back."""
    return Fraction(repr(float(value)))


def number_text(value: float) -> str:
    """A number as a form or a script takes it, with every digit."""
    return repr(float(value) + 0.0).removesuffix(".0")


def rounded(value: float | Fraction, digits: int) -> Decimal:
    """Round half away from zero, as textbooks do, to a number of significant digits."""
    context = _rounding_to(digits)
    if isinstance(value, Fraction):
        return context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    return Decimal(repr(float(value) + 0.0)).normalize(context)


@lru_cache(maxsize=64)
def _rounding_to(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP)


def figure(value: float | Fraction | None, digits: int = 4, *, grouped: bool = True) -> str:
    """A number for prose or a table. Whole digits are never rounded away: 49713.2 is 49,713, not 49,710.

    Four digits are not grouped, since they are often a year.
    """
    if value is None:
        return UNDEFINED
    short = rounded(value, digits)
    exponent = short.adjusted()
    if exponent not in PLAIN_EXPONENTS:
        return _with_power_of_ten(short)
    shown = rounded(value, max(digits, min(exponent + 1, TYPED_DIGITS)))
    return format(shown, ",f" if grouped and shown.adjusted() >= 4 else "f").replace("-", MINUS)


def estimate_figure(value: float | None, digits: int = 4, *, grouped: bool = True) -> str:
    """A fitted constant. From ten million up it has only the digits asked for: 1.885 × 10⁹, not 1,885,322,562."""
    if value is not None and (short := rounded(value, digits)).adjusted() >= max(digits, _LARGE_ESTIMATE_EXPONENT):
        return _with_power_of_ten(short)
    return figure(value, digits, grouped=grouped)


def _with_power_of_ten(number: Decimal) -> str:
    mantissa = f"{number:e}".partition("e")[0]
    return f"{mantissa} × 10{superscript(number.adjusted())}".replace("-", MINUS)


def figure_in_full(value: float | Fraction) -> str:
    """A value from the data or a form, with every digit that was typed."""
    return figure(value, TYPED_DIGITS, grouped=False)


def aligned(values: Sequence[float | None], most_places: int | None = None) -> list[str]:
    """A column of figures with their decimal points in line, and no more places than any of them needs."""
    numbers = [None if value is None else rounded(value, TYPED_DIGITS) for value in values]
    present = [number for number in numbers if number]
    places = max((-int(number.as_tuple().exponent) for number in present), default=0)
    places = max(0, places if most_places is None else min(places, most_places))
    if places > _MOST_ALIGNED_PLACES or any(number.adjusted() + places >= TYPED_DIGITS for number in present):
        return [figure(value, TYPED_DIGITS if most_places is None else 6, grouped=False) for value in values]
    with localcontext(rounding=ROUND_HALF_UP):
        return [UNDEFINED if number is None else f"{number:z.{places}f}".replace("-", MINUS) for number in numbers]


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def p_value(p: float | None, digits: int = 3) -> str:
    """A tail area that underflows a double is a bound, not zero."""
    if p is not None and p < 1e-300:
        return f"< 10{superscript(-300)}"
    return figure(p, digits)


def p_statement(p: float) -> str:
    """`p = 0.0374`, or `p < 0.0001` where more digits would say nothing more."""
    return "p < 0.0001" if p < 1e-4 else f"p = {p_value(p)}"


def share(value: float | None, digits: int = 4) -> str:
    """R² and the like: digits are added until a value short of 1 no longer reads as 1, up to a point."""
    while value is not None and abs(value) < 1 and abs(rounded(value, digits)) == 1:
        digits += 1
        if digits > MOST_NINES:
            return f"{MINUS if value < 0 else ''}0.{'9' * MOST_NINES}…"
    return figure(value, digits)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@lru_cache(maxsize=64)
def percent(part: float, digits: int = 10) -> str:
    """Digits are added until a part short of the whole no longer reads as 100%."""
    while part < 1 and rounded(part, digits) == 1:
        digits += 1
    return f"{figure(as_typed(part) * 100, digits)}%"


def digits_to_resolve(low: float, high: float, digits: int) -> int:
    """Significant digits that give this many within a range, however far from 0 the range lies."""
    if low == high:
        return TYPED_DIGITS
    return min(17, digits + max(0, math.floor(math.log10(max(abs(low), abs(high)) / (high - low)))))


def digits_to_tell_apart(first: float | None, second: float | None) -> int:
    """Enough significant digits to show two of the difference between two figures."""
    if first is None or second is None or first == second:
        return 4 if first is None else 10
    shared = math.log10(max(abs(first), abs(second))) - math.log10(abs(first / 2 - second / 2) or math.ulp(0))
    return min(max(4, math.ceil(shared) + 2), 16)


def interval_text(
    low: float | None, high: float | None, digits: int, written: Callable[[float, int], str] = figure
) -> str | None:
    """One end may be missing, where a transformed value has none that far out."""
    if low is None:
        return None if high is None else f"below {written(high, digits)}"
    return f"above {written(low, digits)}" if high is None else f"{written(low, digits)} to {written(high, digits)}"
