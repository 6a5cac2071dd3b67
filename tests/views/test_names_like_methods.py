"""A template looks up a dict's keys before its methods, so users' names must not be the keys that it loops over."""

import pytest

from tests.web.site import upload

pytestmark = pytest.mark.django_db


def test_a_column_called_items_is_offered_among_the_options(client):
    url = upload(client, "items,cost,values\n1,2,3\n2,5,1\n3,5,8\n4,9,2\n", x="items", y="cost")
    assert '<option value="items">items</option>' in client.get(f"{url}options/").text


def test_a_run_may_have_a_mark_called_items_and_a_column_called_values(client):
    text = "type,conc,values\nStd,1,10\nStd,2,21\nStd,3,29\nStd,4,41\nitems,,25\nitems,,33\n"
    page = client.get(f"{upload(client, text, x='conc', y='values')}run/").text
    assert 'name="is.items"' in page
    assert '<datalist id="signals"><option value="conc"><option value="values"></datalist>' in page
