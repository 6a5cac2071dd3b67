"""Expected values are R's (lm with weights; optimize for York's sum), York's own paper's, or worked by hand."""

import math

import numpy as np
import pytest
from scipy import optimize

from analyses.fitting import fit_table
from analyses.fitting.prediction import predict
from analyses.fitting.uncertainty.derived import derive_quantity
from analyses.fitting.uncertainty.extremes import extremes_of
from analyses.model.choices import Choices
from analyses.options import edited_choices
from analyses.stored import FORMAT_VERSION, fit_from_json, fit_to_json
from analyses.text.measured import measured
from analyses.text.notices import Refusal
from tests.fitting.helpers import close, estimates, note_codes, table_of
from tests.fitting.lab import BARS, PEARSON, PENDULUM


def fit_with(columns, *uncertainties, y="y", x="x", **more):
    table = table_of(columns)
    fields = {"y": y, "x": x, "uncertainty": list(uncertainties), **more}
    fields = {name: value if isinstance(value, list) else [value] for name, value in fields.items()}
    return fit_table(table, edited_choices(Choices(), fields, [each.info for each in table.columns]).spec(table))


def errors(fit):
    return [term.std_error for term in fit.terms]


def bars(fit, tree):
    return fit.error_bars.in_rows(tree, fit.observations.rows).tolist()


def refusal_with(*arguments, **fields):
    with pytest.raises(Refusal) as raised:
        fit_with(*arguments, **fields)
    return raised.value


def test_known_errors_need_no_scatter_and_are_normal():
    fit = fit_with({"x": [0, 2], "y": [1, 5]}, "y=0.3")
    assert errors(fit) == close([0.3, 0.3 / math.sqrt(2)])
    assert (fit.model.chi_squared, fit.terms[1].std_error_scaled, fit.checks[0].verdict) == (0, None, "unknown")
    new = predict(fit, ["1"], 0.95)
    assert new.pi_high == close(3 + 1.959963984540054 * math.hypot(0.3, 0.3 / math.sqrt(2)))
    assert "no_residual_df" not in note_codes(fit)


@pytest.mark.parametrize(
    ("y", "given", "expected"),
    [
        ("a^2", ["a=0.1"], [0.4, 0.6, 1.0]),
        ("ln(a)", ["a=2%"], [0.02] * 3),
        ("a/b", ["a=3%", "b=4%"], [0.1, 0.075, 0.0625]),
        ("a*a", ["a=0.1"], [0.4, 0.6, 1.0]),
        ("mean(a, b)", ["a=0.2", "b=0.2"], [0.2 / math.sqrt(2)] * 3),
        ("2*mean(a, b)", ["a=9", "mean(a, b)=sd(a, b)/sqrt(2)"], [1, 1, 1]),
        ("a", ["a=sqrt(a)"], [2**0.5, 3**0.5, 5**0.5]),
        ("a", ["a=b%"], [0.02, 0.06, 0.2]),
    ],
)
def test_uncertainties_pass_through_expressions(y, given, expected):
    fit = fit_with({"x": [1, 2, 3], "a": [2, 3, 5], "b": [1, 2, 4]}, *given, y=y)
    assert bars(fit, fit.spec.y) == close(expected)
    assert fit.observations.weights == close([size**-2 for size in expected])
    assert ("uncertainty_replaced" in note_codes(fit)) == ("a=9" in given)
    assert fit_from_json(fit_to_json(fit), FORMAT_VERSION) == fit


@pytest.mark.parametrize(
    ("given", "verdict", "words"),
    [("y=s", "fine", "right size"), ("y=s/5", "problem", "too small"), ("y=s*9", "doubtful", "too large")],
)
def test_bars_that_do_not_match_the_scatter_are_named(given, verdict, words):
    check = fit_with(BARS, given).checks[0]
    assert (check.verdict, words in check.message) == (verdict, True)


@pytest.mark.parametrize("more", [{"weight_by_uncertainty": "false"}, {"weights": "1/x"}])
def test_bars_may_be_only_drawn_and_then_a_row_needs_none(more):
    columns = BARS | {"s": [0.1, None, 0.2, 0, 1.5]}
    fit, plain = fit_with(columns, "y=s", **more), fit_with(columns, **more)
    assert (estimates(fit), errors(fit), fit.model.chi_squared) == (estimates(plain), errors(plain), None)
    assert "uncertainty_only_drawn" in note_codes(fit) and fit.model.n == 5


