"""The vectorised arithmetic beside Python's own fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.by_hand.decimals import BLOCK_ROWS
from analyses.by_hand.residuals import exact_residuals
from tests.by_hand.helpers import decimals, sums_of

RANDOM = np.random.default_rng(7)
any_double = st.floats(allow_nan=False, allow_infinity=False)
number = st.one_of(
    st.floats(-1e9, 1e9).filter(lambda value: not value or abs(value) > 1e-30),
    st.integers(-(10**15), 10**15).map(lambda digits: digits / 1000),
)


def typed(values):
    return [Fraction(repr(float(value))) for value in values]


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(RANDOM.integers(0, 2**63 - 2**52, 3000).view(float), id="any bits"),
        pytest.param(RANDOM.normal(size=3000), id="seventeen digits"),
        pytest.param(RANDOM.normal(size=3000).astype("f4").astype(float), id="widened singles, which tie"),
        pytest.param(-RANDOM.uniform(1e15, 1e19, 3000), id="whole numbers past 2^53"),
        pytest.param(2.0 ** np.arange(-1074, 1024), id="powers of two"),
        pytest.param([float(f"1e{power}") for power in range(-323, 309)], id="powers of ten"),
        pytest.param([*[1.5] * BLOCK_ROWS, 2, 0.125, 3, 1e-7, 4], id="more places after the sample"),
        pytest.param([0, -0.0, 1e-30], id="zeros"),
    ],
)
def test_a_column_is_its_shortest_decimals(values):
    column = decimals(values)
    assert [column[i] for i in range(len(column))] == typed(values)


@settings(derandomize=True, deadline=None)
@given(st.lists(any_double, min_size=1, max_size=6))
def test_any_doubles_are_their_shortest_decimals(values):
    column = decimals(values)
    assert [column[i] for i in range(len(column))] == typed(values)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(number, number, number), min_size=1, max_size=8), st.integers(1, 4), st.booleans())
def test_sums_of_weighted_powers_are_exact(rows, degree, weighted):
    x, y, w = zip(*rows, strict=True)
    sums = sums_of([x], y, w if weighted else None, degree=degree)
    exact = list(zip(typed(x), typed(y), typed(w) if weighted else [1] * len(w), strict=True))
    powers = range(1, degree + 1)

    def total(of_x, of_y):
        return sum(w * x**of_x * y**of_y for x, y, w in exact)

    assert sums.exact
    assert (sums.total_weight, sums.y, sums.yy) == (total(0, 0), total(0, 1), total(0, 2))
    assert sums.x == tuple(total(k, 0) for k in powers)
    assert sums.xy == tuple(total(k, 1) for k in powers)
    assert sums.xx == tuple(tuple(total(j + k, 0) for k in powers) for j in powers)
    assert [(row.x[-1], row.y, row.weight) for row in sums.rows] == [(x**degree, y, w) for x, y, w in exact]


def test_the_largest_limbs_in_every_row_of_many_blocks_do_not_round():
    n, value = 3 * BLOCK_ROWS + 5, 499_499_999_499_999
    sums = sums_of([[value] * n], [-value] * n, [value] * n, degree=2)
    assert (sums.xx[1][1], sums.xy[0]) == (n * value**5, -n * value**3)
    assert [row.number for row in sums.rows] == [*range(1, 9), *range(n - 3, n + 1)]


def test_a_line_is_exact_across_the_whole_range_of_doubles():
    x, y = [1e-308, 3.3, -1.7e308], [5e-324, 1e300, 0.1]
    sums = sums_of([x], y)
    assert sums.exact
    assert sums.xy[0] == sum(a * b for a, b in zip(typed(x), typed(y), strict=True))


def test_a_high_degree_rounds_values_far_below_the_largest_and_says_so():
    sums = sums_of([[1e-300, 1.23456789e-42, 2, 3]], [1, 2, 3, 4], degree=10)
    assert not sums.exact
    assert 0 < abs(sums.x[0] - 5 - Fraction("1.23456789e-42")) < Fraction("1e-45")


def test_residuals_are_rounded_once():
    x, y = decimals([0.1, 0.2, 1e-25]), decimals([0.31, 0.64, 0])
    fitted, residuals = exact_residuals([x], y, [Fraction(3), Fraction(1)], terms=[(0,), (0, 0)])
    assert fitted.tolist() == [0.31, 0.64, 3e-25]
    assert residuals.tolist() == [0, 0, -3e-25]
