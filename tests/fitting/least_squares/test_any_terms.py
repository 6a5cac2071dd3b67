"""Calculated columns, interactions and weights beside R's `lm`, on the data sets that come with R."""

import json
import runpy
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from analyses.calibration.curve import calibration_of
from analyses.fitting import fit_table
from analyses.fitting.prediction import predict
from analyses.model.expressions.parsing import parse
from analyses.model.spec import Exclusion, ModelSpec
from analyses.report.charts import chart, chart_names
from analyses.report.exports.scripts import Recipe, python_script, r_script
from analyses.report.prose import apa, equations, sentences
from analyses.report.prose.listings import left_out_lines
from analyses.stored import fit_from_json, fit_to_json
from analyses.tables import read_table
from analyses.text.notices import Refusal
from tests.fitting import nist
from tests.fitting.helpers import HOURS, close, estimates, table_of
from tests.report.fits import page_of
from tests.shared_data import SHARED, needs_shared

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R's data sets and `lm` need Rscript on PATH")
PENDULUM = {"L": [0.2, 0.4, 0.6, 0.8, 1], "T": [0.90, 1.27, 1.55, 1.80, 2.01]}
NEW = {"wt": 3, "hp": 120, "disp": 200, "qsec": 18, "drat": 3.5, "cyl": 6, "am": 1}
# R's formula, in Showfit's order of terms; then y, x and the other settings.
MODELS = {
    "mpg ~ wt + hp + wt:hp": ("mpg", "wt hp", {"interact": "wt:hp"}),
    "mpg ~ log(hp) + wt": ("mpg", "ln(hp) wt", {}),
    "mpg ~ I(hp^2) + wt + hp": ("mpg", "hp^2 wt hp", {}),
    "mpg ~ I(hp/wt)": ("mpg", "hp/wt", {}),
    "mpg ~ hp + log(hp)": ("mpg", "hp ln(hp)", {}),
    "mpg ~ I(wt^2) + I(wt^3)": ("mpg", "wt^2 wt^3", {}),
    "I(100/mpg) ~ I((wt+drat+qsec)/3) + sin(pi*hp/400)": ("100/mpg", "mean(wt,drat,qsec) sin(pi*hp/400)", {}),
    "mpg ~ cyl + am + cyl:am": ("mpg", "cyl am", {"interact": "cyl:am"}),
    "mpg ~ 0 + wt + cyl + wt:cyl": ("mpg", "wt cyl", {"interact": "wt:cyl", "intercept": False}),
    "mpg ~ wt + hp + am + wt:hp:am": ("mpg", "wt hp am", {"interact": "wt:hp:am"}),
    "mpg ~ wt * sqrt(hp) * am": (
        "mpg",
        "wt sqrt(hp) am",
        {"interact": "wt:sqrt(hp) wt:am sqrt(hp):am wt:sqrt(hp):am"},
    ),
    "mpg ~ wt + I(wt^2) + am + wt:am + I(wt^2):am": ("mpg", "wt wt^2 am", {"interact": "wt:am wt^2:am"}),
    "mpg ~ hp + wt, weights = 1/(hp*wt)": ("mpg", "hp wt", {"weights": "1/(hp*wt)"}),
    "mpg ~ hp, weights = 1/drat^2": ("mpg", "hp", {"weights": "1/drat^2"}),
}
REFERENCE = """
write.csv(mtcars, "mtcars.csv", row.names = FALSE); write.csv(ToothGrowth, "teeth.csv", row.names = FALSE)
coded <- function(data) transform(data, cyl = factor(cyl), am = factor(am))
cars <- coded(mtcars); new <- coded(data.frame({new}))
for (call in commandArgs(TRUE)) {{
  fit <- eval(str2lang(sprintf("lm(%s, data = cars)", call)))
  left <- model.matrix(fit)[, -2, drop = FALSE]
  added <- lm.wfit(left, model.matrix(fit)[, 2], if (is.null(fit$weights)) rep(1, 32) else fit$weights)$residuals
  figures <- c(coef(summary(fit))[, 1:2], predict(fit, new, interval = "confidence"), hatvalues(fit)[1], added[1])
  cat("[", toString(sprintf("%.17g", figures)), "]\\n")
}}
"""


def spec_of(y, x, interact="", weights=None, **settings):
    def tree(text):
        return parse(text, "x")

    predictors = tuple(map(tree, x.split()))
    return ModelSpec(
        tree(y),
        predictors,
        interactions=tuple(tuple(map(tree, each.split(":"))) for each in interact.split()),
        weights=weights and tree(weights),
        categorical=tuple(name for name in ("cyl", "am") if name in predictors),
        **settings,
    )


