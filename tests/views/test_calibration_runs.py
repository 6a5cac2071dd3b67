"""One run's file. Its standards lie on known lines, so each result can be worked out by eye."""

import csv
import io
import json
import re
from urllib.parse import urlencode

import pytest
from django.test import Client
from pytest import approx

from analyses.calibration.examples import ELISA
from analyses.models import Analysis, Batch
from tests.web.site import bearer, create, made, upload, words_of

pytestmark = pytest.mark.django_db

# Area/IS is 2c for lead and c/2 for zinc. The errors at each level cancel.
LONG = """Name,Type,Compound,Conc,Area,IS,Dilution
S1,Std,Lead,1,202,100,
S1,Std,Lead,1,396,200,
S2,Std,Lead,5,1000,100,
S3,Std,Lead,10,1000,50,
S1,Std,Zinc,2,101,100,
S1,Std,Zinc,2,99,100,
S2,Std,Zinc,10,500,100,
S3,Std,Zinc,20,2000,200,
Mid,QC,Lead,4,840,100,
Mid,QC,Zinc,8,300,100,
River,Sample,Lead,,600,100,1:10
River,Sample,Lead,,1200,200,1:10
River,Sample,Zinc,,n.d.,100,1:10
"""
WIDE = """ID,Sample type,Pb conc,Zn conc,Pb area,Zn area,ISTD area,RT
001,Standard,1,2,202,101,100,1.5
002,Standard,1,2,198,99,100,1.5
003,Standard,5,10,1000,500,100,1.6
004,Standard,10,20,1000,500,50,1.5
007,Unknown,,,600,400,100,1.4
"""


@pytest.fixture
def page(client):
    return upload(client, LONG, next="calibration")


def run_of(client, text, query=""):
    created = create(client, text=text)
    return client.get(f"/api/analyses/{created['id']}/run/?{query}", headers=bearer(created)).json()


def test_each_analyte_gets_its_curve_controls_and_unknowns(client):
    lead, zinc = run_of(client, LONG)["analytes"]
    assert [(one["recovery_percent"], one["within_limit"]) for each in (lead, zinc) for one in each["controls"]] == [
        (approx(105), True),
        (approx(75), False),
    ]
    assert [(one["name"], one["signals"], one["estimate"]) for one in lead["unknowns"]] == [
        ("River", [6, 6], approx(30))
    ]
    assert zinc["unknowns"][0]["flags"] == ["no_estimate", "missing_signal"]


def test_analytes_may_have_columns_of_their_own(client):
    found = [
        (each["name"], each["unknowns"][0]["name"], each["unknowns"][0]["estimate"])
        for each in run_of(client, WIDE)["analytes"]
    ]
    assert found == [("Pb area", "007", approx(3)), ("Zn area", "007", approx(8))]


def test_samples_that_share_only_a_generic_name_are_not_averaged(client):
    text = "Sample,conc,abs\nStd 1,1,2.1\nStd 1,1,1.9\nStd 2,5,10\nUnknown,,4\nUnknown,,8\n"
    assert [one["estimate"] for one in run_of(client, text)["analytes"][0]["unknowns"]] == approx([2, 4])


def test_each_choice_can_be_made_for_one_analyte_and_a_misspelt_one_is_refused(client):
    lead, zinc = run_of(client, LONG, "exclude.Lead=1&curve.Zinc=origin&is.QC=unused")["analytes"]
    assert [one["row"] for one in lead["calibration"]["standards"]] == [2, 3, 4]
    assert "+" not in zinc["equation"] and not zinc["controls"]
    assert run_of(client, LONG, "exclude.Led=1")["error"]["code"] == "unknown_field"


def test_what_is_not_clear_is_asked_and_what_is_unused_is_pointed_out(client):
    unclear = LONG.replace("Area,IS", "Counts,Height")
    assert run_of(client, unclear)["error"]["code"] == "choose_columns"
    assert run_of(client, unclear, "x=Conc&y=Counts/Height")["analytes"][0]["unknowns"][0]["estimate"] == approx(30)
    cautions = run_of(client, LONG.replace("QC", "Ref").replace("Dilution", "Multiplier"))["cautions"]
    assert ["Multiplier" in cautions[0], "Ref" in cautions[1]] == [True, True]


def test_an_analyte_without_standards_costs_the_others_nothing(client):
    lead, _, tin = run_of(client, LONG + "River,Sample,Tin,,5,100,\n")["analytes"]
    assert lead["unknowns"] and tin["why_not"] == "It has no standards."


def test_an_upload_opens_as_a_run_and_its_address_keeps_each_choice(client, page):
    assert page.endswith("/run/")
    assert "1 of 1 control is not recovered within 15%" in words_of(client.get(page))
    address = made(client.post(page, {"exclude.Lead": ["", "1"], "weights.Zinc": ["none", "1/x"], "limit": "30"}))
    words = words_of(client.get(address))
    assert "Put back row 1" in words and "weighted by 1/x" in words and "not recovered" not in words
    assert made(client.post(page, {"exclude.Lead": ["", "1"], "include.Lead": "1"})) == page
    assert Analysis.objects.count() == 1


