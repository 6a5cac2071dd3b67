"""Editing changes only what was edited."""

import csv
import io
import json
from datetime import date

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from analyses.models import Analysis
from analyses.services.loading import load_outline, load_table
from tests.tables.test_formats import xlsx
from tests.web.forms import form_of, press
from tests.web.site import HOURS, as_file, figures, id_of, made, refit, upload, words_of

pytestmark = pytest.mark.django_db

COMMAS = "x;y\n1;0,95\n2;1,2\n3;oops\n4;1,8\n"


def grid_of(client, url):
    text = form_of(client.get(f"{url}edit-data/"), "Fit typed data")[1]["grid"][0]
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def send(client, url, cells, rows=None, columns=None):
    """With `rows` or `columns`, as the grid's script sends it; without, as the plain text box does."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(cells)
    origins = {"rows": rows or list(range(1, len(cells))), "columns": columns or list(range(1, len(cells[0]) + 1))}
    fields = {"grid": text.getvalue(), "origins": json.dumps(origins) if rows or columns else ""}
    return client.post("/", {"editing": id_of(url), **fields})


def with_cell(client, url, row, column, text):
    cells = grid_of(client, url)
    cells[row][column] = text
    return send(client, url, cells, rows=list(range(1, len(cells))))


def stored(url):
    dataset = Analysis.objects.get(pk=id_of(url)).dataset
    return load_table(dataset, [info.name for info in load_outline(dataset).columns])


def meaning(url):
    return [
        (c.info.name, c.info.kind, c.info.unit, bool(c.info.question), c.values.to_pylist())
        for c in stored(url).columns
    ]


def analysis(client, url):
    answer = figures(client, url)
    return {part: answer[part] for part in ("title", "y", "x", "terms", "model", "rows", "specification")}


NUMBERS = {
    "point": lambda n: f"{n / 100}",
    "comma": lambda n: f"{n / 100}".replace(".", ","),
    "three places": lambda n: f"{1 + n % 9000 / 1000:.3f}",
    "three after a comma": lambda n: f"{1 + n % 9000 / 1000:.3f}".replace(".", ","),
    "thousands": lambda n: f"{n:,}",
    "points for thousands": lambda n: f"{n:,}".replace(",", "."),
    "euros": lambda n: f"{n / 100:,.2f} €".translate(str.maketrans(".,", ",.")),
    "dollars": lambda n: f"${n:,}",
    "percent": lambda n: f"{n % 100}%",
    "kilograms": lambda n: f"{n / 10} kg",
    "exponent": lambda n: f"{n}e-12",
    "duration": lambda n: f"{n // 3600}:{n // 60 % 60:02}:{n % 60:02}",
}
OTHERS = {
    **{
        form: lambda n, form=form: date(2020 + n % 5, 1 + n % 12, 1 + n % 13).strftime(form)
        for form in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y-%m-%d", "%d %b %Y")
    },
    "clock": lambda n: f"{n % 24:02}:{n % 60:02}",
    "label": lambda n: ["Average", "Smith, Jo", 'the "best"', "two\nlines", "NA", "007"][n % 6],
}


@st.composite
def files(draw):
    forms = [*draw(st.lists(st.sampled_from(list(NUMBERS)), min_size=2, max_size=2))]
    forms += draw(st.lists(st.sampled_from([*NUMBERS, *OTHERS]), max_size=2))
    numbers = st.lists(st.integers(1000, 99_999), min_size=7, max_size=7, unique=True)
    rows = [list(row) for row in zip(*(map((NUMBERS | OTHERS)[form], draw(numbers)) for form in forms), strict=True)]
    rows[draw(st.integers(0, 6))][draw(st.integers(0, len(forms) - 1))] = draw(st.sampled_from(["", "NA", "lost"]))
    head = [["load", "Größe", "a;b", "day, site"][: len(forms)]]
    head = draw(st.sampled_from([head, [["Trial run"], [], *head], [*head, ["(N)", "(mm)"]]]))
    separator = draw(st.sampled_from([",", ";", "\t", "|", "a workbook"]))
    if separator == "a workbook":
        return xlsx(Data=[*head, *rows])
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*head, *rows])
    return text.getvalue()


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(files(), st.integers(1, 7), st.integers(0, 1), st.booleans(), st.booleans())
def test_reopening_and_fitting_unchanged_data_gives_the_same_analysis(client, content, left_out, answer, erase, script):
    response = client.post("/", {"file": as_file(content), "x": "#1", "y": "#2", "exclude": left_out, "publish": "*"})
    for _ in range(4):
        if response.status_code == 302 and "/upload/" in response["Location"]:
            response = client.get(response["Location"])
        if response.status_code != 302 and (options := response.context.get("answers")):
            response = press(client, response, options[answer % len(options)].label)
    assume(response.status_code == 302 and "/a/" in response["Location"])
    url = response["Location"]
    if erase:
        client.post(f"{url}erase/")
    cells = grid_of(client, url)
    again = made(send(client, url, cells, rows=list(range(1, len(cells))) if script else None))
    assert meaning(again) == meaning(url)
    assert analysis(client, again) == analysis(client, url)


def test_cells_reopen_as_they_were_typed(client):
    rows = [
        ["when", "price", "share"],
        ["14.03.2024", "1.250,50 €", "7%"],
        ["15.03.2024", "3,00 €", "n/a"],
        ["17.03.2024", "4,10 €", "9%"],
    ]
    url = upload(client, "".join(";".join(row) + "\n" for row in rows), x="when", y="price")
    assert grid_of(client, url) == rows


@pytest.mark.parametrize("erased", [False, True])
def test_a_cell_mended_among_decimal_commas_is_a_decimal(client, erased):
    url = upload(client, COMMAS)
    if erased:
        client.post(f"{url}erase/")
    assert grid_of(client, url)[1] == ["1", "0,95"]
    assert stored(made(with_cell(client, url, 3, 1, "1,592")))["y"].values.to_pylist() == [0.95, 1.2, 1.592, 1.8]


def test_editing_the_cell_that_showed_the_decimal_mark_changes_no_other(client):
    url = upload(client, "x\ty\n1\t0,125\n2\t1,250\n3\t2,375\n")
    assert stored(made(with_cell(client, url, 1, 1, "1,125")))["y"].values.to_pylist() == [1.125, 1.25, 2.375]


@pytest.mark.parametrize(("typed", "meant"), [("01/12/2024", date(2024, 1, 12)), ("13/01/2024", date(2024, 1, 13))])
def test_editing_the_cell_that_showed_the_date_order_changes_no_other(client, typed, meant):
    url = upload(client, "day,y\n01/13/2024,1\n02/03/2024,4\n03/04/2024,5\n")
    days = [moment.date() for moment in stored(made(with_cell(client, url, 1, 0, typed)))["day"].values.to_pylist()]
    assert days == [meant, date(2024, 2, 3), date(2024, 3, 4)]


def test_dates_that_were_never_asked_about_stay_unsettled(client):
    url = upload(client, "x,y,day\n1,2,01/02/2024\n2,4,02/02/2024\n4,7,04/02/2024\n", x="x", y="y")
    edited = made(with_cell(client, url, 1, 1, "3"))
    assert "could be 1 February 2024" in words_of(client.post(f"{edited}refit/", {"x": "day"}))


def test_a_column_of_words_becomes_numbers_once_they_are_mended(client):
    url = upload(client, "x,y,z\n1,2,ten\n2,4,six\n4,7,3\n", x="x", y="y")
    cells = grid_of(client, url)
    cells[1][2], cells[2][2] = "10", "6"
    assert stored(made(send(client, url, cells)))["z"].values.to_pylist() == [10, 6, 3]


@pytest.mark.parametrize("columns", [None, [1, 2]], ids=["without a script", "with one"])
def test_renamed_columns_keep_their_parts_in_the_model(client, columns):
    url = upload(client, y="hours", x="score", y_transform="ln", filter="score=75..")
    cells = grid_of(client, url)
    edited = figures(client, made(send(client, url, [["time", "mark"], *cells[1:]], columns=columns)))
    assert (edited["y"], edited["x"], edited["model"]) == ("time", ["mark"], figures(client, url)["model"])


def test_a_left_out_row_stays_out_through_its_own_edit_an_insertion_and_a_deletion(client):
    url = upload(client, exclude=3, exclude_reason="copied")
    cells = [["hours", "score"], ["1", "60"], ["9", "99"], ["3", "85"], ["6", "96"], ["7", "80"], ["8", "90"]]
    model = figures(client, made(send(client, url, cells, rows=[None, None, 2, 3, 4, 5])))["specification"]
    assert (model["exclude"], model["exclude_reason"]) == ([4], "copied")


def test_without_a_script_a_left_out_row_is_found_by_its_cells(client):
    url = upload(client, exclude=3)
    names, *rows = grid_of(client, url)
    assert figures(client, made(send(client, url, [names, *rows[1:]])))["specification"]["exclude"] == [2]
    rows[2][1] = "96"
    assert figures(client, made(send(client, url, [names, *rows])))["specification"]["exclude"] == [3]


def test_a_left_out_row_that_was_pasted_over_is_owned_up_to(client):
    url = upload(client, exclude=3)
    cells = grid_of(client, url)
    cells[3] = ["6", "77"]
    edited = made(send(client, url, cells, rows=[1, 2, None, 4, 5]))
    assert figures(client, edited)["rows"]["used"] == 5
    assert "1 row left out of the earlier analysis could not be found" in words_of(client.get(edited))


def test_removing_a_filters_column_does_not_bring_its_rows_back(client):
    url = upload(client, "x,y,consent\n1,2,yes\n2,4,yes\n3,9,no\n4,7,yes\n", x="x", y="y", filter="consent=yes")
    refused = send(client, url, [row[:2] for row in grid_of(client, url)], columns=[1, 2])
    assert refused.status_code == 422 and "“consent” is gone" in words_of(refused)


def test_a_row_that_was_put_back_stays_a_row(client):
    url = upload(client, "firm,x,y\nA,1,2\nB,2,4\nC,4,7\nTotal,7,13\n", keep_line="5")
    assert figures(client, made(send(client, url, grid_of(client, url))))["rows"]["used"] == 4


@pytest.mark.parametrize("names", ["\t", "\tmark"])
def test_clearing_the_names_does_not_make_the_first_row_the_header(client, names):
    rows = HOURS.replace(",", "\t").partition("\n")[2]
    answer = figures(client, made(client.post("/", {"grid": f"{names}\n{rows}"})))
    assert (answer["x"], answer["rows"]["used"]) == (["Column 1"], 5)


def test_a_table_pasted_across_the_grid_is_read_as_it_came(client):
    pasted = "2019\t2020\t2021\n1.5\t2.5\t3\n2.5\t4.1\t5\n3.5\t7.2\t4\n4.5\t8.3\t9\n"
    through_grid = figures(client, made(client.post("/", {"grid": f"x\ty\t\n{pasted}", "pasted": pasted})))
    assert through_grid["terms"] == figures(client, made(client.post("/", {"text": pasted})))["terms"]
    assert through_grid["rows"]["used"] == 4


def test_a_refit_of_edited_data_can_be_edited_again(client):
    edited = refit(client, made(with_cell(client, upload(client, COMMAS), 3, 1, "1,592")), exclude=1)
    assert analysis(client, made(send(client, edited, grid_of(client, edited)))) == analysis(client, edited)


def test_a_way_of_reading_stays_with_its_column_when_another_is_named_like_its_place(client):
    text = "conc,#1,#2,#3\n1,11,21,31\n2,12,23,35\n3,14,24,36\n4,15,27,38\n"
    url = upload(client, text, x="conc", y="#3", read_as="#1=text")
    edited = stored(made(with_cell(client, url, 1, 3, "32")))
    assert [column.info.kind for column in edited.columns] == ["number", "text", "number", "number"]
