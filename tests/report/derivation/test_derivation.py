import re
from datetime import datetime

import numpy as np
import pytest

from analyses.by_hand.notation import Notation, Route
from analyses.model.spec import Transform
from tests.fitting.helpers import HOURS, fit_of
from tests.report.fits import page_of
from tests.report.printed import chains_of, check_everything, columns_of, steps_in, summary_of

TEST_SCORES = {"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 4, 6]}
# The classroom examples, in their order: how each step's lines end, for HOURS and for TEST_SCORES.
WORKED = {
    "model": (["ε"], ["ε"]),
    "data": (["=25", "=420"], ["=15", "=20"]),
    "means": (["=5", "=84"], ["=3", "=4"]),
    "deviations": (["=−3", "=−14"], ["=−2", "=−2"]),
    "products": (["=42−2+0−8+18=50"], ["=4+1+0+0+4=9"]),
    "covariance": (["=12.5"], ["=2.25"]),
    "variance": (["=26", "=6.5"], ["=10", "=2.5"]),
    "slope": (["=2513≈1.92308"], ["=0.9"]),
    "intercept": (["=96713≈74.3846"], ["=1.3"]),
    "equation": (["≈74.38+1.923x"], ["=1.3+0.9x"]),
    "prediction": (["≈85.9231"], ["=6.7"]),
    "residuals": (["≈78.2308", "≈−8.23077"], ["=2.2", "=−0.2"]),
    "rss": (["≈273.846"], ["=1.9"]),
    "se": (["≈1.87373"], ["≈0.251661"]),
    "t": (["≈1.02634", "=3"], ["≈3.57624", "=3"]),
    "p": (["≈0.380254"], ["≈0.0373861"]),
    "squares": (["≈96.1538", "=370"], ["=8.1", "=10"]),
    "r_squared": (["≈0.259875"], ["=0.81"]),
    "adjusted": (["≈0.0131670"], ["≈0.746667"]),
    "new_interval": (["≈52.0858", "≈119.760"], ["≈3.02982", "≈10.3702"]),
}


def steps_of(columns, route=Route.COVARIANCE, at=None, **options):
    return steps_in(page_of(fit_of(columns, **options), route, at=at))


@pytest.mark.parametrize("route", [Route.COVARIANCE, Route.DEVIATIONS])
@pytest.mark.parametrize("example", [0, 1])
def test_the_classroom_examples_give_every_step_in_order(example, route):
    steps = steps_of((HOURS, TEST_SCORES)[example], route, at=["6"])
    assert [key for key in steps if key in WORKED] == list(WORKED)
    for key, endings in WORKED.items():
        for ending in endings[example]:
            assert any(chain.endswith(ending) for chain in chains_of(steps[key])), (key, ending)


def test_a_working_table_has_every_row_and_its_total():
    assert columns_of(steps_of(HOURS)["products"])["(x−x¯)(y−y¯)"] == ["42", "−2", "0", "−8", "18", "50"]


def test_one_row_is_worked_above_its_table_and_the_total_below():
    working = next(steps_of(HOURS)["products"].find("div", "lines"))
    assert [part.tag for part in working.children if part.tag != "p"] == ["div", "table", "div"]


def test_a_long_table_shows_its_first_and_last_rows_and_the_total_of_all():
    html = page_of(fit_of({"x": range(1, 1001), "y": [row % 7 for row in range(1000)]}))
    data = steps_in(html)["data"]
    assert columns_of(data)["x"] == [*"12345678", "997", "998", "999", "1000", "500500"]
    assert "988 more rows" in data.text
    assert "data-squares" not in html
    assert "data-squares" in page_of(fit_of(HOURS))


@pytest.mark.parametrize(
    ("route", "line"),
    [
        (Route.DEVIATIONS, "β1=SxySxx=910=0.9"),
        (Route.COVARIANCE, "β1=Cov(x,y)Var(x)=2.252.5=0.9"),
        (Route.SUMS, "β1=n∑xy−(∑x)(∑y)n∑x2−(∑x)2=5×69−15×205×55−152=0.9"),
        (Route.CORRELATION, "β1=rsysx≈0.9×1.581141.58114≈0.9"),
    ],
)
def test_each_route_reaches_the_slope_its_own_way(route, line):
    assert chains_of(steps_of(TEST_SCORES, route)["slope"])[0] == line


@pytest.mark.parametrize(
    ("notation", "equation", "slope"),
    [
        (Notation.B, "yˆ=b0+b1x=1.3+0.9x", "b1=0.9"),
        (Notation.A_BX, "yˆ=a+bx=1.3+0.9x", "b=0.9"),
        (Notation.AX_B, "yˆ=ax+b=0.9x+1.3", "a=0.9"),
        (Notation.MX_C, "yˆ=mx+c=0.9x+1.3", "m=0.9"),
    ],
)
def test_each_notation_has_its_letters_and_order(notation, equation, slope):
    html = page_of(fit_of(TEST_SCORES), notation=notation)
    assert chains_of(steps_in(html)["equation"]) == [equation]
    assert summary_of(steps_in(html)["slope"]) == slope
    assert "β" not in html
    assert chains_of(steps_in(html)["residuals"])[0].startswith(equation.rpartition("=")[0])


@pytest.mark.parametrize(
    ("y", "equation"),
    [([5, 3, 1], "yˆ=7−2x"), ([4, 4, 4], "yˆ=4"), ([1, 2, 3], "yˆ=x"), ([-1, -2, -3], "yˆ=−x"), ([0, 0, 0], "yˆ=0")],
)
def test_the_equation_has_no_needless_terms_or_signs(y, equation):
    assert summary_of(steps_of({"x": [1, 2, 3], "y": y})["equation"]) == equation


@pytest.mark.parametrize("route", Route)
@pytest.mark.parametrize(
    ("columns", "missing", "reason"),
    [
        ({"x": [1, 3], "y": [2, 8]}, ["se", "p", "adjusted", "new_interval"], "no degrees of freedom"),
        ({"x": [1, 2, 4], "y": [0.1] * 3}, ["t", "p", "r_squared", "correlation"], "y does not vary"),
        ({"x": [0.1, 0.2, 0.3], "y": [0.3, 0.6, 0.9]}, ["t", "p", "f"], "The fit is perfect"),
    ],
)
def test_awkward_data_says_what_does_not_exist_and_why(columns, missing, reason, route):
    steps = steps_of(columns, route)
    assert "does not exist" not in summary_of(steps["slope"])
    for key in missing:
        assert "does not exist" in summary_of(steps[key])
        assert reason in steps[key].text


def test_a_tiny_p_is_never_zero_and_r_squared_is_never_rounded_up_to_1():
    steps = steps_of({"x": range(200), "y": [row + row % 2 / 1000 for row in range(200)]})
    assert summary_of(steps["p"]) == "p<1×10−300"
    assert summary_of(steps["r_squared"]).startswith("R2≈0.9999999999")


@pytest.mark.parametrize("bend", [0, 1])
def test_a_tiny_p_of_a_term_is_never_zero(bend):
    y = [9 + row + bend * row**2 + row % 2 / 1000 for row in range(200)]
    tests = steps_of({"x": range(200), "y": y}, degree=2)["tests"]
    assert columns_of(tests)["pj"].count("< 1 × 10⁻³⁰⁰") == 2 + bend
    assert chains_of(tests)[1].endswith("<1×10−300")


def test_the_p_step_draws_the_tails_and_describes_them():
    step = steps_of(TEST_SCORES)["p"]
    assert len(list(step.find("path", "tail"))) == 2
    assert "3 degrees of freedom. The tails beyond ±3.576 are shaded" in next(step.find("figcaption")).text


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"weights": "<i>{x}"}])
def test_names_stay_text_and_out_of_the_maths(options):
    x, y = "<i>{x}", '"><script>\\input'
    html = page_of(fit_of({x: HOURS["x"], y: HOURS["y"]}, x=[x], y=y, **options))
    assert "<i>" not in html
    assert "<script>" not in html
    assert f"{y}, the response" in steps_in(html)["model"].text
    assert not any("input" in latex for latex in re.findall(r'data-copy="([^"]*)"', html))


