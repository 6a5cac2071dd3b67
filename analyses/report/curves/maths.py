"""A curve's tree, typeset. A parameter's name is an identifier, so it holds no markup."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from analyses.model.expressions.tree import Call, Tree
from analyses.report.maths import letter
from analyses.report.typesetting import (
    Binding,
    Math,
    added,
    bracketed,
    lowered,
    negative,
    numeral,
    over,
    raised,
    rooted,
)
from analyses.text.digits import number_text

Product = Callable[[Math, Math], Math]


def parameter_symbol(name: str) -> Math:
    """b1 as b₁."""
    stem, index = re.fullmatch(r"(.+?)([0-9]{0,4})", name).groups()  # type: ignore[union-attr]
    symbol = letter(stem)
    symbol = symbol._replace(latex=symbol.latex.replace("_", r"\_"))
    return lowered(symbol, Math(f"<mn>{index}</mn>", index)) if index else symbol


def typeset_tree(tree: Tree, leaves: Mapping[str, Math], product: Product) -> Math:
    if isinstance(tree, str):
        return leaves[tree]
    if not isinstance(tree, Call):
        return numeral(Decimal(number_text(tree)))
    parts = [typeset_tree(argument, leaves, product) for argument in tree.arguments]
    match tree.function, parts:
        case "+", _:
            return added(parts)
        case "-", [left, right]:
            return added([left, negative(_tight(right))])
        case "negative", [inner]:
            return negative(_tight(inner))
        case "*", [left, right]:
            whole = product(left.magnitude or left, right)
            return negative(whole) if left.magnitude else whole
        case "/", [top, bottom]:
            return over(top, bottom)
        case "inverse", [bottom]:
            return over(numeral(1), bottom)
        case "^", [base, power]:
            return raised(base, power)
        case "sqrt", [inner]:
            return rooted(inner)
        case "pi", _:
            return Math("<mi>π</mi>", r"\pi")
    listed = Math("<mo>,</mo>".join(part.unbroken for part in parts), ", ".join(part.latex for part in parts))
    return applied(letter(tree.function), listed)


def applied(function: Math, argument: Math) -> Math:
    inner = bracketed(argument)
    return Math(f"<mrow>{function.mathml}{inner.mathml}</mrow>", function.latex + inner.latex, Binding.WORD)


def _tight(part: Math) -> Math:
    return part if part.binding >= Binding.SIGMA else bracketed(part)
