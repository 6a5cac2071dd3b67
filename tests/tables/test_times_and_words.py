"""Dates, times and numbers in other scripts and languages, and the user's word on a column."""

from datetime import date, datetime, timedelta

import pytest
from babel.dates import format_date, get_month_names

from analyses.tables import TIME_OF_DAY, Kind, cell_texts, way_of, why_not_numbers
from tests.tables.helpers import answers, cases, column_of, contents, read, refusal

LANGUAGES = "en de fr es it pt nl sv da fi pl cs hr hu ro tr ru uk el id ar he hi th ja zh ko vi ca".split()  # noqa: SIM905
DAYS = [date(2023, month, 13 + month) for month in range(1, 13)]
NUMBERS = {
    "Arabic-Indic digits": (["٢٫١", "٣٫٩", "١٬٢٥٠"], [2.1, 3.9, 1250]),
    "Persian digits": (["۱۲", "-۳٫۵", "۴۰"], [12, -3.5, 40]),
    "Devanagari digits": (["१२.५", "३", "४"], [12.5, 3, 4]),
    "Thai and Bengali digits": (["๑๒", "৩৪"], [12, 34]),
    "weeks": (["Week 1", "week 2", "Week 12", "Week 2"], [1, 2, 12, 2]),
    "German weeks": (["Woche 1", "Woche 4", "Woche 4"], [1, 4, 4]),
    "Russian days": (["День 0", "День 7", "День 7"], [0, 7, 7]),
    "Chinese weeks": (["第1周", "第4周", "第4周"], [1, 4, 4]),
    "days before the start": (["Day -1", "Day 0", "Day 3"], [-1, 0, 3]),
    "any word, where numbers are wanted": (["Trial 1", "Trial 2", "Trial 5"], [1, 2, 5]),
    "labelled ends": (["1 - Strongly disagree", "2", "3", "5 - Strongly agree"], [1, 2, 3, 5]),
    "every point labelled": (["1 = nie", "2 = selten", "3 = oft", "1 = nie"], [1, 2, 3, 1]),
    "labels in brackets": (["0 (pas du tout)", "4", "10 (très)"], [0, 4, 10]),
    "numbers in brackets": (["Agree (4)", "Disagree (2)", "Neutral (3)"], [4, 2, 3]),
    "labels after a space": (["1 Not at all", "2", "4", "5 Very much"], [1, 2, 4, 5]),
    "a rare label": (["3", "2"] * 200 + ["5 – Excellent"], [3, 2] * 200 + [5]),
    "a code beyond the scale": (["1 - No", "3", "4", "5 - Yes", "99 - Don't know"], [1, 3, 4, 5, None]),
    "days with no year": (["5-Jan", "12 Jan", "Feb 2", "1-Mar"], [5, 12, 33, 60]),
    "French days across New Year": (["30 déc.", "2 janv.", "1er févr."], [364, 367, 397]),
    "French durations": (["1h30", "0h45"], [1.5, 0.75]),
    "a season": (["Nov", "Dec", "Jan", "Feb"], [11, 12, 13, 14]),
    "months out of order": (["May", "March", "April", "March"], [5, 3, 4, 3]),
    "Excel's German months": (["Jan", "Feb", "Mrz", "Mai"], [1, 2, 3, 5]),
}
LABELS = [
    ["Group 1", "Group 1", "Group 2"],
    ["Pupil 1", "Pupil 2", "Pupil 3"],
    ["Lot-01", "Lot-02", "Lot-01"],
    ["Baseline", "Week 1", "Week 2", "Week 4", "Week 8"],
    ["Week 1", "Week 2", "Month 1", "Month 3"],
    ["7A", "7B", "8A"],
    ["7B", "8B", "9B"],
    ["12 High Street", "3 Mill Lane", "7 Elm Road"],
    ["April", "June", "Alice", "Maria"],
    ["setosa", "virginica", "versicolor", "other"],
]


