"""Where a fit's rows and line go on a chart of y against one x: in original units, or on the scale that was fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.prediction import Curve, curve_through, grid_along
from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import unit_of
from analyses.model.expressions.tree import Call, Tree
from analyses.model.expressions.values import floats_of
from analyses.model.scales import restored, transformed
from analyses.report.charts.figures import Axis
from analyses.report.charts.looks import Axes, ChartLook
from analyses.report.families import report_of
from analyses.report.prose.labels import axis_title, on_fitted_scale, x_label
from analyses.report.prose.units import fitted_unit

_POINTS = 100
_DIGITS = 6


@dataclass(frozen=True)
class Placing:
    fit: Fit
    base: Tree | None  # what goes across in place of the column, on the fitted scale
    transforms_y: bool

    @classmethod
    def of(cls, fit: Fit, *, fitted: bool) -> "Placing":
        """On the fitted scale, or else the original. An x worked out from several columns has only the fitted one."""
        bases = _numeric_bases(fit)
        is_calculated = len(bases) == 1 and isinstance(bases[0], Call)
        across = bases[0] if is_calculated and (fitted or len(_numbers(fit)) > 1) else None
        return cls(fit, across, fitted and fit.response.transform is not None)

    @property
    def is_original(self) -> bool:
        return self.base is None and not self.transforms_y

    @property
    def column(self) -> Variable:
        return _numbers(self.fit)[0]

    def x(self, columns: Sequence[Sequence[float]]) -> Floats:
        """The places of rows, given their values of each predictor."""
        named = {each.name: np.array(values, float) for each, values in zip(self.fit.predictors, columns, strict=True)}
        return named[self.column.name] if self.base is None else floats_of(self.base, named)

    def y(self, values: Sequence[float]) -> Floats:
        return transformed(self.fit.response.transform if self.transforms_y else None, np.array(values, float))

    @property
    def ends(self) -> tuple[float, float]:
        """The least and greatest places across of the rows used."""
        if self.base is None:
            return self.column.low, self.column.high
        x = self.x(self.fit.observations.x)
        return float(x.min()), float(x.max())

    @property
    def x_axis(self) -> Axis:
        if self.base is None:
            return Axis.of(self.column)
        named = Variable(x_label(self.fit, self.base), "number", unit_of(self.base, self.fit.predictors))
        return Axis.spanning(axis_title(named, named.name), self.ends, _DIGITS)

    @property
    def y_axis(self) -> Axis:
        y = self.fit.response
        if not self.transforms_y:
            return Axis.of(y)
        title = axis_title(replace(y, unit=fitted_unit(y)), on_fitted_scale(y))
        return Axis.spanning(title, self.y(self.fit.observations.y).tolist(), _DIGITS)

    def steps(self, low: float, high: float, *, by_logs: bool) -> Floats:
        """Places across that are close enough for a smooth line."""
        if by_logs:
            return np.geomspace(low, high, _POINTS)
        if self.base is None:
            return grid_along(self.fit, replace(self.column, low=low, high=high))
        return np.linspace(low, high, _POINTS)

    def line(self, x: Floats, confidence: float, level: int | None = None) -> Curve:
        """The fit and its bands at these places, for one level of the category if the model has one."""
        fit = self.fit
        if self.base is None:
            column = x
        else:  # Only weights need the column's own values, and a row that has none gets no prediction band.
            column = restored(self.base, x) if len(_numbers(fit)) == 1 else np.full_like(x, np.nan)
        columns = {each.name: np.full_like(x, level) if each.levels else column for each in fit.predictors}
        bases = {tree: x if tree == self.base else floats_of(tree, columns) for tree in fit.spec.bases}
        if self.transforms_y:
            fit = replace(fit, response=replace(fit.response, transform=None))
        return curve_through(fit, confidence, x, list(columns.values()), bases)


def has_one_x(fit: Fit) -> bool:
    """Whether the fit can be drawn against one x, perhaps as a line for each level of a category."""
    categories = len(fit.predictors) - len(_numbers(fit))
    return categories <= 1 and (len(_numbers(fit)) == 1 or len(_numeric_bases(fit)) == 1)


def axes_of(fit: Fit, look: ChartLook) -> Axes:
    """The axes asked for, or else the model's own: whoever typed a calculation as the only x wants its line."""
    if look.axes:
        return look.axes
    own = fit.groups[0].fit if fit.groups else fit
    if report_of(own).wants_log_x and fit.predictors[0].low >= 0:
        return Axes.LOG_X
    numbers = [tree for tree in fit.choices.x if tree in _numeric_bases(fit) or isinstance(tree, Call)]
    return Axes.FITTED if len(numbers) == 1 and isinstance(numbers[0], Call) else Axes.ORIGINAL


def has_fitted_scale(fit: Fit) -> bool:
    """Whether the scale that was fitted gives another chart than the original one."""
    return has_one_x(fit) and Placing.of(fit, fitted=True) != Placing.of(fit, fitted=False)


def _numbers(fit: Fit) -> list[Variable]:
    return [each for each in fit.predictors if not each.levels]


def _numeric_bases(fit: Fit) -> list[Tree]:
    categories = {each.name for each in fit.predictors if each.levels}
    return [tree for tree in fit.spec.bases if tree not in categories]
