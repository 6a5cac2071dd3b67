import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.marking.answers import Unreadable, read_answer


def passes(text, value, name="slope"):
    answer = read_answer(text, name, value)
    return answer.low <= value <= answer.high


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.92", 25 / 13),
        ("25/13", 25 / 13),
        ("12.5 / 6.5", 25 / 13),
        ("12,5/6,5", 25 / 13),
        ("1 12/13", 25 / 13),
        ("-1 1/2", -1.5),
        ("34/-26", -17 / 13),
        ("12½", 12.5),
        ("12,5", 12.5),
        (",5", 0.5),
        ("-.5", -0.5),
        ("+3", 3),
        ("3.", 3),
        ("−1,31", -17 / 13),
        ("– 8", -8),
        ("(-3)", -3),
        ("≈ 1.9", 25 / 13),
        ("3.33…", 10 / 3),
        ("１２．５", 12.5),
        ("1,923", 25 / 13),
        ("1,923", 1923),
        ("49,713.5", 49713.5),
        ("49.713,5", 49713.5),
        ("1.234.567", 1234567),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("49 713", 49713),
        ("49\u202f713,5", 49713.5),
        ("49'713", 49713),
        ("1.9e-3", 0.001923),
        ("1.9E+03", 1923),
        ("1.9 × 10⁻³", 0.001923),
        ("1.9x10^3", 1923),
        ("√6.5", math.sqrt(6.5)),
        ("sqrt(26)/2", math.sqrt(6.5)),
        ("49700", 49713),
        ("1000", 1004),
        ("3.57", 3.576),
        ("b = 1.92", 25 / 13),
        ("β₁ ≈ 1.92", 25 / 13),
        ("R² = 0.81", 0.81),
        ("١٫٩٢", 25 / 13),
        ("-3.57", -3.576),
        ("12.2", 12.25),
        ("12.3", 12.25),
        ("0.8999999999999999", 0.9),
        ("1e-16", 0),
    ],
)
def test_a_value_passes_however_it_is_spelt(text, value):
    assert passes(text, value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10", 12.5),
        ("50000", 49713),
        ("100", 104),
        ("49712", 49713),
        ("1.920", 25 / 13),
        ("1.93", 25 / 13),
        ("1", 25 / 13),
        ("2.9", 3),
        ("3.58", 3.571),
        ("27/14", 25 / 13),
        ("1.923", 1923),
        ("-1.92", 25 / 13),
        ("0.000", 0.002),
        ("0.03", 0.0374),
        ("-0.007", -0.0078),
        ("1.9", 1.97),
    ],
)
def test_the_digits_typed_set_the_tolerance(text, value):
    assert not passes(text, value)


@pytest.mark.parametrize("text", ["81%", "81 %", "81", "81,0%", "0.81"])
def test_r_squared_may_be_a_percentage(text):
    assert passes(text, 0.81, "r_squared")


@pytest.mark.parametrize(
    ("text", "holds", "fails"),
    [("< 0.001", 0.0004, 0.002), ("p<.05", 0.037, 0.06), ("> 0.2", 0.38, 0.1), ("0.02 < p < 0.05", 0.037, 0.01)],
)
def test_p_may_be_a_bound_read_from_a_table(text, holds, fails):
    assert passes(text, holds, "p")
    assert not passes(text, fails, "p")


@pytest.mark.parametrize(
    "text",
    ["two", "1.2.3", "1,2,3", "5 cm", "1/0", "1//2", "-", "--3", "nan", "1e999", "81%", "< 2", "±2", "√-4", "9" * 61],
)
def test_anything_else_is_unreadable(text):
    with pytest.raises(Unreadable):
        read_answer(text, "slope", 1)


@pytest.mark.parametrize("text", ["< 1", "p ≤ 1", "< 0.9", "> 0", "0 < p < 1", "0.001 < p < 0.99", "0.2 < p < 0.1"])
def test_a_bound_that_says_next_to_nothing_is_no_answer(text):
    with pytest.raises(Unreadable, match="too little"):
        read_answer(text, "p", 0.38)


def test_p_may_be_named_and_a_critical_t_may_have_both_signs():
    assert passes("p = 0.38", 0.3803, "p")
    assert passes("p <= 0.05", 0.03, "p")
    assert passes("±3.182", 3.18245, "t_critical")
    assert passes("t* = +/- 3.182", 3.18245, "t_critical")


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("0129.,-+/e%<>p ()√^x'½²", max_size=12), st.sampled_from(["slope", "p"]))
def test_any_text_is_either_a_range_or_unreadable(text, name):
    with contextlib.suppress(Unreadable):
        answer = read_answer(text, name, 1)
        assert answer.low <= answer.value <= answer.high
