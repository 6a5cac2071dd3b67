"""Scripts that fit several models, each as its own script does, and then compare them."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyses.fitting.comparing.change import Change
from analyses.report.exports.scripts import Recipe, python, r
from analyses.report.exports.scripts.recipe import paragraphs

_R_COMPARING = """
# The change in R-squared is measured about the mean of y, unless both models pass through the origin.
change <- function(first, second, test) {
  rss <- c(deviance(first$fit), deviance(second$fit))
  about <- if (attr(terms(second$fit), "intercept")) second$fit else first$fit
  w <- if (is.null(weights(about))) rep(1, nobs(about)) else weights(about)
  y <- model.response(model.frame(about))
  total <- sum(w * (y - attr(terms(about), "intercept") * weighted.mean(y, w))^2)
  df <- first$fit$df.residual - second$fit$df.residual
  f <- switch(test, none = NA, robust = wald(first, second), ordinary = -diff(rss) / df / sigma(second$fit)^2)
  c(delta_r_squared = -diff(rss) / total, f = f, df = df, p = pf(f, df, second$fit$df.residual, lower.tail = FALSE))
}
"""
_R_WALD = """
# The Wald test, with HC3 errors, that the second model's coefficients lie where the first model allows.
wald <- function(first, second) {
  inside <- qr.solve(model.matrix(second$fit), model.matrix(first$fit), tol = 1e-14)
  outside <- t(qr.Q(qr(inside, tol = 0), complete = TRUE)[, -seq_len(ncol(inside)), drop = FALSE])
  b <- coef(second$fit)
  if (!is.null(second$shift)) b[1] <- b[1] + second$shift
  away <- outside %*% b
  sum(away * solve(outside %*% second$covariance %*% t(outside), away, tol = 0)) / length(away)
}
"""
_R_REPORT = """
models <- list({models})
criteria <- t(sapply(models, function(each) {{
  c(r_squared = summary(each$fit)$r.squared, aic = AIC(each$fit), bic = BIC(each$fit))
}}))
print(criteria, digits = 10)
"""
_PYTHON_IMPORTS = """
import math
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
"""
_PYTHON_COMPARING = '''
def change(first, second, test):
    """The change in R-squared is measured about the mean of y, unless both models pass through the origin."""
    small, large = first["fit"], second["fit"]
    about = large if large.k_constant else small
    total = about.centered_tss if about.k_constant else about.uncentered_tss
    df, f = small.df_resid - large.df_resid, np.nan
    if test == "ordinary":
        f = (small.ssr - large.ssr) / df / large.mse_resid
    if test == "robust":  # The Wald test that the second model's coefficients lie where the first model allows.
        inside = np.linalg.lstsq(large.model.exog, small.model.exog, rcond=1e-14)[0]
        outside = np.linalg.qr(inside, mode="complete")[0][:, inside.shape[1] :].T
        away = outside @ large.params + outside[:, 0] * second.get("shift", 0)
        f = away @ np.linalg.solve(outside @ large.cov_params() @ outside.T, away) / df
    return dict(delta_r_squared=(small.ssr - large.ssr) / total, f=f, df=df, p=stats.f.sf(f, df, large.df_resid))
'''
_PYTHON_REPORT = """
models = {{{models}}}
criteria = {{}}
for name, each in models.items():
    fit = each["fit"]
    k = len(fit.params) + 1  # As in R, the scatter counts as a parameter.
    criteria[name] = dict(r_squared=fit.rsquared, aic=2 * k - 2 * fit.llf, bic=np.log(fit.nobs) * k - 2 * fit.llf)
criteria = pd.DataFrame(criteria).T
print("", criteria.to_string(), sep="\\n")
"""
_OUT_OF_STEP = "# A robust test of models whose rows come in different orders is left out. Sort both files alike.\n"


@dataclass(frozen=True)
class ScriptedChange:
    first: int  # the models' numbers
    second: int
    change: Change

    @property
    def lacks_its_test(self) -> bool:
        return self.change.f is not None and self.change.is_robust and not self.change.rows_in_step

    @property
    def test(self) -> str:
        if self.change.f is None or self.lacks_its_test:
            return "none"
        return "robust" if self.change.is_robust else "ordinary"


def comparison_in_r(recipes: Mapping[int, Recipe], changes: Sequence[ScriptedChange]) -> str:
    models = (_r_model(*each) for each in recipes.items())
    rows = "".join(
        f',\n  "{c.first} to {c.second}" = change(model{c.first}, model{c.second}, "{c.test}")' for c in changes
    )
    return paragraphs(
        "# Reproduces a Showfit comparison of models. Needs no package.",
        *models,
        _R_REPORT.format(models=", ".join(f'"Model {n}" = model{n}' for n in recipes)),
        _R_WALD if any(each.test == "robust" for each in changes) else "",
        _R_COMPARING if changes else "",
        f"{_remark(changes)}changes <- rbind({rows[1:]}\n)\nprint(changes, digits = 10)" if changes else "",
    )


def comparison_in_python(recipes: Mapping[int, Recipe], changes: Sequence[ScriptedChange]) -> str:
    models = (_python_model(*each) for each in recipes.items())
    rows = "".join(
        f'    "{c.first} to {c.second}": change(models["Model {c.first}"], models["Model {c.second}"], "{c.test}"),\n'
        for c in changes
    )
    return paragraphs(
        '"""Reproduces a Showfit comparison of models. Needs: pip install pandas statsmodels"""',
        _PYTHON_IMPORTS,
        *models,
        _PYTHON_COMPARING if changes else "",
        _PYTHON_REPORT.format(models=", ".join(f'"Model {n}": model{n}()' for n in recipes)),
        f"{_remark(changes)}changes = pd.DataFrame({{\n{rows}}}).T\nprint(changes.to_string())" if changes else "",
    )


def _r_model(number: int, recipe: Recipe) -> str:
    body = paragraphs(f'cat("\\nModel {number}\\n")', r.data(recipe), r.steps(recipe), "environment()")
    return f"model{number} <- local({{\n{textwrap.indent(body, '  ')}}})"


def _python_model(number: int, recipe: Recipe) -> str:
    body = paragraphs(f'print("\\nModel {number}")', python.data(recipe), python.steps(recipe), "return locals()")
    return f"def model{number}():\n{textwrap.indent(body, '    ')}"


def _remark(changes: Sequence[ScriptedChange]) -> str:
    return _OUT_OF_STEP if any(each.lacks_its_test for each in changes) else ""
