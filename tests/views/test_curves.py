"""Curves on the pages, and in the scripts that they give."""

import math
import re
import shutil
import subprocess
import sys

import pytest

from tests.fitting.curves.samples import DECAY, DECAYING, DNASE, NAMED, PUROMYCIN, X, csv, twice
from tests.fitting.helpers import close
from tests.web.site import PAGES, figures, refit, upload, words_of

pytestmark = pytest.mark.django_db
TWO = csv(t=X, u=[x % 3 for x in X], y=DECAYING)
DAYS = [f"2024-03-0{day}" for day in range(1, 10, 2)]
MINUTES = [f"10:{minute:02}" for minute in range(0, 25, 5)]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        *((text, {"curve": name}) for name, (text, _) in NAMED.items()),
        (DNASE, {"curve": "logistic4", "weights": "1/x", "exclude": 3}),
        (TWO, {"equation": "a*exp(-k*t) + c_1*u", "y_transform": "sqrt"}),
        (csv(x=X, y=[2**x for x in X]), {"equation": "b^x"}),
        (csv(x=[f"2024-03-{x + 10}" for x in X], y=DECAYING), {"curve": "plateau"}),
    ],
)
def test_every_page_of_a_curve_opens(client, admin_client, text, fields):
    url = upload(client, text, y="y", **fields)
    for path in (*PAGES, "curves/", "charts/leverage/", "charts/qq/", "charts/scale_location/"):
        assert client.get(url + path).status_code in (200, 422), path
    words = words_of(client.get(url))
    assert "one more step, taken by statsmodels" in words and "The sum to make small" in words
    assert "two independent calculations" not in words and "Analysis of variance" not in words
    assert admin_client.get(f"/admin/analyses/analysis/{url.split('/')[2]}/change/", follow=True).status_code == 200


@pytest.mark.parametrize(
    ("name", "title"), [("exponential", "Exponential"), ("gaussian", "Gaussian peak"), ("logistic", "Logistic growth")]
)
def test_the_shape_that_made_the_data_comes_first(client, name, title):
    gallery = client.get(upload(client, NAMED[name][0]) + "curves/").context["gallery"]
    assert (gallery.fitting[0].title, gallery.fitting[0].badge) == (title, "Closest")


def test_groups_each_get_the_curve_that_is_chosen(client):
    untreated = csv(
        x=twice(0.02, 0.06, 0.11, 0.22, 0.56, 1.1)[:-1], y=[67, 51, 84, 86, 98, 115, 131, 124, 144, 158, 160]
    )
    parts = {"treated": PUROMYCIN, "untreated": untreated}
    rows = [f"{row},{state}" for state, text in parts.items() for row in text.split()[1:]]
    url = upload(client, "\n".join(["x,y,state", *rows]), x="x", y="y", by="state")
    card = next(card for card in client.get(url + "curves/").context["gallery"].fitting if "Menten" in card.title)
    answer = figures(client, refit(client, url, **dict(card.options[0].fields)))
    assert [group["terms"][0]["estimate"] for group in answer["groups"]] == close([212.68374, 160.28005], 1e-6)


def test_one_shape_replaces_another(client):
    def model(url):
        asked = figures(client, url)["specification"]
        return asked["curve"], asked["equation"], asked["degree"], asked["y_transform"], asked["start"]

    url = refit(client, upload(client, DECAY, degree=2, y_transform="ln", robust="true"), curve="plateau")
    assert model(url) == ("plateau", None, 1, None, [])
    assert model(refit(client, url, degree="", weights="1/x", predictors="", x="x"))[0] == "plateau"
    url = refit(client, url, equation="a*exp(-k*x)", starts="a = 90; k=0,2")
    assert model(url) == (None, "a*exp(-k*x)", 1, None, [["a", 90], ["k", 0.2]])
    assert 'value="a=90, k=0.2"' in client.get(url + "curves/").text
    assert model(refit(client, url, x="y", y="y"))[1] == "a*exp(-k*y)"
    assert model(refit(client, url, degree=1)) == (None, None, 1, None, [])


@pytest.mark.parametrize("equation", ["a*exp(-b*t)", "a*exp(-k*x)", "a*exp(-k*`t (s)`)"])
def test_an_equation_can_leave_out_a_column_s_unit(client, equation):
    text = csv(**{"t (s)": [0, 1, 2, 3], "k (1/s)": [8, 4, 2, 1]})
    answer = figures(client, upload(client, text, y="k (1/s)", equation=equation))
    assert answer["x"] == ["t (s)"]
    assert [term["estimate"] for term in answer["terms"]] == close([8, math.log(2)], 1e-9)


