import re

import pytest

from tests.web.site import CLASS_LIST, create, refit, upload, words_of

pytestmark = pytest.mark.django_db

RESULTS = ("1.92", "74.38", "25/13", "85.9")


def inputs_of(response):
    sheet = response.content.decode().partition('id="worksheet"')[2]
    return re.findall(r'<input id="work-[^"]+" name="(\w+)"', sheet)


@pytest.mark.parametrize("address", ["work/", "?practice=1"])
def test_the_worksheet_shows_the_data_and_no_result(client, address):
    response = client.get(upload(client) + address)
    assert "Predict score (y) from hours (x)" in words_of(response)
    assert "3 5 95" in words_of(response)
    assert "keeps no secret" in words_of(response)
    assert not [figure for figure in RESULTS if figure in response.content.decode()]


def test_columns_called_x_and_y_are_not_named_twice(client):
    assert "Predict y from x." in words_of(client.get(create(client, text="x,y\n1,2\n2,3\n3,5\n")["url"] + "work/"))


def test_the_link_sets_the_route_the_notation_and_the_x_to_predict_at(client):
    response = client.get(upload(client) + "?practice=1&route=sums&notation=mx_c&at=7.5")
    assert {"sum_xy", "x2"} <= set(inputs_of(response))
    assert "products" not in inputs_of(response)
    assert "slope m " in words_of(response)
    assert 'name="at" value="7.5"' in response.content.decode()
    assert "route=sums&amp;notation=mx_c&amp;confidence=0.95&amp;at=7.5&amp;practice=1" in response.content.decode()


def test_the_link_sets_the_test_and_hands_it_on(client):
    url = upload(client) + "work/?alternative=less&null_value=5&confidence=0.9"
    page = client.post(url, {"at": "6", "t": "-1.642", "p": "p = 0.0996", "t_critical": "±2.353"})
    assert "3 values checked: 3 right." in words_of(page)
    assert "Test whether the slope is less than 5." in words_of(page)
    assert "at=6&amp;alternative=less&amp;null_value=5&amp;practice=1" in page.content.decode()
    assert "the wrong tail, or both" in words_of(client.post(url, {"t": "-1.642", "p": "0.199"}))
    assert "<mn>5</mn>" in client.post(url, {"t": "77"}).content.decode().partition("The formula")[2][:900]


def test_an_unconfirmed_answer_is_neither_wrong_nor_all_right(client):
    words = words_of(client.post(upload(client) + "work/", {"slope": "2.1"}))
    assert "1 value checked: 1 unconfirmed." in words
    assert "Enter the " in words
    assert "Nothing is wrong" not in words
    assert "slip to find" not in words


def test_a_hint_comes_first_and_the_value_only_on_request(client):
    url = upload(client) + "work/"
    hinted = client.post(url, {"slope": "0.135", "intercept": "83.3"})
    assert "It looks like x and y swapped. Here x is hours and y is score." in words_of(hinted)
    assert "2 values checked: 1 wrong and 1 following from an earlier error." in words_of(hinted)
    assert not [figure for figure in RESULTS if figure in hinted.content.decode()]
    assert "is 25/13, or about 1.92308." in words_of(client.post(url, {"slope": "0.135", "reveal": "1"}))


def test_an_unreadable_answer_is_kept_as_text_and_the_rest_are_marked(client):
    response = client.post(upload(client) + "work/", {"slope": '"><b>2', "mean_x": "5"})
    assert "Not checked: slope . That cannot be read as a number." in words_of(response)
    assert "1 value checked: 1 right." in words_of(response)
    assert 'value="&quot;&gt;&lt;b&gt;2"' in response.content.decode()


def test_an_unreadable_x_to_predict_at_loses_nothing(client):
    response = client.post(upload(client) + "work/", {"at": "noon", "prediction": "85.9"})
    assert response.status_code == 422
    assert "noon" in words_of(response)
    assert 'value="85.9"' in response.content.decode()


def test_a_hundred_rows_fit_in_a_form_of_under_a_thousand_fields(client):
    url = upload(client, "x,y\n" + "".join(f"{x},{x * x % 11}\n" for x in range(1, 101))) + "work/"
    assert 700 < len(inputs_of(client.get(url))) < 1000
    marked = client.post(url, {"dev_x": [str(x - 50.5) for x in range(1, 100)] + ["-49.5"]})
    assert "deviation of x from its mean in row 100. It looks like a lost sign" in words_of(marked)


def test_more_rows_get_single_values_only_and_the_reason(client):
    response = client.get(upload(client, "x,y\n" + "".join(f"{x},{x % 11}\n" for x in range(101))) + "work/")
    assert "slope" in inputs_of(response)
    assert "dev_x" not in inputs_of(response)
    assert "but not single cells" in words_of(response)


def test_another_kind_of_model_is_refused_and_its_owner_can_go_back_to_a_line(client):
    curve = refit(client, upload(client), degree="2")
    response = client.get(curve + "?practice=1")
    assert response.status_code == 422
    assert "only for a straight line" in words_of(response)
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w*)"', response.content.decode()))
    assert "slope" in inputs_of(client.get(refit(client, curve, **form, x="hours", y="score")))


def test_a_viewer_sees_nothing_of_the_other_columns(client):
    url = upload(client, CLASS_LIST, x="hours", y="score") + "?practice=1"
    assert "postcode" in words_of(client.get(url))
    client.cookies.clear()
    page = client.get(url).content.decode()
    assert not [private for private in ("postcode", "Zebedee", "expelled", "Oakfield") if private in page]


def test_answers_leave_no_trace_on_the_server(client, django_assert_max_num_queries):
    url = upload(client) + "work/"
    client.cookies.clear()
    with django_assert_max_num_queries(3) as captured:
        response = client.post(url, {"slope": "7"})
    assert all(query["sql"].startswith("SELECT") for query in captured.captured_queries)
    assert not response.cookies


@pytest.mark.parametrize(
    ("text", "answers", "words"),
    [
        ("x,y\n1,2\n3,8\n", {"se_slope": "0.5"}, "For this data it does not exist"),
        ("x,y\n1,5\n2,9\n3,13\n", {"slope": "0.25"}, "x and y swapped, or a fraction upside down. Check for each."),
        ("x,y\n1,5\n2,9\n3,13\n", {"slope": "31"}, "No single common slip gives your value."),
        ("x,y\n1,5\n2,9\n3,13\n", {}, "Fill in at least one value"),
        ("day,y\n2024-03-01,5\n2024-03-03,9\n2024-03-08,13\n", {"mean_x": "3"}, "Nothing is wrong"),
    ],
)
def test_the_feedback_says_only_what_is_known(client, text, answers, words):
    assert words in words_of(client.post(upload(client, text) + "work/", answers | {"reveal": "1"}))
