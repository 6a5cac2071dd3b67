"""A Python script that reproduces a fit with statsmodels."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from analyses.fitting.result import Term
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import Piece, spelt
from analyses.report.exports.scripts import uncertainty
from analyses.report.exports.scripts.overall_tests import overall_tests_in_python
from analyses.report.exports.scripts.recipe import Cell, Errors, Recipe, origin_as_written, paragraphs, wrapped
from analyses.text.digits import number_text

ROBUST = ', cov_type="HC3", use_t=True'
_INDENT = "    "
_CENTRED = """
# Powers, and values far from 0, lose digits in floating point. So the fit is made on centred
# and scaled columns, and `back` turns its coefficients into those of the original columns.
powers = {powers}
raw, back = design.copy(), np.eye(len(powers))
for j, power in enumerate(powers):
    if power:
        values = raw[:, j - power + 1]
        centre, scale = values.mean(), values.std() or 1.0
"""
_WITH_INTERCEPT = """\
        design[:, j] = ((values - centre) / scale) ** power
        for k in range(power + 1):
            back[j - power + k if k else 0, j] = math.comb(power, k) * (-centre / scale) ** (power - k) / scale**k
shift = y.mean()
"""
_THROUGH_ORIGIN = """\
        size = np.abs(values).max()
        design[:, j] = values / size * ((values - centre) / scale) ** (power - 1)
        for k in range(power):
            part = math.comb(power - 1, k) * (-centre / scale) ** (power - 1 - k) / scale**k
            back[j - power + 1 + k, j] = part / size
"""
_REPORT = """
confidence = {confidence!r}
t = estimate / std_error
margin = stats.t.isf((1 - confidence) / 2, fit.df_resid) * std_error
p = 2 * stats.t.sf(np.abs(t), fit.df_resid)
coefficients = pd.DataFrame(
    dict(estimate=estimate, std_error=std_error, t=t, p=p, ci_low=estimate - margin, ci_high=estimate + margin),
    index=labels,
)
model = pd.Series(dict(
    n=fit.nobs, r_squared=fit.rsquared, adj_r_squared=fit.rsquared_adj,
    residual_sd=np.sqrt(fit.scale), f=f, p=stats.f.sf(f, fit.df_model, fit.df_resid),
))
pd.set_option("display.float_format", "{{:.10g}}".format)
print(coefficients.to_string(), model.to_string(), sep="\\n\\n")
"""


class ErrorsInPython(NamedTuple):
    arguments: str  # of statsmodels' `fit`
    statistic: str  # the line that tests the whole model
    report: str
    covariance: str  # for the overall tests, which take known uncertainties only as weights


_BY_THE_SCATTER = "fit.normalized_cov_params * fit.mse_resid"
_ERRORS = {
    Errors.ORDINARY: ErrorsInPython("", "f = float(fit.fvalue)", _REPORT, _BY_THE_SCATTER),
    Errors.ROBUST: ErrorsInPython(ROBUST, "f = float(fit.fvalue)", _REPORT, "fit.cov_params()"),
    Errors.KNOWN: ErrorsInPython(
        ', cov_type="fixed scale"', "chi_squared = fit.ssr", uncertainty.PYTHON.report, _BY_THE_SCATTER
    ),
}


def python_script(recipe: Recipe) -> str:
    tests = overall_tests_in_python(recipe, _ERRORS[recipe.errors].covariance)
    return paragraphs(head(recipe), data(recipe), steps(recipe), tests)


def head(recipe: Recipe) -> str:
    return paragraphs(
        '"""Reproduces a Showfit regression. Needs: pip install pandas statsmodels"""',
        ("import math\n" if recipe.needs_centring else "")
        + ("" if recipe.embeds_data else "from pathlib import Path\n"),
        "import numpy as np\nimport pandas as pd\nimport statsmodels.api as sm\nfrom scipy import stats",
    )


def steps(recipe: Recipe) -> str:
    """From `data` to the printed tables `coefficients` and `model`."""
    report = _ERRORS[recipe.errors].report
    return paragraphs(design(recipe), _fit(recipe), report.format(confidence=recipe.confidence))


def design(recipe: Recipe) -> str:
    """From `data` to `y`, `design` and any `weights`."""
    centring = _CENTRED.format(powers=recipe.powers) + (
        _WITH_INTERCEPT if recipe.fit.spec.intercept else _THROUGH_ORIGIN
    )
    return paragraphs(_design(recipe), centring if recipe.needs_centring else "")


def literal(cell: Cell) -> str:
    return repr(cell) if isinstance(cell, str) else number_text(cell)


def data(recipe: Recipe) -> str:
    types = wrapped((f"{name!r}: {'str' if recipe.is_text(name) else 'float'}" for name in recipe.columns), _INDENT)
    if recipe.embeds_data:
        columns = "".join(
            f"{_INDENT}{name!r}: [{wrapped(map(literal, cells.to_pylist()), _INDENT)}],\n"
            for name, cells in recipe.columns.items()
        )
        return f"# The rows that the analysis used.\ndata = pd.DataFrame({{\n{columns}}}).astype({{{types}}})"
    return f"""
