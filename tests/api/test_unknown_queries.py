"""A misspelt query parameter or word is refused, and does not quietly give the default's answer."""

import re

import pytest

from tests.web.site import HOURS, create

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("asked", "unknown"),
    [
        ("?confidance=0.99", "confidance"),
        ("?confidence.level=0.99", "confidence.level"),
        ("predict/?x=6&level=0.99", "level"),
        ("predict/?x=6&weights=4", "weights"),
        ("inverse/?y=90&dilution=10", "dilution"),
        ("calibration/?limits=5", "limits"),
        ("data.csv?column=all", "column"),
    ],
)
def test_a_field_that_this_request_does_not_take_is_named(client, asked, unknown):
    answer = client.get(f"/api/analyses/{create(client, text=HOURS)['id']}/{asked}")
    error = answer.json()["error"]
    assert (answer.status_code, error["code"], error["field"]) == (422, "unknown_field", unknown)


@pytest.mark.parametrize(
    ("asked", "field"),
    [("data.csv?columns=every", "columns"), ("data.csv?columns=x", "columns"), ("columns/?rows=full", "rows")],
)
def test_a_word_that_a_field_does_not_take_is_refused(client, asked, field):
    answer = client.get(f"/api/analyses/{create(client, text=HOURS)['id']}/{asked}")
    error = answer.json()["error"]
    assert (answer.status_code, error["code"], error["field"]) == (422, "bad_option", field)


def test_every_request_takes_what_the_schema_lists_and_a_level_but_nothing_else(client):
    def code_of(method, path, name):
        answer = client.generic(method, f"{re.sub('{.*?}', 'absent', path)}?{name}=1", "{}", "application/json")
        return answer.json()["error"]["code"]

    paths = client.get("/api/openapi.json").json()["paths"]
    assert "/api/analyses/{analysis_id}/check/" in paths
    for path, methods in paths.items():
        for method, operation in methods.items():
            listed = [parameter["name"] for parameter in operation["parameters"] if parameter["in"] == "query"]
            refused = [
                name for name in (*listed, "confidence", "x_y") if code_of(method, path, name) == "unknown_field"
            ]
            assert refused == ["x_y"], (method, path)