def test_a_step_copies_as_latex():
    assert next(steps_of(HOURS)["intercept"].find("button")).attributes["data-copy"].splitlines() == [
        r"\[",
        r"\beta_{0} = \bar{y} - \beta_{1} \bar{x} = 84 - \frac{25}{13} \times 5 = \frac{967}{13} \approx 74.3846",
        r"\]",
    ]


def test_a_long_chain_copies_with_a_row_for_each_link():
    latex = next(steps_of(HOURS)["new_interval"].find("button")).attributes["data-copy"]
    assert "\\\\\n&\\approx 10.6325 \\\\\n" in latex


def test_a_parabola_shows_its_normal_equations_and_their_solution():
    steps = steps_of({"x": [0, 1, 2, 3], "y": [1, 0, 3, 10]}, degree=2)
    assert {"4β0+6β1+14β2=14", "6β0+14β1+36β2=36", "14β0+36β1+98β2=102"} < set(chains_of(steps["normal"]))
    assert columns_of(steps["solution"])["βj"] == ["1", "−3", "2"]


def test_weights_and_the_origin_enter_the_normal_equations():
    steps = steps_of({"x": [1, 2, 4], "y": [2, 5, 7]}, weights="1/x", intercept=False)
    assert chains_of(steps["normal"]) == ["β1∑wx2=∑wxy", "7β1=14", "XTWXβ=XTWy"]


