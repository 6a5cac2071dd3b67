"""The common slips, each as a change to a right formula."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from fractions import Fraction
from functools import cache

import numpy as np

from analyses.by_hand import formulas as q
from analyses.by_hand.expressions import (
    Apply,
    Constant,
    Expression,
    Op,
    Ref,
    apply,
    evaluate,
    rewritten,
    root,
    square,
    total,
)
from analyses.by_hand.formulas import QUANTITIES, work_out
from analyses.marking.exercise import NORMAL_DF, NULL_VALUE, ONE_SIDED_PS, TWO_SIDED_P
from analyses.marking.floats import FLOATS


class Slip(StrEnum):
    """A kind of slip. Of two that are algebraically the same the earlier is named, so Sxy/Syy is a swap."""

    SIGN = "sign"
    SWAPPED_XY = "swapped_xy"
    WRONG_DIVISOR = "wrong_divisor"
    WRONG_DF = "wrong_df"
    R_FOR_R_SQUARED = "r_for_r_squared"
    SQUARE_OF_SUM = "square_of_sum"
    MISSING_ROOT = "missing_root"
    INVERTED = "inverted"
    ONE_TAILED = "one_tailed"
    WRONG_INTERVAL = "wrong_interval"
    UNKNOWN = "unknown"


Slipped = tuple[Slip, Expression]

_NAMES_FOR_X = ("x", "x2", "sum_x", "sum_x2", "mean_x", "dev_x", "squares_x", "sxx", "variance_x", "sd_x")
_X_TO_Y: dict[Expression, Expression] = {Ref(name): Ref(name.replace("x", "y")) for name in _NAMES_FOR_X}
_MIRROR = _X_TO_Y | {y: x for x, y in _X_TO_Y.items()}
# As well as swapping the columns, this takes the line and its residuals to be those of x on y.
_MIRRORED_LINE = dict(_MIRROR)
for _name, _formula in (("slope", 0), ("intercept", 0), ("ss_residual", 2)):
    _MIRRORED_LINE[Ref(_name)] = rewritten(QUANTITIES[_name].formulas[_formula], _MIRRORED_LINE.get)

_WRONG_DF: list[Slipped] = [(Slip.WRONG_DF, q.n - 1), (Slip.WRONG_DF, q.n)]
_AS_R: list[Slipped] = [(Slip.R_FOR_R_SQUARED, q.r), (Slip.R_FOR_R_SQUARED, root(square(q.r)))]
_MISTAKEN_FOR: dict[Expression, list[Slipped]] = {
    q.n - 1: [(Slip.WRONG_DIVISOR, q.n)],
    q.df: _WRONG_DF,
    q.n - 2: _WRONG_DF,
    q.n - q.k - 1: [*_WRONG_DF, (Slip.WRONG_DF, q.n - 3)],
    q.r_squared: _AS_R,
    square(q.r): _AS_R,
    q.sum_x2: [(Slip.SQUARE_OF_SUM, square(q.sum_x))],
    q.sum_y2: [(Slip.SQUARE_OF_SUM, square(q.sum_y))],
    q.sum_xy: [(Slip.SQUARE_OF_SUM, q.sum_x * q.sum_y)],
    square(q.sum_x): [(Slip.SQUARE_OF_SUM, q.sum_x2)],
    square(q.sum_y): [(Slip.SQUARE_OF_SUM, q.sum_y2)],
    q.sd_x * q.sd_y: [(Slip.MISSING_ROOT, q.variance_x * q.variance_y)],
    q.sd_y / q.sd_x: [(Slip.MISSING_ROOT, q.variance_y / q.variance_x)],
    **{p: [(Slip.ONE_TAILED, other) for other in (TWO_SIDED_P, *ONE_SIDED_PS) if other != p] for p in ONE_SIDED_PS},
    q.se_mean: [(Slip.WRONG_INTERVAL, q.se_prediction)],
    q.se_prediction: [(Slip.WRONG_INTERVAL, q.se_mean)],
}
# Data with no coincidences in it: formulas that agree here are algebraically the same.
_PLAIN_DATA = {"x": (-1.37, 2.91, 4.03, 6.77, 9.19, 12.53, 13.01), "y": (5.11, -3.07, 9.43, 8.29, 17.71, 14.87, 23.59)}


@cache
def slips_in(name: str, formula: Expression) -> list[Slipped]:
    """Each way in which one slip changes this formula for this step."""
    slipped = list(dict.fromkeys(_slipped(name, formula)))
    rivals = [found for other in QUANTITIES[name].formulas for found in _slipped(name, other) if found[1] != other]
    names: dict[str, Slip] = {}
    for slip, changed in sorted([*slipped, *rivals], key=lambda found: list(Slip).index(found[0])):
        names.setdefault(_fingerprint(changed), slip)
    right = _fingerprint(formula)
    return [(names[_fingerprint(changed)], changed) for _, changed in slipped if _fingerprint(changed) != right]


def _slipped(name: str, formula: Expression) -> Iterator[Slipped]:
    yield Slip.SIGN, Constant(0) - formula
    for mirror in (_MIRROR, _MIRRORED_LINE):
        yield Slip.SWAPPED_XY, rewritten(formula, mirror.get)
    yield from _MISTAKEN_FOR.get(Ref(name), ())
    if name == "r":
        yield Slip.R_FOR_R_SQUARED, square(formula)
    if name == "r_squared":
        yield Slip.R_FOR_R_SQUARED, root(formula)
    yield from _in_one_part(formula, lambda part: _slips_of_part(part, whole=part is formula))


def _in_one_part(formula: Expression, slips_of: Callable[[Expression], Iterator[Slipped]]) -> Iterator[Slipped]:
    yield from slips_of(formula)
    if isinstance(formula, Apply):
        for position, operand in enumerate(formula.operands):
            before, after = formula.operands[:position], formula.operands[position + 1 :]
            for slip, changed in _in_one_part(operand, slips_of):
                yield slip, Apply(formula.op, (*before, changed, *after))


def _slips_of_part(part: Expression, *, whole: bool) -> Iterator[Slipped]:
    yield from _MISTAKEN_FOR.get(part, ())
    match part:
        case Apply(Op.ADD, (left, right)) if whole:
            yield from ((Slip.SIGN, left - right), (Slip.SIGN, right - left))
        case Apply(Op.SUBTRACT, (left, right)) if not {"n", "k"}.issuperset(left.inputs):
            yield Slip.SIGN, left + right
        case Apply(Op.SUM, (term,)):  # added up without the minus signs
            yield Slip.SIGN, total(root(square(term)))
        case Apply(Op.ROOT, (radicand,)):
            yield Slip.MISSING_ROOT, radicand
        case Apply(Op.DIVIDE, (top, bottom)):
            if whole or bottom != q.n:
                yield Slip.INVERTED, bottom / top
            if whole and bottom == q.n:
                yield Slip.WRONG_DIVISOR, top / (q.n - 1)
            if isinstance(top, Apply) and top.operands[-1] == q.n - 1:
                yield Slip.INVERTED, top.operands[0] * bottom / (q.n - 1)
        case Apply(Op.TWO_TAILS, (t, _)):
            yield from ((Slip.ONE_TAILED, part / 2), (Slip.WRONG_DF, apply(Op.TWO_TAILS, t, NORMAL_DF)))
        case Apply(Op.T_CRITICAL, (level, df)):
            yield Slip.ONE_TAILED, apply(Op.T_CRITICAL, level * 2 - 1, df)
            yield Slip.WRONG_DF, apply(Op.T_CRITICAL, level, NORMAL_DF)


@cache
def _plain_values() -> dict[str, np.ndarray]:
    given = {name: [Fraction(str(cell)) for cell in cells] for name, cells in _PLAIN_DATA.items()}
    exact = work_out({**given, "n": Fraction(len(given["x"])), "at": Fraction(79, 10), "confidence": Fraction(19, 20)})
    exact[NULL_VALUE.name] = Fraction(3, 7)
    return {name: np.array(value, float).reshape(-1, 1) for name, value in exact.items()}


@cache
def _fingerprint(formula: Expression) -> str:
    """The same for formulas that are algebraically the same."""
    return f"{evaluate(formula, _plain_values(), FLOATS)[0, 0]:.9e}"
