"""A chart's ways of looking."""

import html
import math

import numpy as np
import pytest

pytestmark = pytest.mark.django_db

T, K = [20, 30, 40, 50, 60], [0.00586, 0.0132, 0.0327, 0.0729, 0.1445]
RATES = "T,k\n" + "".join(f"{t},{k}\n" for t, k in zip(T, K, strict=True))
INVERSE = 1 / (np.array(T) + 273.15)


@pytest.fixture
def url(client):
    return client.post("/api/analyses/", {"text": RATES, "y": "ln(k)", "x": "1/(T + 273.15)"}).json()["url"]


def drawn(client, url, **look):
    chart = client.get(f"{url}charts/scatter.json", look).json()
    return chart | chart["figure"]["layout"] | {trace["uid"]: trace for trace in chart["figure"]["data"]}


def test_a_typed_x_is_drawn_straight_and_can_be_drawn_in_original_units(client, url):
    fitted, original = drawn(client, url), drawn(client, url, axes="original")
    assert fitted["points"]["x"] == pytest.approx(INVERSE, rel=1e-5)
    assert fitted["points"]["y"] == pytest.approx(np.log(K), rel=1e-5)
    line = np.polyval(np.polyfit(INVERSE, np.log(K), 1), fitted["line"]["x"])
    assert fitted["line"]["y"] == pytest.approx(line, abs=1e-4)
    assert (original["points"]["x"], original["points"]["y"]) == (T, K)


def test_the_extended_line_meets_the_y_axis_at_the_intercept(client, url):
    chart = drawn(client, url, extend=1)
    assert chart["extension"]["x"][0] == chart["xaxis"]["range"][0] == 0
    assert chart["extension"]["y"][0] == pytest.approx(np.polyfit(INVERSE, np.log(K), 1)[1], rel=1e-5)


def test_a_log_axis_takes_its_range_in_the_datas_units_and_says_what_is_outside(client, url):
    chart = drawn(client, url, axes="log_y", y_min="0.01", y_max="1")
    assert (chart["yaxis"]["type"], chart["yaxis"]["range"]) == ("log", [-2, 0])
    assert {"0.01", "0.1", "1"} <= set(chart["yaxis"]["ticktext"])
    assert "1 point is outside" in chart["note"]


def test_a_log_axis_names_the_rows_that_it_cannot_show(client):
    url = client.post("/api/analyses/", {"text": "x,y\n0,1\n1,3\n10,4\n100,9\n", "y": "y"}).json()["url"]
    chart = drawn(client, url, axes="log_x")
    assert chart["points"]["x"] == [None, 1, 10, 100]
    assert "1 point where x is 0 or less" in chart["note"]


@pytest.mark.parametrize("ends", [("5", "1"), ("soon", ""), ("1e308", ""), ("1", "1")])
def test_a_range_that_makes_no_sense_is_named_and_not_used(client, url, ends):
    chart = drawn(client, url, x_min=ends[0], x_max=ends[1])
    assert "The range of the x axis was not used" in chart["note"]
    assert chart["xaxis"]["range"] == drawn(client, url)["xaxis"]["range"]
    assert all(map(math.isfinite, chart["xaxis"]["range"]))


def test_titles_stay_text_and_the_link_and_a_refit_keep_them(client, url):
    title = "<img src=x> %{y}"
    page = client.get(url, {"chart_title": title, "x_title": title, "show_equation": "1"})
    assert "<img src=x>" not in page.content.decode()
    assert html.escape(title) in page.content.decode()
    assert "x_title=%3Cimg" in page.context["link"]
    referer = {"Referer": page.context["link"]}
    assert "x_title=%3Cimg" in client.post(f"{url}refit/", {"exclude": "1"}, headers=referer).url
    assert "x_title" not in client.post(f"{url}refit/", {"x": "T"}, headers=referer).url
