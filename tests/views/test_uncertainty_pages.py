import html
import re

import pytest
from django.test import Client

from tests.fitting.helpers import close
from tests.fitting.lab import BARS, PEARSON, PENDULUM, as_csv
from tests.web.site import PAGES, figures, made, refit, upload, words_of

pytestmark = pytest.mark.django_db
WITH_UNITS = as_csv(PENDULUM).replace("L,T", "L (m),T (s)")


def pressed(client, url, response, label):
    """Sends the form of a one-click option."""
    forms = re.findall(r"<form.*?</form>", response.content.decode(), re.DOTALL)
    (form,) = (each for each in forms if f">{label}" in html.unescape(each))
    fields = {}
    for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return made(client.post(f"{url}refit/", fields))


def slope(client, url):
    return figures(client, url)["terms"][-1]["estimate"]


def test_a_page_asks_once_what_a_column_of_weights_holds(client):
    url = upload(client, as_csv(BARS), x="x", y="y")
    question = client.post(f"{url}refit/", {"weights": "s"})
    assert question.status_code == 422 and "What does “s” hold?" in words_of(question)
    assert slope(client, pressed(client, url, question, "Uncertainties (σ) of y")) == close(1.958295828, 1e-9)
    weighted = pressed(client, url, question, "Weights")
    assert figures(client, refit(client, weighted, weights="s", exclude="1"))["specification"]["weights"] == "s"
    edited = made(client.post("/", {"editing": weighted.split("/")[2], "text": f"{as_csv(BARS)}6,12,1\n"}))
    assert figures(client, edited)["specification"]["weights"] == "s"


def test_the_headline_has_value_and_uncertainty_with_units_and_g_follows(client):
    url = upload(client, WITH_UNITS, x="L (m)", y="`T (s)`^2")
    url = refit(client, url, uncertainty_of=["T (s)", "L (m)"], uncertainty_size=["0,01", ""])
    words = words_of(client.get(url, {"quantity": "g (m/s²) = 4*pi^2/gradient", "extremes": "true"}))
    for expected in ("Gradient 4.035 ± 0.045 s²/m", "weighted by 1/σ²", "g = 9.78 ± 0.11 m/s²", "The steepest line"):
        assert expected in words
    assert 'value="0.01"' in client.get(f"{url}options/").content.decode()
    ordinary = pressed(client, url, client.get(url), "Show the ordinary line")
    assert "Gradient 4.044 ± 0.020 s²/m" in words_of(client.get(ordinary))
    assert pressed(client, ordinary, client.get(ordinary), "Weight the fit") == url


def test_a_quantity_needs_no_error_bars_and_a_bad_one_is_explained(client):
    url = upload(client, as_csv(PENDULUM), x="L", y="T^2")
    assert "g = 9.763 ± 0.049" in words_of(client.get(url, {"quantity": "g = 4*pi^2/slope"}))
    page = client.get(url, {"quantity": "<b>g</b> = <i>/slope"})
    assert "cannot be read" in words_of(page) and "<i>/" not in page.content.decode()


@pytest.mark.parametrize(
    ("header", "label"),
    [("x,y,sigma", "Use sigma as the uncertainty of y"), ("x,y ±0.5,s", "Use ±0.5 as the uncertainty of y")],
)
def test_the_owner_is_offered_uncertainties_that_the_table_holds(client, header, label):
    url = upload(client, as_csv(BARS).replace("x,y,s", header), x="#1", y="#2")
    assert figures(client, pressed(client, url, client.get(url), label))["model"]["chi_squared"] > 0
    assert "sigma" not in words_of(Client().get(url)) + words_of(Client().get(f"{url}options/"))


@pytest.mark.parametrize(
    "fields",
    [
        {"uncertainty": "y=sy"},
        {"uncertainty": ["x=sx", "y=sy"], "exclude": "3"},
        {"uncertainty": ["x=sx", "y=sy"], "intercept": "false", "y_transform": "ln"},
        {"uncertainty": ["x=sx", "y=sy"], "x": "x/y"},
        {"uncertainty": ["x=sx", "y=sy"], "filter": "x=..1"},
        {"uncertainty": ["x=sx", "y=1%"], "degree": "2"},
        {"uncertainty": ["x=0.1", "y=sy"], "x": ["x", "sx"]},
        {"uncertainty": "y=sy", "filter": "x=..1"},
        {"uncertainty": "x=sx"},
        {"uncertainty": "y=sy", "curve": "exponential"},
    ],
)
def test_every_page_of_a_fit_with_uncertainties_opens_or_says_why_not(client, fields):
    url = upload(client, as_csv(PEARSON), **{"x": "x", "y": "y"} | fields)
    assert (
        client.get(url, {"extremes": "true", "quantity": "1/slope", "sigma": "0.5", "axes": "fitted"}).status_code
        == 200
    )
    assert {client.get(url + path).status_code for path in PAGES} <= {200, 302, 422}
    assert figures(client, url)["cross_check"]["agrees"]


def test_the_pendulum_example_opens_at_g(client):
    """The value is SciPy's, with each true length as a further parameter."""
    page = client.get(made(client.post("/", {"example": "pendulum"})))
    assert "g = 9.779 ± 0.072 m/s²" in words_of(page)


def test_an_edit_in_the_grid_keeps_the_uncertainties(client):
    url = upload(client, "x,y\n1,2.1(1)\n2,3.9(1)\n3,6.2(2)\n4,7.7(4)\n", uncertainty="x=0.05")
    assert "2.1(1)" in client.get(f"{url}edit-data/").content.decode()
    text = "x\ty\n1\t2.1(1)\n2\t3.9(1)\n3\t6.2(2)\n4\t7.7(4)\n5\t11.5 ± 1.5\n"
    edited = figures(client, made(client.post("/", {"editing": url.split("/")[2], "grid": text})))
    expected = figures(client, upload(client, as_csv(BARS), uncertainty=["y=s", "x=0.05"]))
    assert edited["terms"] == expected["terms"]
