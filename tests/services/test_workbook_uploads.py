import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.tables.formats.books import saved

pytestmark = pytest.mark.django_db

API = "/api/analyses/"


def workbook(stray=None):
    book = openpyxl.Workbook()
    for sheet, names in ((book.active, ["x", "y"]), (book.create_sheet("Payroll"), ["dose", "Mass (g)"])):
        for row in (names, [1, 2], [2, 4], [3, 7], [4, 8]):
            sheet.append(row)
    if stray:
        book.active[stray] = "end"
    return SimpleUploadedFile("book.xlsx", saved(book.save))


def test_a_column_on_another_sheet_is_found_there(client):
    fields = {"x": "dose", "y": "mass (g)"}
    error = client.post(API, fields | {"file": workbook()}).json()["error"]
    assert (error["code"], "one on sheet “Payroll”" in error["message"]) == ("unknown_column", True)
    answered = client.post(API, fields | dict(error["options"][0]["fields"]) | {"file": workbook()})
    assert answered.json()["terms"][1]["estimate"] == pytest.approx(2.1)
    assert "Choose from" in client.post(API, {"y": "height", "file": workbook()}).json()["error"]["message"]


def test_only_the_owner_hears_of_other_sheets(client):
    made = client.post(API, {"file": workbook()}).json()
    fields = {"from": made["id"], "x": "x", "y": "dose"}
    assert "Payroll" in client.post(API, fields, headers={"Authorization": f"Bearer {made['edit_token']}"}).text
    refused = Client().post(API, fields)
    assert (refused.status_code, "Payroll" in refused.text) == (422, False)


def test_a_small_workbook_that_unfolds_large_needs_a_heavy_turn_and_gives_it_back(client, settings):
    settings.SHOWFIT_HEAVY_JOBS, settings.SHOWFIT_HEAVY_WAIT_SECONDS = 1, 1
    assert [client.post(API, {"file": workbook("Z10000")}).status_code for _ in range(2)] == [201, 201]
    settings.SHOWFIT_HEAVY_WAIT_SECONDS = 0
    assert [client.post(API, {"file": workbook(stray)}).status_code for stray in ("Z10000", None)] == [429, 201]
