"""A class list with names in it must be safe to share."""

import io
import re

import pytest
from django.test import Client
from openpyxl import Workbook

from analyses.models import Analysis, Dataset, Original, Result, Source, StoredColumn
from analyses.services.access import Denied
from analyses.services.creation import analyse
from analyses.services.data import from_original
from analyses.services.loading import load_table, text_rows
from tests.web.site import CLASS_LIST, PAGES, id_of, refit, upload, words_of

pytestmark = pytest.mark.django_db
PRIVATE = re.compile("Zebedee|Winifred|pupil|postcode|90210|expelled|Oakfield|register", re.IGNORECASE)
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
    assert not PRIVATE.search(client.get(f"/api/analyses/{id_of(url)}/").content.decode())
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
    answer = client.get(f"/api/analyses/{id_of(refit(client, coded, x='hours'))}/")
    assert not PRIVATE.search(answer.content.decode())


def everything_stored():
    rows = [list(model.objects.values_list()) for model in (Original, Dataset, Result, Analysis)]
    table = load_table(Dataset.objects.get(), StoredColumn.objects.values_list("name", flat=True))
    return repr([rows, [column.info for column in table.columns], text_rows(table, 10)])


@pytest.fixture
def workbook_url(client):
    workbook, file = Workbook(), io.BytesIO()
    workbook.active.title = "Oakfield leavers"
    for line in CLASS_LIST.splitlines():
        workbook.active.append(line.split(","))
    workbook.create_sheet("Oakfield staff")
    workbook.save(file)
    return upload(client, file.getvalue(), "register.xlsx", sheet="Oakfield leavers")


def test_a_viewer_gets_no_sheets_name(workbook_url):
    viewer = Client()
    answers = [viewer.get(workbook_url + page) for page in PAGES]
    answers += [viewer.post(f"{workbook_url}refit/", {"sheet": "none"}), viewer.get(refit(viewer, workbook_url))]
    assert not PRIVATE.search(" ".join(answer.text for answer in answers))


def test_erasing_leaves_only_the_values_of_the_used_columns(client, workbook_url):
    assert "expelled" in everything_stored()
    client.post(f"{workbook_url}erase/")
    assert not Original.objects.exists() and not PRIVATE.search(everything_stored())
    assert sorted(StoredColumn.objects.values_list("name", flat=True)) == ["hours", "score"]
    words = words_of(client.get(refit(client, workbook_url)))
    assert "score = 74.38" in words.replace("≈", "=") and "1 row was left out" in words


@pytest.mark.parametrize("reference", ["postcode", "#4"])
def test_erasing_forgets_how_an_unused_column_was_read(client, reference):
    url = upload(client, CLASS_LIST, x="hours", y="score", read_as=[f"{reference}=text", "#2=number"])
    client.post(f"{url}erase/")
    assert not PRIVATE.search(everything_stored())
    assert Dataset.objects.get().outline["overrides"]["read_as"] == ["hours=number"]  # By now #2 is the score.


def test_the_erase_page_names_the_columns_that_earlier_analyses_keep(client, url):
    words = words_of(client.get(f"{refit(client, refit(client, url, x='postcode'), x='hours')}erase/"))
    assert "postcode" in words and "has 1 more" in words and "pupil" not in words


def test_a_file_read_again_is_not_saved_after_it_was_erased(client, url):
    data = from_original(Source.objects.get(), {})
    client.post(f"{url}erase/")
    with pytest.raises(Denied, match="erased"):
        analyse(data=data, fields={}, owner_digest="any")


def test_forgetting_the_last_owner_erases_what_only_owners_could_see(client, url):
    client.post("/mine/forget/")
    assert not PRIVATE.search(everything_stored())
    assert Client().get(url).status_code == 200


@pytest.mark.parametrize("page", ["", "?practice=1", "work/", "options/", "calibration/"])
def test_the_preview_lasts_through_every_link_and_form(client, url, page):
    html = client.get(f"{url}{page}{'&' if '?' in page else '?'}as=viewer").text
    addresses = re.findall(rf'(?:href|hx-get|method="post" action)="({url}[^"]*)"(?!>Back to your own view)', html)
    same_for_all = re.compile(r"data\.csv|regression\.|charts/")
    lost = {address for address in addresses if "as=viewer" not in address and not same_for_all.search(address)}
    assert addresses and lost == set()
