import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from analyses.calibration.criteria import Criteria
from analyses.calibration.curve import calibration_of
from analyses.calibration.standards import back_calculate, weighting_offers
from analyses.calibration.unknowns import Unknown, measure
from analyses.model.spec import Transform
from analyses.text.notices import Refusal
from tests.fitting.diagnostics.data import MASSART, WIDE_RANGE, R, fit_of, offered

DOSES = {"dose": R["data"]["dose"], "signal": R["data"]["signal"]}
MODELS = {
    "line": {},
    "by_x": {"weights": "1/x"},
    "by_square": {"weights": "1/x^2"},
    "origin": {"intercept": False},
    "quadratic": {"degree": 2},
    "weighted_quadratic": {"degree": 2, "weights": "1/x^2"},
    "logs": {"x_transform": Transform.LOG10, "y_transform": Transform.LN},
    "reciprocals": {"x_transform": Transform.INVERSE, "y_transform": Transform.INVERSE},
    "robust": {"robust": True},
}


def calibrated(columns, **model):
    return calibration_of(fit_of(columns, **model))


def standards_of(calibration, limit=15):
    return back_calculate(calibration.fit, calibration.curve, limit)


def offers_for(columns, limit=15, **model):
    calibration = calibrated(columns, **model)
    return weighting_offers(calibration, standards_of(calibration, limit))


@pytest.mark.parametrize(
    ("signals", "x", "margin"), [([15], 6.0938, 4.9068), ([90], 43.9398, 4.9081), ([90] * 5, 43.9398, 3.1685)]
)
def test_massarts_example(signals, x, margin):
    found = calibrated(MASSART).inverse(signals, 0.95)
    assert (found.estimate, found.ci_high - found.estimate) == approx((x, margin), abs=5e-5)
    assert found.estimate - found.ci_low == approx(margin, abs=5e-5)
    assert (found.extrapolated, found.remarks) == (False, ())


@pytest.mark.parametrize("model", MODELS)
def test_estimate_and_interval_are_those_of_cars_delta_method(model):
    found = calibrated(DOSES, **MODELS[model]).inverse(R["signals"], 0.9)
    assert [found.estimate, found.ci_low, found.ci_high] == approx(R["inverse_at_90_percent"][model], rel=1e-8)


def test_weighted_standards_and_detection_limit_are_rs():
    calibration = calibrated(DOSES, weights="1/x^2")
    assert [one.back_calculated for one in standards_of(calibration)] == approx(R["by_square"]["back_calculated"])
    assert calibration.limits.detection == approx(R["by_square"]["detection_limit"], rel=1e-8)


def test_a_column_of_weights_gives_what_the_same_weights_by_formula_give():
    calibration = calibrated(DOSES | {"w": 7 / np.array(DOSES["dose"])}, y="signal", x=("dose",), weights="w")
    estimate, *ends = R["inverse_at_90_percent"]["by_x"]
    for weight in (None, 7 / estimate):
        found = calibration.inverse(R["signals"], 0.9, weight)
        assert [found.ci_low, found.ci_high] == approx(ends, rel=1e-8)
    assert calibration.inverse(R["signals"], 0.9, 0.01).ci_high > ends[1] + 1


def test_unweighted_limits_are_multiples_of_the_residual_sd_over_the_slope():
    limits = calibrated(MASSART).limits  # R's lm: sigma 2.991162, slope 1.981714
    assert (limits.detection, limits.quantitation) == approx((4.980957, 15.09381), rel=1e-6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sampled_from(sorted(MODELS)), st.integers(-9, 9), st.integers(-9, 9))
def test_limits_and_results_follow_a_change_of_units(model, x_power, y_power):
    x_unit, y_unit = 10.0**x_power, 10.0**y_power
    columns = {"dose": np.array(DOSES["dose"]) * x_unit, "signal": np.array(DOSES["signal"]) * y_unit}
    before, after = calibrated(DOSES, **MODELS[model]), calibrated(columns, **MODELS[model])
    assert after.limits.quantitation / x_unit == approx(before.limits.quantitation, rel=1e-8)
    assert after.inverse([30 * y_unit], 0.95).ci_high / x_unit == approx(before.inverse([30], 0.95).ci_high, rel=1e-8)


def test_a_falling_line_has_ordered_intervals_positive_limits_and_the_right_flags():
    falling = calibrated(MASSART | {"signal": [-y for y in MASSART["signal"]]})
    found = falling.inverse([-15], 0.95)
    assert (found.ci_low, found.ci_high) == approx((6.0938 - 4.9068, 6.0938 + 4.9068), abs=1e-4)
    assert falling.limits.detection == approx(4.980957)
    assert measure(falling, [Unknown("a", (-200,))], Criteria())[0].flags == ("above_range",)


