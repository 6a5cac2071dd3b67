import html
import json
import re

import pytest
from django.test import Client

from analyses.models import Analysis, Source
from tests.web.site import CLASS_LIST, HOURS, create, made, upload

pytestmark = pytest.mark.django_db
MANY = "x,y\n" + "".join(f"{at},{at * at % 17}\n" for at in range(101))


def scene_in(response):
    return json.loads(html.unescape(re.search(r'data-scene="(.*?)"', response.text)[1]))


def test_a_viewer_gets_the_rows_that_were_fitted_and_nothing_else(client):
    url = upload(client, CLASS_LIST, x="hours", y="score", exclude="1")
    response = Client().get(f"{url}live/")
    assert scene_in(response)["points"] == [[3, 85], [5, 95], [7, 80], [8, 90]]
    assert not re.search("Zebedee|90210|expelled", response.text)


def test_points_are_on_the_fitted_scale(client):
    url = upload(client, "dose,effect\n1,2\n10,5\n100,7\n", x="dose", y="effect", x_transform="log10")
    scene = scene_in(client.get(f"{url}live/"))
    assert scene["points"] == [[0, 2], [1, 5], [2, 7]]
    assert scene["names"][0].startswith("log")


@pytest.mark.parametrize(
    "fields",
    [
        {"text": HOURS, "degree": 2},
        {"text": HOURS, "weights": "1/x"},
        {"text": HOURS, "intercept": "false"},
        {"text": HOURS, "curve": "power"},
        {"text": "x,y,g\n1,2,a\n2,3,a\n3,5,a\n1,4,b\n2,4,b\n3,7,b\n", "by": "g"},
        {"text": "x,y\n1,1e60\n2,3e60\n3,2e60\n"},
        {"text": HOURS, "uncertainty": "score=2"},
        {"text": HOURS, "uncertainty": ["score=2", "hours=0.1"]},
        {"text": MANY},
    ],
)
def test_other_models_offer_no_live_view_and_refuse_it(client, fields):
    url = f"/a/{create(client, **fields)['id']}/"
    assert not re.search("/live/|data-picture", client.get(url).text)
    response = client.get(f"{url}live/")
    assert response.status_code == 422
    assert "needs a straight line" in response.text


def test_the_first_answer_has_nothing_of_it(client):
    url = upload(client)
    assert not re.search("live|data-scene", client.get(url, headers={"Showfit-Part": "answer"}).text)
    assert f"{url}live/" in client.get(url, headers={"Showfit-Part": "rest"}).text


@pytest.mark.parametrize(
    ("grid", "equation"),
    [
        ("x\ty\n2\t70\n3\t85\n5\t95\n7\t80\n8\t90", "y = 74.38 + 1.923x"),
        ("y\tx\n70\t2\n85\t3\n95\t5\n80\t7\n90\t8", "y = 74.38 + 1.923x"),
        ("hours\tscore\n2\t70\n3\t85\n5\t95\n7\t80\n8\t90\n9\t", "score = 74.38 + 1.923 × hours"),
        ("x\ty\n1\t2,5\n2\t4,5\n4\t8,5", "y = 0.5 + 2x"),
        ("x\t<b>\n1\t-1.5\n2\t-3.5\n4\t-7.5", "<b> = 0.5 − 2x"),
    ],
)
def test_the_typed_chart_has_the_line_of_the_real_fit_and_stores_nothing(client, grid, equation):
    response = client.post("/typed-chart/", {"grid": grid})
    assert f"<figcaption>{html.escape(equation)}</figcaption>" in response.text
    assert "<svg" in response.text
    assert "<b>" not in response.text
    assert not Source.objects.exists()
    assert not response.cookies
    made(client.post("/", {"grid": grid}))
    assert Analysis.objects.get().equation == equation


@pytest.mark.parametrize("cell", ["1,250", "2,5,0", "5%", "3 kg", "2024-01-05", "n/a", "2 ± 1", "-", "٣", "1e999"])
def test_the_typed_chart_draws_nothing_unless_every_cell_is_a_plain_number(client, cell):
    assert client.post("/typed-chart/", {"grid": f"x\ty\n1\t2\n2\t{cell}\n3\t7\n5\t8"}).status_code == 204


@pytest.mark.parametrize("grid", ["", "x\ty", "x\ty\n1\t2", "x\ty\n1\t2\n1\t3\n1\t5", "x,y\n1,2\n2,3\n3,5"])
def test_the_typed_chart_draws_nothing_where_there_is_no_line_or_no_grid(client, grid):
    assert client.post("/typed-chart/", {"grid": grid}).status_code == 204


def test_the_typed_chart_draws_nothing_if_a_filled_row_would_be_left_out(client):
    assert client.post("/typed-chart/", {"grid": "x\ty\n1\t2,5\n2\t4.5\n4\t8,5\n5\t9,1"}).status_code == 204


def test_checking_your_work_and_editing_have_no_typed_chart(client):
    assert "typed-chart" in client.get("/").text
    for address in ("/?next=work", "/?next=calibration", f"{upload(client)}edit-data/"):
        assert "typed-chart" not in client.get(address).text
