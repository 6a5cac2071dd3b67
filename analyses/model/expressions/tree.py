"""An expression as a tree, whose leaves are names and numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Call:
    function: str  # a key of FUNCTIONS, which holds the operators too
    arguments: tuple["Tree", ...]


# A string is a name, exactly as the table has it. So the simplest expression is a column's name.
Tree = str | float | Call


def call(function: str, *arguments: Tree) -> Call:
    return Call(function, tuple(float(each) if isinstance(each, int) else each for each in arguments))


def subtrees(tree: Tree) -> Iterator[Tree]:
    """Every part of the tree, each after its own parts."""
    if isinstance(tree, Call):
        for argument in tree.arguments:
            yield from subtrees(argument)
    yield tree


@lru_cache(maxsize=1024)
def names_in(*trees: Tree) -> tuple[str, ...]:
    """The names that the trees use, in order of first use."""
    return tuple(dict.fromkeys(part for tree in trees for part in subtrees(tree) if isinstance(part, str)))


def substituted(tree: Tree, replacements: Mapping[str, Tree]) -> Tree:
    """The tree with some of its names replaced, by other names or by whole trees."""
    if isinstance(tree, Call):
        return Call(tree.function, tuple(substituted(argument, replacements) for argument in tree.arguments))
    return replacements.get(tree, tree) if isinstance(tree, str) else tree


def plus(first: Tree, second: Tree) -> Tree:
    """A sum that leaves out a 0."""
    if first == 0:
        return second
    return first if second == 0 else call("+", first, second)


def times(first: Tree, second: Tree) -> Tree:
    """A product that leaves out a 1, and is 0 if either side is."""
    if first == 0 or second == 0:
        return 0.0
    if first == 1:
        return second
    return first if second == 1 else call("*", first, second)


def to_the_power(base: Tree, power: Tree) -> Tree:
    """A power that leaves out an exponent of 1."""
    return base if power == 1 else call("^", base, power)
