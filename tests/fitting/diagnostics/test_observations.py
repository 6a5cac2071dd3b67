import numpy as np
import pytest
from scipy.stats import norm, rankdata

from tests.fitting.diagnostics.data import fit_of

N = 30_000


def cloud(n=N):
    random = np.random.default_rng(0)
    x = random.uniform(0, 100, n).round(3)
    return x, (2 * x + random.normal(0, 5, n)).round(3)


def drawn_rows(observations):
    return {observations.rows[position] for position in observations.extreme}


def occupied(density):
    return np.count_nonzero(density.counts)


def test_a_thousand_rows_are_all_kept_and_need_no_grid():
    x, y = cloud(1000)
    observations = fit_of({"x": x, "y": y}).observations
    assert observations.rows == tuple(range(1, 1001))
    assert (observations.scatter_density, observations.extreme) == (None, ())


@pytest.mark.parametrize("n", [1001, N])
def test_more_rows_are_bounded_in_order_and_all_counted(n):
    x, y = cloud(n)
    observations = fit_of({"x": x, "y": y}).observations
    rows = np.array(observations.rows)
    assert 800 < len(rows) <= 1000 and len(observations.extreme) <= 300
    assert (np.diff(rows) > 0).all()
    assert observations.y == tuple(y[rows - 1])
    grid = observations.scatter_density
    expected = np.histogram2d(y, x, bins=np.shape(grid.counts), range=[grid.y_range, grid.x_range])[0]
    assert np.abs(grid.counts - expected).sum() <= n / 1000  # a value on an edge may fall either way
    assert np.sum(grid.counts) == np.sum(observations.residual_density.counts) == n


def test_normal_quantiles_come_from_the_rank_among_all_rows():
    x, y = cloud()
    observations = fit_of({"x": x, "y": y}).observations
    ranks = rankdata(y - np.polyval(np.polyfit(x, y, 1), x))[np.array(observations.rows) - 1]
    assert observations.normal_quantiles == pytest.approx(norm.ppf((ranks - 0.5) / N), abs=2e-3)


def test_the_largest_residuals_on_both_sides_are_drawn():
    x, y = cloud()
    order = np.argsort(y - np.polyval(np.polyfit(x, y, 1), x)) + 1
    assert {*order[:20], *order[-20:]} <= drawn_rows(fit_of({"x": x, "y": y}).observations)


def test_a_wild_point_is_drawn_and_leaves_the_grid_to_the_rest():
    x, y = cloud()
    clean = fit_of({"x": x, "y": y}).observations
    x[7], y[8], y[9] = 1e9, -1e9, 900
    observations = fit_of({"x": x, "y": y}).observations
    assert {8, 9, 10} <= drawn_rows(observations)
    assert occupied(observations.scatter_density) > 0.9 * occupied(clean.scatter_density)


def test_a_crowd_of_missing_value_codes_does_not_hide_a_lesser_outlier():
    x, y = cloud()
    y[:400], y[500] = -99999, 900
    observations = fit_of({"x": x, "y": y}).observations
    assert 501 in drawn_rows(observations) and min(drawn_rows(observations)) <= 400
    assert len(observations.extreme) <= 300


def test_a_lone_row_between_two_clusters_is_drawn_though_it_lies_on_the_line():
    x, y = cloud()
    x[::2] += 1000
    y[::2] += 2000
    x[11], y[11] = 550, 1100
    assert 12 in drawn_rows(fit_of({"x": x, "y": y}).observations)


def test_the_sample_does_not_lock_on_to_a_cycle_in_the_rows():
    x = np.resize(np.arange(6.0), N)
    fit = fit_of({"x": x, "y": x**2 + cloud()[1] / 100})
    assert set(fit.observations.x[0]) == set(range(6))
    assert fit.checks[0].verdict == "problem"


def test_a_large_perfect_fit_has_grids_but_no_standardized_residuals():
    observations = fit_of({"x": range(2000), "y": [5] * 2000}).observations
    assert set(observations.standardized) == set(observations.normal_quantiles) == {None}
    assert np.sum(observations.residual_density.counts) == 2000
