"""A figure's name where the other rows have a number ends the data, though no arithmetic bears it out."""

import pytest

from tests.tables.helpers import read

ROWS = "t,a,b\n1,2.1,3\n2,3.9,5\n3,6.2,8\n4,7.8,9\n5,10.1,12\n"


@pytest.mark.parametrize(
    "foot", ["R²,0.998,0.97", "r,0.99,0.98", "Max,7,7", "slope,1.99,2.2\nR2,0.99,0.97\nn,5,5", "- Total -,30.1,37"]
)
def test_it_is_not_fitted_with_the_other_columns(foot):
    table = read(f"{ROWS}{foot}\n")
    assert table["b"].values.to_pylist() == [3, 5, 8, 9, 12]
    assert table.reading.notes


def test_a_total_between_dashes_is_skipped_among_the_rows():
    assert read(f"{ROWS}- Total -,30.1,37\n6,12.2,13\n")["b"].values.to_pylist() == [3, 5, 8, 9, 12, 13]
