"""An R script that reproduces a fit with `lm`, and needs no package."""

import re
from collections import Counter
from functools import partial
from itertools import starmap
from typing import NamedTuple

from analyses.model.expressions.functions import Grip
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import Piece, spelt
from analyses.model.terms import Factor
from analyses.report.exports.scripts import uncertainty
from analyses.report.exports.scripts.overall_tests import overall_tests_in_r
from analyses.report.exports.scripts.recipe import Cell, Errors, Recipe, origin_as_written, paragraphs, wrapped
from analyses.text.digits import number_text

HEAD = "# Reproduces a Showfit regression. Needs no package."
_INDENT = "  "
_DAYS = """
days_since <- function(dates, origin) {
  as.numeric(difftime(as.POSIXct(dates, tz = "UTC"), as.POSIXct(origin, tz = "UTC"), units = "days"))
}
"""
_DAYS_OF_TIMES = """
days_after <- function(times, origin) {
  seconds <- function(clocks) {
    sizes <- sapply(strsplit(gsub("['-]", "", clocks), ":"), function(parts) sum(as.numeric(parts) * c(3600, 60, 1)))
    ifelse(grepl("-", clocks), -sizes, sizes)
  }
  (seconds(times) - seconds(origin)) / 86400
}
"""
_CENTRED = """
# Powers, and values far from 0, lose digits in floating point. So the fit is made on centred
# and scaled columns, and `back` turns its coefficients into those of the original columns.
raw <- cbind({columns})
powers <- c({powers})
design <- raw
back <- diag(length(powers))
for (j in which(powers > 0)) {{
  power <- powers[j]
  values <- raw[, j - power + 1]
  centre <- mean(values)
  scale <- if (any(values != values[1])) sd(values) else 1
"""
_WITH_INTERCEPT = """\
  design[, j] <- ((values - centre) / scale)^power
  k <- 0:power
  back[c(1, j - power + 1:power), j] <- choose(power, k) * (-centre / scale)^(power - k) / scale^k
}
shift <- mean(y)
"""
_THROUGH_ORIGIN = """\
  size <- max(abs(values))
  design[, j] <- values / size * ((values - centre) / scale)^(power - 1)
  k <- 0:(power - 1)
  back[j - power + 1 + k, j] <- choose(power - 1, k) * (-centre / scale)^(power - 1 - k) / scale^k / size
}
"""
_ORDINARY_ERRORS = """
covariance <- vcov(fit)
f <- unname(summary(fit)$fstatistic[1])
"""
_KNOWN_ERRORS = """
covariance <- summary(fit)$cov.unscaled
chi_squared <- deviance(fit)
"""
_ROBUST_ERRORS = """
# HC3 standard errors, as sandwich::vcovHC gives them, and the Wald test that goes with them.
scores <- model.matrix(fit) * {weights}resid(fit) / (1 - hatvalues(fit))
covariance <- crossprod(scores %*% summary(fit)$cov.unscaled)
tested <- {first}:{last}
f <- sum(coef(fit)[tested] * solve(covariance[tested, tested], coef(fit)[tested], tol = 0)) / length(tested)
"""
_REPORT = """
confidence <- {confidence!r}
t <- estimate / std_error
margin <- qt((1 - confidence) / 2, fit$df.residual, lower.tail = FALSE) * std_error
p <- 2 * pt(abs(t), fit$df.residual, lower.tail = FALSE)
coefficients <- cbind(estimate, std_error, t, p, ci_low = estimate - margin, ci_high = estimate + margin)
rownames(coefficients) <- c({labels})
model <- with(summary(fit), data.frame(
  n = length(y), r_squared = r.squared, adj_r_squared = adj.r.squared,
  residual_sd = sigma, f = f, p = pf(f, {df_model}, fit$df.residual, lower.tail = FALSE)
))
print(coefficients, digits = 10)
print(model, digits = 10, row.names = FALSE)
"""


class ErrorsInR(NamedTuple):
    lines: str  # from `fit` to `covariance` and the test of the whole model
    report: str
    covariance: str  # for the overall tests, which take known uncertainties only as weights


class ConstantInR(NamedTuple):
    """How a model with or without an intercept is written. All but `formula` are for centred columns."""

    formula: str  # up to its first slope
    centring: str
    centred_formula: str
    unshift: str


class WeightingInR(NamedTuple):
    argument: str  # of `lm` or `nls`
    factor: str  # before a residual


_ERRORS = {
    Errors.ORDINARY: ErrorsInR(_ORDINARY_ERRORS, _REPORT, "vcov(fit)"),
    Errors.ROBUST: ErrorsInR(_ROBUST_ERRORS, _REPORT, "covariance"),
    Errors.KNOWN: ErrorsInR(_KNOWN_ERRORS, uncertainty.R.report, "vcov(fit)"),
}


def _constant_of(recipe: Recipe) -> ConstantInR:
    if recipe.fit.spec.intercept:
        return ConstantInR("y ~ ", _WITH_INTERCEPT, "y - shift ~ design[, -1]", "estimate[1] <- estimate[1] + shift\n")
    return ConstantInR("y ~ 0 + ", _THROUGH_ORIGIN, "y ~ 0 + design", "")


def weighting_of(recipe: Recipe) -> WeightingInR:
    return WeightingInR(", weights = w", "w * ") if recipe.fit.spec.weights else WeightingInR("", "")


def r_script(recipe: Recipe) -> str:
    tests = overall_tests_in_r(recipe, _ERRORS[recipe.errors].covariance, literal)
    return paragraphs(HEAD, data(recipe), steps(recipe), tests)


