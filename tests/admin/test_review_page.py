import re
from dataclasses import replace

import pyarrow as pa
import pytest

from analyses.models import Analysis, Result, Review, StoredColumn
from analyses.services.loading import load_fit, load_table
from analyses.stored import fit_to_json
from analyses.tables import column_to_bytes
from tests.admin.desk import QUEUE, choose, page_of
from tests.web.site import CLASS_LIST, HOURS, id_of, upload, words_of

LINE = "x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n"  # y = 2.2 + 0.6x


def verified(reviewer, url):
    return words_of(reviewer.post(page_of(url), {"decision": "verify"}))


def store_y(values):
    column = load_table(Analysis.objects.get().dataset, ["y"])["y"]
    StoredColumn.objects.filter(name="y").update(content=column_to_bytes(replace(column, values=pa.array(values))))


def test_the_page_has_the_chart_the_public_link_and_only_the_used_columns(client, reviewer):
    url = upload(client, CLASS_LIST, "oakfield.csv", y="score", x="hours")
    page = reviewer.get(page_of(url))
    assert 'data-chart="scatter"' in page.text and f'href="{url}"' in page.text
    assert "hours score 2 70 3 85 5 95 4 7 80 8 90" in words_of(page)
    assert not re.search("Zebedee|pupil|postcode|90210|oakfield|expelled", page.text, re.IGNORECASE)


def test_users_text_stays_text(client, reviewer):
    url = upload(client, HOURS.replace("hours", "<b>x</b>"), title="<b>title</b>")
    reviewer.post(page_of(url), {"decision": "flag", "note": "<b>note</b>"})
    for page in (reviewer.get(QUEUE), reviewer.get(page_of(url)), choose(reviewer, "flag", [id_of(url)])):
        assert "<b>" not in page.text and "&lt;b&gt;title" in page.text


def test_an_unknown_analysis_is_not_found(reviewer):
    assert reviewer.get(f"{QUEUE}{'0' * 24}/change/").status_code == 404


@pytest.mark.parametrize(
    ("data", "fields"),
    [
        (LINE, {}),
        (LINE, {"degree": "2", "weights": "1/x", "y_transform": "ln", "exclude": "2"}),
        (CLASS_LIST, {"y": "score", "x": "hours", "robust": "true"}),
        ("x,y\n1,2\n2,4\n", {}),
        ("day,y\n2024-01-01,1\n2024-01-03,4\n2024-02-01,5\n", {}),
        ("x,group,y\n1,a,2\n2,b,3\n3,a,7\n4,b,6\n5,a,9\n", {"y": "y", "x": ["x", "group"]}),
        ("x,y\n" + "".join(f"{row},{row * row % 97}\n" for row in range(3000)), {"y": "y", "x": "x"}),
    ],
    ids=["line", "options", "unread cell", "two points", "dates", "categories", "sampled rows"],
)
def test_an_untouched_analysis_verifies(client, reviewer, data, fields):
    assert "Verified again: no differences" in verified(reviewer, upload(client, data, **fields))


def test_verifying_reports_a_wrong_stored_figure_and_leaves_it(client, reviewer):
    url = upload(client, LINE)
    fit = load_fit(Analysis.objects.get())
    spoilt = fit_to_json(replace(fit, terms=(fit.terms[0], replace(fit.terms[1], estimate=0.600001))))
    Result.objects.update(fit=spoilt)
    Analysis.objects.update(n=6)
    page = verified(reviewer, url)
    assert "2 differences" in page and "term x: estimate 0.600001 0.6" in page and "queue: n 6 5" in page
    assert bytes(Result.objects.get().fit) == spoilt and Analysis.objects.get().n == 6 and not Review.objects.exists()


def test_verifying_starts_from_the_stored_columns(client, reviewer):
    url = upload(client, LINE)
    store_y([4.0, 8.0, 10.0, 8.0, 10.0])
    page = verified(reviewer, url)
    assert "term x: estimate 0.6 1.2" in page and "exact sums" in page and "points in the charts" in page


def test_verifying_says_when_the_data_can_no_longer_be_fitted(client, reviewer):
    url = upload(client, LINE)
    store_y([4.0, None, None, None, None])
    assert "It could not be fitted again" in verified(reviewer, url)


def test_a_disagreement_is_shown_with_both_calculations(client, reviewer):
    url = upload(client, LINE)
    fit = load_fit(Analysis.objects.get())
    wrong = replace(fit.cross_check.comparisons[0], label="Slope", by_hand=0.6, statsmodels=0.7, digits=0)
    cross_check = replace(fit.cross_check, agrees=False, comparisons=(wrong,))
    Result.objects.update(fit=fit_to_json(replace(fit, cross_check=cross_check)))
    Analysis.objects.update(cross_check_agrees=False)
    page = words_of(reviewer.get(page_of(url)))
    assert "Cross-check disagrees" in page and "Slope 0.6 0.7 0" in page
