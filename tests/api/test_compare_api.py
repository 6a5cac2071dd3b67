"""Comparing models through the API: beside R, and across refits, copies and uploads."""

import random

import pytest

from analyses.models import Result, Source
from analyses.services import shared_rows
from analyses.stored import fit_from_json, fit_to_json
from tests.fitting.comparing.pairs import ATTITUDE, CARS, FROM_R, PAIRS, model
from tests.fitting.helpers import close
from tests.web.site import bearer, create

pytestmark = pytest.mark.django_db
GAPPY = "y,a,b,g\n3,1,5,p\n5,2,,q\n5,3,1,p\n9,4,4,q\n8,5,9,p\n13,6,,q\n12,7,2,p\n17,8,6,q\n15,9,3,p\n21,10,8,q\n"


def compared(client, first, second, status=200):
    response = client.get(f"/api/analyses/{first['id']}/compare/", {"with": second["id"]})
    assert response.status_code == status, response.json()
    return response.json() if status == 200 else response.json()["error"]


def beside(client, first, **fields):
    """Another model of the same dataset."""
    response = client.post("/api/analyses/", {"from": first["id"], **fields}, headers=bearer(first))
    assert response.status_code == 201, response.json()
    return response.json()


def shuffled(text):
    head, *rows = text.splitlines()
    random.Random(1).shuffle(rows)
    return "\n".join([head, *rows])


@pytest.mark.parametrize("name", PAIRS)
def test_criteria_effects_and_the_change_are_r_s(client, name):
    smaller = create(client, text=CARS, **PAIRS[name][0])
    larger, expected = beside(client, smaller, **PAIRS[name][1]), FROM_R[name]
    criteria = [each["model"][figure] for each in (smaller, larger) for figure in ("aic", "bic")]
    assert criteria == close(expected["criteria"])
    assert [each[figure] for each in larger["effects"] for figure in ("df", "f", "p")] == close(
        expected["effects"], 1e-7
    )
    sorted_otherwise = create(client, text=shuffled(CARS), **PAIRS[name][1])
    pairs = [(larger, smaller), (smaller, sorted_otherwise), (sorted_otherwise, smaller)]
    for first, second in pairs:
        change = compared(client, first, second)
        total = (larger if larger["specification"]["intercept"] else smaller)["model"]["ss_total"]
        figures = [*(change[figure] for figure in ("f", "df", "p", "ordinary_f")), change["delta_r_squared"] * total]
        assert figures == close(expected["change"], 1e-9)
        assert change["models"][0]["id"] == smaller["id"] and change["cross_check"]["digits"] >= 11


def test_the_worked_example_from_two_uploads(client):
    first = create(client, text=ATTITUDE, y="rating", x="complaints")
    second = create(client, text=ATTITUDE, y="rating", x=["complaints", "learning", "advance"])
    change = compared(client, first, second)
    assert [change[name] for name in ("delta_r_squared", "f", "p")] == close([0.04428084, 2.09781, 0.14301], 4e-5)
    assert (change["df"], change["df_residual"], change["relation"]) == (2, 26, "nested")
    assert [each["aic"] for each in change["models"]] == close([205.7638, 205.2758], 1e-6)
    assert [each["name"] for each in second["effects"]] == ["complaints", "learning", "advance"]
    assert change["reading"][:2] == [
        "Adding learning and advance raises R² by 0.0443, from 0.681 to 0.726.",
        "Chance alone could well give that much: F(2, 26) = 2.1, p = 0.143.",
    ]


@pytest.mark.parametrize(
    ("smaller", "larger", "relation"),
    [
        ("wt", "hp qsec", "not_nested"),
        ("ln(hp)", "hp hp^2 hp^3", "not_nested"),
        ("cyl", "gear wt", "not_nested"),
        ("wt hp", "hp wt", "same"),
        ("ln(hp)", "log10(hp)", "same"),
        ("wt hp", "wt+hp wt-hp", "same"),
    ],
)
def test_there_is_no_test_unless_one_model_lies_within_the_other(client, smaller, larger, relation):
    first, second = (create(client, text=CARS, **model(terms)) for terms in (smaller, larger))
    change = compared(client, first, second)
    assert (change["relation"], change["f"], change["p"]) == (relation, None, None)
    assert change["delta_r_squared"] == pytest.approx(second["model"]["r_squared"] - first["model"]["r_squared"])


def test_names_are_not_evidence(client):
    first = create(client, text=CARS, **model("wt"))
    renamed = create(
        client, text=CARS.replace("mpg", "economy").replace("wt", "mass"), **model("mass hp qsec", "economy")
    )
    assert compared(client, first, renamed)["f"] == close(FROM_R["block"]["change"][0])
    other_wt = create(client, text=CARS.replace(",2.62,", ",2.63,"), **model("wt hp"))
    assert compared(client, first, other_wt)["relation"] == "not_nested"
    other_y = create(client, text=CARS.replace("\n22.8,", "\n22.9,", 1), **model("wt hp"))
    assert compared(client, first, other_y, 422)["code"] == "different_data"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"y_transform": "ln"}, "different_y"),
        ({"y": "qsec"}, "different_y"),
        ({"weights": "drat"}, "different_weights"),
        ({"exclude": "3"}, "different_rows"),
        ({"filter": "hp=..200"}, "different_rows"),
    ],
)
def test_another_y_weights_or_rows_is_refused(client, fields, code):
    first = create(client, text=CARS, **model("wt"))
    for second in (
        beside(client, first, **model("wt hp") | fields),
        create(client, text=CARS, **model("wt hp") | fields),
    ):
        assert compared(client, first, second, 422)["code"] == code


