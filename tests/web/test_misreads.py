"""Inputs that are easy to misread, to lose rows of or to give away, each sent through the API."""

import re
import tomllib
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

pytestmark = pytest.mark.django_db

HERE = Path(__file__).parent
CASES = tomllib.loads((HERE / "misreads.toml").read_text(encoding="utf-8"))["case"]
API = "/api/analyses/"


def send(case, answer=()):
    fields = {name: [value] for name, value in case.get("options", {}).items()}
    for name in dict(answer):
        fields[name] = [value for field, value in answer if field == name]
    if "file" in case:
        fields["file"] = SimpleUploadedFile(case["file"], (HERE / "misreads" / case["file"]).read_bytes())
    else:
        fields["text"] = case["text"]
    return Client().post(API, fields)


def is_question(response):
    return response.status_code == 422 and bool(response.json()["error"]["options"])


def is_right(response, case):
    found = response.json()
    expected = (case["rows"], pytest.approx(case["slope"], rel=1e-9))
    return response.status_code == 201 and (found["rows"]["used"], found["terms"][1]["estimate"]) == expected


def said(response):
    """The notes of a result, or a question with its options."""
    if response.status_code == 201:
        return [note["message"] for note in response.json()["notes"]]
    assert is_question(response), response.text
    error = response.json()["error"]
    return [error["message"], *(option["label"] for option in error["options"])]


def seen_by_a_viewer(analysis, token=None):
    """The API's answers, the result's page, and everything of this analysis that the page links to."""
    viewer, page = Client(), f"/a/{analysis}/"
    result = viewer.get(page)
    assert result.status_code == 200
    links = set(re.findall(rf'(?:href|action|src)="({page}[^"#]*)', result.text))
    for address in sorted({page, f"{API}{analysis}/", f"{API}{analysis}/data.csv", *links}):
        response = viewer.get(address, follow=True, headers={"Authorization": f"Bearer {token}"} if token else {})
        yield address, response.getvalue().decode(errors="replace")


def assert_private(pattern, analysis):
    seen = dict(seen_by_a_viewer(analysis))
    copy = Client().post(API, {"from": analysis})
    seen["the answer to a copy"] = copy.text
    if copy.status_code == 201:
        seen |= seen_by_a_viewer(copy.json()["id"], copy.json()["edit_token"])
    assert [where for where, text in seen.items() if re.search(pattern, text)] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_it_is_read_rightly_or_asked_about_and_nothing_private_shows(case):
    assert case.keys() & {"rows", "refused", "pointed_out", "private"}
    response = send(case)
    if "refused" in case:
        assert response.status_code == 422, response.text
        assert re.search(case["refused"], response.json()["error"]["message"])
    if "pointed_out" in case:
        assert any(re.search(case["pointed_out"], text) for text in said(response)), said(response)
    if "rows" in case:
        if case.get("may_ask") and is_question(response):
            answers = [send(case, option["fields"]) for option in response.json()["error"]["options"]]
            response = next((answer for answer in answers if is_right(answer, case)), response)
        assert is_right(response, case), response.text[:2000]
    if "private" in case:
        # With nothing to publish unasked, a refusal is right: only the sender gets it, and no link is made.
        assert response.status_code in (201, 422), response.text
        if response.status_code == 201:
            assert_private(case["private"], response.json()["id"])
