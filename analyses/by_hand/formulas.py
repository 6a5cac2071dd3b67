"""Every textbook formula of the straight line, written once. A formula reads only quantities defined above it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from analyses.by_hand.expressions import Constant, Expression, Op, Ref, apply, root, square, total, value_or_none
from analyses.by_hand.notation import Route


@dataclass(frozen=True)
class Quantity:
    name: str
    words: str  # with {x} and {y} for the columns' names
    formulas: tuple[Expression, ...]  # all equal in value; none for what is given
    per_row: bool

    def in_words(self, x: str = "x", y: str = "y") -> str:
        return self.words.format(x=x, y=y)


QUANTITIES: dict[str, Quantity] = {}


def _define(name: str, words: str, *formulas: Expression, per_row: bool = False) -> Ref:
    QUANTITIES[name] = Quantity(name, words, formulas, per_row)
    return Ref(name)


one = Constant(1)
x = _define("x", "{x}", per_row=True)
y = _define("y", "{y}", per_row=True)
n = _define("n", "number of rows")
k = _define("k", "number of terms beside the intercept")
at = _define("at", "value of {x} to predict at")
confidence = _define("confidence", "confidence level")

xy = _define("xy", "{x} times {y}", x * y, per_row=True)
x2 = _define("x2", "{x} squared", square(x), per_row=True)
y2 = _define("y2", "{y} squared", square(y), per_row=True)
sum_x = _define("sum_x", "sum of {x}", total(x))
sum_y = _define("sum_y", "sum of {y}", total(y))
sum_xy = _define("sum_xy", "sum of {x} times {y}", total(xy))
sum_x2 = _define("sum_x2", "sum of the squares of {x}", total(x2))
sum_y2 = _define("sum_y2", "sum of the squares of {y}", total(y2))
mean_x = _define("mean_x", "mean of {x}", sum_x / n)
mean_y = _define("mean_y", "mean of {y}", sum_y / n)

dev_x = _define("dev_x", "deviation of {x} from its mean", x - mean_x, per_row=True)
dev_y = _define("dev_y", "deviation of {y} from its mean", y - mean_y, per_row=True)
products = _define("products", "product of the deviations", dev_x * dev_y, per_row=True)
squares_x = _define("squares_x", "squared deviation of {x}", square(dev_x), per_row=True)
squares_y = _define("squares_y", "squared deviation of {y}", square(dev_y), per_row=True)
sxy = _define(
    "sxy",
    "sum of the products of the deviations",
    total(products),
    sum_xy - sum_x * sum_y / n,
    sum_xy - n * mean_x * mean_y,
)
sxx = _define(
    "sxx",
    "sum of the squared deviations of {x}",
    total(squares_x),
    sum_x2 - square(sum_x) / n,
    sum_x2 - n * square(mean_x),
)
syy = _define(
    "syy",
    "sum of the squared deviations of {y}",
    total(squares_y),
    sum_y2 - square(sum_y) / n,
    sum_y2 - n * square(mean_y),
)
covariance = _define("covariance", "covariance of {x} and {y}", sxy / (n - 1))
variance_x = _define("variance_x", "variance of {x}", sxx / (n - 1))
variance_y = _define("variance_y", "variance of {y}", syy / (n - 1))
sd_x = _define("sd_x", "standard deviation of {x}", root(variance_x))
sd_y = _define("sd_y", "standard deviation of {y}", root(variance_y))

_n_sxy, _n_sxx, _n_syy = n * sum_xy - sum_x * sum_y, n * sum_x2 - square(sum_x), n * sum_y2 - square(sum_y)
_r_by_covariance, _r_by_sums = covariance / (sd_x * sd_y), _n_sxy / root(_n_sxx * _n_syy)
r = _define("r", "correlation of {x} and {y}", sxy / root(sxx * syy), _r_by_covariance, _r_by_sums)
_SLOPE_BY = {
    Route.DEVIATIONS: sxy / sxx,
    Route.COVARIANCE: covariance / variance_x,
    Route.SUMS: _n_sxy / _n_sxx,
    Route.CORRELATION: r * (sd_y / sd_x),
}
slope = _define("slope", "slope", *_SLOPE_BY.values())
intercept = _define(
    "intercept",
    "intercept",
    mean_y - slope * mean_x,
    (sum_y - slope * sum_x) / n,
    (sum_y * sum_x2 - sum_x * sum_xy) / _n_sxx,
)
prediction = _define("prediction", "predicted {y}", intercept + slope * at, mean_y + slope * (at - mean_x))

fitted = _define("fitted", "fitted {y}", intercept + slope * x, mean_y + slope * dev_x, per_row=True)
residuals = _define("residuals", "residual", y - fitted, per_row=True)
squared_residuals = _define("squared_residuals", "squared residual", square(residuals), per_row=True)
explained = _define("explained", "squared distance of fitted {y} from the mean", square(fitted - mean_y), per_row=True)
ss_residual = _define(
    "ss_residual",
    "residual sum of squares",
    total(squared_residuals),
    syy - slope * sxy,
    syy - square(sxy) / sxx,
    sum_y2 - intercept * sum_y - slope * sum_xy,
    (one - square(r)) * syy,
    syy - square(slope) * sxx,
)
ss_total = _define("ss_total", "total sum of squares", total(squares_y), syy)
ss_regression = _define(
    "ss_regression",
    "regression sum of squares",
    total(explained),
    slope * sxy,
    square(sxy) / sxx,
    square(slope) * sxx,
    ss_total - ss_residual,
)
df = _define("df", "degrees of freedom", n - 2)
residual_sd = _define("residual_sd", "residual standard deviation", root(ss_residual / df))
se_slope = _define("se_slope", "standard error of the slope", root(ss_residual / (df * sxx)), residual_sd / root(sxx))
t = _define("t", "t statistic of the slope", slope / se_slope, r * root(df) / root(one - square(r)))
p = _define("p", "two-sided p-value", apply(Op.TWO_TAILS, t, df))
r_squared = _define(
    "r_squared",
    "share of the variation in {y} explained",
    ss_regression / ss_total,
    one - ss_residual / ss_total,
    square(r),
)
adj_r_squared = _define(
    "adj_r_squared",
    "adjusted R²",
    one - (one - r_squared) * (n - 1) / (n - k - 1),
    one - (ss_residual / df) / (ss_total / (n - 1)),
    one - (one - r_squared) * (n - 1) / df,
)
f = _define("f", "F statistic", (ss_regression / k) / (ss_residual / df), square(t), r_squared * df / (one - r_squared))

intercept_factor = one / n + square(mean_x) / sxx
se_intercept = _define("se_intercept", "standard error of the intercept", residual_sd * root(intercept_factor))
t_critical = _define("t_critical", "critical value of t", apply(Op.T_CRITICAL, confidence, df))
_distance = square(at - mean_x) / sxx
se_mean = _define(
    "se_mean", "standard error of the mean {y} at the chosen {x}", residual_sd * root(one / n + _distance)
)
se_prediction = _define(
    "se_prediction", "standard error of one new {y} at the chosen {x}", residual_sd * root(one + one / n + _distance)
)
for _name, _of, _centre, _error in (
    ("slope_ci", "the slope's confidence interval", slope, se_slope),
    ("ci", "the confidence interval for the mean {y}", prediction, se_mean),
    ("pi", "the prediction interval for one new {y}", prediction, se_prediction),
):
    _define(f"{_name}_low", f"lower end of {_of}", _centre - t_critical * _error)
    _define(f"{_name}_high", f"upper end of {_of}", _centre + t_critical * _error)

_ROUTE_FORMULAS: dict[Route, dict[str, Expression]] = {route: {"slope": by} for route, by in _SLOPE_BY.items()}
_ROUTE_FORMULAS[Route.CORRELATION]["r"] = _ROUTE_FORMULAS[Route.COVARIANCE]["r"] = _r_by_covariance
_ROUTE_FORMULAS[Route.SUMS] |= {name: QUANTITIES[name].formulas[1] for name in ("sxy", "sxx", "syy", "ss_total")}

_DEVIATIONS = "mean_x mean_y dev_x dev_y products squares_x squares_y sxy sxx syy"
_TO_THE_LINE = {
    Route.DEVIATIONS: f"{_DEVIATIONS} slope intercept prediction r",
    Route.COVARIANCE: f"{_DEVIATIONS} covariance variance_x slope intercept prediction variance_y sd_x sd_y r",
    Route.SUMS: "xy x2 y2 sum_x sum_y sum_xy sum_x2 sum_y2 mean_x mean_y sxy sxx syy slope intercept prediction r",
    Route.CORRELATION: f"{_DEVIATIONS} covariance variance_x variance_y sd_x sd_y r slope intercept prediction",
}
_FROM_THE_LINE = (
    "fitted residuals ss_residual df residual_sd se_slope t p ss_regression ss_total r_squared adj_r_squared f "
    "se_intercept t_critical slope_ci_low slope_ci_high ci_low ci_high pi_low pi_high"
)
WORKSHEETS = {route: tuple(f"{names} {_FROM_THE_LINE}".split()) for route, names in _TO_THE_LINE.items()}


def formula_for(name: str, route: Route) -> Expression:
    """The formula that a textbook following this route would print."""
    return _ROUTE_FORMULAS[route].get(name) or QUANTITIES[name].formulas[0]


def work_out(given: Mapping[str, Any], names: Iterable[str] = QUANTITIES) -> dict[str, Any]:
    """Adds each quantity that the given Fractions determine, exactly, and None for one that does not exist.

    Per-row values are lists. A quantity that needs something not given is left out.
    """
    values: dict[str, Any] = {"k": 1, **given}
    for name in names:
        if name not in values and (formula := first_usable(name, values)):
            values[name] = value_or_none(formula, values)
    return values


def first_usable(name: str, known: Mapping[str, Any]) -> Expression | None:
    for formula in QUANTITIES[name].formulas:
        if all(needed in known for needed in formula.inputs):
            return formula
    return None
