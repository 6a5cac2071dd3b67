"""Every function and operator of the grammar, with all that is known about it. A new one needs only an entry here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from analyses.by_hand import arithmetic
from analyses.by_hand.decimals import Decimals
from analyses.model.expressions.tree import Tree, call, times, to_the_power


class Grip(IntEnum):
    """How tightly a piece of text holds together. An operand that holds less tightly than it must gets brackets."""

    LOOSE = 0  # a name of several words
    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    CALL = 5
    ATOM = 6


@dataclass(frozen=True)
class Spelling:
    """How a function is written. The template takes the operands as {} or {all}, and their number as {count}."""

    template: str
    grip: Grip = Grip.CALL
    needs: tuple[Grip, ...] = ()  # of each operand
    around_sums: str = ""  # a roomier template, for when an operand is a sum


@dataclass(frozen=True)
class Domain:
    need: str  # as a sentence begins
    allows: Callable[..., Any]  # given the arguments' values
    argument: int = 0  # the one to blame


@dataclass(frozen=True)
class Function:
    floats: Callable[..., Any]
    slopes: Callable[..., Sequence[Tree]]  # given the arguments, the partial derivative by each
    text: Spelling  # as it is typed
    label: Spelling | None = None  # this and the next three, where they differ from `text`
    python: Spelling | None = None
    r: Spelling | None = None
    guarded: Spelling | None = None  # of a constant: what no column's name can be taken for
    arguments: int | None = 1  # None for any number
    domain: Domain | None = None
    exact: Callable[..., Decimals | None] | None = None
    exact_needs_constant: bool = False  # as its last argument
    # Given the result and then the arguments: for each argument, the tree that gives it back.
    undo: Callable[..., Sequence[Tree]] | None = None
    lowest: float = -math.inf  # of the results that can be undone
    pole: int | None = None  # the argument at whose 0 the result jumps from one infinity to the other
    log_of_base: float | None = None  # of a logarithm


def _named(name: str, floats: Callable[..., Any], slope: Callable[[Tree], Tree], **more: Any) -> Function:
    """A function of one argument that goes by NumPy's name in Python."""
    python = Spelling(f"np.{floats.__name__}({{}})")
    return Function(floats, lambda u: [slope(u)], Spelling(f"{name}({{}})"), python=python, **more)


def _less_one(power: Tree) -> Tree:
    return power - 1 if isinstance(power, float) else call("-", power, 1)


def _sample_sd(*values: Any) -> Any:
    """The SD across a row. It is measured from the first value, so that equal values give exactly 0."""
    return np.std([value - values[0] for value in np.broadcast_arrays(*values)], axis=0, ddof=1)


def _slopes_of_sd(*each: Tree) -> list[Tree]:
    below = call("*", len(each) - 1, call("sd", *each))
    return [call("/", call("-", one, call("mean", *each)), below) for one in each]


_OF_A_SUM = (Grip.SUM, Grip.PRODUCT)
_OF_A_PRODUCT = (Grip.PRODUCT, Grip.POWER)
_OF_A_POWER = (Grip.CALL, Grip.CALL)
_ABOVE_0 = Domain("A logarithm needs a value above 0", lambda u: u > 0)

