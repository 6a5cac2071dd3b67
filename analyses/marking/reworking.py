"""A step worked again from the student's own entries, with any blank steps between filled in as a textbook would."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand import formulas as q
from analyses.by_hand.expressions import Apply, Expression, evaluate
from analyses.by_hand.formulas import QUANTITIES, formula_for
from analyses.by_hand.notation import Route
from analyses.marking.exercise import STEPS, Exercise, Values
from analyses.marking.floats import FLOATS, places_for, to_places
from analyses.marking.rounding import Rounding
from analyses.marking.work import Written

# The worst that a value rests on, for each cell.
Footing = NDArray[np.int_]
SOUND, IN_DOUBT, IN_ERROR = range(3)

_SHORT_DATA = 6  # digits; longer data, such as logarithms, is rounded like any blank step
_COUNTS = frozenset(("n", "k", "df"))


def _formula(name: str, place: int) -> dict[str, Expression]:
    return {name: QUANTITIES[name].formulas[place]}


def _method(route: Route, *other_formulas: dict[str, Expression]) -> dict[str, Expression]:
    """A textbook's formula for each step: the route's own, except for these."""
    method = {name: formula_for(name, route) for name in STEPS} | {"ss_total": q.syy}
    for other in other_formulas:
        method |= other
    return method


_SPREADS_FROM_MEANS = _formula("sxy", 2) | _formula("sxx", 2) | _formula("syy", 2)  # Σx² − n·x̄², and so on
_SLOPE_FROM_SXY = _formula("slope", 0)  # Sxy/Sxx
_LINE_FROM_SUMS = _formula("r", 2) | _formula("intercept", 1)
_SE_FROM_S = _formula("se_slope", 1)  # s/√Sxx
_EXPLAINED_FROM_SLOPE = _formula("ss_regression", 1)  # b·Sxy
_EXPLAINED_FROM_SXY = _formula("ss_regression", 2)  # Sxy²/Sxx
_EXPLAINED_AS_THE_REST = _formula("ss_regression", 4)  # total − RSS
_RSS_FROM_SLOPE = _formula("ss_residual", 1)  # Syy − b·Sxy
_RSS_FROM_SXY = _formula("ss_residual", 2)  # Syy − Sxy²/Sxx
_RSS_FROM_SUMS = _formula("ss_residual", 3)  # Σy² − a·Σy − b·Σxy
_RSS_FROM_R = _formula("ss_residual", 4)  # (1 − r²)·Syy
_R2_FROM_RSS = _formula("r_squared", 1)
_R2_FROM_R = _formula("r_squared", 2)
_METHODS = (
    _method(Route.DEVIATIONS),
    _method(Route.DEVIATIONS, _SE_FROM_S, _EXPLAINED_FROM_SLOPE),
    _method(Route.DEVIATIONS, _SE_FROM_S, _EXPLAINED_FROM_SLOPE, _RSS_FROM_SLOPE, _R2_FROM_R),
    _method(Route.COVARIANCE, _SE_FROM_S, _EXPLAINED_FROM_SLOPE),
    _method(Route.COVARIANCE, _EXPLAINED_AS_THE_REST, _RSS_FROM_SXY, _R2_FROM_RSS),
    _method(Route.CORRELATION, _SE_FROM_S, _EXPLAINED_FROM_SLOPE),
    _method(Route.CORRELATION, _SE_FROM_S, _EXPLAINED_AS_THE_REST, _RSS_FROM_R, _R2_FROM_R),
    _method(Route.SUMS, _SLOPE_FROM_SXY, _SE_FROM_S, _EXPLAINED_FROM_SLOPE, _RSS_FROM_SLOPE),
    _method(Route.SUMS, _LINE_FROM_SUMS, _SE_FROM_S, _EXPLAINED_FROM_SXY, _RSS_FROM_SUMS, _R2_FROM_R),
    _method(Route.SUMS, _SPREADS_FROM_MEANS, _SLOPE_FROM_SXY, _SE_FROM_S, _EXPLAINED_FROM_SLOPE, _RSS_FROM_SLOPE),
)
# These multiply a rounded value by a large sum, so that at worst they give anything at all.
_FRAGILE = {*_SPREADS_FROM_MEANS.values(), *_RSS_FROM_SUMS.values()}


@dataclass(frozen=True, eq=False)
class Entry:
    """A step that the student wrote, once it has been judged."""

    written: Written
    longer: Values  # what the calculator showed; NaN where that is not known
    footing: Footing
    errors: frozenset[str]  # the wrong entries that it rests on, or itself


@dataclass(frozen=True, eq=False)
class Reworking:
    """One way to a step's value: an entry, something given, or a formula over other ways."""

    name: str
    formula: Expression | None = None
    operands: tuple["Reworking", ...] = ()
    entry: Entry | None = None  # beside a formula, where a column is only partly filled

    @cached_property
    def footing(self) -> Footing:
        footing = np.full((1, 1), SOUND)
        for operand in self.operands:
            footing = np.maximum(footing, operand.footing)
        if self.operands and not QUANTITIES[self.name].per_row:
            footing = footing.max(keepdims=True)
        return np.where(self.entry.written.filled, self.entry.footing, footing) if self.entry else footing

    @cached_property
    def errors(self) -> frozenset[str]:
        return (self.entry.errors if self.entry else frozenset()).union(*(way.errors for way in self.operands))

    @cached_property
    def blanks(self) -> tuple["Reworking", ...]:
        """The operands that had to be filled in."""
        return tuple(way for way in self.operands if way.formula is not None and way.name not in _COUNTS)

    @cached_property
    def is_fragile(self) -> bool:
        return self.formula in _FRAGILE or any(way.is_fragile for way in self.operands)


