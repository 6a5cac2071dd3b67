import json
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from analyses.marking.marking import mark
from tests.marking.exercises import exercise
from tests.marking.student import Student
from tests.web.site import HOURS, create

pytestmark = pytest.mark.django_db

FOLDER = Path(__file__).parents[1] / "marking"
CASES = tomllib.loads((FOLDER / "student-work.toml").read_text())["case"]
HOMEWORK = tomllib.loads((FOLDER / "homework.toml").read_text())
MANY_ROWS = "x,y\n" + "".join(f"{x},{2 * x + x % 3}\n" for x in range(1, 151))


def check(client, answers, text=HOURS, query="", at=None, **model):
    url = f"/api/analyses/{create(client, text=text, **model)['id']}/check/{query}"
    return client.post(url, json.dumps({"answers": answers, "at": at}), content_type="application/json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_student_work_gets_its_diagnosis(client, case):
    marked = check(client, case["answers"], case["text"], at=case.get("at")).json()
    assert marked["verdicts"].keys() == case["answers"].keys()
    if "first_error" not in case:
        assert marked["first_error"] is None
        assert set(marked["verdicts"].values()) == {"right"}
        return
    assert marked["first_error"].items() >= case["first_error"].items()
    assert list(marked["verdicts"].values()).count("wrong") == 1
    if "follows" in case:
        assert [name for name, verdict in marked["verdicts"].items() if verdict == "follows"] == [
            name for name in marked["verdicts"] if name in case["follows"]
        ]
        assert {marked["verdicts"][name] for name in case["follows"]} == {"follows"}


@pytest.mark.parametrize(
    ("data", "case"),
    [
        pytest.param(data, case, id=f"{name}: {list(case['answers'].items())[-1]}")
        for name, data in HOMEWORK.items()
        for case in data["cases"]
    ],
)
def test_homework_gets_its_diagnosis(client, data, case):
    marked = check(client, case["answers"], data["text"], at=data["at"]).json()
    error, expected = marked["first_error"], case.get("error", [])
    assert ([error[part] for part in ("step", "slip", "row") if error[part]] if error else []) == expected
    listed = {"wrong": expected[:1]} | case
    verdicts = {
        name: verdict for verdict in ("wrong", "follows", "rounded", "unconfirmed") for name in listed.get(verdict, ())
    }
    assert marked["verdicts"] == dict.fromkeys(case["answers"], "right") | verdicts


@pytest.mark.parametrize(
    ("working", "advice"), [({}, "Enter the steps"), ({"sxy": "50", "sxx": "26"}, "work it again")]
)
def test_an_unexplained_value_asks_for_the_working_if_none_is_shown(client, working, advice):
    assert advice in check(client, {**working, "slope": "3.7"}).json()["first_error"]["message"]


@pytest.mark.parametrize(
    ("data", "case"), [(data, case) for data in HOMEWORK.values() for case in data["cases"] if "unconfirmed" in case]
)
def test_right_working_beside_an_unconfirmed_miscalculation_shows_it_to_be_wrong(data, case):
    xs, ys = zip(*(map(Decimal, line.split(",")) for line in data["text"].split()[1:]), strict=True)
    working = Student("deviations", (12,), seed=0).work(xs, ys, Decimal(data["at"])).answers()
    marking = mark(exercise(xs, ys, data["at"]), working | case["answers"])
    assert [marking.first_error.step] == case["unconfirmed"]


def test_an_unconfirmed_answer_names_the_value_that_settles_it(client):
    text = "x,y\n1,21.5\n2,19.2\n4,15.8\n5,14.9\n7,10.1\n9,7.3\n"
    marked = check(client, {"t": "-25.29"}, text).json()
    assert (marked["first_error"], marked["verdicts"]) == (None, {"t": "unconfirmed"})
    assert [(each["step"], each["needs"]) for each in marked["unconfirmed"]] == [("t", "se_slope")]
    settled = check(client, {"se_slope": "0.07", "t": "-25.29"}, text).json()
    assert (settled["verdicts"]["t"], settled["unconfirmed"]) == ("rounded", [])


@pytest.mark.parametrize(
    ("query", "t", "p"),
    [  # from R: the slope is 25/13, and its standard error 1.873726
        ("?alternative=greater", "1.026", "0.190"),
        ("?alternative=less", "1.026", "0.810"),
        ("?null_value=5", "-1.642", "0.199"),
        ("?null_value=5&alternative=less", "-1.642", "0.0996"),
    ],
)
def test_t_and_p_are_checked_for_the_test_asked_for(client, query, t, p):
    assert set(check(client, {"t": t, "p": p, "f": "1.053"}, query=query).json()["verdicts"].values()) == {"right"}
    assert check(client, {"t": t, "p": "0.380"}, query=query).json()["verdicts"]["p"] == "wrong"


def test_cells_get_verdicts_of_their_own_and_the_hint_gives_no_value(client):
    marked = check(client, {"products": ["-42", "", None, "-8", "18"]}).json()
    assert marked["cells"] == {"products": ["wrong", None, None, "right", "right"]}
    assert "row 1" in marked["first_error"]["message"]
    assert "42" not in marked["first_error"]["message"]


def test_a_final_answer_is_traced_to_the_slip_further_up(client):
    mistake = check(client, {"prediction": "82.69"}, at="6").json()["first_error"]
    assert (mistake["step"], mistake["row"], mistake["slip"]) == ("products", 1, "sign")
    assert mistake["seen_at"] == {"step": "prediction", "row": None}
    assert "further up, at the product of the deviations in row 1" in mistake["message"]


def test_rows_keep_their_numbers_when_others_are_left_out(client):
    marked = check(client, {"x2": ["4", "26", "49", "64"]}, exclude="2").json()
    assert marked["first_error"]["row"] == 3


def test_intervals_are_checked_at_the_level_asked_for(client):
    answers = {"pi_low": "52.09", "pi_high": "119.76"}
    assert check(client, answers, at="6").json()["first_error"] is None
    assert check(client, answers, at="6", query="?confidence=0.99").json()["verdicts"]["pi_low"] == "wrong"


def test_a_transformed_line_is_checked_on_the_fitted_scale(client):
    answers = {"mean_x": "2", "slope": "1.5", "prediction": "5.83"}
    marked = check(client, answers, "x,y\n10,1\n100,3.5\n1000,4\n", at="10000", x_transform="log10").json()
    assert set(marked["verdicts"].values()) == {"right"}


def test_single_values_are_checked_beyond_a_hundred_rows(client):
    marked = check(client, {"sum_x": "11325", "mean_x": "75.5", "slope": "0.5"}, MANY_ROWS).json()
    assert marked["verdicts"] == {"sum_x": "right", "mean_x": "right", "slope": "wrong"}


def test_bare_json_numbers_are_read_as_they_are_written(client):
    assert check(client, {"slope": 1.92, "prediction": 85.9}, at=6).json()["first_error"] is None


@pytest.mark.parametrize(
    ("answers", "options", "code", "words"),
    [
        ({"slope": "about two"}, {}, "unreadable_answer", "slope: That cannot be read"),
        ({"xy": ["", "1" * 500, "", "", ""]}, {}, "unreadable_answer", "xy, row 2: That is too long"),
        ({"gradient": "2"}, {}, "unknown_answer", "no step “gradient”"),
        ({"slope": ["2"]}, {}, "wrong_shape", "one string"),
        ({"dev_x": ["-3"]}, {}, "wrong_shape", "a list of 5 strings"),
        ({"dev_x": "-3"}, {}, "wrong_shape", "a list of 5 strings"),
        ({"prediction": "86"}, {}, "at_needed", "to predict at"),
        ({"prediction": "86"}, {"at": "noon"}, "not_a_number", "noon"),
        ({"dev_x": ["1"] * 150}, {"text": MANY_ROWS}, "too_many_rows", "up to 100 rows"),
        ({"slope": "2"}, {"degree": 2}, "not_a_straight_line", "straight line"),
        ({"slope": "2"}, {"intercept": "false"}, "not_a_straight_line", "intercept"),
        ({"slope": "2"}, {"query": "?confidence=95"}, "bad_option", "between 0 and 1"),
        ("slope = 2", {}, "bad_option", "answers"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_the_reason(client, answers, options, code, words):
    response = check(client, answers, **options)
    assert (response.status_code, response.json()["error"]["code"]) == (422, code)
    assert words in response.json()["error"]["message"]


def test_checking_only_reads_the_database(client, django_assert_max_num_queries):
    url = f"/api/analyses/{create(client, text=HOURS)['id']}/check/"
    with django_assert_max_num_queries(3) as captured:
        client.post(url, {"answers": {"slope": "7"}}, content_type="application/json")
    assert all(query["sql"].startswith("SELECT") for query in captured.captured_queries)