# Download {recipe.data_file} from the same page, and keep it beside this script.
columns = {{{types}}}
data = pd.read_csv(
    Path(__file__).with_name("{recipe.data_file}"), header=0, names=list(columns), dtype=object,
    usecols=range(1, len(columns) + 1), keep_default_na=False,
).astype(columns)  # Before 3.1, pandas' own parser misrounds some decimals.
assert len(data) == {recipe.fit.model.n}, "This {recipe.data_file} belongs to another analysis."
"""


def code(recipe: Recipe, tree: Tree) -> str:
    def column(name: str) -> Piece:
        cells = f"data[{name!r}]"
        if date := recipe.dates.get(name):
            origin = origin_as_written(date)
            if date.is_time_of_day:
                if origin.startswith("-"):  # data.csv puts an apostrophe before text that starts with a minus.
                    cells += """.str.lstrip("'")"""
                elapsed = f"pd.to_timedelta({cells}) - pd.Timedelta({origin!r})"
            else:
                elapsed = f'pd.to_datetime({cells}, format="ISO8601") - pd.Timestamp({origin!r})'
            cells = f"(({elapsed}) / pd.Timedelta(days=1))"
        return cells, Grip.ATOM

    return spelt(tree, "python", column)[0]


def _column(recipe: Recipe, term: Term) -> str:
    parts = []
    for factor, power in Counter(term.factors).items():
        x = recipe.symbol(factor.tree)
        if factor.level is None:
            parts.append(x if power == 1 else f"{x}**{power}")
        else:
            test = f"{x} == {literal(recipe.level_cells[factor])}"
            parts.append(test if len(term.factors) == 1 else f"({test})")
    return " * ".join(parts) or "np.ones(len(y))"


def variables(recipe: Recipe) -> str:
    """From `data` to `y`, each x, any `weights`, and `labels`."""
    fit = recipe.fit
    lines = [f"{symbol} = {code(recipe, tree)}" for symbol, tree in recipe.variables]
    if fit.spec.errors_are_known:
        lines += uncertainty.weight_lines(recipe, uncertainty.PYTHON, partial(code, recipe))
    elif fit.spec.weights is not None:
        lines.append(f"weights = {code(recipe, fit.spec.weights)}")
    return "\n".join([*lines, f"labels = [{wrapped((repr(term.name) for term in fit.terms), _INDENT)}]"])


def _design(recipe: Recipe) -> str:
    fit = recipe.fit
    columns = wrapped((_column(recipe, term) for term in fit.terms), _INDENT)
    return "\n".join([variables(recipe), f"design = np.column_stack([{columns}]).astype(float)"])


def _fit(recipe: Recipe) -> str:
    spec, shifted = recipe.fit.spec, recipe.needs_centring and recipe.fit.spec.intercept
    y = "y.to_numpy() - shift" if shifted else "y.to_numpy()"
    model = f"WLS({y}, design, weights=weights" if spec.weights else f"OLS({y}, design"
    errors = _ERRORS[recipe.errors]
    lines = [f'fit = sm.{model}, hasconst={spec.intercept}).fit(method="qr"{errors.arguments})']
    if recipe.needs_centring:
        lines.append("estimate, std_error = back @ fit.params, np.sqrt(np.diag(back @ fit.cov_params() @ back.T))")
    else:
        lines.append("estimate, std_error = fit.params, fit.bse")
    if shifted:
        lines.append("estimate[0] += shift")
    return "\n".join([*lines, errors.statistic])
