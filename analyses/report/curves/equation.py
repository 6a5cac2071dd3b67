"""A curve's equation, in letters and with its fitted numbers."""

import math

import numpy as np

from analyses.fitting.families import family_of
from analyses.fitting.family import IteratedFamily
from analyses.fitting.result import Fit
from analyses.model.curves import CURVES
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.tree import Call, Tree, call, substituted
from analyses.model.expressions.writing import Piece, spelt
from analyses.report.prose.labels import x_piece
from analyses.text.digits import TYPED_DIGITS, estimate_figure

_FEWEST_DIGITS = 4
_ROUNDING_ALLOWED = 0.005  # of y's standard deviation, as for a line


def curve_name(fit: Fit) -> str:
    return f"{CURVES[fit.spec.curve].label} curve" if fit.spec.curve else "equation"


def in_letters(fit: Fit) -> Piece:
    return _spelt(fit, fit.spec.formula.tree, {term.name: (term.name, Grip.ATOM) for term in fit.terms})


def in_numbers(fit: Fit, *, for_copying: bool = False) -> Piece:
    sizes = {}
    for term, digits in zip(fit.terms, digits_needed(fit), strict=True):
        text = estimate_figure(abs(term.estimate), digits, grouped=not for_copying)
        sizes[term.name] = text, Grip.PRODUCT if "×" in text else Grip.ATOM
    return _spelt(fit, with_signs(fit), sizes)


def with_signs(fit: Fit) -> Tree:
    """The formula over the parameters' sizes, with their signs worked in so that it never reads “+ −3”."""
    signs = {term.name: call("negative", term.name) for term in fit.terms if term.estimate < 0}
    return _signed(*_sign_and_size(substituted(fit.spec.formula.tree, signs)))


def digits_needed(fit: Fit) -> list[int]:
    """The digits of each parameter with which the printed equation predicts as the fit does."""
    seen, family = fit.observations, family_of(fit.spec)
    assert isinstance(family, IteratedFamily)
    slopes = family.mean_and_gradient(fit, {tree: fit.observed(tree) for tree in fit.spec.x})[1]
    allowed = _ROUNDING_ALLOWED * np.ptp(np.add(seen.fitted, seen.residuals)) / 4 / len(fit.terms)
    effects = np.abs(slopes).mean(axis=1) * [abs(term.estimate) for term in fit.terms] / (allowed or math.inf)
    return [min(TYPED_DIGITS, max(_FEWEST_DIGITS, math.ceil(math.log10(1 + 5 * each)))) for each in effects]


def _spelt(fit: Fit, tree: Tree, parameters: dict[str, Piece]) -> Piece:
    inputs = {name: x_piece(fit, x) for name, x in zip(fit.spec.formula.inputs, fit.spec.x, strict=True)}
    return spelt(tree, "label", (inputs | parameters).__getitem__)


def _signed(is_negative: bool, size: Tree) -> Tree:
    """The size with its sign. A minus goes on the first factor, where it needs no brackets."""
    if is_negative and isinstance(size, Call) and size.function in ("*", "/"):
        return call(size.function, _signed(True, size.arguments[0]), size.arguments[1])
    return call("negative", size) if is_negative else size


def _sign_and_size(tree: Tree) -> tuple[bool, Tree]:
    """Whether the tree is written with a minus sign in front, and the tree without it."""
    if not isinstance(tree, Call):
        return (True, -tree) if isinstance(tree, float) and tree < 0 else (False, tree)
    parts = [_sign_and_size(argument) for argument in tree.arguments]
    match tree.function, parts:
        case "negative", [(is_negative, size)]:
            return not is_negative, size
        case "*" | "/", [(left_is_negative, left), (right_is_negative, right)]:
            return left_is_negative != right_is_negative, call(tree.function, left, right)
        case "+" | "-", [first, (right_is_negative, right)]:
            subtracts = right_is_negative != (tree.function == "-")
            return False, call("-" if subtracts else "+", _signed(*first), right)
    return False, call(tree.function, *(_signed(*part) for part in parts))
