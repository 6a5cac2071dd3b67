import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from analyses.models import Analysis, Dataset, Original, Source, StoredColumn
from tests.web.site import HOURS, as_file, bearer, create, made, refit, upload, words_of

pytestmark = pytest.mark.django_db


def owns(client, url):
    return client.get(f"{url}delete/").status_code == 200


def test_ownership_outlasts_a_school_year_and_scripts_cannot_read_it(client):
    upload(client)
    cookie = client.cookies["showfit_owner"]
    assert cookie["max-age"] > 366 * 24 * 3600 and cookie["httponly"]


def test_my_analyses_lists_only_mine_by_dataset_and_is_searchable(client):
    refit(client, upload(client, name="spring.csv"), title="Second try")
    upload(client, name="autumn.csv")
    upload(Client(), name="theirs.csv")
    assert re.findall(r"\w+\.csv", words_of(client.get("/mine/"))) == ["autumn.csv", "spring.csv"]
    assert re.findall(r"\w+\.csv", words_of(client.get("/mine/?q=second"))) == ["spring.csv"]


def test_my_analyses_takes_a_fixed_number_of_queries(client, django_assert_max_num_queries):
    for _ in range(5):
        upload(client)
    with django_assert_max_num_queries(5):  # Two of them list homework.
        client.get("/mine/")


def test_a_title_is_text_and_is_kept_through_a_refit(client):
    url = upload(client)
    client.post(f"{url}rename/", {"title": "<b>Mock</b>\0 exam"})
    page = client.get(refit(client, url, exclude=1)).content.decode()
    assert "&lt;b&gt;Mock&lt;/b&gt; exam" in page and "<b>Mock" not in page


def test_the_data_goes_with_the_last_analysis_that_uses_it(client):
    first = upload(client)
    second = refit(client, first, exclude=1)
    client.post(f"{first}delete/")
    assert "was deleted" in words_of(client.get(first))
    assert client.get(f"{second}data.csv").status_code == 200
    client.post(f"{second}delete/")
    assert not any(model.objects.exists() for model in (Source, Original, Dataset, StoredColumn, Analysis))


def test_all_analyses_of_a_dataset_can_go_at_once(client):
    first, other = upload(client), upload(client, name="other.csv")
    client.post(f"{refit(client, first, exclude=1)}delete/", {"all": "1"})
    assert [analysis.get_absolute_url() for analysis in Analysis.objects.all()] == [other]


def test_an_edit_link_carries_ownership_to_another_browser(client):
    url, laptop = upload(client), Client()
    link = re.search(r"http://testserver(\S+/own/\w+/)", client.post(f"{url}edit-link/").content.decode())[1]
    assert laptop.get(f"{url}own/wrong/").status_code == 404 and not owns(laptop, url)
    assert laptop.get(link)["Location"] == url
    assert owns(laptop, url) and owns(client, url)


def test_the_apis_token_is_an_edit_link(client):
    answer = create(client, text=HOURS)
    client.get(answer["edit_url"])
    assert owns(client, answer["url"])


def test_a_forgotten_browser_owns_nothing_even_with_its_old_cookie(client):
    url, thief = upload(client), Client()
    thief.cookies["showfit_owner"] = client.cookies["showfit_owner"].value
    client.post("/mine/forget/")
    assert not owns(client, url) and not owns(thief, url)
    assert client.get(url).status_code == 200


def test_an_unfinished_upload_is_private_and_short_lived(client):
    draft = client.post("/", {"file": as_file("x,y\n1,2\n")})["Location"]
    assert (client.get(draft).status_code, Client().get(draft).status_code) == (200, 404)
    Source.objects.update(created_at=timezone.now() - timedelta(days=2))
    client.post("/", {"file": as_file("x,y\n1,2\n")})
    assert client.get(draft).status_code == 404


def second_device(client, url):
    laptop = Client()
    laptop.get(re.search(r"http://testserver(\S+/own/\w+/)", client.post(f"{url}edit-link/").text)[1])
    return laptop


def test_deleting_all_takes_a_forgotten_browsers_analyses_too(client):
    url = refit(client, upload(client), exclude=1)
    laptop = second_device(client, url)
    client.post("/mine/forget/")
    assert Original.objects.exists()
    assert "Deleted, with its data." in words_of(laptop.post(f"{url}delete/", {"all": "1"}, follow=True))
    assert not Source.objects.exists()


def test_deleting_all_spares_another_browsers_analyses_and_says_so(client):
    first = upload(client)
    url = refit(client, first, exclude=1)
    page = second_device(client, url).post(f"{url}delete/", {"all": "1"}, follow=True)
    assert "Another analysis still uses its data." in words_of(page)
    assert owns(client, first) and Original.objects.exists()


def test_the_owner_can_delete_withdrawn_data_through_the_api(client):
    answer = create(client, text=HOURS)
    Source.objects.update(withdrawn=True)
    assert client.delete(f"/api/analyses/{answer['id']}/", headers=bearer(answer)).status_code == 204
    assert not Source.objects.exists()


def test_saved_batches_count_as_stored_until_they_are_deleted(client):
    url = upload(client)
    before = Source.objects.get().stored_bytes
    batch = made(client.post(f"{url}calibration/", {"action": "save", "unknowns": f"{'w' * 50},80\n" * 20}))
    assert Source.objects.get().stored_bytes > before + 50
    client.post(f"{batch}delete/")
    assert Source.objects.get().stored_bytes == before
