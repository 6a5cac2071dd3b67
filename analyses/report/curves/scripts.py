"""Scripts that reproduce a curve: with SciPy's `curve_fit`, and with R's `nls`."""

from typing import Literal

from analyses.model.expressions.functions import Grip
from analyses.model.expressions.writing import spelt
from analyses.report.curves.equation import digits_needed
from analyses.report.exports.scripts import python, r, uncertainty
from analyses.report.exports.scripts.recipe import Recipe, paragraphs, wrapped
from analyses.text.digits import number_text, rounded

_START = "# The search starts from Showfit's answer, rounded. From further away it may end at another minimum."
_SPARE_DIGITS = 2
_PYTHON_FIT = """
# curve_fit's errors are wrong where parameters differ vastly in size, so each is found as a multiple of its size.
size = np.array([{sizes}])
with np.errstate(divide="ignore", over="ignore"):  # A curve may reach its limit through an infinity.
    multiples, covariance = optimize.curve_fit(
        lambda _, *multiples: curve(*(size * multiples)), None, y, start / size{sigma},
        method="trf", x_scale="jac", jac="3-point", diff_step=1e-6, ftol=1e-15, xtol=1e-15, gtol=None, max_nfev=10_000,
    )
    estimate, std_error = size * multiples, size * np.sqrt(np.diag(covariance))
    residuals = (y - curve(*estimate)){whitening}
"""
_PYTHON_KNOWN = "chi_squared = residuals @ residuals"
_PYTHON_REPORT = """
confidence, df = {confidence!r}, len(y) - len(start)
margin = stats.t.isf((1 - confidence) / 2, df) * std_error
coefficients = pd.DataFrame(
    dict(estimate=estimate, std_error=std_error, ci_low=estimate - margin, ci_high=estimate + margin), index=labels
)
model = pd.Series(dict(n=len(y), ss_residual=residuals @ residuals, residual_sd=np.sqrt(residuals @ residuals / df)))
pd.set_option("display.float_format", "{{:.10g}}".format)
print(coefficients.to_string(), model.to_string(), sep="\\n\\n")
"""
_R_FIT = """
control <- nls.control(maxiter = 200, tol = 1e-7, nDcentral = TRUE, warnOnly = TRUE)
fit <- nls(y ~ {curve}, start = start{weights}, control = control)
estimate <- coef(fit)
# As from summary(fit)$cov.unscaled, but without squaring a parameter's size, which may be beyond a double.
size <- c({sizes})
unscaled_error <- size * sqrt(diag(chol2inv(sweep(fit$m$Rmat(), 2, size, "*"))))
"""
_R_KNOWN = "std_error <- unscaled_error\nchi_squared <- deviance(fit)"
_R_REPORT = """
confidence <- {confidence!r}
std_error <- unscaled_error * sigma(fit)
margin <- qt((1 - confidence) / 2, df.residual(fit), lower.tail = FALSE) * std_error
coefficients <- cbind(estimate, std_error, ci_low = estimate - margin, ci_high = estimate + margin)
rownames(coefficients) <- c({labels})
model <- data.frame(n = length(y), ss_residual = deviance(fit), residual_sd = sigma(fit))
print(coefficients, digits = 10)
print(model, digits = 10, row.names = FALSE)
"""


def python_steps(recipe: Recipe) -> str:
    fit, weights = recipe.fit, recipe.fit.spec.weights
    is_known = fit.spec.errors_are_known
    report = paragraphs(_PYTHON_KNOWN, uncertainty.PYTHON.report) if is_known else _PYTHON_REPORT
    sigma = ", sigma=weights**-0.5, absolute_sigma=True" if is_known else ", sigma=weights**-0.5"
    return paragraphs(
        python.variables(recipe),
        f"def curve({', '.join(_symbols(recipe))}):\n    return {_curve(recipe, 'python')}",
        f"{_START}\nstart = [{', '.join(_starts(recipe))}]",
        paragraphs(_PYTHON_FIT, report).format(
            sigma=sigma if weights else "",
            sizes=_sizes(recipe),
            whitening=" * weights**0.5" if weights else "",
            confidence=recipe.confidence,
        ),
    )


def r_steps(recipe: Recipe) -> str:
    report = paragraphs(_R_KNOWN, uncertainty.R.report) if recipe.fit.spec.errors_are_known else _R_REPORT
    starts = ", ".join(map(" = ".join, zip(_symbols(recipe), _starts(recipe), strict=True)))
    return paragraphs(
        r.variables(recipe),
        f"{_START}\nstart <- list({starts})",
        paragraphs(_R_FIT, report).format(
            curve=_curve(recipe, "r"),
            sizes=_sizes(recipe),
            weights=r.weighting_of(recipe).argument,
            confidence=recipe.confidence,
            labels=wrapped((r.literal(term.name) for term in recipe.fit.terms), "  "),
        ),
    )


def _symbols(recipe: Recipe) -> list[str]:
    """The parameters as b1, b2 and so on. The user's names for them appear in a script only as strings."""
    return [f"b{position}" for position in range(1, len(recipe.fit.terms) + 1)]


def _curve(recipe: Recipe, dialect: Literal["python", "r"]) -> str:
    spec = recipe.fit.spec
    names = (*spec.formula.inputs, *spec.formula.parameters)
    symbols = dict(zip(names, (*map(recipe.symbol, spec.x), *_symbols(recipe)), strict=True))
    return spelt(spec.formula.tree, dialect, lambda name: (symbols[name], Grip.ATOM))[0]


def _starts(recipe: Recipe) -> list[str]:
    pairs = zip(recipe.fit.terms, digits_needed(recipe.fit), strict=True)
    return [number_text(float(rounded(term.estimate, digits + _SPARE_DIGITS))) for term, digits in pairs]


def _sizes(recipe: Recipe) -> str:
    """Each parameter's size, to one digit. One that is near 0 takes the size of its error."""
    return ", ".join(f"{max(abs(term.estimate), term.std_error or 0) or 1:.0e}" for term in recipe.fit.terms)
