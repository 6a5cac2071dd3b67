"""Typed numbers among the options, and the folded form that sets them."""

import html
import re

import pytest

from tests.web.site import HOURS, create, figures, refit, upload, words_of

pytestmark = pytest.mark.django_db

QUESTION = "On a scale from one to seven how far do you agree or disagree with the statement that "


def options_of(client, url, **query):
    return html.unescape(client.get(f"{url}options/", query).content.decode())


@pytest.mark.parametrize("query", ["?null_value=1,250", "predict/?x=4&weight=1,250"])
def test_a_comma_that_reads_two_ways_is_refused(client, query):
    assert "“1,250” could be 1.25 or 1250" in figures(client, upload(client), query)["error"]["message"]


def test_numbers_are_read_as_cells_are(client):
    answer = create(client, text=HOURS + "9,-99.5\n", missing="score=−99,5", null_value="1,250.5")
    assert answer["rows"] == {"used": 5, "left_out": 1}
    assert answer["terms"][1]["test"]["null_value"] == 1250.5


@pytest.mark.parametrize(("query", "value"), [("predict/?x=2,500", "2.5"), ("inverse/?y=80,500", "80.5")])
def test_a_reading_that_the_data_settles_is_stated(client, query, value):
    assert f"is read as {value}," in figures(client, upload(client), query)["remarks"][0]


def test_a_new_range_replaces_that_of_its_column_and_keeps_the_others(client):
    url = refit(client, upload(client), filter=["hours=..7", "score=..94"])
    form = options_of(client, url, where="hours")
    assert 'name="high" size="12" value="7"' in form
    hidden = re.findall(r'type="hidden" name="filter"(?: value="([^"]*)")?', form)
    widened = figures(client, refit(client, url, filter=hidden, range_of="hours", low="3", high="8"))
    assert widened["rows"] == {"used": 3, "left_out": 2}


def test_of_several_slopes_those_that_moved_most_are_named(client):
    rows = "".join(f"{i},{i * i % 7},{i * 5 % 11},{i + i % 3 + 40 * (i == 30)}\n" for i in range(1, 31))
    words = words_of(client.get(upload(client, "a,b,c,y\n" + rows, y="y", x=["c", "b", "a"], exclude=30)))
    assert re.findall(r"The coefficient of (\w) moved", words)[0] == "a"
    assert words.count(" moved from ") == 2


def test_long_names_keep_the_ends_that_tell_them_apart(client):
    answer = create(
        client, text=HOURS.replace("hours", f"{QUESTION}I sleep well").replace("score", f"{QUESTION}I am calm")
    )
    assert re.fullmatch(r"On a scale .* I am calm against On a scale .* I sleep well", answer["title"])
    assert len(answer["title"]) < 150
