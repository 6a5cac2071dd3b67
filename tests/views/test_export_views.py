import pytest
from django.test import Client

from tests.web.site import CLASS_LIST, create, upload

pytestmark = pytest.mark.django_db
EXPORTS = ("data.csv", "left-out.csv", "regression.py", "regression.R", "charts/scatter.json", "charts/leverage.json")


@pytest.fixture
def url(client):
    return upload(client, CLASS_LIST, name="oakfield.csv", y="score", x="hours")


@pytest.mark.parametrize("export", EXPORTS)
def test_a_viewer_gets_every_export_and_nothing_private_in_it(url, export):
    response = Client().get(url + export)
    assert response.status_code == 200
    everything = f"{response.headers} {response.content.decode()}".lower()
    assert not [
        secret for secret in ("oakfield", "pupil", "zebedee", "postcode", "90210", "expelled") if secret in everything
    ]


def test_only_the_owner_gets_the_text_of_a_cell_that_was_left_out(client, url):
    assert b"expelled" in client.get(f"{url}left-out.csv").content
    assert b"expelled" not in client.get(f"{url}left-out.csv?as=viewer").content


def test_the_api_gives_the_same_data_as_a_download(client):
    made = create(client, text=CLASS_LIST, y="score", x="hours")
    response = client.get(f"/api/analyses/{made['id']}/data.csv")
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    assert response["Content-Disposition"] == 'attachment; filename="data.csv"'
    assert response.content.splitlines()[1].startswith(b"1,2,70,78.2307692307")
    assert response.content == client.get(f"/a/{made['id']}/data.csv").content


def test_scripts_and_charts_follow_the_confidence_level(client, url):
    assert b"confidence = 0.99" in client.get(f"{url}regression.py?confidence=0.99").content
    assert "99% confidence" in client.get(f"{url}charts/scatter.json?confidence=0.99").json()["description"]
    assert client.get(f"{url}regression.R?confidence=7").status_code == 422


@pytest.mark.parametrize("name", ["pie", "added_1", "added_-1"])
def test_a_chart_that_the_fit_does_not_have_is_not_found(client, url, name):
    assert client.get(f"{url}charts/{name}.json").status_code == 404


def test_a_deleted_analysis_exports_nothing(client, url):
    client.post(f"{url}delete/")
    assert {client.get(url + export).status_code for export in EXPORTS} == {410}
