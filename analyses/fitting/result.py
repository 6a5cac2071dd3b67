"""A finished fit. Anyone with the link may see all of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from analyses.by_hand.exact import Solution, Sums
from analyses.fitting.arrays import Floats
from analyses.fitting.evidence import Check, ErrorBars, LackOfFit, Observations
from analyses.model.choices import Choices
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.values import floats_of
from analyses.model.spec import ModelSpec
from analyses.model.terms import Slot
from analyses.tables import TIME_OF_DAY
from analyses.tables.stored import moment_text
from analyses.tables.typed import clock_text
from analyses.text.digits import as_typed
from analyses.text.notices import Note, Refusal


@dataclass(frozen=True)
class Variable:
    """A used column, or a y worked out from columns.

    Its range is over the rows used, in original units: days since `origin` for a date.
    """

    name: str
    kind: Literal["number", "date", "category"]
    unit: str | None = None
    transform: Tree | None = None  # over `name`: the one expression of it alone that the model sees in its place
    low: float = 0
    high: float = 0
    mean: float = 0
    origin: str | None = None  # the earliest date used, in ISO form
    levels: tuple[str, ...] = ()  # baseline first
    symbol: str = ""  # the name without the unit that it carries, if it does: L, of `L / m`

    @property
    def reach(self) -> float:
        """The size of its largest value, or 1 if all are 0."""
        return max(-self.low, self.high) or 1

    @property
    def is_time_of_day(self) -> bool:
        return self.kind == "date" and self.unit == TIME_OF_DAY

    @property
    def origin_moment(self) -> datetime:
        return datetime.fromisoformat(self.origin or "")

    @property
    def origin_text(self) -> str:
        return self.moment_text(self.origin_moment)

    def moment_text(self, moment: datetime) -> str:
        return clock_text(moment) if self.is_time_of_day else moment_text(moment)


@dataclass(frozen=True)
class Term(Slot):
    estimate: float
    std_error: float | None
    t: float | None
    p: float | None
    standardized: float | None = None
    vif: float | None = None
    std_error_scaled: float | None = None  # where `std_error` takes uncertainties as known: that, times √(χ²/df)


@dataclass(frozen=True)
class ModelRow:
    n: int
    df_model: int
    df_residual: int
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    residual_sd: float | None
    f: float | None
    p: float | None
    ss_regression: float
    ss_residual: float
    ss_total: float
    chi_squared: float | None = None  # where uncertainties weight the fit, and its errors take them as known

    @property
    def df_errors(self) -> float:
        """The degrees of freedom of every t. With known uncertainties it is the normal z."""
        return self.df_residual if self.chi_squared is None else math.inf

    @property
    def unit_error(self) -> float | None:
        """The standard deviation of a row whose weight is 1."""
        return self.residual_sd if self.chi_squared is None else 1.0


@dataclass(frozen=True)
class Comparison:
    label: str
    by_hand: float
    statsmodels: float
    digits: int


@dataclass(frozen=True)
class CrossCheck:
    agrees: bool
    digits: int
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True)
class LeftOut:
    """Rows left out for one reason. A row is counted once, under the first reason that applies."""

    code: str  # excluded, filtered, blank, unread, missing_code, zero_weight, ...
    column: str | None
    reason: str  # completes "left out because …", and never quotes a cell
    count: int
    rows: tuple[int, ...]  # the first of them
    reason_given: str = ""  # by the user, for rows left out by hand


@dataclass(frozen=True)
class ExcludedPoint:
    """A row that the user left out, kept so that the chart can draw it hollow. Scales are as in Observations."""

    row: int
    x: tuple[float, ...]
    y: float
    fitted: float | None
    residual: float | None


@dataclass(frozen=True)
class Basis:
    """The model on the columns that statsmodels was given, where floating point loses few digits at any x.

    A term's column is (value − centre) / scale, times the column of its parent if it has one. The value is the
    product of the term's factors beyond its parent's. So x² is built on x, and x:z on x.
    """

    parents: tuple[int | None, ...]  # positions among the terms; this and the next two have none for the intercept
    centres: tuple[Fraction, ...]
    scales: tuple[Fraction, ...]
    coefficients: tuple[float, ...]
    covariance_root: tuple[tuple[float, ...], ...] | None  # C, where CCᵀ is their covariance: HC3 in a robust fit


@dataclass(frozen=True)
class ExactFit:
    """What only least squares has: an answer worked out in fractions."""

    sums: Sums
    solution: Solution
    basis: Basis


@dataclass(frozen=True)
class Iterate:
    number: int  # of steps taken to reach it
    values: tuple[float, ...]  # a coefficient each
    sum_of_squares: float


@dataclass(frozen=True)
class Iteration:
    """What a fit that was found by steps has in place of an exact answer."""

    steps: tuple[Iterate, ...]  # from the start to the answer; of many, the first and last few
    covariance_root: tuple[tuple[float, ...], ...] | None  # C, where CCᵀ is the coefficients' covariance
    mean_weight: float
    start_was_given: bool = False


@dataclass(frozen=True)
class Group:
    name: str  # a level of `by`, or one of several y
    fit: "Fit"


@dataclass(frozen=True)
class EqualSlopes:
    """The test that the groups share every coefficient but the intercept; for curves, every parameter."""

    of: Literal["slopes", "curves"]
    df: int
    df_residual: int | None = None  # None where the errors are known, so that f × df is a χ²
    f: float | None = None
    p: float | None = None
    ss_shared: float | None = None  # the residual sum of squares if they do share them
    why_none: str = ""
    shared_estimates: tuple[float, ...] = ()  # the parameters of one curve through all the rows


@dataclass(frozen=True)
class Fit:
    spec: ModelSpec
    response: Variable
    predictors: tuple[Variable, ...]  # the columns that x uses, in order of first use
    terms: tuple[Term, ...]
    model: ModelRow
    undefined: dict[str, str]  # why each figure of `model` that is None does not exist
    cross_check: CrossCheck
    observations: Observations
    checks: tuple[Check, ...]
    lack_of_fit: LackOfFit | None
    left_out: tuple[LeftOut, ...]
    excluded: tuple[ExcludedPoint, ...]
    estimates_with_excluded: tuple[float | None, ...] | None  # a term each, had no row been excluded
    notes: tuple[Note, ...]
    exact: ExactFit | None = None  # a family fills this or the next
    iteration: Iteration | None = None
    error_bars: ErrorBars | None = None
    groups: tuple[Group, ...] = ()  # With these, the last predictor says which, and `terms` has each one's in turn.
    equal_slopes: EqualSlopes | None = None

    def own(self, term: Term) -> tuple["Fit", Term]:
        """The fit that a term was estimated by, and the term as that fit has it."""
        if not self.groups:
            return self, term
        group, position = divmod(self.terms.index(term), len(self.groups[0].fit.terms))
        return self.groups[group].fit, self.groups[group].fit.terms[position]

    @property
    def grouping(self) -> Variable | None:
        """The category whose levels have a fit each."""
        return self.predictors[-1] if self.groups else None

    @cached_property
    def choices(self) -> Choices:
        """The model as it would be asked for."""
        return choices_for(self.spec, self.predictors)

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        """The estimates, exactly where the family has them so."""
        if self.exact:
            return self.exact.solution.coefficients
        return tuple(as_typed(term.estimate) for term in self.terms)

    @property
    def sums(self) -> Sums:
        return self._exact.sums

    @property
    def solution(self) -> Solution:
        return self._exact.solution

    @property
    def basis(self) -> Basis:
        return self._exact.basis

    @property
    def _exact(self) -> ExactFit:
        if self.exact is None:
            message = "That needs a line or another sum of terms, fitted by ordinary or weighted least squares."
            if self.groups:
                message = "That needs a single fit. Open one of the groups by itself, from their table."
            raise Refusal("not_least_squares", message)
        return self.exact

    @property
    def slopes(self) -> tuple[Term, ...]:
        """Every term but the intercept."""
        return tuple(term for term in self.terms if not term.is_intercept)

    def predictor(self, name: Tree) -> Variable:
        return next(variable for variable in self.predictors if variable.name == name)

    def observed(self, tree: Tree) -> Floats:
        """An expression over the predictors' columns, in each row of `observations`."""
        return floats_of(tree, dict(zip(self.spec.x_columns, map(np.array, self.observations.x), strict=True)))

    @property
    def rows_left_out(self) -> int:
        return sum(group.count for group in self.left_out)

    @property
    def has_one_numeric_x(self) -> bool:
        """Whether the fit can be drawn as a line or curve through a scatter."""
        return is_one_numeric_x(self.predictors)

    @property
    def is_straight_line(self) -> bool:
        """Whether the fit is one straight line on its fitted scale."""
        return self.spec.is_straight and all(each.kind != "category" for each in self.predictors)

    @property
    def is_textbook_line(self) -> bool:
        """An unweighted straight line with an intercept, perhaps in transformed values."""
        is_line = self.has_one_numeric_x and len(self.spec.x) == 1 and self.spec.intercept
        return is_line and self.spec.weights is None and self.exact is not None


def choices_for(spec: ModelSpec, predictors: Sequence[Variable]) -> Choices:
    return Choices.of(spec, {variable.name for variable in predictors if variable.kind == "number"})


def is_one_numeric_x(predictors: Sequence[Variable]) -> bool:
    return len(predictors) == 1 and predictors[0].kind != "category"
