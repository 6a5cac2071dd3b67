"""York's line through a model's rows, in their own units, and statsmodels' check of it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from statsmodels.regression.linear_model import OLS

from analyses.fitting import refusals
from analyses.fitting.arrays import Floats
from analyses.fitting.data import ModelData
from analyses.fitting.doubles import out_of_range
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.least_squares.cross_check import compared, verdict_on
from analyses.fitting.result import CrossCheck, Iterate
from analyses.fitting.uncertainty.sizes import Sizes
from analyses.fitting.york.solving import Solved, UncertainPoints, solve
from analyses.model.expressions.series import Series
from analyses.model.uncertainty import ORDINARY_FIT
from analyses.tables.table import Table
from analyses.text.digits import as_typed
from analyses.text.notices import Refusal

_STEPS_KEPT_AT_EACH_END = 5
_ROUNDING = 1e-15  # of the range of y
_UPRIGHT = 1e7  # ranges of y to one range of x


@dataclass(frozen=True)
class _Frame:
    """Where an axis's values are measured from, and in what unit, to bring them to about 1."""

    centre: float
    unit: float

    @classmethod
    def around(cls, series: Series, *, is_centred: bool) -> tuple["_Frame", Floats]:
        centre = float(series.floats[len(series.floats) // 2]) if is_centred else 0.0
        values = series.centred(as_typed(centre))
        unit = float(np.abs(values).max()) or 1.0
        return cls(centre, unit), values / unit


@dataclass(frozen=True)
class YorkLine:
    data: ModelData
    solved: Solved
    across: _Frame
    up: _Frame

    @property
    def _terms(self) -> slice:
        """Picks the model's own terms from an intercept and a slope."""
        return slice(0 if self.data.spec.intercept else 1, None)

    def _in_units(self, intercept: float, slope: float) -> tuple[float, ...]:
        slope *= self.up.unit / self.across.unit
        height = self.up.centre + intercept * self.up.unit - slope * self.across.centre
        return (height, slope) if self.data.spec.intercept else (slope,)

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        return self._in_units(self.solved.line.intercept, self.solved.line.slope)

    @cached_property
    def _residuals(self) -> Floats:
        """The residuals, which are all 0 where they are only rounding."""
        residuals = self.solved.line.residuals
        return residuals if np.abs(residuals).max() > 8 * _ROUNDING else np.zeros_like(residuals)

    @property
    def chi_squared(self) -> float:
        return self.solved.line.chi_squared if self._residuals.any() else 0.0

    @property
    def weights(self) -> Floats:
        return self.solved.line.weights / self.up.unit / self.up.unit

    @property
    def steps(self) -> tuple[Iterate, ...]:
        path, ends = self.solved.path, _STEPS_KEPT_AT_EACH_END
        return tuple(
            Iterate(number, self._in_units(intercept, slope), chi_squared)
            for number, (intercept, slope, chi_squared) in enumerate(path)
            if number < ends or number >= len(path) - ends
        )

    @cached_property
    def _design(self) -> Floats:
        """A row for each term, at the adjusted points. Under the weights the two are orthogonal."""
        line = self.solved.line
        return np.array([np.ones(len(line.weights)), line.adjusted_x - line.mean(line.adjusted_x)])[self._terms]

    @cached_property
    def _variances(self) -> Floats:
        return 1 / (self._design**2 @ self.solved.line.weights)

    @cached_property
    def _to_terms(self) -> Floats:
        """From the design's coefficients to the model's."""
        line = self.solved.line
        centre = self.across.centre / self.across.unit + line.mean(line.adjusted_x)
        return self.up.unit * np.array([[1, -centre], [0, 1 / self.across.unit]])[self._terms, self._terms]

    @cached_property
    def covariance_root(self) -> Floats:
        return self._to_terms * np.sqrt(self._variances)

    def mean_at(self, others: ModelData) -> Floats:
        (x,) = others.bases.values()
        return self.coefficients[-1] * x.floats + (self.coefficients[0] if self.data.spec.intercept else 0)

    def rows(self) -> FittedRows:
        data, residuals = self.data, self._residuals * self.up.unit
        return FittedRows(
            rows=data.rows,
            x=tuple(observed.original for observed in data.x),
            y=data.y.original,
            design=self._design.T,
            inverse_gram=np.diag(self._variances) * self.up.unit**2,
            leftovers=None,
            weights=self.weights,
            fitted=data.response.floats - residuals,
            residuals=residuals,
            leverage=np.minimum(self._variances @ self._design**2 * self.solved.line.weights, 1),
        )

    def cross_check(self) -> CrossCheck:
        """Has statsmodels take one more step. Near the answer, the problem is weighted least squares at adjusted x."""
        line = self.solved.line
        roots = np.sqrt(line.weights)
        results = OLS(line.residuals * roots, (self._design * roots).T, hasconst=False).fit(method="qr")
        moved = np.add(self.coefficients, self._to_terms @ results.params)
        theirs = np.hypot.reduce(self._to_terms @ np.linalg.cholesky(results.normalized_cov_params), axis=1, initial=0)
        ours = np.hypot.reduce(self.covariance_root, axis=1, initial=0)
        pairs = []
        for at, slot in enumerate(self.data.slots):
            label, error = slot.name if slot.is_intercept else f"Coefficient of {slot.name}", Fraction(ours[at])
            pairs.append((label, Fraction(self.coefficients[at]), moved[at], error))
            pairs.append((f"Standard error of {slot.name}", error, theirs[at], error))
        pairs.append(("χ²", Fraction(self.chi_squared), results.ssr, Fraction(1)))
        return verdict_on([compared(*pair) for pair in pairs])


def york_line(table: Table, data: ModelData) -> YorkLine:
    spec = data.spec
    (tree,) = spec.x
    x = data.bases[tree]
    if np.ptp(x.floats) == 0 and (spec.intercept or not x.floats[0]):
        raise refusals.constant(data.choices, tree)
    (across, xs), (up, ys) = (_Frame.around(each, is_centred=spec.intercept) for each in (x, data.response))
    sizes = Sizes(table, spec, data.rows - 1)
    with np.errstate(all="ignore"):
        in_x = {each: part / across.unit for each, part in sizes.parts(tree).items()}
        in_y = {each: part / up.unit for each, part in sizes.parts(spec.y).items()}
        shared = sum((in_x[each] * in_y[each] for each in in_x if each in in_y), np.zeros(len(xs)))
        x_variance, y_variance = (np.sum(np.square(list(parts.values())), axis=0) for parts in (in_x, in_y))
        solved = solve(UncertainPoints(xs, ys, x_variance, y_variance, shared, spec.intercept))
        if solved is None or abs(solved.line.slope) > _UPRIGHT:
            message = "With these uncertainties in x no slope is best: an upright line fits the bars as well as any."
            raise Refusal("no_best_line", message, field="uncertainty", options=(ORDINARY_FIT,))
        line = YorkLine(data, solved, across, up)
        figures = np.array([*line.coefficients, line.chi_squared, *(1 / np.diag(line.covariance_root))])
        t = line.coefficients[-1] / line.covariance_root[-1, -1]
        if not (np.isfinite(figures).all() and np.isfinite(line.covariance_root).all() and math.isfinite(t * t)):
            raise out_of_range("The weighted sums", too_large=True, field="uncertainty")
    return line
