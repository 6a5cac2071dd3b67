"""Expression trees and numbers as MathML and LaTeX. Only our own symbols pass through here, never a user's text."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from analyses.by_hand.expressions import Apply, Constant, Expression, Op
from analyses.text.digits import MINUS, PLAIN_EXPONENTS, superscript

_BREAK = "\n"  # marks where a line may wrap: between the terms of a sum that is inside nothing else
_WIDEST_PIECE = 18  # characters that fit beside a line's subject on a phone
_TAG = re.compile("<[^>]*>")
_LATEX_SIGNS = {MINUS: "-", "≈": r"\approx", "×": r"\times", "·": r"\cdot"}


class Binding(IntEnum):
    """How tightly a piece holds together, which decides where it needs brackets."""

    SUM = 0
    NEGATIVE = 1
    SIGMA = 2
    PRODUCT = 3
    STACKED = 4  # a fraction, root or power
    WORD = 5  # a name of several letters, which a dot must part from its neighbour
    ATOM = 6


class Math(NamedTuple):
    mathml: str
    latex: str
    binding: Binding = Binding.ATOM
    magnitude: "Math | None" = None  # the same without its leading minus, so that a sum never reads "+ −3"

    @property
    def inline(self) -> str:
        return f"<math>{self.unbroken}</math>"

    @property
    def display(self) -> str:
        """Browsers do not wrap MathML, so a long sum is cut into pieces of a few terms, each an element of its own."""
        first, *terms = self.mathml.split(_BREAK)
        pieces = [first]
        for term in terms:
            if len(_TAG.sub("", pieces[-1] + term)) <= _WIDEST_PIECE:
                pieces[-1] += term
            else:
                pieces.append(term.replace("<mo>", '<mo form="infix">', 1))
        markup = f"<math>{'</math><math>'.join(pieces)}</math>"
        return f"<span>{markup}</span>" if pieces[1:] else markup

    @property
    def unbroken(self) -> str:
        return self.mathml.replace(_BREAK, "")

    @property
    def row(self) -> str:
        """As one element, which it already is if it binds tightly."""
        return self.mathml if self.binding >= Binding.STACKED else f"<mrow>{self.unbroken}</mrow>"


def related(sign: str, right: Math) -> Math:
    """`= right`, to follow whatever stands before it."""
    operator = f"<mo>{sign.replace('<', '&lt;')}</mo>"
    return Math(operator + right.mathml, f"{_LATEX_SIGNS.get(sign, sign)} {right.latex}", Binding.SUM)


def chained(*parts: Math) -> Math:
    return Math("".join(part.mathml for part in parts), " ".join(part.latex for part in parts), Binding.SUM)


def bracketed(inner: Math) -> Math:
    if "<mfrac>" in inner.mathml:
        return Math(f"<mrow><mo>(</mo>{inner.row}<mo>)</mo></mrow>", rf"\left({inner.latex}\right)")
    fence = '<mo stretchy="false">{}</mo>'.format
    return Math(f"<mrow>{fence('(')}{inner.unbroken}{fence(')')}</mrow>", f"({inner.latex})")


def _held(part: Math, binding: Binding) -> Math:
    return part if part.binding >= binding else bracketed(part)


def _joined(left: Math, sign: str, right: Math, binding: Binding) -> Math:
    may_wrap = _BREAK if binding is Binding.SUM else ""
    operator = f"{may_wrap}<mo>{sign}</mo>" if sign else ""
    return Math(
        left.mathml + operator + right.mathml,
        " ".join(filter(None, (left.latex, _LATEX_SIGNS.get(sign, sign), right.latex))),
        binding,
    )


def added(terms: Sequence[Math]) -> Math:
    result = terms[0]
    for term in terms[1:]:
        result = _joined(result, MINUS if term.magnitude else "+", term.magnitude or term, Binding.SUM)
    return result


def negative(magnitude: Math) -> Math:
    mathml = f'<mo form="prefix">{MINUS}</mo>{magnitude.mathml}'
    return Math(mathml, f"-{magnitude.latex}", Binding.NEGATIVE, magnitude)


def times(left: Math, right: Math) -> Math:
    product = _joined(_held(left, Binding.PRODUCT), "×", _held(right, Binding.PRODUCT), Binding.PRODUCT)
    return product._replace(magnitude=times(left.magnitude, right)) if left.magnitude else product


def beside(left: Math, right: Math) -> Math:
    """A product of symbols, as in β₁x and (Σx)(Σy)."""
    right = _held(right, Binding.PRODUCT if left.binding is Binding.SIGMA else Binding.SIGMA)
    sign = "·" if Binding.WORD in (left.binding, right.binding) else ""
    return _joined(_held(left, Binding.PRODUCT), sign, right, Binding.PRODUCT)


def over(top: Math, bottom: Math) -> Math:
    return Math(f"<mfrac>{top.row}{bottom.row}</mfrac>", rf"\frac{{{top.latex}}}{{{bottom.latex}}}", Binding.STACKED)


def raised(base: Math, power: Math) -> Math:
    base = _held(base, Binding.WORD)
    return Math(f"<msup>{base.row}{power.row}</msup>", f"{base.latex}^{{{power.latex}}}", Binding.STACKED)


def rooted(inner: Math) -> Math:
    return Math(f"<msqrt>{inner.unbroken}</msqrt>", rf"\sqrt{{{inner.latex}}}", Binding.STACKED)


def lowered(base: Math, index: Math) -> Math:
    return Math(f"<msub>{base.row}{index.row}</msub>", f"{base.latex}_{{{index.latex}}}", base.binding)


def _parts(number: Decimal) -> tuple[str, int]:
    """The digits and the power of ten of a number's magnitude."""
    if not number or number.adjusted() in PLAIN_EXPONENTS:
        return f"{number.copy_abs():f}", 0
    return f"{number.copy_abs():e}".partition("e")[0], number.adjusted()


