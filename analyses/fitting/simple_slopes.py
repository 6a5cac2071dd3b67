"""What an interaction means: the effect of one of its members, at chosen values of the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Literal

import numpy as np

from analyses.by_hand.expressions import t_critical, two_tails
from analyses.fitting.arrays import Floats
from analyses.fitting.comparing.wald import Wald
from analyses.fitting.dials import Dial, Setting, bases_at, dials_behind, dials_of
from analyses.fitting.doubles import FARTHEST
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.basis import errors_of_differences
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.values import floats_of
from analyses.text.digits import as_typed

Where = tuple[tuple[Dial, Setting], ...]


@dataclass(frozen=True)
class Crossing:
    """One member of an interaction, and the others, on which its effect depends."""

    focus: Dial
    moderators: tuple[Dial, ...]
    held: tuple[Dial, ...]  # The effect depends on these too, through other terms. They are at their usual values.
    line_in: Tree | None  # the base in which the effect is a straight line, if there is one
    terms: tuple[int, ...]  # the positions of those that make the effect depend on a moderator
    dials: Mapping[Tree, Dial]  # all of the model's

    @property
    def kind(self) -> Literal["slope", "difference"]:
        return "difference" if self.line_in is None else "slope"

    @property
    def members(self) -> frozenset[Tree]:
        return frozenset(dial.tree for dial in (self.focus, *self.moderators))

    def places(self) -> list[Where]:
        """Every combination of the moderators' settings."""
        return list(product(*([(dial, setting) for setting in dial.settings] for dial in self.moderators)))


@dataclass(frozen=True)
class SimpleSlope:
    """On the fitted scale: a slope, or the difference between two settings of the focus."""

    where: Where
    between: tuple[Setting, Setting] | None
    estimate: float
    std_error: float | None
    df: float

    @property
    def t(self) -> float | None:
        return self.estimate / self.std_error if self.std_error else None

    @property
    def p(self) -> float | None:
        return None if self.t is None else two_tails(self.t, self.df)

    def interval(self, confidence: float) -> tuple[float, float] | tuple[None, None]:
        if self.std_error is None:
            return None, None
        margin = t_critical(confidence, self.df) * self.std_error
        return self.estimate - margin, self.estimate + margin


def crossings(fit: Fit) -> list[list[Crossing]]:
    """For each interaction that lies within no other: one for each numeric member, or else for the first category."""
    if fit.groups or not fit.spec.interactions or not fit.choices.interactions:
        return []
    dials = dials_of(fit)
    joined: dict[frozenset[Tree], tuple[Tree, ...]] = {}
    for members in fit.spec.interactions:
        trees = tuple(dict.fromkeys(dials_behind(fit.spec.as_power(member)[0], dials)[0] for member in members))
        joined.setdefault(frozenset(trees), trees)
    widest = [trees for key, trees in joined.items() if len(key) > 1 and not any(key < other for other in joined)]
    found = []
    for trees in widest:
        numeric = [tree for tree in trees if not dials[tree].variable.levels]
        found.append([_crossing(fit, dials, focus, trees) for focus in numeric or trees[:1]])
    return found


def _crossing(fit: Fit, dials: Mapping[Tree, Dial], focus: Tree, members: tuple[Tree, ...]) -> Crossing:
    behind = [[tree for factor in term.factors for tree in dials_behind(factor.tree, dials)] for term in fit.terms]
    with_focus = [trees for trees in behind if focus in trees]
    own = [base for base in fit.spec.bases if focus in dials_behind(base, dials)]
    has_one_base = len(own) == 1 and dials_behind(own[0], dials) == (focus,)
    is_straight = has_one_base and all(trees.count(focus) == 1 for trees in with_focus)
    beside_focus = {tree for trees in with_focus for tree in trees}
    return Crossing(
        focus=dials[focus],
        moderators=tuple(dials[tree] for tree in members if tree != focus),
        held=tuple(dial for tree, dial in dials.items() if tree in beside_focus and tree not in members),
        line_in=own[0] if is_straight and not dials[focus].variable.levels else None,
        terms=tuple(at for at, trees in enumerate(behind) if focus in trees and len(set(members) & set(trees)) > 1),
        dials=dials,
    )


def p_of_dependence(fit: Fit, crossing: Crossing) -> float | None:
    """Tests that the effect is the same at every value of the moderators."""
    if len(crossing.terms) == 1:
        return fit.terms[crossing.terms[0]].p
    if not (fit.model.ss_residual and fit.model.df_residual):
        return None
    return f_tail(Wald(fit).of_terms((), crossing.terms), len(crossing.terms), fit.model.df_residual)


def simple_slopes(fit: Fit, crossing: Crossing) -> list[SimpleSlope]:
    """The effect of the focus at each setting of the moderators where the model has a value."""
    pairs = [
        (where, between, bases, run)
        for where in crossing.places()
        for between, bases, run in _pairs_of_rows(fit, crossing, where)
        if run and np.isfinite(list(bases.values())).all()
    ]
    if not pairs:
        return []
    every_row = {tree: np.concatenate([bases[tree] for _, _, bases, _ in pairs]) for tree in fit.spec.bases}
    errors, slopes = errors_of_differences(fit.basis, fit.terms, every_row), []
    for (where, between, bases, run), error in zip(pairs, errors, strict=True):
        rise = _exact_rise(fit, bases) / run
        if abs(rise) < FARTHEST and (error is None or error < FARTHEST):
            std_error = None if error is None else error / float(run)
            slopes.append(SimpleSlope(where, between, float(rise), std_error, fit.model.df_errors))
    return slopes


def _pairs_of_rows(
    fit: Fit, crossing: Crossing, where: Where
) -> Iterator[tuple[tuple[Setting, Setting] | None, dict[Tree, Floats], Fraction]]:
    """Two rows that differ only in the focus, and what to divide the difference in their means by."""
    dials, focus, base = crossing.dials, crossing.focus, crossing.line_in
    fixed = {dial.tree: setting.value for dial, setting in where}
    if base is not None:
        seen = focus.seen if base == focus.tree else floats_of(base, dict.fromkeys(names_in(base), focus.seen))
        ends = np.array([seen.min(), seen.max()])
        bases = bases_at(fit, dials, fixed | {focus.tree: focus.seen[:2]}) | {base: ends}
        yield None, bases, as_typed(ends[1]) - as_typed(ends[0])
        return
    first, *others = focus.settings
    for other in others if focus.variable.levels else others[-1:]:
        bases = bases_at(fit, dials, fixed | {focus.tree: np.array([first.value, other.value], float)})
        yield (first, other), bases, Fraction(1)


def _exact_rise(fit: Fit, bases: Mapping[Tree, Floats]) -> Fraction:
    """The mean at the second row, less that at the first. Terms that are the same in both are passed over."""
    first, second = ({tree: as_typed(values[row]) for tree, values in bases.items()} for row in (0, 1))
    moved = {tree for tree, (start, end) in bases.items() if start != end}
    rises = (
        coefficient * (term.at(second) - term.at(first))
        for coefficient, term in zip(fit.coefficients, fit.terms, strict=True)
        if any(factor.tree in moved for factor in term.factors)
    )
    return sum(rises, Fraction(0))