def steps(recipe: Recipe) -> str:
    """From `data` to the printed tables `coefficients` and `model`."""
    fit = recipe.fit
    labels = wrapped((literal(term.name) for term in fit.terms), _INDENT)
    return paragraphs(
        variables(recipe),
        _centring(recipe) if recipe.needs_centring else "",
        _fit(recipe),
        _ERRORS[recipe.errors].report.format(confidence=recipe.confidence, labels=labels, df_model=fit.model.df_model),
    )


def variables(recipe: Recipe) -> str:
    """From `data` to `y`, each x and any `w`."""
    counters = dict.fromkeys(_DAYS_OF_TIMES if date.is_time_of_day else _DAYS for date in recipe.dates.values())
    return paragraphs(*counters, _variables(recipe))


def design(recipe: Recipe) -> str:
    """From `data` to `y`, `design` and any `w`. It follows `steps`, which defines what dates need."""
    plain = f"design <- cbind({wrapped(_columns(recipe), _INDENT)})"
    return paragraphs(_variables(recipe), _centring(recipe) if recipe.needs_centring else plain)


def literal(cell: Cell) -> str:
    """A cell as R code. All but plain ASCII is escaped, so that the script reads the same in every locale."""
    if not isinstance(cell, str):
        return number_text(cell)
    quoted = cell.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]) or 0xFFFD:x}}}", quoted) + '"'


def data(recipe: Recipe) -> str:
    naming = f"names(data) <- c({wrapped(map(literal, recipe.columns), _INDENT)})"
    if recipe.embeds_data:
        columns = ",\n".join(
            f"{_INDENT}c({wrapped(map(literal, cells.to_pylist()), _INDENT)})" for cells in recipe.columns.values()
        )
        return f"# The rows that the analysis used.\ndata <- list2DF(list(\n{columns}\n))\n{naming}"
    classes = wrapped(('"character"' if recipe.is_text(name) else '"numeric"' for name in recipe.columns), _INDENT)
    return f"""
# Download {recipe.data_file} from the same page, and run this script in the folder that holds it.
classes <- c({classes})
data <- read.csv(
  "{recipe.data_file}", colClasses = "character", na.strings = NULL, encoding = "UTF-8", check.names = FALSE
)
data <- list2DF(Map(as, data[1 + seq_along(classes)], classes))
{naming}
stopifnot("This {recipe.data_file} belongs to another analysis." = nrow(data) == {recipe.fit.model.n})
"""


def _code(recipe: Recipe, tree: Tree) -> str:
    def column(name: str) -> Piece:
        cells = f"data[[{literal(name)}]]"
        if date := recipe.dates.get(name):
            counter = "days_after" if date.is_time_of_day else "days_since"
            cells = f"{counter}({cells}, {literal(origin_as_written(date))})"
        return cells, Grip.ATOM

    return spelt(tree, "r", column)[0]


def _variables(recipe: Recipe) -> str:
    weights = recipe.fit.spec.weights
    lines = [f"{symbol} <- {_code(recipe, tree)}" for symbol, tree in recipe.variables]
    if recipe.fit.spec.errors_are_known:
        lines += uncertainty.weight_lines(recipe, uncertainty.R, partial(_code, recipe))
    elif weights is not None:
        lines.append(f"w <- {_code(recipe, weights)}")
    # A formula is deparsed, which would mangle a level's text, so each level gets a variable first.
    for factor, symbol in _level_symbols(recipe).items():
        lines.append(f"{symbol} <- as.numeric({recipe.symbol(factor.tree)} == {literal(recipe.level_cells[factor])})")
    return "\n".join(lines)


def _level_symbols(recipe: Recipe) -> dict[Factor, str]:
    """A variable for each level, numbered by the first term that has it."""
    symbols: dict[Factor, str] = {}
    for position, term in enumerate(recipe.fit.terms):
        for factor in term.factors:
            if factor.level is not None:
                symbols.setdefault(factor, f"{recipe.symbol(factor.tree)}_level{position}")
    return symbols


def _columns(recipe: Recipe) -> list[str]:
    levels = _level_symbols(recipe)

    def raised(factor: Factor, power: int) -> str:
        symbol = levels.get(factor) or recipe.symbol(factor.tree)
        return symbol if power == 1 else f"{symbol}^{power}"

    return [" * ".join(starmap(raised, Counter(term.factors).items())) or "1" for term in recipe.fit.terms]


def _centring(recipe: Recipe) -> str:
    start = _CENTRED.format(columns=wrapped(_columns(recipe), _INDENT), powers=", ".join(map(str, recipe.powers)))
    return start + _constant_of(recipe).centring


def _fit(recipe: Recipe) -> str:
    spec, constant, weighting = recipe.fit.spec, _constant_of(recipe), weighting_of(recipe)
    if recipe.needs_centring:
        call = f"{constant.centred_formula}, tol = 1e-14"
        estimates = f"estimate <- drop(back %*% coef(fit))\n{constant.unshift}"
        estimates += "std_error <- sqrt(diag(back %*% covariance %*% t(back)))"
    else:
        slopes = [each if each.isidentifier() else f"I({each})" for each in _columns(recipe)[spec.first_slope :]]
        call = constant.formula + " + ".join(slopes)
        estimates = "estimate <- coef(fit)\nstd_error <- sqrt(diag(covariance))"
    errors = _ERRORS[recipe.errors].lines.format(
        weights=weighting.factor, first=1 + spec.first_slope, last=len(recipe.fit.terms)
    )
    return f"fit <- lm({call}{weighting.argument}){errors}{estimates}"
