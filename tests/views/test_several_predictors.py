"""What a model of several predictors or groups says, and what its work costs the site."""

import random
from itertools import combinations

import pytest

from tests.web.site import create

pytestmark = pytest.mark.django_db


def text_of(names, rows):
    return "\n".join(",".join(map(str, row)) for row in [names, *rows])


def test_a_bend_that_is_mostly_an_interaction_says_so_and_offers_it_first(client):
    draw = random.Random(1)
    places = [(draw.randint(0, 300), draw.randint(0, 50)) for _ in range(200)]
    rows = [(a, b, round(0.001 * a * b + 0.05 * a - 0.0001 * a * a + draw.gauss(0, 0.3), 2)) for a, b in places]
    check = create(client, text=text_of(["tv", "radio", "y"], rows), y="y", x=["tv", "radio"])["diagnostics"][0]
    assert "may not simply add up" in check["message"]
    assert check["remedies"][0]["label"] == "Add the interaction of tv and radio"


def test_a_group_that_is_a_bare_code_is_called_by_its_column(client):
    rows = [(x, group, group * x + x % 2) for group in (1, 2) for x in range(5)]
    made = create(client, text=text_of(["x", "origin", "y"], rows), y="y", x="x", by="origin")
    assert made["reading"][0] == "The slope is 1 for origin 1 and 2 for origin 2."
    assert made["equation"].startswith("origin 1: y = ") and [each["name"] for each in made["groups"]] == ["1", "2"]


def test_a_small_table_with_very_many_interactions_takes_a_heavy_turn(client, settings):
    draw, names = random.Random(2), list("abcdef")
    text = text_of([*names, "y"], [[draw.randint(1, 9) for _ in range(7)] for _ in range(60)])
    crossed = [":".join(members) for ways in (2, 3) for members in combinations(names, ways)]
    few, many = (create(client, text=text, y="y", x=names, interact=each)["id"] for each in (crossed[:3], crossed))
    settings.SHOWFIT_HEAVY_WAIT_SECONDS = 0  # Whatever asks for a turn is refused.
    assert client.post("/api/analyses/", {"text": text, "y": "y", "x": names, "interact": crossed}).status_code == 429
    addresses = [f"{start}/{each}/" for each in (few, many) for start in ("/a", "/api/analyses")]
    assert [client.get(address).status_code for address in addresses] == [200, 200, 429, 429]
