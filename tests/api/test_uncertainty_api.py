"""The lab's worked examples through the API. Their values are R's, and York's own."""

import csv
import io

import pytest

from tests.fitting.helpers import close
from tests.fitting.lab import BARS, PEARSON, PENDULUM, as_csv
from tests.web.site import create

pytestmark = pytest.mark.django_db
IN_CELLS = "x,y\n" + "".join(f"{x},{y} ± {size}\n" for x, y, size in zip(*BARS.values(), strict=True))


def slope_of(answer):
    return answer["terms"][-1]["estimate"], answer["terms"][-1]["std_error"]


def refused(client, **fields):
    response = client.post("/api/analyses/", fields)
    assert response.status_code == 422
    return response.json()["error"]


def answered(client, fields, option):
    changes = {}
    for name, value in option["fields"]:
        changes.setdefault(name, []).append(value)
    return create(client, **fields | changes)


def test_g_from_a_pendulum(client):
    answer = create(client, text=as_csv(PENDULUM), y="T^2", x="L")
    assert slope_of(answer) == pytest.approx((4.04365, 0.020259), abs=5e-7)
    assert (answer["model"]["chi_squared"], answer["terms"][1]["std_error_scaled"]) == (None, None)
    g = client.get(f"/api/analyses/{answer['id']}/quantity/", {"quantity": "g = 4*pi^2/slope"}).json()
    assert (g["estimate"], g["std_error"]) == pytest.approx((9.76306, 0.04891), abs=5e-6)


@pytest.mark.parametrize("name", ["T at m=50 g", "`T at m=50 g`"])
def test_a_column_with_an_equals_sign_can_be_given_an_uncertainty(client, name):
    fields = {"text": as_csv(PENDULUM).replace("T", "T at m=50 g", 1), "y": "`T at m=50 g`^2", "x": "L"}
    assert slope_of(create(client, **fields, uncertainty=f"{name}=0.01")) == close((4.034735859, 0.04467977674), 1e-9)


def test_a_pendulum_whose_period_is_known_to_a_hundredth(client):
    answer = create(client, text=as_csv(PENDULUM), y="T^2", x="L", uncertainty="T=0.01")
    assert slope_of(answer) == close((4.034735859, 0.04467977674), 1e-9)
    assert answer["specification"]["uncertainty"] == ["T=0.01"] and answer["specification"]["weights"] is None


@pytest.mark.parametrize(
    "fields",
    [
        {"text": as_csv(BARS), "uncertainty": "y=s"},
        {"text": IN_CELLS},
        {"text": IN_CELLS.replace("±", "+/-")},
        {"text": "x,y\n1,2.1(1)\n2,3.9(1)\n3,6.2(2)\n4,7.7(4)\n5,11.5(15)\n"},
    ],
)
def test_error_bars_weight_the_fit(client, fields):
    answer = create(client, **fields)
    assert slope_of(answer) == close((1.958295828, 0.08517128254), 1e-9)
    assert (answer["terms"][1]["std_error_scaled"], answer["model"]["chi_squared"]) == close(
        (0.1015015378, 4.260691844), 1e-9
    )
    assert answer["terms"][1]["ci_high"] == close(1.958295828 + 1.959963985 * 0.08517128254, 1e-9)
    assert answer["cross_check"]["agrees"] and answer["diagnostics"][0]["code"] == "error_bars"
    again = answered(client, fields, answer["notes"][0]["options"][0])
    assert (slope_of(again)[0], again["model"]["chi_squared"]) == (close(2.26), None)


def test_pearson_s_points_with_york_s_weights(client):
    answer = create(client, text=as_csv(PEARSON), uncertainty=["x=sx", "y=sy"])
    figures = [term[name] for term in answer["terms"] for name in ("estimate", "std_error")]
    assert figures == close([5.479910224, 0.2949707355, -0.4805334074, 0.057985009], 1e-8)
    assert answer["model"]["chi_squared"] == close(11.86635319, 1e-9) and answer["cross_check"]["digits"] >= 12
    url = f"/api/analyses/{answer['id']}/"
    assert client.get(f"{url}predict/?x=0").json()["ci_high"] == close(5.479910224 + 1.959963985 * 0.2949707355, 1e-8)
    assert client.get(url).json()["terms"] == answer["terms"]


