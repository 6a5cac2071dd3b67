import pytest
from django.test import Client

from analyses.models import Analysis, OwnerKey, Source
from tests.web.site import CLASS_LIST, HOURS, as_file, bearer, create, id_of, upload

pytestmark = pytest.mark.django_db
REGIONS = "x,region,y\n1,N,2\n2,N,4\n3,N,7\n4,N,8\n1,S,9\n2,S,1\n3,S,-999\n"


def test_the_answer_has_the_worked_example():
    answer = create(Client(enforce_csrf_checks=True), file=as_file(HOURS, "private.csv"))
    intercept, slope = answer["terms"]
    assert (answer["y"], answer["x"], answer["title"]) == ("score", ["hours"], "score against hours")
    assert (intercept["name"], intercept["estimate"], slope["estimate"]) == ("Intercept", 967 / 13, 25 / 13)
    assert (slope["std_error"], slope["t"], slope["p"]) == pytest.approx((1.873725734, 1.026338534, 0.380254106))
    assert answer["model"]["r_squared"] == pytest.approx(0.259875260)
    assert answer["rows"] == {"used": 5, "left_out": 0}
    assert answer["cross_check"]["agrees"]


def test_reading_gives_the_same_without_the_token(client):
    answer = create(client, text=HOURS)
    del answer["edit_token"], answer["edit_url"]
    assert client.get(f"/api/analyses/{answer['id']}/").json() == answer


def test_the_token_is_stored_only_as_a_hash(client):
    assert create(client, text=HOURS)["edit_token"] not in OwnerKey.objects.get().digest


def test_prediction_has_both_intervals_and_flags_extrapolation(client):
    url = f"/api/analyses/{create(client, text=HOURS)['id']}/predict/"
    inside = client.get(url, {"x": 6}).json()
    assert (inside["estimate"], inside["pi_low"], inside["pi_high"]) == pytest.approx((85.923077, 52.085828, 119.76033))
    assert not inside["extrapolated"]
    assert client.get(url, {"x": 9}).json()["extrapolated"]
    assert client.get(url, {"x": "six"}).status_code == client.get(url).status_code == 422


def test_confidence_sets_the_intervals(client):
    slope = client.get(f"/api/analyses/{create(client, text=HOURS)['id']}/?confidence=0.9").json()["terms"][1]
    assert slope["ci_high"] == pytest.approx(25 / 13 + 2.353363435 * 1.873725734)


def test_a_slope_is_tested_on_one_side_or_against_a_value(client):
    url = f"/api/analyses/{create(client, text=HOURS)['id']}/"
    assert client.get(url, {"alternative": "greater"}).json()["terms"][1]["test"]["p"] == pytest.approx(0.380254106 / 2)
    assert client.get(url, {"null_value": 1}).json()["terms"][1]["test"]["t"] == pytest.approx(12 / 13 / 1.873725734)


def test_columns_are_named_loosely_or_by_position(client):
    answer = create(client, text=HOURS, y=" HOURS ", x="#2")
    assert (answer["y"], answer["x"]) == ("hours", ["score"])


@pytest.mark.parametrize(
    ("fields", "used"),
    [
        ({"filter": "region=N"}, 4),
        ({"filter": ["region=N", "region=S"]}, 7),
        ({"filter": "x=2..3"}, 4),
        ({"filter": ["x=..3", "region=N"]}, 3),
        ({"missing": "y=-999"}, 6),
        ({"exclude": [1, 7]}, 5),
    ],
)
def test_rows_can_be_chosen(client, fields, used):
    assert create(client, text=REGIONS, x="x", y="y", **fields)["rows"] == {"used": used, "left_out": 7 - used}


def test_a_column_with_an_equals_sign_can_be_filtered(client):
    assert create(client, text="=1+1,y\n1,2\n2,4\n3,7\n4,8\n", filter="=1+1=2..")["rows"]["used"] == 3


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"y": "marks"}, "marks"),
        ({"degree": "two"}, "degree"),
        ({"degree": "11"}, "10"),
        ({"intercept": "maybe"}, "intercept"),
        ({"y_transform": "log"}, "log10"),
        ({"exclude": "99"}, "99"),
        ({"filter": "hours"}, "column=value"),
        ({"missing": "score=nan"}, "number"),
        ({"weight": "1/x"}, "weights"),
        ({"confidence": "95"}, "0.95"),
        ({"title": "x" * 201}, "200"),
        ({"from": "0" * 24}, "exactly one"),
    ],
)
def test_a_bad_option_is_refused_by_name_and_nothing_is_stored(client, fields, cause):
    response = client.post("/api/analyses/", {"text": HOURS, **fields})
    assert response.status_code == 422
    assert cause in response.json()["error"]["message"]
    assert not Source.objects.exists()


