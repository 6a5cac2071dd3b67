from fractions import Fraction

import pytest

from analyses.text.digits import aligned, estimate_figure, figure, p_statement, p_value, share


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(25, 13), "1.923"),
        (0.0, "0"),
        (-0.0, "0"),
        (-3.0, "−3"),
        (49713.2, "49,713"),
        (9999.96, "10,000"),
        (2.0005, "2.001"),
        (0.000012346, "0.00001235"),
        (-1.4e-9, "−1.4 × 10⁻⁹"),
        (1e20, "1 × 10²⁰"),
        (None, "—"),
    ],
)
def test_a_figure_has_four_significant_digits(value, text):
    assert figure(value) == text


def test_p_is_never_zero():
    assert (p_value(0.0), p_value(2e-12), p_statement(2e-12)) == ("< 10⁻³⁰⁰", "2 × 10⁻¹²", "p < 0.0001")


def test_only_a_perfect_fit_reads_as_one():
    assert (share(0.9999962), share(1.0)) == ("0.999996", "1")


def test_a_column_lines_up_unless_its_figures_need_exponents():
    assert aligned([1.5, -20.0, 0.125, None]) == ["1.500", "−20.000", "0.125", "—"]
    assert aligned([78.2307, -0.0001, 2.125], most_places=2) == ["78.23", "0.00", "2.13"]
    assert aligned([1e-9, 2.5e-9]) == ["1 × 10⁻⁹", "2.5 × 10⁻⁹"]


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (1_885_322_562.0, 4, "1.885 × 10⁹"),
        (-12_345_678.0, 4, "−1.235 × 10⁷"),
        (1_234_567.0, 4, "1,234,567"),
        (1_885_322_562.0, 10, "1,885,322,562"),
    ],
)
def test_a_large_estimate_has_only_the_digits_asked_for(value, digits, text):
    assert estimate_figure(value, digits) == text