def test_only_the_owner_sees_the_samples_until_the_run_is_saved(client, page):
    viewer, analysis = Client(), page.removesuffix("run/")
    assert viewer.get(page).status_code == 404
    assert viewer.get(f"/api/analyses/{page.split('/')[2]}/run/").status_code == 401
    assert b"840" not in viewer.get(analysis + "data.csv").content
    assert "whole run" not in words_of(viewer.get(analysis + "calibration/"))
    link = made(client.post(page, {"action": "save", "name": "Tuesday", "limit": "30"}))
    words = words_of(viewer.get(link))
    assert "Lead Pass Pass" in words and "Zinc Pass Pass" in words and "River 30" in words
    rows = list(csv.DictReader(io.StringIO(viewer.get(link + "unknowns.csv").content.decode("utf-8-sig"))))
    assert [(row["analyte"], row["kind"]) for row in rows][1:3] == [("Lead", "unknown"), ("Zinc", "control")]
    assert words_of(client.get(page)).count("Tuesday") == 1
    client.post(link + "delete/")
    assert not Batch.objects.exists()


def test_a_run_is_saved_through_the_api(client):
    created = create(client, text=LONG)
    saved = client.post(
        f"/api/analyses/{created['id']}/run/", {"analyst": "RK"}, "application/json", headers=bearer(created)
    )
    assert saved.status_code == 201 and "Analyst RK" in words_of(Client().get(saved.json()["url"]))


def test_a_line_through_a_whole_run_is_pointed_out(client):
    url = upload(client, LONG, x="Conc", y="Area")
    assert "this fit takes no notice of it" in words_of(client.get(url + "calibration/"))


@pytest.mark.parametrize(
    "query",
    [
        "kind=Conc",
        "y=Name",
        "y=Area/",
        "x=Type",
        "is.QC=odd",
        "curve=odd",
        "exclude.Lead=a",
        "kind=Name",
        "analyte=Name",
        "dilution=Name",
        "y=Area&y=IS&x=Conc&x=&x=",
    ],
)
def test_a_choice_that_cannot_be_used_is_explained_on_the_page(client, page, query):
    response = client.get(f"{page}?{query}")
    assert response.status_code == 200 and b"notice error" in response.content


def test_weights_of_y_follow_each_analytes_own_signal(client):
    """R: coef(lm(y ~ x, weights = 1 / y^2)), on each analyte's ratios."""
    page = upload(client, WIDE, next="calibration")
    words = words_of(client.get(page + "?weights=1/y^2"))
    assert words.count("weighted by 1/y²") == 2
    assert "−0.0004673 + 2 × Pb conc" in words and "−0.0002337 + 0.5 × Zn conc" in words


@pytest.mark.parametrize(
    ("headings", "signals"),
    [
        ("Std. Conc,Area,IS Area,Calc. Conc", "“Area/IS Area”"),
        ("Conc,Cu,Zn,Y (IS)", "“Cu/Y (IS)” and “Zn/Y (IS)”"),
        ("Standard concentration,OD450 1,OD450 2,RT", "“mean(OD450 1, OD450 2)”"),
        ("Conc,Area (Cu),Area (Zn),RT", "“Area (Cu)” and “Area (Zn)”"),
        ("Conc,Area (PCB 28),Area (PCB 52),RT", "“Area (PCB 28)” and “Area (PCB 52)”"),
        ("Conc,Measurement 1,Measurement 2,RT", "“mean(Measurement 1, Measurement 2)”"),
        ("Conc,Cu63,Cu65,RT", "“Cu63” and “Cu65”"),
    ],
)
def test_signals_are_found_under_instruments_headings(client, headings, signals):
    rows = ["Cal,1,11,21,3", "Cal,2,20,39,4", "Cal,4,41,80,3", "Sample,,30,60,4"]
    assert f"Signals: {signals}." in run_of(client, "\n".join([f"Type,{headings}", *rows]))["reading"]


def test_numbered_columns_that_may_be_analytes_are_kept_apart_until_their_mean_is_asked_for(client):
    text = "Type,Conc,Toxin B1,Toxin B2\nCal,1,10,30\nCal,2,20,60\nCal,4,40,120\nSample,,30,30"
    apart = json.dumps(run_of(client, text), ensure_ascii=False)
    assert "Signals: “Toxin B1” and “Toxin B2”." in apart
    (mean,) = re.findall(r"give the one signal (mean\(.*?\))", apart)
    assert "Signals: “mean(Toxin B1, Toxin B2)”." in run_of(client, text, urlencode({"y": mean}))["reading"]


