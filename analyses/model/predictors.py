"""A model's predictors and interactions, with the shorthand written out, so that one of them can be changed alone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count

from analyses.model.choices import Choices
from analyses.model.expressions.tree import Call, Tree, call, to_the_power
from analyses.model.expressions.writing import ANY_COLUMNS, Neighbours, typed_among, typed_interaction
from analyses.model.spec import powers_of


@dataclass(frozen=True)
class Predictors:
    x: tuple[Tree, ...]
    interactions: tuple[tuple[Tree, ...], ...] = ()

    @classmethod
    def of(cls, choices: Choices, numbers: Collection[str]) -> "Predictors":
        """Those of some choices. `numbers` are the columns that the model takes as numbers."""
        written = cls(choices.x, choices.interactions)
        for tree in choices.x:
            if choices.x_transform and (isinstance(tree, Call) or tree in numbers):
                written = written.replaced(tree, call(choices.x_transform.value, tree))
        return cls(powers_of(written.x[0], choices.degree)) if choices.degree > 1 else written

    def replaced(self, old: Tree, new: Tree) -> "Predictors":
        """With one predictor replaced, in its powers and its interactions too."""

        def following(trees: Iterable[Tree]) -> tuple[Tree, ...]:
            return tuple(dict.fromkeys(_replaced(tree, old, new) for tree in trees))

        return Predictors(following(self.x), tuple(map(following, self.interactions))).only_whole()

    def only_whole(self) -> "Predictors":
        """Without the interactions that have lost a member, or that repeat another."""
        whole = {frozenset(each): each for each in self.interactions if len(each) > 1 and set(each) <= set(self.x)}
        return Predictors(self.x, tuple(whole.values()))

    def with_x(self, *trees: Tree) -> "Predictors":
        return Predictors(tuple(dict.fromkeys((*self.x, *trees))), self.interactions)

    def next_power(self, base: Tree) -> int:
        return next(power for power in count(2) if to_the_power(base, float(power)) not in self.x)

    def with_next_power(self, base: Tree) -> "Predictors":
        """With the next power of a base, after the power below it."""
        power = float(self.next_power(base))
        x = list(self.with_x(base).x)
        x.insert(x.index(to_the_power(base, power - 1)) + 1, to_the_power(base, power))
        return Predictors(tuple(x), self.interactions)

    def with_interaction(self, members: tuple[Tree, ...]) -> "Predictors":
        """With an interaction, its members and, for three, their pairs, as in R's a*b*c."""
        present = set(map(frozenset, self.interactions))
        wanted = (each for ways in range(2, len(members) + 1) for each in combinations(members, ways))
        added = tuple(each for each in wanted if frozenset(each) not in present)
        return Predictors(self.with_x(*members).x, (*self.interactions, *added))

    def fields(self, columns: Neighbours = ANY_COLUMNS) -> tuple[tuple[str, str], ...]:
        """The request fields that put these in the place of a model's own."""
        return (
            *(("x", typed_among(columns, tree)) for tree in self.x),
            *(("interact", text) for text in [typed_interaction(each, columns) for each in self.interactions] or [""]),
            ("x_transform", ""),
            ("degree", ""),
        )

    @cached_property
    def bases(self) -> tuple[Tree, ...]:
        """Those that are not a power of another."""
        return tuple(tree for tree in self.x if _base_of(tree) not in self.x)

    def with_every_pair(self) -> "Predictors":
        present = set(map(frozenset, self.interactions))
        added = (pair for pair in combinations(self.bases, 2) if frozenset(pair) not in present)
        return Predictors(self.x, (*self.interactions, *added))


def _base_of(tree: Tree) -> Tree | None:
    match tree:
        case Call("^", (base, float(power))) if power >= 2 and power.is_integer():
            return base
    return None


def _replaced(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return call("^", new, tree.arguments[1]) if isinstance(tree, Call) and _base_of(tree) == old else tree
