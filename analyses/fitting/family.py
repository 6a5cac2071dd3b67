"""What each kind of model answers for itself. Code outside a family asks these, and never which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.inference import AnovaRow
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table
from analyses.text.digits import as_typed


@dataclass(frozen=True)
class AtRow:
    """A fit at one row, on the fitted scale."""

    mean: Fraction | None  # None where the model has no value
    error: Floats | None  # of the mean, as an array of one
    gradient: tuple[Fraction, ...]  # how the mean changes with each coefficient


class Family(ABC):
    """`bases` has a value, or an array, for each of `spec.bases`."""

    @abstractmethod
    def fit(self, table: Table, spec: ModelSpec) -> Fit:
        """The finished fit, with its second calculation and its checks."""

    @abstractmethod
    def cells_of_work(self, table: Table, spec: ModelSpec) -> int:
        """The size of the job, as the cells of a table that would take as long to fit a line to."""

    @abstractmethod
    def rows(self, table: Table, fit: Fit) -> FittedRows:
        """Every used row beside a stored fit of this table."""

    @abstractmethod
    def mean_and_error(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats | None]:
        """The mean on the fitted scale at many rows, and its standard error unless the fit has none."""

    @abstractmethod
    def at_row(self, fit: Fit, bases: Mapping[Tree, Fraction]) -> AtRow:
        """The fit at one row, as exactly as it can be had."""

    @abstractmethod
    def mean_weight(self, fit: Fit) -> float:
        """The mean weight of the rows used."""

    def anova(self, fit: Fit) -> tuple[AnovaRow, ...]:
        """The rows of the ANOVA table; none where the sums of squares do not add up."""
        return ()

    def has_likelihood(self, fit: Fit) -> bool:
        """Whether the fit is one least-squares fit of y, whose RSS gives its AIC and can be set beside another's."""
        return False


class IteratedFamily(Family):
    """A family with no exact answer. Its fits keep an `Iteration`, and every band comes from one gradient."""

    @abstractmethod
    def mean_and_gradient(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats]:
        """The mean at many rows, and a row for each coefficient of how the mean changes with it."""

    def mean_and_error(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats | None]:
        mean, gradient = self.mean_and_gradient(fit, bases)
        return mean, _error(fit, gradient)

    def at_row(self, fit: Fit, bases: Mapping[Tree, Fraction]) -> AtRow:
        mean, gradient = self.mean_and_gradient(fit, {tree: np.array([float(at)]) for tree, at in bases.items()})
        if not (np.isfinite(mean).all() and np.isfinite(gradient).all()):
            return AtRow(None, None, ())
        return AtRow(as_typed(mean[0]), _error(fit, gradient), tuple(map(as_typed, gradient[:, 0])))

    def mean_weight(self, fit: Fit) -> float:
        assert fit.iteration
        return fit.iteration.mean_weight


def _error(fit: Fit, gradient: Floats) -> Floats | None:
    assert fit.iteration
    if fit.iteration.covariance_root is None:
        return None
    with np.errstate(all="ignore"):
        return np.hypot.reduce(gradient.T @ np.array(fit.iteration.covariance_root), axis=1, initial=0)
