"""The shorthand 1/x is told from a column or a formula that is spelt the same."""

import numpy as np
import pytest

from tests.web.forms import form_of, press
from tests.web.site import figures, upload

pytestmark = pytest.mark.django_db

T, X, W, Y = np.array([[1, 2, 3, 4, 5, 6], [9, 4, 7, 1, 3, 2], [1, 5, 2, 8, 3, 9], [2, 5, 5, 9, 9, 15]], float)


def data(third_name):
    return f"t,x,{third_name},y\n" + "".join(f"{t},{x},{w},{y}\n" for t, x, w, y in zip(T, X, W, Y, strict=True))


def slope_at(client, url):
    return figures(client, url)["terms"][1]["estimate"]


def slope_with(weights):
    return pytest.approx(np.polyfit(T, Y, 1, w=np.sqrt(weights))[0], rel=1e-12)


@pytest.mark.parametrize(
    ("name", "asked", "weights"),
    [
        ("1/x", "1/x", 1 / T),
        ("1/x", "`1/x`", W),
        ("1/x", "#3", W),
        ("1/X²", "#3", W),
        ("w", "(1/x)", 1 / X),
        ("w", "(1/x^2)", 1 / X**2),
    ],
)
def test_weights_stay_what_they_were_through_the_form_and_the_api(client, name, asked, weights):
    url = upload(client, data(name), y="y", x="t", weights=asked, weights_are="weights")
    assert slope_at(client, url) == slope_with(weights)
    assert press(client, client.get(f"{url}options/"), "Fit this model").url == url
    given_back = figures(client, url)["specification"]["weights"]
    again = upload(client, data(name), y="y", x="t", weights=given_back, weights_are="weights", title="Again")
    assert slope_at(client, again) == slope_with(weights)


def test_the_menu_offers_both_the_shorthand_and_the_column(client):
    page = client.get(f"{upload(client, data('1/x'), y='y', x='t')}options/")
    assert '<option value="1/x">1/x</option>' in page.text
    assert '<option value="`1/x`">the column 1/x</option>' in page.text
    action, fields = form_of(page, "Fit this model")
    chosen = client.post(action, fields | {"weights": ["`1/x`"], "weights_are": ["weights"]})
    assert slope_at(client, chosen.url) == slope_with(W)
