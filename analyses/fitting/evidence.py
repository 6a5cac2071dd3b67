"""What a fit keeps about its rows: a bounded set of observations, and verdicts on the model's assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.model.expressions.tree import Tree
from analyses.text.notices import Option

ALL_OBSERVATIONS_UP_TO = 1000


@dataclass(frozen=True)
class Density:
    """Counts of rows on an even grid; `counts[j][i]` is the cell in column i from the left and row j from below.

    The grid stops short of wild values. Rows beyond it are shown by `Observations.extreme`.
    """

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    counts: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Observations:
    """Parallel values in row order: of every row, or of the extreme rows and an even sample of the rest."""

    rows: tuple[int, ...]
    x: tuple[tuple[float, ...], ...]  # a predictor each: original units, days for a date, a level's index
    y: tuple[float, ...]  # original units
    fitted: tuple[float, ...]  # this and what follows are on the fitted scale
    residuals: tuple[float, ...]
    weights: tuple[float, ...] | None
    standardized: tuple[float | None, ...]  # internally studentized, as R's rstandard
    normal_quantiles: tuple[float | None, ...]  # of each standardized residual's rank among all rows
    leverage: tuple[float, ...]
    cooks_distance: tuple[float | None, ...]
    # With several predictors: each term but the intercept, given the rest. Its y is residual + estimate × this.
    added_variable: tuple[tuple[float, ...], ...]
    extreme: tuple[int, ...] = ()  # positions in these tuples to draw over the density layers
    scatter_density: Density | None = None  # y against the one x, in original units; else observed against fitted
    residual_density: Density | None = None  # residuals (times √weight) against fitted
    log_weights: float | None = None  # Σ ln w over every row; None without weights, and in stored format 1


@dataclass(frozen=True)
class BarSizes:
    of: Tree
    sizes: tuple[float | None, ...]  # a standard uncertainty for each of ErrorBars.rows


@dataclass(frozen=True)
class ErrorBars:
    """For y and each x, in original units and on the fitted scale, in every row that a chart may show."""

    rows: tuple[int, ...]
    bars: tuple[BarSizes, ...]

    def has(self, tree: Tree) -> bool:
        return any(each.of == tree for each in self.bars)

    def only(self, rows: Sequence[int]) -> "ErrorBars":
        places = {row: place for place, row in enumerate(self.rows)}
        kept = (BarSizes(each.of, tuple(each.sizes[places[row]] for row in rows)) for each in self.bars)
        return ErrorBars(tuple(rows), tuple(kept))

    def in_rows(self, tree: Tree, rows: Sequence[int]) -> Floats:
        """NaN where there is no bar."""
        sizes = next((dict(zip(self.rows, each.sizes, strict=True)) for each in self.bars if each.of == tree), {})
        return np.array([sizes.get(row) for row in rows], float)


class Verdict(StrEnum):
    FINE = "fine"
    DOUBTFUL = "doubtful"
    PROBLEM = "problem"
    UNKNOWN = "unknown"  # too few rows, or no scatter to examine

    @property
    def is_alarm(self) -> bool:
        return self in (Verdict.DOUBTFUL, Verdict.PROBLEM)


@dataclass(frozen=True)
class Check:
    code: str  # error_bars, linearity, equal_spread, normality, independence or influence
    title: str
    verdict: Verdict
    message: str
    test: str
    statistic: float | None = None
    p: float | None = None
    rows: tuple[int, ...] = ()  # rows that the verdict is about
    remedies: tuple[Option, ...] = ()
    symbol: str = ""  # of the statistic: F, χ², W or t
    detail: str = ""  # for the specialist, as a sentence: the sample tested, a companion figure


@dataclass(frozen=True)
class LackOfFit:
    ss_lack_of_fit: float
    ss_pure_error: float
    df_lack_of_fit: int
    df_pure_error: int
    f: float | None
    p: float | None