def test_an_option_in_the_query_is_not_passed_over(client):
    made = client.post("/api/analyses/?y=hours&x=score&confidence=0.9", {"text": HOURS}).json()
    assert (made["y"], made["x"], made["confidence"]) == ("hours", ["score"], 0.9)
    assert client.post("/api/analyses/?degre=2", {"text": HOURS}).json()["error"]["field"] == "degre"


def test_an_ambiguous_column_names_the_field_that_settles_it(client):
    text = "x\ty\n1\t1,250\n2\t2,375\n3\t3,125\n"
    error = client.post("/api/analyses/", {"text": text}).json()["error"]
    assert error["field"] == "decimal" and "decimal=comma" in error["message"]
    assert create(client, text=text, decimal="comma")["terms"][1]["estimate"] == 0.9375


def test_from_gives_other_columns_only_with_the_token(client):
    first = create(client, text=CLASS_LIST, x="hours", y="score")
    asked = {"from": first["id"], "x": "postcode", "y": "score"}
    refused = client.post("/api/analyses/", asked)
    assert refused.status_code == 422 and "pupil" not in refused.content.decode()
    assert client.post("/api/analyses/", asked, headers=bearer(first)).json()["x"] == ["postcode"]
    assert client.post("/api/analyses/", asked, headers={"Authorization": "Bearer wrong"}).status_code == 403


def test_a_copy_has_the_same_fit_and_outlives_the_original(client):
    first = create(client, text=HOURS, x="score", y="hours")
    copy = create(client, **{"from": first["id"]})
    client.delete(f"/api/analyses/{first['id']}/", headers=bearer(first))
    assert copy["terms"] == first["terms"]
    assert client.get(f"/api/analyses/{copy['id']}/data.csv").status_code == 200


def test_deleting_needs_this_analysiss_token_and_leaves_a_410(client):
    first, other = create(client, text=HOURS), create(client, text=HOURS)
    url = f"/api/analyses/{first['id']}/"
    assert client.delete(url).status_code == 401
    assert client.delete(url, headers=bearer(other)).status_code == 403
    assert client.delete(url, headers=bearer(first)).status_code == 204
    for link in (url, f"{url}predict/?x=1", f"{url}data.csv", first["url"]):
        assert client.get(link).status_code == 410


def test_the_api_ignores_cookies(client):
    url = upload(client)
    assert client.delete(f"/api/analyses/{id_of(url)}/").status_code == 401
    assert Analysis.objects.count() == 1


@pytest.mark.parametrize("path", ["analyses/nothing/", f"analyses/{'0' * 24}/", "analyses/%00/", "nothing"])
def test_an_unknown_address_is_a_json_404(client, path):
    response = client.get(f"/api/{path}")
    assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


def test_a_full_site_refuses_and_keeps_what_it_has(client, settings):
    first = create(client, text=HOURS)
    settings.SHOWFIT_MAX_STORED_BYTES = Source.objects.get().stored_bytes + 10
    response = client.post("/api/analyses/", {"text": HOURS})
    assert (response.status_code, response.json()["error"]["code"]) == (507, "storage_full")
    assert client.get(first["url"]).status_code == 200


def test_the_schema_describes_the_form_fields(client):
    body = client.get("/api/openapi.json").json()["paths"]["/api/analyses/"]["post"]["requestBody"]
    assert {"file", "from", "degree", "date_order"} <= set(
        body["content"]["multipart/form-data"]["schema"]["properties"]
    )


def test_a_missing_code_in_a_filters_column_does_not_pass_the_filter(client):
    text = "x,y,age\n1,2,50\n2,5,-999\n3,7,60\n4,8,70\n5,12,90\n"
    answer = create(client, text=text, x="x", y="y", filter="age=..80", missing="age=-999")
    assert {group["code"]: group["rows"] for group in answer["left_out"]} == {"filtered": [5], "missing_code": [2]}


def test_ambiguous_dates_name_both_ways_to_settle_them(client):
    text = "date,y\n01/02/2024,1\n03/04/2024,2\n05/09/2024,3\n"
    message = client.post("/api/analyses/", {"text": text}).json()["error"]["message"]
    assert "date_order=dmy" in message and "date_order=mdy" in message


def test_the_docs_page_gives_each_request_with_its_description(client):
    page = client.get("/api/docs").text
    assert "<strong>DELETE</strong> /api/analyses/{analysis_id}/" in page
    assert "<code>Authorization: Bearer &lt;edit_token&gt;</code>" in page
