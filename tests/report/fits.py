"""One fit of every kind, and the awkward ones, for tests that must hold for them all."""

import csv
import io
from functools import cache

import numpy as np
from django.template.loader import render_to_string

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.default_row import default_values
from analyses.fitting.prediction import predict
from analyses.model.spec import Filter, Transform
from analyses.report.derivation import derive
from analyses.tables import read_table
from tests.fitting.helpers import fit_to

AWKWARD_NAMES = ("=1+1", "<b>x</b>", "100%{y}", 'a_b "c" \\d', "Größe 😀")
CLASSROOM_A = {"hours": [2, 3, 5, 7, 8], "score": [70, 85, 95, 80, 90]}
CLASSROOM_B = {"hours": [1, 2, 3, 4, 5], "score": [2, 3, 5, 4, 6]}


def csv_of(columns):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue()


def analysed(columns, **model):
    """The table and its fit; by default, of the last column on the first."""
    table = read_table(csv_of(columns))
    names = [column.info.name for column in table.columns]
    return table, fit_to(table, **{"y": names[-1], "x": (names[0],)} | model)


def fit_of(columns, **model):
    return analysed(columns, **model)[1]


def survey(n=30):
    random = np.random.default_rng(n)
    dose, age = np.round(random.uniform(1, 20, n), 2), random.integers(20, 70, n)
    region = np.resize(["West", "East", "NA"], n)
    return {
        "dose": dose,
        "age": age,
        "region": region,
        "cylinders": np.resize([4, 6, 8, 4], n),
        "day": np.datetime64("2024-03-01") + np.arange(n) * 3,
        "moment": np.datetime64("2024-03-01T08:30:15") + np.arange(n) * 977,
        "stamp": 1_700_000_000_000 + np.arange(n) * 1000,
        "year": 1990 + np.arange(n),
        "tiny": [f"{value}e-9" for value in dose],
        "trust": random.integers(1, 6, n),
        "yield": np.round(20 + 2 * dose + 0.1 * age + 3 * (region == "West") + random.normal(0, 2, n), 3),
    }


def awkwardly_named(n=30):
    data = survey(n)
    levels = np.resize([*AWKWARD_NAMES, "two\nlines"], n)
    return dict(zip(AWKWARD_NAMES, (data["dose"], levels, data["age"], data["trust"], data["yield"]), strict=True))


_AWKWARD_MODEL = {"x": AWKWARD_NAMES[:3], "weights": AWKWARD_NAMES[3]}
ORDINARY = {
    "line": (survey, {}),
    "origin": (survey, {"intercept": False}),
    "cubic": (survey, {"degree": 3}),
    "degree 10": (survey, {"degree": 10}),
    "curve through the origin": (survey, {"degree": 3, "intercept": False}),
    "timestamps": (survey, {"x": ("stamp",)}),
    "timestamps squared": (survey, {"x": ("stamp",), "degree": 2, "robust": True}),
    "years cubed": (survey, {"x": ("year",), "degree": 3}),
    "tiny": (survey, {"x": ("tiny",)}),
    "days": (survey, {"x": ("day",)}),
    "moments": (survey, {"x": ("moment",)}),
    "logs": (survey, {"x_transform": Transform.LN, "y_transform": Transform.LOG10}),
    "root and inverse": (survey, {"x_transform": Transform.SQRT, "y_transform": Transform.INVERSE}),
    "inverse squared": (survey, {"x_transform": Transform.INVERSE, "y_transform": Transform.SQRT, "degree": 2}),
    "weighted": (survey, {"weights": "trust"}),
    "1/x": (survey, {"weights": "1/x", "x_transform": Transform.LN}),
    "1/x^2, robust": (survey, {"weights": "1/x^2", "robust": True}),
    "category": (survey, {"x": ("region",), "exclude": (2,)}),
    "category without intercept": (survey, {"x": ("region",), "intercept": False}),
    "coded category": (
        survey,
        {"x": ("cylinders",), "categorical": ("cylinders",), "baselines": (("cylinders", "6"),)},
    ),
    "several": (survey, {"x": ("dose", "region", "age"), "exclude": (4, 9), "robust": True}),
    "several, far from 0": (survey, {"x": ("stamp", "region", "tiny"), "weights": "trust"}),
    "several without intercept": (survey, {"x": ("region", "dose"), "intercept": False, "robust": True}),
    "filtered": (survey, {"filters": (Filter("age", "25", "60"),), "exclude": (1,)}),
    "awkward names": (awkwardly_named, _AWKWARD_MODEL),
    "large": (lambda: survey(3000), {"x": ("dose", "region", "day")}),
    "large line": (lambda: survey(3000), {"x": ("moment",)}),
    "large category": (lambda: survey(3000), {"x": ("region",)}),
    "large, awkward names": (lambda: awkwardly_named(3000), _AWKWARD_MODEL),
}
DEGENERATE = {
    "two points": (lambda: {"x": [1, 3], "y": [2, 8]}, {}),
    "constant y": (lambda: {"x": [1, 2, 3, 4], "y": [5, 5, 5, 5]}, {}),
    "all zero": (lambda: {"x": [1, 2, 3, 4], "y": [0, 0, 0, 0]}, {"intercept": False}),
    "perfect": (lambda: {"x": [1, 2, 3, 4], "y": [0.3, 0.5, 0.7, 0.9]}, {}),
    "flat": (lambda: {"x": [1, 2, 3], "y": [1, 2, 1]}, {}),
    "one x, origin": (lambda: {"x": [2, 2, 2], "y": [1, 2, 4]}, {"intercept": False}),
    "leverage 1": (lambda: {"x": [8, 8, 8, 8, 19], "y": [6, 5, 7, 8, 12]}, {}),
    "pole": (
        lambda: {"x": [-2, -1, 1, 2, 3], "y": [-1, -3, 4, 1, 2]},
        {"x_transform": Transform.INVERSE, "y_transform": Transform.INVERSE},
    ),
    "huge": (lambda: {"x": [1e100, 2e100, 4e100], "y": [1e-100, 3e-100, 4e-100]}, {}),
}
EVERY_KIND = ORDINARY | DEGENERATE


@cache
def example(kind):
    columns, model = EVERY_KIND[kind]
    return analysed(columns(), **model)


def page_of(fit, route=Route.COVARIANCE, notation=Notation.BETA, at=None):
    """The derivation, as HTML."""
    prediction = predict(fit, at or default_values(fit), 0.95)
    derivation = derive(fit, route=route, notation=notation, confidence=0.95, prediction=prediction)
    return render_to_string("derivation/steps.html", {"derivation": derivation})