def test_the_elisa_example_agrees_with_r_and_takes_another_curve(client):
    """R: nls(od ~ b + (t - b) * x^h / (e^h + x^h)) on its standards, solved at each sample's mean signal."""
    page = made(client.post("/", {"example": "elisa"}))
    words = words_of(client.get(page))
    assert "All 14 standards read back" in words and "Both controls are recovered" in words
    assert all(found in words for found in ("Serum A 176.8", "Serum B 606.7", "Serum C 41.99"))
    assert "Serum D Above range" in words
    assert "standards do not read back" in words_of(client.get(page + "?curve=line"))
    assert "weighted by 1/y²" in words_of(client.get(page + "?weights.IL-6 (pg/mL)=1/y^2"))


def test_the_logistic_is_chosen_and_given_up_on_the_calibration_page(client):
    page = upload(client, ELISA, x="IL-6 (pg/mL)", y="OD", filter="Type=Standard") + "calibration/"
    response = client.post(page, {"curve": "logistic4", "unknowns": "Serum, 1.2"})
    assert "All 14 standards read back" in words_of(response) and "3.3 σ on the curve" in words_of(response)
    assert client.post(response["HX-Push-Url"], {"curve": "line", "unknowns": "1.2"})["HX-Push-Url"] == page


@pytest.mark.parametrize(
    ("model", "weighting"), [({"weights": "w", "weights_are": "weights"}, "w"), ({"uncertainty": "Area=0.1"}, "1/σ²")]
)
def test_a_run_keeps_the_weights_of_its_analysis_until_none_are_chosen(client, model, weighting):
    text = "Type,Conc,Area,w\nStd,1,2.1,1\nStd,2,3.9,2\nStd,3,6.2,1\nStd,4,8,3\nSample,,5,\n"
    page = upload(client, text, next="calibration", **model)
    assert f"4 rows, weighted by {weighting}." in words_of(client.get(page))
    assert "4 rows, unweighted." in words_of(client.get(page + "?weights=none"))
    alone = client.post(page.replace("run/", "calibration/"), {"weights": "none", "unknowns": "5"})
    assert "4 rows, unweighted." in words_of(alone)


@pytest.mark.parametrize(("x", "equation"), [("conc/1000", "abs = 2000"), ("conc+1", "abs = −2")])
def test_a_run_keeps_a_calculated_x_and_answers_in_the_columns_own_units(client, x, equation):
    text = "Type,conc,abs\nStd,1,2.1\nStd,1,1.9\nStd,5,10\nQC,4,8.4\nUnknown,,6\n"
    page = upload(client, text, x=x, y="abs", filter="Type=Std")
    assert equation in words_of(client.get(f"{page}run/"))
    created = create(client, text=text, x=x, y="abs", filter="Type=Std")
    (analyte,) = client.get(f"/api/analyses/{created['id']}/run/", headers=bearer(created)).json()["analytes"]
    assert (analyte["controls"][0]["recovery_percent"], analyte["unknowns"][0]["estimate"]) == approx((105, 3))


@pytest.mark.parametrize(
    "model", [{"equation": "a*x"}, {"x": "`Pb conc`/1000"}, {"weights": "1/sqrt(`Pb area`)"}, {"missing": "Pb area=-9"}]
)
def test_the_model_that_a_run_inherits_is_put_on_each_analytes_own_columns(client, model):
    text = (
        "Type,Pb conc,Zn conc,Pb area,Zn area\n"
        "Std,1,2,2.1,1.1\nStd,1,2,1.9,0.9\nStd,5,10,10,5\nStd,10,20,20,10.5\nUnknown,,,6,4\nUnknown,,,6,-9\n"
    )
    own = {"x": "Pb conc", "y": "Pb area", "filter": "Type=Std", **model}
    created = create(client, text=text, **own)
    zinc = client.get(f"/api/analyses/{created['id']}/run/", headers=bearer(created)).json()["analytes"][1]
    alone = create(client, text=text, **{name: value.replace("Pb", "Zn") for name, value in own.items()})
    assert zinc["equation"] == alone["equation"]
    assert zinc["unknowns"][0]["estimate"] == approx(8, rel=0.05)
    assert zinc["unknowns"][1]["signals"] == ([] if "missing" in model else [-9])


@pytest.mark.parametrize("row", ["5", "9", "99"])  # a standard of zinc, a control of lead, and no row
def test_the_api_refuses_to_leave_out_a_row_that_is_not_one_of_the_analytes_standards(client, row):
    error = run_of(client, LONG, f"exclude.Lead=1&exclude.Lead={row}")["error"]
    assert error["field"] == "exclude.Lead" and f"Row {row} " in error["message"]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("run/", {}, "curve"),
        ("unknowns/", {"text": "4"}, "dilution"),
        ("batches/", {"unknowns": [{"signals": [4]}]}, "dilution"),
    ],
)
def test_a_field_that_a_body_does_not_take_is_refused_and_not_passed_over(client, path, body, field):
    created = create(client, text=LONG, x="Conc", y="Area")
    url = f"/api/analyses/{created['id']}/{path}"
    answer = client.post(url, body | {field: "10"}, content_type="application/json", headers=bearer(created))
    assert answer.status_code == 422 and field in answer.json()["error"]["message"]
    assert not Batch.objects.exists()
