from dataclasses import replace
from fractions import Fraction

import pytest

from analyses.by_hand.elimination import Collinear
from analyses.by_hand.exact import Sums
from analyses.by_hand.solution import solve


def sums_of(x, y):
    x, y = ([Fraction(value) for value in column] for column in (x, y))
    xx, xy, yy = (sum(a * b for a, b in zip(*pair, strict=True)) for pair in ((x, x), (x, y), (y, y)))
    return Sums(len(x), True, False, Fraction(len(x)), (sum(x),), sum(y), ((xx,),), (xy,), yy, ())


@pytest.mark.parametrize(
    ("x", "y"),
    [([2, 3, 5, 7, 8], [90, 85, 95, 80, 70]), ([1, 3], [2, 8]), ([1, 2, 4], [5, 5, 5]), ([1, 2, 3], [3, 6, 9])],
)
def test_the_textbook_formulas_and_the_normal_equations_give_the_same_solution(x, y):
    sums = sums_of(x, y)
    assert solve(sums) == solve(replace(sums, weighted=True))


def test_squares_beyond_the_range_of_a_double_still_give_their_roots():
    solution = solve(sums_of([1, 2, 3, 4, 5], [f"{value}e200" for value in (2, 3, 5, 4, 6)]))
    assert solution.r == 0.9
    assert solution.std_errors[1] == pytest.approx(0.2516611478e200, rel=1e-9)


def test_a_perfect_line_has_errors_of_zero_and_no_tests():
    solution = solve(sums_of(["0.1", "0.2", "0.3"], ["0.3", "0.6", "0.9"]))
    assert (solution.coefficients, solution.std_errors) == ((0, 3), (0, 0))
    assert (solution.t, solution.f) == ((None, None), None)


def test_a_constant_x_is_collinear_with_the_intercept():
    with pytest.raises(Collinear):
        solve(sums_of([2, 2, 2], [1, 2, 3]))