def test_a_transformed_line_keeps_its_steps_and_undoes_the_transform():
    steps = steps_of({"x": [1, 2, 3, 4], "y": [10, 100, 1000, 10000]}, at=["5"], y_transform=Transform.LOG10)
    assert {"products", "normal", "solution"} < set(steps)
    assert "y is about 100,000" in steps["prediction"].text


def test_a_date_is_explained_as_days():
    steps = steps_of({"x": [datetime(2024, 1, day) for day in (1, 2, 5)], "y": [1, 2, 4]})
    assert "x in days since 2024-01-01" in steps["model"].text


def test_a_robust_fit_tests_with_its_robust_errors():
    fit = fit_of(HOURS, robust=True)
    steps = steps_in(page_of(fit))
    assert "se" not in steps
    printed = [float(cell) for cell in columns_of(steps["tests"])["pj"]]
    assert printed == pytest.approx([term.p for term in fit.terms], rel=0.01)


def test_fifty_terms_with_a_category_recompute_and_fit_the_page():
    random = np.random.default_rng(1)
    numbers = {f"c{j}": random.normal(50, 20, 120).round(3) for j in range(47)}
    columns = numbers | {"group": list("abc") * 40, "y": random.normal(0, 9, 120).round(2)}
    html = page_of(fit_of(columns, x=[*numbers, "group"]))
    assert check_everything(html) > 150
    assert len(html.encode()) < 105_000


def test_with_several_predictors_each_x_and_each_equation_is_named():
    steps = steps_of(HOURS | {"sleep": [6, 8, 9, 5, 7]}, x=["x", "sleep"])
    for key in ("terms", "equation"):
        assert "x2sleep" in next(steps[key].find("dl", "legend")).text
    assert "equation for sleep" in steps["normal"].text
    assert "check of the equation for sleep" in steps["solution"].text


def test_the_slopes_reason_is_that_of_its_route():
    assert "ratio of the two standard deviations" in steps_of(HOURS, Route.CORRELATION)["slope"].text
    assert "move together" in steps_of(HOURS, Route.DEVIATIONS)["slope"].text


def test_columns_called_x_and_y_are_not_named_twice():
    assert next(steps_of(HOURS)["model"].find("dl", "legend")).text.startswith("ythe responsexthe predictor")
