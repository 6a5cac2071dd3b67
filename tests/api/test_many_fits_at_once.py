"""What is particular to a request that makes many fits: their shared figures, and the bound on their work."""

import math
import random
from contextlib import nullcontext

import numpy as np
import pytest

from analyses.fitting import allowance
from analyses.services import data
from analyses.services.capacity import TryLater
from analyses.tables.formats.room import HEAVY_CELLS
from tests.web.site import bearer, create

pytestmark = pytest.mark.django_db
SATURATING = {"y": "y", "x": "x", "equation": "a*x^h/(b+x^h)"}


def rows_of(count, groups):
    draw = random.Random(3)
    places = [(1 + row // groups % 12, row % groups) for row in range(count)]
    return [(x, round(50 * x / (4 + x) + draw.gauss(0, 1), 2), draw.randint(1, 9), group) for x, group in places]


def text_of(rows):
    return "x,y,w,g\n" + "\n".join(f"{x},{y},{w},g{group}" for x, y, w, group in rows)


def aic_of(design, y, weights):
    """As R's logLik.lm has it."""
    roots, n = np.sqrt(weights), len(y)
    rss = np.linalg.lstsq(design * roots[:, None], y * roots)[1][0]
    return n * (math.log(2 * math.pi * rss / n) + 1) - np.log(weights).sum() + 2 * (design.shape[1] + 1)


@pytest.mark.parametrize("count", [24, 1200], ids=["every row kept", "a sample kept"])
def test_weighted_groups_have_their_own_aic_and_that_of_the_crossed_model(client, count):
    rows = rows_of(count, 2)
    answer = create(client, text=text_of(rows), y="y", x="x", by="g", weights="w")
    x, y, weights, group = np.array(rows).T
    design = np.column_stack([np.ones(count), x, group, x * group])
    assert answer["model"]["aic"] == pytest.approx(aic_of(design, y, weights))
    own = [aic_of(design[group == each, :2], y[group == each], weights[group == each]) for each in (0, 1)]
    assert [each["model"]["aic"] for each in answer["groups"]] == pytest.approx(own)


def test_the_searches_of_all_groups_share_one_bound(client, monkeypatch):
    monkeypatch.setattr(allowance, "SHARED_OPERATIONS", 1e7)
    fields = {"text": text_of(rows_of(48, 4)), "by": "g", **SATURATING}
    assert client.post("/api/analyses/", fields).json()["error"]["code"] == "too_much_work"
    assert len(create(client, **fields, start=["h=1", "b=4"])["groups"]) == 4
    assert len(create(client, **fields | {"by": ""})["terms"]) == 3


def test_a_search_for_many_parameters_takes_a_heavy_turn_on_few_rows(client, monkeypatch):
    def with_no_turn_free(*, cells):
        if cells >= HEAVY_CELLS:
            raise TryLater("busy", "Every turn is taken.", 1)
        return nullcontext()

    monkeypatch.setattr(data, "heavy_work", with_no_turn_free)
    waves = "+".join(f"a{n}*sin(b{n}*x+c{n})" for n in range(4))
    for equation, status in (waves, 429), (SATURATING["equation"], 201):
        fields = {"text": text_of(rows_of(30, 1)), "y": "y", "equation": equation}
        assert client.post("/api/analyses/", fields).status_code == status


def test_a_run_stops_searching_once_too_many_analytes_have_no_curve(client, monkeypatch):
    monkeypatch.setattr(allowance, "SHARED_OPERATIONS", 9e7)
    steps = (f"Standard,{analyte},{dose},{1 + 8 * (dose > 3)}" for analyte in "ABC" for dose in range(1, 7))
    made = create(client, text="Type,Analyte,Dose,Area\n" + "\n".join([*steps, "Unknown,A,,5"]), x="Dose", y="Area")
    asked = {"curve": "logistic4", "x": "Dose", "y": "Area", "kind": "Type", "analyte": "Analyte"}
    run = client.get(f"/api/analyses/{made['id']}/run/", asked, headers=bearer(made)).json()
    assert ["takes too long" in str(each["why_not"]) for each in run["analytes"]] == [False, True, True]
