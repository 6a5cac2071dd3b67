"""Worked examples and awkward data."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction

import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS, WLS

from analyses.fitting import fit_table, fitted_rows
from analyses.fitting.inference import anova, slope_test, term_interval
from analyses.model.spec import ModelSpec, Transform
from analyses.stored import fit_from_json, fit_to_json
from analyses.text.notices import Note
from tests.fitting.helpers import HOURS, close, estimates, fit_of, note_codes, refusal_of, table_of


@pytest.mark.parametrize(
    ("columns", "line", "slope", "model"),
    [
        (HOURS, [967 / 13, 25 / 13], (1.873725734, 1.026338534, 0.380254106), (273.846153846, 370, 0.259875260)),
        (
            {"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 4, 6]},
            [1.3, 0.9],
            (0.2516611478, 3.576237364, 0.037386073),
            (1.9, 10, 0.81),
        ),
    ],
)
def test_the_classroom_examples(columns, line, slope, model):
    fit = fit_of(columns)
    term, row = fit.terms[1], fit.model
    assert estimates(fit) == line
    assert (term.std_error, term.t, term.p) == close(slope, 2e-8)
    assert (row.ss_residual, row.ss_total, row.r_squared) == close(model, 1e-8)
    assert (row.f, row.p, term.standardized) == close((term.t**2, term.p, row.r))
    assert (fit.undefined, fit.notes, fit.left_out) == ({}, (), ())


def test_the_anova_table():
    regression, residual, total = anova(fit_of({"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 4, 6]}))
    assert [(row.df, row.ss) for row in (regression, residual, total)] == [(1, 8.1), (3, 1.9), (4, 10)]
    assert (residual.ms, regression.f, regression.p) == close((1.9 / 3, 8.1 * 3 / 1.9, 0.037386073), 2e-8)


def test_a_row_on_the_line_has_a_residual_of_exactly_0():
    fit = fit_of({"x": [0.1, 0.2, 0.3, 0.4, 0.5], "y": [0.4, 0.5, 0.9, 1.1, 1.6]})
    assert fit.observations.residuals == (0.1, -0.1, 0, -0.1, 0.1)


def test_a_tiny_p_keeps_its_digits():
    # With 2 degrees of freedom the two tails are 1 − t/√(t² + 2), which is 1/t² to 1 part in t².
    slope = fit_of({"x": [1, 2, 3, 4], "y": [1, 2.0000000001, 3, 4]}).terms[1]
    assert slope.p == close(1 / slope.t**2)


def test_a_perfect_line():
    fit = fit_of({"x": [0.1, 0.2, 0.3], "y": [0.3, 0.6, 0.9]}, robust=True)
    slope = fit.terms[1]
    assert estimates(fit) == [0, 3]
    assert (fit.model.r_squared, fit.model.residual_sd, slope.std_error, slope.t, slope.p) == (1, 0, 0, None, None)
    assert (term_interval(fit, slope, 0.95), slope_test(fit, slope, 1, "less").p) == ((3, 3), None)
    assert set(fit.undefined) == {"f", "p"}
    assert "perfect_fit" in note_codes(fit)


def test_two_points():
    fit = fit_of({"x": [1, 3], "y": [2, 8]})
    assert estimates(fit) == [-1, 3]
    assert set(fit.undefined) == {"adj_r_squared", "residual_sd", "f", "p"}
    assert (term_interval(fit, fit.terms[1], 0.95), anova(fit)[1].ms) == (None, None)
    assert note_codes(fit) == {"no_residual_df"}


def test_constant_y():
    fit = fit_of({"x": [1, 2, 4], "y": [0.1, 0.1, 0.1]})
    assert estimates(fit) == [0.1, 0]
    assert set(fit.undefined) == {"r", "r_squared", "adj_r_squared", "f", "p"}
    assert "same in every row" in fit.undefined["p"]
    assert note_codes(fit) == {"constant_y"}


@pytest.mark.parametrize(
    ("x", "y", "line"),
    [
        ([1.7e12, 1.7e12 + 1000, 1.7e12 + 2000, 1.7e12 + 3000], [1, 3, 2, 5], [-1869999998.9, 0.0011]),
        ([1700000000.001, 1700000000.002, 1700000000.003, 1700000000.004], [1, 3, 2, 5], [-1.87e12, 1100]),
        ([1e-9, 2e-9, 3e-9, 4e-9], [1, 3, 2, 6], [-0.5, 1.4e9]),
        ([1e150, 2e150, 3e150, 4e150], [1e150, 3e150, 2e150, 6e150], [-5e149, 1.4]),
        ([1e-250, 2e-250, 3e-250, 4e-250], [1, 3, 2, 6], [-0.5, 1.4e250]),
        ([1, 2, 3, 4], [1e12 + 0.01, 1e12 + 0.03, 1e12 + 0.02, 1e12 + 0.06], [999999999999.995, 0.014]),
    ],
)
def test_extreme_scales_lose_no_digits_in_either_calculation(x, y, line):
    fit = fit_of({"x": x, "y": y})
    assert estimates(fit) == line
    assert fit.cross_check.digits >= 13


@pytest.mark.parametrize(
    ("x", "y", "subject"),
    [
        ([1, 2, 3], [1e200, 3e200, 2e200], "sums of squares of “y” would be too large"),
        ([1, 2, 3], [1e-200, 3e-200, 2e-200], "sums of squares of “y” would be too small"),
        ([1e-300, 2e-300, 4e-300], [1e99, 3e99, 2e99], "coefficient of “x” would be too large"),
        ([1e308, -1e308, 1e307], [1, 3, 2], "sums of “x” would be too large"),
    ],
)
def test_figures_beyond_a_double_are_refused(x, y, subject):
    assert subject in refusal_of({"x": x, "y": y}).message


def test_scatter_in_the_last_digits_is_measured_exactly_at_any_size():
    x = np.random.default_rng(0).uniform(1, 2, 4000)
    columns = {"x": x, "y": 0.1 * x + 1}
    fit = fit_of(columns)
    residuals = fitted_rows(table_of(columns), fit).residuals
    assert residuals @ residuals == close(fit.model.ss_residual)
    assert note_codes(fit) == {"near_perfect_fit"}
    assert fit.cross_check.agrees


def test_dates_count_days_from_the_earliest_one_used():
    days = [datetime(2024, 1, day) for day in (13, 1, 11, 12, 15)]
    fit = fit_of({"x": days, "y": [3, None, 1, 2, 4]})
    assert estimates(fit) == [1.2, 26 / 35]
    assert (fit.predictors[0].origin, fit.predictors[0].high) == ("2024-01-11", 4)


def test_hours_are_exact_fractions_of_a_day():
    fit = fit_of({"x": [datetime(2024, 1, 1, 5) + timedelta(hours=h) for h in (0, 1, 2, 7)], "y": [0, 1, 2, 7]})
    assert (estimates(fit), fit.model.ss_residual, fit.sums.rows[1].x) == ([0, 24], 0, (Fraction(1, 24),))


def test_levels_are_alphabetical_and_na_is_one_of_them():
    fit = fit_of({"x": ["NA", "eu", "Zone", "Éire"] * 2, "y": [5, 2, 9, 0, 7, 4, 11, 2]})
    assert {term.name: term.estimate for term in fit.terms} == {"Intercept": 1, "x: eu": 2, "x: NA": 5, "x: Zone": 9}


def test_term_names():
    fit = fit_of(HOURS, degree=2, x_transform=Transform.INVERSE)
    assert [term.name for term in fit.terms] == ["Intercept", "1/x", "(1/x)^2"]
    fit = fit_of(HOURS | {"g": [1, 2.5, 1, 2.5, 1]}, x=["x", "g"], categorical=("g",), x_transform=Transform.LN)
    assert [term.name for term in fit.terms] == ["Intercept", "ln(x)", "g: 2.5"]


@pytest.mark.parametrize("weighted", [False, True])
def test_many_rows_match_statsmodels_used_plainly(weighted):
    random = np.random.default_rng(5)
    a, b, w = random.uniform(1, 9, (3, 35_000))
    columns = {"a": a, "b": b.round(2), "w": w, "y": a - b + random.normal(size=len(a)) * a}
    fit = fit_of(columns, x=["a", "b"], weights="w" if weighted else None, robust=True)
    design = np.column_stack([np.ones(len(a)), a, columns["b"]])
    plain = (WLS(columns["y"], design, w) if weighted else OLS(columns["y"], design)).fit(cov_type="HC3", use_t=True)
    assert estimates(fit) == close(plain.params.tolist(), 1e-9)
    assert [term.std_error for term in fit.terms] == close(plain.bse.tolist(), 1e-10)
    assert fit.model.f == close(plain.fvalue, 1e-10)
    assert fitted_rows(table_of(columns), fit).residuals == pytest.approx(plain.resid, abs=1e-11)


def test_a_group_without_scatter_has_a_robust_error_of_exactly_0():
    fit = fit_of({"x": list("aaabbbccc"), "y": [0.1, 0.1, 0.1, 0.7, 0.7, 0.7, 1, 2, 6]}, robust=True)
    # Group c has residuals −2, −1 and 3, each with leverage 1/3.
    assert [term.std_error for term in fit.terms] == [0, 0, close(14**0.5 / 2)]
    assert (fit.terms[1].p, fit.model.f) == (None, None)
    assert "robust covariance" in fit.undefined["f"]


def test_fifty_terms_are_stored_in_under_a_megabyte():
    columns = {f"x{i}": values for i, values in enumerate(np.random.default_rng(0).normal(size=(51, 100)))}
    fit = fit_of(columns, y="x50", x=list(columns)[:50])
    stored = fit_to_json(fit)
    assert len(stored) < 1_000_000
    assert fit_from_json(stored) == fit
    assert fit.cross_check.digits >= 12


@pytest.mark.parametrize("y", [[1, 1, 1], [1, 2, 3], [1, 0, 1]])
def test_stored_figures_are_plain_json(y):
    fit = fit_of({"x": [1, 2, 3], "y": y})
    json.loads(fit_to_json(fit), parse_constant=pytest.fail)
    assert fit_from_json(fit_to_json(fit)) == fit


def test_notes_of_used_columns_only_are_carried():
    table = table_of(HOURS | {"other": [1] * 5})
    noted = (replace(c, info=replace(c.info, notes=(Note(c.info.name, "…"),))) for c in table.columns)
    assert note_codes(fit_table(replace(table, columns=tuple(noted)), ModelSpec("y", ("x",)))) == {"x", "y"}


def test_notes_on_the_model():
    assert "not comparable" in fit_of(HOURS, intercept=False).notes[0].message
    assert note_codes(fit_of(HOURS | {"z": [2, 3, 5, 7, 8.1]}, x=["x", "z"])) == {"high_vif"}
    wide = {"x": [1e-300, *range(1, 20)], "y": np.sin(np.arange(20))}
    fit = fit_of(wide, degree=10)
    assert note_codes(fit) == {"rounded_sums"}
    assert estimates(fit) == close(estimates(fit_of(wide | {"x": range(20)}, degree=10)))
