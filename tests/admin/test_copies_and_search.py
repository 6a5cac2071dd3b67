import pytest
from django.test import Client

from tests.admin.desk import choose, confirm, listed, page_of, status_of, titles
from tests.web.site import create, id_of, refit, upload, words_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def family(client):
    """An upload, a viewer's copy, a program's copy of that copy, and the same data sent by someone else."""
    url = upload(client, title="Original")
    copy = refit(Client(), url, title="First copy")
    grandchild = create(client, **{"from": id_of(copy), "title": "Second copy"})
    return url, copy, f"/a/{grandchild['id']}/", upload(Client(), title="Unrelated")


@pytest.mark.parametrize(
    ("choice", "statuses"), [({}, [410, 200, 200, 200]), ({"with_copies": "on"}, [410, 410, 410, 200])]
)
def test_withdrawing_lists_the_copies_and_takes_them_if_asked(reviewer, family, choice, statuses):
    question = choose(reviewer, "withdraw", [id_of(family[0])])
    words = words_of(question)
    assert "2 copies" in words and "First copy" in words and "Second copy" in words and "Unrelated" not in words
    confirm(reviewer, question, **choice)
    assert [Client().get(url).status_code for url in family] == statuses


def test_the_review_page_withdraws_and_restores_copies(reviewer, family):
    assert "Withdraw the copies too" in words_of(reviewer.get(page_of(family[0])))
    reviewer.post(page_of(family[1]), {"decision": "withdraw", "with_copies": "on"})
    assert list(map(status_of, family)) == ["unreviewed", "withdrawn", "withdrawn", "unreviewed"]
    reviewer.post(page_of(family[1]), {"decision": "restore", "with_copies": "on"})
    assert set(map(status_of, family)) == {"unreviewed"}


def test_a_copy_of_a_deleted_copy_is_still_found(superuser, family):
    confirm(superuser, choose(superuser, "delete", [id_of(family[1])]))
    assert "Second copy" in words_of(superuser.get(page_of(family[0])))


def test_verifying_keeps_a_typed_note(client, reviewer):
    page = reviewer.post(page_of(upload(client)), {"decision": "verify", "note": "Row 3 looks odd"})
    assert "no differences" in page.text and "Row 3 looks odd</textarea>" in page.text


@pytest.mark.parametrize("words", ["ÉLÈVES", "eleves", "ОЦЕНКИ", "-0.98", "5 — 0.98"])
def test_the_search_ignores_case_accents_and_the_kind_of_minus(reviewer, words):
    listed("élèves, оценки", equation="y = 5 − 0.98x")
    listed("other")
    assert titles(reviewer, f"?q={words}") == ["élèves, оценки"]


def test_the_search_does_not_look_in_file_names(reviewer):
    listed("marks")
    assert titles(reviewer, "?q=listed") == []
