"""Lumpy, lopsided and tiny data under every kind of model."""

import json
from contextlib import suppress
from dataclasses import asdict

import numpy as np
import pytest

from analyses.calibration.criteria import Criteria
from analyses.calibration.curve import calibration_of
from analyses.calibration.standards import back_calculate, weighting_offers
from analyses.calibration.unknowns import Unknown, measure
from analyses.fitting import fit_table
from analyses.model.spec import Transform
from analyses.options import edited_choices, grouped
from analyses.text.notices import Refusal
from tests.fitting.diagnostics.data import fit_of
from tests.fitting.helpers import table_of


def random_case(seed):
    random = np.random.default_rng(seed)
    n = random.choice([3, 5, 6, 8, 12, 30, 200, 1200])

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def column():
        values = pick(
            random.integers(0, 3, n), np.arange(n), random.lognormal(0, 2, n), random.normal(size=n), np.ones(n)
        )
        return np.where(np.arange(n) == 2, pick(values[2], values[2], 1e4), values) + pick(0, 1)

    x = column()
    y = pick(x, x**2, 0 * x) + pick(0, 1, x) * column() * pick(1, random.normal(size=n))
    others = pick({}, {}, {}, {"z": column()}, {"g": random.choice(["a", "b", "c"], n, p=[0.6, 0.35, 0.05])})
    model = pick({}, {}, {"degree": 2}, {"degree": 10}, {"weights": "1/x"}, {"robust": True}, {"intercept": False})
    return {"x": x, **others, "y": y}, model | pick({}, {}, {pick("x_transform", "y_transform"): pick(*Transform)})


def refitted(fit, columns, option):
    table = table_of(columns)
    choices = edited_choices(fit.choices, grouped(option.fields), [column.info for column in table.columns])
    return fit_table(table, choices.spec(table))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_every_figure_is_finite_and_every_remedy_can_be_fitted(first_seed):
    taken = 0
    for seed in range(first_seed, first_seed + 100):
        columns, model = random_case(seed)
        try:
            fit = fit_of(columns, **model)
        except Refusal:
            continue
        figures = [vars(fit.observations), *fit.checks, fit.lack_of_fit]
        options = [option for check in fit.checks for option in check.remedies]
        with suppress(Refusal):
            calibration = calibration_of(fit)
            figures += [
                calibration.limits,
                *measure(calibration, [Unknown("", (y,)) for y in (-1, 0, 2, 1e9)], Criteria()),
            ]
            if fit.model.n < 100:
                options += weighting_offers(calibration, back_calculate(fit, calibration.curve, 15))
        json.dumps(figures, default=asdict, allow_nan=False)
        for option in options:
            taken += bool(refitted(fit, columns, option))
    assert taken > 10
