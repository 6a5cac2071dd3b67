"""Data, and R's figures for it, that the tests of diagnostics and calibration share."""

import json
from pathlib import Path

from tests.fitting import helpers

R = json.loads(Path(__file__).with_name("reference.json").read_text())
MASSART = {"concentration": [0, 10, 20, 30, 40, 50], "signal": [4, 21.2, 44.6, 61.8, 78, 105.2]}
# R² is over 0.999, yet the unweighted line reads the lowest standard as less than nothing.
WIDE_RANGE = {"dose": [1, 2, 5, 10, 50, 100, 500, 1000], "area": [10.2, 19.7, 50.9, 99, 507, 985, 4890, 10240]}


def fit_of(columns, **model):
    """Of the last column on all the others, unless the model says otherwise."""
    *x, y = columns
    return helpers.fit_of(columns, **{"y": y, "x": x} | model)


def checks_of(columns, **model):
    return {check.code: check for check in fit_of(columns, **model).checks}


def verdicts_of(columns, **model):
    return {code: check.verdict for code, check in checks_of(columns, **model).items()}


def offered(options):
    return [dict(option.fields) for option in options]
