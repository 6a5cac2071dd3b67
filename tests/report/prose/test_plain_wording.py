"""Sentences and equations as a person would write them."""

import math
import re

import pytest

from analyses.fitting.default_row import default_values
from analyses.fitting.prediction import predict
from analyses.model.expressions.tree import call
from analyses.model.spec import Filter, Transform
from analyses.report.charts import chart
from analyses.report.families import report_of
from analyses.report.prose.apa import apa_sentence
from analyses.report.prose.equations import equation, growth_form
from analyses.report.prose.labels import axis_title, fitted_title
from analyses.report.prose.sentences import reading
from analyses.report.prose.units import slope_unit
from analyses.tables.headings import name_and_unit
from analyses.text.digits import figure, share
from tests.report.fits import CLASSROOM_B, fit_of

X = [1, 2, 3, 4]
BEDTIMES = {"bedtime": ["10:00 PM", "11:00 PM", "11:30 PM", "12:30 AM"], "slept": [9, 8, 7.5, 6.5]}


@pytest.mark.parametrize(
    ("heading", "parts"),
    [
        ("L / m", ("L", "m")),
        ("t/s", ("t", "s")),
        ("L/m", ("L", "m")),
        ("mass (kg)", ("mass", "kg")),
        ("Temp [°C]", ("Temp", "°C")),
        ("c / mol dm-3", ("c", "mol dm-3")),
        ("dose (mg/L)", ("dose", "mg/L")),
        ("k (1/s)", ("k", "1/s")),
        ("Duration (in seconds)", ("Duration", "seconds")),
        *((heading, None) for heading in ("price / earnings", "CO2 (filled)", "mass (2)", "km/h", "Na/K", "Area/IS")),
    ],
)
def test_a_heading_gives_up_only_what_is_known_as_a_unit(heading, parts):
    assert name_and_unit(heading) == parts


def test_units_stay_out_of_the_algebra_and_the_slope_has_its_own():
    fit = fit_of({"L / m": X, "T / s": [3, 5, 7, 9]})
    assert (equation(fit), slope_unit(fit)) == ("T = 1 + 2L", "s/m")
    assert reading(fit, 0.95)[0] == "Each increase of 1 m in L goes with a rise of 2 s in predicted T."
    assert (axis_title(fit.response), fitted_title(fit.response, "Fitted")) == ("T / s", "Fitted T (s)")


def test_units_stay_in_names_that_only_they_tell_apart():
    fit = fit_of({"Temp (°C)": [0, 5, 10], "Temp (°F)": [32, 41, 50]})
    assert (equation(fit), slope_unit(fit)) == ("Temp (°F) = 32 + 1.8 × Temp (°C)", "°F/°C")


def test_a_name_with_a_slash_is_not_read_as_a_division():
    assert equation(fit_of({"price / earnings": X, "y": [3, 5, 7, 9]})) == "y = 1 + 2 × (price / earnings)"


def test_a_time_of_day_has_no_date():
    fit = fit_of(BEDTIMES)
    assert reading(fit, 0.95)[0] == "Bedtime being an hour later goes with a fall of 1 in predicted slept."
    assert "1970" not in " ".join([equation(fit), *default_values(fit), *(note.message for note in fit.notes)])
    assert "23:00" in (ticks := chart(fit, "scatter", 0.95).figure["layout"]["xaxis"]["ticktext"])
    assert "1970" not in " ".join(ticks)
    assert [predict(fit, [time], 0.95).estimate for time in ("22:30", "1:00 am", "25:00")] == [8.5, 6, 6]
    assert fit_of(BEDTIMES, filters=(Filter("bedtime", low="23:00", high="01:00"),)).model.n == 3


def test_a_monthly_series_grows_by_the_year():
    months = [f"{2022 + month // 12}-{month % 12 + 1:02}-01" for month in range(18)]
    sales = [100 * 1.03 ** (month / 12) for month in range(18)]
    sentence = reading(fit_of({"month": months, "sales": sales}, y_transform=Transform.LN), 0.95)[0]
    assert sentence in ("Predicted sales rises by 3% a year.", "Predicted sales rises by 3.01% a year.")


