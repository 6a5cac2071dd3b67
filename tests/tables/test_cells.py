from datetime import datetime

import pytest

from analyses.tables import Kind, require_settled
from analyses.text.notices import Refusal
from tests.tables.helpers import cases, column_of, contents, read

NUMBERS = {
    "plain": (["+1", "-.5", "2.", "1e-9", "1E+3"], [1, -0.5, 2, 1e-9, 1000]),
    "fifteen digits": (["0.123456789012345", "123456789012.345"], [0.123456789012345, 123456789012.345]),
    "decimal commas": (["1,5", "-0,125", "1,5E-3", "2"], [1.5, -0.125, 0.0015, 2]),
    "thousands commas": (["1,250", "1,234,567", "12"], [1250, 1234567, 12]),
    "thousands points": (["1.250", "1.234,5", "7,25"], [1250, 1234.5, 7.25]),
    "thousands spaces": (["1 250,5", "1\u00a0234\u00a0567", "2\u202f000"], [1250.5, 1234567, 2000]),
    "Swiss": (["1'250.50", "2’000"], [1250.5, 2000]),
    "Indian": (["1,23,456", "12,34,567.5"], [123456, 1234567.5]),
    "dollars": (["$1,250", "$ 300", "-$2", "$-3", "$ (4)", "($5)", "$ -"], [1250, 300, -2, -3, -4, -5, None]),
    "euros": (["1.250,50 €", "3,00€", "-2 €"], [1250.5, 3, -2]),
    "percentages": (["42%", "-3.5 %", "(2%)", "(3)%"], [42, -3.5, -2, -3]),
    "minus signs": (["−1", "–2", "3-", "－４", "1e−3"], [-1, -2, -3, -4, 0.001]),
    "full width": (["１２．５", "３"], [12.5, 3]),
    "powers of ten": (["1.5×10^3", "2 x 10^-2", "3×10⁻²", "10³", "1.0D+02"], [1500, 0.02, 0.03, 1000, 100]),
    "footnote marks": (["1.5*", "2†", "3 [note 1]", "4 (p)", "5¹", "6e", "7#"], [1.5, 2, 3, 4, 5, 6, 7]),
    "one unit throughout": (["5 kg", "6.5kg", "7 kg"], [5, 6.5, 7]),
    "a spreadsheet's apostrophe": (["'5", "'6"], [5, 6]),
    "missing marks": (["1", "NA", "n/a", "-", "..", "?", "NaN", "#DIV/0!", "null", "2"], [1, *[None] * 8, 2]),
}
UNREAD = {
    "a word": (["1", "two", "3"], "two"),
    "a typo": (["1", "1O", "3"], "1O"),
    "a detection limit": (["1", "<0.5", "3"], "<0.5"),
    "a range": (["1", "2-3", "3"], "2-3"),
    "a blood pressure": (["1", "120/80", "3"], "120/80"),
    "two numbers": (["1", "2 3", "3"], "2 3"),
    "infinity": (["1", "inf", "3"], "inf"),
    "too large for a double": (["1", "1e999", "3"], "1e999"),
    "the other decimal mark": (["1.0", "2,5", "3.0"], "2,5"),
    "an unclosed bracket": (["1", "(2", "3"], "(2"),
    "a date": (["1", "2024-01-02", "3"], "2024-01-02"),
}
DATES = {
    "2024-03-14": ["2024-03-14", "2024/3/14", "2024.03.14", "14/03/2024", "3/14/24", "14.3.2024", "14-Mar-24",
        "14MAR2024", "March 14, 2024", "Thu, 14 Mar 2024", "14th March 2024", "14. März 2024", "2024年3月14日",
        "14 de marzo de 2024", "Thursday, March 14th, 2024", "2024-Mar-14"],
    "2024-03-01": ["2024-03", "03/2024", "Mar 2024", "Mar-24", "2024M03", "2024 MAR"],
    "2024-04-01": ["2024Q2", "Q2 2024", "2024-Q2"],
    "2024-03-14 15:04": ["2024-03-14T15:04:00Z", "2024-03-14 15:04:00+01:00", "3/14/2024 3:04 PM", "14.03.2024 15:04",
        "Thu Mar 14 15:04:00 2024", "Mar 14, 2024, 3:04\u202fpm", "2024/03/14 3:04:00 PM EST"],
    "2024-03-14 00:04:05.250": ["2024-03-14 00:04:05.25", "14.03.2024 00:04:05,250", "3/14/24 12:04:05.25 AM",
        "2024-03-14 00:04:05.250000000"],
}  # fmt: skip


@cases(NUMBERS)
def test_numbers_are_read_as_people_write_them(case):
    cells, expected = case
    column = column_of(cells)
    assert (column.values.to_pylist(), column.unread, column.info.question) == (expected, None, None)


@cases(NUMBERS)
def test_a_long_column_takes_a_shortcut_to_the_same_numbers(case):
    cells, expected = case
    assert column_of(cells * 4000).values.to_pylist() == expected * 4000


@cases(UNREAD)
def test_a_cell_that_is_not_plainly_a_number_is_kept_as_unread(case):
    cells, stray = case
    column = column_of(cells)
    assert (column.values.to_pylist(), column.unread.to_pylist()) == ([1, None, 3], [None, stray, None])


def test_a_stray_word_far_down_a_long_column_is_found():
    column = column_of([*range(30_000), "oops", "1,000.5"])
    assert column.values[-3:].to_pylist() == [29_999, None, 1000.5]
    assert column.unread.drop_null().to_pylist() == ["oops"]


@pytest.mark.parametrize(
    "cells", [["NA", "EU", "NA"], ["A1", "B2", "7"], ["1st", "2nd", "3rd"], ["2010-11", "2011-12"]]
)
def test_labels_stay_labels(cells):
    column = column_of(cells)
    assert (column.info.kind, column.values.to_pylist()) == (Kind.TEXT, cells)


