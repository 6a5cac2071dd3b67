"""Stored format 2: JSON of this shape.

Each record is copied to and from the domain's type by its fields' names. Once the format is released, a field may be
added with a default; any other change needs format 3, and an upgrade from this one.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from analyses.model.expressions.tree import Call, Tree


def _from_hex(stored: str) -> Fraction:
    numerator, denominator = stored.split("/")
    return Fraction(int(numerator, 16), int(denominator, 16))


def _tree_from(stored: Any) -> Tree:
    if isinstance(stored, list):
        return Call(stored[0], tuple(map(_tree_from, stored[1:])))
    return stored if isinstance(stored, str) else float(stored)


def _nested(tree: Tree) -> Any:
    return [tree.function, *map(_nested, tree.arguments)] if isinstance(tree, Call) else tree


# In hexadecimal, because Python refuses to print or parse very long decimal integers.
_Exact = Annotated[
    Fraction, PlainValidator(_from_hex), PlainSerializer(lambda value: f"{value.numerator:x}/{value.denominator:x}")
]
# A name, a number, or a list of a function and its arguments: ["ln", ["/", "Area", "IS"]].
_Tree = Annotated[Any, PlainValidator(_tree_from), PlainSerializer(_nested)]
_Floats = tuple[float, ...]
_FloatsOrNone = tuple[float | None, ...]


@dataclass
class FilterRecord:
    column: str
    low: str | None
    high: str | None
    levels: tuple[str, ...]


@dataclass
class ExclusionRecord:
    rows: tuple[int, ...]
    reason: str


@dataclass
class UncertaintyRecord:
    of: _Tree
    size: _Tree | None
    is_percent: bool


@dataclass
class SpecRecord:
    y: _Tree
    x: tuple[_Tree, ...]
    interactions: tuple[tuple[_Tree, ...], ...]
    intercept: bool
    weights: _Tree | None
    robust: bool
    exclusions: tuple[ExclusionRecord, ...]
    filters: tuple[FilterRecord, ...]
    missing_codes: tuple[tuple[str, float], ...]
    categorical: tuple[str, ...]
    baselines: tuple[tuple[str, str], ...]
    uncertainties: tuple[UncertaintyRecord, ...] = ()
    weight_by_uncertainty: bool = True
    by: str | None = None
    also_y: tuple[str, ...] = ()
    origins: tuple[tuple[str, str], ...] = ()
    curve: str | None = None
    equation: _Tree | None = None
    start: tuple[tuple[str, float], ...] = ()


@dataclass
class VariableRecord:
    name: str
    kind: str
    unit: str | None
    transform: _Tree | None
    low: float
    high: float
    mean: float
    origin: str | None
    levels: tuple[str, ...]
    symbol: str = ""


@dataclass
class FactorRecord:
    tree: _Tree
    level: int | None


@dataclass
class TermRecord:
    name: str
    factors: tuple[FactorRecord, ...]
    effect: int | None
    estimate: float
    std_error: float | None
    t: float | None
    p: float | None
    standardized: float | None
    vif: float | None
    std_error_scaled: float | None = None


@dataclass
class ModelRecord:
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
    chi_squared: float | None = None


@dataclass
class ComparisonRecord:
    label: str
    by_hand: float
    statsmodels: float
    digits: int


@dataclass
class CrossCheckRecord:
    agrees: bool
    digits: int
    comparisons: tuple[ComparisonRecord, ...]


@dataclass
class RowRecord:
    number: int
    x: tuple[_Exact, ...]
    y: _Exact
    weight: _Exact


@dataclass
class SumsRecord:
    n: int
    intercept: bool
    weighted: bool
    total_weight: _Exact
    x: tuple[_Exact, ...]
    y: _Exact
    xx: tuple[tuple[_Exact, ...], ...]
    xy: tuple[_Exact, ...]
    yy: _Exact
    rows: tuple[RowRecord, ...]
    exact: bool


@dataclass
class SolutionRecord:
    coefficients: tuple[_Exact, ...]
    inverse_diagonal: tuple[_Exact, ...]
    ss_residual: _Exact
    ss_regression: _Exact
    ss_total: _Exact
    df_model: int
    df_residual: int
    std_errors: _FloatsOrNone
    t: _FloatsOrNone
    residual_sd: float | None
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    f: float | None


@dataclass
class BasisRecord:
    parents: tuple[int | None, ...]
    centres: tuple[_Exact, ...]
    scales: tuple[_Exact, ...]
    coefficients: _Floats
    covariance_root: tuple[_Floats, ...] | None


@dataclass
class ExactFitRecord:
    sums: SumsRecord
    solution: SolutionRecord
    basis: BasisRecord


@dataclass
class IterateRecord:
    number: int
    values: _Floats
    sum_of_squares: float


@dataclass
class IterationRecord:
    steps: tuple[IterateRecord, ...]
    covariance_root: tuple[_Floats, ...] | None
    mean_weight: float
    start_was_given: bool


@dataclass
class DensityRecord:
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    counts: tuple[tuple[int, ...], ...]


@dataclass
class ObservationsRecord:
    rows: tuple[int, ...]
    x: tuple[_Floats, ...]
    y: _Floats
    fitted: _Floats
    residuals: _Floats
    weights: _Floats | None
    standardized: _FloatsOrNone
    normal_quantiles: _FloatsOrNone
    leverage: _Floats
    cooks_distance: _FloatsOrNone
    added_variable: tuple[_Floats, ...]
    extreme: tuple[int, ...]
    scatter_density: DensityRecord | None
    residual_density: DensityRecord | None
    log_weights: float | None = None


@dataclass
class BarSizesRecord:
    of: _Tree
    sizes: _FloatsOrNone


@dataclass
class ErrorBarsRecord:
    rows: tuple[int, ...]
    bars: tuple[BarSizesRecord, ...]


@dataclass
class OptionRecord:
    label: str
    fields: tuple[tuple[str, str], ...]  # named as in the API, shorthand included


@dataclass
class CheckRecord:
    code: str
    title: str
    verdict: str
    message: str
    test: str
    statistic: float | None
    p: float | None
    rows: tuple[int, ...]
    remedies: tuple[OptionRecord, ...]
    symbol: str
    detail: str


@dataclass
class LackOfFitRecord:
    ss_lack_of_fit: float
    ss_pure_error: float
    df_lack_of_fit: int
    df_pure_error: int
    f: float | None
    p: float | None


@dataclass
class LeftOutRecord:
    code: str
    column: str | None
    reason: str
    count: int
    rows: tuple[int, ...]
    reason_given: str


@dataclass
class ExcludedRecord:
    row: int
    x: _Floats
    y: float
    fitted: float | None
    residual: float | None


@dataclass
class NoteRecord:
    code: str
    message: str
    warning: bool
    options: tuple[OptionRecord, ...]
    private_detail: str


@dataclass
class GroupRecord:
    name: str
    fit: "FitRecord"


@dataclass
class EqualSlopesRecord:
    of: str
    df: int
    df_residual: int | None
    f: float | None
    p: float | None
    ss_shared: float | None
    why_none: str
    shared_estimates: _Floats = ()


@dataclass
class FitRecord:
    spec: SpecRecord
    response: VariableRecord
    predictors: tuple[VariableRecord, ...]
    terms: tuple[TermRecord, ...]
    model: ModelRecord
    undefined: dict[str, str]
    cross_check: CrossCheckRecord
    observations: ObservationsRecord
    checks: tuple[CheckRecord, ...]
    lack_of_fit: LackOfFitRecord | None
    left_out: tuple[LeftOutRecord, ...]
    excluded: tuple[ExcludedRecord, ...]
    estimates_with_excluded: _FloatsOrNone | None
    notes: tuple[NoteRecord, ...]
    exact: ExactFitRecord | None = None
    iteration: IterationRecord | None = None
    error_bars: ErrorBarsRecord | None = None
    groups: tuple[GroupRecord, ...] = ()
    equal_slopes: EqualSlopesRecord | None = None
