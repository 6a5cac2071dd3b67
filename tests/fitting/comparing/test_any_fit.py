"""Every kind of fit, the awkward ones included, has its tests or plainly none."""

import pytest

from analyses.fitting.comparing.change import change_between
from analyses.fitting.comparing.criteria import criteria_of
from analyses.fitting.comparing.effects import check_effects, effects_in
from analyses.fitting.comparing.nesting import by_their_terms
from analyses.report.comparing.paper import Beneath, PaperColumn, paper_table
from analyses.report.comparing.sentences import change_reading
from analyses.report.comparing.steps import change_steps
from tests.fitting.helpers import close, fit_of
from tests.report.fits import EVERY_KIND, example

A, B, NOISE = [1, 2, 3, 4, 5, 6, 7, 9], [3, 1, 4, 1, 5, 9, 2, 6], [2, -7, 1, 8, -2, 8, -1, 8]
LEVELS = list("pqrpqrpq")
AWKWARD = {
    "constant y": {"y": [4] * 8},
    "all zero": {"y": [0] * 8},
    "perfect already": {"y": [2 * a for a in A]},
    "perfect with the block": {"y": [a + b for a, b in zip(A, B, strict=True)]},
    "faint scatter": {"y": [a + b + e * 1e-13 for a, b, e in zip(A, B, NOISE, strict=True)]},
    "huge": {"y": [e * 1e140 for e in NOISE]},
    "tiny": {"y": [e * 1e-140 for e in NOISE], "b": [b * 1e100 for b in B]},
    "far from zero": {"y": [1e12 + e for e in NOISE], "a": [1.7e9 + a / 1000 for a in A]},
    "no rows to spare": {"y": NOISE[:5], "a": A[:5], "b": B[:5], "g": LEVELS[:5]},
}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_each_exact_test_agrees_with_the_second_calculation(kind):
    fit = example(kind)[1]
    effects = effects_in(fit)
    checked = check_effects(fit, effects)
    assert checked is None or checked.agrees
    if len(effects) == 1 and fit.model.f is not None:
        assert effects[0].f == close(fit.model.f, 1e-9)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("robust", [False, True])
def test_an_awkward_block_is_tested_as_its_effect_is(name, robust):
    columns = {"a": A, "b": B, "g": LEVELS} | AWKWARD[name]
    robust = robust and name != "no rows to spare"
    first, second = (fit_of(columns, x=x, robust=robust) for x in ("ab", "abg"))
    change = change_between(first, second, by_their_terms(first, second))
    effect, criteria = effects_in(second)[-1], (criteria_of(first), criteria_of(second))
    assert change.f == (None if effect.f is None else close(effect.f, 1e-6)) and change.cross_check.agrees
    assert (checked := check_effects(second, effects_in(second))) is None or checked.agrees
    printed = [
        *change_reading(change, criteria, ("A", "B")),
        *(step.latex for step in change_steps(change, criteria, (1, 2))),
    ]
    for beneath in Beneath:
        table = paper_table(
            [PaperColumn(1, first, criteria[0], None), PaperColumn(2, second, criteria[1], change)], beneath, 0.9
        )
        printed += [cell.text for rows in table.sections for row in rows for cell in row.cells]
    assert not [text for text in printed if any(word in text for word in ("None", "nan", "inf"))]
