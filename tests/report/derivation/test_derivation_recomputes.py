"""Every printed line, and every row of a working table, can be worked out again from what is printed."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from analyses.by_hand.notation import Route
from analyses.model.spec import Transform
from analyses.text.notices import Refusal
from tests.fitting.helpers import HOURS, fit_of
from tests.report.fits import page_of
from tests.report.printed import chains_of, check_everything, number, steps_in

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=40)
SCALES = st.sampled_from([(0, 0), (0, 0), (-1, 0), (-3, 0), (-9, 0), (-30, 0), (20, 0), (0, 2000), (-3, 17 * 10**11)])


@st.composite
def column(draw, rows):
    whole = st.integers(-9, 9) if draw(st.booleans()) else st.integers(-99_999, 99_999)
    exponent, offset = draw(SCALES)
    return [float(f"{offset + each}e{exponent}") for each in draw(st.lists(whole, min_size=rows, max_size=rows))]


@st.composite
def data(draw):
    rows = draw(st.sampled_from([2, 3, 3, 4, 6, 7, 9, 13, 23]))
    return {"x": draw(column(rows)), "y": draw(column(rows))}


def fit_or_reject(columns, **options):
    with suppress(Refusal):
        return fit_of(columns, **options)
    reject()


@SEEDED
@given(data(), st.sampled_from(Route))
@example({"x": [1, 2, 4], "y": [1, 2, 4]}, Route.CORRELATION)
@example({"x": [0, 1, 1], "y": [1, 0, 2]}, Route.COVARIANCE)
@example({"x": [1, 2, 4, 1, 2, 4], "y": [1, 1, 1, 0, 0, 0.001]}, Route.DEVIATIONS)
@example({"x": [0, 0, 1, 0, 0, 1], "y": [0, 1, 0, 0, 0, 0.5]}, Route.DEVIATIONS)
@example({"x": [1e-120, 1, 1e120], "y": [1, 0.1 + 0.2, 1e100]}, Route.SUMS)
@example({"x": [1, 2, 3, 4], "y": [1, 2, 3, 4.000000000001]}, Route.CORRELATION)
def test_a_straight_line(columns, route):
    assert check_everything(page_of(fit_or_reject(columns), route)) > 15


@SEEDED
@given(
    data(),
    st.sampled_from(
        [
            {"degree": 2},
            {"degree": 6},
            {"intercept": False},
            {"weights": "1/x^2"},
            {"robust": True},
            {"robust": True, "degree": 2},
            {"x_transform": Transform.INVERSE},
        ]
    ),
)
def test_other_models(columns, options):
    assert check_everything(page_of(fit_or_reject(columns, **options))) > 3


@settings(SEEDED, max_examples=20)
@given(data(), st.sampled_from(Route))
def test_the_slope_and_intercept_are_the_true_ones_and_marked_exact_only_when_they_are(columns, route):
    steps = steps_in(page_of(fit_or_reject(columns), route))
    x, y = ([Fraction(repr(value)) for value in columns[name]] for name in "xy")
    pairs = [(a - c, b - d) for a, b in zip(x, y, strict=True) for c, d in zip(x, y, strict=True)]
    slope = sum(run * rise for run, rise in pairs) / sum(run * run for run, _ in pairs)
    for key, truth in (("slope", slope), ("intercept", (sum(y) - slope * sum(x)) / len(x))):
        chain = chains_of(steps[key])[0]
        value, slack = number(chain.replace("≈", "=").rpartition("=")[2].replace("×", " × "))
        assert abs(value - truth) <= (slack if "≈" in chain else 0)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("<mn>1.87373</mn>", "<mn>1.87375</mn>"),
        ("<mo>≈</mo><mn>74.3846</mn>", "<mo>=</mo><mn>74.3846</mn>"),
        ("<td>42<", "<td>43<"),
        ("<mn>0.380254</mn>", "<mn>0.190127</mn>"),
    ],
)
def test_the_reader_notices_a_wrong_line(right, wrong):
    html = page_of(fit_of(HOURS))
    assert right in html
    with pytest.raises(AssertionError):
        check_everything(html.replace(right, wrong))
