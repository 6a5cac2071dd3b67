"""Interactions on the results page: simple slopes in words, their charts, and editing the data under them."""

import pytest

from tests.views.test_editing import grid_of, send
from tests.web.forms import press
from tests.web.site import create, figures, made, upload, words_of

pytestmark = pytest.mark.django_db
# Each pair of rows lies 1 above and 1 below y = 2·dose where supp is OJ, and y = 10 − 3·dose where it is VC.
TEETH = "dose,supp,age,y\n" + "".join(
    f"{dose},{supp},{age},{(2 * dose if supp == 'OJ' else 10 - 3 * dose) + error}\n"
    for dose in (1, 2, 4)
    for supp in ("OJ", "VC")
    for age in (10, 20)
    for error in (-1, 1)
)


def slopes(client, **fields):
    return create(client, text=TEETH, y="y", **fields)["simple_slopes"]


def test_each_simple_slope_is_put_in_words(client):
    words = words_of(client.get(upload(client, TEETH, y="y", x=["dose", "supp"], interact="dose:supp")))
    assert "Where supp is OJ, each increase of 1 in dose goes with a rise of 2 in predicted y. Slope 2;" in words
    assert "Where supp is VC, each increase of 1 in dose goes with a fall of 3 in predicted y. Slope −3;" in words
    assert "The fitted effect of dose depends on supp." in words


def test_among_categories_each_level_is_set_against_the_baseline(client):
    found = slopes(client, x=["supp", "dose"], categorical="dose", interact="supp:dose")
    assert [(each["where"], each["between"], each["estimate"]) for each in found] == [
        ({"dose": dose}, ["OJ", "VC"], gap) for dose, gap in (("1", 5), ("2", 0), ("4", -10))
    ]


def test_a_curved_effect_is_given_across_a_range(client):
    found = slopes(client, x=["dose", "dose^2", "supp"], interact=["dose:supp", "dose^2:supp"])
    assert [(each["between"], each["estimate"]) for each in found] == [([1, 4], 6), ([1, 4], -9)]


def test_what_else_the_effect_depends_on_is_named(client):
    url = upload(client, TEETH, y="y", x=["dose", "supp", "age"], interact=["dose:age", "dose:supp"])
    assert "These hold where supp is OJ" in words_of(client.get(url))
    assert figures(client, url)["simple_slopes"][0]["where"] == {"age": 10, "supp": "OJ"}


def test_the_chart_has_a_line_for_each_setting(client):
    url = upload(client, TEETH, y="y", x=["dose", "supp", "age"], interact="dose:supp")
    traces = client.get(f"{url}charts/interaction_0.json").json()["figure"]["data"]
    ends = {each["name"]: (each["y"][0], each["y"][-1]) for each in traces if each["uid"].startswith("line")}
    assert ends == {"supp: OJ": (2, 8), "supp: VC": (7, -2)}


def test_an_interaction_of_every_predictor_is_the_main_chart_with_every_row_on_it(client):
    crossed = ["dose:supp", "dose:age", "supp:age", "dose:supp:age"]
    url = upload(client, TEETH, y="y", x=["dose", "supp", "age"], interact=crossed, exclude=5)
    traces = client.get(f"{url}charts/scatter.json").json()["figure"]["data"]
    assert sum(each["uid"].startswith("line") for each in traces) == 4
    assert sorted(row for each in traces for row in each.get("customdata", ())) == list(range(1, 25))


@pytest.mark.parametrize("columns", [None, [1, 2, 3, 4]], ids=["without a script", "with one"])
def test_columns_renamed_in_the_grid_keep_their_expressions_interactions_and_reasons(client, columns):
    model = {"x": ["ln(dose + 1)", "supp"], "interact": "ln(dose + 1):supp", "exclude": ["1-3 (spilt)", "9 (late)"]}
    url = upload(client, TEETH, y="y/age", **model)
    cells = [["daily dose", "form: given", "weeks", "growth"], *grid_of(client, url)[1:]]
    asked = client.get(made(send(client, url, cells, columns=columns)))
    before, after = figures(client, url), figures(client, made(press(client, asked, "Fit, and let the link show")))
    assert (after["y"], after["specification"]["interact"]) == ("growth/weeks", ["ln(`daily dose` + 1):`form: given`"])
    assert (after["model"], after["left_out"]) == (before["model"], before["left_out"])


def test_the_doubt_about_an_interaction_is_that_of_all_its_terms(client):
    """The three-way term is 0 here, but the slope of dose plainly depends on supp."""
    crossed = ["dose:supp", "dose:age", "supp:age", "dose:supp:age"]
    text = TEETH + "3,OJ,10,6.5\n"
    reading = create(client, text=text, y="y", x=["dose", "supp", "age"], interact=crossed)["reading"][0]
    assert reading.startswith("The fitted effect of dose depends on supp and age. Where")
    reading = create(
        client, text=text, y="y", x=["age", "dose"], categorical="dose", interact="age:dose", exclude=[25, 1]
    )["reading"][0]
    assert reading.startswith("The fitted effect of age depends on dose, though that could be chance")
