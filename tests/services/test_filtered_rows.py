"""Rows that a filter removed reach nobody but the owner."""

import re

import pytest
from django.test import Client

from analyses.models import Dataset, StoredColumn
from analyses.services.loading import load_table, text_rows
from tests.admin.desk import new_reviewer, page_of
from tests.web.site import PAGES, bearer, create, figures, id_of, refit, upload, words_of

pytestmark = pytest.mark.django_db
# Row 3 said no, and row 6 did not answer.
SURVEY = "consent,x,y\nyes,1,2\nyes,2,4\nnever,3,987654\nyes,4,8\nyes,5,11\n,6,876543\n"
REMOVED = re.compile(r"987[, ]?654|876[, ]?543|never\b(?! get)")
VIEWERS_PAGES = [*PAGES, "options/?where=y", "options/?where=consent"]


@pytest.fixture(params=["consent=yes", "y=..100"])
def url(client, request):
    return upload(client, SURVEY, x="x", y="y", filter=request.param, exclude=3)


def leaks(client, url, pages):
    return [page for page in pages if REMOVED.search(client.get(url + page).getvalue().decode())]


def test_no_page_or_download_has_them(url):
    assert leaks(Client(), url, VIEWERS_PAGES) == []


def test_a_copy_without_the_filter_does_not_have_them_and_says_so(url):
    viewer = Client()
    copy = refit(viewer, url, filter="", exclude="")
    assert leaks(viewer, copy, [*VIEWERS_PAGES, "reading/", "edit-data/"]) == []
    answer = figures(viewer, copy)
    assert (answer["rows"]["used"], answer["terms"][1]["estimate"]) == (4, pytest.approx(2.2))
    assert "an earlier filter removed" in words_of(viewer.get(copy))


def test_a_copy_keeps_the_rows_numbers(url):
    answer = create(Client(), **{"from": id_of(url), "exclude": 5})
    assert answer["terms"][1]["estimate"] == pytest.approx(2)  # (1, 2), (2, 4) and (4, 8)


def test_the_owner_can_have_them_back(client):
    answer = create(client, text=SURVEY, x="x", y="y", filter="consent=yes")
    assert client.post("/api/analyses/", {"from": answer["id"]}, headers=bearer(answer)).json()["rows"]["used"] == 6
    assert create(client, **{"from": answer["id"]})["rows"]["used"] == 4


def test_a_reviewer_does_not_see_them(url):
    reviewer = Client()
    reviewer.force_login(new_reviewer(), "django.contrib.auth.backends.ModelBackend")
    page = reviewer.post(page_of(url), {"decision": "verify"})
    assert not REMOVED.search(page.text)
    assert "4 rows that its filters keep" in words_of(page) and "no differences" in words_of(page)


def stored_cells():
    table = load_table(Dataset.objects.get(), StoredColumn.objects.values_list("name", flat=True))
    return str(text_rows(table, 10))


def test_erasing_takes_them_too(client, url):
    client.post(f"{url}erase/")
    assert not REMOVED.search(stored_cells())
    assert figures(client, refit(Client(), url, filter=""))["rows"]["used"] == 4


def test_erasing_keeps_those_that_another_analysis_shows_but_not_for_this_ones_viewers(client, url):
    wider = refit(client, url, filter=["", "x=..5"], exclude="")
    client.post(f"{url}erase/")
    assert "987654" in client.get(f"{wider}data.csv").text and "876543" not in stored_cells()
    viewer = Client()
    assert leaks(viewer, refit(viewer, url, filter="", exclude=""), ["", "data.csv", "edit-data/"]) == []


def test_a_note_does_not_quote_one(client):
    text = "x,y\n" + "".join(f"1700000000000000{x},{y}\n" for x, y in ((123, 900), (130, 2), (140, 4), (170, 5)))
    url = upload(client, text, x="x", y="y", read_as="x=offset", filter="y=..100")
    assert "1700000000000000123" in client.get(url).text and "1700000000000000123" not in Client().get(url).text
