"""The calculator for summary statistics. No test here may use the database, since the page stores nothing."""

import html
import re

import pytest

from tests.report.printed import chains_of, check_everything, steps_in, summary_of

RAW = "n=5&sum_x=25&sum_y=420&sum_xy=2150&sum_x2=151&sum_y2=35650"
CENTRED = "n=5&mean_x=5&mean_y=84&sxy=50&sxx=26&syy=370"


def text_of(client, query, status=200):
    response = client.get(f"/sums/?{query}")
    assert response.status_code == status
    return response.content.decode()


@pytest.mark.parametrize("query", [RAW, CENTRED])
def test_the_sums_give_the_classroom_values(client, query):
    page = text_of(client, f"{query}&at=6")
    steps = steps_in(page)
    assert summary_of(steps["equation"]) == "yˆ≈74.38+1.923x"
    assert summary_of(steps["p"]) == "p≈0.3803"
    assert summary_of(steps["adjusted"]).endswith("≈0.01317")
    assert summary_of(steps["new_interval"]) == "lower≈52.09upper≈119.8"
    assert check_everything(page) > 25
    assert "With more figures" not in page
    assert "need the raw data" in page


def test_means_deviations_and_r_give_the_line_without_n(client):
    page = text_of(client, "mean_x=70&mean_y=162&sd_x=3&sd_y=30&r=0,47&at=73&notation=a_bx")
    steps = steps_in(page)
    assert chains_of(steps["slope"]) == ["b=rsysx=0.47×303=4.7"]
    assert summary_of(steps["equation"]) == "yˆ=−167+4.7x"
    assert summary_of(steps["prediction"]) == "x0=73yˆ0=176.1"
    assert summary_of(steps["r_squared"]) == "R2=0.2209"
    assert "p" not in steps
    assert re.search(r"Add the number of rows to get [^.]*the test of the slope", page)


@pytest.mark.parametrize("mean", ["12.5/10", "12,5 / 10", "−2.5/-2", "5/4"])
def test_a_figure_may_be_any_number_over_another(client, mean):
    steps = steps_in(text_of(client, f"mean_x={mean}&mean_y=10&sxy=8&sxx=2"))
    assert summary_of(steps["equation"]) == "yˆ=5+4x"


def test_a_tab_carries_the_figures_and_keeps_those_of_the_others(client):
    assert 'href="?route=sums&amp;n=7&amp;sxx=26"' in text_of(client, "route=deviations&n=7&sxx=26")
    assert '<input type="hidden" name="sxx" value="26">' in text_of(client, "route=sums&n=7&sxx=26")


def test_n_and_r_alone_give_the_test(client):
    steps = steps_in(text_of(client, "n=5&r=0.9"))
    assert summary_of(steps["p"]) == "p≈0.03739"
    assert "slope" not in steps


def test_without_the_squares_of_y_it_says_what_they_would_add(client):
    page = text_of(client, RAW.removesuffix("&sum_y2=35650"))
    assert "intercept" in steps_in(page)
    assert re.search(r"Add the sum of the squares of y to get the correlation, ", page)


def test_long_sums_keep_every_digit(client):
    x, y = [1_700_000_000_000 + 1000 * row for row in range(4)], [1, 3, 2, 5]
    products = sum(a * b for a, b in zip(x, y, strict=True))
    page = text_of(client, f"n=4&sum_x={sum(x)}&sum_y=11&sum_xy={products}&sum_x2={sum(a * a for a in x)}")
    assert summary_of(steps_in(page)["slope"]) == "β1=0.0011"
    assert check_everything(page)


@pytest.mark.parametrize("figures", [RAW, CENTRED, "n=5&mean_x=5&mean_y=84&sd_x=2.55&sd_y=9.618&r=-1"])
def test_any_choice_of_the_figures_gives_true_steps(client, figures):
    pairs = figures.split("&")
    choices = ([pair for j, pair in enumerate(pairs) if bits >> j & 1] for bits in range(1, 64, 3))
    lines_checked = sum(check_everything(text_of(client, "&".join([*choice, "at=6"]))) for choice in choices)
    assert lines_checked > 0


@pytest.mark.parametrize(
    ("query", "field", "reason"),
    [
        ("sxx=-26&sxy=50", "sxx", "cannot be negative"),
        ("sxx=0&sxy=0", "sxx", "every x is the same"),
        ("sxx=26&sxy=500&syy=370", "sxy", "correlation of 5.09"),
        ("sxx=26&sxy=5&syy=0", "sxy", "Sxy must be 0"),
        ("n=5&sum_x=25&sum_x2=100", "sum_x2", "which is 125"),
        ("n=5&sum_y=420&sum_y2=100", "sum_y2", "which is 35,280"),
        ("r=1.2", "r", "from −1 to 1"),
        ("n=2&r=0.5", "r", "Two points"),
        ("sd_x=-1", "sd_x", "cannot be negative"),
        ("sd_y=0&r=0.5", "sd_y", "never varies"),
        ("n=4.5", "n", "whole number"),
        ("n=1", "n", "whole number"),
        ("sum_x=<b>ten", "sum_x", "needs a number"),
        ("sum_x=1/0", "sum_x", "divides by zero"),
        ("sum_x=1/2/3", "sum_x", "needs a number"),
        ("sum_x=1e999999", "sum_x", "needs a number"),
        ("sum_x=1,250", "sum_x", "could be 1.25 or 1250"),
        ("sum_x=1,234,567,890,123,456,789", "sum_x", "only its digits"),
        (f"sum_x={'9' * 99}", "sum_x", "too long"),
    ],
)
def test_impossible_figures_are_refused_beside_their_field(client, query, field, reason):
    page = text_of(client, query, 422)
    assert reason in html.unescape(re.search(rf'id="error-{field}"[^>]*>([^<]*)', page)[1])
    assert f'value="{html.escape(dict(pair.split("=") for pair in query.split("&"))[field])}"' in page
    assert not steps_in(page)


def test_figures_that_give_nothing_yet_ask_only_for_what_the_line_needs(client):
    assert re.findall(r"<p>Add (.*?)</p>", text_of(client, "n=5&sum_x=25&sum_y=420&sum_xy=2150")) == [
        "the sum of the squares of x to get the slope and the intercept."
    ]
