"""Nothing done on the calibration page loses the unknowns, and a saved batch stays as it was judged."""

import re

import pytest
from django.test import Client
from pytest import approx

from analyses.models import Analysis, Batch
from tests.fitting.diagnostics.data import MASSART
from tests.report.fits import csv_of
from tests.web.site import bearer, create, made, upload, words_of

pytestmark = pytest.mark.django_db

UNKNOWNS = {"unknowns": "River, 90"}
ADDITIONS = "added,signal\n0,0.32\n5,0.41\n10,0.52\n15,0.60\n20,0.70\n25,0.77\n30,0.89\n"


@pytest.fixture
def page(client):
    return upload(client, csv_of(MASSART), x="concentration", y="signal") + "calibration/"


def changed(client, page, **fields):
    """The page's words after a change, and the address that it then has."""
    response = client.post(page, UNKNOWNS | fields)
    assert response.status_code == 200, words_of(response)
    return words_of(response), response["HX-Push-Url"]


def test_leaving_out_and_putting_back_keep_the_unknowns_and_the_limit(client, page):
    words, address = changed(client, page, exclude=2, exclude_reason="spilt", limit="5.5")
    assert "The reason given: “spilt”" in words and "1 unknown, none flagged" in words
    assert address.endswith("?limit=5.5")
    words, address = changed(client, address, include=2, limit="5.5")
    assert "River 43.94" in words and address == page + "?limit=5.5"


def test_weights_of_x_take_the_blank_out_and_none_bring_it_back(client, page):
    words, address = changed(client, page, weights="1/x^2", curve="quadratic")
    assert "5 rows, weighted by 1/x²" in words and "concentration²" in words
    assert changed(client, address, weights="none", curve="line")[1] == page


def test_a_refit_that_is_refused_or_cannot_be_read_backwards_keeps_the_unknowns(client, page):
    response = client.post(page, UNKNOWNS | {"exclude": [1, 2, 3, 4, 5]})
    assert response.status_code == 422 and "River 43.94" in words_of(response)
    words, _ = changed(client, page, change="degree=3")
    assert "cannot be read backwards" in words and "River, 90" in words


def test_a_viewers_change_makes_a_copy_that_they_own(page):
    viewer = Client()
    words, address = changed(viewer, page, curve="origin")
    assert "your own copy" in words and address != page
    assert "Save the batch" in words_of(viewer.get(address))


def test_a_batch_reopens_as_it_was_judged_whatever_its_link_says(client, page):
    report = {"limit": "5", "confidence": "0.99", "name": "Run 7", "analyst": "RK", "date": "4 May"}
    link = made(client.post(page, UNKNOWNS | report | {"action": "save"}))
    for query in ("", "?limit=50&confidence=0.8"):
        words = words_of(Client().get(link + query))
        assert "not read back within 5%" in words and "99% interval" in words
        assert "Run Run 7 Analyst RK Date measured 4 May Analyst's signature" in words
    assert b"99% low" in client.get(link + "unknowns.csv").content


def test_a_batch_saved_without_criteria_takes_them_from_its_link(client, page):
    link = made(client.post(page, UNKNOWNS | {"action": "save"}))
    Batch.objects.update(details={}, unknowns=[{"name": "River", "signals": [90], "dilution": 1}])
    assert "within 5%" in words_of(client.get(link + "?limit=5"))


def test_a_limit_that_cannot_be_read_is_not_saved_as_the_usual_one(client, page):
    assert "Give a percentage" in words_of(client.post(page, UNKNOWNS | {"action": "save", "limit": "five"}))
    assert not Batch.objects.exists()


def test_the_api_keeps_a_batchs_criteria_too(client):
    created = create(client, text=csv_of(MASSART))
    batches = f"/api/analyses/{created['id']}/batches/"
    saved = client.post(
        batches + "?limit=5&confidence=0.99", {"text": "90"}, "application/json", headers=bearer(created)
    )
    one = f"{batches}{saved.json()['id']}/"
    assert [client.get(one).json()[name] for name in ("limit_percent", "confidence")] == [5, 0.99]
    assert client.get(one + "?confidence=0.95").json()["unknowns"][0]["ci_high"] == approx(43.9398 + 4.9081, abs=1e-3)


def test_a_refit_still_lists_the_batches_and_can_measure_one_again(client, page):
    made(
        client.post(
            page, {"unknowns": "007, 90, 91, 10x", "role": ["name", "", "", ""], "action": "save", "name": "Monday"}
        )
    )
    words, address = changed(client, page, curve="origin")
    assert "Monday" in words and "on another fit" in words
    again = f"{address}?batch={Batch.objects.get().pk}"
    assert re.search(r"007 [\d.]+ .* 90, 91 × 10", words_of(client.get(again)))
    assert "007" not in words_of(Client().get(again))
    assert Analysis.objects.count() == 2


@pytest.mark.parametrize(("signals", "flagged"), [([90, 88, 10], True), ([90, 88], False), ([3, 6], False)])
def test_replicates_are_flagged_when_they_disagree_by_more_than_noise(client, signals, flagged):
    path = f"/api/analyses/{create(client, text=csv_of(MASSART))['id']}/unknowns/"
    (found,) = client.post(path, {"unknowns": [{"signals": signals}]}, "application/json").json()["unknowns"]
    assert ("replicates_disagree" in found["flags"]) is flagged


def test_limits_far_below_the_standards_come_with_a_caveat(client, page):
    url = upload(client, "c,area\n100,1000.1\n200,1999.8\n300,3000.2\n400,3999.9\n")
    assert "times below the lowest standard, 100" in words_of(client.get(url + "calibration/"))
    assert "ICH Q2" in client.get(f"/api/analyses/{url.split('/')[2]}/calibration/").json()["limits"]["caveat"]
    assert "ICH Q2" not in words_of(client.get(page))


def test_standard_additions_agree_with_the_worked_example(client):
    created = create(client, text=ADDITIONS)
    found = client.get(f"/api/analyses/{created['id']}/additions/").json()
    assert [found["ci_low"], found["estimate"], found["ci_high"]] == approx([15.338073, 17.260536, 19.182999])
    words = words_of(client.get(f"/a/{created['id']}/additions/?dilution=10"))
    assert "The sample holds 172.6" in words and "153.4 to 191.8" in words


@pytest.mark.parametrize("model", [{"degree": 2}, {"intercept": "false"}, {"y_transform": "ln"}])
def test_standard_additions_need_a_straight_line_and_offer_one(client, model):
    created = create(client, text=ADDITIONS, **model)
    assert client.get(f"/api/analyses/{created['id']}/additions/").json()["error"]["code"] == "not_additions"
    assert "Fit a straight line" in words_of(client.get(f"/a/{created['id']}/additions/"))


def test_known_uncertainties_set_an_unknowns_interval_whatever_the_scatter(client):
    """y = 2x exactly with σ = 0.3. At the middle, 1.96 × (0.3 / 2) × √(1 + 1/3)."""
    created = create(client, text="x,y\n1,2\n2,4\n3,6\n", uncertainty="y=0.3")
    found = client.get(f"/api/analyses/{created['id']}/inverse/?y=4").json()
    assert found["ci_high"] - found["estimate"] == approx(0.339476, abs=1e-6)
