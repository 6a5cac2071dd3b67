import numpy as np
import pytest

from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import call
from analyses.model.expressions.values import series_of
from analyses.models import Analysis
from analyses.services.loading import load_fit
from tests.web.site import create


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


@pytest.mark.django_db
def test_an_interaction_of_long_powers_is_fitted_to_their_doubles(client):
    columns = np.random.default_rng(1).uniform(1, 1.1, (12, 3)).round(8)
    text = "y,a,b\n" + "\n".join(",".join(map(str, row)) for row in columns)
    x = ["(a + 0.1)^20", "(b + 0.1)^20"]
    answer = create(client, text=text, y="y", x=x, interact=":".join(x))
    a, b = (columns[:, 1:].T + 0.1) ** 20
    expected = np.linalg.lstsq(np.column_stack([a**0, a, b, a * b]), columns[:, 0])[0]
    assert [term["estimate"] for term in answer["terms"]] == pytest.approx(expected, rel=1e-8)
    assert load_fit(Analysis.objects.get()).sums.xx[-1][-1].denominator < 10**100
