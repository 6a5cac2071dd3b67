"""The form of options follows from the declarations."""

import pytest

from analyses.options import model
from analyses.options.controls import Menu, TextBox, TickBox
from analyses.options.declaration import RequestOption, true_or_false, whole_number
from tests.web.forms import form_of, press
from tests.web.site import figures, upload

pytestmark = pytest.mark.django_db

ROWS = "".join(f"{i},{i % 3 + 1},{'pq'[i % 2]},{i + 3},{i * i % 17 + 1},{i + i % 5}\n" for i in range(1, 25))
DATA = "a,b,g,a/b,w,y\n" + ROWS


def form_for(client, **options):
    url = upload(client, DATA, y="y", weights_are="weights", **options)
    return url, client.get(f"{url}options/")


@pytest.mark.parametrize(
    "options",
    [
        {"x": "a", "degree": "3", "x_transform": "ln", "y_transform": "sqrt", "weights": "1/x^2", "robust": "true"},
        {"x": ["a", "b", "g"], "intercept": "false", "categorical": "b", "baseline": ["b=2", "g=q"], "weights": "w"},
        {"x": "a", "weights": "(a/b)", "by": "g"},
        {"x": "a", "weights": "a/b", "also_y": ["b", "w"]},
        {"x": "a", "curve": "power"},
    ],
)
def test_a_form_that_is_sent_untouched_asks_for_the_same_analysis(client, options):
    url, page = form_for(client, **options)
    assert press(client, page, "Fit this model").url == url


def test_unticking_clears_an_option(client):
    _, page = form_for(client, x=["a", "b"], intercept="false", robust="true", categorical="b", also_y="w")
    action, fields = form_of(page, "Fit this model")
    for name in ("intercept", "robust", "categorical", "also_y"):
        fields[name] = [value for value in fields[name] if not value]
    fitted = figures(client, client.post(action, fields).url)["specification"]
    assert (fitted["intercept"], fitted["robust"], fitted["categorical"], fitted["also_y"]) == (True, False, [], [])


@pytest.mark.parametrize(
    ("control", "attribute", "read", "sent"),
    [
        (TickBox("A new one"), "robust", true_or_false, ["true", ""]),
        (Menu("A new one", {"1": "one", "2": "two"}), "degree", whole_number, ["2"]),
        (TextBox("A new one"), "degree", whole_number, ["2"]),
    ],
)
def test_a_new_option_needs_no_template(client, monkeypatch, control, attribute, read, sent):
    url, _ = form_for(client, x="a", degree="2", robust="true")
    option = RequestOption("novel", "", read, control=control, attribute=attribute)
    monkeypatch.setattr(model, "_OF_CHOICES", (*model._OF_CHOICES, option))
    page = client.get(f"{url}options/")
    assert "A new one" in page.text
    assert form_of(page, "Fit this model")[1]["novel"] == sent