def numeral(number: Decimal | Fraction | int) -> Math:
    if isinstance(number, Fraction):
        magnitude = over(numeral(abs(number.numerator)), numeral(number.denominator))
    else:
        digits, power = _parts(Decimal(number))
        magnitude = Math(f"<mn>{digits}</mn>", digits)
        if power:
            magnitude = times(magnitude, raised(numeral(10), numeral(power)))
    return negative(magnitude) if number < 0 else magnitude


def plain_numeral(number: Decimal | Fraction) -> tuple[str, str]:
    """As text and as LaTeX, for a table's cell."""
    if isinstance(number, Fraction):
        text = latex = f"{Decimal(abs(number.numerator))}/{Decimal(number.denominator)}"
    else:
        text, power = _parts(number)
        latex = rf"{text} \times 10^{{{power}}}" if power else text
        text += f" × 10{superscript(power)}" if power else ""
    return (MINUS + text, f"-{latex}") if number < 0 else (text, latex)


def typeset(expression: Expression, leaf: Callable[[Expression], Math | None], product: Callable[..., Math]) -> Math:
    """`leaf` writes each name, and may write a Σ out as its terms; `product` is `times` or `beside`."""
    if isinstance(expression, Constant):
        return numeral(expression.value)
    if written := leaf(expression):
        return written
    assert isinstance(expression, Apply)
    operands = [typeset(operand, leaf, product) for operand in expression.operands]
    if expression.op is Op.DIVIDE and all(getattr(operand, "op", None) is Op.DIVIDE for operand in expression.operands):
        operands = [_slashed(operand, leaf, product) for operand in expression.operands]
    return product(*operands) if expression.op is Op.MULTIPLY else _WRITERS[expression.op](*operands)


def _slashed(quotient: Expression, leaf: Callable[[Expression], Math | None], product: Callable[..., Math]) -> Math:
    """A fraction of two stacked fractions would be too small to read."""
    assert isinstance(quotient, Apply)
    top, bottom = (_held(typeset(operand, leaf, product), Binding.STACKED) for operand in quotient.operands)
    return _joined(top, "/", bottom, Binding.PRODUCT)


def _two_tails(t: Math, df: Math) -> Math:
    bar = '<mo stretchy="false" lspace="0" rspace="0">|</mo>'
    size = Math(f"<mrow>{bar}{t.row}{bar}</mrow>", f"|{t.latex}|")
    event = bracketed(_joined(lowered(Math("<mi>T</mi>", "T"), df), ">", size, Binding.PRODUCT))
    return beside(numeral(2), Math(f"<mrow><mi>P</mi>{event.mathml}</mrow>", f"P{event.latex}"))


def _quantile(confidence: Math, df: Math) -> Math:
    half = _joined(bracketed(added([numeral(1), confidence])), "/", numeral(2), Binding.PRODUCT)
    return lowered(Math("<mi>t</mi>", "t"), _joined(half, ",", df, Binding.PRODUCT))


def sigma(term: Math) -> Math:
    term = _held(term, Binding.PRODUCT)
    return Math(f'<mo largeop="false" lspace="0">∑</mo>{term.mathml}', rf"\sum {term.latex}", Binding.SIGMA)


_WRITERS: dict[Op, Callable[..., Math]] = {
    Op.ADD: lambda left, right: added([left, right]),
    Op.SUBTRACT: lambda left, right: _joined(left, MINUS, _held(right, Binding.SIGMA), Binding.SUM),
    Op.DIVIDE: over,
    Op.SQUARE: lambda base: raised(base, numeral(2)),
    Op.ROOT: rooted,
    Op.SUM: sigma,
    Op.TWO_TAILS: _two_tails,
    Op.T_CRITICAL: _quantile,
}
