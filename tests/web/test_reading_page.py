import pytest

pytestmark = pytest.mark.django_db


def test_a_question_is_put_without_the_apis_words(client):
    page = client.post("/", {"text": "day\tsold\n03/04/2024\t1\n04/05/2024\t2\n"}, follow=True).text
    assert "could be 3 April 2024 (day first) or 4 March 2024 (month first).</p>" in page


def test_a_row_taken_for_a_total_can_be_restored(client):
    address = client.post("/", {"text": "firm,x,y\nA,1,2\nB,2,4\nC,4,7\nTotal,7,13\n"})["Location"]
    assert "3 rows by 3 columns" in client.get(f"{address}reading/").text
    address = client.post(f"{address}reading/", {"totals": "keep"})["Location"]
    assert "4 rows by 3 columns" in client.get(f"{address}reading/").text


def test_a_busy_site_says_when_to_answer_again(client, settings, monkeypatch):
    draft = client.post("/", {"text": "day\tsold\n03/04/2024\t1\n04/05/2024\t2\n"})["Location"]
    monkeypatch.setattr("analyses.services.data._BYTES_A_CELL", 1e-6)  # so that this small upload counts as heavy
    settings.SHOWFIT_HEAVY_WAIT_SECONDS = 0
    response = client.post(draft, {"date_order": "dmy"})
    assert (response.status_code, response["Retry-After"]) == (429, "30")
