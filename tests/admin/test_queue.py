import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analyses.models import Analysis
from tests.admin.desk import QUEUE, listed, titles
from tests.web.site import upload, words_of

QUERIES = ["", "?attention=needed", "?review_status__exact=unreviewed", "?fold=latest", "?q=row", "?o=4"]


def test_a_row_shows_what_a_reviewer_needs(client, reviewer):
    upload(client, "x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n", title="Homework")
    saved = Analysis.objects.get()
    row = f"Homework {saved.equation} 5 0.6 Agrees {saved.warning_count} {saved.created_at:%Y-%m-%d %H:%M} Unreviewed"
    assert row in words_of(reviewer.get(QUEUE))


def test_attention_is_needed_by_flags_and_by_doubts_that_nobody_has_reviewed(reviewer):
    listed("fine")
    listed("disagrees", cross_check_agrees=False)
    listed("warned", warning_count=2)
    listed("flagged", review_status="flagged")
    listed("warned but approved", warning_count=1, review_status="approved")
    listed("disagrees but withdrawn", cross_check_agrees=False, review_status="withdrawn")
    assert titles(reviewer, "?attention=needed") == ["flagged", "warned", "disagrees"]
    assert titles(reviewer, "?attention=disagrees") == ["disagrees but withdrawn", "disagrees"]
    assert titles(reviewer, "?attention=warnings") == ["warned but approved", "warned"]
    assert titles(reviewer, "?review_status__exact=approved") == ["warned but approved"]
    assert titles(reviewer, "?attention=nonsense") == []


def test_folding_leaves_the_latest_analysis_of_each_dataset(reviewer):
    for title in ("first", "second", "third"):
        latest = listed(title)[0]
    Analysis.objects.update(source=latest.source)
    listed("other")
    assert titles(reviewer, "?fold=latest") == ["other", "third"]
    assert titles(reviewer, f"?source={latest.source_id}") == ["third", "second", "first"]


def test_folding_leaves_one_of_analyses_saved_at_the_same_instant(reviewer):
    Analysis.objects.update(created_at=listed("twin", "twin")[0].created_at)
    assert titles(reviewer, "?fold=latest") == ["twin"]


def test_search_finds_titles_equations_and_pasted_links(reviewer):
    (linked,) = listed("Rainfall")
    listed("100% yield", equation="mass = 3 + 2·dose")
    assert titles(reviewer, "?q=rain") == ["Rainfall"]
    assert titles(reviewer, "?q=dose") == titles(reviewer, "?q=%25") == ["100% yield"]
    assert titles(reviewer, f"?q=https://stats.example.edu/a/{linked.pk}/work/") == ["Rainfall"]


@pytest.mark.parametrize("query", QUERIES)
def test_the_queue_takes_a_fixed_number_of_queries_and_loads_no_data(reviewer, query):
    def statements():
        with CaptureQueriesContext(connection) as captured:
            assert titles(reviewer, query)
        return [each["sql"] for each in captured]

    listed("row", warning_count=1)
    few = statements()
    for _ in range(60):
        listed("row", "row", warning_count=1)
    many = statements()
    assert len(few) == len(many) <= 6
    for table in ("dataset", "result", "storedcolumn", "original"):
        assert f"analyses_{table}" not in " ".join(many)
