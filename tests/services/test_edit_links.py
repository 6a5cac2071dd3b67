"""Becoming an owner, and ceasing to be one."""

import re

import pytest
from django.test import Client

from tests.web.site import HOURS, bearer, create, refit, upload, words_of

pytestmark = pytest.mark.django_db


def owns(client, url):
    return client.get(f"{url}delete/").status_code == 200


def link_to(client, url):
    return re.search(r"http://testserver(\S+/own/\w+/)", client.post(f"{url}edit-link/").text)[1]


def guest_of(link):
    guest = Client()
    guest.get(link)
    return guest


@pytest.mark.parametrize("first_page", ["home", "a shared link"])
def test_two_posts_of_a_first_visit_have_one_owner(client, first_page):
    shared = upload(Client())
    client.get("/" if first_page == "home" else shared)
    other_tab = Client()
    other_tab.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    first, second = refit(client, shared, degree=2), upload(other_tab, name="other.csv")
    assert owns(client, second) and owns(other_tab, first)


def test_revoking_ends_the_link_and_all_that_came_through_it(client):
    url = upload(client)
    link = link_to(client, url)
    guest = guest_of(link)
    guests_own = refit(guest, url, degree=2)
    passed_on = link_to(guest, guests_own)
    assert "Revoke every edit link" in words_of(client.get(f"{url}revoke/"))
    client.post(f"{url}revoke/")
    assert not owns(guest, url) and not owns(guest, guests_own)
    assert [Client().get(each).status_code for each in (link, passed_on)] == [404, 404]
    assert owns(client, url) and owns(client, guests_own)
    assert "nothing to revoke" in words_of(client.get(f"{url}revoke/"))
    assert owns(guest_of(link_to(client, url)), url)


def test_a_guest_cannot_shut_out_whoever_sent_the_data(client):
    url = refit(client, upload(client), degree=2)
    guest = guest_of(link_to(client, url))
    guest.post(f"{url}revoke/")
    assert owns(client, url)
    client.post(f"{url}revoke/")
    assert not owns(guest, url) and Client().post(f"{url}revoke/").status_code == 404


def test_a_browser_can_revoke_the_apis_link(client):
    answer = create(client, text=HOURS)
    client.get(answer["edit_url"])
    client.post(f"{answer['url']}revoke/")
    assert client.delete(f"/api/analyses/{answer['id']}/", headers=bearer(answer)).status_code == 403
    assert owns(client, answer["url"])


def test_a_program_gets_a_new_token_for_the_one_it_revokes(client):
    old = create(client, text=HOURS)
    guest, address = guest_of(old["edit_url"]), f"/api/analyses/{old['id']}/"
    assert client.post(f"{address}revoke/").status_code == 401
    new = client.post(f"{address}revoke/", headers=bearer(old)).json()
    assert not owns(guest, old["url"])
    assert [client.delete(address, headers=bearer(each)).status_code for each in (old, new)] == [403, 204]