def test_flags_judge_the_diluted_solution_and_results_are_multiplied_back():
    unknowns = [Unknown("low", (15,), 100), Unknown("mid", (90,), 10), Unknown("high", (120,)), Unknown("none", (1,))]
    low, mid, high, none = measure(calibrated(MASSART), unknowns, Criteria())
    assert (low.estimate, low.flags) == (approx(609.38, abs=0.01), ("below_quantitation_limit",))
    assert (mid.ci_high, mid.flags) == (approx(488.479, abs=0.01), ())
    assert high.flags == ("above_range",)
    assert none.flags == ("below_range", "below_detection_limit", "below_quantitation_limit")


def test_a_signal_that_no_x_gives_is_flagged_and_spares_the_rest_of_the_batch():
    (beyond,) = measure(calibrated(DOSES, degree=2), [Unknown("a", (1e5,))], Criteria())
    assert (beyond.estimate, beyond.flags) == (None, ("no_estimate", "above_range"))
    zero, good = measure(calibrated(DOSES, **MODELS["logs"]), [Unknown("a", (0,)), Unknown("b", (30,))], Criteria())
    assert zero.flags == ("no_estimate",) and "logarithm" in zero.remarks[0]
    assert good.estimate == approx(10, rel=0.1)


def test_below_zero_reciprocal_weights_still_give_an_interval():
    found = calibrated(DOSES, weights="1/x").inverse([-1], 0.95)
    assert found.ci_low < found.estimate < found.ci_high < 1 and found.extrapolated


def test_a_quadratic_far_from_zero_is_solved_on_the_standards_branch():
    x = np.arange(1, 8)
    calibration = calibrated({"x": x + 1e9, "y": 100 - x**2}, degree=2)
    assert calibration.inverse([100 - 2.5**2], 0.95).estimate == 1e9 + 2.5


def test_two_standards_give_an_estimate_but_no_interval_or_limits():
    calibration = calibrated({"x": [0, 10], "y": [1, 3]})
    found = calibration.inverse([2], 0.95)
    assert (found.estimate, found.ci_low, found.ci_high) == (5, None, None)
    assert calibration.limits is None
    assert "no scatter" in calibration.why_no_limits


def test_a_slope_that_could_be_flat_is_remarked_on():
    found = calibrated({"hours": [2, 3, 5, 7, 8], "score": [70, 85, 95, 80, 90]}).inverse([90], 0.95)
    assert "no clear effect" in found.remarks[0]


@pytest.mark.parametrize(
    ("columns", "model", "words"),
    [
        ({"a": [1, 2, 3, 5], "b": [2, 1, 4, 3], "y": [1, 2, 4, 8]}, {}, "one numeric predictor"),
        ({"site": ["a", "b", "a"], "y": [1, 2, 4]}, {}, "one numeric predictor"),
        (MASSART, {"degree": 3}, "degree 3"),
        ({"x": [1, 2, 3], "y": [1, 2, 1]}, {}, "flat"),
        ({"x": [1, 2, 3, 4, 5], "y": [1, 4, 5, 4, 1]}, {"degree": 2}, "turns round where x is 3"),
        ({"x": [-2, 1, 3], "y": [1, 2, 4]}, {"x_transform": Transform.INVERSE}, "both sides of 0"),
    ],
)
def test_a_fit_with_no_single_answer_is_refused_with_the_reason(columns, model, words):
    with pytest.raises(Refusal, match=words):
        calibrated(columns, **model)


def test_a_blank_has_no_percentage_error_and_neither_passes_nor_fails():
    blank, first, *_ = standards_of(calibrated(MASSART), limit=5)
    assert (blank.back_calculated, blank.error_percent, blank.within_limit) == (approx(0.5431, abs=1e-4), None, None)
    assert (first.error_percent, first.within_limit) == (approx(-7.776, abs=1e-3), False)


def test_failing_low_standards_are_offered_weights_that_then_pass():
    assert fit_of(WIDE_RANGE).model.r_squared > 0.999
    offers = offers_for(WIDE_RANGE)
    assert offered(offers) == [{"weights": "1/x^2"}, {"weights": "1/x"}]
    worst = max(abs(one.error_percent) for one in standards_of(calibrated(WIDE_RANGE, weights="1/x^2")))
    assert worst < 15 and f"worst error {worst:.1f}%" in offers[0].label
    assert offers_for(WIDE_RANGE, weights="1/x^2") == ()


def test_the_offer_leaves_out_a_blank():
    with_blank = {"dose": [*WIDE_RANGE["dose"], 0], "area": [*WIDE_RANGE["area"], 0.1]}
    assert offered(offers_for(with_blank))[0] == {"weights": "1/x^2", "exclude": "9"}


def test_no_weighting_is_offered_when_only_a_high_standard_fails():
    assert offers_for({"x": [10, 11, 12, 13, 14, 15, 16], "y": [10, 11, 12, 13, 14, 19, 16]}) == ()


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_limits_follow_the_unit_of_an_inverted_x_whose_square_no_double_holds(unit):
    doses, model = np.array([1, 2, 3, 4]), {"x_transform": Transform.INVERSE}
    plain, scaled = (calibrated({"dose": x, "signal": [2, 5, 7, 8]}, **model) for x in (doses, doses * unit))
    assert scaled.limits.detection / unit == approx(plain.limits.detection)
