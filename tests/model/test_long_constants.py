import numpy as np
import pytest

from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import call
from analyses.model.expressions.values import series_of


@pytest.mark.parametrize(
    ("innermost", "value"),
    [(1.0000001, 1.0000001), (call("/", "x", 1.0000001), 1 / 1.0000001)],
    ids=["constant", "column"],
)
def test_a_power_of_a_power_is_rounded_before_it_grows_long(innermost, value):
    tree = call("^", call("^", call("^", innermost, 20), 20), 20)
    series = series_of(tree, {"x": Series(np.ones(2))})
    assert series.floats[0] == pytest.approx(value**8000, rel=1e-11)
    assert series.exact[0].denominator < 10**300
