"""Curves through the API. Expected values are R's, from nls and car::deltaMethod, or follow from how data was made."""

import math

import numpy as np
import pytest

from analyses.fitting import family_of
from analyses.fitting.curves.answer import MAX_OPERATIONS
from analyses.fitting.curves.program import program_of
from analyses.model.curves import CURVES
from analyses.models import Analysis
from analyses.services.verification import verify
from analyses.tables.formats.room import HEAVY_CELLS
from tests.fitting.curves.samples import DECAY, DECAYING, DENSITIES, DNASE, DOSES, NAMED, PUROMYCIN, X, csv
from tests.fitting.helpers import choices_of, close, estimates, fit_of, refusal_of, table_of
from tests.web.site import create

pytestmark = pytest.mark.django_db
T_12, T_8 = 2.178812830, 2.306004135


def fitted(client, text, **fields):
    return create(client, **{"text": text, "y": "y", "x": "x"} | fields)


def by_name(answer, part="terms"):
    return {each["name"]: each for each in answer[part]}


def values(answer):
    return [term["estimate"] for term in answer["terms"]]


def asked(client, answer, path):
    return client.get(f"/api/analyses/{answer['id']}/{path}").json()


@pytest.mark.parametrize("name", NAMED)
def test_a_named_curve_agrees_with_r(client, name):
    text, expected = NAMED[name]
    answer = fitted(client, text, curve=name)
    assert list(by_name(answer)) == list(expected)
    for term in answer["terms"]:
        assert (term["estimate"], term["std_error"]) == close(expected[term["name"]], 1e-6)
    assert answer["cross_check"]["digits"] >= 10
    assert all(each["meaning"] for each in answer["meanings"])
    assert verify(analysis=Analysis.objects.get(pk=answer["id"])) == []


def test_weights(client):
    answer = fitted(client, DNASE, curve="logistic4", weights="1/y^2")
    assert values(answer) == close([-0.0328856766, 2.898691834, 7.255534694, 0.8089657619], 1e-6)
    assert (answer["terms"][2]["std_error"], answer["model"]["aic"]) == close((1.763722597, -84.58464065), 1e-6)


def test_prediction_and_x_from_y(client):
    answer = fitted(client, DNASE, curve="logistic4")
    at = asked(client, answer, "predict/?x=2")
    assert (at["estimate"], at["ci_high"] - at["estimate"]) == close((0.7488580242, T_12 * 0.008464315888), 1e-6)
    assert at["pi_high"] - at["estimate"] == close(T_12 * math.hypot(0.008464315888, 0.0198058387), 1e-6)
    assert asked(client, answer, "predict/?x=0")["estimate"] == close(values(answer)[0])
    assert "no value" in asked(client, answer, "predict/?x=-1")["error"]["message"]
    back = asked(client, answer, "inverse/?y=1")
    assert (back["estimate"], back["ci_high"] - back["estimate"]) == close((3.2402498732, T_12 * 0.1305759748), 1e-6)
    assert asked(client, answer, "inverse/?y=2.3")["extrapolated"]
    assert [asked(client, answer, f"inverse/?y={y}")["estimate"] for y in (2.4, -0.1)] == [None, None]


def test_a_peak_has_no_x_from_y(client):
    answer = fitted(client, NAMED["gaussian"][0], curve="gaussian")
    assert "turns round where x is 5.5" in asked(client, answer, "inverse/?y=30")["error"]["message"]


def test_a_falling_dose_response_with_a_zero_dose(client):
    doses = [0, 0.1, 0.3, 1, 3, 10, 30, 100]
    answer = fitted(client, csv(x=doses, y=[5 + 90 / (1 + (x / 2) ** 1.5) for x in doses]), curve="logistic4")
    assert values(answer) == close([5, 95, 2, -1.5], 1e-10)
    assert "falls from 95 to 5" in answer["reading"][0]
    assert asked(client, answer, "inverse/?y=50")["estimate"] == close(2, 1e-10)


def test_a_half_life_takes_its_interval_from_the_rate(client):
    life = by_name(fitted(client, DECAY, curve="exponential"), "meanings")["Half-life"]
    rates = [0.1971418299 + side * T_8 * 0.002952895351 for side in (0, 1, -1)]
    assert [life["estimate"], life["ci_low"], life["ci_high"]] == close([math.log(2) / k for k in rates], 1e-6)


def test_each_way_of_fitting_an_exponential_offers_the_other(client):
    direct = fitted(client, DECAY, curve="exponential")
    assert direct["equation"] == "y = 98.78 × exp(−0.1971 × x)"
    logged = fitted(client, DECAY, **dict(direct["other_way"]["options"][0]["fields"]))
    assert values(logged) == close(np.polyfit(X, np.log(DECAYING), 1)[::-1].tolist(), 1e-10)
    assert "agrees with a spreadsheet's exponential trendline" in logged["other_way"]["message"]
    assert values(fitted(client, DECAY, **dict(logged["other_way"]["options"][0]["fields"]))) == values(direct)