@pytest.mark.parametrize(("given", "more"), [(["y=s"], {"degree": "2"}), ([], {})])
def test_without_a_line_and_bars_in_y_those_in_x_are_only_drawn(given, more):
    fit = fit_with(BARS, "x=0.3", *given, **more)
    assert estimates(fit) == estimates(fit_with(BARS, *given, **more))
    assert "uncertainty_only_drawn" in note_codes(fit) and bars(fit, "x") == [0.3] * 5


@pytest.mark.parametrize(
    ("sizes", "fields", "words"),
    [
        ([0.1, 0, 0.2, 0.4, 1.5], {}, "is 0 or out of range in row 2"),
        ([0.1, -0.1, 0.2, 0.4, 1.5], {"weight_by_uncertainty": "false"}, "negative"),
        (BARS["s"], {"robust": "true"}, "Robust"),
        (list("abcde"), {}, "not a number"),
    ],
)
def test_what_cannot_weight_a_fit_is_refused_with_a_way_on(sizes, fields, words):
    refusal = refusal_with(BARS | {"s": sizes}, "y=s", **fields)
    assert words in refusal.message and refusal.options


def york_sum(columns, slope, intercept):
    x, y, across, up = (np.array(columns[name], float) for name in ("x", "y", "sx", "sy"))
    misses, weights = y - slope * x, 1 / (up**2 + slope**2 * across**2)
    return weights @ (misses - np.average(misses, weights=weights) * intercept) ** 2


@pytest.mark.parametrize("intercept", [True, False])
def test_york_s_line_is_the_lowest_minimum_however_wild_the_bars(intercept):
    random, slopes = np.random.default_rng(5), np.tan(np.linspace(-1.56, 1.56, 400))
    for _ in range(15):
        columns = {name: random.normal(size=6) for name in "xy"} | {
            f"s{name}": random.lognormal(-1, 1.2, 6) for name in "xy"
        }
        fit = fit_with(columns, "x=sx", "y=sy", intercept=str(intercept))
        assert fit.model.chi_squared <= min(york_sum(columns, slope, intercept) for slope in slopes) * (1 + 1e-9)
        assert fit.model.chi_squared == close(york_sum(columns, fit.terms[-1].estimate, intercept), 1e-9)
        assert fit.cross_check.agrees


def test_york_s_line_is_the_same_with_the_axes_swapped_or_far_from_0():
    slope = fit_with(PEARSON, "x=sx", "y=sy").terms[1]
    assert fit_with(PEARSON, "x=sx", "y=sy", x="y", y="x").terms[1].estimate == close(1 / slope.estimate)
    far = fit_with(PEARSON | {"x": [round(1.7e9 + x, 1) for x in PEARSON["x"]]}, "x=sx", "y=sy").terms[1]
    assert (far.estimate, far.std_error) == close((slope.estimate, slope.std_error))


def test_york_s_line_allows_for_a_measurement_that_is_in_both_x_and_y():
    apart, shared = fit_with(PEARSON, "x=sx", "y=sy"), fit_with(PEARSON, "x=sx", "y=sy", y="y + 3*x")
    assert estimates(shared) == close(np.add(estimates(apart), [0, 3]).tolist(), 1e-10)
    assert errors(shared) == close(errors(apart), 1e-10)


def test_york_s_line_keeps_a_left_out_row_in_view():
    fit = fit_with(PEARSON, "x=sx", "y=sy", exclude="2")
    assert fit.estimates_with_excluded == close((5.479910224, -0.4805334074), 1e-9)
    assert fit.excluded[0].fitted == close(fit.terms[0].estimate + 0.9 * fit.terms[1].estimate)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("across", [0, 0.1])
