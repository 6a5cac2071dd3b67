"""Each usual shape, tried on the rows that a fit keeps. They need no dataset; choosing one makes the real fit."""

import math
from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.answer import answer
from analyses.fitting.curves.named import NEED_AMOUNTS, poorly_determined, shows_its_shape
from analyses.fitting.curves.problem import Squares
from analyses.fitting.curves.program import program_of
from analyses.fitting.least_squares.floating import standard_errors
from analyses.fitting.result import Fit
from analyses.model.curves import CURVES, X
from analyses.model.scales import transformed
from analyses.model.spec import ModelSpec
from analyses.text.notices import Refusal

POLYNOMIALS = {"line": 1, "quadratic": 2}
_POINTS = 60
_SPANS_DECADES = 100
_ROUNDING = 1e-24  # of y's own sum of squares: below it, fits are equally exact


@dataclass(frozen=True)
class Cloud:
    x: Floats
    y: Floats
    weights: Floats | None

    @property
    def is_logarithmic(self) -> bool:
        """Whether x is a series of dilutions or the like, which only a log axis spreads out."""
        levels = np.unique(self.x[self.x > 0])
        is_wide = self.x.min() >= 0 and len(levels) > 2 and levels[-1] >= _SPANS_DECADES * levels[0]
        return bool(is_wide and np.median(levels) < levels[-1] / 8)

    @property
    def along(self) -> Floats:
        if self.is_logarithmic:
            return np.geomspace(self.x[self.x > 0].min(), self.x.max(), _POINTS)
        return np.linspace(self.x.min(), self.x.max(), _POINTS)


@dataclass(frozen=True)
class Sketch:
    heights: Floats  # at `Cloud.along`
    miss: float  # the residual SD, without weights
    score: float  # Akaike's criterion, corrected for few rows
    doubt: str = ""  # why it should not be chosen for its closeness alone


def cloud_of(fit: Fit) -> Cloud | None:
    """The fit's rows, if it has one x of numbers or dates. Of large data, the even sample without the extremes."""
    if len(fit.choices.x) != 1 or any(variable.levels for variable in fit.predictors):
        return None
    seen = fit.observations
    kept = np.setdiff1d(np.arange(len(seen.rows)), seen.extreme)
    x = fit.observed(fit.choices.x[0])[kept]
    y = transformed(None if fit.choices.y_transform else fit.response.transform, np.array(seen.y))[kept]
    weights = None if seen.weights is None else np.array(seen.weights)[kept]
    return Cloud(x, y, weights) if len(kept) and np.ptp(x) and np.ptp(y) else None


@np.errstate(all="ignore")
def preview(cloud: Cloud, name: str) -> Sketch | str:
    """The shape on these rows, or why it has no answer. `name` is in CURVES or POLYNOMIALS."""
    count = POLYNOMIALS[name] + 1 if name in POLYNOMIALS else len(CURVES[name].formula.parameters)
    if len(cloud.x) <= count or len(np.unique(cloud.x)) < count:
        return "It needs more rows, at different values of x."
    if name in POLYNOMIALS:
        roots = None if cloud.weights is None else np.sqrt(cloud.weights)
        polynomial = np.polynomial.Polynomial.fit(cloud.x, cloud.y, count - 1, w=roots, full=True)[0]
        return _scored(cloud, polynomial(cloud.x), polynomial(cloud.along), count)
    if name in NEED_AMOUNTS and cloud.x.min() < 0:
        return "It needs an x of 0 or more."
    program = program_of(CURVES[name].formula)
    try:
        landing, _ = answer(
            Squares.of(program, (cloud.x,), cloud.y, cloud.weights), ModelSpec("y", (X,), curve=name), searches=False
        )
    except Refusal:
        return "These rows do not show enough of this shape to fix it."
    assert landing.tangent
    values, df = landing.tangent.values, len(cloud.x) - count
    errors = standard_errors(landing.tangent.inverse_root()) * math.sqrt(landing.total / df)
    doubt = ""
    if poorly_determined(name, values.tolist(), errors.tolist(), df):
        doubt = "These rows hardly fix its parameters."
    elif not shows_its_shape(name, dict(zip(program.formula.parameters, values, strict=True)), cloud.x):
        doubt = "These rows do not show its whole shape."
    return _scored(cloud, program.value([cloud.x], values), program.value([cloud.along], values), count, doubt)


def _scored(cloud: Cloud, fitted: Floats, heights: Floats, count: int, doubt: str = "") -> Sketch:
    n, size = len(fitted), np.abs(cloud.y).max()
    squares = ((cloud.y - fitted) / size) ** 2
    mean_square = max(float(np.average(squares, weights=cloud.weights)), _ROUNDING)
    penalty = 2 * count * n / (n - count - 1) if n > count + 1 else math.inf
    miss = float(size * np.sqrt(squares.sum() / (n - count))) if mean_square > _ROUNDING else 0.0
    return Sketch(heights, miss, n * math.log(mean_square) + penalty, doubt)
