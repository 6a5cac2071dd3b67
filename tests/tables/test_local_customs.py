"""Ways of writing that are usual in one country, trade or classroom, and mean something else in another."""

from datetime import datetime

import pytest

from tests.tables.helpers import XY, answers, cases, column_of, contents, read, refusal

TYPED = {
    "Arabic commas": "x،y\n١،٢\n٢،٤\n٣،٧\n٤،٨\n",
    "commas before units": "x,g y,s\n1,0 2,0\n2,0 4,0\n3,0 7,0\n4,0 8,0\n",
    "wide spaces": "x\u3000y\n1\u30002\n2\u30004\n3\u30007\n4\u30008\n",
    "Chinese lists": "x：1、2、3、4\ny：2、4、7、8\n",
    "the precision under each name": "x,y\n±0.1,± 0.2 s\n1,2\n2,4\n3,7\n4,8\n",
}


@cases(TYPED)
def test_the_same_table_is_found(case):
    assert list(contents(case).values()) == list(XY.values())
    assert [name[0] for name in contents(case)] == list(XY)


def test_a_wide_space_stays_inside_a_name():
    names = ["田中\u3000太郎", "佐藤\u3000花子"]
    assert contents("\n".join(["名前", *names]), separator="comma", read_as=("#1=text",)) == {"名前": names}


@pytest.mark.parametrize("cells", [["12,-", "12,50", "1.300,-"], ["12.–", "12.50", "1'300.–"]])
def test_a_dash_for_no_cents_is_no_minus(cells):
    assert column_of(cells).values.to_pylist() == [12, 12.5, 1300]


LOOKALIKES = {
    "grades": ("mark", {"4-": -4, "3": 3, "5": 5, "2-": -2}),
    "days and months": ("when", {"28.01": 28.01, "04.02": 4.02, "11.02": 11.02}),
    "times with no colon": ("when", {"0830": 830, "0900": 900, "1015": 1015}),
    "short years": ("Year", {"98": 98, "99": 99, "00": 0, "01": 1}),
}
PLAIN = [["08", "95", "00"], ["0001", "0002", "0015"], ["0512", "0587", "1003"], ["04.25", "11.02"], ["10.05", "11.02"]]


@cases(LOOKALIKES)
def test_what_only_looks_like_numbers_is_asked_about(case):
    name, cells = case
    text = f"{name};v\n" + "".join(f"{cell};{at * at + 7}\n" for at, cell in enumerate(cells))
    told = [read(text, read_as=(option.fields[0][1],))[name] for option in read(text)[name].info.question.options]
    assert [(each.values.to_pylist(), each.info.question) for each in told] == [
        (list(cells.values()), None),
        (list(cells), None),
    ]


@pytest.mark.parametrize("cells", PLAIN)
def test_padded_numbers_are_numbers(cells):
    column = column_of(cells)
    assert (column.values.to_pylist(), column.info.question) == (list(map(float, cells)), None)


def test_a_count_with_its_share_is_one_cell():
    table = contents("year,n (%)\n2019,12 (40%)\n2020,15 (50%)\n2021,21 (70%)\n")
    assert table == {"year": [2019, 2020, 2021], "n (%)": ["12 (40%)", "15 (50%)", "21 (70%)"]}


def test_a_minus_after_a_sum_of_money_is_its_sign():
    column = column_of(["4.50-", "3.20", "120.00"])
    assert (column.values.to_pylist(), column.info.question) == ([-4.5, 3.2, 120], None)


@pytest.mark.parametrize("form", ["{} €", "R$ {}"])
def test_prices_with_three_decimals_are_asked_about(form):
    assert answers([form.format(price) for price in ("1.050", "2.610")]) == [[1.05, 2.61], [1050, 2610]]