class Ways:
    """Finds the ways to a step from the entries so far. Ways that are the same are one object."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._entries: dict[str, Entry] = {}
        self._made: dict[tuple[object, ...], Reworking] = {}
        self._by_method: dict[tuple[int, str], Reworking] = {}

    def enter(self, name: str, entry: Entry) -> None:
        self._entries[name] = entry
        self._by_method.clear()

    def has(self, name: str) -> bool:
        return name in self._entries

    def by(self, name: str, formula: Expression) -> list[Reworking]:
        """The formula, over each textbook's way to its operands."""
        operands = (tuple(self._to(part, method) for part in formula.inputs) for method in range(len(_METHODS)))
        return [self._way(name, formula, each) for each in dict.fromkeys(operands)]

    def _to(self, name: str, method: int) -> Reworking:
        if (method, name) not in self._by_method:
            entry, formula = self._entries.get(name), _METHODS[method].get(name)
            formula = formula and self._exercise.in_convention(name, formula)
            if not formula or (entry and entry.written.filled.all()) or not self._exercise.can_work(formula):
                way = self._way(name, None, (), entry)
            else:
                way = self._way(name, formula, tuple(self._to(part, method) for part in formula.inputs), entry)
            self._by_method[method, name] = way
        return self._by_method[method, name]

    def _way(
        self, name: str, formula: Expression | None, operands: tuple[Reworking, ...], entry: Entry | None = None
    ) -> Reworking:
        key = (name, formula, operands, entry)
        return self._made.setdefault(key, Reworking(*key))


class Calculator:
    """The values of ways, under one kind of rounding."""

    def __init__(self, exercise: Exercise, rounding: Rounding) -> None:
        self._truth, self._rounding = exercise.truth, rounding
        self._results: dict[Reworking, Values] = {}
        self._carried: dict[Reworking, Values] = {}

    def result(self, way: Reworking) -> Values:
        """A way's value, before it is rounded to be written down."""
        if way not in self._results:
            formula = way.formula
            self._results[way] = self._truth[way.name] if formula is None else self._worked(formula, self.operands(way))
        return self._results[way]

    def operands(self, way: Reworking) -> dict[str, Values]:
        return {operand.name: self.carried(operand) for operand in way.operands}

    def carried(self, way: Reworking) -> Values:
        """What later steps are worked from: the entry where there is one, and otherwise the result, rounded."""
        if way not in self._carried:
            values = self.result(way)
            if way.formula is not None or (way.entry is None and not self._is_short_data(way.name)):
                values = self._rounding.blank(way.name, values)
            if entry := way.entry:
                entered = self._rounding.entered(way.name, entry.written, entry.longer)
                values = np.where(entry.written.filled, entered, values)
            self._carried[way] = values
        return self._carried[way]

    def _is_short_data(self, name: str) -> bool:
        values = self._truth[name]
        shortened = to_places(values, places_for(values, _SHORT_DATA))
        return name in ("x", "y") and bool(np.all(np.abs(shortened - values) <= 1e-12 * np.abs(values)))

    def _worked(self, formula: Expression, operands: Mapping[str, Values]) -> Values:
        if not isinstance(formula, Apply):
            return evaluate(formula, operands, FLOATS)
        return FLOATS[formula.op](*(self._part(part, operands) for part in formula.operands))

    def _part(self, part: Expression, operands: Mapping[str, Values]) -> Values:
        values = self._worked(part, operands)
        return self._rounding.inside(values) if isinstance(part, Apply) and part != q.n - 1 else values
