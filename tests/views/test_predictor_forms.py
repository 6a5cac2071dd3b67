"""Changing predictors, calculating columns and leaving rows out, on the page and without a script."""

import pytest
from django.test import Client

from tests.web.forms import form_of, press
from tests.web.site import CLASS_LIST, create, figures, made, refit, upload, words_of

pytestmark = pytest.mark.django_db
PENDULUM = "L,T\n0.2,0.90\n0.4,1.27\n0.6,1.55\n0.8,1.80\n1,2.01\n"
CARS = "power,net weight,make,use\n" + "".join(
    f"{i},{i * i % 17 + 1},{'ab'[i % 2]},{i * 7 % 23 + i}\n" for i in range(1, 31)
)


def options(client, url, **query):
    return client.get(f"{url}options/", query)


def terms(client, url):
    return [term["name"] for term in figures(client, url)["terms"][1:]]


def cars(client, *x, **fields):
    return upload(client, CARS, y="use", x=list(x), **fields)


@pytest.mark.parametrize(
    ("button", "expected"),
    [
        ("Take the natural log of power", ["ln(power)", "net weight", "ln(power):net weight"]),
        ("Add the square of power", ["power", "power^2", "net weight", "power:net weight"]),
        ("Subtract its mean from power", ["power - 15.5", "net weight", "(power - 15.5):net weight"]),
        ("Take the inverse of net weight", ["power", "1/net weight", "power:1/net weight"]),
    ],
)
def test_a_click_changes_one_predictor_and_its_interactions_follow(client, button, expected):
    url = cars(client, "power", "net weight", interact="power:net weight")
    assert terms(client, made(press(client, options(client, url), button))) == expected


def test_logs_of_all_can_be_undone_for_one(client):
    url = cars(client, "power", "net weight", x_transform="ln")
    url = made(press(client, options(client, url), "Use the plain column for ln(power)"))
    assert terms(client, url) == ["power", "ln(net weight)"]


def test_the_shape_of_a_lone_x_stays_its_own_when_another_joins_it(client):
    url = cars(client, "power", degree=2, x_transform="ln")
    url = made(press(client, options(client, url), "Fit this model", x=["power", "net weight"]))
    assert terms(client, url) == ["ln(power)", "ln(power)^2", "net weight"]
    assert terms(client, made(press(client, options(client, url), "Fit this model"))) == terms(client, url)


def test_an_interaction_brings_its_members_and_their_pairs_and_goes_with_any_of_them(client):
    form = options(client, cars(client, "power"))
    url = made(press(client, form, "Fit this model", cross=["power", "net weight", "make"], publish="make"))
    assert len(terms(client, url)) == 7
    url = made(press(client, options(client, url), "Fit this model", x=["power", "make"]))
    assert terms(client, url) == ["power", "make: b", "power:make: b"]


@pytest.mark.parametrize(
    ("start", "use", "y", "x"),
    [(("T", "L"), "y", "T^2", ["L"]), (("L", "T"), "y", "T^2", ["L"]), (("T", "L"), "for L", "L", ["T^2"])],
)
def test_a_calculated_column_takes_either_side(client, start, use, y, x):
    url = upload(client, PENDULUM, y=start[0], x=start[1])
    url = made(press(client, options(client, url), "Use it", calculated="T²", use=use))
    assert (figures(client, url)["y"], figures(client, url)["x"]) == (y, x)
    assert form_of(options(client, url), "Fit this model")[1]["x"] == x
    assert '<option selected value="T^2">' in client.get(url).text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("power/`net weight`", "Row power net weight power/net weight 1 1 2 0.5 2 2 5 0.4"),
        ("ln(power - 2)", "“power - 2” is 0 or less in rows 1 and 2."),
        ("power + * 2", "power + * 2 A name, a number or a bracket belongs here."),
        ("ln(net weight)", "ln( net weight ) Put this name in backticks: `net weight`."),
        ("power/speed", "power/ speed There is no column “speed”."),
        ("power*make", "“make” holds categories"),
    ],
)
def test_the_preview_gives_first_values_or_points_at_the_fault(client, typed, shown):
    assert shown in words_of(options(client, cars(client, "power"), calculated=typed))


def test_a_viewer_previews_only_what_is_shared(client):
    url = upload(client, CLASS_LIST, y="score", x="hours^2", filter="hours=3..")
    assert "Row hours 2*hours 2 3 6 3 5 10" in words_of(options(Client(), url, calculated="2*hours"))
    refused = words_of(options(Client(), url, calculated="2*postcode"))
    assert "no column “postcode”" in refused and "pupil" not in refused and "90210" not in refused


def test_a_private_column_inside_an_expression_is_asked_about(client):
    form = options(client, upload(client, CLASS_LIST, y="score", x="hours"))
    asked = press(client, form, "Use it", calculated="postcode/1000", use="x")
    assert terms(client, made(press(client, asked, "Fit, and let the link show"))) == ["hours", "postcode/1000"]


def test_a_viewers_copy_keeps_expressions_and_interactions(client):
    url, viewer = cars(client, "ln(power)", "make", interact="ln(power):make"), Client()
    copy = made(press(viewer, options(viewer, url), "Fit this model", robust="true"))
    assert copy != url and terms(viewer, copy) == terms(client, url)
    refit(client, url, interact="")
    assert "with power:make" in words_of(client.get("/mine/"))


def test_each_row_keeps_its_own_reason_on_the_page_and_in_the_csv(client):
    url = cars(client, "power")
    url = made(press(client, options(client, url), "Leave these out", excluded_rows="3 - 5, 9", exclude_reason="spilt"))
    url = made(press(client, options(client, url), "Leave these out", excluded_rows="7", exclude_reason="=late"))
    lines = client.get(f"{url}left-out.csv").getvalue().decode("utf-8-sig").replace('"', "").splitlines()
    given = {line.split(",")[0]: line.split(",")[-1] for line in lines}
    assert given == {"row": "reason given", "3": "spilt", "4": "spilt", "5": "spilt", "7": "'=late", "9": "spilt"}
    model = figures(client, made(press(client, options(client, url), "Put back: 3-5, 9")))["specification"]
    assert (model["exclude"], model["exclude_reason"]) == ([7], "=late")


def test_the_api_takes_ranges_and_a_reason_for_each(client):
    answer = create(client, text=CARS, y="use", x="power", exclude=["3-5 (spilt)", "9"], exclude_reason="late")
    assert [(group["rows"], group["reason_given"]) for group in answer["left_out"]] == [
        ([3, 4, 5], "spilt"),
        ([9], "late"),
    ]


@pytest.mark.parametrize(("rows", "words"), [("5-3", "backwards"), ("1-999999999", "up to 20,000"), ("3-", "a range")])
def test_a_bad_range_is_refused(client, rows, words):
    assert words in client.post("/api/analyses/", {"text": CARS, "exclude": rows}).json()["error"]["message"]
