"""A bend among several predictors gets the remedy that made the data, and taking it ends the alarm."""

import numpy as np
import pytest

from analyses.fitting import fit_table
from analyses.model.choices import Choices
from analyses.options import edited_choices, grouped
from tests.fitting.helpers import table_of

DRAW = np.random.default_rng(5)
A, B, C = DRAW.uniform(1, 10, (3, 200))
G = DRAW.choice(["p", "q", "r"], 200)
NOISE = DRAW.normal(size=200)


def fitted(table, fields, start=None):
    choices = edited_choices(start or Choices(), fields, [column.info for column in table.columns])
    return fit_table(table, choices.spec(table))


@pytest.mark.parametrize(
    ("y", "fields", "remedy", "terms"),
    [
        (A + (B - 5) ** 2, {"x": ["a", "b", "g"]}, "Add a square of b", "a b b^2 g"),
        (A + 12 * np.log(B), {"x": ["a", "b"]}, "Take logs of b", "a ln(b)"),
        (A * B + C, {"x": ["a", "b", "c"]}, "Add the interaction of a and b", "a b c a:b"),
        (A * (1 + 4 * (G == "q")), {"x": ["a", "g"]}, "Add the interaction of a and g", "a g a:g"),
        ((A - 3) ** 3 / 4 + B, {"x": ["a", "a^2", "b"]}, "Add a cube of a", "a a^2 a^3 b"),
        (
            9 * np.log(A) ** 2 + np.log(B),
            {"x": ["a", "b"], "x_transform": ["ln"]},
            "Add a square of ln(a)",
            "ln(a) ln(a)^2 ln(b)",
        ),
        (A * np.log(B) * 4, {"x": ["a", "b"], "interact": ["a:b"]}, "Take logs of b", "a ln(b) a:ln(b)"),
        ((A / B) ** 2, {"x": ["a/b"]}, "Add a square of a/b", "a/b (a/b)^2"),
    ],
)
def test_the_remedy_is_offered_and_works(y, fields, remedy, terms):
    table = table_of({"a": A, "b": B, "c": C, "g": G.tolist(), "y": y + NOISE})
    before = fitted(table, {"y": ["y"], **fields})
    offered = {option.label: option for option in before.checks[0].remedies}
    after = fitted(table, grouped(offered[remedy].fields), before.choices)
    assert list(dict.fromkeys(term.name.partition(": ")[0] for term in after.slopes)) == terms.split()
    assert after.checks[0].verdict == "fine"


def test_two_bends_are_mended_one_after_the_other():
    table = table_of({"a": A, "b": B, "y": (A - 5) ** 2 + (B - 5) ** 2 + NOISE})
    fit = fitted(table, {"y": ["y"], "x": ["a", "b"]})
    for _ in range(2):
        fit = fitted(table, grouped(fit.checks[0].remedies[0].fields), fit.choices)
    assert ([term.name for term in fit.slopes], fit.checks[0].verdict) == (["a", "a^2", "b", "b^2"], "fine")
