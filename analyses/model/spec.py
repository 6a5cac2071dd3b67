"""The model that was asked for. Columns are named exactly as the table names them."""

from dataclasses import dataclass
from enum import StrEnum

RECIPROCAL_WEIGHTS = ("1/x", "1/x^2")
MAX_DEGREE = 10
MAX_TERMS = 50


class Transform(StrEnum):
    LN = "ln"
    LOG10 = "log10"
    SQRT = "sqrt"
    INVERSE = "inverse"


@dataclass(frozen=True)
class Filter:
    """Keeps rows within a range (ends included; ISO text for a date column), or with one of some levels."""

    column: str
    low: str | None = None
    high: str | None = None
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class ModelSpec:
    y: str
    x: tuple[str, ...]
    degree: int = 1
    intercept: bool = True
    weights: str | None = None  # a column, or one of RECIPROCAL_WEIGHTS
    x_transform: Transform | None = None  # applies to every numeric predictor
    y_transform: Transform | None = None
    robust: bool = False
    exclude: tuple[int, ...] = ()
    exclude_reason: str = ""
    filters: tuple[Filter, ...] = ()
    missing_codes: tuple[tuple[str, float], ...] = ()  # (column, value that stands for "missing")
    categorical: tuple[str, ...] = ()  # number columns to treat as categories
    baselines: tuple[tuple[str, str], ...] = ()  # (column, level)

    @property
    def weight_column(self) -> str | None:
        return None if self.weights in RECIPROCAL_WEIGHTS else self.weights

    @property
    def is_curved(self) -> bool:
        """In the original units of x and y."""
        return bool(self.degree > 1 or self.x_transform or self.y_transform)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the analysis uses, which is all that a viewer may get."""
        weights = () if self.weight_column is None else (self.weight_column,)
        return tuple(dict.fromkeys((*self.x, self.y, *weights, *(kept.column for kept in self.filters))))
