"""Trial numbers, a form's example and a spreadsheet's own fit stand among the data, and are none of it."""

import pytest

from tests.tables.helpers import cases, contents, read, refusal
from tests.tables.test_formats import xlsx

DATA = "x,y|1,2.1|2,3.9|3,6.2|4,7.8|5,10.1||"
# By hand: Sxx = 10, Sxy = 19.9, Syy = 39.708, and the means are 3 and 6.02.
CALCULATED = {
    "LINEST": "1.99,0.05|0.059721576,0.198074061|0.997305329,0.188856206|1110.308411,3|39.601,0.107",
    "LINEST to two places": "1.99,0.05|0.06,0.20|1.00,0.19|1110.31,3.00|39.60,0.11",
    "a slope and an intercept": "1.99,0.05",
    "an intercept and a slope": "0.05,1.99",
    "other working": "0.998651756,0.997305329",
    "a rounded slope and intercept": "2,0",
    "sums of squares": "55,220.9",
}
MORE_DATA = {"one row": "6,12.2", "finer readings": "6.5,12.93|7.25,14.41", "a long quotient": "6,12.333333"}
TRIALS = "|10,61,63,62|20,90,89,92|30,110,112,109"
HEADS = {
    "a name that spans them": ("L,Time (s),,|,1,2,3", ["L", "Time 1 (s)", "Time 2 (s)", "Time 3 (s)"]),
    "a name that repeats": ("L,Trial,Trial,Trial|,1,2,3", ["L", "Trial 1", "Trial 2", "Trial 3"]),
    "two and their mean": ("L,Time,,Mean|,1,2,", ["L", "Time 1", "Time 2", "Mean"]),
    "a unit for x": ("L,Time,,|cm,1,2,3", ["L", "Time 1", "Time 2", "Time 3"]),
    "names of their own": ("L,A,B,C|,1,2,3", ["L", "A", "B", "C"]),
}


def lines(text):
    return text.replace("|", "\n")


@cases(CALCULATED)
def test_working_under_a_gap_is_asked_about(case):
    keep, leave, *_ = refusal(lines(DATA + case)).options
    assert len(keep.fields) == case.count("|") + 1
    skipped = tuple(int(line) for _, line in leave.fields)
    assert contents(lines(DATA + case), skip_line=skipped)["x"] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("foot", ["1.99,0.05", "1.58,3.15"], ids=["slope and intercept", "SDs"])
def test_working_with_more_decimals_needs_no_gap(foot):
    assert f"Line 7, “{foot}”" in refusal(lines(DATA[:-1] + foot)).message


def test_working_under_sums_that_stand_apart_is_asked_about():
    assert "Line 9, “55,110.2”" in refusal(lines(f"{DATA}15,30.1|55,110.2")).message


@pytest.mark.parametrize(
    "text", [DATA[:-1] + "2.5,5.1", DATA[:-1] + "6,0.4", "x,y|1,2.3|2,2.3|3,2.3|4,2.3|5,2.3||6,2.3"]
)
def test_a_late_reading_an_outlier_and_a_constant_are_data(text):
    assert read(lines(text)).row_count == 6


def test_working_in_a_workbook_is_asked_about():
    rows = [[1, 2.1], [2, 3.9], [3, 6.2], [4, 7.8], [5, 10.1], [], [1.99, 0.0500000000000007]]
    assert refusal(xlsx(a=[["x", "y"], *rows])).code == "summary_row"


@cases(MORE_DATA)
def test_more_data_under_a_gap_is_data(case):
    assert read(lines(DATA + case)).row_count == 6 + case.count("|")


@cases(HEADS)
def test_trial_numbers_are_part_of_the_header(case):
    head, names = case
    table = contents(lines(head + TRIALS))
    assert (list(table), table[names[1]]) == (names, [61, 90, 110])


def test_trial_numbers_over_small_whole_numbers_are_asked_about():
    text = lines("Height,A,B,C|,1,2,3|10,4,5,4|20,7,8,8|30,11,12,10")
    assert "numbers the trials" in refusal(text).message
    assert contents(text, skip_line=(2,))["A"] == [4, 7, 11]


def test_a_name_over_a_blank_in_the_second_row_of_names_is_kept():
    assert list(contents(lines(f"Conc,A595,,|,Rep 1,Rep 2,Mean{TRIALS}"))) == ["Conc", "Rep 1", "Rep 2", "Mean"]


def test_ratings_of_one_two_and_three_beside_a_blank_are_data():
    assert contents(lines("age,q1,q2,q3|,1,2,3|20,4,2,5|31,1,1,2|44,3,5,4"))["q1"] == [1, 4, 1, 3]


@pytest.mark.parametrize("label", ["Coefficient", "e.g. John", "Example", "z. B. Max"])
def test_a_first_row_labelled_as_no_observation_is_asked_about(label):
    asked = refusal(lines(f"Name,a,b|{label},2,3|Anna,15,22|Ben,11,19|Cem,18,27"))
    assert "Line 2" in asked.message
    assert "an example or a weighting" in asked.message


@pytest.mark.parametrize("labels", ["Example 1|Example 2|Example 3", "Control|S1|S2", "E.G. Smith|A. Jones|B. Lee"])
def test_other_first_labels_are_data(labels):
    rows = map(",".join, zip(labels.split("|"), ("2,3", "15,22", "11,18"), strict=True))
    assert read("\n".join(["Name,a,b", *rows])).row_count == 3


@pytest.mark.parametrize(
    ("name", "cells", "is_asked"),
    [
        ("Uhrzeit", "8.30 9.15 10.45", True),
        ("klo", "8,30 9 10,45", True),
        ("Clock", "8.3 9.15 10.45", True),
        ("Uhrzeit", "8.00 9.00 10.00", False),
        ("Time of day", "8.5 9.25 10.75", False),
        ("Clock (GHz)", "2.40 3.20 3.50", False),
        ("Time", "8.30 9.15 10.45", False),
    ],
)
def test_hours_and_minutes_with_a_point_are_asked_about_under_a_time_of_day(name, cells, is_asked):
    rows = (f"{cell};{at * at + 7}" for at, cell in enumerate(cells.split()))
    assert bool(read("\n".join([f"{name};v", *rows]))[name].info.question) == is_asked