def minutes(moments):
    return [(moment - datetime(1970, 1, 1)) // timedelta(minutes=1) for moment in moments]


@cases(NUMBERS)
def test_numbers_are_found_in_other_scripts_and_among_words(case):
    cells, expected = case
    column = column_of(cells)
    assert (column.values.to_pylist(), column.info.question) == (expected, None)


@pytest.mark.parametrize("cells", LABELS, ids=lambda cells: cells[0])
def test_labels_that_hold_digits_or_a_month_stay_labels(cells):
    assert column_of(cells).values.to_pylist() == cells


@pytest.mark.parametrize("word", ["Trial", "Sample", "Probe", "Plot", "Run", "Site", "Tank", "Rep", "Set", "Pot", "S"])
def test_numbered_labels_stay_labels_beside_two_number_columns(word):
    assert read(f"k,x,y\n{word} 1,1,2\n{word} 2,2,4\n{word} 3,3,7\n")["k"].info.kind is Kind.TEXT


@pytest.mark.parametrize("language", LANGUAGES)
def test_months_and_dates_are_read_in_any_language(language):
    for width in ("wide", "abbreviated"):
        names = get_month_names(width, "stand-alone", language)
        assert column_of([names[month] for month in range(1, 13)]).values.to_pylist() == list(range(1, 13))
    for style in ("medium", "long", "full"):
        moments = column_of([format_date(day, style, language) for day in DAYS]).values.to_pylist()
        assert moments == [datetime(day.year, day.month, day.day) for day in DAYS]


@pytest.mark.parametrize("spelling", ["{}-W{:02}", "{}W{:02}", "{} W{}", "KW {1}/{0}", "Week {1}, {0}"])
def test_iso_weeks_are_their_mondays(spelling):
    weeks = [(2020, 52), (2020, 53), (2021, 1), (2025, 1)]
    column = column_of([spelling.format(*week) for week in weeks])
    assert column.values.to_pylist() == [datetime.fromisocalendar(*week, 1) for week in weeks]


def test_a_week_that_the_year_does_not_have_is_unread():
    assert column_of(["2021-W52", "2021-W53", "2022-W01"]).unread.to_pylist() == [None, "2021-W53", None]


def test_weeks_that_start_again_are_asked_about():
    assert answers(["Week 51", "Week 52", "Week 1"]) == [[51, 52, 53], [51, 52, 1]]


def test_rows_of_labelled_ratings_are_data():
    text = "q1,q2\n1 - Bad,1 - Bad\n3,5 - Good\n5 - Good,1 - Bad\n2,3\n"
    assert contents(text) == {"q1": [1, 3, 5, 2], "q2": [1, 5, 1, 3]}


def test_months_that_come_round_again_are_asked_about():
    readings = answers(["Jan", "Apr", "Jul", "Oct", "Jan"])
    assert readings[:2] == [[1, 4, 7, 10, 13], [1, 4, 7, 10, 1]]


@pytest.mark.parametrize(
    "cells", [["11:00 PM", "12:30 AM", "10:30 PM", "1:15 AM"], ["23:00", "00:30", "22:30", "01:15"]]
)
def test_unordered_times_around_midnight_are_no_log(cells):
    assert minutes(answers(cells)[0]) == [1380, 1470, 1350, 1515]


def test_bedtimes_are_not_joined_to_the_dates_beside_them():
    text = "date,bed,y\n2024-01-01,23:00,1\n2024-01-02,00:30,2\n2024-01-03,22:30,3\n2024-01-04,01:15,4\n"
    assert read(text)["bed"].info.question.code == "ambiguous_times"


def test_a_steady_log_runs_on_for_days_and_whole_hours_are_times():
    column = column_of([f"{hour % 24:02}:00" for hour in range(0, 60, 6)])
    assert (minutes(column.values.to_pylist()), column.info.question) == (list(range(0, 3600, 360)), None)
    assert minutes(column_of(["9 am", "11 am", "2 pm"]).values.to_pylist()) == [540, 660, 840]


def test_a_time_before_the_zero_goes_back_to_the_grid_as_it_was_typed():
    typed = ["-00:30", "-02:15:10", "-01:00", "00:15", "25:00"]
    assert cell_texts(column_of(typed, read_as=("v=time",)), range(5)) == typed


def test_times_of_day_say_what_they_are_and_read_back():
    column = column_of(["23:00", "23:45:30", "00:30"])
    texts = cell_texts(column, range(3))
    assert (column.info.unit, texts) == (TIME_OF_DAY, ["23:00", "23:45:30", "24:30"])
    assert column_of(texts, read_as=(f"v={way_of(column.info)}",)).values == column.values


@pytest.mark.parametrize(
    "years", [(1935, 1948, 1955, 1971), (1931, 1940, 1947), (1920, 1925, 1951), (1948, 1975, 2004)]
)
def test_a_century_that_splits_the_years_or_lies_ahead_is_asked_about(years):
    readings = answers([f"06/15/{year % 100:02}" for year in years])
    assert [datetime(year, 6, 15) for year in years] in readings


def test_years_on_both_sides_of_2000_need_no_question():
    column = column_of(["15/06/85", "15/06/99", "15/06/04", "15/06/21"])
    assert ([day.year for day in column.values.to_pylist()], column.info.question) == ([1985, 1999, 2004, 2021], None)


def test_a_birth_is_not_put_in_the_future():
    soon = (date.today().year + 1) % 100
    assert read(f"born,y\n15/06/{soon - 5},1\n15/06/{soon},2\n")["born"].info.question.code == "ambiguous_century"


OVERRIDES = {
    "numbers as text": (["01", "2.50"], "text", ["01", "2.50"]),
    "dates as numbers": ([f"2024010{day}" for day in range(1, 7)], "number", list(range(20240101, 20240107))),
    "labels as numbers": (["Group 1", "Group 1", "Group 2"], "number", [1, 1, 2]),
    "mostly words as numbers": (["a", "b", "c", "4"], "number", [None, None, None, 4]),
    "years as dates": (["1999", "2004"], "date", [datetime(1999, 1, 1), datetime(2004, 1, 1)]),
    "serial days as dates": (["45292", "45292.5"], "date", [datetime(2024, 1, 1), datetime(2024, 1, 1, 12)]),
    "Unix times as dates": (["1704067200", "1704067260"], "date", [datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 1)]),
    "a log as durations": (["10:30", "11:45", "-0:15"], "duration", [10.5, 11.75, -0.25]),
    "durations as times": (["3:45", "2:30"], "time", [datetime(1970, 1, 1, 3, 45), datetime(1970, 1, 1, 2, 30)]),
    "words as dates": (["a", "b"], "date", [None, None]),
    "one column's decimal mark": (["1,250", "2,375"], "comma", [1.25, 2.375]),
    "one column's date order": (["03/04/2024", "03/05/2024"], "mdy", [datetime(2024, 3, 4), datetime(2024, 3, 5)]),
}


@cases(OVERRIDES)
def test_any_column_can_be_read_another_way(case):
    cells, way, expected = case
    column = column_of(cells, read_as=(f"v={way}",))
    assert (column.values.to_pylist(), column.info.question) == (expected, None)


def test_the_last_word_on_a_column_wins_and_its_name_may_hold_an_equals_sign():
    assert contents("x,a=b\n1,2\n3,4\n", read_as=("a=b=date", "A=B=text"))["a=b"] == ["2", "4"]


@pytest.mark.parametrize(
    ("entry", "code"), [("y=colour", "bad_option"), ("y", "bad_option"), ("z=text", "unknown_column")]
)
def test_a_way_or_column_that_does_not_exist_is_refused(entry, code):
    refused = refusal("x,y\n1,2\n3,4\n", read_as=(entry,))
    assert (refused.code, refused.field) == (code, "read_as")


def test_a_want_of_numbers_names_the_column_and_a_cell():
    sentence, _ = why_not_numbers(read("name,age,y\nAsh,20-29,1\nElm,30-39,2\n").columns)
    assert "“age”" in sentence
    assert "“20-29”" in sentence
