"""A formula, a parameter or a column is not taken for another column that is spelt like it."""

import runpy

import numpy as np
import pytest
from scipy.optimize import curve_fit

from tests.web.forms import press
from tests.web.site import as_file, bearer, create, figures, id_of, made, upload

pytestmark = pytest.mark.django_db

A, B = np.arange(1.0, 9), np.array([9, 4, 7, 1, 3, 2, 8, 5.0])
W, Y = np.array([1, 5, 2, 8, 3, 9, 4, 6.5]), np.array([2, 5, 5.5, 9, 9.5, 15, 13, 19])
GROWTH = np.round(3 * np.exp(0.3 * A) + np.sin(A), 2)


def text_of(columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def by_numpy(*x, weights=1, y=Y):
    roots = np.sqrt(weights * np.ones(len(y)))
    design = np.column_stack([np.ones(len(y)), *x])
    return pytest.approx(np.linalg.lstsq(design * roots[:, None], y * roots)[0].tolist(), rel=1e-9)


def estimates(answer):
    return [term["estimate"] for term in answer["terms"]]


def estimates_after(client, response):
    return estimates(figures(client, made(response)))


def edited(client, url, added=None):
    """Sends the grid back, perhaps with one more column."""
    context = client.get(f"{url}edit-data/").context
    lines = context["grid_text"].splitlines()
    if added:
        lines = [f"{line}\t{cell}" for line, cell in zip(lines, [added, *W], strict=True)]
    fields = {"grid": "\n".join(lines), "editing": id_of(url), "data_version": context["data_version"], "publish": "*"}
    return client.post("/", fields)


CLASHES = {
    "a ratio": ("a/b", {"x": "(a/b)"}, by_numpy(A / B)),
    "a ratio in brackets": ("(a/b)", {"x": "a/b"}, by_numpy(A / B)),
    "a name with a unit": ("a^2 (s^2)", {"x": "(a^2)"}, by_numpy(A**2)),
    "one of two": ("ln(a)", {"x": ["(ln(a))", "b"]}, by_numpy(np.log(A), B)),
    "an interaction": ("a^2", {"x": ["(a^2)", "b"], "interact": "(a^2):b"}, by_numpy(A**2, B, A**2 * B)),
    "pi": ("PI", {"x": "π*a"}, by_numpy(np.pi * A)),
    "weights": ("a/b", {"x": "a", "weights": "(a/b)"}, by_numpy(A, weights=A / B)),
    "an uncertainty": ("a/b", {"x": "a", "uncertainty": "y=(a/b)"}, by_numpy(A, weights=(B / A) ** 2)),
    "a percentage": ("5%", {"x": "a", "uncertainty": "y=5 %"}, by_numpy(A, weights=Y**-2)),
    "a column of percentages": ("b%", {"x": "a", "uncertainty": "y=b %"}, by_numpy(A, weights=(B * Y) ** -2)),
    "another case": ("A", {"x": "A"}, by_numpy(W)),
    "another case, with a unit": ("A (s)", {"x": "A"}, by_numpy(W)),
}


@pytest.mark.parametrize(("name", "fields", "expected"), CLASHES.values(), ids=CLASHES)
def test_a_model_means_the_same_the_second_time(client, name, fields, expected):
    text, fields = text_of({"a": A, "b": B, name: W, "y": Y}), fields | {"y": "y", "header_row": "1"}
    url = upload(client, text, **fields)
    assert estimates(figures(client, url)) == expected
    assert estimates_after(client, press(client, client.get(f"{url}options/"), "Fit this model")) == expected
    assert estimates_after(client, edited(client, url)) == expected
    assert estimates(create(client, text=text, header_row="1", like=id_of(url))) == expected
    given_back = create(client, text=text, **fields)["specification"]
    assert estimates(create(client, text=text, **{key: given_back.get(key, fields[key]) for key in fields})) == expected


def test_a_viewer_is_not_told_of_the_column_by_the_brackets(client):
    answer = create(client, text=text_of({"a": A, "b": B, "a/b": W, "y": Y}), y="y", x="(a/b)")
    address = f"/api/analyses/{answer['id']}/"
    assert client.get(address, headers=bearer(answer)).json()["x"] == ["(a/b)"]
    assert client.get(address).json()["x"] == ["a/b"]


def test_a_column_added_in_the_grid_does_not_replace_a_formula(client):
    url = upload(client, text_of({"T": A, "y": Y}), y="y", x="T^2")
    assert estimates_after(client, edited(client, url, added="T^2")) == by_numpy(A**2)


@pytest.mark.parametrize("name", ["a", "Rate"])
def test_a_new_column_does_not_replace_a_parameter(client, name):
    best = pytest.approx(curve_fit(lambda t, a, k: a * np.exp(k * t), A, GROWTH, (3, 0.3))[0].tolist(), rel=1e-6)
    url = upload(client, text_of({"t": A, "y": GROWTH}), y="y", equation="a*exp(rate*t)", start=["a=3", "rate=0.3"])
    assert estimates_after(client, edited(client, url, added=name)) == best
    alike = made(client.post("/", {"file": as_file(text_of({"t": A, "y": GROWTH, name: W})), "like": id_of(url)}))
    assert estimates_after(client, press(client, client.get(f"{alike}curves/"), "Fit this equation")) == best


def test_one_click_keeps_a_formula(client):
    columns = {"a": A, "b": B, "a/b": W, "c": 2 * A, "g": list("pq" * 4), "y": Y}
    url = upload(client, text_of(columns), y="y", x="(a/b)", by="g")
    assert estimates_after(client, press(client, client.get(url), "same effects")) == by_numpy(A / B, [0, 1] * 4)
    refused = client.post(f"{url}refit/", {"x": ["(a/b)", "a", "c"], "by": ""})
    assert estimates_after(client, press(client, refused, "Remove c")) == by_numpy(A / B, A)


@pytest.mark.parametrize(("signal", "other"), [("x", "w"), ("Area", "1/Area")])
def test_a_calibration_is_weighted_by_its_signal_whatever_that_is_called(client, signal, other):
    url = upload(client, text_of({"conc": A, signal: Y, other: W}), y=signal, x="conc")
    assert estimates_after(client, client.post(f"{url}calibration/", {"weights": "1/y"})) == by_numpy(A, weights=1 / Y)


def test_a_run_reads_the_formula_that_was_fitted(client):
    rows = ["Std,1,202,100,1", "Std,2,396,100,3", "Std,5,1010,100,4", "Std,10,1000,50,9", "Sample,,600,100,7"]
    text = "\n".join(["Type,Conc,Area,IS,Area/IS", *rows])
    answer = create(client, text=text, x="Conc", y="(Area/IS)", filter="Type=Std")
    (analyte,) = client.get(f"/api/analyses/{answer['id']}/run/", headers=bearer(answer)).json()["analytes"]
    slope, intercept = np.polyfit([1, 2, 5, 10], [2.02, 3.96, 10.1, 20], 1)
    assert analyte["unknowns"][0]["estimate"] == pytest.approx((6 - intercept) / slope)


def test_a_level_with_an_equals_sign_stays_with_its_column(client):
    columns = {"a": A, "T": ["1=p", "q"] * 4, "T=1": list("pppprrrr"), "y": Y}
    url = upload(client, text_of(columns), y="y", x="a", filter="#2=1=p")
    assert estimates_after(client, edited(client, url)) == by_numpy(A[::2], y=Y[::2])


def test_names_that_differ_in_case_are_matched_exactly_in_any_order(client, tmp_path):
    answer = create(client, text=text_of({"T": A, "t": B, "y": Y}), y="y", x=["T", "t"])
    assert estimates(answer) == by_numpy(A, B)
    assert estimates(create(client, text=text_of({"t": B, "T": A, "y": Y}), like=answer["id"])) == by_numpy(A, B)
    (found,) = client.post(f"/api/analyses/{answer['id']}/predict/", {"text": "t,T\n4,2"}).json()["predictions"]
    assert found["estimate"] == pytest.approx(np.dot(estimates(answer), [1, 2, 4]))
    (tmp_path / "regression.py").write_bytes(client.get(f"/a/{answer['id']}/regression.py").getvalue())
    (tmp_path / "data.csv").write_bytes(client.get(f"/a/{answer['id']}/data.csv").getvalue())
    assert runpy.run_path(str(tmp_path / "regression.py"))["coefficients"]["estimate"].tolist() == by_numpy(A, B)


@pytest.mark.parametrize(("first", "other"), [({"T": A, "t": B}, {"T": A, "w": W}), ({"#2": B}, {"a": A, "w": W})])
def test_a_column_that_another_file_lacks_is_not_made_up(client, first, other):
    answer = create(client, text=text_of({"y": Y, **first}), y="y", x=list(first))
    alike = client.post("/api/analyses/", {"text": text_of({**other, "y": Y}), "like": answer["id"]})
    predicted = client.post(f"/api/analyses/{answer['id']}/predict/", {"text": text_of(other)})
    assert (alike.status_code, predicted.status_code) == (422, 422)
