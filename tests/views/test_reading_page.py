import io
import re

import openpyxl
import pytest

from tests.tables.test_formats import xlsx
from tests.web.forms import form_of, press
from tests.web.site import as_file, figures, made, refit, upload, words_of

pytestmark = pytest.mark.django_db


def test_a_question_is_put_without_the_apis_words(client):
    page = client.post("/", {"text": "day\tsold\n03/04/2024\t1\n04/05/2024\t2\n"}, follow=True).text
    assert "could be 3 April 2024 (day first) or 4 March 2024 (month first).</p>" in page


def test_the_settings_are_folded_away_beside_a_question_and_open_without_one(client):
    question = client.post("/", {"text": "day\tsold\n03/04/2024\t1\n04/05/2024\t2\n"}, follow=True).text
    assert "<summary>Read it another way</summary>" in question
    address = client.post("/", {"text": "x,y\n1,2\n2,4\n4,7\n"})["Location"]
    assert "<h2>Read it another way</h2>" in client.get(f"{address}reading/").text


@pytest.mark.parametrize(("encoding", "is_offered"), [("utf-8", False), ("cp1252", True)])
def test_the_encoding_is_offered_only_where_it_could_be_wrong(client, encoding, is_offered):
    file = io.BytesIO("Durée,Température\n1,2\n2,4\n4,7\n".encode(encoding))
    page = client.get(client.post("/", {"file": file})["Location"] + "reading/").text
    assert ("Encoding" in page) == is_offered


def test_a_row_taken_for_a_total_can_be_restored(client):
    address = client.post("/", {"text": "firm,x,y\nA,1,2\nB,2,4\nC,4,7\nTotal,7,13\n"})["Location"]
    assert "3 rows by 3 columns" in client.get(f"{address}reading/").text
    address = client.post(f"{address}reading/", {"totals": "keep"})["Location"]
    assert "4 rows by 3 columns" in client.get(f"{address}reading/").text


def test_a_busy_site_says_when_to_answer_again(client, settings, monkeypatch):
    draft = client.post("/", {"text": "day\tsold\n03/04/2024\t1\n04/05/2024\t2\n"})["Location"]
    monkeypatch.setattr("analyses.services.data.cells_in", lambda size: 10**9)  # so that this upload counts as heavy
    settings.SHOWFIT_HEAVY_WAIT_SECONDS = 0
    response = client.post(draft, {"date_order": "dmy"})
    assert (response.status_code, response["Retry-After"]) == (429, "30")


TOTALLED = "firm,x,y\nA,1,2\nB,2,4\nC,4,7\nTotal,7,13\nD,5,9\nE,6,30\nTotal,11,39\n"
TWO_QUESTIONS = "day\tmass\n03/04/2024\t1,250\n04/04/2024\t2,375\n06/04/2024\t3,125\n"
SHEETS = {
    "First": [["Trial"], ["x", "y"], [1, 2], [2, 4], [3, 7], [4, 8]],
    "Second": [["dose", "mass"], [1, 3], [2, 5], [3, 9], [4, 10]],
    "Third": [["day", "sold"], ["03/04/2024", 1], ["04/05/2024", 2], ["06/05/2024", 4]],
}


def reading_of(client, url):
    return client.get(f"{url}reading/")


def test_an_unused_line_is_listed_and_put_back_with_one_click_and_left_out_rows_stay_out(client):
    url = upload(client, TOTALLED, x="x", y="y", exclude=5)
    page = reading_of(client, url)
    assert re.search(r"Line 5 : \w.*? Total,7,13 Put back", words_of(page))
    url = made(press(client, page, "Put back line 5"))
    answer = figures(client, url)
    assert (answer["rows"]["used"], answer["specification"]["exclude"]) == (5, [6])
    again = made(press(client, reading_of(client, url), "Read and fit", keep_line=""))
    assert figures(client, again)["specification"]["exclude"] == [5]


