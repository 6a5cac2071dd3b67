"""Every kind of model beside R's output, which r_reference.R made."""

import json
from pathlib import Path

import numpy as np
import pytest

from analyses.fitting import fitted_rows
from analyses.fitting.inference import slope_test, term_interval
from analyses.fitting.prediction import predict
from analyses.model.spec import Filter, Transform
from analyses.stored import fit_from_json, fit_to_json
from tests.fitting.helpers import close, fit_of, table_of

R = json.loads(Path(__file__).with_name("r_reference.json").read_text())
DATA = R["data"]
NEW = {"dose": "17.5", "age": "61", "site": "west", "batch": "10"}
TEN_DIGITS = 1e-10
MODELS = {
    "line": {},
    "origin": {"intercept": False},
    "cubic": {"degree": 3},
    "origin_quadratic": {"degree": 2, "intercept": False},
    "several": {"x": ["dose", "site", "age"]},
    "baseline": {"x": ["dose", "site"], "baselines": (("site", "west"),)},
    "coded_category": {"x": ["batch", "dose"], "categorical": ("batch",)},
    "origin_categories": {"x": ["dose", "site", "batch"], "categorical": ("batch",), "intercept": False},
    "weight_column": {"x": ["dose", "age"], "weights": "w"},
    "weights_1_over_x": {"weights": "1/x"},
    "weights_1_over_x2": {"weights": "1/x^2", "degree": 2},
    "weighted_origin": {"weights": "1/x", "intercept": False},
    "ln_ln": {"x": ["dose", "age"], "x_transform": Transform.LN, "y_transform": Transform.LN},
    "log10_sqrt": {"x_transform": Transform.SQRT, "y_transform": Transform.LOG10},
    "sqrt_log10": {"x_transform": Transform.LOG10, "y_transform": Transform.SQRT},
    "inverse_inverse": {"x_transform": Transform.INVERSE, "y_transform": Transform.INVERSE},
    "weighted_ln_x": {"weights": "1/x", "x_transform": Transform.LN},
    "robust": {"robust": True},
    "robust_several": {"x": ["dose", "site", "age"], "robust": True},
    "robust_weighted": {"x": ["dose", "age"], "weights": "w", "robust": True},
    "robust_origin_quadratic": {"degree": 2, "intercept": False, "robust": True},
    "excluded_and_filtered": {
        "exclude": (1, 3),
        "filters": (Filter("age", low="45"), Filter("site", levels=("north", "west"))),
    },
}


@pytest.fixture(scope="module", params=R["models"])
def case(request):
    """The fit as a permalink has it, after storage, and R's figures."""
    fit = fit_of(DATA, **{"x": ["dose"]} | MODELS[request.param])
    stored = fit_from_json(fit_to_json(fit))
    assert stored == fit
    return stored, R["models"][request.param]


def test_terms(case):
    fit, r = case
    table = [(term.estimate, term.std_error, term.t, term.p, *term_interval(fit, term, 0.9)) for term in fit.terms]
    assert np.array(table) == close(np.array(r["terms"]), TEN_DIGITS)
    assert fit.cross_check.digits >= 12


def test_model(case):
    fit, r = case
    assert {name: getattr(fit.model, name) for name in r["model"]} == close(r["model"], TEN_DIGITS)


def test_prediction(case):
    fit, r = case
    at = predict(fit, [NEW[name] for name in fit.spec.x_columns], 0.9)
    assert [at.estimate, at.ci_low, at.ci_high, at.pi_low, at.pi_high] == close(r["prediction"], TEN_DIGITS)


def test_rows(case):
    fit, r = case
    rows = fitted_rows(table_of(DATA), fit)
    assert rows.residuals.tolist() == close(r["residuals"], TEN_DIGITS)
    assert rows.leverage.tolist() == close(r["leverage"], TEN_DIGITS)


def test_vif_and_standardized_coefficients():
    slopes = fit_of(DATA, x=["dose", "age", "w"]).terms[1:]
    assert [term.vif for term in slopes] == close(R["vif"])
    assert [term.standardized for term in slopes] == close(R["standardized"])
    assert [term.vif for term in fit_of(DATA, x=["dose", "age"], weights="w").terms[1:]] == close(R["weighted_vif"])


def test_slope_against_another_value():
    fit = fit_of(DATA, x=["dose", "age", "w"])
    t, upper = R["slope_above_1"]
    for alternative, p in {"greater": upper, "less": 1 - upper, "two-sided": 2 * upper}.items():
        test = slope_test(fit, fit.terms[1], 1, alternative)
        assert (test.t, test.p) == close((t, p), TEN_DIGITS)
