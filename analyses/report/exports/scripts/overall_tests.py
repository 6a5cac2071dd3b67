"""The end of a script: AIC and BIC, and each predictor's overall test where that is more than a t test."""

from collections.abc import Callable, Sequence

from analyses.fitting.comparing.criteria import why_no_criteria
from analyses.fitting.comparing.effects import Effect, adds_to_the_coefficients, effects_in
from analyses.fitting.result import Fit
from analyses.report.exports.scripts.recipe import Recipe, paragraphs

_R_CRITERIA = "criteria <- c(aic = AIC(fit), bic = BIC(fit))\nprint(criteria, digits = 10)"
_R_EFFECTS = """
# Type II tests, as car::Anova gives them: each effect's terms, given that the interactions which contain it are absent.
root <- {root}
effect <- function(tested, absent) {{
  j <- c(absent, tested)
  apart <- forwardsolve(t(qr.R(qr(t(root[j, , drop = FALSE]), tol = 0))), estimate[j])
  f <- mean(tail(apart, length(tested))^2)
  c(df = length(tested), f = f, p = pf(f, length(tested), fit$df.residual, lower.tail = FALSE))
}}
effects <- rbind(
{rows}
)
rownames(effects) <- c({names})
print(effects, digits = 10)
"""
_PYTHON_CRITERIA = """
k = len(labels) + 1  # As in R, the scatter counts as a parameter.
criteria = pd.Series(dict(aic=2 * k - 2 * fit.llf, bic=np.log(fit.nobs) * k - 2 * fit.llf))
print("", criteria.to_string(), sep="\\n")
"""
_PYTHON_EFFECTS = '''

def effect(tested, absent):
    """A type II test: of an effect's terms, given that the interactions which contain it are absent."""
    root, j = {root}, absent + tested
    apart = np.linalg.solve(np.linalg.qr(root[j].T, mode="r").T, estimate[j])
    f = np.mean(apart[-len(tested) :] ** 2)
    return dict(df=len(tested), f=f, p=stats.f.sf(f, len(tested), fit.df_resid))


effects = pd.DataFrame([
{rows}
], index={names!r})
print("", effects.to_string(), sep="\\n")
'''


def overall_tests_in_r(recipe: Recipe, covariance: str, literal: Callable[[str], str]) -> str:
    def vector(positions: Sequence[int]) -> str:
        return f"c({', '.join(str(position + 1) for position in positions)})"

    tests = ""
    if effects := _effects(recipe.fit):
        root = f"t(chol({covariance}))"
        tests = _R_EFFECTS.format(
            root=f"back %*% {root}" if recipe.needs_centring else root,
            rows=",\n".join(f"  effect({vector(each.tested)}, {vector(each.absent)})" for each in effects),
            names=", ".join(literal(each.name) for each in effects),
        )
    return paragraphs("" if why_no_criteria(recipe.fit) else _R_CRITERIA, tests)


def overall_tests_in_python(recipe: Recipe, covariance: str) -> str:
    tests = ""
    if effects := _effects(recipe.fit):
        root = f"np.linalg.cholesky({covariance})"
        tests = _PYTHON_EFFECTS.format(
            root=f"back @ {root}" if recipe.needs_centring else root,
            rows="\n".join(f"    effect({list(each.tested)}, {list(each.absent)})," for each in effects),
            names=[each.name for each in effects],
        )
    return paragraphs("" if why_no_criteria(recipe.fit) else _PYTHON_CRITERIA, tests)


def _effects(fit: Fit) -> list[Effect]:
    """The effects that the script tests: none where the covariance has no root for it to take."""
    effects = effects_in(fit) if adds_to_the_coefficients(fit) and fit.model.f is not None else []
    return effects if all(each.f is not None for each in effects) else []