@pytest.mark.parametrize(
    "name", ["sigma", "σ", "y error", "SD", "dy", "Δy", "u(y)", "±", "std_dev", "yerr", "variance"]
)
def test_weights_that_are_evidently_uncertainties_are_asked_about(client, name):
    fields = {"text": as_csv(BARS).replace("x,y,s", f"x,y,{name}"), "x": "x", "y": "y", "weights": name}
    question = refused(client, **fields)
    as_sigma, as_variance, as_weights = (answered(client, fields, option) for option in question["options"])
    assert slope_of(as_sigma)[0] == close(1.958295828, 1e-9)
    assert as_variance["specification"]["uncertainty"][0].startswith("y=sqrt(")
    assert as_weights["specification"]["weights"] == name


@pytest.mark.parametrize("name", ["w", "n", "plants", "1/sigma^2", "inverse variance", "error weight", "day", "size"])
def test_other_columns_are_weights_as_a_program_says(client, name):
    answer = create(client, text=as_csv(BARS).replace("x,y,s", f"x,y,{name}"), x="x", y="y", weights=name)
    assert answer["specification"]["weights"] == name


def test_a_column_of_uncertainties_is_not_guessed_to_be_x_or_y(client):
    answer = create(client, text="L,dL,T,sigma_T\n0.2,0.01,0.9,0.02\n0.4,0.02,1.27,0.01\n0.6,0.01,1.55,0.03\n")
    assert (answer["x"], answer["y"]) == (["L"], "T")


def test_a_column_of_percentages_is_a_share_and_another_unit_is_asked_about(client):
    text = "x,T (s),err (%),dT (ms)\n1,2,5,100\n2,4,2.5,100\n3,5,2,100\n"
    fields = {"text": text, "x": "x", "y": "T (s)"}
    expected = slope_of(create(client, **fields, uncertainty="T (s)=0.1"))
    assert slope_of(create(client, **fields, uncertainty="T (s)=err (%)")) == close(expected)
    assert slope_of(create(client, **fields, uncertainty="T (s)=`dT (ms)`/1000")) == close(expected)
    assert refused(client, **fields, uncertainty="T (s)=dT (ms)")["code"] == "other_unit"


@pytest.mark.parametrize(
    ("of", "size", "status"), [("P (mW)", "dP (MW)", 422), ("I (uA)", "dI (µA)", 201), ("T (s)", "sigma_T", 201)]
)
def test_an_uncertaintys_unit_is_compared_by_what_it_means(client, of, size, status):
    fields = {"text": f"x,{of},{size}\n1,2,1\n2,4,1\n3,5,2\n", "x": "x", "y": of, "uncertainty": f"{of}={size}"}
    assert client.post("/api/analyses/", fields).status_code == status


def test_a_cell_without_an_uncertainty_is_asked_about_and_each_answer_settles_it(client):
    fields = {"text": "x,y\n1,2.1 ± 0.1\n2,3.9\n3,6.2 ± 0.1\n4,7.7 ± 0.1\n"}
    question = refused(client, **fields)
    assert "row 2" in question["message"]
    assert [answered(client, fields, option)["rows"]["used"] for option in question["options"]] == [4, 3, 4]


@pytest.mark.parametrize(
    "given", ["y", "y=-1", "y=nothing", "z=1", "s=0.1", "y=1,250", "y=1e-200", "y=1e200", "=1", "y=%"]
)
def test_a_bad_uncertainty_is_refused(client, given):
    assert refused(client, text=as_csv(BARS), x="x", y="y", uncertainty=given)["field"] == "uncertainty"


def test_a_viewer_gets_the_uncertainties_of_the_rows_that_are_shared_and_no_others(client):
    answer = create(client, text=IN_CELLS, filter="x=..4")
    rows = list(
        csv.reader(io.StringIO(client.get(f"/api/analyses/{answer['id']}/data.csv").getvalue().decode("utf-8-sig")))
    )
    assert [row[3] for row in rows] == ["y uncertainty", "0.1", "0.1", "0.2", "0.4"]
    copy = create(client, **{"from": answer["id"]})
    assert (slope_of(copy), copy["rows"]["used"]) == (slope_of(answer), 4)


def test_the_steepest_and_shallowest_lines(client):
    answer = create(client, text="x,y\n0,0 ± 0.5\n1,1 ± 0.5\n2,2 ± 0.5\n")
    found = client.get(f"/api/analyses/{answer['id']}/extremes/").json()
    assert (found["steepest"], found["shallowest"]) == (
        {"slope": 1.5, "intercept": -0.5},
        {"slope": 0.5, "intercept": 0.5},
    )
    plain = create(client, text=as_csv(PENDULUM))
    assert client.get(f"/api/analyses/{plain['id']}/extremes/").status_code == 422
