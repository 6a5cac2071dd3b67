import csv
import io

import pytest

from analyses.model.spec import Transform
from analyses.report.exports.downloads import data_csv, left_out_csv
from analyses.report.exports.spreadsheet import csv_bytes
from tests.report.fits import CLASSROOM_A, analysed, example

UNTIDY = {
    "x": [1, 2, "", 4, 5, 6, 7, 8, 9, 10, 11, 12],
    "name": list("abcdefghijkl"),
    "y": [1, "=secret", 3, 5, 4, 7, 6, 9, 8, 11, 10, 13],
}


def rows_of(content):
    content = content if isinstance(content, bytes) else b"".join(content)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_data_comes_with_fitted_values_and_residuals_at_full_precision():
    header, first, *rest = rows_of(data_csv(*analysed(CLASSROOM_A)))
    assert header == ["row", "hours", "score", "fitted", "residual"]
    assert list(map(float, first)) == pytest.approx([1, 2, 70, 1017 / 13, -107 / 13], rel=1e-14)
    assert len(rest) == 4


def test_only_used_rows_and_columns_are_given_and_rows_keep_their_numbers():
    header, *rows = rows_of(data_csv(*analysed(UNTIDY, exclude=(5,))))
    assert header == ["row", "x", "y", "fitted", "residual"]
    assert [row[0] for row in rows[:4]] == ["1", "4", "6", "7"]


def test_the_users_columns_keep_their_names_beside_ours():
    header = rows_of(data_csv(*analysed({"Row": [1, 2, 3], "fitted": [1, 3, 2]})))[0]
    assert header == ["row_", "Row", "fitted", "fitted_", "residual"]


def test_a_transformed_fit_says_what_scale_it_is_on_and_gives_the_original_units_too():
    header, first, *_ = rows_of(
        data_csv(*analysed({"x": [1, 2, 3], "y": [10, 100, 1000]}, y_transform=Transform.LOG10))
    )
    assert header[3:] == ["fitted (log10 scale)", "residual (log10 scale)", "fitted (original units)"]
    assert list(map(float, first[3:])) == pytest.approx([1, 0, 10])


@pytest.mark.parametrize(("kind", "cell"), [("days", "2024-03-01"), ("moments", "2024-03-01 08:30:15")])
def test_dates_are_written_as_dates(kind, cell):
    assert rows_of(data_csv(*example(kind)))[1][1] == cell


def test_left_out_rows_come_in_order_with_the_cells_text_only_when_asked():
    table, fit = analysed(UNTIDY, exclude=(5,))
    for_owner = rows_of(left_out_csv(table, fit, with_cells=True))
    assert [(row, column, cell) for row, column, _, cell in for_owner[1:]] == [
        ("2", "y", "'=secret"),
        ("3", "x", ""),
        ("5", "", ""),
    ]
    assert rows_of(left_out_csv(table, fit, with_cells=False)) == [row[:3] for row in for_owner]


def test_every_left_out_row_is_listed_however_many_or_few():
    half_blank = analysed({"x": range(3000), "y": [i % 7 if i % 2 else "" for i in range(3000)]})
    assert len(rows_of(left_out_csv(*half_blank, with_cells=True))) == 1 + 1500
    assert rows_of(left_out_csv(*analysed(CLASSROOM_A), with_cells=False)) == [["row", "column", "reason"]]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "\r1", "'=1"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(text):
    assert rows_of(csv_bytes([(text, [text]), ("n", [-3.5])])) == [[f"'{text}", "n"], [f"'{text}", "-3.5"]]


@pytest.mark.parametrize("text", ["<b>x</b>", "100%{y}", 'a_b "c" \\d', "two\n=lines", "a,b", "Größe", "'tis"])
def test_other_text_is_unchanged(text):
    assert rows_of(csv_bytes([(text, [text, None]), ("n", [1, 2])])) == [[text, "n"], [text, "1"], ["", "2"]]


def test_a_byte_order_mark_is_written_only_where_excel_needs_one():
    assert csv_bytes([("µ", [1])]).startswith(b"\xef\xbb\xbf")
    assert csv_bytes([("u", [1])]).isascii()
