"""What the results page sends when, and what its links and refits carry."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from tests.web.site import made, upload, words_of

pytestmark = pytest.mark.django_db

LOOKING = "confidence=0.9&at=4&alternative=greater&null_value=1&route=sums"
GROUPS = "side,dose,y\nL,1,2\nR,2,5\nL,3,5\nR,4,9\nL,5,7\nR,6,14\n"


def query_of(url):
    return parse_qs(urlsplit(html.unescape(url)).query)


def test_the_answer_and_then_the_rest_make_up_the_whole_page(client):
    url = f"{upload(client)}?{LOOKING}"
    answer = client.get(url, headers={"Showfit-Part": "answer"})
    rest = client.get(answer["Showfit-Rest"], headers={"Showfit-Part": "rest"})
    whole = words_of(client.get(url))
    assert re.findall(r'data-chart="(\w+)"', answer.text) == ["scatter", "residuals"]
    assert "step-slope" not in answer.text
    assert "step-slope" in rest.text
    assert words_of(rest) in whole
    assert re.search("score = .* funnel", words_of(answer))[0] in whole
    assert '<input type="hidden" name="route" value="sums" form="view">' in answer.text


def test_links_carry_every_way_of_looking_and_no_default(client):
    url = upload(client)
    page = client.get(f"{url}?{LOOKING}&notation=beta").text
    link, practice = re.findall(r'data-copy="(http[^"]+)"', page)
    work = re.search(r'href="([^"]+)">Check my work', page)[1]
    assert query_of(link) == parse_qs(LOOKING)
    assert query_of(work) == parse_qs(f"{LOOKING}&notation=beta")
    assert query_of(practice) == query_of(work) | {"practice": ["1"]}
    assert f'data-copy="http://testserver{url}"' in client.get(f"{url}?confidence=0.95&at=6&null_value=0").text


def test_a_new_baseline_keeps_the_row_to_predict_at(client):
    url = upload(client, GROUPS, y="y", x=["side", "dose"])
    for query in ("", "at=R&at=2.5"):
        before = re.search("Predicted y: \\S+", words_of(client.get(f"{url}?{query}")))[0]
        refitted = client.post(f"{url}refit/", {"baseline": "side=R"}, headers={"Referer": f"{url}?{query}"})
        after = words_of(client.get(made(refitted)))
        assert "compared with R" in after
        assert before in after


def test_other_columns_drop_the_row_and_the_test(client):
    url = upload(client)
    refitted = client.post(f"{url}refit/", {"y": "hours", "x": "score"}, headers={"Referer": f"{url}?{LOOKING}"})
    assert query_of(made(refitted)) == parse_qs("confidence=0.9&route=sums")


def test_only_a_viewer_is_told_that_a_refit_is_their_own_copy(client):
    url = upload(client)
    for person, is_told in ((Client(), True), (client, False)):
        page = words_of(person.post(f"{url}refit/", {"exclude": 1}, follow=True))
        assert ("This is your own copy" in page) == is_told


def test_five_rows_make_a_short_page(client):
    page = client.get(upload(client))
    assert re.search(r"r 0\.5098 R² 0\.2599", words_of(page))
    assert words_of(page).count("Cannot tell") == 1
    assert re.findall(r'class="part" id="[^"]+"( open)?', page.text) == [" open", "", "", ""]


def test_several_predictors_lead_with_their_table(client):
    page = client.get(upload(client, GROUPS, y="y", x=["side", "dose"])).text
    assert page.count('id="coefficients"') == 1
    assert page.index('id="coefficients"') < page.index('id="equation"')


def test_the_warning_in_the_answer_carries_its_remedy(client):
    bent = "x,y\n" + "".join(f"{x},{x * x + x % 3}\n" for x in range(30))
    answer = client.get(upload(client, bent), headers={"Showfit-Part": "answer"}).text
    assert re.search(r'class="notice warning">\s*<p>[^<]*bend.*?<button class="small">', answer, re.DOTALL)


def test_a_folded_chart_is_a_link_to_its_own_page(client):
    link = re.search(r'data-chart="qq"[^>]*><a href="([^"]+)"', client.get(upload(client)).text)[1]
    assert "Normal quantile" in words_of(Client().get(link))
    assert client.get(link.replace("qq", "other")).status_code == 404
