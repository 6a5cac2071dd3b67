"""A relation such as p < 0.0001 stays on one line of a page."""

import html
import re

import pytest

from analyses.report.prose.line_breaks import unbroken
from tests.report.fits import csv_of, survey
from tests.web.site import id_of, upload

pytestmark = pytest.mark.django_db

RELATION = re.compile(r"\bp\s[=<]\s[.\d]|\d\s±\s\d")


@pytest.mark.parametrize(
    "glued",
    [
        "this strong (p~<~0.0001), but",
        "give: F(2,~17)~=~6.67, p~=~2~×~10⁻¹² and r~=~−.51",
        "it is 4.036~±~0.027~s²/m, or (1.5~±~0.2)~×~10⁷ K",
        "each ± comes from y = a + 2 × hours",
    ],
)
def test_only_the_spaces_within_a_relation_are_closed(glued):
    assert unbroken(glued.replace("~", " ")) == glued.replace("~", "\N{NO-BREAK SPACE}")


def breakable_relations(response):
    prose = re.sub(r"(?s)<(math|table|dl|code)\b.*?</\1>", "", response.content.decode())
    text = html.unescape(re.sub(r"<[^>]*>", "", prose))
    found = RELATION.findall(text)
    assert found and "&lt;" not in text
    return [each for each in found if " " in each]


@pytest.mark.parametrize(
    "model",
    [
        {"x": "trust"},
        {"x": ["dose", "region"], "interact": "dose:region"},
        {"x": "dose", "by": "region"},
        {"x": "dose", "uncertainty": "yield=2"},
    ],
)
def test_no_relation_in_a_result_can_break(client, model):
    url = upload(client, csv_of(survey()), y="yield", **model)
    assert breakable_relations(client.get(f"{url}?null_value=1&extremes=1")) == []


def test_a_name_in_a_sentence_is_escaped_once(client):
    url = upload(client, "R&D <b>,y\n1,2\n2,4.1\n3,5.9\n")
    assert "Each increase of 1 in R&amp;D &lt;b&gt; goes with" in client.get(url).text.partition("<main")[2]


def test_no_relation_can_break_in_a_comparison_a_calibration_or_a_guide(client):
    small, large = (upload(client, csv_of(survey()), y="yield", x=x) for x in ("trust", ["trust", "dose"]))
    for url in (f"/compare/?m={id_of(small)}&m={id_of(large)}", f"{small}calibration/", "/help/guides/lab-report/"):
        assert breakable_relations(client.get(url)) == [], url
