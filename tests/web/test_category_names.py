"""Categories are named as their owner knows them: a time of day by the clock, and a code by its label."""

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from analyses.fitting.result import Variable
from analyses.fitting.variables import level_index, observe_as
from analyses.models import Analysis
from analyses.tables import TIME_OF_DAY
from tests.web.forms import press
from tests.web.site import figures, made, refit, upload, words_of

pytestmark = pytest.mark.django_db

SHIFTS = "shift,hours,output\n" + "".join(
    f"{shift},{hours},{base + 2 * hours + (hours == 2)}\n"
    for shift, base in (("8:00 AM", 10), ("12:30 PM", 20), ("4:00 PM", 40))
    for hours in (1, 2, 3)
)


@pytest.mark.parametrize("use", [{"x": ["hours", "shift"], "categorical": "shift"}, {"x": "hours", "by": "shift"}])
def test_a_time_of_day_is_named_by_the_clock(client, use):
    url = upload(client, SHIFTS, y="output", **use)
    for page in ("", "data.csv", "regression.py", "regression.R"):
        words = words_of(client.get(url + page))
        assert "12:30" in words
        assert "1970" not in words


@pytest.mark.parametrize("typed", ["16:00", "4:00 PM", "16:00:00", "1970-01-01 16:00:00"])
def test_a_time_of_day_is_a_baseline_however_it_is_spelt(client, typed):
    url = upload(client, SHIFTS, y="output", x="shift", categorical="shift", baseline=f"shift={typed}")
    assert [term["estimate"] for term in figures(client, url)["terms"][1:]] == pytest.approx([-30, -20])


def test_the_small_hours_are_found_after_the_evening():
    assert level_index(("23:00", "25:00"), "1:00") == 1


def test_levels_stored_with_a_date_still_find_their_rows():
    stored = Variable("shift", "category", TIME_OF_DAY, levels=("1970-01-01", "1970-01-01 08:00:00"))
    assert observe_as(stored, pa.array([8 * 3600 * 10**6, 0], pa.timestamp("us"))).original.tolist() == [1, 0]
    assert level_index(stored.levels, "8:00") == 1


@pytest.mark.parametrize("labels", [{1: "North", 2: "East", 3: "West"}, {1: "North", 3: "West"}])
@pytest.mark.parametrize("use", [{"x": ["age", "region"], "categorical": "region"}, {"x": "age", "by": "region"}])
def test_codes_used_as_categories_are_offered_their_labels(client, tmp_path, labels, use):
    rows = {"region": [1, 2, 3] * 3, "age": [20, 31, 45, 52, 38, 27, 61, 44, 33], "pay": [3, 5, 8, 6, 7, 4, 9, 8, 5]}
    pyreadstat.write_sav(pd.DataFrame(rows), tmp_path / "a.sav", variable_value_labels={"region": labels})
    url = upload(client, (tmp_path / "a.sav").read_bytes(), "a.sav", y="pay", **use)
    words = words_of(client.get(url))
    assert "Name the categories of region by their labels" in words
    assert "evenly spaced" not in words
    named = words_of(client.get(refit(client, url, read_as="region=text")))
    assert "West" in named
    assert "by their labels" not in named


@pytest.mark.parametrize(
    ("by_code", "rows_used", "levels"),
    [
        ({"missing": "region=9"}, 9, ["North", "West"]),
        ({"filter": ["region=1", "region=3"]}, 6, ["West"]),
        ({"filter": "region=2..", "missing": "region=9"}, 6, ["West"]),
        ({"baseline": "region=3"}, 12, ["East", "North", "Refused"]),
    ],
)
def test_what_was_set_by_code_holds_for_the_labels(client, tmp_path, by_code, rows_used, levels):
    rows = pd.DataFrame({"region": [1, 2, 3, 9] * 3, "pay": [3, 5, 8, 6, 7, 4, 9, 8, 5, 4, 9, 5]})
    labels = {"region": {1: "North", 2: "East", 3: "West", 9: "Refused"}}
    pyreadstat.write_sav(rows, tmp_path / "a.sav", variable_value_labels=labels)
    url = upload(
        client, (tmp_path / "a.sav").read_bytes(), "a.sav", y="pay", x="region", categorical="region", **by_code
    )
    answer = figures(client, made(press(client, client.get(url), "Name the categories of region by their labels")))
    assert answer["rows"]["used"] == rows_used
    assert [term["name"].split()[-1] for term in answer["terms"][1:]] == levels


def test_labels_that_may_be_names_are_asked_about_though_their_codes_were_shown(client, tmp_path):
    rows = pd.DataFrame({"tutor": [1, 2, 3] * 3, "mark": [3, 5, 8, 6, 7, 4, 9, 8, 5]})
    labels = {"tutor": {1: "Ana Silva", 2: "Bo Chen", 3: "Cy Young"}}
    pyreadstat.write_sav(rows, tmp_path / "a.sav", variable_value_labels=labels)
    fields = {"y": "mark", "x": "tutor", "categorical": "tutor", "publish": "tutor"}
    url = upload(client, (tmp_path / "a.sav").read_bytes(), "a.sav", **fields)
    asked = press(client, client.get(url), "Name the categories of tutor by their labels")
    assert (asked.status_code, Analysis.objects.count()) == (422, 1)
    named = made(press(client, asked, "Fit, and let the link show this column"))
    assert "Bo Chen" in words_of(type(client)().get(named))
    refit(client, url, read_as="tutor=text", robust="true")  # Nobody is asked twice.


def test_a_column_of_the_same_name_on_another_sheet_is_asked_about(client, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for sheet, groups in (("Codes", ["A", "B"]), ("People", ["Ana Silva", "Bo Chen"])):
            rows = pd.DataFrame({"group": groups * 3, "mark": [3, 5, 8, 6, 7, 4]})
            rows.to_excel(book, sheet_name=sheet, index=False)
    url = upload(client, (tmp_path / "a.xlsx").read_bytes(), "a.xlsx", sheet="Codes", y="mark", x="group")
    asked = client.post(f"{url}refit/", {"sheet": "People"})
    assert (asked.status_code, Analysis.objects.count()) == (422, 1)
    assert "Bo Chen" in words_of(client.get(made(press(client, asked, "Fit, and let the link show this column"))))
