"""The check agrees on hard data, and fails when either calculation is spoilt."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from analyses.fitting.data import ModelData
from tests.fitting.helpers import HOURS, estimates, fit_of

RANDOM = np.random.default_rng(11)
NOISE, EVEN = RANDOM.normal(size=60), np.arange(1.0, 61)
TIMES = (1.7e9 + RANDOM.random(60)).round(3)


def failing(fit):
    return {comparison.label for comparison in fit.cross_check.comparisons if comparison.digits < 6}


def test_it_compares_coefficients_errors_sums_of_squares_and_r_squared():
    check = fit_of(HOURS).cross_check
    assert [comparison.label for comparison in check.comparisons] == [
        *("Intercept", "Coefficient of x", "Standard error of Intercept", "Standard error of x"),
        *("Regression sum of squares", "Residual sum of squares", "Total sum of squares", "R²"),
    ]
    assert check.agrees


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        pytest.param({"x": TIMES}, {"degree": 10}, id="powers of timestamps"),
        pytest.param({"x": TIMES}, {"degree": 3, "intercept": False}, id="timestamps through the origin"),
        pytest.param({"x": [1e-20, *TIMES[1:]]}, {"degree": 4}, id="timestamps and one tiny value"),
        pytest.param({"x": np.exp(4 * RANDOM.normal(size=60))}, {"degree": 10}, id="skewed x"),
        pytest.param({"x": [*EVEN[:-1], 1e9]}, {"degree": 6}, id="one far x"),
        pytest.param({"x": 2**EVEN}, {"degree": 2, "weights": "1/x^2"}, id="weights over 36 decades"),
        pytest.param({"x": np.logspace(-100, 100, 60)}, {"weights": "1/x^2"}, id="weights over 400 decades"),
        pytest.param({"x": EVEN, "z": EVEN + 1e-7 * NOISE[::-1]}, {"x": ["x", "z"]}, id="nearly collinear"),
        pytest.param({"x": EVEN, "y": EVEN / 10}, {"degree": 5}, id="perfect, with zero coefficients"),
        pytest.param({"x": EVEN, "y": EVEN + 1e-12 * NOISE}, {}, id="nearly perfect"),
        pytest.param({"x": EVEN, "y": (EVEN - 30.5) ** 2}, {}, id="no slope at all"),
        pytest.param({"x": EVEN, "y": [0.3] * 60}, {"weights": "1/x"}, id="constant y, weighted"),
        pytest.param({"x": EVEN, "y": [0] * 60}, {"intercept": False}, id="y all zero"),
    ],
)
def test_it_agrees_on_hard_data(columns, options):
    assert failing(fit_of({"y": NOISE} | columns, **options)) == set()


def test_a_slip_in_the_exact_sums_is_caught(monkeypatch):
    true_sums = ModelData.sums

    def slipped(data):
        sums = true_sums(data)
        return replace(sums, xy=(sums.xy[0] + Fraction(1, 1000),))

    monkeypatch.setattr(ModelData, "sums", slipped)
    fit = fit_of(HOURS)
    assert not fit.cross_check.agrees
    assert {"Coefficient of x", "Residual sum of squares", "R²"} <= failing(fit)


@pytest.mark.parametrize("rows", [5, 5000])
def test_a_slip_in_statsmodels_is_caught_and_the_exact_figure_is_still_reported(monkeypatch, rows):
    true_fit = OLS.fit

    def slipped(model, **options):
        results = true_fit(model, **options)
        results.params[1] *= 1.0001
        return results

    monkeypatch.setattr(OLS, "fit", slipped)
    fit = fit_of({name: values * (rows // 5) for name, values in HOURS.items()})
    assert not fit.cross_check.agrees
    assert "Coefficient of x" in failing(fit)
    assert estimates(fit) == [967 / 13, 25 / 13]
