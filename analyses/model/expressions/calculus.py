"""The derivative of a tree, and its inverse where it has one."""

from dataclasses import dataclass
from functools import lru_cache

from analyses.model.expressions.functions import FUNCTIONS, Function
from analyses.model.expressions.tree import Call, Tree, names_in, plus, substituted, times

RESULT = "result"  # the one name in a tree that undoes another


@dataclass(frozen=True)
class Layer:
    """One of the functions that a tree applies to its name, with its other arguments fixed."""

    function: Function
    undo: Tree  # over RESULT
    has_pole: bool


def derivative(tree: Tree, name: str) -> Tree:
    """The partial derivative of the tree by one of its names."""
    if not isinstance(tree, Call):
        return 1.0 if tree == name else 0.0
    total: Tree = 0.0
    for slope, argument in zip(FUNCTIONS[tree.function].slopes(*tree.arguments), tree.arguments, strict=True):
        total = plus(total, times(slope, derivative(argument, name)))
    return total


@lru_cache(maxsize=256)
def layers(tree: Tree) -> tuple[Layer, ...] | None:
    """The functions around the tree's name, outermost first. None unless it has one name, once, and each can be undone.

    A power is undone to its positive root.
    """
    found = []
    while isinstance(tree, Call):
        function = FUNCTIONS[tree.function]
        holders = [position for position, argument in enumerate(tree.arguments) if names_in(argument)]
        if function.undo is None or len(holders) != 1:
            return None
        found.append(Layer(function, function.undo(RESULT, *tree.arguments)[holders[0]], function.pole == holders[0]))
        tree = tree.arguments[holders[0]]
    return tuple(found) if isinstance(tree, str) else None


def inverse(tree: Tree) -> Tree | None:
    """The tree over RESULT that gives this tree's one name back, or None if there is none."""
    if (around := layers(tree)) is None:
        return None
    undone: Tree = RESULT
    for layer in around:
        undone = substituted(layer.undo, {RESULT: undone})
    return undone
