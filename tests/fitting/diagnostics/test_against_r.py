"""reference.json is what reference.R printed."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from statsmodels.stats.diagnostic import acorr_breusch_godfrey, het_breuschpagan

from analyses.model.spec import Transform
from tests.fitting.diagnostics.data import R, checks_of, fit_of

MODELS = {
    "line": {},
    "origin": {"intercept": False},
    "quadratic": {"degree": 2},
    "logs": {"x_transform": Transform.LN, "y_transform": Transform.LN},
    "reciprocal_weights": {"weights": "1/x^2"},
    "several": {"x": ("x", "z", "g")},
    "several_weighted": {"x": ("x", "z", "g"), "weights": "w"},
}


def fitted(model):
    return fit_of(R["data"], **{"y": "y", "x": ("x",)} | MODELS[model])


@pytest.mark.parametrize("model", MODELS)
def test_every_statistic_and_p_has_rs_first_eight_digits(model):
    checks, expected = fitted(model).checks, R["checks"][model]
    assert len(checks) == 5
    for check in checks:
        assert [check.statistic, check.p] == approx(expected[check.code], rel=1e-8, abs=0), check.code
    assert float(checks[3].detail.split("= ")[1][:-1]) == approx(expected["durbin_watson"], abs=5e-4)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("measure", ["standardized", "leverage", "cooks_distance", "normal_quantiles"])
def test_each_rows_measures_are_rs(model, measure):
    assert getattr(fitted(model).observations, measure) == approx(R["checks"][model][measure], rel=1e-8)


def test_a_straight_lines_reset_is_lmtests_default():
    assert fitted("line").checks[0].statistic == approx(R["reset_by_lmtest"], rel=1e-8)


def test_an_added_variable_is_what_the_other_terms_leave_of_it():
    assert fitted("several_weighted").observations.added_variable[1] == approx(R["z_given_the_rest"], rel=1e-8)


@pytest.mark.parametrize(("name", "weights"), [("plain", None), ("weighted", "1/x^2")])
def test_lack_of_fit_is_rs_comparison_with_a_mean_for_each_x(name, weights):
    fit = fit_of(R["data"], y="signal", x=("dose",), weights=weights)
    assert vars(fit.lack_of_fit) == approx(R["lack_of_fit"][name], rel=1e-8)


def test_the_closed_forms_are_statsmodels_tests():
    x, y = np.random.default_rng(1).normal(size=(2, 3000))
    results = sm.OLS(y, sm.add_constant(x)).fit()
    checks = checks_of({"x": x, "y": y})
    assert checks["equal_spread"].statistic == approx(het_breuschpagan(results.resid, results.model.exog)[0], rel=1e-8)
    assert checks["independence"].statistic == approx(
        acorr_breusch_godfrey(results, nlags=1, result_object=False)[0], rel=1e-8
    )
