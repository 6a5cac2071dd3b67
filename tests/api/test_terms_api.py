"""Calculated columns and interactions, as a program asks for them."""

import pytest

from tests.fitting import nist
from tests.shared_data import SHARED, needs_shared
from tests.web.site import create

pytestmark = pytest.mark.django_db
PENDULUM = "L,T\n0.2,0.90\n0.4,1.27\n0.6,1.55\n0.8,1.80\n1,2.01\n"
# y = 1 + 2a + 3b + 4ab exactly, under names that need care.
PRODUCT = "a,time: start,a^2,y\n" + "".join(
    f"{a},{b},{a + 7 * b * b},{1 + 2 * a + 3 * b + 4 * a * b}\n" for a in (1, 2, 4) for b in (1, 3, 8)
)


def estimates(answer):
    return [term["estimate"] for term in answer["terms"]]


def test_a_calculated_response(client):
    answer = create(client, text=PENDULUM, y="T**2", x="L")
    assert (answer["y"], answer["terms"][1]["estimate"]) == ("T^2", 4.04365)
    assert estimates(create(client, **{"from": answer["id"]})) == estimates(answer)


@pytest.mark.parametrize("typed", ["a:time: start", "A : `time: start`", "#1:#2"])
def test_an_interaction_whose_member_has_a_colon(client, typed):
    answer = create(client, text=PRODUCT, y="y", x=["a", "time: start"], interact=typed)
    assert (estimates(answer), answer["specification"]["interact"]) == ([1, 2, 3, 4], ["a:`time: start`"])


def test_a_column_of_that_very_name_wins(client):
    url = "/api/analyses/{id}/predict/?x=2&x=3"
    assert client.get(url.format(**create(client, text=PRODUCT, y="y", x=["a", "a^2"]))).status_code == 200
    assert client.get(url.format(**create(client, text=PRODUCT, y="y", x=["a", "(a^2)"]))).status_code == 422


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"x": "Weight (kg)"}, "unknown_column", "no column “Weight (kg)”"),
        ({"x": "follow-up"}, "unknown_column", "no column “follow-up”"),
        ({"x": "a/b"}, "unknown_column", "no column “b”"),
        ({"x": "ln(a"}, "bad_expression", "closing bracket"),
        ({"x": "log(a)"}, "bad_expression", "Write ln"),
        ({"x": "a", "interact": "a"}, "bad_option", "two or three predictors"),
        ({"x": "a", "interact": "a:y:a:y"}, "bad_option", "two or three predictors"),
        ({"x": "a", "interact": "a:b"}, "unknown_column", "no column “b”"),
        ({"x": "a", "interact": "a:a"}, "bad_option", "different predictors"),
        ({"x": "a", "interact": "a:a^2"}, "bad_option", "Add “a^2” as an x too"),
    ],
)
def test_what_cannot_be_read_is_refused_in_its_own_terms(client, fields, code, words):
    error = client.post("/api/analyses/", {"text": PRODUCT, "y": "y", **fields}).json()["error"]
    assert error["code"] == code and words in error["message"]


@needs_shared
def test_filip_as_ten_powers_keeps_14_digits(client):
    reference = nist.load(SHARED / "nist", "Filip")
    answer = create(client, text=reference.text, y="y", x=[f"x^{power}" for power in range(1, 11)])
    assert estimates(answer) == pytest.approx(list(map(float, reference.certified["coefficients"])), rel=1e-14, abs=0)
    assert answer["cross_check"]["agrees"]


# y is the number of days since the first date.
YEARS = "day,y\n2020-01-01,0\n2021-01-01,366\n2022-01-01,731\n2026-01-01,2192\n"


@pytest.mark.parametrize(
    ("typed", "days", "remark"),
    [
        ("2027", 2557, "2027 is taken as 2027-01-01."),
        ("20270102", 2558, ""),
        ("2027 days", 2027, ""),
        ("500", 500, "500 is taken as days since 2020-01-01."),
    ],
)
def test_a_year_typed_for_a_date_is_that_year(client, typed, days, remark):
    answer = client.get(
        f"/api/analyses/{create(client, text=YEARS, y='y', x='day')['id']}/predict/", {"x": typed}
    ).json()
    assert answer["estimate"] == days and "".join(answer["remarks"]).startswith(remark)


def test_a_year_with_decimals_is_asked_about(client):
    answer = client.get(f"/api/analyses/{create(client, text=YEARS, y='y', x='day')['id']}/predict/", {"x": "2027.5"})
    assert answer.json()["error"]["code"] == "ambiguous_date"
