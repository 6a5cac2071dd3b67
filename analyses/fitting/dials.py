"""What can be set by itself in a model, and the values worth setting it to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Any

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.result import Fit, Variable
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.values import floats_of
from analyses.model.expressions.writing import name_of
from analyses.model.terms import Factor
from analyses.text.digits import digits_to_resolve, rounded

_FEW_VALUES = 3
_DIGITS = 3  # within the range
_ABOUT_THE_MEAN = ("1 SD below its mean", "its mean", "1 SD above its mean")
_QUARTILES = ("its lower quartile", "its median", "its upper quartile")
_ENDS = ("its lowest", "its highest")


@dataclass(frozen=True)
class Setting:
    value: float  # in original units; for a category, a level's position
    meaning: str = ""  # such as "its mean"


@dataclass(frozen=True)
class Dial:
    """Something that can be set by itself: a column, or an expression such as Area/IS that shares no column."""

    tree: Tree
    variable: Variable
    seen: Floats  # in the fit's observations
    settings: tuple[Setting, ...]  # every level; or a low, a middle and a high value

    @property
    def usual(self) -> Setting:
        return self.settings[0 if self.variable.levels else (len(self.settings) - 1) // 2]


def dials_of(fit: Fit) -> dict[Tree, Dial]:
    columns = dict(zip(fit.spec.x_columns, map(np.array, fit.observations.x), strict=True))
    dials = {}
    for base in fit.spec.bases:
        names = names_in(base)
        if len(names) > 1 and set(names).isdisjoint(names_in(*(other for other in fit.spec.bases if other != base))):
            seen = floats_of(base, columns)
            variable = Variable(name_of(base), "number", low=float(seen.min()), high=float(seen.max()))
            dials[base] = Dial(base, variable, seen, _settings(fit, base, variable, seen))
            continue
        for name in names:
            variable = fit.predictor(name)
            dials[name] = Dial(name, variable, columns[name], _settings(fit, name, variable, columns[name]))
    return dials


def dials_behind(base: Tree, dials: Mapping[Tree, Dial]) -> tuple[Tree, ...]:
    return (base,) if base in dials else names_in(base)


def bases_at(fit: Fit, dials: Mapping[Tree, Dial], chosen: Mapping[Tree, Any]) -> dict[Tree, Floats]:
    """Each base as an array, with the chosen dials at a value or an array each, and the rest at their usual values."""
    values = {tree: dial.usual.value for tree, dial in dials.items()} | dict(chosen)
    columns = {tree: np.float64(value) for tree, value in values.items() if isinstance(tree, str)}
    bases = [values[base] if base in values else floats_of(base, columns) for base in fit.spec.bases]
    arrays = np.broadcast_arrays(*(np.array(each, float, ndmin=1) for each in bases))
    return dict(zip(fit.spec.bases, arrays, strict=True))


def _settings(fit: Fit, tree: Tree, variable: Variable, seen: Floats) -> tuple[Setting, ...]:
    if variable.levels:
        return tuple(Setting(position) for position in range(len(variable.levels)))
    if len(distinct := np.unique(seen)) <= _FEW_VALUES:
        return tuple(map(Setting, distinct.tolist()))
    even_sample = np.delete(seen, fit.observations.extreme) if fit.observations.extreme else seen
    for values, meanings in (
        (_about_the_mean(fit, tree), _ABOUT_THE_MEAN),
        (np.quantile(even_sample, [0.25, 0.5, 0.75]).tolist(), _QUARTILES),
    ):
        if values and variable.low <= values[0] and values[-1] <= variable.high:
            round_values = [_round(variable, value) for value in values]
            if len(set(round_values)) == len(values):
                return tuple(map(Setting, round_values, meanings))
    return tuple(map(Setting, (variable.low, variable.high), _ENDS))


def _about_the_mean(fit: Fit, tree: Tree) -> list[float]:
    """The mean and 1 SD to each side of it. Empty unless the fit's sums hold the unweighted mean and SD."""
    sums = fit.sums
    position = next((at for at, term in enumerate(fit.slopes) if term.factors == (Factor(tree),)), None)
    if position is None or sums.weighted:
        return []
    mean = sums.x[position] / sums.n
    variance = (sums.xx[position][position] - sums.n * mean**2) / (sums.n - 1)
    sd = float(rounded(max(variance, Fraction(0)), 17).sqrt())
    return [float(mean) - sd, float(mean), float(mean) + sd]


def _round(variable: Variable, value: float) -> float:
    """The value as it will be printed, so that each figure is that of the value beside it."""
    span = variable.high - variable.low
    if variable.kind == "date":
        step = timedelta(days=1) if span > 10 else timedelta(seconds=1)
        since_midnight = variable.origin_moment - variable.origin_moment.replace(hour=0, minute=0, second=0)
        return (step * math.floor((timedelta(days=value) + since_midnight) / step) - since_midnight) / timedelta(days=1)
    whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e15 else 0
    return float(rounded(value, max(whole_digits, digits_to_resolve(variable.low, variable.high, _DIGITS))))
