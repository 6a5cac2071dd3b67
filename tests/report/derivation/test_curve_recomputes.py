"""Every printed line of a curve's derivation can be worked out again from what is printed."""

import math
import re

import numpy as np
import pytest
from django.template.loader import render_to_string

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import predict
from analyses.report.families import report_of
from tests.report.fits import fit_of
from tests.report.printed import chains_of, check_lines, number, steps_in


def steps_of(columns, at, **model):
    fit = fit_of(columns, **model)
    derivation = report_of(fit).derivation(
        route=Route.COVARIANCE, notation=Notation.BETA, confidence=0.95, prediction=predict(fit, [at], 0.95)
    )
    return steps_in(render_to_string("derivation/steps.html", {"derivation": derivation}))


def growth(seed, first_x):
    noise = np.random.default_rng(seed).normal(0, 2, 12)
    return {"x": first_x + np.arange(12), "y": np.round(30 * np.exp(0.1 * np.arange(12)) + noise, 2)}


def rounds_to(value, text):
    printed, slack = number(text)
    return abs(value - printed) <= slack


@pytest.mark.parametrize("seed", range(12))
def test_the_scatter_errors_and_intervals_follow_from_their_printed_numbers(seed):
    steps = steps_of(growth(seed, 1), "5", curve="exponential")
    assert sum(check_lines(steps[key]) for key in ("residual_sd", "errors", "squares")) == 4
    for chain, remark in zip(chains_of(steps["critical"])[1:], steps["critical"].find("p", "remark"), strict=True):
        centre, t, error = (number(text)[0] for text in re.split("[≈±×]", chain)[1:])
        low, high = re.fullmatch(r"From (.+) to (.+)\.", remark.text).groups()
        assert rounds_to(centre - t * error, low)
        assert rounds_to(centre + t * error, high)


@pytest.mark.parametrize("seed", range(4))
def test_a_prediction_far_from_0_follows_from_its_printed_parameters(seed):
    chain = next(steps_of(growth(seed, 2000), "2005", curve="exponential")["prediction"].find("div", "chain"))
    _, mantissa, _, power, k, x, result = (node.text for node in chain.find("mn"))
    assert rounds_to(float(mantissa) * 10 ** -int(power) * math.exp(float(k) * float(x)), result)
