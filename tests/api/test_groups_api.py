"""A fit for each group, through the API and the page. Expected values are R's."""

import csv
import io

import pytest

pytestmark = pytest.mark.django_db

_VC = "4.2 11.5 7.3 5.8 6.4 10 11.2 11.2 5.2 7 16.5 16.5 15.2 17.3 22.5 17.3 13.6 14.5 18.8 15.5"
_VC += " 23.6 18.5 33.9 25.5 26.4 32.5 26.7 21.5 23.3 29.5"
_OJ = "15.2 21.5 17.6 9.7 14.5 10 8.2 9.4 16.5 9.7 19.7 23.3 23.6 26.4 20 25.2 25.8 21.2 14.5 27.3"
_OJ += " 25.5 26.4 22.4 24.5 24.8 30.9 26.4 27.3 29.4 23"
_DOSES = [0.5] * 10 + [1] * 10 + [2] * 10
TEETH = "len,supp,dose\n" + "".join(
    f"{length},{supp},{dose}\n"
    for supp, lengths in (("VC", _VC), ("OJ", _OJ))
    for length, dose in zip(lengths.split(), _DOSES, strict=True)
)
WIDE = "dose,VC,OJ\n" + "".join(f"{d},{v},{o}\n" for d, v, o in zip(_DOSES, _VC.split(), _OJ.split(), strict=True))


def create(client, text=TEETH, status=201, **fields):
    answer = client.post("/api/analyses/", {"text": text, "y": "len", "x": "dose", "by": "supp", **fields})
    assert answer.status_code == status, answer.content
    return answer.json()


def test_tooth_growth_has_a_slope_for_each_supplement_and_their_test(client):
    made = create(client)
    assert [group["name"] for group in made["groups"]] == ["OJ", "VC"]
    slopes = [group["terms"][1] for group in made["groups"]]
    assert [slope["estimate"] for slope in slopes] == pytest.approx([7.811429, 11.715714], rel=1e-6)
    assert [slope["std_error"] for slope in slopes] == pytest.approx([1.302, 1.079], rel=1e-3)
    test = made["equal_slopes"]
    assert (test["df"], test["df_residual"]) == (1, 56)
    assert (test["f"], test["p"]) == pytest.approx((5.33348, 0.024631), rel=2e-5)
    assert made["model"]["r_squared"] == pytest.approx(0.7296, abs=1e-4)
    assert made["cross_check"]["agrees"]
    assert made["terms"][1]["ci_low"] == slopes[0]["ci_low"]
    assert client.get(f"/api/analyses/{made['id']}/").json()["groups"] == made["groups"]


def test_several_y_columns_are_groups_too(client):
    made = create(client, WIDE, y=["VC", "OJ"], by="")
    assert [group["name"] for group in made["groups"]] == ["VC", "OJ"]
    assert made["equal_slopes"]["f"] == pytest.approx(5.33348, rel=2e-6)
    rows = list(csv.DictReader(io.StringIO(client.get(f"{made['url']}data.csv").content.decode("utf-8-sig"))))
    assert [(row["row"], row["Column"], row["value"]) for row in rows[:2]] == [("1", "VC", "4.2"), ("1", "OJ", "15.2")]


@pytest.mark.parametrize("marked", [["VC"], ["OJ"], ["VC", "OJ"]])
@pytest.mark.parametrize("unweighted", [{"weight_by_uncertainty": "false"}, {"weights": "dose/dose"}])
def test_error_bars_that_are_only_drawn_do_not_change_the_test_of_several_y(client, marked, unweighted):
    vc, oj = (" ± 0.5" if name in marked else "" for name in ("VC", "OJ"))
    rows = (f"{d},{v}{vc},{o}{oj}\n" for d, v, o in zip(_DOSES, _VC.split(), _OJ.split(), strict=True))
    text = "dose,VC,OJ\n" + "".join(rows)
    made = create(client, text, y=["VC", "OJ"], by="", **unweighted)
    assert made["equal_slopes"]["f"] == pytest.approx(5.33348, rel=2e-6)
    assert made["cross_check"]["agrees"]
    assert client.get(f"{made['url']}data.csv").status_code == 200
    curves = create(client, text, y=["VC", "OJ"], by="", equation="a + b*dose", **unweighted)
    assert curves["equal_slopes"]["f"] == pytest.approx(8.82525144, rel=1e-8)


@pytest.mark.parametrize(
    ("field", "value", "named"), [("weights", "1/VC^2", "VC"), ("weights", "OJ", "OJ"), ("x", "dose/VC", "VC")]
)
def test_none_of_several_y_can_be_part_of_what_they_share(client, field, value, named):
    fields = {"y": "VC", "also_y": "OJ", "by": "", field: value}
    error = create(client, WIDE, 422, **fields)["error"]
    assert error["field"] == field
    assert f"“{named}” is one of several columns to predict" in error["message"]
    assert create(client, WIDE, **fields | dict(error["options"][0]["fields"]))["groups"] == []


def test_a_prediction_is_that_of_the_groups_own_fit(client):
    grouped, alone = create(client), create(client, by="", filter="supp=VC")
    own = client.get(f"/api/analyses/{grouped['id']}/predict/?x=1.5&x=VC").json()
    assert own == client.get(f"/api/analyses/{alone['id']}/predict/?x=1.5").json()
    assert own["estimate"] == pytest.approx(3.295 + 1.5 * 11.715714)


@pytest.mark.parametrize(
    "fields",
    [{}, {"by": "", "x": ["dose", "supp"]}, {"text": WIDE, "y": ["VC", "OJ"], "by": "", "y_transform": "ln"}],
)
def test_the_page_draws_a_line_for_each(client, fields):
    made = create(client, exclude=3, **fields)
    page = client.get(made["url"]).content.decode()
    assert all(f'data-layer="{layer}"' in page for layer in ("line-0", "line-1", "points-0", "points-1"))
    assert ('id="step-equal_slopes"' in page) == bool(made["groups"])
    assert client.get(f"{made['url']}options/").status_code == 200