def test_the_extreme_lines_are_those_of_a_linear_programme(sign, across):
    x, y, size = np.arange(1, 6), sign * np.array([2.1, 3.9, 6.2, 7.7, 10.5]), np.array([0.5, 0.3, 0.4, 0.4, 0.9])
    found = extremes_of(fit_with({"x": x, "y": y, "s": size}, "y=s", f"x={across}"))
    limits = [[1, at - sign * across] for at in x] + [[-1, -at - sign * across] for at in x]
    for line, direction in ((found.steepest, -sign), (found.shallowest, sign)):
        best = optimize.linprog([0, direction], limits, [*(y + size), *(size - y)], bounds=(None, None))
        assert (line.intercept, line.slope) == pytest.approx(best.x)
    assert found.through_every_bar


def test_where_no_line_meets_every_bar_the_extreme_lines_meet_the_end_ones():
    found = extremes_of(fit_with({"x": [0, 1, 2], "y": [0, 5, 2]}, "y=0.5"))
    assert (found.steepest.slope, found.shallowest.slope, found.through_every_bar) == (1.5, 0.5, False)
    assert extremes_of(fit_with({"x": [0, 1, 2], "y": [0, 1, 2]}, "y=0.5", "x=2")) is None


@pytest.mark.parametrize("y", [[0, 1, 20, 10, 12], [1, 0, 20, 12, 10]])
@pytest.mark.parametrize(("intercept", "slopes"), [("true", (13 / 2, 8 / 2)), ("false", (12.5 / 3, 9.5 / 3))])
def test_the_extreme_lines_do_not_depend_on_the_order_of_rows_repeated_at_an_end(y, intercept, slopes):
    # The bars reach from −0.5 to 1.5 at x = 1, and from 9.5 to 12.5 at x = 3.
    found = extremes_of(fit_with({"x": [1, 1, 2, 3, 3], "y": y}, "y=0.5", intercept=intercept))
    assert (found.steepest.slope, found.shallowest.slope) == pytest.approx(slopes)


@pytest.mark.parametrize("given", [[], ["y=s"], ["y=s", "x=0.1"]])
def test_a_quantity_allows_for_the_covariance_of_the_coefficients(given):
    fit = fit_with(BARS, *given)
    found, at_7 = derive_quantity(fit, "intercept + 7*Gradient", 0.95), predict(fit, ["7"], 0.95)
    assert (found.estimate, found.ci_low) == close((at_7.estimate, at_7.ci_low))


@pytest.mark.parametrize(
    "more",
    [{"degree": "3"}, {"degree": "2", "intercept": "false"}, {"x": ["x", "sx"], "interact": "x:sx", "robust": "true"}],
)
def test_a_quantity_that_is_one_coefficient_has_its_error(more):
    fit = fit_with(PEARSON, **more)
    assert [derive_quantity(fit, f"`{term.name}`", 0.95).std_error for term in fit.terms] == close(errors(fit), 1e-9)


def test_a_measured_constant_adds_in_squares():
    fit = fit_with(PENDULUM, y="T^2", x="L")
    found = derive_quantity(fit, "k = (2 ± 0.02)/slope", 0.95)
    assert found.std_error / found.estimate == close(math.hypot(0.01, 0.020259 / 4.04365), 1e-5)
    assert found.remarks == () and "rough guide" in derive_quantity(fit, "1/intercept", 0.95).remarks[0]


@pytest.mark.parametrize(
    "formula", ["4*pi^2*L/slope", "2 + 2", "slope/0", "sqrt(-slope)", "slope +", "g =", "slope*" * 900]
)
def test_a_bad_formula_is_refused(formula):
    with pytest.raises(Refusal) as raised:
        derive_quantity(fit_with(PENDULUM, y="T^2", x="L"), formula, 0.95)
    assert raised.value.field == "quantity"


@pytest.mark.parametrize(
    ("value", "uncertainty", "text"),
    [
        (4.034735859, 0.04467977674, "4.035 ± 0.045"),
        (-0.0004, 0.0997, "0.00 ± 0.10"),
        (-6523.4, 312, "−6520 ± 310"),
        (6.62607e-34, 2.1e-37, "(6.6261 ± 0.0021) × 10⁻³⁴"),
        (2, 0.5, "2.00 ± 0.50"),
        (2.5, None, "2.5"),
    ],
)
def test_a_value_stops_where_its_uncertainty_does(value, uncertainty, text):
    assert measured(value, uncertainty) == text
