"""A class list with names in it must be safe to share."""

import re

import pytest
from django.test import Client

from analyses.models import Analysis, Dataset, Original, Result, StoredColumn
from tests.web.site import CLASS_LIST, refit, upload, words_of

pytestmark = pytest.mark.django_db
PRIVATE = re.compile("Zebedee|Winifred|pupil|postcode|90210|expelled|Oakfield|register", re.IGNORECASE)
PAGES = [
    "",
    "?practice=1",
    "options/",
    "options/?where=pupil",
    "options/?where=score",
    "work/",
    "calibration/",
    "charts/scatter.json",
    "charts/order.json",
    "data.csv",
    "left-out.csv",
    "regression.py",
    "regression.R",
]
OWNERS_PAGES = ["reading/", "edit-data/", "delete/", "erase/", "edit-link/"]


@pytest.fixture
def url(client):
    return upload(client, CLASS_LIST, "register.csv")


def test_the_owner_gets_the_other_columns_the_files_name_and_the_stray_word(client, url):
    words = words_of(client.get(url))
    assert all(private in words for private in ("postcode", "register.csv", "4 (“expelled”)"))
    assert "Oakfield" in words_of(client.get(f"{url}reading/"))


@pytest.mark.parametrize("page", PAGES)
def test_a_viewer_gets_nothing_private(url, page):
    response = Client().get(url + page)
    assert response.status_code == 200
    assert not PRIVATE.search(f"{response.headers} {response.getvalue().decode()}")


def test_a_viewer_is_told_which_row_was_left_out(url):
    assert re.search(r"1 row was left out because .*: row 4\.", words_of(Client().get(url)))


def test_the_api_and_the_owners_preview_give_nothing_private(client, url):
    assert not PRIVATE.search(client.get(f"/api/analyses/{url.split('/')[2]}/").content.decode())
    assert not PRIVATE.search(client.get(f"{url}?as=viewer").content.decode())


@pytest.mark.parametrize("page", [*OWNERS_PAGES, "rename/"])
def test_the_owners_pages_do_not_exist_for_a_viewer(url, page):
    assert Client().post(url + page, {"title": "mine"}).status_code in (404, 405)
    assert Client().get(url + page).status_code in (404, 405)
    assert Analysis.objects.get().title == "score against hours"


def test_a_viewers_copy_holds_nothing_private(url):
    viewer = Client()
    copy = refit(viewer, url)
    for page in ("", "reading/", "edit-data/", "options/", "left-out.csv"):
        assert not PRIVATE.search(viewer.get(copy + page).getvalue().decode())
    assert Analysis.objects.values("source").distinct().count() == 2


@pytest.mark.parametrize("fields", [{"x": "#4"}, {"weights": "#4"}, {"filter": "#3=a"}, {"header_row": "1"}])
def test_a_viewer_cannot_refit_their_way_to_other_columns(url, fields):
    response = Client().post(f"{url}refit/", fields)
    assert response.status_code == 422
    assert not PRIVATE.search(response.content.decode())


def test_settings_of_a_column_that_is_no_longer_used_are_dropped(client, url):
    coded = refit(client, url, x="postcode", missing="postcode=90210")
    answer = client.get(f"/api/analyses/{refit(client, coded, x='hours').split('/')[2]}/")
    assert not PRIVATE.search(answer.content.decode())


def test_erasing_leaves_only_the_used_columns(client, url):
    client.post(f"{url}erase/")
    assert not Original.objects.exists()
    assert sorted(StoredColumn.objects.values_list("name", flat=True)) == ["hours", "score"]
    stored = [Dataset.objects.get().outline, Result.objects.get().owner_details]
    stored += [bytes(column.content) for column in StoredColumn.objects.all()]
    assert not re.search("Zebedee|pupil|postcode|Oakfield", repr(stored))
    assert "score = 74.38" in words_of(client.get(refit(client, url))).replace("≈", "=")
