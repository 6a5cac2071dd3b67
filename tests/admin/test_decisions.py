import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analyses.models import Analysis, Original, Review, Source, StoredColumn, Tombstone
from analyses.services import locks
from tests.admin.desk import QUEUE, choose, confirm, listed, page_of, status_of
from tests.web.site import PAGES, id_of, made, refit, upload, words_of


def decide(reviewer, url, decision, note=""):
    return words_of(reviewer.post(page_of(url), {"decision": decision, "note": note}, follow=True))


def test_a_decision_is_recorded_with_who_and_when(client, reviewer):
    url, before = upload(client), timezone.now()
    page = decide(reviewer, url, "approve", "Checked in R; it's 100% right")
    review = Review.objects.get()
    assert (status_of(url), review.action, review.reviewer.username) == ("approved", "approved", "reviewer")
    assert before <= review.created_at <= timezone.now()
    assert f"Approved by reviewer, {review.created_at:%Y-%m-%d %H:%M} UTC Checked in R; it's 100% right" in page


def test_the_history_outlives_the_reviewers_account(client, reviewer, superuser):
    url = upload(client)
    decide(reviewer, url, "approve")
    User.objects.filter(username="reviewer").delete()
    assert "Approved by reviewer" in words_of(superuser.get(page_of(url)))


def test_a_decision_sent_twice_is_recorded_once(client, reviewer):
    url = upload(client)
    for decision, note in [("flag", "Odd"), ("flag", "Odd"), ("flag", "Very odd"), ("approve", ""), ("flag", "Odd")]:
        assert "1 analysis." in decide(reviewer, url, decision, note)
    assert [review.note for review in Review.objects.order_by("pk")] == ["Odd", "Very odd", "", "Odd"]


def test_a_refused_flag_shows_its_box_and_leaves_the_other_buttons_working(client, reviewer):
    refused = reviewer.post(page_of(upload(client)), {"decision": "flag"}).text
    box = re.search("<textarea[^>]*>", refused)[0]
    assert ("autofocus" in box, "required" in box) == (True, False)


def test_a_flag_needs_a_note_which_the_public_never_sees(client, reviewer):
    url = upload(client)
    assert "Say why it is flagged" in decide(reviewer, url, "flag", "  ")
    assert status_of(url) == "unreviewed"
    decide(reviewer, url, "flag", "Looks fabricated")
    assert status_of(url) == "flagged"
    public = client.get(url)
    assert public.status_code == 200 and "fabricated" not in public.text


def test_withdrawal_stops_every_link_of_the_data_until_it_is_restored(client, reviewer):
    url, unrelated = upload(client), upload(client, name="other.csv")
    sibling = refit(client, url, degree="2")
    api = f"/api/analyses/{id_of(sibling)}/"
    batch = made(client.post(f"{url}calibration/", {"action": "save", "unknowns": "80"}))
    links = [sibling, batch, f"{batch}unknowns.csv", *(url + page for page in (*PAGES, "reading/", "edit-data/"))]
    links += [api + page for page in ("", "data.csv", "predict/?x=3")]
    links += [f"/api/analyses/{id_of(url)}/inverse/?y=80"]
    assert "Withdrew 2 analyses" in decide(reviewer, url, "withdraw")
    assert {client.get(link).status_code for link in links} == {410}
    assert client.post(f"{url}refit/", {"degree": "3"}).status_code == 410
    assert client.post("/api/analyses/", {"from": id_of(url)}).status_code == 410
    assert [status_of(each) for each in (url, sibling, unrelated)] == ["withdrawn", "withdrawn", "unreviewed"]
    assert "Restored 2 analyses" in decide(reviewer, sibling, "restore")
    assert {client.get(link).status_code for link in links} == {200}


def test_restoring_brings_back_each_earlier_status(client, reviewer):
    approved = upload(client)
    flagged, unreviewed = refit(client, approved, degree="2"), refit(client, approved, degree="3")
    for url, decision in [(approved, "flag"), (approved, "approve"), (flagged, "flag")]:
        decide(reviewer, url, decision, "why")
    for decision in ("withdraw", "restore") * 2:
        decide(reviewer, unreviewed, decision)
    assert [status_of(url) for url in (approved, flagged, unreviewed)] == ["approved", "flagged", "unreviewed"]
    history = Review.objects.filter(analysis=id_of(flagged)).order_by("pk").values_list("action", flat=True)
    assert list(history) == ["flagged", "withdrawn", "restored", "withdrawn", "restored"]


@pytest.mark.parametrize("decision", ["approve", "flag", "withdraw"])
def test_only_restoring_changes_a_withdrawn_analysis(client, reviewer, decision):
    url = upload(client)
    decide(reviewer, url, "withdraw")
    assert "Nothing was changed" in decide(reviewer, url, decision, "why")
    assert (status_of(url), Review.objects.count()) == ("withdrawn", 1)


