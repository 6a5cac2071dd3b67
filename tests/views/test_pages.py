import html
import re

import numpy as np
import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analyses.models import Analysis, Dataset, Source
from analyses.views.examples import EXAMPLES
from tests.web.site import HOURS, as_file, figures, id_of, made, refit, upload, words_of

pytestmark = pytest.mark.django_db
WIDE = "dose,age,site,response\n1,30,a,2\n2,41,b,4\n3,35,a,7\n4,52,b,8\n5,47,a,12\n6,33,b,11\n7,60,a,16\n"
TWO_WAYS = "x\ty\n1\t1,250\n2\t2,375\n3\t3,125\n"
NOISE = re.compile(r"\b0x\b|\+ [-−]\d|p = 0\.000\b|\de-1\d|\b(nan|inf|None)\b")


def slope(client, url):
    return figures(client, url)["terms"][1]["estimate"]


def click(client, response, label):
    """Sends the form whose button has this label."""
    form = next(form for form in re.findall(r"<form.*?</form>", response.content.decode(), re.S) if label in form)
    fields = {}
    for name, value in re.findall(r'<input type="hidden" name="(.*?)" value="(.*?)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return made(client.post(re.search('action="(.*?)"', form)[1], fields))


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_opens_checked(client, key):
    address = made(client.post("/", {"example": key}))
    assert client.get(address).status_code == 200
    assert "Arithmetic checked" in words_of(client.get(f"/a/{address.split('/')[2]}/"))


@pytest.mark.parametrize("way", ["text", "grid"])
def test_an_error_stands_beside_what_was_entered(client, way):
    response = client.post("/", {way: "x\ty\n<7>\t2\n"})
    assert response.status_code == 422
    assert re.search(r"&lt;7&gt;\t2\n</textarea>.*?notice error", response.content.decode(), re.S)
    assert not Source.objects.exists()


def test_a_pdf_is_refused_on_the_home_page(client):
    response = client.post("/", {"file": as_file(b"%PDF-1.7\n", "paper.pdf")})
    assert response.status_code == 422 and "PDF" in words_of(response)


def test_the_grids_first_row_is_names_even_when_they_are_years(client):
    assert figures(client, made(client.post("/", {"grid": "2019\t2020\n1\t2\n2\t4\n3\t7\n"})))["x"] == ["2019"]


def test_a_guess_is_owned_up_to_only_where_there_was_a_choice(client):
    assert re.search(r"guessed.*r = 0\.\d", words_of(client.get(upload(client, WIDE))))
    assert "guessed" not in words_of(client.get(upload(client)))


def test_a_question_is_asked_once_without_a_second_upload(client):
    question = client.get(upload(client, TWO_WAYS))
    assert "1.25" in words_of(question)
    url = click(client, question, 'value="comma"')
    assert slope(client, url) == 0.9375
    assert slope(client, refit(client, url, exclude=3)) == 1.125
    assert Source.objects.count() == 1


def test_a_question_waits_until_its_column_is_used(client):
    url = upload(client, "x,y,day\n1,2,01/02/2024\n2,4,02/02/2024\n4,7,04/02/2024\n", x="x", y="y")
    question = client.post(f"{url}refit/", {"x": "day"})
    answer = figures(client, click(client, question, 'value="dmy"'))
    assert (answer["x"], answer["terms"][1]["estimate"]) == (["day"], pytest.approx(23 / 14))


def test_the_owner_can_read_the_file_another_way(client):
    url = upload(client, "10,20\n1,2\n2,4\n3,7\n4,8\n")
    assert figures(client, url)["rows"]["used"] == 5
    assert slope(client, made(client.post(f"{url}reading/", {"header_row": "1"}))) == 2.1


def test_a_refit_shares_its_dataset_and_leaves_the_first_analysis_alone(client):
    first = upload(client, WIDE, x="dose", y="response")
    assert figures(client, refit(client, first, x="age"))["x"] == ["age"]
    assert figures(client, first)["x"] == ["dose"]
    assert (Analysis.objects.count(), Dataset.objects.count()) == (2, 1)


@pytest.mark.parametrize("column", ["hours", "score"])
def test_choosing_one_column_for_both_swaps_them(client, column):
    answer = figures(client, refit(client, upload(client), x=column, y=column))
    assert (answer["y"], answer["x"]) == ("hours", ["score"])


def test_a_new_x_drops_the_settings_made_for_the_old_one(client):
    curved = upload(client, WIDE, x="dose", y="response", degree=2, y_transform="ln")
    model = figures(client, refit(client, curved, x="site"))["specification"]
    assert (model["degree"], model["y_transform"]) == (1, "ln")


def test_excluded_rows_add_up_are_stated_and_can_be_put_back(client):
    url = refit(client, refit(client, upload(client), exclude=3, exclude_reason="copied"), exclude=4)
    words = words_of(client.get(url))
    assert "row 3. The reason given: “copied”. 1 row was left out by hand: row 4." in words
    assert "moved from 1.923 to 2.581" in words
    assert figures(client, refit(client, url, include=3))["specification"]["exclude"] == [4]


def test_a_filter_is_stated_and_can_be_removed(client):
    url = refit(client, upload(client, WIDE, x="dose", y="response"), range_of="age", low="33", high="50")
    assert "Only rows where age is from 33 to 50" in words_of(client.get(url))
    assert figures(client, click(client, client.get(url), "Remove the filter"))["rows"]["used"] == 7


def test_a_missing_value_code_is_left_out_with_one_click(client):
    page = client.get(upload(client, f"{HOURS}4,-999\n"))
    assert slope(client, click(client, page, 'name="missing"')) == 25 / 13


def test_edited_data_keeps_its_model(client):
    url = upload(client, WIDE, x="age", y="dose")
    assert "1\t30\ta\t2\n" in client.get(f"{url}edit-data/").content.decode()
    edited = made(client.post("/", {"grid": WIDE.replace(",", "\t"), "editing": id_of(url)}))
    assert figures(client, edited)["x"] == ["age"]


def test_a_bad_way_of_looking_is_named_and_the_page_still_opens(client):
    words = words_of(client.get(f"{upload(client)}?at=six&confidence=95&route=nowhere&page=x"))
    assert "six" in words and "between 0 and 1" in words and "Arithmetic checked" in words


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("x,y\n1,2\n3,8\n", {}),
        ("x,y\n1,0.1\n2,0.1\n4,0.1\n", {}),
        ("x,y\n0.1,0.3\n0.2,0.6\n0.3,0.9\n", {}),
        ("x,y\n1,1\n2,0\n3,1\n", {}),
        ("x,y\n1700000000000,1\n1700000001000,3\n1700000002000,2\n1700000003000,5\n", {}),
        ("x,y\n1e-9,1\n2e-9,3\n3e-9,2\n4e-9,-6\n", {}),
        ("x,y\n2024-01-11,1\n2024-01-12,2\n2024-01-15,4\n", {}),
        (WIDE, {"y": "response", "x": ["dose", "age", "site"], "robust": "true"}),
        (WIDE, {"y": "response", "x": "site"}),
        (WIDE, {"y": "response", "x": "dose", "degree": 3, "weights": "age", "weights_are": "weights"}),
        (WIDE, {"y": "response", "x": "dose", "intercept": "false", "weights": "1/x^2"}),
        (WIDE, {"y": "response", "x": "dose", "x_transform": "sqrt", "y_transform": "inverse", "exclude": 2}),
    ],
)
def test_awkward_data_and_every_kind_of_model_give_a_page_without_noise(client, text, fields):
    url = upload(client, text, **fields)
    words = words_of(client.get(url))
    assert "Arithmetic checked" in words
    assert not NOISE.search(words)
    assert client.get(f"{url}options/").status_code == client.get(f"{url}reading/").status_code == 200


