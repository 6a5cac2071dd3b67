"""The parts of a script that known uncertainties need, in both languages."""

from collections.abc import Callable
from dataclasses import dataclass

from analyses.model.expressions.tree import Tree, call, names_in, plus, times
from analyses.model.uncertainty import sensitivities
from analyses.report.exports.downloads import margin_heading
from analyses.report.exports.scripts.recipe import Recipe
from analyses.text.digits import number_text, rounded

Code = Callable[[Tree], str]


@dataclass(frozen=True)
class Language:
    assign: str
    in_every_row: str
    weights: str
    york: str
    report: str  # from estimate, std_error, chi_squared and labels


PYTHON = Language(
    "{} = {}",
    "np.full(len(y), {})",
    "weights = 1 / sigma_y**2",
    """
# York's line. The weights depend on the slope, so the slope is found where chi-squared stops falling.
x, y = np.asarray(x, float), np.asarray(y, float)


def line(slope):
    weights = 1 / (sigma_y**2 + slope**2 * sigma_x**2 - 2 * slope * shared)
    centre_x, centre_y = {centres}
    misses = y - centre_y - slope * (x - centre_x)
    adjusted = x - centre_x + weights * misses * (slope * sigma_x**2 - shared)
    return weights, misses, adjusted, centre_x, centre_y


def pull(slope):
    weights, misses, adjusted, _, _ = line(slope)
    return np.sum(weights * misses * adjusted)


slope = optimize.brentq(pull, {low}, {high}, xtol=1e-300, disp=False)
weights, misses, adjusted, centre_x, centre_y = line(slope)
chi_squared = np.sum(weights * misses**2)
shift = {shift}
slope_error = np.sum(weights * (adjusted - shift) ** 2) ** -0.5
estimate = np.array([centre_y - slope * centre_x, slope]){kept}
std_error = np.array([np.hypot(np.sum(weights) ** -0.5, (centre_x + shift) * slope_error), slope_error]){kept}
""",
    """
# The uncertainties are taken as known, so tests and intervals are normal. The scaled errors follow the scatter.
confidence = {confidence!r}
df = len(y) - len(estimate)
scatter = np.sqrt(chi_squared / df if df else np.nan)
z = estimate / std_error
margin = stats.norm.isf((1 - confidence) / 2) * std_error
coefficients = pd.DataFrame(
    dict(
        estimate=estimate, std_error=std_error, z=z, p=2 * stats.norm.sf(np.abs(z)),
        ci_low=estimate - margin, ci_high=estimate + margin,
        std_error_scaled=std_error * scatter,
    ),
    index=labels,
)
model = pd.Series(dict(n=len(y), chi_squared=chi_squared, df=df, p=stats.chi2.sf(chi_squared, df), residual_sd=scatter))
pd.set_option("display.float_format", "{{:.10g}}".format)
print(coefficients.to_string(), model.to_string(), sep="\\n\\n")
""",
)
R = Language(
    "{} <- {}",
    "rep({}, length(y))",
    "w <- 1 / sigma_y^2",
    """
# York's line. The weights depend on the slope, so the slope is found where chi-squared stops falling.
line <- function(slope) {{
  w <- 1 / (sigma_y^2 + slope^2 * sigma_x^2 - 2 * slope * shared)
  centre <- c({centres})
  misses <- y - centre[2] - slope * (x - centre[1])
  adjusted <- x - centre[1] + w * misses * (slope * sigma_x^2 - shared)
  list(w = w, misses = misses, adjusted = adjusted, centre = centre)
}}
pull <- function(slope) with(line(slope), sum(w * misses * adjusted))
slope <- uniroot(pull, c({low}, {high}), tol = 1e-300)$root
fit <- line(slope)
chi_squared <- with(fit, sum(w * misses^2))
shift <- {shift}
slope_error <- with(fit, sum(w * (adjusted - shift)^2))^-0.5
estimate <- c(fit$centre[2] - slope * fit$centre[1], slope){kept}
std_error <- c(sqrt(1 / sum(fit$w) + ((fit$centre[1] + shift) * slope_error)^2), slope_error){kept}
""",
    """
# The uncertainties are taken as known, so tests and intervals are normal. The scaled errors follow the scatter.
confidence <- {confidence!r}
df <- length(y) - length(estimate)
scatter <- sqrt(chi_squared / df)
z <- estimate / std_error
margin <- qnorm((1 - confidence) / 2, lower.tail = FALSE) * std_error
coefficients <- cbind(
  estimate, std_error, z, p = 2 * pnorm(-abs(z)), ci_low = estimate - margin, ci_high = estimate + margin,
  std_error_scaled = std_error * scatter
)
rownames(coefficients) <- c({labels})
model <- data.frame(
  n = length(y), chi_squared, df, p = pchisq(chi_squared, df, lower.tail = FALSE), residual_sd = scatter
)
print(coefficients, digits = 10)
print(model, digits = 10, row.names = FALSE)
""",
)


def weight_lines(recipe: Recipe, language: Language, code: Code) -> list[str]:
    """Those that work out each σ, and from them the weights, unless these wait for York's slope."""
    spec = recipe.fit.spec
    parts = [_parts(recipe, tree) for tree in spec.weighed]
    trees = {name: _in_squares(list(each.values())) for name, each in zip(("sigma_y", "sigma_x"), parts, strict=False)}
    if len(parts) > 1:
        trees["shared"] = 0.0
        for each in (each for each in parts[0] if each in parts[1]):
            trees["shared"] = plus(trees["shared"], times(parts[0][each], parts[1][each]))
    lines = [
        language.assign.format(name, code(tree) if names_in(tree) else language.in_every_row.format(code(tree)))
        for name, tree in trees.items()
    ]
    if len(parts) > 1:
        return [*lines[:-1], f"{lines[-1]}  # the covariance of a row's x and y"]
    return [*lines, language.weights]


def york_block(recipe: Recipe, language: Language) -> str:
    """The search is between two slopes, half a standard error to each side of the answer."""
    slope, has_intercept = recipe.fit.terms[-1], recipe.fit.spec.intercept
    reach = max((slope.std_error or 0) / 2, abs(slope.estimate) * 1e-12)
    digits = max(0, rounded(slope.estimate, 1).adjusted() - rounded(reach, 1).adjusted()) + 2
    low, high = (number_text(float(rounded(slope.estimate + side * reach, digits))) for side in (-1, 1))
    mean = "np.average({}, weights=weights)" if language is PYTHON else "weighted.mean({}, w)"
    if not has_intercept:
        return language.york.format(
            low=low, high=high, centres="0, 0", shift="0", kept="[1:]" if language is PYTHON else "[2]"
        )
    shift = mean.format("adjusted") if language is PYTHON else f"with(fit, {mean.format('adjusted')})"
    return language.york.format(low=low, high=high, centres=", ".join(map(mean.format, "xy")), shift=shift, kept="")


def _parts(recipe: Recipe, tree: Tree) -> dict[Tree, Tree]:
    """How far each uncertainty moves the tree, over the script's columns."""
    spec = recipe.fit.spec
    return {
        each.of: times(slope, margin_heading(spec, str(each.of)) if each.sigma is None else each.sigma)
        for each, slope in sensitivities(tree, spec.uncertainties).items()
    }


def _in_squares(parts: list[Tree]) -> Tree:
    if len(parts) == 1:
        return call("abs", parts[0]) if names_in(parts[0]) and not isinstance(parts[0], str) else parts[0]
    squares: Tree = 0.0
    for part in parts:
        squares = plus(squares, call("^", part, 2))
    return call("sqrt", squares)