def test_a_bulk_flag_asks_for_its_note_and_touches_only_the_selection(reviewer):
    first, second, _ = listed("first", "second", "third")
    question = confirm(reviewer, choose(reviewer, "flag", [first.pk, second.pk]))
    assert "Flag 2 analyses?" in question.text and "Say why it is flagged" in question.text
    assert "Flagged 2 analyses" in confirm(reviewer, question, note="Same data").text
    assert set(Review.objects.values_list("analysis__title", "note")) == {
        ("first", "Same data"),
        ("second", "Same data"),
    }
    assert Analysis.objects.get(title="third").review_status == "unreviewed"


def test_select_all_covers_the_whole_filtered_list_in_a_few_queries(reviewer):
    one = listed(*["warned"] * 1200, warning_count=1)[0]
    listed("fine")
    with CaptureQueriesContext(connection) as captured:
        done = choose(reviewer, "approve", [one.pk], "?attention=needed", select_across=1)
    assert "Approved 1,200 analyses" in done.text and len(captured) < 35
    assert Review.objects.count() == Analysis.objects.filter(review_status="approved", title="warned").count() == 1200


def test_select_all_works_under_a_filter_that_the_action_empties(reviewer):
    one = listed("a", "b")[0]
    listed("c")
    unreviewed, withdrawn = "?review_status__exact=unreviewed&fold=latest", "?review_status__exact=withdrawn"
    confirm(reviewer, choose(reviewer, "withdraw", [one.pk], unreviewed, select_across=1), unreviewed)
    assert Source.objects.filter(withdrawn=True).count() == 2
    assert "Restored 3 analyses" in choose(reviewer, "restore", [one.pk], withdrawn, select_across=1).text


def test_deleting_all_spares_what_was_saved_after_the_question(superuser):
    one = listed(*["old"] * 60)[0]
    question = choose(superuser, "delete", [one.pk], select_across=1)
    assert "Delete 60 analyses?" in question.text and "and 50 more" in question.text
    listed("new")
    assert "Deleted 60 analyses" in confirm(superuser, question).text
    assert Analysis.objects.get().title == "new"


def test_deleting_removes_the_data_and_the_link_says_so(client, superuser):
    url = upload(client)
    decide(superuser, url, "approve")
    confirm(superuser, choose(superuser, "delete", [id_of(url)]))
    assert not (Source.objects.exists() or Original.objects.exists() or StoredColumn.objects.exists())
    assert "was deleted" in words_of(client.get(url))


def test_a_reviewer_cannot_delete(client, reviewer):
    url = upload(client)
    assert "delete" not in words_of(reviewer.get(QUEUE)).lower() + words_of(reviewer.get(page_of(url))).lower()
    for action in ("delete", "delete_selected"):
        choose(reviewer, action, [id_of(url)], as_of=timezone.now().isoformat(), post="yes")
    reviewer.post(page_of(url), {"decision": "delete"})
    assert Analysis.objects.exists()


def test_not_even_a_superuser_can_add_or_edit(client, superuser):
    url = upload(client, title="As saved")
    assert superuser.get(f"{QUEUE}add/").status_code == 404
    superuser.post(page_of(url), {"title": "Edited", "n": 9, "_save": "Save"})
    superuser.post(page_of(url), {"title": "Edited", "n": 9, "decision": "approve"})
    assert Analysis.objects.values_list("title", "n").get() == ("As saved", 5)


def test_a_deletion_is_recorded_with_who_and_when_and_the_record_cannot_be_removed(client, superuser):
    url, own, log = upload(client, title="Spam"), upload(client), "/admin/analyses/tombstone/"
    client.post(f"{own}delete/")
    before = timezone.now()
    confirm(superuser, choose(superuser, "delete", [id_of(url)]), note="Asked for by the dean")
    assert before <= Tombstone.objects.get(pk=id_of(url)).deleted_at <= timezone.now()
    words = words_of(superuser.get(log))
    assert f"{id_of(url)} admin" in words and "Asked for by the dean" in words
    assert id_of(own) not in words and "Spam" not in words
    assert superuser.post(f"{log}{id_of(url)}/delete/", {"post": "yes"}).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_a_large_decision_lets_go_of_the_database_between_instalments(superuser, monkeypatch):
    pauses = []
    monkeypatch.setattr(locks, "INSTALMENT", 2)
    monkeypatch.setattr(
        locks.time, "sleep", lambda _: pauses.append((connection.in_atomic_block, Review.objects.count()))
    )
    one = listed(*"abcde")[0]
    assert "Approved 5 analyses" in choose(superuser, "approve", [one.pk], select_across=1).text
    assert pauses == [(False, 2), (False, 4)]