def test_a_disagreement_is_announced_first_and_marked_for_the_admin(client, monkeypatch):
    from dataclasses import replace

    from analyses.by_hand import solution

    right = solution.line_totals
    monkeypatch.setattr(solution, "line_totals", lambda sums: right(replace(sums, xy=(sums.xy[0] + 1,))))
    words = words_of(client.get(upload(client)))
    assert words.index("The two calculations disagree") < words.index("Predict")
    assert "Arithmetic checked" not in words
    assert not Analysis.objects.get().cross_check_agrees


def test_a_permalink_loads_no_data_and_stays_small(client):
    random = np.random.default_rng(1)
    table = pd.DataFrame({"x": random.normal(size=50_000), "y": random.standard_cauchy(size=50_000)})
    url = upload(client, table.to_csv(index=False))
    with CaptureQueriesContext(connection) as queries:
        page = client.get(url)
    assert len(page.content) < 300_000
    assert not re.search("storedcolumn|original", " ".join(query["sql"] for query in queries))


def test_a_permalink_has_a_preview_and_is_not_indexed(client):
    page = client.get(upload(client)).content.decode()
    assert '<meta property="og:title" content="score against hours">' in page
    assert re.search('og:description" content="[^"]*74.38', page) and 'content="noindex"' in page


def test_a_refit_keeps_the_readers_notation_and_confidence(client):
    url = upload(client)
    referrer = {"Referer": f"http://testserver{url}?confidence=0.9&notation=mx_c&at=4"}
    assert made(client.post(f"{url}refit/", {"exclude": 1}, headers=referrer)).endswith(
        "/?confidence=0.9&notation=mx_c&at=4"
    )


