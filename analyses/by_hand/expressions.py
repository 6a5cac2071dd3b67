"""Small expression trees over named quantities, and their value in any kind of number."""

import math
import operator
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

from scipy.special import stdtr, stdtrit

ROOT_BITS = 192
_NEVER_ROUND = 1 - Fraction(1, 2**ROOT_BITS)  # keeps a p that a double rounds to 1 from passing for exactly 1


class Op(StrEnum):
    ADD = "add"
    SUBTRACT = "subtract"
    MULTIPLY = "multiply"
    DIVIDE = "divide"
    SQUARE = "square"
    ROOT = "root"
    SUM = "sum"  # over the rows
    TWO_TAILS = "two_tails"  # of (t, df)
    T_CRITICAL = "t_critical"  # of (confidence, df)


class _Operators:
    """Lets a formula be written as it reads."""

    def __add__(self: Any, other: "Expression | int") -> "Apply":
        return apply(Op.ADD, self, other)

    def __sub__(self: Any, other: "Expression | int") -> "Apply":
        return apply(Op.SUBTRACT, self, other)

    def __mul__(self: Any, other: "Expression | int") -> "Apply":
        return apply(Op.MULTIPLY, self, other)

    def __truediv__(self: Any, other: "Expression | int") -> "Apply":
        return apply(Op.DIVIDE, self, other)


@dataclass(frozen=True)
class Constant(_Operators):
    value: int
    inputs = ()


@dataclass(frozen=True)
class Ref(_Operators):
    name: str

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True)
class Apply(_Operators):
    op: Op
    operands: tuple["Expression", ...]

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names that it reads, in the order written."""
        return tuple(dict.fromkeys(name for operand in self.operands for name in operand.inputs))


Expression = Constant | Ref | Apply
# A function for each Op, and under `Constant` one that makes a number of an int. Op.SUM is given a list.
Arithmetic = Mapping[Op | type[Constant], Callable[..., Any]]


def apply(op: Op, *operands: Expression | int) -> Apply:
    return Apply(op, tuple(Constant(operand) if isinstance(operand, int) else operand for operand in operands))


def square(base: Expression) -> Apply:
    return apply(Op.SQUARE, base)


def root(radicand: Expression) -> Apply:
    return apply(Op.ROOT, radicand)


def total(term: Expression) -> Apply:
    return apply(Op.SUM, term)


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    for operand in expression.operands if isinstance(expression, Apply) else ():
        yield from parts(operand)


def rewritten(formula: Expression, change: Callable[[Any], Expression | None]) -> Expression:
    """The formula with every part that `change` has a replacement for replaced."""
    if (replacement := change(formula)) is not None:
        return replacement
    if not isinstance(formula, Apply):
        return formula
    return Apply(formula.op, tuple(rewritten(operand, change) for operand in formula.operands))


def square_root(value: Fraction) -> Fraction:
    """Exact where the root is rational. Otherwise right to ROOT_BITS and odd in its last bit, so never round."""
    if value < 0:
        raise ArithmeticError("A negative number has no square root.")
    top, bottom = math.isqrt(value.numerator), math.isqrt(value.denominator)
    if top * top == value.numerator and bottom * bottom == value.denominator:
        return Fraction(top, bottom)
    shift = ROOT_BITS - (top.bit_length() - bottom.bit_length())
    scaled = (value.numerator << max(2 * shift, 0)) // (value.denominator << max(-2 * shift, 0))
    return (math.isqrt(scaled) | 1) * Fraction(2) ** -shift


def two_tails(t: Any, df: Any) -> float:
    return 2 * float(stdtr(float(df), -float(min(abs(t), sys.float_info.max))))


def t_critical(confidence: Any, df: Any) -> float:
    return -float(stdtrit(float(df), float(1 - confidence) / 2))


def _as_fraction(function: Callable[..., float]) -> Callable[..., Fraction]:
    def exact(argument: Fraction, df: Fraction) -> Fraction:
        if df <= 0:
            raise ArithmeticError("The t distribution needs at least one degree of freedom.")
        return Fraction(function(argument, df)) * (_NEVER_ROUND if argument else 1)

    return exact


EXACT: Arithmetic = {
    Constant: Fraction,
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.truediv,
    Op.SQUARE: lambda base: base**2,
    Op.ROOT: square_root,
    Op.SUM: sum,
    Op.TWO_TAILS: _as_fraction(two_tails),
    Op.T_CRITICAL: _as_fraction(t_critical),
}


def evaluate(expression: Expression, values: Mapping[str, Any], arithmetic: Arithmetic = EXACT) -> Any:
    """A quantity with a value for each row is a list, and so is anything worked from one, until it is summed.

    Raises ArithmeticError where the value does not exist.
    """
    if isinstance(expression, Ref):
        return values[expression.name]
    if isinstance(expression, Constant):
        return arithmetic[Constant](expression.value)
    function = arithmetic[expression.op]
    operands = [evaluate(operand, values, arithmetic) for operand in expression.operands]
    rows = [len(operand) for operand in operands if isinstance(operand, list)]
    if not rows or expression.op is Op.SUM:
        return function(*operands)
    return list(map(function, *(operand if isinstance(operand, list) else [operand] * rows[0] for operand in operands)))


def value_or_none(expression: Expression, values: Mapping[str, Any]) -> Any:
    """The exact value, or None where it, or anything that it is worked from, does not exist."""
    if any(values[name] is None for name in expression.inputs):
        return None
    try:
        return evaluate(expression, values)
    except ArithmeticError:
        return None
