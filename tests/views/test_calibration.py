import csv
import io

import pytest
from django.test import Client
from pytest import approx

from analyses.models import Batch
from tests.fitting.diagnostics.data import MASSART, WIDE_RANGE
from tests.report.fits import EVERY_KIND, csv_of, example
from tests.web.site import bearer, create, id_of, made, refit, upload, words_of

pytestmark = pytest.mark.django_db

PASTED = "name,signal,dilution\nRiver,15,1\n=1+1 <b>,90,10"


@pytest.fixture
def page(client):
    return upload(client, csv_of(MASSART), x="concentration", y="signal") + "calibration/"


@pytest.fixture
def created(client):
    return create(client, text=csv_of(MASSART), x="concentration", y="signal")


def api(created, path):
    return f"/api/analyses/{created['id']}/{path}"


def save(client, page):
    return made(client.post(page, {"unknowns": PASTED, "action": "save", "name": "Tuesday's run"}))


def test_the_page_judges_the_standards_against_the_limit_asked_for(client, page):
    assert "All 5 standards read back within 15%." in words_of(client.get(page))
    words = words_of(client.get(page + "?limit=5,5"))
    assert "1 of 5 standards does not read back within 5.5%. The one at 10 reads 7.8% too low." in words
    assert "4.981 3.3 σ / S ≈ 3.3 × 2.99116 / 1.98171" in words


def test_a_bad_limit_is_explained_and_the_default_used(client, page):
    words = words_of(client.get(page + "?limit=-3"))
    assert "Give a percentage above 0" in words and "within 15%" in words


def test_taking_up_the_offer_returns_to_a_calibration_that_passes(client):
    url = upload(client, csv_of(WIDE_RANGE) + "0,0.1\n", x="dose", y="area")
    response = client.get(url + "calibration/")
    assert "Weight by 1/x², without the blank" in words_of(response)
    weighted = refit(
        client,
        url,
        next="calibration",
        **dict(client.get(f"/api/analyses/{id_of(url)}/calibration/").json()["weighting"][0]["fields"]),
    )
    assert "All 8 standards read back within 15%." in words_of(client.get(weighted))


def test_a_fit_that_cannot_be_inverted_says_why_and_offers_one_that_can(client):
    words = words_of(client.get(upload(client, csv_of(MASSART), degree="3") + "calibration/"))
    assert "degree 3" in words and "Fit a straight line" in words


def test_a_viewer_can_compute_a_batch_but_not_save_it(page):
    viewer = Client()
    response = viewer.post(page, {"unknowns": PASTED})
    assert "River Below LOQ 6.094 1.187 to 11" in words_of(response)
    assert "Save the batch" not in words_of(response) and b"<b>" not in response.content
    assert viewer.post(page, {"unknowns": PASTED, "action": "save"}).status_code == 404
    assert not Batch.objects.exists()


def test_a_fault_in_the_batch_keeps_the_text(client, page):
    response = client.post(page, {"unknowns": "River,15\nLake,1S"})
    assert response.status_code == 422
    assert "River,15 Lake,1S" in words_of(response) and "Line 2: “1S” is not a number" in words_of(response)


def test_the_download_has_full_precision_and_no_formulas(client, page):
    response = client.post(page, {"unknowns": PASTED, "action": "download"})
    river, other = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (float(river["concentration"]), river["flags"]) == (approx(6.093810073), "Below LOQ")
    assert (other["name"], float(other["95% high"])) == ("'=1+1 <b>", approx(488.479, abs=1e-3))


def test_a_saved_batch_opens_by_its_link_but_is_listed_only_to_the_owner(client, page):
    link, viewer = save(client, page), Client()
    assert "439.4" in words_of(viewer.get(link))
    assert b"River" in viewer.get(link + "unknowns.csv").content
    assert "Tuesday's run" in words_of(client.get(page))
    for response in (viewer.get(page), client.get(page + "?as=viewer")):
        assert "Tuesday" not in words_of(response) and link not in response.content.decode()


def test_only_the_owner_deletes_a_batch(client, page):
    link = save(client, page)
    assert Client().post(link + "delete/").status_code == 404
    assert made(client.post(link + "delete/")) == page
    assert client.get(link).status_code == 404


def test_a_batch_belongs_to_its_analysis_and_goes_with_it(client, page):
    link = save(client, page)
    assert client.get(f"{upload(client)}calibration/{link.split('/')[-2]}/").status_code == 404
    client.post(page.replace("calibration", "delete"))
    assert client.get(link).status_code == 410
    assert not Batch.objects.exists()