@pytest.mark.parametrize(("moment", "cell"), [(moment, cell) for moment, cells in DATES.items() for cell in cells])
def test_dates_are_read_in_their_common_spellings(moment, cell):
    column = column_of([cell, cell])
    assert (column.values.to_pylist(), column.info.question) == ([datetime.fromisoformat(moment)] * 2, None)


def test_a_date_that_does_not_exist_is_unread():
    assert column_of(["2023-02-28", "2023-02-29", "2023-03-01"]).unread.to_pylist() == [None, "2023-02-29", None]


def test_eight_digits_are_a_date_under_a_name_that_says_so():
    assert contents("date,n\n20240131,20240131\n") == {"date": [datetime(2024, 1, 31)], "n": [20240131]}


def test_a_change_of_zone_keeps_the_true_gap():
    first, second = column_of(["2024-03-31T01:30:00+01:00", "2024-03-31T03:30:00+02:00"]).values.to_pylist()
    assert (second - first).total_seconds() == 3600


def test_times_take_their_dates_from_the_column_before():
    times = contents("Date,Time,y\n2024-01-02,23:30,1\n2024-01-03,00:30,2\n")["Time"]
    assert times == [datetime(2024, 1, 2, 23, 30), datetime(2024, 1, 3, 0, 30)]


def test_a_date_and_time_between_spaces_are_one_cell_under_one_name():
    assert contents("when y\n2024-01-02 10:30 1\n2024-01-02 11:30 2\n")["when"][1] == datetime(2024, 1, 2, 11, 30)


def test_a_log_of_times_runs_on_past_midnight():
    first, _, last = column_of(["23:00", "23:45", "00:30"]).values.to_pylist()
    assert (last - first).total_seconds() == 5400


def test_durations_are_numbers():
    assert column_of(["1:02:03", "0:59:00", "26:00:00.5"]).values.to_pylist() == [3723, 3540, 93600.5]
    assert column_of(["3:45", "2:30"]).values.to_pylist() == [3.75, 2.5]


SETTLED = {
    "thousands in a comma-separated file": ('x,y\n1,"1,250"\n2,"2,375"\n', [1250, 2375]),
    "decimals among decimal commas": ("x;y\n0,5;1,250\n1,5;2,375\n", [1.25, 2.375]),
    "decimals among quoted decimal commas": ('x,y\n"0,5","1,250"\n"1,5","2,375"\n', [1.25, 2.375]),
    "thousands among decimal points": ("x\ty\n0.5\t1,250\n1.5\t2,375\n", [1250, 2375]),
    "thousands beside a column of choices": ('x,y\n"1,2","1,250"\n"1,2,3","2,375"\n', [1250, 2375]),
    "points with nothing against them": ("x;y\n1;1.250\n2;2.375\n", [1.25, 2.375]),
    "the column before the file": ("x;y\n0,5;1.25\n1,5;2.375\n", [1.25, 2.375]),
    "dates that follow another column": (
        "x,y\n13/01/2024,03/04/2024\n14/01/2024,05/04/2024\n",
        [datetime(2024, 4, 3), datetime(2024, 4, 5)],
    ),
}
ASKED = {
    "commas between tabs": ("x\ty\n1\t1,250\n2\t2,375\n", [1.25, 1250]),
    "points among decimal commas": ("x;y\n0,5;1.250\n1,5;2.375\n", [1.25, 1250]),
    "one slip among thousands": ("x,y\n" + '1,"1,250"\n' * 30 + '2,"1,25"\n', [1.25, 1250]),
    "day and month": ("x,y\n1,03/04/2024\n2,05/04/2024\n", [datetime(2024, 4, 3), datetime(2024, 3, 4)]),
}


@cases(SETTLED)
def test_evidence_settles_a_column_that_could_read_two_ways(case):
    text, expected = case
    column = read(text)["y"]
    assert (column.values.to_pylist(), column.info.question) == (expected, None)


@cases(ASKED)
def test_without_evidence_both_readings_are_offered_and_each_answer_gives_its_own(case):
    text, firsts = case
    table = read(text)
    require_settled(table["x"])
    with pytest.raises(Refusal) as asked:
        require_settled(table["y"])
    assert {name for option in asked.value.options for name, _ in option.fields} == {asked.value.field}
    answered = [read(text, **dict(option.fields)) for option in asked.value.options]
    assert [again["y"].values[0].as_py() for again in answered] == firsts
    assert all(again["y"].info.question is None and again["x"] == table["x"] for again in answered)


def test_simple_fractions_are_numbers_under_either_decimal_mark():
    for decimal in ("0.25", "0,25"):
        column = column_of(["1/2", "2 3/4", "-1/3", "1½", "3", decimal])
        assert column.values.to_pylist() == [0.5, 2.75, -1 / 3, 1.5, 3, 0.25]
        assert [note.code for note in column.info.notes] == ["fractions"]


def test_days_and_test_marks_are_not_fractions():
    for cells in (["3/4", "3/5", "3/7"], ["7/10", "8/10", "9/10"]):
        assert column_of(cells).values.to_pylist() == cells
    assert contents("Date,n\n1/2,5\n1/3,6\n1/4,8\n")["Date"] == ["1/2", "1/3", "1/4"]


def test_bold_is_no_footnote_mark():
    column = column_of(["1", "**2**", "3"])
    assert (column.values.to_pylist(), column.info.notes) == ([1, 2, 3], ())


def test_a_minus_after_a_number_is_pointed_out():
    assert [note.code for note in column_of(["3", "1-", "2"]).info.notes if note.warning] == ["trailing_minus"]