@pytest.mark.parametrize("log", [Transform.LN, Transform.LOG10])
def test_logs_are_also_given_as_an_exponential_and_a_power(log):
    decay = {"x": X, "y": [5 * math.exp(-0.3 * x) for x in X]}
    assert growth_form(fit_of(decay, y_transform=log)) == "y = 5·e^(−0.3x)"
    power = {"x": X, "y": [2 * x**1.5 for x in X]}
    assert growth_form(fit_of(power, y_transform=log, x_transform=Transform.LOG10)) == "y = 2·x^1.5"


def test_the_notation_orders_the_equation():
    assert equation(fit_of({"x": X, "y": [1, 3, 5, 7]}), slope_first=True) == "y = 2x − 1"


def test_a_bend_is_mentioned_with_five_rows_and_scatter_is_not():
    pendulum = {"L": [0.2, 0.4, 0.6, 0.8, 1], "T": [0.90, 1.27, 1.55, 1.80, 2.01]}
    assert "bend away" in reading(fit_of(pendulum), 0.95)[1]
    assert "bend" not in reading(fit_of(CLASSROOM_B), 0.95)[1]


def test_the_reading_covers_each_predictor():
    rows = [(a, site) for a in (1, 2, 3) for site in ("east", "north", "west")]
    y = [2 * a + {"east": 0, "north": 5, "west": -1}[site] for a, site in rows]
    fit = fit_of({"a": [a for a, _ in rows], "site": [site for _, site in rows], "y": y}, x=("a", "site"))
    assert reading(fit, 0.95)[0] == (
        "With the other predictors held fixed, each increase of 1 in a goes with a rise of 2 in predicted y. "
        "Site being north rather than east goes with a rise of 5 in predicted y; west, with a fall of 1."
    )


def test_predictors_that_show_nothing_share_a_sentence():
    # b and c are at right angles to a and to y, so their slopes are 0.
    columns = {"a": [0, 0, 0, 0, 1, 1, 1, 1], "b": [0, 0, 1, 1] * 2, "c": [0, 1] * 4, "y": [2, 4, 4, 2, 12, 14, 14, 12]}
    assert reading(fit_of(columns, x=("a", "b", "c")), 0.95)[0] == (
        "With the other predictors held fixed, each increase of 1 in a goes with a rise of 10 in predicted y. "
        "There is no clear link with b and c (the least p is 1)."
    )