@pytest.mark.parametrize(
    "fields",
    [
        {"equation": "V*conc/(K + conc)"},
        {"equation": "y = V*x/(K + x)"},
        {"equation": "V*X/(K + X)", "x": "conc"},
        {"equation": "V/(K*e^(-ln(CONC)) + 1)"},
        {"equation": "V*conc/(K + conc)", "start": "K=5"},
        {"equation": "V*conc/(K + conc)", "start": "V=1"},
        {"equation": "V*conc/(K + conc)", "start": ["V=0", "K=-0.02"]},
    ],
)
def test_an_equation_as_people_type_it(client, fields):
    answer = create(client, text=PUROMYCIN.replace("x,y", "conc,rate"), y="rate", **fields)
    assert (answer["x"], list(by_name(answer))) == (["conc"], ["V", "K"])
    assert values(answer) == close([212.68374, 0.06412128], 1e-6)


@pytest.mark.parametrize(
    ("text", "fields", "code", "words"),
    [
        (DECAY, {"equation": "a*b*exp(k*x)"}, "not_identifiable", "a and b can make up for one another"),
        (DECAY, {"equation": "a*exp(k*x + c)"}, "not_identifiable", "a and c"),
        (DECAY, {"equation": "a*ln(-abs(k) - x)"}, "no_start", "has no value"),
        (csv(x=X, y=[2 * x for x in X]), {"curve": "michaelis_menten"}, "not_identifiable", "level off"),
        (csv(x=X, y=[x * x for x in X]), {"curve": "michaelis_menten"}, "not_identifiable", "level off"),
        (csv(x=X, y=[2 * x + 1 for x in X]), {"curve": "plateau"}, "not_identifiable", "level off"),
        (csv(x=X, y=[0] * 5 + [9] * 5), {"curve": "logistic"}, "not_identifiable", "steep part"),
        (csv(x=X, y=[0.1, -0.1] * 2 + [0, 9.1, 8.9, 9, 9.1, 8.9]), {"curve": "logistic4"}, "not_identifiable", "steep"),
        (csv(x=X, y=[3] * 10), {"curve": "exponential"}, "not_identifiable", "same in every row"),
        (csv(x=[1, 2] * 5, y=X), {"curve": "gaussian"}, "not_identifiable", "one peak"),
        (csv(x=X[:4], y=X[:4]), {"curve": "logistic4"}, "too_few_rows", "at least 5"),
        (csv(x=[x - 3 for x in X], y=X), {"curve": "power"}, "untransformable", "0 or more"),
        (csv(x="abababab", y=X[:8]), {"curve": "power"}, "bad_option", "categories"),
        (DECAY, {"curve": "sine"}, "bad_option", "one of exponential"),
        (DECAY, {"curve": "power", "equation": "a*x"}, "bad_option", "not both"),
        (DECAY, {"curve": "power", "degree": 2}, "bad_option", "not both"),
        (DECAY, {"curve": "power", "robust": "true"}, "bad_option", "robust"),
        (DECAY, {"curve": "power", "intercept": "false"}, "bad_option", "origin"),
        (DECAY, {"curve": "power", "start": "k=1"}, "bad_option", "“a” and “b”"),
        (DECAY, {"curve": "power", "start": "b"}, "bad_option", "name=value"),
        (DECAY, {"start": "b=1"}, "bad_option", "Only a curve"),
        (DECAY, {"equation": "2*x"}, "bad_option", "nothing to fit"),
        (DECAY, {"equation": "a*t"}, "bad_option", "uses no column"),
        (DECAY, {"equation": "a*x + y"}, "bad_option", "from itself"),
        (DECAY, {"equation": "a + 2x"}, "bad_expression", "Put *"),
        (DECAY, {"equation": "`<b>`*x"}, "bad_expression", "parameter's name"),
        (DECAY, {"equation": "+".join(f"b{i}*x" for i in range(13))}, "bad_option", "12 parameters"),
    ],
)
def test_what_has_no_answer_says_why(client, text, fields, code, words):
    error = client.post("/api/analyses/", {"text": text, "y": "y", "x": "x", **fields}).json()["error"]
    assert error["code"] == code and words in error["message"], error


def test_a_search_that_runs_out_is_no_answer(client, monkeypatch):
    monkeypatch.setattr("analyses.fitting.curves.solving.SEARCH_OPERATIONS", 0)
    monkeypatch.setattr("analyses.fitting.curves.settling._MOST_STEPS", 1)
    response = client.post("/api/analyses/", {"text": DNASE, "y": "y", "x": "x", "curve": "logistic4"})
    assert response.json()["error"]["code"] == "not_converged" and not Analysis.objects.exists()


