"""A small upload must not turn into a huge download, and no download is built whole in memory."""

import csv
import io

import pytest

from tests.web.site import upload

pytestmark = pytest.mark.django_db
ROWS = 60_000


def rows_of(response):
    assert response.streaming
    content = response.getvalue()
    return content, list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_long_name_is_not_spelt_out_on_every_line_of_a_long_list(client):
    name = "How many hours did you sleep last night " * 5
    url = upload(client, f"x,{name}\n1,2\n2,4\n3,7\n" + "1,\n2,3\n" * ROWS, x="#1", y="#2")
    content, (header, *rows) = rows_of(client.get(f"{url}left-out.csv"))
    assert header == ["row", "column", "reason", "cell"] and len(content) < 45 * ROWS
    assert [int(row[0]) for row in rows] == list(range(4, 4 + 2 * ROWS, 2))
    assert {row[2] for row in rows} == {"blank"}


def test_the_parts_of_the_data_make_one_file(client):
    text = "g,y\n" + "a,1\nb,2\n" * (ROWS // 2) + "=é,3\n=é,5\n"
    content, (header, *rows) = rows_of(client.get(f"{upload(client, text, x='g', y='y')}data.csv"))
    assert content.startswith(b"\xef\xbb\xbf") and header[:3] == ["row", "g", "y"]
    assert [int(row[0]) for row in rows] == list(range(1, ROWS + 3)) and rows[-1][1] == "'=é"
