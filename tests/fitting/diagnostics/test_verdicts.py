import numpy as np
import pytest
from scipy.signal import lfilter

from analyses.model.spec import Transform
from tests.fitting.diagnostics.data import checks_of, fit_of, offered, verdicts_of

ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    {"x": ANSCOMBE_X, "y": [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]},
    {"x": ANSCOMBE_X, "y": [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]},
    {"x": ANSCOMBE_X, "y": [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]},
    {"x": [8] * 7 + [19] + [8] * 3, "y": [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]},
]
X = np.linspace(1, 20, 120)


def noise(n=120, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def not_fine(columns, **model):
    return {code: verdict for code, verdict in verdicts_of(columns, **model).items() if verdict != "fine"}


def test_anscombes_first_set_is_fine():
    assert not_fine(ANSCOMBE[0]) == {}


def test_anscombes_second_set_is_curved_and_wants_a_square():
    assert not_fine(ANSCOMBE[1]) == {"linearity": "problem"}
    assert offered(checks_of(ANSCOMBE[1])["linearity"].remedies) == [{"degree": "2"}]


def test_anscombes_third_set_has_one_outlier():
    assert not_fine(ANSCOMBE[2]) == {"normality": "doubtful", "influence": "problem"}
    checks = checks_of(ANSCOMBE[2])
    assert checks["influence"].message.startswith("Row 3 is an outlier")
    assert checks["normality"].message.startswith("Apart from row 3")
    assert offered(checks["influence"].remedies) == [{"exclude": "3"}]


def test_in_anscombes_fourth_set_one_row_decides_the_slope_and_cannot_be_left_out():
    assert not_fine(ANSCOMBE[3]) == {"linearity": "unknown", "equal_spread": "unknown", "influence": "problem"}
    influence = checks_of(ANSCOMBE[3])["influence"]
    assert influence.message.startswith("Row 8 alone decides the slope")
    assert influence.remedies == ()
    observations = fit_of(ANSCOMBE[3]).observations
    assert (observations.standardized[7], observations.cooks_distance[7]) == (None, None)


@pytest.mark.parametrize("n", [12, 40, 300])
def test_clean_data_seldom_raises_an_alarm(n):
    runs = [verdicts_of({"x": noise(n, seed), "y": noise(n, seed) + noise(n, 500 + seed)}) for seed in range(100)]
    assert sum(set(run.values()) != {"fine"} for run in runs) <= 10
    assert sum("problem" in run.values() for run in runs) <= 2


def test_slight_flaws_that_many_rows_make_certain_raise_no_alarm():
    random = np.random.default_rng(2)
    x = random.uniform(0, 1, 200_000)
    errors = lfilter([1], [1, -0.05], random.uniform(-1, 1, len(x))) * (1 + 0.25 * x)
    checks = checks_of({"x": x, "y": x + 0.7 * x**2 + errors})
    assert {check.verdict for check in checks.values()} == {"fine"}
    for code in ("linearity", "equal_spread", "normality", "independence"):
        assert checks[code].p < 0.001
        assert "too small to matter" in checks[code].message
    assert checks["normality"].detail == "Tested on an even sample of 5,000 of the 200,000 rows."


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_a_handful_of_rows_is_too_few_to_tell(n):
    for check in checks_of({"hours": [2, 3, 5, 7, 8][:n], "score": [70, 85, 95, 80, 90][:n]}).values():
        assert (check.verdict, check.message[:20]) == ("unknown", "Too few rows to tell")


def test_a_perfect_line_has_no_scatter_to_examine():
    for check in checks_of({"x": range(10), "y": range(0, 30, 3)}).values():
        assert (check.verdict, check.statistic) == ("unknown", None)
        assert "no scatter" in check.message


def test_an_exact_parabola_is_curved_though_its_slope_is_zero_and_its_rows_few():
    linearity = checks_of({"x": [-2, -1, 0, 1, 2], "y": [4, 1, 0, 1, 4]})["linearity"]
    assert (linearity.verdict, linearity.statistic, linearity.p) == ("problem", None, None)
    assert offered(linearity.remedies) == [{"degree": "2"}]


def test_one_slip_in_an_exact_line_is_an_outlier_and_not_a_bend():
    checks = checks_of({"x": range(1, 13), "y": [*range(2, 24, 2), 240]})
    assert (checks["influence"].verdict, checks["influence"].rows) == ("problem", (12,))
    assert (checks["linearity"].verdict, checks["equal_spread"].verdict) == ("fine", "fine")


@pytest.mark.parametrize("wild", [2000, 1e12])
def test_a_mistyped_x_is_named_and_can_be_left_out(wild):
    checks = checks_of({"x": [*X[:-1], wild], "y": X + noise()})
    assert checks["influence"].verdict == "problem" and not checks["linearity"].verdict.is_alarm
    assert offered(checks["influence"].remedies) == [{"exclude": "120"}]


def test_outliers_that_hide_each_other_from_the_test_are_still_named():
    y = X[:30] + noise(30) + 20 * np.isin(np.arange(1, 31), [6, 10, 15, 21])
    influence = checks_of({"x": X[:30], "y": y})["influence"]
    assert influence.p > 0.05
    assert (influence.verdict, influence.rows) == ("doubtful", (6, 10, 15, 21))


def test_a_tenfold_fan_in_thirty_rows_is_usually_caught():
    x = np.linspace(1, 10, 30)
    assert sum(verdicts_of({"x": x, "y": x * noise(30, seed)})["equal_spread"].is_alarm for seed in range(40)) > 20


def test_a_remote_row_that_agrees_with_the_rest_is_only_a_doubt():
    influence = checks_of({"x": [*X, 900], "y": [*(X + noise()), 900]})["influence"]
    assert (influence.verdict, influence.rows) == ("doubtful", (121,))


def test_rows_keep_their_numbers_when_others_are_left_out():
    assert checks_of(ANSCOMBE[2], exclude=(1,))["influence"].rows == (3,)


def test_the_only_row_of_a_group_is_a_doubt_without_a_remedy():
    influence = checks_of({"site": ["a", "b"] * 59 + ["a", "c"], "y": noise()})["influence"]
    assert (influence.verdict, influence.rows, influence.remedies) == ("doubtful", (120,), ())


@pytest.mark.parametrize("scatter", [0, 0.3])
@pytest.mark.parametrize("curve", [np.exp(X / 4), 10 * np.log(X), np.minimum(X, 9), (X - 8) ** 2])
def test_a_curve_in_sorted_rows_is_not_blamed_on_independence(curve, scatter):
    verdicts = verdicts_of({"x": X, "y": curve + scatter * noise()})
    assert (verdicts["linearity"], verdicts["independence"]) == ("problem", "unknown")


def test_drifting_errors_are_blamed_on_independence_and_not_on_a_curve():
    runs = [verdicts_of({"day": X, "y": X + lfilter([1], [1, -0.8], noise(seed=seed))}) for seed in range(20)]
    assert all(run["independence"] == "problem" and run["linearity"] != "problem" for run in runs)


def test_rows_sorted_by_y_say_nothing_of_independence():
    order = np.argsort(y := X + 9 * noise())
    assert "sorted by price" in checks_of({"size": X[order], "price": y[order]})["independence"].message


def test_scatter_that_grows_with_x_is_cured_by_the_weights_offered():
    columns = {"dose": X, "area": 30 * X + X * noise()}
    spread = checks_of(columns)["equal_spread"]
    assert spread.verdict == "problem"
    assert "scatter of area" in spread.message and "where dose is high as where it is low" in spread.message
    assert {"weights": "1/x^2"} in offered(spread.remedies) and {"robust": "true"} in offered(spread.remedies)
    assert not_fine(columns, weights="1/x^2") == {}


def test_robust_errors_once_chosen_are_not_offered_again():
    spread = checks_of({"x": X, "y": X * noise()}, robust=True)["equal_spread"]
    assert spread.verdict == "doubtful"
    assert {"robust": "true"} not in offered(spread.remedies)


def test_weights_that_would_make_matters_worse_are_not_offered():
    spread = checks_of({"x": X, "y": (21 - X) * noise()})["equal_spread"]
    assert "where x is low as where it is high" in spread.message
    assert offered(spread.remedies) == [{"robust": "true"}]


def test_no_logarithm_or_reciprocal_of_zero_is_offered():
    x = X - 1
    for y in (x**3 + noise() - 50, x * noise()):
        fields = {
            name for check in checks_of({"x": x, "y": y}).values() for o in check.remedies for name, _ in o.fields
        }
        assert fields and fields <= {"degree", "robust", "exclude"}


def test_exponential_growth_is_straightened_by_the_logarithm_offered():
    columns = {"x": X, "y": np.exp(X / 4 + 0.1 * noise())}
    assert {"y_transform": "ln"} in offered(checks_of(columns)["linearity"].remedies)
    assert not_fine(columns, y_transform=Transform.LN) == {}


def test_an_s_shape_is_offered_a_cubic_and_not_a_square():
    linearity = checks_of({"x": X - 10.5, "y": (X - 10.5) ** 3 + 20 * noise()})["linearity"]
    assert offered(linearity.remedies) == [{"degree": "3"}]


def test_a_line_forced_through_the_origin_is_offered_its_intercept():
    linearity = checks_of({"x": X, "y": 30 + X + noise()}, intercept=False)["linearity"]
    assert {"intercept": "true"} in offered(linearity.remedies)


def test_with_several_predictors_the_bent_one_is_named_and_its_square_is_offered():
    age, dose = noise(seed=1), noise(seed=2)
    linearity = checks_of({"age": age, "dose": dose, "y": 5 * age + dose**2 + noise()})["linearity"]
    assert "along dose" in linearity.message
    assert linearity.remedies[0].label == "Add a square of dose"


@pytest.mark.parametrize(
    ("errors", "words"),
    [(np.exp(noise(400)), "long tail of high values"), (np.sign(noise(400)) + noise(400, 1) / 9, "two groups")],
)
def test_the_shape_of_abnormal_residuals_is_described(errors, words):
    normality = checks_of({"x": noise(400, 2), "y": errors})["normality"]
    assert normality.verdict.is_alarm and words in normality.message


@pytest.mark.parametrize(("scale", "shift"), [(1e-100, 0), (1e100, 0), (1, 1.7e9)])
def test_units_and_origin_change_no_statistic(scale, shift):
    x, y = np.array(ANSCOMBE_X), np.array(ANSCOMBE[0]["y"])
    moved = fit_of({"x": x * scale + shift, "y": y * scale + shift})
    expected = [check.statistic for check in fit_of(ANSCOMBE[0]).checks]
    assert [check.statistic for check in moved.checks] == pytest.approx(expected, rel=1e-4)


def test_lack_of_fit_needs_repeats_and_a_spare_level():
    assert fit_of(ANSCOMBE[0]).lack_of_fit is None
    assert fit_of(ANSCOMBE[3]).lack_of_fit is None


def test_identical_replicates_leave_no_pure_error_to_test_against():
    lack = fit_of({"x": [1, 1, 1, 2, 2, 2, 3, 3, 3], "y": [0.1] * 3 + [0.7] * 3 + [0.8] * 3}).lack_of_fit
    assert (lack.ss_pure_error, lack.f, lack.p) == (0, None, None)
    assert lack.ss_lack_of_fit == pytest.approx(0.125)


def test_a_bend_along_one_predictor_is_not_put_down_to_an_interaction():
    other = noise(seed=1)
    along = checks_of({"dose": X, "other": other, "y": 30 * np.log(X) + other + noise()})["linearity"]
    assert "most of all along dose" in along.message
    a, b = 3 + noise(seed=2), 3 + noise(seed=3)
    assert "may not simply add up" in checks_of({"a": a, "b": b, "y": a * b + noise() / 10})["linearity"].message


def test_a_square_is_offered_where_it_takes_most_of_a_bend_that_only_a_cubic_ends():
    remedies = checks_of({"x": X - 10, "y": X**2 + (X - 10) ** 3 / 50 + noise()})["linearity"].remedies
    assert offered(remedies)[:2] == [{"degree": "2"}, {"degree": "3"}]


def test_the_spread_of_a_transformed_y_is_not_called_that_of_y():
    check = checks_of({"x": X, "y": 10 * X + noise()}, y_transform=Transform.LN, x_transform=Transform.LN)
    assert "scatter of ln(y) is" in check["equal_spread"].message


def test_the_wide_end_of_a_fan_is_no_more_than_a_doubtful_outlier():
    x = np.exp(noise(300, seed=4) / 2)
    checks = checks_of({"x": x, "y": x * (5 + noise(300, seed=5))})
    assert (checks["equal_spread"].verdict, checks["influence"].verdict) == ("problem", "doubtful")
    assert "The uneven spread may be the cause" in checks["influence"].message
