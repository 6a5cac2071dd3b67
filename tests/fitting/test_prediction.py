from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest

from analyses.fitting.default_row import default_values
from analyses.fitting.prediction import curve, predict
from analyses.model.spec import Transform
from analyses.tables import read_table
from analyses.text.notices import Refusal
from tests.fitting import nist
from tests.fitting.helpers import HOURS, close, fit_of, fit_to
from tests.shared_data import SHARED, needs_shared

DATED = HOURS | {"x": [datetime(2024, 3, 10 + day) for day in HOURS["x"]]}


def figures(at):
    return at.estimate, at.ci_low, at.ci_high, at.pi_low, at.pi_high


def test_the_classroom_examples():
    a = predict(fit_of(HOURS), ["6"], 0.95)
    b = predict(fit_of({"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 4, 6]}), ["6"], 0.95)
    assert (a.estimate, a.pi_low, a.pi_high) == close((85.923076923, 52.08582831, 119.7603255), 1e-9)
    assert (b.estimate, b.pi_low, b.pi_high) == close((6.7, 3.029823878, 10.37017612), 1e-9)
    assert (a.extrapolated, b.extrapolated, b.fitted, b.exact_x) == (False, True, Fraction("6.7"), (6,))


@pytest.mark.parametrize(
    ("text", "x"),
    [("6,5", 6.5), (" −2 ", -2), ("1e1", 10), ("1 250,5", 1250.5), ("6,250", 6.25), ("1.250", 1.25), ("42%", 42)],
)
def test_x_is_read_as_people_type_it(text, x):
    assert predict(fit_of(HOURS), [text], 0.95).x == (x,)


@pytest.mark.parametrize("text", ["2024-03-16", "16/03/2024", "16 March 2024", "2024-03-16T00:00", "4"])
def test_a_date_is_typed_as_a_date_or_as_days(text):
    at = predict(fit_of(DATED), [text], 0.95)
    assert figures(at) == close(figures(predict(fit_of(HOURS), ["6"], 0.95)))
    assert bool(at.remarks) == (text == "4")


def test_a_level_is_matched_ignoring_case():
    assert predict(fit_of(HOURS | {"x": ["a", "B", "a", "B", "B"]}), [" b"], 0.95).estimate == 85


@pytest.mark.parametrize(
    ("columns", "options", "values", "words"),
    [
        *((HOURS, {}, [text], "needs a number") for text in ("", "six", "5k", "nan", "1e999")),
        (HOURS, {}, ["9,250"], "9.25 or 9250"),
        (HOURS, {}, ["1", "2"], "Give 1 value"),
        (HOURS, {"degree": 3}, ["1e200"], "too far"),
        (HOURS, {"y_transform": Transform.LN}, ["-1e6"], "too far"),
        (HOURS, {"x_transform": Transform.LN}, ["0"], "above 0"),
        (DATED, {}, ["03/04/2024"], "2024-03-04 or 2024-04-03"),
        (DATED, {}, ["2024-02-30"], "needs a date"),
        (HOURS | {"x": list("ababa")}, {}, ["c"], "It has “a” and “b”"),
    ],
)
def test_an_unusable_x_is_refused(columns, options, values, words):
    with pytest.raises(Refusal, match=words):
        predict(fit_of(columns, **options), values, 0.95)


@pytest.mark.parametrize("degree", [1, 3])
def test_timestamps_predict_as_well_as_small_numbers(degree):
    late = fit_of(HOURS | {"x": [float(f"1700000000.00{x}") for x in HOURS["x"]]}, degree=degree)
    early = fit_of(HOURS, degree=degree)
    assert figures(predict(late, ["1700000000.006"], 0.95)) == close(figures(predict(early, ["6"], 0.95)))


@needs_shared
def test_filip_has_accurate_bands():
    table = read_table(nist.load(SHARED / "nist", "Filip").text)
    fit = fit_to(table, degree=10)
    x, y = (table[name].values.to_numpy() for name in "xy")
    at_rows = [predict(fit, [str(value)], 0.95) for value in x]
    # The certified residual sum of squares; and leverages add up to the number of terms.
    assert ((y - [at.estimate for at in at_rows]) ** 2).sum() == close(0.795851382172941e-03, 1e-11)
    assert sum(at.se_mean**2 for at in at_rows) == close(11 * 0.334801051324544e-02**2)
    drawn = curve(fit, 0.95)
    assert drawn.y.tolist() == close([predict(fit, [str(value)], 0.95).estimate for value in drawn.x])
    # At 0 the mean is the intercept, whose value and error are certified.
    at_0 = predict(fit, ["0"], 0.95)
    assert (at_0.estimate, at_0.se_mean) == close((-1467.48961422980, 298.084530995537))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"degree": 2, "weights": "1/x", "robust": True},
        {"x_transform": Transform.LN, "y_transform": Transform.LOG10, "intercept": False},
    ],
)
def test_the_curve_is_the_prediction_at_each_x(options):
    fit = fit_of(HOURS, **options)
    drawn = curve(fit, 0.8)
    assert (drawn.x[0], drawn.x[-1]) == (2, 8)
    for i in (0, 37, -1):
        on_curve = [band[i] for band in (drawn.y, drawn.ci_low, drawn.ci_high, drawn.pi_low, drawn.pi_high)]
        assert tuple(on_curve) == close(figures(predict(fit, [str(drawn.x[i])], 0.8)))


