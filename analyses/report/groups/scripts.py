"""Scripts that fit each group in turn, and then test whether the fits differ."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from analyses.fitting.result import EqualSlopes, Fit
from analyses.model.grouping import as_one_y
from analyses.model.terms import Factor
from analyses.report.exports.scripts import python, r
from analyses.report.exports.scripts.recipe import Cell, Recipe, paragraphs, wrapped
from analyses.report.family import Report
from analyses.tables.table import Table

Reports = Callable[[Fit], Report]

_PYTHON_LOOP = """
for group in [{levels}]:
    print(f"\\n{{group}}")
    data = every_row[every_row[{by}] == group]
{body}
    fits.append(dict(coefficients=coefficients, model=model))
"""
_R_LOOP = """
for (group in list({levels})) {{
  cat("\\n", group, "\\n", sep = "")
  data <- every_row[every_row[[{by}]] == group, ]
{body}
  fits[[length(fits) + 1]] <- list(coefficients = coefficients, model = model)
}}
"""
_PYTHON_SLOPES = """
# Each group's own slopes, against slopes that all share. The last columns hold the differences.
member = pd.get_dummies(data[{by}], dtype=float).to_numpy()
slopes = design[:, {first}:]
differences = np.column_stack([slopes * member[:, [g]] for g in range(1, member.shape[1])])
columns = np.column_stack([{intercepts}slopes, differences])
separate = sm.WLS(y.to_numpy(), columns, weights={weights}).fit(method="qr"{robust})
test = separate.f_test(np.eye(columns.shape[1])[-differences.shape[1] :])
f, df, df_residual = float(test.fvalue), differences.shape[1], separate.df_resid
p = stats.f.sf(f, df, df_residual)
"""
_R_SLOPES = """
# Each group's own slopes, against slopes that all share. The last columns hold the differences.
group <- factor(data[[{by}]])
slopes <- as.matrix(design[, {columns}])
differences <- do.call(cbind, lapply(levels(group)[-1], function(level) slopes * (group == level)))
shared <- lm(y ~ {intercepts}slopes{weights})
separate <- lm(y ~ {intercepts}slopes + differences{weights})
df <- shared$df.residual - separate$df.residual
df_residual <- separate$df.residual
{f}
p <- pf(f, df, df_residual, lower.tail = FALSE)
"""
_R_ORDINARY = "f <- anova(shared, separate)$F[2]"
_R_ROBUST = """\
scores <- model.matrix(separate) * {weights}resid(separate) / (1 - hatvalues(separate))
covariance <- crossprod(scores %*% summary(separate)$cov.unscaled)
tested <- tail(seq_along(coef(separate)), df)
f <- sum(coef(separate)[tested] * solve(covariance[tested, tested], coef(separate)[tested], tol = 0)) / df"""
_PYTHON_CURVES = """
# A curve for each group, against that one curve for all.
df_own = [each["model"]["n"] - len(coefficients) for each in fits]
separate = sum(each["model"]["residual_sd"] ** 2 * df for each, df in zip(fits, df_own) if df)
shared = model["residual_sd"] ** 2 * (len(data) - len(coefficients))
df, df_residual = (len(fits) - 1) * len(coefficients), sum(df_own)
f = (shared - separate) / df / (separate / df_residual)
p = stats.f.sf(f, df, df_residual)
"""
_R_CURVES = """
# A curve for each group, against that one curve for all.
df_own <- sapply(fits, function(each) each$model$n - nrow(coefficients))
separate <- sum(sapply(fits, function(each) each$model$residual_sd^2) * df_own, na.rm = TRUE)
shared <- model$residual_sd^2 * (nrow(data) - nrow(coefficients))
df <- (length(fits) - 1) * nrow(coefficients)
df_residual <- sum(df_own)
f <- (shared - separate) / df / (separate / df_residual)
p <- pf(f, df, df_residual, lower.tail = FALSE)
"""
_PYTHON_KNOWN_ERRORS = """
# How far the slopes lie from their weighted mean, in standard errors.
slopes, errors = np.transpose([each["coefficients"].iloc[-1][["estimate", "std_error"]] for each in fits])
chi_squared = np.sum(((slopes - np.average(slopes, weights=errors**-2)) / errors) ** 2)
df = len(fits) - 1
f, p = chi_squared / df, stats.chi2.sf(chi_squared, df)
"""
_R_KNOWN_ERRORS = """
# How far the slopes lie from their weighted mean, in standard errors.
slopes <- sapply(fits, function(each) tail(each$coefficients[, "estimate"], 1))
errors <- sapply(fits, function(each) tail(each$coefficients[, "std_error"], 1))
chi_squared <- sum(((slopes - weighted.mean(slopes, errors^-2)) / errors)^2)
df <- length(fits) - 1
f <- chi_squared / df
p <- pchisq(chi_squared, df, lower.tail = FALSE)
"""


def python_script(table: Table, fit: Fit, confidence: float, report_of: Reports) -> str:
    whole = Recipe.of(table, fit, confidence)
    members, by = _members(whole), repr(fit.predictors[-1].name)
    bodies = [report_of(member.fit).python_steps(member) for member in members]
    loops = (
        _PYTHON_LOOP.format(
            levels=wrapped(map(python.literal, cells), "  "), by=by, body=textwrap.indent(body, " " * 4)
        )
        for body, cells in _alike(whole, [each.strip("\n") for each in bodies])
    )
    test, spec, steps = fit.equal_slopes, fit.spec, []
    assert test
    if test.f is not None and test.df_residual is None:
        steps = [_PYTHON_KNOWN_ERRORS]
    elif test.f is not None and test.of == "curves":
        pooled = _pooled(members[0], test)
        steps = ['print("\\nAll rows")\ndata = every_row', report_of(pooled.fit).python_steps(pooled), _PYTHON_CURVES]
    elif test.f is not None:
        options = {"first": spec.first_slope, "intercepts": "member, " if spec.intercept else ""}
        options |= {"weights": "weights" if spec.weights else "1.0", "robust": python.ROBUST if spec.robust else ""}
        steps = ["data = every_row", python.design(_hardest(members)), _PYTHON_SLOPES.format(by=by, **options)]
    if steps:
        steps.append(f'print(f"\\nEqual {test.of}: f = {{f:.10g}}, df = {{df}}, p = {{p:.10g}}")')
    head = report_of(fit.groups[0].fit).python_head(_hardest(members))
    return paragraphs(head, python.data(whole), "every_row, fits = data, []", *loops, *steps)


def r_script(table: Table, fit: Fit, confidence: float, report_of: Reports) -> str:
    whole = Recipe.of(table, fit, confidence)
    members, by = _members(whole), r.literal(fit.predictors[-1].name)
    bodies = [report_of(member.fit).r_steps(member) for member in members]
    loops = (
        _R_LOOP.format(levels=wrapped(map(r.literal, cells), " "), by=by, body=textwrap.indent(body, "  "))
        for body, cells in _alike(whole, [each.strip("\n") for each in bodies])
    )
    test, spec, steps = fit.equal_slopes, fit.spec, []
    assert test
    if test.f is not None and test.df_residual is None:
        steps = [_R_KNOWN_ERRORS]
    elif test.f is not None and test.of == "curves":
        pooled = _pooled(members[0], test)
        steps = ['cat("\\nAll rows\\n")\ndata <- every_row', report_of(pooled.fit).r_steps(pooled), _R_CURVES]
    elif test.f is not None:
        options = {"columns": "-1" if spec.intercept else "", "intercepts": "group + " if spec.intercept else "0 + "}
        weighting = r.weighting_of(whole)
        options["weights"] = weighting.argument
        options["f"] = _R_ROBUST.format(weights=weighting.factor) if spec.robust else _R_ORDINARY
        steps = ["data <- every_row", r.design(_hardest(members)), _R_SLOPES.format(by=by, **options)]
    if steps:
        steps.append(f'cat(sprintf("\\nEqual {test.of}: f = %.10g, df = %g, p = %.10g\\n", f, df, p))')
    return paragraphs(r.HEAD, r.data(whole), "every_row <- data\nfits <- list()", *loops, *steps)


def _members(whole: Recipe) -> list[Recipe]:
    """Each group's recipe, over the whole script's data, in which several y stand in the first one's column."""
    first = as_one_y(whole.fit.spec).of_one_group
    return [replace(whole, fit=replace(group.fit, spec=first)) for group in whole.fit.groups]


def _pooled(member: Recipe, test: EqualSlopes) -> Recipe:
    """A group's recipe, set to start from the one curve for all rows, which may lie far from any group's own."""
    if not test.shared_estimates:  # An analysis may have been stored without them.
        return member
    pairs = zip(member.fit.terms, test.shared_estimates, strict=True)
    return replace(member, fit=replace(member.fit, terms=tuple(replace(term, estimate=at) for term, at in pairs)))


def _hardest(members: list[Recipe]) -> Recipe:
    """One whose columns need centring, if any does."""
    return next((each for each in members if each.fit.exact and each.needs_centring), members[0])


def _alike(whole: Recipe, bodies: list[str]) -> Iterator[tuple[str, list[Cell]]]:
    """Runs of groups that take the same steps, each with the cells that pick those groups."""
    by = whole.fit.predictors[-1].name
    for body, run in groupby(enumerate(bodies), key=lambda pair: pair[1]):
        yield body, [whole.level_cells[Factor(by, position)] for position, _ in run]