def test_the_cross_check_fails_short_of_the_minimum(monkeypatch):
    monkeypatch.setattr("analyses.fitting.curves.solving.SEARCH_OPERATIONS", 0)
    monkeypatch.setattr("analyses.fitting.curves.settling._MOST_STEPS", 0)
    monkeypatch.setattr("analyses.fitting.curves.settling._CONVERGED", 1)
    assert not fit_of({"x": X, "y": DECAYING}, curve="exponential").cross_check.agrees


def test_an_ec50_beyond_the_doses_is_flagged(client):
    answer = fitted(client, csv(x=DOSES[:10], y=DENSITIES[:10]), curve="logistic4")
    assert "beyond_the_data" in {note["code"] for note in answer["notes"]}


def test_leaving_a_row_out_keeps_the_estimates_with_it(client):
    answer = fitted(client, PUROMYCIN, curve="michaelis_menten", exclude=1)
    assert [term["estimate_with_excluded"] for term in answer["terms"]] == close([212.68374, 0.06412128], 1e-6)
    assert values(answer)[1] > 0.07


@pytest.mark.parametrize(("unit_of_x", "unit_of_y"), [(1e-9, 1e12), (1e9, 1e-12), (1e40, 1e-100)])
@pytest.mark.parametrize("name", NAMED)
def test_units_change_nothing(name, unit_of_x, unit_of_y):
    x, y = np.loadtxt(NAMED[name][0].splitlines()[1:], delimiter=",").T
    plain, scaled = (fit_of({"x": x * a, "y": y * b}, curve=name) for a, b in ((1, 1), (unit_of_x, unit_of_y)))
    assert np.divide(scaled.observations.fitted, unit_of_y) == close(plain.observations.fitted, 1e-9)


def test_years_as_x():
    growth = fit_of({"x": [2000 + x for x in X], "y": DECAYING[::-1]}, curve="exponential")
    assert estimates(growth)[1] == close(0.1971418299, 1e-6)


def test_many_rows_are_all_used_and_a_wrong_shape_is_seen():
    x = np.linspace(0.1, 10, 20_000)
    y = 5 * x / (2 + x) + np.random.default_rng(1).normal(0, 0.05, len(x))
    right, wrong = (fit_of({"x": x, "y": y}, curve=name) for name in ("michaelis_menten", "power"))
    top, half = estimates(right)
    residuals = y - top * x / (half + x)
    slope = x / (half + x)
    assert abs(residuals @ slope / (slope @ slope)) < 1e-9 * top and right.model.ss_residual == close(
        residuals @ residuals
    )
    assert [fit.checks[0].verdict for fit in (right, wrong)] == ["fine", "problem"]


def test_an_x_far_from_0_is_offered_a_nearer_origin(client):
    fields = {"text": csv(x=[1_000_000 + x for x in X], y=DECAYING), "y": "y", "x": "x", "curve": "exponential"}
    offer = client.post("/api/analyses/", fields).json()["error"]["options"][0]
    assert values(create(client, **fields | dict(offer["fields"])))[1] == close(-0.1971418299, 1e-6)


def test_logs_of_doses_are_offered_as_doses(client):
    fields = {"text": csv(x=np.log10(DOSES), y=DENSITIES), "y": "y", "x": "x", "curve": "logistic4"}
    offer = client.post("/api/analyses/", fields).json()["error"]["options"][0]
    assert values(create(client, **fields | dict(offer["fields"])))[2] == close(4.514989798, 1e-6)


def test_a_curve_takes_a_heavy_turn_before_a_line_would():
    table = table_of({"x": np.arange(50_000), "y": np.arange(50_000)})
    specs = [choices_of(curve=name).spec(table) for name in (None, "logistic4")]
    assert [family_of(spec).cells_of_work(table, spec) >= HEAVY_CELLS for spec in specs] == [False, True]


def test_too_long_an_equation_for_the_rows_is_refused(client, monkeypatch):
    assert max(program_of(curve.formula).size for curve in CURVES.values()) * 5_000_000 <= MAX_OPERATIONS
    monkeypatch.setattr("analyses.fitting.curves.answer.MAX_OPERATIONS", 20)
    response = client.post("/api/analyses/", {"text": DECAY, "y": "y", "equation": "a*exp(k*x)"})
    assert response.json()["error"]["code"] == "too_much_work"


def test_many_rows_that_cannot_fix_a_curve():
    x = np.linspace(0.1, 10, 5000)
    assert refusal_of({"x": x, "y": 2 * x}, curve="michaelis_menten").code == "not_identifiable"
