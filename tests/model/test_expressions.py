"""The grammar, and all that follows from one tree."""

import math
from fractions import Fraction

import numpy as np
import pytest

from analyses.model.expressions.calculus import RESULT, derivative, inverse
from analyses.model.expressions.functions import NAMED_FUNCTIONS, Grip
from analyses.model.expressions.parsing import BadExpression, parse, tree_over
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import call
from analyses.model.expressions.values import exact_value, floats_of, series_of
from analyses.model.expressions.writing import spelt, typed_form
from analyses.tables import ColumnInfo, Kind
from analyses.text.notices import Refusal
from tests.fitting.helpers import close

A, B = 0.7, 1.9
VALUES = {
    "a + b*2": A + B * 2,
    "a - (b - 1)": A - (B - 1),
    "a/b/2": A / B / 2,
    "a/(b*2)": A / (B * 2),
    "-a^2": -(A**2),
    "(-a)^2": A**2,
    "2^-a": 2**-A,
    "a^b^2": A ** (B**2),
    "(a^b)^2": (A**B) ** 2,
    "1/(a+273.15)": 1 / (A + 273.15),
    "b*(1/a)": B / A,
    "4*pi²×a − 1e-3": 4 * math.pi**2 * A - 0.001,
    "ln(a) + log10(b)": math.log(A) + math.log10(B),
    "exp(-a*b)*sqrt(b)": math.exp(-A * B) * math.sqrt(B),
    "abs(a - b)": B - A,
    "sin(a)*cos(b) + tan(a)/atan(b)": math.sin(A) * math.cos(B) + math.tan(A) / math.atan(B),
    "sd(a, b, 3)": math.sqrt((A**2 + B**2 + 9 - (A + B + 3) ** 2 / 3) / 2),
    "1/mean(a, b, 3)": 3 / (A + B + 3),
}
COLUMNS = [ColumnInfo(name, Kind.NUMBER) for name in ("T", "T^2", "peak area", "a`b", "2020", "x.1")]


def tree(text):
    return parse(text, "x")


def test_the_cases_use_every_function():
    assert [name for name in NAMED_FUNCTIONS if not any(f"{name}(" in text for text in VALUES)] == []


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_both_evaluators_and_the_python_form_give_the_value(text, value):
    python = spelt(tree(text), "python", lambda name: (name, Grip.ATOM))[0]
    assert floats_of(tree(text), {"a": A, "b": B}) == pytest.approx(value, rel=1e-14)
    assert exact_value(tree(text), {"a": Fraction("0.7"), "b": Fraction("1.9")}) == pytest.approx(value, rel=1e-14)
    assert eval(python, {"np": np, "a": A, "b": B}) == pytest.approx(value, rel=1e-14)
    assert tree(typed_form(tree(text))) == tree(text)


@pytest.mark.parametrize("text", VALUES)
@pytest.mark.parametrize("name", "ab")
def test_the_derivative_is_the_slope(text, name):
    at, step = {"a": A, "b": B}, 1e-6
    low, high = (floats_of(tree(text), at | {name: at[name] + shift}) for shift in (-step, step))
    assert floats_of(derivative(tree(text), name), at) == pytest.approx((high - low) / (2 * step), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("text", ["1/(a+273.15)", "ln(2*a - 1)", "5 - 3/sqrt(a)", "-exp(a/4)", "2^log10(a)", "a^3"])
def test_the_inverse_gives_the_value_back(text):
    assert floats_of(inverse(tree(text)), {RESULT: floats_of(tree(text), {"a": A})}) == pytest.approx(A)


@pytest.mark.parametrize("text", ["a*a", "a/b", "sin(a)", "abs(a)", "2"])
def test_some_trees_have_no_inverse(text):
    assert inverse(tree(text)) is None


@pytest.mark.parametrize("values", [[0.1, 0.2, -0.3], [1e-12, 1700000000.001, math.pi]])
def test_sums_products_and_whole_powers_are_exact(values):
    series = series_of(tree("mean(a, a^3, 0.1)*(a - 0.7)/-3"), {"a": Series(np.array(values))})
    typed = [Fraction(repr(value)) for value in values]
    expected = [(a + a**3 + Fraction("0.1")) / 3 * (a - Fraction("0.7")) / -3 for a in typed]
    assert [series.exact[row] for row in range(3)] == expected
    assert series.floats.tolist() == list(map(float, expected))


def test_a_result_of_over_200_digits_is_rounded_to_doubles():
    series = series_of(tree("a^10"), {"a": Series(np.array([1e-20, math.pi]))})
    assert series.known_exactly is None and series.floats.tolist() == close([1e-200, math.pi**10])


def test_a_divisor_that_is_exactly_0_has_no_quotient():
    assert exact_value(tree("1/(a + 0.2 - 0.3)"), {"a": Fraction("0.1")}) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t^2", "T^2"),
        ("(t)^2", call("^", "T", 2)),
        ("`Peak Area`/x.1", call("/", "peak area", "x.1")),
        ("`a``b` * `2020` * 2020", call("*", call("*", "a`b", "2020"), 2020)),
        ("ln(`T^2`)", call("ln", "T^2")),
    ],
)
def test_names_are_the_table_s_and_a_column_of_that_very_name_wins(text, expected):
    assert tree_over(COLUMNS, text, "x") == expected


@pytest.mark.parametrize("text", ["no such column", "ln(nothing)"])
def test_an_unknown_column_is_named(text):
    with pytest.raises(Refusal, match="There is no column “no"):
        tree_over(COLUMNS, text, "x")


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("a +", 3, "at its end"),
        ("(a + b", 6, "closing bracket"),
        ("2 a", 2, "between two values"),
        ("a */ 2", 3, "A name, a number or a bracket"),
        ("log(a)", 0, "Write ln for the natural"),
        ("cosh(a)", 0, "The functions are ln, log10"),
        ("a - mean(a)", 4, "works across a row"),
        ("open('f')", 0, "The functions are"),
        ("a[0]", 1, "between two values"),
        ("ln(1,5)", 0, "ln takes 1 value"),
        ("1e999*a", 0, "too large"),
        ("(" * 400 + "a", 21, "20 deep"),
        ("+".join("a" * 100), 0, "120 names"),
        ("a" * 1001, 1000, "1,000 characters"),
    ],
)
def test_a_fault_is_pointed_at(text, position, words):
    with pytest.raises(BadExpression, match=words) as raised:
        tree(text)
    assert raised.value.position == position