def test_as_many_rows_with_the_same_y_may_still_be_other_rows(client):
    first = create(client, text=CARS, **model("wt", exclude="1"))  # Rows 1 and 2 both have 21 mpg.
    error = compared(client, first, beside(client, first, **model("hp qsec", exclude="2")), 422)
    assert "only the first uses row 2, and only the second uses row 1" in error["message"]


def test_the_same_rows_are_known_under_other_numbers_and_in_a_copy(client):
    larger = create(client, text=GAPPY, y="y", x=["a", "b"])
    tidied = create(client, text="\n".join(row for row in GAPPY.split() if ",," not in row), y="y", x="a")
    copy = create(client, **{"from": larger["id"]}, y="y", x="a", exclude=["2", "6"])
    for smaller in (tidied, copy):
        assert compared(client, smaller, larger)["f"] == close(larger["terms"][2]["t"] ** 2)


def test_one_request_refits_both_on_the_rows_that_they_share(client):
    first = create(client, text=GAPPY, y="y", x="a")
    second = beside(client, first, y="y", x=["a", "b"], exclude="1", exclude_reason="spilt")
    first = beside(client, first, y="y", x="a", exclude="10", exclude_reason="typo", title="Mine")
    assert "They share 6 rows" in compared(client, first, second, 422)["message"]
    response = client.post(f"/api/analyses/{first['id']}/compare/", {"with": second["id"]})
    change = response.json()
    direct = create(client, text=GAPPY, y="y", x=["a", "b"], exclude=["1", "10"])
    assert (response.status_code, change["n"], change["f"]) == (201, 6, close(direct["terms"][2]["t"] ** 2))
    refitted = client.get(f"/api/analyses/{change['models'][0]['id']}/").json()
    reasons = {group["reason_given"]: group["rows"] for group in refitted["left_out"]}
    assert (refitted["title"], reasons) == ("Mine", {"typo": [10], shared_rows.REASON: [1, 2, 6]})
    token = {"edit_token": change["edit_tokens"][refitted["id"]]}
    assert client.delete(f"/api/analyses/{refitted['id']}/", headers=bearer(token)).status_code == 204


def test_a_missing_or_gone_model_is_named(client):
    first, second, third = (create(client, text=CARS, **model(x)) for x in ("wt", "wt hp", "wt qsec"))
    assert client.get(f"/api/analyses/{first['id']}/compare/").json()["error"]["field"] == "with"
    assert compared(client, first, {"id": "nonsense"}, 404)["field"] == "with"
    client.delete(f"/api/analyses/{second['id']}/", headers=bearer(second))
    Source.objects.filter(analyses=third["id"]).update(withdrawn=True)
    assert [compared(client, first, gone, 410)["code"] for gone in (second, third)] == ["deleted", "withdrawn"]


def test_a_perfect_fit_has_no_criteria_and_no_test(client):
    text = "y,a,b\n3,1,1\n4,2,0\n9,3,3\n10,4,2\n15,5,5\n"
    first, second = create(client, text=text, y="y", x="a"), create(client, text=text, y="y", x=["a", "b"])
    assert (second["model"]["aic"], second["effects"][1]["f"]) == (None, None) and "scatter" in second["undefined"][
        "aic"
    ]
    change = compared(client, first, second)
    assert (change["relation"], change["f"]) == ("nested", None)
    assert change["delta_r_squared"] == close(1 - first["model"]["r_squared"])


def test_a_large_weighted_fit_without_its_stored_total_of_weights_has_the_same_aic(client):
    """Stored format 1 has no such total."""
    made = create(client, text="y,x\n" + "\n".join(f"{i * i % 97},{i}" for i in range(1, 1200)), y="y", weights="1/x")
    result = Result.objects.get(analysis=made["id"])
    fit = fit_from_json(bytes(result.fit))
    object.__setattr__(fit.observations, "log_weights", None)
    Result.objects.filter(analysis=made["id"]).update(fit=fit_to_json(fit))
    # R: i <- 1:1199; AIC(lm(i^2 %% 97 ~ i, weights = 1/i))
    for answer in (made, client.get(f"/api/analyses/{made['id']}/").json()):
        assert answer["model"]["aic"] == close(12871.8920268711)


def test_high_powers_of_timestamps_keep_their_digits(client):
    text = "y,t\n" + "\n".join(f"{i * i * 7 % 23},{1_700_000_000 + i}" for i in range(40))
    shifted = [create(client, text=text, y="y", x="t-1700000020", degree=degree, robust="true") for degree in (3, 6)]
    raw = [create(client, text=text, y="y", x="t", degree=degree, robust="true") for degree in (3, 6)]
    expected = compared(client, *shifted)["f"]
    for pair in (raw, (shifted[0], raw[1]), (raw[0], shifted[1])):
        assert compared(client, *pair)["f"] == close(expected, 1e-8)