# These have signs of their own, and cannot be called by name.
OPERATORS = {
    "+": Function(
        np.add,
        lambda a, b: [1.0, 1.0],
        Spelling("{} + {}", Grip.SUM, _OF_A_SUM),
        arguments=2,
        exact=arithmetic.sum_of,
        undo=lambda result, a, b: [call("-", result, b), call("-", result, a)],
    ),
    "-": Function(
        np.subtract,
        lambda a, b: [1.0, -1.0],
        Spelling("{} - {}", Grip.SUM, _OF_A_SUM),
        label=Spelling("{} − {}", Grip.SUM, _OF_A_SUM),
        arguments=2,
        exact=arithmetic.difference_of,
        undo=lambda result, a, b: [call("+", result, b), call("-", a, result)],
    ),
    "negative": Function(
        np.negative,
        lambda u: [-1.0],
        Spelling("-{}", Grip.SIGN, (Grip.POWER,)),
        label=Spelling("−{}", Grip.SIGN, (Grip.POWER,)),
        exact=arithmetic.negative_of,
        undo=lambda result, u: [call("negative", result)],
    ),
    "*": Function(
        np.multiply,
        lambda a, b: [b, a],
        Spelling("{}*{}", Grip.PRODUCT, _OF_A_PRODUCT),
        label=Spelling("{} × {}", Grip.PRODUCT, _OF_A_PRODUCT),
        arguments=2,
        exact=arithmetic.product_of,
        undo=lambda result, a, b: [call("/", result, b), call("/", result, a)],
    ),
    "/": Function(
        np.divide,
        lambda a, b: [call("inverse", b), call("negative", call("/", call("/", a, b), b))],
        Spelling("{}/{}", Grip.PRODUCT, _OF_A_PRODUCT),
        label=Spelling("{}/{}", Grip.PRODUCT, _OF_A_PRODUCT, around_sums="{} / {}"),
        arguments=2,
        domain=Domain("A division needs a divisor other than 0", lambda a, b: b != 0, argument=1),
        exact=arithmetic.quotient_of,
        exact_needs_constant=True,
        undo=lambda result, a, b: [call("*", result, b), call("/", a, result)],
        pole=1,
    ),
    "inverse": Function(
        np.reciprocal,
        lambda u: [call("negative", call("inverse", call("^", u, 2)))],
        Spelling("1/{}", Grip.PRODUCT, (Grip.POWER,)),
        label=Spelling("1/{}", Grip.PRODUCT, (Grip.POWER,), around_sums="1 / {}"),
        python=Spelling("1 / {}", Grip.PRODUCT, (Grip.POWER,)),
        r=Spelling("1 / {}", Grip.PRODUCT, (Grip.POWER,)),
        domain=Domain("An inverse needs a value other than 0", lambda u: u != 0),
        undo=lambda result, u: [call("inverse", result)],
        pole=0,
    ),
    "^": Function(
        np.power,
        lambda a, b: [times(b, to_the_power(a, _less_one(b))), times(call("^", a, b), call("ln", a))],
        Spelling("{}^{}", Grip.POWER, _OF_A_POWER),
        python=Spelling("{}**{}", Grip.POWER, _OF_A_POWER),
        arguments=2,
        domain=Domain(
            "This power needs a value above 0", lambda a, b: (a > 0) | np.where(a == 0, b >= 0, b == np.rint(b))
        ),
        exact=arithmetic.power_of,
        exact_needs_constant=True,
        undo=lambda result, a, b: [call("^", result, call("inverse", b)), call("/", call("ln", result), call("ln", a))],
        lowest=0,
    ),
}
NAMED_FUNCTIONS = {
    "ln": _named(
        "ln",
        np.log,
        lambda u: call("inverse", u),
        r=Spelling("log({})"),
        domain=_ABOVE_0,
        undo=lambda result, u: [call("exp", result)],
        log_of_base=1.0,
    ),
    "log10": _named(
        "log10",
        np.log10,
        lambda u: call("inverse", call("*", u, call("ln", 10))),
        label=Spelling("log₁₀({})"),
        domain=_ABOVE_0,
        undo=lambda result, u: [call("^", 10, result)],
        log_of_base=math.log(10),
    ),
    "exp": _named("exp", np.exp, lambda u: call("exp", u), undo=lambda result, u: [call("ln", result)], lowest=0),
    "sqrt": _named(
        "sqrt",
        np.sqrt,
        lambda u: call("/", 0.5, call("sqrt", u)),
        label=Spelling("√{}", Grip.POWER, (Grip.ATOM,)),
        domain=Domain("A square root needs a value of 0 or more", lambda u: u >= 0),
        undo=lambda result, u: [call("^", result, 2)],
        lowest=0,
    ),
    "abs": _named("abs", np.abs, lambda u: call("/", u, call("abs", u))),
    "sin": _named("sin", np.sin, lambda u: call("cos", u)),
    "cos": _named("cos", np.cos, lambda u: call("negative", call("sin", u))),
    "tan": _named("tan", np.tan, lambda u: call("inverse", call("^", call("cos", u), 2))),
    "atan": _named("atan", np.arctan, lambda u: call("inverse", call("+", 1, call("^", u, 2)))),
    "mean": Function(
        lambda *values: sum(values) / len(values),
        lambda *each: [call("inverse", len(each))] * len(each),
        Spelling("mean({all})"),
        python=Spelling("sum([{all}]) / {count}", Grip.PRODUCT),
        r=Spelling("rowMeans(cbind({all}))"),
        arguments=None,
        exact=arithmetic.mean_of,
    ),
    "sd": Function(
        _sample_sd,
        _slopes_of_sd,
        Spelling("sd({all})"),
        python=Spelling("np.sqrt(sum((v - sum([{all}]) / {count}) ** 2 for v in [{all}]) / ({count} - 1))"),
        r=Spelling("apply(cbind({all}), 1, sd)"),
        arguments=None,
    ),
}
CONSTANTS = {
    "pi": Function(
        lambda: np.pi,
        lambda: [],
        Spelling("pi", Grip.ATOM),
        label=Spelling("π", Grip.ATOM),
        python=Spelling("np.pi", Grip.ATOM),
        guarded=Spelling("pi()", Grip.ATOM),
        arguments=0,
    )
}
# Weights of 1/σ². This cannot be typed, and has no value from its argument's alone: see `fitting/uncertainty/sizes.py`.
PRECISION = Function(lambda u: u * np.nan, lambda u: [0.0], Spelling("1/σ({})²", Grip.PRODUCT))
FUNCTIONS = OPERATORS | NAMED_FUNCTIONS | CONSTANTS | {"precision": PRECISION}