def fit_of(columns, y, x, **settings):
    return fit_table(table_of(columns), spec_of(y, x, **settings))


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    (folder / "reference.R").write_text(REFERENCE.format(new=", ".join(f"{name} = {at}" for name, at in NEW.items())))
    ran = subprocess.run(["Rscript", "reference.R", *MODELS], cwd=folder, capture_output=True, text=True, check=True)
    tables = {name: read_table((folder / f"{name}.csv").read_text()) for name in ("mtcars", "teeth")}
    return tables | dict(zip(MODELS, map(json.loads, ran.stdout.splitlines()), strict=True))


@pytest.fixture(scope="module")
def fits(r):
    return {name: fit_table(r["mtcars"], spec_of(y, x, **more)) for name, (y, x, more) in MODELS.items()}


@needs_r
@pytest.mark.parametrize("formula", MODELS)
def test_a_stored_fit_has_r_s_figures(formula, r, fits):
    fit, (*figures, added) = fit_from_json(fit_to_json(fits[formula])), r[formula]
    at = predict(fit, [str(NEW[name]) for name in fit.spec.x_columns], 0.95)
    errors, seen = [term.std_error for term in fit.terms], fit.observations
    assert [*estimates(fit), *errors, at.estimate, at.ci_low, at.ci_high, seen.leverage[0]] == close(figures, 1e-8)
    assert fit == fits[formula] and fit.cross_check.digits >= 11
    assert fit.choices.spec(r["mtcars"]) == fit.spec
    if len(fit.predictors) > 1:
        assert seen.added_variable[1 - fit.spec.first_slope][0] == pytest.approx(added, rel=1e-8, abs=1e-12)


@needs_r
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("formula", MODELS)
def test_every_model_has_its_words_steps_and_charts(formula, fits):
    fit = fits[formula]
    assert sentences.reading(fit, 0.95)[0].endswith(".") and "regression" in apa.apa_sentence(fit, 0.95)
    assert "<math" in page_of(fit)
    assert all(chart(fit, name, 0.95).description for name in chart_names(fit))


@needs_r
def test_both_scripts_give_r_s_figures(r, fits, tmp_path):
    for position, fit in enumerate(fits.values()):
        recipe = Recipe.of(r["mtcars"], fit, 0.95)
        (tmp_path / f"{position:02}.R").write_text(r_script(recipe))
        (tmp_path / f"{position:02}.py").write_text(python_script(recipe))
    each = r"""for (f in dir(pattern = "R$")) {
      capture.output(source(f)); cat("[", toString(sprintf("%.17g", c(estimate, std_error))), "]", fill = 9999) }"""
    ran = subprocess.run(["Rscript", "-e", each], cwd=tmp_path, capture_output=True, text=True, check=True)
    for position, (formula, in_r) in enumerate(zip(MODELS, ran.stdout.splitlines(), strict=True)):
        made = runpy.run_path(str(tmp_path / f"{position:02}.py"))
        expected = close(r[formula][: 2 * len(made["labels"])], 1e-7)
        assert ([*made["estimate"], *made["std_error"]], json.loads(in_r)) == (expected, expected), formula


@needs_r
def test_the_worked_examples(r, fits):
    product = fits["mpg ~ wt + hp + wt:hp"].terms[-1]
    assert (product.name, product.estimate, product.std_error) == (
        "wt:hp",
        close(0.02784814832, 1e-9),
        close(0.007419580458, 1e-9),
    )
    assert estimates(fits["mpg ~ log(hp) + wt"]) == close([59.57094223, -5.921782885, -3.285615067], 1e-9)
    teeth = fit_table(r["teeth"], spec_of("len", "dose supp", "dose:supp"))
    slope, gap = teeth.terms[1], teeth.terms[3]
    assert (slope.estimate, slope.estimate + gap.estimate) == close((7.811429, 11.715714), 1e-6)
    assert (gap.name, gap.t**2, gap.p) == ("dose:supp: VC", close(5.33348, 1e-5), close(0.024631, 1e-4))
    assert equations.equation(teeth).endswith("3.904 × dose × (supp is VC)")


def test_a_calculated_response():
    fit = fit_of(PENDULUM, "T^2", "L")
    assert (fit.terms[1].estimate, fit.terms[1].std_error) == (4.04365, close(0.020259, 1e-4))
    assert (fit.sums.rows[1].y, fit.is_textbook_line) == (Fraction("1.6129"), True)


