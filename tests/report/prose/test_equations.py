import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.model.spec import Transform
from analyses.report.prose.equations import equation, equation_in_original_units
from tests.report.fits import CLASSROOM_A, CLASSROOM_B, EVERY_KIND, example, fit_of

X = [1, 2, 3, 4]
PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−×", "0123456789--*")


@pytest.mark.parametrize(
    ("columns", "model", "expected"),
    [
        (CLASSROOM_A, {}, "score = 74.38 + 1.923 × hours"),
        (CLASSROOM_B, {}, "score = 1.3 + 0.9 × hours"),
        ({"x": X, "y": [1, 2, 3, 4]}, {}, "y = x"),
        ({"x": X, "y": [-1, -2, -3, -4]}, {}, "y = −x"),
        ({"x": X, "y": [-5, -8, -11, -14]}, {}, "y = −2 − 3x"),
        ({"x": X, "y": [5, 5, 5, 5]}, {}, "y = 5"),
        ({"x": X, "y": [0, 0, 0, 0]}, {}, "y = 0"),
        ({"x": X, "y": [2, 4, 6, 8]}, {"intercept": False}, "y = 2x"),
        ({"run time": X, "y": [3, 9, 19, 33]}, {"degree": 2}, "y = 1 + 2 × (run time)²"),
        ({"2020": X, "2021": [3, 5, 7, 9]}, {}, "2021 = 1 + 2 × (2020)"),
        ({"x": [1, 2, 4], "y": [9, 5, 3]}, {"x_transform": Transform.INVERSE}, "y = 1 + 8 × (1/x)"),
        (
            {"day": ["2024-03-01", "2024-03-03", "2024-03-04"], "y": [1, 5, 7]},
            {},
            "y = 1 + 2 × (day in days since 2024-03-01)",
        ),
        ({"side": ["L", "R", "L", "R"], "y": [4, 1, 6, 3]}, {}, "y = 5 − 3 × (side is R)"),
    ],
)
def test_the_equation_is_written_as_a_person_would(columns, model, expected):
    assert equation(fit_of(columns, **model)) == expected


@pytest.mark.parametrize(
    ("transform", "y", "fitted", "original"),
    [
        (Transform.LOG10, [1000, 100_000, 10_000_000], "log₁₀(y) = 1 + 2x", "y = 10^(1 + 2x)"),
        (Transform.SQRT, [9, 25, 49], "√y = 1 + 2x", "y = (1 + 2x)²"),
        (Transform.INVERSE, [0.5, 0.2, 0.125], "1/y = −1 + 3x", "y = 1 / (−1 + 3x)"),
        (None, [3, 5, 7], "y = 1 + 2x", None),
    ],
)
def test_a_transformed_y_is_also_given_in_its_own_units(transform, y, fitted, original):
    fit = fit_of({"x": [1, 2, 3], "y": y}, y_transform=transform)
    assert (equation(fit), equation_in_original_units(fit)) == (fitted, original)


def value_of(text, x):
    """What a reader with a perfect calculator gets from the printed equation."""
    formula = re.sub("[⁰¹²³⁴-⁹⁻]+", r"**(\g<0>)", text.partition(" = ")[2]).translate(PLAIN_DIGITS)
    formula = re.sub(r"(?<=\d)x", "*x", formula)
    return eval(re.sub(r"[\d.]+", r"F('\g<0>')", formula), {"F": Fraction, "x": Fraction(x)})


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    start=st.sampled_from([0, 1990, 1_700_000_000, 1_700_000_000_000]),
    y=st.lists(st.integers(-999, 999), min_size=6, max_size=10, unique=True),
    degree=st.integers(1, 3),
)
def test_the_printed_equation_predicts_however_far_x_is_from_zero(start, y, degree):
    steps = np.arange(len(y))
    printed = equation(fit_of({"x": start + steps, "y": y}, degree=degree), whole=True)
    expected = np.polynomial.Polynomial.fit(steps, y, degree)(steps)
    predicted = [float(value_of(printed, start + int(step))) for step in steps]
    assert predicted == pytest.approx(expected, abs=0.01 * np.std(y))


def test_a_long_equation_counts_the_terms_that_it_has_no_room_for():
    fit = fit_of({"school": [f"School {i % 40:02}" for i in range(120)], "y": np.arange(120) ** 2})
    short, whole = equation(fit), equation(fit, whole=True)
    assert len(short) <= 300
    assert short.endswith(f"+ … ({39 - short.count('School')} more terms)")
    assert whole.count("School") == 39


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_no_equation_has_an_idle_zero_or_one_or_two_signs_together(kind):
    assert not re.search(r"[ −][01] ×(?! 10[⁰¹²³⁴-⁹⁻])|[+−] [−-]|[+−] 0( |$)", equation(example(kind)[1]))
