from dataclasses import replace

import pytest

from analyses.by_hand.elimination import Collinear
from analyses.by_hand.solution import solve
from tests.by_hand.helpers import line_sums


@pytest.mark.parametrize(
    ("x", "y"),
    [([2, 3, 5, 7, 8], [90, 85, 95, 80, 70]), ([1, 3], [2, 8]), ([1, 2, 4], [5, 5, 5]), ([1, 2, 3], [3, 6, 9])],
)
def test_the_textbook_formulas_and_the_normal_equations_give_the_same_solution(x, y):
    sums = line_sums(x, y)
    assert solve(sums) == solve(replace(sums, weighted=True))


def test_squares_beyond_the_range_of_a_double_still_give_their_roots():
    solution = solve(line_sums([1, 2, 3, 4, 5], [f"{value}e200" for value in (2, 3, 5, 4, 6)]))
    assert solution.r == 0.9
    assert solution.std_errors[1] == pytest.approx(0.2516611478e200, rel=1e-9)


def test_a_perfect_line_has_errors_of_zero_and_no_tests():
    solution = solve(line_sums(["0.1", "0.2", "0.3"], ["0.3", "0.6", "0.9"]))
    assert (solution.coefficients, solution.std_errors) == ((0, 3), (0, 0))
    assert (solution.t, solution.f) == ((None, None), None)


def test_a_constant_x_is_collinear_with_the_intercept():
    with pytest.raises(Collinear):
        solve(line_sums([2, 2, 2], [1, 2, 3]))
