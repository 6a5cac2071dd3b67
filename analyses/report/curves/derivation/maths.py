"""A curve's tree, typeset. A parameter's name is an identifier, so it holds no markup."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import reduce

from analyses.model.expressions.tree import Call, Tree, call, times, to_the_power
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

Product = Callable[[Math, Math], Math]
_OF_PRODUCTS = {"*": (1, 1), "/": (1, -1), "inverse": (-1,), "negative": (1,)}  # each argument's side of the line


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
        return numeral(Decimal(f"{tree:.15g}"))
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


def tidied(tree: Tree) -> Tree:
    """The tree as a person would write a derivative: each product as one fraction, with its sign in front."""
    if not isinstance(tree, Call):
        return tree
    if tree.function not in _OF_PRODUCTS:
        return Call(tree.function, tuple(map(tidied, tree.arguments)))
    powers: Counter[Tree] = Counter()
    number = _gather(tree, 1, powers)
    ordered = sorted(powers, key=lambda factor: isinstance(factor, Call))
    above = [to_the_power(each, float(powers[each])) for each in ordered if powers[each] > 0]
    below = [to_the_power(each, float(-powers[each])) for each in ordered if powers[each] < 0]
    top, bottom = reduce(times, [abs(number), *above]), reduce(times, [1.0, *below])
    size = top if bottom == 1 else call("/", top, bottom)
    return call("negative", size) if number < 0 else size


def _gather(tree: Tree, side: int, powers: Counter[Tree]) -> float:
    """Counts a product's factors into `powers`, with a side of −1 below the line. It returns the number left over."""
    if isinstance(tree, float) and (side > 0 or abs(tree) == 1):
        return tree
    if not isinstance(tree, Call) or tree.function not in _OF_PRODUCTS:
        powers[tidied(tree)] += side
        return 1.0
    pairs = zip(tree.arguments, _OF_PRODUCTS[tree.function], strict=True)
    number = math.prod(_gather(argument, side * turn, powers) for argument, turn in pairs)
    return -number if tree.function == "negative" else number