def test_inverse_takes_replicates_and_a_confidence_level(client, created):
    found = client.get(api(created, "inverse/"), {"y": [90] * 5}).json()
    assert [found["estimate"], found["ci_low"], found["ci_high"]] == approx([43.9398, 40.7713, 47.1083], abs=1e-4)
    assert found["extrapolated"] is False
    wider = client.get(api(created, "inverse/?y=90&confidence=0.99")).json()
    assert wider["ci_high"] - wider["estimate"] == approx(4.9081 * 4.604095 / 2.776445, abs=1e-3)
    assert client.get(api(created, "inverse/?y=200")).json()["extrapolated"] is True


@pytest.mark.parametrize("query", ["", "y=abc", "y=nan", "y=1e999", "y=90&confidence=95"])
def test_inverse_refuses_what_is_no_signal_or_level(client, created, query):
    response = client.get(api(created, f"inverse/?{query}"))
    assert response.status_code == 422 and response.json()["error"]["message"]


def test_the_summary_has_the_standards_and_the_limits(client, created):
    summary = client.get(api(created, "calibration/?limit=5.5")).json()
    assert [one["within_limit"] for one in summary["standards"]] == [None, False, True, True, True, True]
    assert summary["limits"]["detection"] == approx(4.980957)


def test_a_limit_that_reads_two_ways_is_asked_about(client, page):
    assert "“1,250” could be 1.25 or 1250" in words_of(client.get(page + "?limit=1,250"))
    assert "within 20%" in words_of(client.get(page, {"limit": "20%"}))


def test_a_standard_that_was_left_out_can_be_put_back_but_not_a_weighted_blank(client):
    url = upload(client, csv_of(MASSART), x="concentration", y="signal")
    words = words_of(client.get(refit(client, url, weights="1/x", exclude=[1, 3]) + "calibration/"))
    assert "Put back row 3" in words
    assert "Put back row 1" not in words


def test_unknowns_go_as_objects_or_as_text(client, created):
    as_objects = {"unknowns": [{"name": "River", "signals": [15], "dilution": 10}]}
    answers = [
        client.post(api(created, "unknowns/"), body, "application/json").json()
        for body in (as_objects, {"text": "River 15 10x"})
    ]
    assert answers[0]["unknowns"] == answers[1]["unknowns"]
    assert "Dilution factors: column 3" in answers[1]["reading"]
    assert answers[0]["unknowns"][0]["estimate"] == approx(60.938, abs=1e-3)


@pytest.mark.parametrize("unknown", [{"signals": []}, {"signals": [1], "dilution": 0}, {"signals": [1], "dilute": 9}])
def test_a_malformed_unknown_is_refused(client, created, unknown):
    assert client.post(api(created, "unknowns/"), {"unknowns": [unknown]}, "application/json").status_code == 422


def test_batches_are_saved_listed_and_deleted_only_with_the_token(client, created):
    batches, body, token = api(created, "batches/"), {"name": "Run", "text": PASTED}, bearer(created)
    assert client.post(batches, body, "application/json").status_code == 401
    saved = client.post(batches, body, "application/json", headers=token).json()
    assert client.get(f"{batches}{saved['id']}/").json() == saved | {"reading": ""}
    assert client.get(batches).status_code == 401
    assert client.get(batches, headers={"Authorization": "Bearer wrong"}).status_code == 403
    assert [batch["url"] for batch in client.get(batches, headers=token).json()] == [saved["url"]]
    assert client.delete(f"{batches}{saved['id']}/").status_code == 401
    assert client.delete(f"{batches}{saved['id']}/", headers=token).status_code == 204
    assert not Batch.objects.exists()


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_kind_of_fit_is_calibrated_or_told_why_not(client, page, kind, monkeypatch):
    monkeypatch.setattr("analyses.services.access.load_fit", lambda analysis: example(kind)[1])
    response = client.post(page, {"unknowns": "0\n-3\n40\n1e-300\n1.7e308"})
    words = words_of(response)
    assert response.status_code == 200
    assert "5 unknowns" in words or "cannot be read backwards" in words
    assert not {"nan", "inf", "None"} & set(words.split())


def test_the_page_of_a_large_fit_is_bounded_and_says_so(client):
    rows = "".join(f"{x / 7:.3f},{x + x * 7919 % 5003}\n" for x in range(1, 6001))
    response = client.get(upload(client, "dose,area\n" + rows, x="dose", y="area") + "calibration/")
    assert len(response.content) < 300_000
    assert "the most extreme, and an even sample" in words_of(response)
