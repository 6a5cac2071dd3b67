"""How many digits to print, so that every printed result can be worked out again from its printed operands."""

import math
from collections.abc import Mapping, Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from analyses.by_hand.expressions import Arithmetic, Constant, Expression, Op, evaluate, t_critical, two_tails
from analyses.text.digits import TYPED_DIGITS

# A value that ends within this many more digits is printed whole. So none is ever rounded from exactly half way.
_DIGITS_TO_FINISH = 3
_SMALL_CELL_LOSS = 3  # digits that a column's small cells may lose to share its decimal places
_LONGEST_DECIMAL = 40
_MOST_DIGITS = 2000  # enough to span the squares of all doubles
_DIGITS_TO_HURRY = 20  # Beyond it, each try adds more digits than the last.
IN_FULL = math.inf
_UNROUNDED = Context(prec=MAX_PREC)
_ZERO = Decimal(0)
_SMALLEST_P = Decimal("1e-300")


class Shown(NamedTuple):
    number: Decimal | Fraction  # a rounded Decimal keeps its trailing zeros
    exact: bool
    slack: Decimal  # half a unit in the last place that counts
    is_bound: bool = False  # the value lies somewhere below the number


@cache
def _context(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=256)
def _half_unit(place: int) -> Decimal:
    return Decimal((0, (5,), place - 1))


class Figure:
    """An exact value, ready to be printed to any number of digits. `length` counts those of its decimal."""

    __slots__ = ("_bottom", "_decimal", "_top", "exponent", "length", "value")

    def __init__(self, value: Fraction | int) -> None:
        self.value = value
        self._top, self._bottom = Decimal(value.numerator), Decimal(value.denominator)
        context = _context(_LONGEST_DECIMAL)
        self._decimal = context.normalize(context.divide(self._top, self._bottom))
        self.exponent = self._decimal.adjusted()
        ends = _UNROUNDED.multiply(self._decimal, self._bottom) == self._top
        self.length = len(self._decimal.as_tuple().digits) if ends else math.inf

    @property
    def is_short_fraction(self) -> bool:
        """Whether it is easy to read as a fraction, such as 25/13, and no decimal gives it exactly."""
        top, bottom = abs(self.value.numerator), self.value.denominator
        return self.length == math.inf and bottom < 1000 and top * bottom < 1_000_000

    def in_full(self) -> Shown:
        return Shown(Fraction(self.value) if self.length == math.inf else self._decimal, True, _ZERO)

    def to(self, digits: int) -> Shown:
        if not self._top:
            return Shown(_ZERO, True, _ZERO)
        if digits <= self.exponent < TYPED_DIGITS:
            digits = self.exponent + 1
        if self.length <= digits + _DIGITS_TO_FINISH:
            return Shown(self._decimal, True, _half_unit(self.exponent + 1 - max(digits, int(self.length))))
        number = _context(digits).divide(self._top, self._bottom)
        return Shown(number, False, _half_unit(number.adjusted() + 1 - digits))


class TailArea(Figure):
    """A p-value, which is printed as a bound where a double cannot hold it."""

    def to(self, digits: int) -> Shown:
        return Shown(_SMALLEST_P, False, 2 * _SMALLEST_P, True) if self._decimal < _SMALLEST_P else super().to(digits)

    def in_full(self) -> Shown:
        return self.to(_LONGEST_DECIMAL)


def show(figures: Figure | list[Figure], digits: float, aligned: bool = False) -> Any:
    """A Shown, or a column of them. If `aligned`, its largest cell has `digits` and the rest end at the same place."""
    if isinstance(figures, Figure):
        return figures.in_full() if digits == IN_FULL else figures.to(int(digits))
    exponents = [figure.exponent for figure in figures if figure.value]
    if digits == IN_FULL or not exponents:
        return [figure.in_full() for figure in figures]
    largest, most = max(exponents), int(digits)
    zero = Shown(_ZERO, True, _half_unit(largest + 1 - most))
    most_lost = _SMALL_CELL_LOSS if aligned else 0
    return [
        figure.to(most - min(largest - figure.exponent, most_lost))
        if figure.value or isinstance(figure, TailArea)
        else zero
        for figure in figures
    ]


def all_exact(shown: Shown | list[Shown]) -> bool:
    return all(cell.exact for cell in shown) if isinstance(shown, list) else shown.exact


def settle(
    claims: Sequence[tuple[str, Expression]],
    figures: Mapping[str, Figure | list[Figure]],
    fewest_digits: Mapping[str, float],
    aligned: bool,
) -> dict[str, Any]:
    """Prints each named figure, adding digits to the operands of each (result, formula) until it gives that result."""
    digits = dict(fewest_digits)
    shown = {name: show(figures[name], digits[name], aligned) for name in digits}
    tries, unsettled = 0, True
    while unsettled:
        unsettled = False
        for result, formula in reversed(claims):
            while rough := _too_rough(shown[result], formula, shown, digits):
                tries, unsettled = tries + 1, len(claims) > 1
                # Rounded operands may never give exactly 0, or a fraction, however many digits they have.
                in_full = not any(cell.slack for cell in _cells(shown[result]))
                for name in rough:
                    stride = 1 + digits[name] // _DIGITS_TO_HURRY * tries
                    digits[name] = IN_FULL if in_full else digits[name] + stride
                    shown[name] = show(figures[name], digits[name], aligned)
    return shown


def _cells(shown: Any) -> list[Any]:
    return shown if isinstance(shown, list) else [shown]


def _too_rough(result: Any, formula: Expression, shown: Mapping[str, Any], digits: Mapping[str, float]) -> list[str]:
    """The rounded operands, unless they already give the result."""
    rough = [name for name in formula.inputs if not all_exact(shown[name]) and digits[name] < _MOST_DIGITS]
    if not rough:
        return []
    context = _context(_LONGEST_DECIMAL + 2 * int(max(digits[name] for name in rough)))
    operands = {name: _decimals(shown[name], context) for name in formula.inputs}
    try:
        worked = evaluate(formula, operands, _arithmetic(context.prec))
    except ArithmeticError:
        return rough
    for value, cell in zip(_cells(worked), _cells(result), strict=True):
        miss = context.subtract(value, _decimals(cell, context))
        if miss and miss.copy_abs() >= cell.slack:
            return rough
    return []


def _decimals(shown: Any, context: Context) -> Any:
    if isinstance(shown, list):
        return [_decimals(cell, context) for cell in shown]
    number = shown.number
    return number if isinstance(number, Decimal) else context.divide(number.numerator, number.denominator)


@cache
def _arithmetic(digits: int) -> Arithmetic:
    """Arithmetic in Decimals of this many digits, which check a line many times faster than Fractions do."""
    context = _context(digits)
    return {
        Constant: Decimal,
        Op.ADD: context.add,
        Op.SUBTRACT: context.subtract,
        Op.MULTIPLY: context.multiply,
        Op.DIVIDE: context.divide,
        Op.SQUARE: lambda base: context.multiply(base, base),
        Op.ROOT: context.sqrt,
        Op.SUM: lambda terms: reduce(_UNROUNDED.add, terms),
        Op.TWO_TAILS: lambda t, df: Decimal(two_tails(t, df)),
        Op.T_CRITICAL: lambda level, df: Decimal(t_critical(level, df)),
    }
