"""Rows as release 0.1.0 left them, with nothing in the newer fields, get those filled in."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from analyses.models import Analysis, OwnerKey, Source
from tests.services.test_edit_links import guest_of, link_to, owns
from tests.web.site import HOURS, id_of, refit, upload, words_of

pytestmark = pytest.mark.django_db


def upgrade():
    Source.objects.update(search_text="", copied_from="")
    Analysis.objects.update(search_text="", choices=None)
    OwnerKey.objects.update(invited=False)
    for step in import_module("analyses.migrations.0003_fill_copies_links_and_search").Migration.operations:
        step.code(apps, SimpleNamespace(connection=connection))


def test_old_titles_and_file_names_are_found(client):
    upload(client, name="Été.csv", title="Größe")
    upgrade()
    assert "Größe" in words_of(client.get("/mine/", {"q": "ete grosse"}))


def test_old_edit_links_can_be_revoked_but_not_the_senders_key(client):
    url = upload(client)
    guest = guest_of(link_to(client, url))
    guests_own = refit(guest, url, degree=2)
    upgrade()
    guest.post(f"{url}revoke/")
    client.post(f"{url}revoke/")
    assert owns(client, url) and not owns(guest, url) and not owns(guest, guests_own)


def test_an_old_copy_is_linked_to_its_original_and_not_to_a_namesake(client):
    upload(Client(), HOURS.replace("70", "71"))
    url = upload(client)
    copy = refit(Client(), url, degree=2)
    upgrade()
    original, copied = (Analysis.objects.get(pk=id_of(each)).source for each in (url, copy))
    assert list(Source.objects.exclude(copied_from="")) == [copied] and copied.copied_from == original.pk
