"""What the by-hand path starts from and what it arrives at."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator


def _from_hex(stored: str) -> Fraction:
    numerator, denominator = stored.split("/")
    return Fraction(int(numerator, 16), int(denominator, 16))


# Stored in hexadecimal because Python refuses to print or parse very long decimal integers.
Exact = Annotated[
    Fraction, PlainValidator(_from_hex), PlainSerializer(lambda value: f"{value.numerator:x}/{value.denominator:x}")
]

ALL_ROWS_UP_TO = 100
FIRST_ROWS = 8
LAST_ROWS = 4


@dataclass(frozen=True)
class Row:
    number: int  # the data row, from 1
    x: tuple[Exact, ...]  # one value a term, without the intercept's 1
    y: Exact
    weight: Exact


@dataclass(frozen=True)
class Sums:
    """Weighted sums of products of the model's terms, after any transform, uncentred and without the intercept."""

    n: int
    intercept: bool
    weighted: bool
    total_weight: Exact  # n when unweighted
    x: tuple[Exact, ...]  # Σwx, a term each
    y: Exact
    xx: tuple[tuple[Exact, ...], ...]
    xy: tuple[Exact, ...]
    yy: Exact
    rows: tuple[Row, ...]  # every row up to ALL_ROWS_UP_TO, else the first and the last few
    exact: bool = True  # False where a column spans so many orders of magnitude that its smallest values were rounded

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

    coefficients: tuple[Exact, ...]
    inverse_diagonal: tuple[Exact, ...]  # of XᵀWX
    ss_residual: Exact
    ss_regression: Exact
    ss_total: Exact
    df_model: int
    df_residual: int
    std_errors: tuple[float | None, ...]
    t: tuple[float | None, ...]
    residual_sd: float | None
    r: float | None  # signed, for one term with an intercept
    r_squared: float | None
    adj_r_squared: float | None
    f: float | None
