"""The pages save a model of the same data once, and "My analyses" tells the rest apart."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from analyses.models import Analysis, Source
from tests.web.site import HOURS, as_file, bearer, create, made, refit, upload, words_of

pytestmark = pytest.mark.django_db
UNCLEAR_DATES = "day,level\n01/02/2024,3\n02/03/2024,5\n04/05/2024,4\n"


@pytest.mark.django_db(transaction=True)
def test_a_double_click_saves_once(client):
    client.get("/")

    def click(_):
        tab = Client()
        tab.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
        try:
            return upload(tab)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as clicks:
        assert len(set(clicks.map(click, range(4)))) == Source.objects.count() == 1


def test_the_same_file_is_a_new_upload_later_or_from_another_browser(client):
    first = upload(client)
    assert upload(Client()) != first
    Source.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert upload(client) != first


def test_other_data_with_the_same_line_is_not_a_repeat(client):
    assert upload(client, "x,y\n1,2\n2,4\n3,6\n") != upload(client, "x,y\n1,2\n2,4\n4,8\n")


def test_going_back_to_a_model_opens_its_analysis(client):
    line = upload(client)
    curve = refit(client, line, degree=2)
    client.post(f"{curve}rename/", {"title": "Bent"})
    assert (refit(client, curve, degree=1), refit(client, line, degree=2)) == (line, curve)
    assert len({line, refit(client, line, robust="true"), refit(client, line, title="Again")}) == 3


def test_going_back_to_a_reading_opens_its_analysis(client):
    first = upload(client)
    other = made(client.post(f"{first}reading/", {"decimal": "comma"}))
    assert made(client.post(f"{other}reading/", {"decimal": ""})) == first != other


def test_a_viewer_gets_one_copy_of_a_model(client):
    url, viewer = upload(client), Client()
    assert refit(viewer, url, degree=2) == refit(viewer, url, degree=2) != refit(Client(), url, degree=2)


def test_the_api_always_makes_a_new_analysis(client):
    first = create(client, text=HOURS)
    assert client.post("/api/analyses/", {"from": first["id"]}, headers=bearer(first)).json()["id"] != first["id"]
    assert create(client, text=HOURS)["id"] != first["id"]


def test_a_question_can_be_answered_twice(client):
    question, again = (made(client.post("/", {"file": as_file(UNCLEAR_DATES)})) for _ in range(2))
    first, second, other = (made(client.post(question, {"date_order": order})) for order in ("dmy", "dmy", "mdy"))
    assert question == again and first == second != other
    assert (client.get(question).status_code, Client().get(question).status_code) == (200, 404)


@pytest.mark.parametrize("stored_earlier", [False, True])
def test_my_analyses_says_how_a_datasets_analyses_differ(client, stored_earlier):
    url = upload(client, robust="true")
    refit(client, url, exclude=[1, 4])
    refit(client, url, degree=2, y_transform="ln")
    if stored_earlier:
        Analysis.objects.update(choices=None)
    page = client.get("/mine/")
    differences = re.findall(r'<div class="difference">(.*?)</div>', page.text)
    assert differences == ["degree 2; ln of y", "without rows 1 and 4", "no other options"]
    assert "3 analyses" in words_of(page)


@pytest.mark.parametrize("words", ["GRÖSSE", "grosse", "ΔΡΑΣΗ", "zolty", "-2", "10 – 2", "Ete"])
def test_the_search_ignores_case_accents_and_the_kind_of_minus(client, words):
    url = upload(client, "x,y\n1,8\n2,6\n3,4\n", "été.csv")
    client.post(f"{url}rename/", {"title": "Größe, δράση, ŻÓŁTY"})
    upload(client, HOURS)
    assert re.findall(r"<h2>(\S+\.csv)", client.get("/mine/", {"q": words}).text) == ["été.csv"]
