"""Summaries and correlations, against the standard library's."""

import statistics

import pytest

from tests.api.using.test_predictions import create

pytestmark = pytest.mark.django_db

COLUMNS = {
    "x": [1, 2, 3, 5, 8, 9],
    "y": [2, None, 7, 6, 12, 10],
    "far": [1.5, 1e15, 1.25, 3, 2, 7],
    "huge": [1e200, 3e200, None, 2e200, 9e200, 4e200],
    "same": [4] * 6,
}
TEXT = "\n".join(
    ",".join("" if cell is None else str(cell) for cell in row)
    for row in (COLUMNS, *zip(*COLUMNS.values(), strict=True))
)


def described(client, made, query=""):
    headers = {"Authorization": f"Bearer {made['edit_token']}"}
    return client.get(f"/api/analyses/{made['id']}/columns/{query}", headers=headers).json()


def test_each_column_and_each_pair_uses_the_rows_that_it_has(client):
    found = described(client, create(client, TEXT, x="x"))
    for column, cells in zip(found["columns"], COLUMNS.values(), strict=True):
        known = [cell for cell in cells if cell is not None]
        expected = [len(known), 6 - len(known), statistics.mean(known), statistics.stdev(known), min(known), max(known)]
        assert [column[name] for name in ("n", "missing", "mean", "sd", "min", "max")] == pytest.approx(expected)
    assert found["correlations"]["r"][4] == [None] * 5
    for row, first in zip(found["correlations"]["r"], list(COLUMNS.values())[:4], strict=False):
        for r, second in zip(row, list(COLUMNS.values())[:4], strict=False):
            both = zip(*(pair for pair in zip(first, second, strict=True) if None not in pair), strict=True)
            assert r == pytest.approx(statistics.correlation(*([v / max(each) for v in each] for each in both)))


def test_complete_rows_are_the_same_for_every_pair(client):
    found = described(client, create(client, TEXT, x="x"), "?rows=complete")["correlations"]
    assert found["n"] == [[4] * 5] * 5
    assert found["r"][0][1] == pytest.approx(statistics.correlation([1, 5, 8, 9], [2, 6, 12, 10]))


def test_a_pair_is_fitted_as_a_plain_line_and_a_private_column_is_asked_about(client):
    text = "x,y,w,email\n" + "".join(f"{at},{at * at},{at % 3 + 1},p{at % 3}@example.org\n" for at in range(1, 9))
    page = client.post("/", {"text": text, "x": "x", "y": "y", "curve": "power", "weights": "1/x", "exclude": "1"}).url
    fitted = client.post(f"{page}look/", {"pair": "y=w&x=x"}).url
    made = client.get(fitted.replace("/a/", "/api/analyses/")).json()
    assert made["title"] == "w against x"
    assert made["terms"][1]["estimate"] == pytest.approx(
        statistics.linear_regression(range(8), [2, 3, 1] * 2 + [2, 3])[0]
    )
    assert "Anyone with the link" in client.post(f"{page}look/", {"pair": "y=y&x=email"}).text


def test_a_wide_table_comes_a_page_at_a_time(client):
    rows = [["y", *(f"c{at}" for at in range(119))], *([(at + row) ** 2 % 17 for at in range(120)] for row in range(5))]
    made = create(client, "\n".join(",".join(map(str, row)) for row in rows), x="c100")
    assert len(described(client, made, "?page=3")["columns"]) == 20
    assert described(client, made, "?column=c7&column=C90")["correlations"]["columns"] == ["c7", "c90"]
