"""What the by-hand path starts from and what it arrives at."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

ALL_ROWS_UP_TO = 100
FIRST_ROWS = 8
LAST_ROWS = 4


@dataclass(frozen=True)
class ExactRow:
    number: int  # the data row, from 1
    x: tuple[Fraction, ...]  # one value a term, without the intercept's 1
    y: Fraction
    weight: Fraction


@dataclass(frozen=True)
class Sums:
    """Weighted sums of products of the model's terms, after any transform, uncentred and without the intercept."""

    n: int
    intercept: bool
    weighted: bool
    total_weight: Fraction  # n when unweighted
    x: tuple[Fraction, ...]  # Σwx, a term each
    y: Fraction
    xx: tuple[tuple[Fraction, ...], ...]
    xy: tuple[Fraction, ...]
    yy: Fraction
    rows: tuple[ExactRow, ...]  # every row up to ALL_ROWS_UP_TO, else the first and the last few
    exact: bool = True  # False where a column spans so many orders of magnitude that its smallest values were rounded

    @property
    def first_slope(self) -> int:
        """The position, among the coefficients, of the first that is not the intercept."""
        return 1 if self.intercept else 0

    def with_constant(self, values: Sequence[Fraction]) -> list[Fraction]:
        """A row's terms, after the intercept's 1 where there is one."""
        return [Fraction(1), *values] if self.intercept else list(values)

    @property
    def normal_matrix(self) -> list[list[Fraction]]:
        """XᵀWX, with the intercept first where there is one."""
        if not self.intercept:
            return [list(row) for row in self.xx]
        return [[self.total_weight, *self.x], *([total, *row] for total, row in zip(self.x, self.xx, strict=True))]

    @property
    def right_sides(self) -> list[Fraction]:
        """XᵀWy, in the same order."""
        return [self.y, *self.xy] if self.intercept else list(self.xy)


@dataclass(frozen=True)
class Solution:
    """Coefficients come intercept first, where there is one. Sums of squares are about 0 where there is none."""

    coefficients: tuple[Fraction, ...]
    inverse_diagonal: tuple[Fraction, ...]  # of XᵀWX
    ss_residual: Fraction
    ss_regression: Fraction
    ss_total: Fraction
    df_model: int
    df_residual: int
    std_errors: tuple[float | None, ...]
    t: tuple[float | None, ...]
    residual_sd: float | None
    r: float | None  # signed, for one term with an intercept
    r_squared: float | None
    adj_r_squared: float | None
    f: float | None