def test_the_weight_of_a_new_row_is_the_mean_unless_given():
    fit = fit_of(HOURS | {"w": [100, 200, 300, 400, 500]}, weights="w")
    assumed, given = predict(fit, ["6"], 0.95), predict(fit, ["6"], 0.95, weight=4)
    assert "mean weight, 300" in assumed.remarks[0]
    assert given.se_prediction**2 == close(given.se_mean**2 + fit.model.residual_sd**2 / 4)
    assert (given.ci_low, given.remarks) == (assumed.ci_low, ())
    with pytest.raises(Refusal, match="above 0"):
        predict(fit, ["6"], 0.95, weight=0)


def test_one_over_x_gives_no_prediction_interval_at_0():
    at = predict(fit_of(HOURS, weights="1/x"), ["0"], 0.95)
    assert (at.pi_low, at.pi_high) == (None, None)
    assert at.ci_low < at.estimate < at.ci_high
    assert "no weight" in at.remarks[0]


def test_a_square_root_never_folds_back():
    fit = fit_of({"x": [1, 2, 3, 4], "y": [1, 3, 10, 15]}, y_transform=Transform.SQRT)
    near, far = predict(fit, ["0.2"], 0.95), predict(fit, ["-50"], 0.95)
    assert near.pi_low == 0 < near.estimate < near.pi_high
    assert figures(far) == (None,) * 5
    assert "no estimate" in far.remarks[0]


def test_an_inverse_has_no_limit_past_its_pole():
    fit = fit_of({"x": [1, 2, 3, 4], "y": [1, 1.2, 2.2, 3]}, y_transform=Transform.INVERSE)
    near = predict(fit, ["5"], 0.95)
    assert 0 < near.pi_low < near.ci_low < near.estimate
    assert (near.pi_high, "no limit" in near.remarks[0]) == (None, True)
    assert predict(fit, ["20"], 0.95).estimate is None


def test_a_curve_breaks_at_the_pole_of_an_inverse_x():
    drawn = curve(fit_of(HOURS | {"x": [-2, -1, 1, 2, 3]}, x_transform=Transform.INVERSE), 0.95)
    assert drawn.x[np.isnan(drawn.y)].tolist() == [0]


def test_two_points_give_a_line_without_bands():
    fit = fit_of({"x": [1, 3], "y": [2, 8]})
    assert figures(predict(fit, ["2"], 0.95)) == (5, None, None, None, None)
    assert curve(fit, 0.95).ci_low is None


@pytest.mark.parametrize(
    ("x", "default"),
    [
        (HOURS["x"], "6"),
        ([0.0011, 0.0013, 0.0014, 0.0017, 0.0019], "0.0016"),
        ([1991, 1995, 2003, 2011, 2024], "2010"),
        (DATED["x"], "2024-03-15"),
        ([datetime(2024, 3, 1, 9, minute, 7) for minute in (1, 2, 3, 5, 8)], "2024-03-01 09:03:00"),
        (list("babab"), "a"),
    ],
)
def test_the_first_x_to_predict_at_is_round_and_inside_the_data(x, default):
    fit = fit_of(HOURS | {"x": x})
    assert default_values(fit) == (default,)
    assert not predict(fit, [default], 0.95).extrapolated