def test_apa_never_says_significantly_of_weak_evidence():
    fit = fit_of({"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 3.5, 6]})  # p = 0.074 in R
    assert "weak" in reading(fit, 0.9)[2]
    assert "did not significantly predict" in apa_sentence(fit, 0.9)


@pytest.mark.parametrize(("y", "is_told"), [([0, 0, 1, 1], True), ([0, 0.5, 0.5, 1], False)])
def test_a_y_of_zeros_and_ones_is_told_what_a_line_cannot_do(y, is_told):
    assert ("binary_y" in [note.code for note in fit_of({"x": X, "y": y}).notes]) == is_told


def test_large_figures_are_grouped_but_years_are_not():
    assert [figure(value) for value in (2027, 12345.6, -1234567)] == ["2027", "12,346", "−1,234,567"]


def test_r_never_shows_the_last_digits_of_a_double():
    assert [share(r) for r in (0.9999999999999998, -0.9999999999999998, 0.999997)] == [
        "0.99999999…",
        "−0.99999999…",
        "0.999997",
    ]


def test_a_calculated_y_is_typeset_though_it_has_no_unit():
    assert equation(fit_of({"L": [1, 4, 9], "T": [2, 4, 6]}, y=call("^", "T", 2.0), x=("L",))) == "T² = 4L"


@pytest.mark.parametrize(
    ("x", "x_transform", "unit"),
    [
        ("T (K)", Transform.INVERSE, "K"),
        *((heading, None, "K") for heading in ("x (1/K)", "x (K-1)", "x (K⁻¹)")),
        ("t (s)", None, "s⁻¹"),
        ("t (ms)", Transform.INVERSE, "ms"),
        ("speed (ms⁻¹)", None, "per ms⁻¹"),
        ("speed (ms-1)", None, "per ms-1"),
        ("dose (mg/L)", Transform.INVERSE, "mg/L"),
        ("age (years)", None, "per year"),
        ("dose (mg/L)", None, "per mg/L"),
        ("x", None, None),
    ],
)
def test_the_slope_of_a_logarithm_has_the_reciprocal_of_x_s_unit(x, x_transform, unit):
    fit = fit_of({x: X, "k (1/s)": [1, 3, 7, 16]}, x_transform=x_transform, y_transform=Transform.LN)
    assert slope_unit(fit) == unit


def test_the_step_in_a_calculated_x_suits_its_range():
    kelvins = [290, 300, 310, 320]
    data = {"T (K)": kelvins, "k": [math.exp(20 - 8000 / each) for each in kelvins]}
    fit = fit_of(data, x_transform=Transform.INVERSE, y_transform=Transform.LN)
    # 1 − exp(−0.8) = 0.5507
    assert reading(fit, 0.95)[0] == "Each increase of 0.0001 K⁻¹ in 1/T goes with a fall of 55.1% in predicted k."


@pytest.mark.parametrize("parts", [("T (°C)", 273.15), (273.15, "T (°C)")])
def test_degrees_celsius_are_turned_into_kelvins(parts):
    x = call("inverse", call("+", *parts))
    assert slope_unit(fit_of({"T (°C)": X, "k": [1, 3, 7, 16]}, x=(x,), y_transform=Transform.LN)) == "K"


@pytest.mark.parametrize(
    ("y", "x", "x_transform", "unit"),
    [
        ("drag (N)", "speed (ms⁻¹)", None, "N/(ms⁻¹)"),
        ("drag (N)", "t (ms)", Transform.INVERSE, "N·ms"),
        ("speed (m/s)", "mass (kg)", Transform.INVERSE, "(m/s)·kg"),
        ("rate (s⁻¹)", "t (s)", Transform.INVERSE, None),
    ],
)
def test_a_slope_s_unit_is_y_s_over_x_s(y, x, x_transform, unit):
    assert slope_unit(fit_of({x: X, y: [1, 3, 7, 16]}, x_transform=x_transform)) == unit


@pytest.mark.parametrize(
    ("column", "below", "unit"),
    [("T (K)", "T (K)", "K"), ("T (°C)", call("+", "T (°C)", 273.15), "K"), ("t (ms)", "t (ms)", None)],
)
def test_a_thousand_over_a_temperature_is_per_kelvin_but_over_a_time_may_be_hertz(column, below, unit):
    fit = fit_of({column: X, "k": [1, 3, 7, 16]}, x=(call("/", 1000.0, below),), y_transform=Transform.LN)
    assert slope_unit(fit) == unit


def test_a_step_in_a_difference_of_percentages_is_in_points():
    data = {"after (%)": [11, 22, 33, 44], "before (%)": [10, 20, 30, 40], "y": [3, 6, 9, 12]}
    fit = fit_of(data, x=(call("-", "after (%)", "before (%)"),))
    assert reading(fit, 0.95)[0].startswith(
        "Each increase of 1 percentage point in after − before goes with a rise of 3"
    )


@pytest.mark.parametrize(("name", "written"), [("pH", "pH"), ("t", "t"), ("soil", "Soil")])
def test_a_symbol_keeps_its_case_at_the_start_of_a_sentence(name, written):
    fit = fit_of({"x": [1, 2, 1, 2], name: list("aabb"), "y": [1, 2, 6, 7]}, x=("x", name))
    assert f". {written} being b rather than a goes with a rise of 5 " in reading(fit, 0.95)[0]


def test_a_doubling_time_over_dates_is_in_days():
    fit = fit_of(
        {"date": ["2024-03-01", "2024-03-04", "2024-03-07", "2024-03-10"], "y": [1, 2, 4, 8]}, curve="exponential"
    )
    assert report_of(fit).reading(0.95)[0] == "Predicted y doubles every 3 days."


@pytest.mark.parametrize(("centre", "step", "shown"), [(14_204_057, 100, "14,204,057"), (656.279, 0.01, "656.279")])
def test_a_narrow_peak_far_from_zero_keeps_its_digits(centre, step, shown):
    heights = [0.12, 1.3, 6.2, 9.9, 6.2, 1.3, 0.12]  # symmetrical, so the peak is at the middle row
    fit = fit_of({"f": [round(centre + step * n, 3) for n in range(-3, 4)], "y": heights}, curve="gaussian")
    report = report_of(fit)
    assert f"peaks where f is {shown}, at" in report.reading(0.95)[0]
    low, high = re.search(rf"centre = {shown}, 95% CI \[(\S+), (\S+)\]", report.apa_sentence(0.95)).groups()
    assert float(low.replace(",", "")) < centre < float(high.replace(",", ""))