@pytest.mark.parametrize(
    ("text", "is_asked"),
    [
        ("a;b\n1;1.200\n2;1.450\n", True),
        ("a;b\n1;1.200\n2;1.453\n", False),
        ("a,b\n1,1.200\n2,1.450\n", False),
        ("a;b\n1;0.950\n2;1.450\n", False),
        ("a;b\n1.5;1.200\n2;1.450\n", False),
        ("a;b\n1;1200\n2;1450\n", False),
    ],
)
def test_round_figures_with_points_between_semicolons_are_asked_about_unless_one_is_plainly_decimal(text, is_asked):
    assert bool(read(text)["b"].info.question) == is_asked


@pytest.mark.parametrize(
    ("name", "cells"), [("step", ["1:10", "1:20", "1:40", "1:80", "1:160"]), ("Dilution", ["1:10", "1:20", "1:50"])]
)
def test_dilutions_are_not_durations(name, cells):
    assert contents(f"{name},OD\n" + "".join(f"{cell},0.{at}\n" for at, cell in enumerate(cells)))[name] == cells


def test_laps_of_over_a_minute_are_durations():
    assert column_of(["1:15", "1:30", "1:45"]).values.to_pylist() == [1.25, 1.5, 1.75]


def test_a_last_row_that_starts_with_a_mistyped_time_is_no_footnote():
    assert contents("t,v\n2:10,5\n2:20,6\n2:30,8\n2:400,9\n")["v"] == [5, 6, 8, 9]


def test_months_after_a_point_are_dates_unless_they_could_be_measurements():
    months = [datetime(2023, 10, 1), datetime(2023, 12, 1), datetime(2024, 1, 1), datetime(2024, 2, 1)]
    assert column_of(["2023.10", "2023.12", "2024.01", "2024.02"]).values.to_pylist() == months
    assert column_of(["10.2023", "12.2023", "01.2024", "02.2024"]).values.to_pylist() == months
    assert column_of(["2000.01", "2000.03", "2000.02", "2000.05"]).values.to_pylist()[0] == 2000.01


def test_a_row_that_numbers_the_columns_is_no_data():
    assert contents("Region;a;b\n1;2;3\nNord;120;45\nSüd;98;39\nOst;143;51\n")["a"] == [120, 98, 143]
    assert contents("n;a;b\n1;2;3\n2;98;39\n3;143;51\n")["a"] == [2, 98, 143]


def test_the_full_marks_over_a_class_are_asked_about():
    assert refusal("Name;a;b\nmax. Punkte;20;30\nAnna;15;22\nBen;11;19\nCem;18;27\n").code == "summary_row"


@pytest.mark.parametrize("name", ["max.mueller@example.org", "Max. K"])
def test_a_pupil_called_max_may_have_the_best_marks(name):
    assert contents(f"user,a,b\nanna.b,11,22\nben.c,31,52\ncem.d,41,43\n{name},41,52\n")["a"] == [11, 31, 41, 41]


def test_a_comma_before_a_unit_parts_no_cells_where_only_some_names_have_one():
    table = contents("N m,g l,cm\n1 1,5 2,1\n2 2,5 4,2\n3 3,5 7,3\n")
    assert table == {"N": [1, 2, 3], "m,g": [1.5, 2.5, 3.5], "l,cm": [2.1, 4.2, 7.3]}


def test_a_listing_comma_stays_inside_a_name_between_wide_commas():
    table = contents("名前，身長，体重\n甲、1班，170，60\n乙、2班，160，50\n")
    assert table == {"名前": ["甲、1班", "乙、2班"], "身長": [170, 160], "体重": [60, 50]}


def test_weighings_under_a_unit_are_no_months():
    assert contents("mass (g)\n1999.10\n2000.05\n2000.12\n2000.02\n") == {
        "mass (g)": [1999.1, 2000.05, 2000.12, 2000.02]
    }


def test_decimal_points_in_another_column_settle_prices():
    price = read("litres,price\n1.5,€1.459\n2.5,€1.529\n")["price"]
    assert (price.values.to_pylist(), price.info.question) == ([1.459, 1.529], None)


def test_one_mistyped_lap_does_not_make_dilutions():
    assert column_of(["1:03", "1:15", "1:2", "1:30"]).values.to_pylist() == [1.05, 1.25, None, 1.5]
