"""Predictions for many rows, and the data in full. `predictions.R` writes the expected values."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.web.site import as_file

pytestmark = pytest.mark.django_db

HERE = Path(__file__).parent
DATA, NEW = ((HERE / name).read_text() for name in ("data.csv", "new.csv"))
FIGURES = ("estimate", "ci_low", "ci_high", "pi_low", "pi_high")
MODELS = {
    "two": {"x": ["a", "b"]},
    "crossed": {"y": "ln(y)", "x": ["sqrt(a)", "g", "a/b"], "interact": "sqrt(a):g"},
    "weighted": {"x": ["a", "b"], "weights": "w"},
    "reciprocal": {"x": "a", "degree": 2, "weights": "1/x"},
    "by": {"x": "a", "by": "g"},
}
LINE = "x,y\n1,3\n2,5\n3,7\n4,9\n"  # y = 1 + 2x


def create(client, text=DATA, status=201, **fields):
    answer = client.post("/api/analyses/", {"text": text, **({} if "like" in fields else {"y": "y"}), **fields})
    assert answer.status_code == status, answer.content
    return answer.json()


def predict(client, made, status=200, **fields):
    answer = client.post(f"/api/analyses/{made['id']}/predict/", fields)
    assert answer.status_code == status, answer.content
    return json.loads(answer.getvalue())


def estimates(answer):
    return [row["estimate"] for row in answer["predictions"]]


def rows_of(answer):
    return list(csv.DictReader(io.StringIO(answer.getvalue().decode("utf-8-sig"))))


def in_full(client, made):
    address = f"/api/analyses/{made['id']}/data.csv?columns=all&confidence=0.9"
    return rows_of(client.get(address, headers={"Authorization": f"Bearer {made['edit_token']}"}))


def from_r(model, which):
    rows = [row[2:] for row in csv.reader((HERE / "expected.csv").read_text().split()) if row[:2] == [model, which]]
    return [[float(cell) for cell in row[1:] if cell != "NA"] for row in sorted(rows, key=lambda row: int(row[0]))]


def agree(found, expected, rel=1e-9):
    assert found == [pytest.approx(row, rel=rel) for row in expected]


def check_against_r(client, made, model, rel=1e-9):
    rows = predict(client, made, text=NEW, confidence=0.9)["predictions"]
    agree([[row[name] for name in FIGURES] for row in rows], from_r(model, "new"), rel)
    headings = ["fitted", "90% CI low", "90% CI high", "90% PI low", "90% PI high", "leverage", "Cook's distance"]
    agree([[float(row[name]) for name in headings] for row in in_full(client, made)], from_r(model, "own"), rel)


@pytest.mark.parametrize("model", MODELS)
def test_intervals_leverage_and_cooks_distance_are_rs(client, model):
    check_against_r(client, create(client, **MODELS[model]), model)


def test_a_curve_that_is_linear_in_its_parameters_gives_rs_figures_too(client):
    check_against_r(client, create(client, equation="p + q*a + r*b"), "two", rel=1e-6)


@pytest.mark.parametrize(
    "fields",
    [
        {"x": "a", "curve": "power"},
        {"x": "a", "curve": "exponential", "by": "g"},
        {"x": "a", "uncertainty": "y=2%"},
        {"x": "a", "uncertainty": ["y=1", "a=0.2"]},
        {"x": ["a", "b"], "robust": "true"},
    ],
)
def test_a_list_gives_what_single_predictions_do_and_like_gives_the_same_fit(client, fields):
    made = create(client, **fields)
    names = "ag" if "by" in fields else fields["x"]
    for row, found in zip(csv.DictReader(NEW.split()), predict(client, made, text=NEW)["predictions"], strict=True):
        one = client.get(f"/api/analyses/{made['id']}/predict/", {"x": [row[name] for name in names]}).json()
        keys = (*FIGURES, "extrapolated", "unusual_combination")
        assert [found[key] for key in keys] == pytest.approx([one[key] for key in keys], rel=1e-9)
    assert sum(float(row["leverage"]) for row in in_full(client, made)) == pytest.approx(len(made["terms"]))
    assert create(client, like=made["id"])["terms"] == made["terms"]


def test_a_rows_own_uncertainty_sets_its_prediction_interval(client):
    made = create(client, x="a", uncertainty="y=w")
    found = predict(client, made, text="a,w\n5,3")["predictions"][0]
    beyond = (found["pi_high"] - found["estimate"]) ** 2 - (found["ci_high"] - found["estimate"]) ** 2
    assert beyond**0.5 == pytest.approx(3 * 1.959964)


def test_a_row_unlike_the_data_in_combination_is_flagged_and_no_row_of_the_data_is(client):
    exact = "a,b,y\n1,1,2\n2,3,5\n3,2,5\n4,4,8\n5,6,11\n6,5,11\n"
    for text, new in ((DATA, NEW), (exact, "a,b\n3,3\n1,6\n9,9")):
        made = create(client, text, x=["a", "b"])
        flags = [
            (row["extrapolated"], row["unusual_combination"]) for row in predict(client, made, text=new)["predictions"]
        ]
        assert flags == [(False, False), (False, True), (True, False)]
        assert not any(row["unusual_combination"] for row in predict(client, made, text=text)["predictions"])
    assert "An unusual combination" in client.get(f"/a/{made['id']}/?at=1&at=6").text
    assert "An unusual combination" not in client.get(f"/a/{made['id']}/?at=3&at=3").text


@pytest.mark.parametrize("text", ["5\n6\n7", "5, 6, 7", "X\n5\n6\n7", "id;x\na;5,0\nb;6\nc;7", "x\n5 kg\n6 kg\n7 kg"])
def test_a_list_may_be_typed_in_many_ways(client, text):
    assert estimates(predict(client, create(client, LINE), text=text)) == pytest.approx([11, 13, 15])


@pytest.mark.parametrize(("text", "expected"), [("1,5", [[3, 11], [4]]), ("x\t\n1,250\t\n", [[3.5], [2501]])])
def test_each_answer_to_a_question_settles_it(client, text, expected):
    made = create(client, LINE)
    options = predict(client, made, 422, text=text)["error"]["options"]
    found = [estimates(predict(client, made, text=text, **dict(option["fields"]))) for option in options]
    agree(sorted(found), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("g\nNew York\nOslo", [2, 6]), ("New York\nOslo", [2, 6]), ("Oslo", [6]), ("g,who\nOslo,me", [6])],
)
def test_a_list_may_have_only_categories(client, text, expected):
    made = create(client, "g,y\nNew York,1\nNew York,3\nOslo,5\nOslo,7", x="g")
    assert estimates(predict(client, made, text=text)) == pytest.approx(expected)


def test_a_row_without_a_prediction_keeps_its_place_and_says_why(client):
    made = create(client, x=["ln(a)", "g"], missing="a=99")
    rows = predict(client, made, text="a,g\n2,N\n,N\n3,E\n-1,S\n99,S\nsoon,S\n4,s\n5,N\n6,N")["predictions"]
    assert [row["estimate"] is None for row in rows] == [False, *[True] * 5, False, False, False]
    reasons = ["has no value", "none of the categories", "model has no value", "has no value", "could not be read"]
    assert all(reason in row["remarks"][0] for reason, row in zip(reasons, rows[1:], strict=False))


def test_dates_years_and_times_are_read_as_in_a_single_prediction(client):
    made = create(client, "x,y\n2024-01-01,0\n2024-01-11,10\n2024-01-21,20")
    assert estimates(predict(client, made, text="x\n13/01/2024\n01/02/2024")) == pytest.approx([12, 31])
    assert estimates(predict(client, made, text="x\n2025\n2026")) == pytest.approx([366, 731])
    made = create(client, "x,y\n22:00,0\n23:00,1\n00:00,2\n01:00,3", read_as="x=time")
    assert estimates(predict(client, made, text="x\n00:30\n01:30")) == pytest.approx([2.5, 3.5])


def test_missing_columns_and_other_units_are_refused(client):
    made = create(client, "x,z,y\n1 g,1,3\n2 g,0,5\n3 g,5,8\n4 g,2,9", x=["x", "z"])
    assert "needs “x” and “z”" in predict(client, made, 422, text="x,q\n1,2")["error"]["message"]
    assert predict(client, made, 422, text="x,z\n1 kg,2\n2 kg,3")["error"]["code"] == "other_unit"


def line_over(name, cells):
    """y is the place of each cell, from 0."""
    return f"{name}\ty\n" + "".join(f"{cell}\t{place}\n" for place, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("name", "unit", "other_name", "other_unit"),
    [
        ("weight", " g", "weight", " kg"),
        ("m_g", "", "m_g", " kg"),
        ("P (mW)", "", "P (MW)", ""),
        ("T", " K", "T", " °C"),
    ],
)
@pytest.mark.parametrize("as_categories", [False, True])
def test_a_model_is_not_used_in_another_unit(client, name, unit, other_name, other_unit, as_categories):
    ours, theirs = ([f"{number}{each}" for number in (1, 1, 2, 2, 3, 3)] for each in (unit, other_unit))
    made = create(client, line_over(name, ours), x=name, categorical=name if as_categories else "")
    text = line_over(other_name, theirs)
    assert predict(client, made, 422, text=text)["error"]["code"] == "other_unit"
    assert create(client, text, 422, like=made["id"])["error"]["code"] == "other_unit"


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        *(("conc_mg_L", "25 mg/L", 1.5), ("speed_km_h", "25 km/h", 1.5), ("temp_F", "25 °F", 1.5)),
        *(
            ("temp_min", "25 °C", 1.5),
            ("time", "25 min", 1.5),
            ("seconds", "0:00:25", 1.5),
            ("time_min", "25:30", 1.55),
            ("t (h)", "25:30", 1.55),
        ),
    ],
)
def test_a_name_may_say_the_cells_unit_in_its_own_way(client, name, cell, expected):
    made = create(client, line_over(name, [10, 20, 30]), x=name)
    assert estimates(predict(client, made, text=f"{name}\n{cell}")) == pytest.approx([expected])


@pytest.mark.parametrize(("name", "cell"), [("hours", "25 min"), ("time_s", "3:20"), ("conc_mg_L", "25 g/L")])
def test_a_unit_among_the_words_of_a_name_is_kept_to(client, name, cell):
    made = create(client, line_over(name, [10, 20, 30]), x=name)
    assert predict(client, made, 422, text=f"{name}\n{cell}")["error"]["code"] in ("other_unit", "ambiguous_times")


@pytest.mark.parametrize(
    ("name", "cell", "unit"),
    [("weight", "{} g", "g"), ("time", "{} h", "h"), ("weight in grams", "{} g", None), ("price$", "${}", None)],
)
def test_a_unit_is_given_unless_the_name_says_it(client, name, cell, unit):
    made = create(client, line_over(name, map(cell.format, (1, 2, 4))), x=name)
    assert client.get(f"/api/analyses/{made['id']}/columns/").json()["columns"][0]["unit"] == unit


def test_another_column_can_show_that_a_point_is_decimal(client):
    made = create(client, line_over("x", [1000, 2000, 3000]), x="x")
    assert estimates(predict(client, made, text="x,z\n2.500,0.5")) == pytest.approx([-0.9975])


def test_a_filter_is_not_carried_over_to_another_unit(client):
    text = "x,m,y\n1,100 {0},2\n2,200 {0},4\n3,300 {0},7\n4,900 {0},9"
    made = create(client, text.format("µg"), x="x", filter="m=..500")
    assert create(client, text.format("ug"), like=made["id"])["rows"]["used"] == 3
    assert create(client, text.format("kg"), 422, like=made["id"])["error"]["code"] == "other_unit"


def test_a_letter_in_the_other_case_does_not_stand_in_beside_the_right_one(client):
    made, text = create(client, line_over("T", [1, 2, 3])), "t,T (K),y\n5,1,1\n6,2,3\n9,3,4"
    assert predict(client, made, 422, text=text)["error"]["code"] == "unknown_column"
    assert create(client, text, 422, like=made["id"])["error"]["code"] == "unknown_column"


@pytest.mark.parametrize(
    ("cells", "new", "expected"),
    [
        (["1.000,0", "2.000,0", "3.000,0"], "2.500", [-0.9975, 1.5]),
        (["0:40:00", "1:00:00", "1:20:00"], "50:00", [0.5, 148]),
    ],
)
def test_a_short_list_that_the_fit_shows_could_mean_two_things_is_asked_about(client, cells, new, expected):
    made, text = create(client, line_over("x", cells), x="x"), f"x\n{new}"
    options = predict(client, made, 422, text=text)["error"]["options"]
    answers = [estimates(predict(client, made, text=text, **dict(option["fields"])))[0] for option in options]
    assert answers == pytest.approx(expected)


def test_times_in_three_parts_are_not_set_beside_those_in_two(client):
    made = create(client, line_over("lap", ["40:00", "50:00", "59:00"]), x="lap")
    assert predict(client, made, 422, text="lap\n1:02:03")["error"]["code"] == "other_unit"


def test_several_y_give_each_row_once_for_each(client):
    made = create(client, "x,y,z\n1,3,1\n2,5,2\n3,7,\n4,9,4\n", x="x", y=["y", "z"])
    rows = predict(client, made, text="x\n5")["predictions"]
    assert [(row["group"], round(row["estimate"], 9)) for row in rows] == [("y", 11), ("z", 5)]
    assert [(row["row"], row["group"]) for row in predict(client, made, blank="true")["predictions"]] == [(3, "z")]
    assert [(row["y: used"], row["z: used"]) for row in in_full(client, made)][1:3] == [
        ("true", "true"),
        ("true", "false"),
    ]


def test_several_y_stand_side_by_side_in_a_download_and_their_json_has_a_limit(client):
    made = create(client, "x,y,z\n1,3,1\n2,5,2\n3,7,\n4,9,4\n", x="x", y=["y", "z"])
    sent = client.post(f"/api/analyses/{made['id']}/predict/", {"text": "x,note\n5,a\n6,b", "format": "csv"})
    rows = list(csv.DictReader(sent.text.splitlines()))
    assert [row["note"] for row in rows] == ["a", "b"]
    assert [float(row[f"{y}: predicted"]) for row in rows for y in "yz"] == pytest.approx([11, 5, 13, 6])
    assert "format=csv" in predict(client, made, 413, text="x\n" + "5\n" * 10_001)["error"]["message"]


@pytest.mark.parametrize("rows", [{"text": "x\n" + "5\n" * 10_001}, {"blank": "true"}])
def test_too_many_for_json_are_refused_before_any_is_worked_out(client, monkeypatch, rows):
    made = create(client, "x,y,z\n1,3,1\n2,5,2\n4,9,5\n" + "5,,\n" * 10_001, x="x", y=["y", "z"])
    monkeypatch.delattr("analyses.services.using.predict_rows")
    assert "20,002 predictions" in predict(client, made, 413, **rows)["error"]["message"]


@pytest.mark.parametrize(
    ("others", "files"),
    [({}, 0), ({"blank": "false"}, 0), ({"text": "5", "blank": "true"}, 0), ({"text": "5"}, 1), ({}, 2)],
)
def test_rows_come_from_exactly_one_source(client, others, files):
    answer = predict(client, create(client, LINE), 422, file=[as_file("") for _ in range(files)], **others)
    assert "exactly one of file (an upload), text and blank" in answer["error"]["message"]


SHEET = "who,x,y,site,day\n=Ann,1,3,A,01/02/2024\nBo,2,5,A,\nCy,3,,A,\nDi,4,9,A,\nEd,777,,B,\n"


def test_the_owner_alone_gets_other_columns_and_filtered_rows(client):
    made = create(client, SHEET, x="x", filter="site=A")
    first, *_, blank, _, removed = in_full(client, made)
    assert (first["who"], first["day"], removed["x"]) == ("'=Ann", "01/02/2024", "777")
    assert (float(blank["fitted"]), blank["leverage"], blank["left out because"]) == (7, "", "y has no value")
    assert estimates(predict(client, made, blank="true")) == pytest.approx([7])
    api, page = f"/api/analyses/{made['id']}/", f"/a/{made['id']}/"
    assert client.get(f"{api}data.csv?columns=all").status_code == 401
    for answer in (
        client.get(f"{page}data.csv?columns=all"),
        client.get(f"{page}look/?show=day&show=who"),
        client.get(f"{api}columns/"),
        client.post(f"{api}predict/", {"blank": "true", "format": "csv"}),
        client.post(f"{page}predict/", {"do": "source=blank&download=csv"}),
    ):
        assert answer.status_code == 200
        assert not any(
            private in answer.getvalue() for private in (b"=Ann", b'"Cy"', b",777,", b">777<", b"777.0", b'"day"')
        )
    assert client.get(f"{api}columns/?column=day").status_code == 422
    assert client.get(f"{api}columns/").json()["columns"][0]["max"] == 4


def test_long_answers_are_whole(client):
    text = "x\n" + "\n".join(map(str, range(20_000)))
    assert estimates(predict(client, create(client, LINE), text=text)) == pytest.approx(range(1, 40_001, 2))


def test_like_takes_the_model_but_not_the_rows_left_out(client):
    made = create(client, x=["ln(a)", "g"], interact="ln(a):g", weights="w", exclude="1")
    again = create(client, DATA.replace('"a"', '"A"'), like=made["id"])
    direct = create(client, x=["ln(a)", "g"], interact="ln(a):g", weights="w")
    assert [term["estimate"] for term in again["terms"]] == [term["estimate"] for term in direct["terms"]]
    assert "no column “w”" in create(client, DATA.replace('"w"', '"v"'), 422, like=made["id"])["error"]["message"]
    assert create(client, DATA, 404, like="nothing")["error"]["code"] == "not_found"


def test_like_refuses_to_lose_the_uncertainties_of_cells(client):
    made = create(client, "x,y\n1,2 ± 0.2\n2,4.2 ± 0.2\n3,5.9 ± 0.3", x="x")
    assert create(client, LINE, 422, like=made["id"])["error"]["code"] == "no_uncertainty"


def test_like_keeps_categories_that_now_look_like_numbers(client):
    made = create(client, "c,y\nrotary,1\nrotary,2\nV,2\nV,3\nW,2\nW,4", x="c")
    assert len(create(client, "c,y\n4,1\n4,2\n6,2\n6,3\n8,5", like=made["id"])["terms"]) == 3