def test_a_viewer_s_equation_cannot_reach_an_unused_column(client):
    url = upload(client, TWO, x="t", y="y")
    copy = figures(client, refit(type(client)(), url, equation="u*exp(-k*t)"))
    assert (copy["x"], [term["name"] for term in copy["terms"]]) == (["t"], ["u", "k"])


@pytest.mark.parametrize(("command", "name"), [(sys.executable, "regression.py"), ("Rscript", "regression.R")])
def test_a_script_gives_the_figures_on_the_page(client, tmp_path, command, name):
    if not shutil.which(command):
        pytest.skip("Rscript is not on PATH")
    urls = [
        upload(client, PUROMYCIN, curve="michaelis_menten"),
        upload(client, DNASE + "0,0.011\n", curve="logistic4", weights="1/y"),
        # Parameters of vastly different sizes: growth by calendar year, and a narrow peak on a scale of metres.
        upload(client, csv(x=range(2010, 2016), y=[10.2, 13.1, 18.4, 24.9, 32.8, 45.1]), curve="exponential"),
        upload(
            client, csv(x=[f"{x}e-9" for x in range(1, 7)], y=[f"{y}e8" for y in (1, 4, 9, 8, 3, 1)]), curve="gaussian"
        ),
    ]
    (tmp_path / name).write_text("\n".join(client.get(url + name).text for url in urls))
    output = subprocess.run([command, name], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    printed = {line.split()[0]: line.split()[1:] for line in output.splitlines() if line}
    for term in (term for url in urls for term in figures(client, url)["terms"]):
        expected = [term[key] for key in ("estimate", "std_error", "ci_low", "ci_high")]
        assert list(map(float, printed[term["name"]])) == close(expected, 1e-5)


@pytest.mark.parametrize(
    ("curve", "x", "y", "said"),
    [
        ("exponential", DAYS, [3, 6, 12, 24, 48], ["doubles every 2 days.", "y at the start (2024-03-01)"]),
        ("plateau", MINUTES, [84, 52, 36, 28, 24], ["halving the gap every 5 minutes.", "the time over which"]),
        ("logistic", DAYS, [10, 25, 50, 75, 90], ["from 0 to 100, and is halfway 4 days after 2024-03-01."]),
        ("gaussian", MINUTES, [1, 8, 16, 8, 1], ["peaks 10 minutes after 10:00, at 16."]),
        ("exponential", range(0, 10, 2), [3, 6, 12, 24, 48], ["with each increase of 2 in x.", "y where x is 0"]),
    ],
)
def test_a_curve_over_dates_is_told_in_lengths_of_time(client, curve, x, y, said):
    words = words_of(client.get(upload(client, csv(x=x, y=y), x="x", y="y", curve=curve)))
    assert [each for each in said if each not in words] == []


def test_a_curve_weighted_by_its_bars_is_not_said_to_suit_even_scatter(client):
    url = upload(client, "t,V\n1,6.1 ± 0.4\n2,3.6 ± 0.2\n3,2.3 ± 0.1\n4,1.3 ± 0.1\n", curve="exponential")
    assert "This is fitted to V itself. A spreadsheet's" in words_of(client.get(url))


@pytest.mark.parametrize(("command", "name"), [(sys.executable, "regression.py"), ("Rscript", "regression.R")])
def test_a_script_finds_the_one_curve_for_columns_of_very_different_sizes(client, tmp_path, command, name):
    if not shutil.which(command):
        pytest.skip("Rscript is not on PATH")
    shapes = {
        "exponential": lambda x: 5 * 1.3**x,
        "plateau": lambda x: 10 + 50 * 0.7**x,
        "logistic": lambda x: 100 / (1 + math.exp(5 - x)),
        "gaussian": lambda x: 80 * math.exp(-((x - 5) ** 2) / 8),
        "michaelis_menten": lambda x: 9 * x / (3 + x),
    }
    urls = []
    for curve, shape in shapes.items():
        small = [f"{shape(x) * (0.98 + x * 7 % 5 / 100):.4g}" for x in range(12)]
        large = [f"{1e7 * shape(1.2 * x) * (0.98 + x * 3 % 5 / 100):.4g}" for x in range(12)]
        urls.append(upload(client, csv(x=range(12), a=small, b=large), x="x", y="a", also_y="b", curve=curve))
    (tmp_path / name).write_text("\n".join(client.get(url + name).text for url in urls))
    output = subprocess.run([command, name], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    printed = list(map(float, re.findall(r"Equal curves: f = ([^,]+)", output)))
    assert printed == close([figures(client, url)["equal_slopes"]["f"] for url in urls], 1e-6)