def test_weights_from_uncertainties():
    columns = {"x": range(1, 6), "y": [2.1, 3.9, 6.2, 7.7, 11.5], "s": [0.1, 0.1, 0.2, 0.4, 1.5]}
    fit = fit_of(columns, "y", "x", weights="1/s^2")
    figures = (fit.terms[1].estimate, fit.terms[1].std_error, fit.model.ss_residual)
    assert figures == close((1.958295828, 0.1015015378, 4.260691844), 1e-9)


def test_an_arrhenius_plot_is_labelled_undone_and_inverted():
    celsius = np.array([20.0, 30, 40, 50, 60])
    fit = fit_of({"T": celsius, "k": np.exp(12 - 4000 / (celsius + 273.15))}, "ln(k)", "1/(T+273.15)")
    at_45 = np.exp(12 - 4000 / 318.15)
    assert equations.equation(fit) == "ln(k) = 12 − 4000 × (1 / (T + 273.15))"
    assert predict(fit, ["45"], 0.95).estimate == close(at_45, 1e-10)
    assert calibration_of(fit).inverse([at_45], 0.95).estimate == close(45, 1e-10)


@needs_shared
def test_a_square_beside_another_predictor():
    table = read_table((SHARED / "real" / "islr_auto.csv").read_bytes())
    fit = fit_table(table, spec_of("mpg", "horsepower horsepower^2 weight"))
    assert estimates(fit) == close([55.98641849, -0.2838244278, 0.000844098035, -0.004483264446], 1e-9)


@needs_shared
@pytest.mark.parametrize("powers", [range(1, 11), [7, 2, 10, 1, 5, 3, 9, 4, 8, 6]])
def test_filip_as_ten_powers_keeps_its_digits_in_both_calculations(powers):
    reference = nist.load(SHARED / "nist", "Filip")
    fit = fit_table(read_table(reference.text), spec_of("y", " ".join(f"x^{k}" if k > 1 else "x" for k in powers)))
    assert estimates(fit) == close([float(reference.certified["coefficients"][k]) for k in (0, *powers)], 1e-14)
    assert fit.cross_check.digits >= 11


def test_products_of_long_or_distant_values_agree_in_both_calculations():
    random = np.random.default_rng(3)
    a, b, noise = random.normal(size=(3, 6000))
    columns = {"a": a, "b": b, "t": 1.7e9 + np.arange(6000), "y": a * b + noise}
    for x, interact in (("a t", "a:t"), ("a*b a+t", ""), ("a b t", "a:b:t"), ("(t+a)^2", "")):
        assert fit_of(columns, "y", x, interact=interact).cross_check.digits >= 9, x


@pytest.mark.parametrize(
    ("y", "x", "settings", "field", "words"),
    [
        ("y", "ln(x-3)", {}, "x", "A logarithm needs a value above 0, but “x - 3” is 0 or less in rows 1 and 2."),
        ("y/(x-5)", "x", {}, "y", "a divisor other than 0, but “x - 5” is 0 in row 3."),
        ("y", "exp(x*1000)", {}, "x", "too large"),
        ("y", "x", {"weights": "x-3"}, "weights", "“x - 3” is −1 in row 1."),
        ("y", "x*g", {}, "x", "“g” holds categories"),
        ("y", "2*pi", {}, "x", "uses no column"),
        ("ln(y)", "y^2", {}, "x", "from itself"),
        ("y", "x 2*x", {}, "x", "“2*x” follows exactly from “x”"),
        ("y", "x", {"interact": "x:g"}, "interact", "predictors of this model"),
    ],
)
def test_refusals_name_the_expression(y, x, settings, field, words):
    with pytest.raises(Refusal) as raised:
        fit_of(HOURS | {"g": list("ababa")}, y, x, **settings)
    assert raised.value.field == field and words in raised.value.message


def test_each_row_left_out_keeps_its_own_reason():
    fit = fit_of(HOURS, "y/x", "x", exclusions=(Exclusion((4,), "spilt"), Exclusion((1,), "late")))
    assert left_out_lines(fit, {}) == [
        "1 row was left out by hand: row 4. The reason given: “spilt”.",
        "1 row was left out by hand: row 1. The reason given: “late”.",
    ]
    assert [(point.row, point.y) for point in fit.excluded] == [(1, 35), (4, 80 / 7)]