def test_another_header_row_keeps_the_model_and_its_left_out_rows(client):
    url = upload(client, "10,20\n1,2\n2,4\n3,7\n4,8\n", y="#1", x="#2", exclude=3)
    answer = figures(client, made(press(client, reading_of(client, url), "Read and fit", header_row="1")))
    assert (answer["y"], answer["specification"]["exclude"]) == ("10", [2])


def test_any_columns_type_can_be_changed_and_changed_back(client):
    url = upload(client, "x,y,site\n1,2,1\n2,4,2\n3,7,1\n4,8,2\n", x="x", y="y")
    for way in ("text", "number", "text"):
        page = reading_of(client, url)
        said = form_of(page, "Read and fit")[1]["read_as"]
        url = made(press(client, page, "Read and fit", read_as=[*said, f"site={way}"]))
        assert f"site {way}" in words_of(reading_of(client, url))


def test_a_column_far_along_a_wide_table_can_have_its_type_changed(client):
    text = "".join(",".join(f"{row * row + at}" if row else f"c{at}" for at in range(40)) + "\n" for row in range(5))
    url = upload(client, text, x="c0", y="c1")
    url = made(press(client, reading_of(client, url), "Read and fit", type_of="c39", type="text"))
    assert "c39 (text)" in words_of(reading_of(client, url))


def test_a_header_row_is_not_applied_to_the_next_sheet(client):
    url = upload(client, xlsx(**SHEETS), header_row="2")
    by_page = made(press(client, reading_of(client, url), "Read and fit", sheet="Second"))
    for answer in (figures(client, by_page), figures(client, refit(client, url, sheet="Second"))):
        assert (answer["x"], answer["rows"]["used"]) == (["dose"], 4)


def test_a_question_previews_the_sheet_that_it_is_about_as_typed(client):
    url = upload(client, xlsx(**SHEETS), header_row="2")
    question = press(client, reading_of(client, url), "Read and fit", sheet="Third")
    assert "sheet “Third”" in words_of(question) and "1 03/04/2024 1 2 04/05/2024 2" in words_of(question)
    assert figures(client, made(press(client, question, "3 April")))["rows"]["used"] == 3


def test_a_saved_column_that_is_not_settled_is_previewed_as_typed(client):
    url = upload(client, "x,y,day\n1,2,01/02/2024\n2,4,02/02/2024\n4,7,04/02/2024\n", x="x", y="y")
    assert "1 2 01/02/2024" in words_of(reading_of(client, url))


def test_hidden_rows_can_be_chosen_only_where_there_are_some(client):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Data=SHEETS["Second"])))
    book["Data"].row_dimensions[3].hidden = True
    book.save(saved := io.BytesIO())
    page = reading_of(client, upload(client, saved.getvalue(), hidden="skip"))
    assert figures(client, made(press(client, page, "Read and fit", hidden="keep")))["rows"]["used"] == 4
    assert "Hidden" not in words_of(reading_of(client, upload(client)))


def test_questions_carry_earlier_answers_along_and_can_be_answered_twice(client):
    first = client.get(upload(client, TWO_QUESTIONS, title="Growth"))
    second = press(client, first, "3 April")
    urls = [made(press(client, second, label)) for label in ("marks decimals", "marks decimals", "marks thousands")]
    urls.append(made(press(client, second, "Read and fit", decimal="comma")))
    answers = [figures(client, url) for url in urls]
    assert [answer["terms"][1]["estimate"] for answer in answers] == pytest.approx(
        [33 / 56, 33 / 56, 33_000 / 56, 33 / 56]
    )
    assert urls[0] == urls[1] and {answer["title"] for answer in answers} == {"Growth"}


def test_picking_a_private_column_says_first_what_the_link_will_show(client):
    text = "student id,class,score\n20231001,a,70\n20231007,b,85\n20231009,a,95\n20231014,b,80\n"
    question = client.post("/", {"file": as_file(text)}, follow=True)
    assert "Choose the columns" in words_of(question)
    warning = press(client, question, "Use these", y="score", x="class")
    assert "Anyone with the link will see this column" in words_of(warning)
    assert figures(client, made(press(client, warning, "Fit, and let the link show")))["x"] == ["class"]
