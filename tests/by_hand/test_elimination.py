from fractions import Fraction

import numpy as np
import pytest

from analyses.by_hand.elimination import Collinear, solve_normal_equations
from analyses.by_hand.solution import solve
from tests.by_hand.helpers import sums_of

# Few terms are solved in fractions, and many in long decimals.
both_ways = pytest.mark.parametrize("terms", [4, 40])


def whole_numbers(terms, rows):
    return np.random.default_rng(terms).integers(-999, 999, (terms, rows)).astype(float)


def test_the_classroom_example():
    coefficients, inverse_diagonal = solve_normal_equations(sums_of([[2, 3, 5, 7, 8]], [70, 85, 95, 80, 90]))
    assert coefficients == (Fraction(967, 13), Fraction(25, 13))
    assert inverse_diagonal == (Fraction(1, 5) + Fraction(25, 26), Fraction(1, 26))


@both_ways
@pytest.mark.parametrize("intercept", [True, False])
def test_it_agrees_with_numpy(terms, intercept):
    *x, y = np.random.default_rng(1).normal(size=(terms + 1, 90))
    design = np.column_stack([np.ones(90), *x] if intercept else x)
    coefficients, inverse_diagonal = solve_normal_equations(sums_of(x, y, intercept=intercept))
    assert np.array(coefficients, float) == pytest.approx(np.linalg.lstsq(design, y)[0], rel=1e-10)
    assert np.array(inverse_diagonal, float) == pytest.approx(np.linalg.inv(design.T @ design).diagonal(), rel=1e-10)


@both_ways
def test_a_perfect_fit_has_exact_zeros_and_short_fractions(terms):
    x = whole_numbers(terms, 60)
    y = x[0] + 2 * x[2]
    x[0] *= 3
    solution = solve(sums_of(x, y))
    assert solution.coefficients == (0, Fraction(1, 3), 0, 2, *[0] * (terms - 3))
    assert solution.ss_residual == 0


@both_ways
def test_as_many_rows_as_terms_leave_exactly_nothing(terms):
    *x, y = np.random.default_rng(2).normal(size=(terms + 1, terms + 1))
    solution = solve(sums_of(x, y))
    assert (solution.ss_residual, solution.r_squared) == (0, 1)


@both_ways
def test_no_relation_explains_exactly_nothing(terms):
    x = np.tile(whole_numbers(terms, 50), 2)
    weights = np.random.default_rng(3).uniform(1, 2, 50)
    solution = solve(sums_of(x, [0.1] * 50 + [0.7] * 50, [*weights, *weights]))
    assert solution.coefficients == (Fraction("0.4"), *[0] * terms)
    assert solution.ss_regression == 0


@both_ways
def test_collinear_terms_are_named_and_no_others(terms):
    x = whole_numbers(terms, 60)
    x[-1] = (x[0] - 3 * x[2] + 7) / 10
    with pytest.raises(Collinear) as raised:
        solve_normal_equations(sums_of(x, np.arange(60)))
    assert raised.value.positions == (0, 1, 3, terms)


@both_ways
def test_one_digit_in_the_fifteenth_place_is_not_collinear(terms):
    x = whole_numbers(terms, 60)
    x[0, 0] = 500
    x[-1] = [500.000000000001, *x[0, 1:]]
    coefficients, _ = solve_normal_equations(sums_of(x, [1] + [0] * 59))
    assert coefficients == (0, -(10**12), *[0] * (terms - 2), 10**12)
