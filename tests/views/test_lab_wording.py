"""What a student or a chemist types and reads on the way through a lab report or a calibration."""

import math
import re

import pytest
from pytest import approx

from analyses.calibration.examples import ELISA
from tests.fitting.diagnostics.data import MASSART, WIDE_RANGE
from tests.report.fits import csv_of
from tests.web.site import create, figures, made, upload, words_of

pytestmark = pytest.mark.django_db

RATES = "T,k\n20,0.0012\n30,0.0031\n40,0.0072\n50,0.0165\n60,0.034\n70,0.071\n"
SLOPE_OF_4 = "L,T2\n1,4.1\n2,7.8\n3,12.1\n"
MILLER = "added,signal\n0,0.32\n5,0.41\n10,0.52\n15,0.60\n20,0.70\n25,0.77\n30,0.89\n"  # which holds 17.3


def test_a_shape_that_the_rows_only_begin_is_not_called_closest(client):
    gallery = client.get(upload(client, RATES, x="T", y="k") + "curves/").context["gallery"]
    cards = {card.title: card for card in gallery.fitting}
    assert gallery.fitting[0].title == "Exponential"
    for title in ("Gaussian peak", "Approach to a plateau"):
        assert not cards[title].badge and "These rows" in cards[title].remark


def test_the_letter_pi_is_the_constant_and_never_a_parameter(client):
    url = upload(client, SLOPE_OF_4, x="L", y="T2")
    assert figures(client, url, "quantity/?quantity=4*π²/slope")["estimate"] == approx(math.pi**2)
    assert "Put * between a number and a name" in words_of(client.get(f"{url}?quantity=4π²/slope"))
    curve = create(client, text=SLOPE_OF_4, x="L", y="T2", equation="π*x + c")
    assert [term["name"] for term in curve["terms"]] == ["c"]


def test_a_quantitys_interval_comes_before_the_other_kind_of_uncertainty(client):
    url = upload(client, SLOPE_OF_4, x="L", y="T2", uncertainty="T2=0.1")
    working = words_of(client.get(f"{url}?quantity=1/slope")).partition("The derivative by slope")[2]
    assert working.index("95% interval") < working.index("Scaled to the scatter")


@pytest.mark.parametrize("typed", ["10", "10x", "1:10"])
def test_standard_additions_take_a_dilution_as_unknowns_do(client, typed):
    url = upload(client, MILLER, x="added", y="signal")
    assert figures(client, url, f"additions/?dilution={typed}")["estimate"] == approx(173, abs=0.5)


def test_yorks_line_says_why_it_cannot_calibrate_and_offers_the_ordinary_one(client):
    page = upload(client, MILLER, x="added", y="signal", uncertainty=["added=0.2", "signal=0.01"]) + "calibration/"
    refused = client.get(page)
    assert "takes each standard's added as exact" in words_of(refused)
    ((_, change),) = refused.context["remedies"]
    assert "The standards, read back" in words_of(client.get(made(client.post(page, {"change": change}))))


def test_a_report_leads_back_to_its_fit_and_leaves_out_what_says_nothing(client):
    url = upload(client, csv_of(MASSART), x="concentration", y="signal")
    words = words_of(client.post(f"{url}calibration/", {"unknowns": "Rain,5"}))
    assert f"Made with Showfit: http://testserver{url}" in words
    assert "Below LOD" in words and "Below LOQ" not in words and "Lack of fit" not in words


def test_bent_standards_are_offered_a_curve_and_straight_ones_weights(client):
    run = upload(client, ELISA, next="calibration")
    words = words_of(client.get(run))
    assert "bend away from this fit" in words and "Weight by" not in words
    chosen = client.post(run, {"curve.IL-6 (pg/mL)": ["line", "logistic4"]}, follow=True)
    assert "All 14 standards read back" in words_of(chosen)

    words = words_of(client.get(upload(client, csv_of(WIDE_RANGE), next="calibration")))
    assert "Weight by 1/x²" in words and "bend away" not in words


def test_a_run_with_a_column_for_each_analyte_is_set_up_in_one_go(client):
    text = "Type,Pb,Cd,Level\nStd,1020,410,1\nStd,5100,2030,5\nStd,10100,4120,10\nSample,2300,55,\n"
    run = upload(client, text, next="calibration")
    assert len(client.get(run).context["pairs"]) == 2
    reports = client.post(run, {"x": ["Level", ""], "y": ["Pb", "Cd"]}, follow=True).context["reports"]
    assert [(each["name"], each["all_pass"]) for each in reports] == [("Pb", True), ("Cd", True)]


def test_an_arrhenius_factor_has_few_digits_however_it_is_found(client):
    kelvins = "1/(T + 273.15)"
    line = upload(client, RATES, x=kelvins, y="k", y_transform="ln")
    # R: exp(coef(lm(log(k) ~ I(1/(T + 273.15))))[1])
    assert "k = 1.588 × 10⁹ × e^(" in words_of(client.get(line))
    pages = (
        line,
        upload(client, RATES, x=kelvins, y="k", y_transform="ln", uncertainty="k=5%") + "?quantity=exp(intercept)",
        upload(client, RATES, x="T", y="k", equation="A*exp(-E/(8.314*(x + 273.15)))"),
    )
    for page in pages:
        # The steps and the cross-check show the arithmetic, which needs every digit.
        working = r'<section id="steps".*?</section>|<details[^>]* id="cross-check".*?</details>'
        assert re.findall(r"\d+(?:,\d{3}){2,}", re.sub(working, "", client.get(page).text, flags=re.S)) == []