@pytest.mark.parametrize(("rows", "columns", "predictors"), [(1000, 60, 50), (30, 2000, 1)])
def test_the_widest_model_and_the_widest_table_make_a_small_page(client, rows, columns, predictors):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, columns)).round(3)).add_prefix("Question ")
    url = upload(client, table.to_csv(index=False), y=table.columns[-1], x=list(table.columns[:predictors]))
    assert len(client.get(url).content) < 300_000
    assert f"<option>{table.columns[-2]}</option>" in client.get(f"{url}?columns=all").content.decode()


def test_the_page_that_answers_an_upload_in_place_is_the_permalinks_page(client):
    answer = client.post("/", {"file": as_file(f"{WIDE}8,x,b,\n")}, headers={"HX-Request": "true"})
    token = re.compile('"csrfmiddlewaretoken" value="\\w+"')
    assert token.sub("", answer.text) == token.sub("", client.get(answer["HX-Push-Url"]).text)


def test_editing_data_with_units_keeps_the_model(client):
    url = upload(client, "price,mass\n$2,1 kg\n$5,2 kg\n$7,3 kg\n$8,4 kg\n", y="price", degree="2", filter="mass=1..")
    grid = re.search(r'name="grid"[^>]*>\n(.*?)</textarea>', client.get(f"{url}edit-data/").text, re.DOTALL)[1]
    edited = figures(client, made(client.post("/", {"grid": grid, "editing": id_of(url)})))["specification"]
    assert (edited["y"], edited["degree"], edited["filters"][0]["column"]) == ("price", 2, "mass")


def test_a_busy_site_says_when_to_refit_or_paste_again_and_keeps_the_text(client, settings, monkeypatch):
    url = upload(client)
    monkeypatch.setattr("analyses.services.capacity.HEAVY_CELLS", 1)  # so that a small fit counts as heavy
    monkeypatch.setattr("regression_site.middleware.intake.cells_in", lambda size: 0)  # but not its request
    settings.SHOWFIT_HEAVY_WAIT_SECONDS = 0
    refitted, pasted = client.post(f"{url}refit/", {"exclude": 1}), client.post("/", {"text": HOURS})
    assert [(answer.status_code, answer.get("Retry-After")) for answer in (refitted, pasted)] == [(429, "30")] * 2
    assert HOURS in pasted.text
