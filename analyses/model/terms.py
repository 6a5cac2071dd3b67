"""The terms of a model, in order: the intercept, then those of each x, then those of each interaction."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeVar

from analyses.model.expressions.tree import Call, Tree
from analyses.model.expressions.writing import name_of
from analyses.model.spec import ModelSpec

Levels = Mapping[Tree, Sequence[str]]  # of each category, baseline first


@dataclass(frozen=True)
class Factor:
    """One of a model's bases; or, for a category, 1 in the rows of one level and 0 in the rest."""

    tree: Tree
    level: int | None = None  # a position in the category's levels

    def at(self, bases: Mapping[Tree, Any]) -> Any:
        """Its value, given a number or an array for each base. A category's is the position of a level."""
        return bases[self.tree] if self.level is None else (bases[self.tree] == self.level) * 1


@dataclass(frozen=True)
class Slot:
    """A term, before it has a coefficient. A curve's parameter is one with no factors, whose effect is 0."""

    name: str  # "Intercept", "hours", "hours^2", "ln(dose)", "region: West", "dose:supp: VC"
    factors: tuple[Factor, ...]  # whose product it is: none for the intercept, and the same one twice for a square
    effect: int | None  # a position in `effects_of`; None for the intercept

    @property
    def is_intercept(self) -> bool:
        return self.effect is None

    @property
    def is_power(self) -> bool:
        return len(set(self.factors)) < len(self.factors)

    @property
    def has_level(self) -> bool:
        return any(factor.level is not None for factor in self.factors)

    def at(self, bases: Mapping[Tree, Any]) -> Any:
        """Its value, given what `Factor.at` takes."""
        return math.prod(factor.at(bases) for factor in self.factors)


_AnySlot = TypeVar("_AnySlot", bound=Slot)


def effects_of(spec: ModelSpec) -> tuple[tuple[Tree, ...], ...]:
    """Each x, and then each interaction, as the x that it multiplies."""
    return (*((tree,) for tree in spec.x), *spec.interactions)


def on_their_own(slots: Sequence[_AnySlot]) -> list[_AnySlot]:
    """The terms that share no factor with another. The rest, such as x and x², overlap by design."""
    uses = Counter(factor for slot in slots for factor in set(slot.factors))
    return [slot for slot in slots if slot.factors and all(uses[factor] == 1 for factor in slot.factors)]


def count_slopes(spec: ModelSpec, levels: Levels) -> int:
    """How many terms there are besides the intercept, without making them."""
    return sum(math.prod(map(len, members)) for members in _codings(spec, levels))


def slots_of(spec: ModelSpec, levels: Levels) -> tuple[Slot, ...]:
    """Every term. Within an interaction the first member's levels change fastest, as in R."""
    slots = [Slot("Intercept", (), None)] if spec.intercept else []
    for effect, members in enumerate(_codings(spec, levels)):
        for backwards in product(*members[::-1]):
            names, factors = zip(*backwards[::-1], strict=True)
            slots.append(Slot(":".join(names), sum(factors, ()), effect))
    return tuple(slots)


_Coding = list[tuple[str, tuple[Factor, ...]]]  # the name and factors of each column that one x stands for


def _codings(spec: ModelSpec, levels: Levels) -> list[list[_Coding]]:
    """For each effect, each member's columns.

    As in R, a category leaves out its baseline where a simpler effect stands for it. So with no intercept, the first
    category has a term for every level.
    """
    effects = effects_of(spec)
    first_category = next((tree for tree in spec.x if tree in levels), None)

    def has_baseline(tree: Tree, position: int) -> bool:
        members = effects[position]
        if len(members) == 1:
            return spec.intercept or tree != first_category
        simpler = (other for at, other in enumerate(effects) if (len(other), at) < (len(members), position))
        return any(set(members) - {tree} <= set(other) for other in simpler)

    def coding(tree: Tree, position: int) -> _Coding:
        if tree not in levels:
            base, power = spec.as_power(tree)
            is_sum = len(effects[position]) > 1 and isinstance(tree, Call) and tree.function in "+-"
            return [(f"({name_of(tree)})" if is_sum else name_of(tree), (Factor(base),) * power)]
        every = [(f"{tree}: {name}", (Factor(tree, level),)) for level, name in enumerate(levels[tree])]
        return list(every[1:] if has_baseline(tree, position) else every)

    return [[coding(tree, position) for tree in members] for position, members in enumerate(effects)]
