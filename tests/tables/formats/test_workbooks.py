import re
from datetime import datetime

import pandas as pd
import pytest

from analyses.tables import Kind, require_settled
from analyses.text.notices import Refusal
from tests.tables.formats.books import (
    Days,
    Formula,
    every_format,
    ods,
    parts_of,
    rewritten,
    saved,
    xls,
    xlsx,
    zipped,
)
from tests.tables.helpers import XY, contents, note_codes, read, refusal

TABLE = [["x", "y"], [1, 2], [2, 4], [3, 7], [4, 8]]


def question_about(column):
    with pytest.raises(Refusal) as asked:
        require_settled(column)
    return asked.value


@every_format
def test_a_merged_cell_fills_its_range(book):
    rows = [["site", "dose", "a", "b"], ["N", 1, 5, None], [None, None, 6, 7], ["S", 2, 8, 9], [None, None, 3, 4]]
    merges = [(1, 0, 2, 0), (3, 0, 4, 0), (1, 1, 2, 1), (3, 1, 4, 1), (1, 2, 1, 3)]
    expected = {"site": ["N", "N", "S", "S"], "dose": [1, 1, 2, 2], "a": [5, 6, 8, 3], "b": [5, 7, 9, 4]}
    assert contents(book(rows, merges)) == expected


@every_format
def test_merged_titles_and_headings_stay_one_cell(book):
    rows = [["Trial 4", None, None], ["x", "y", "z"], [None, "kg", "m"], [1, 2, 3], [2, 4, 5], [3, 7, 6]]
    table = read(book(rows, [(0, 0, 0, 2), (1, 0, 2, 0)]))
    assert [(column.info.name, column.info.unit) for column in table.columns] == [("x", None), ("y", "kg"), ("z", "m")]


def test_cells_merged_only_to_be_larger_make_no_more_rows_or_columns():
    rows = [line for x, y in TABLE for line in ([x, None, y, None], [])]
    merges = [(top, left, top + 1, left + 1) for top in range(0, 10, 2) for left in (0, 2)]
    assert contents(xlsx(rows, merges)) == XY


@every_format
def test_hidden_rows_are_asked_about_and_each_answer_settles_it(book):
    data = book([["Log"], [], *TABLE], hidden=[5, 6])
    asked = question_about(read(data)["y"])
    assert (asked.field, "rows 5 and 6" in asked.message) == ("hidden", True)
    shown, everything = (read(data, **dict(option.fields)) for option in asked.options)
    assert (shown["x"].values.to_pylist(), everything["x"].values.to_pylist()) == ([1, 4], [1, 2, 3, 4])
    assert not any(column.info.question for table in (shown, everything) for column in table.columns)
    assert (shown.reading.options.header_row, shown.reading.options.skip_line) == (3, ())
    assert [(line.number, line.why) for line in shown.reading.unused] == [(n, "hidden in the sheet") for n in (5, 6)]


def test_a_hidden_row_can_be_put_back_by_its_number():
    assert contents(xlsx(TABLE, hidden=[3, 4]), hidden="skip", keep_line=(4,))["x"] == [1, 3, 4]


@every_format
def test_hidden_rows_that_are_not_data_need_no_answer(book):
    table = read(book([["Version 2"], [], *TABLE, [], ["draft"]], hidden=[1, 2, 8, 9]))
    assert (table["x"].info.question, table.reading.options.hidden) == (None, None)


def test_a_sheet_is_searched_however_its_xml_is_written():
    parts = parts_of(xlsx([["x", "t"], [1, Days(-0.25)], [2, Days(0.5)], [3, Formula()], [4, Days(1.5)]], hidden=[3]))
    sheet = re.sub(rb' r="\w+"', b"", parts["xl/worksheets/sheet2.xml"]).replace(b"xmlns=", b"xmlns:x=")
    table = read(zipped(parts | {"xl/worksheets/sheet2.xml": re.sub(rb"<(/?)(?=\w)", rb"<\1x:", sheet)}), hidden="skip")
    assert table["t"].values.to_pylist() == [-21_600, None, 129_600]


@every_format
def test_a_column_of_uncalculated_formulas_is_named_when_it_is_used(book):
    table = read(book([["x", "y", "z"], *([*row, Formula()] for row in TABLE[1:])]))
    assert "4 formulas" in question_about(table["z"]).message
    assert (table["y"].values.to_pylist(), table["y"].info.question, note_codes(table)) == (XY["y"], None, [])


@every_format
def test_a_sheet_with_nothing_else_to_fit_is_refused_for_its_formulas(book):
    refused = refusal(book([["x", "y"], *([x, Formula()] for x in range(1, 8))]))
    assert (refused.code, "B2" in refused.message) == ("uncalculated_formulas", True)


@every_format
def test_a_few_uncalculated_formulas_are_unread_and_pointed_out(book):
    y = read(book([*TABLE, [5, Formula()]]))["y"]
    assert y.values.to_pylist() == [2, 4, 7, 8, None]
    assert [(note.code, note.warning) for note in y.info.notes] == [("uncalculated_formulas", True)]


def with_results(*results, flagged=True):
    parts = parts_of(xlsx([*TABLE, *([5 + n, Formula()] for n in range(len(results)))]))
    for result in results:
        sheet = parts["xl/worksheets/sheet2.xml"]
        parts["xl/worksheets/sheet2.xml"] = re.sub(rb"><f>A2\*2</f><v ?(?:/|></v)>", result, sheet, count=1)
    return zipped(parts) if flagged else rewritten(zipped(parts), b'fullCalcOnLoad="1"', b"")


ZERO, NINE, EMPTY = b"><f>1</f><v>0</v>", b"><f>1</f><v>9</v>", b' t="str"><f>1</f><v></v>'


def test_a_formulas_zero_is_a_result_only_if_the_workbook_was_calculated():
    assert contents(with_results(ZERO, ZERO))["y"][4:] == [None, None]
    table = read(with_results(ZERO, EMPTY, flagged=False))
    assert (table["y"].values.to_pylist()[4:], table["y"].info.notes, note_codes(table)) == ([0, None], (), [])


def test_a_zero_among_stored_results_is_kept_with_a_warning():
    table = read(with_results(ZERO, NINE))
    assert (table["y"].values.to_pylist()[4:], note_codes(table)) == ([0, 9], ["doubtful_formulas"])


@every_format
@pytest.mark.parametrize("shown_as", ["h:mm", "[h]:mm:ss"])
@pytest.mark.parametrize("hours", [(2, 20, 24, 26, 1500), (-30, -6, 0, 3, 12)])
def test_durations_pass_a_day_and_go_below_zero(book, shown_as, hours):
    column = read(book([["t", "y"], *([Days(h / 24, shown_as), n] for n, h in enumerate(hours))]))["t"]
    assert (column.values.to_pylist(), column.info.unit) == ([3600 * h for h in hours], "s")


def test_dates_around_1900_stay_dates():
    rows = [["day", "y"], *([Days(serial, "yyyy-mm-dd"), 1] for serial in (-363, 1, 32, 367))]
    days = [datetime(1899, 1, 1), datetime(1900, 1, 1), datetime(1900, 2, 1), datetime(1901, 1, 1)]
    assert contents(xlsx(rows))["day"] == days


@every_format
def test_a_number_stays_the_number_that_it_is(book):
    rows = [["people", "mass", "note"], *([198_001 + 501 * n, 1.234 + n, "2,5"] for n in range(7))]
    for options in ({}, {"decimal": "comma"}):
        table = read(book(rows), **options)
        assert table["people"].values.to_pylist() == [row[0] for row in rows[1:]]
        assert table["mass"].values.to_pylist() == [row[1] for row in rows[1:]]
        assert not table["mass"].info.question


def test_numbers_are_dates_on_the_word_of_their_heading_or_the_user():
    rows = [[20240130, 1], [20240131, 2], [20240201, 4]]
    assert read(xlsx([["Date", "y"], *rows]))["Date"].info.kind is Kind.DATE
    data = xlsx([["Päivä", "y"], *rows])
    ((field, value),) = read(data)["Päivä"].info.notes[0].options[0].fields
    assert contents(data, **{field: (value,)})["Päivä"][2] == datetime(2024, 2, 1)


@pytest.mark.parametrize(
    "cell", [b't="n"><v>7,5</v>', b't="s"><v>99</v>', b't="b"><v>zz</v>', b't="zz"><v>q</v>', b't="str"><v>\xff &</v>']
)
def test_one_bad_cell_costs_only_itself(cell):
    assert contents(rewritten(xlsx(TABLE), b't="n"><v>7</v>', cell))["y"] in ([2, 4, None, 8], [2, 4, 7.5, 8])


@pytest.mark.parametrize("book", [xlsx, xls])
def test_a_time_too_long_to_exist_costs_no_other_cell(book):
    rows = [["x", "y", "t"], *([*row, Days(1e12 + 0.5, "[h]:mm")] for row in TABLE[1:])]
    assert contents(book(rows))["y"] == XY["y"]


def test_an_ods_is_read_despite_a_bad_value_a_bad_byte_or_no_mimetype():
    assert contents(rewritten(ods(TABLE), b'value="7"', b'value="?!"'))["y"] == [2, 4, None, 8]
    assert contents(rewritten(ods(TABLE), b">y<", b">y\xff<"))["y\ufffd"] == XY["y"]
    parts = parts_of(saved(lambda file: pd.DataFrame(XY).to_excel(file, engine="odf", index=False)))
    del parts["mimetype"]
    assert contents(zipped(parts)) == XY


def test_repeated_ods_rows_and_cells_keep_later_ones_in_their_places():
    data = ods(
        [[None], [None, "x", "y"], [None, 1, 2], [None, None, 4], [None, 3, 7], [None, 4, 8]], [(2, 1, 3, 1)], [6]
    )
    blank = b"<table:table-cell ></table:table-cell>"
    data = rewritten(
        data, b"<table:table-row>" + blank + b"</", b'<table:table-row table:number-rows-repeated="3">' + blank + b"</"
    )
    data = rewritten(
        data,
        b'">' + blank + b"<table:table-cell o",
        b'"><table:table-cell table:number-columns-repeated="1"/><table:table-cell o',
    )
    assert "row 8" in question_about(read(data)["x"]).message
    assert contents(data, hidden="skip") == {"x": [1, 1, 3], "y": [2, 4, 7]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_xls_that_is_a_web_page_is_read(encoding):
    page = (
        "<html><head><style>td {}</style></head><body><table><tr><td>Menu</table><table><tr><th>Größe<th>Gewicht"
        "<tr><td rowspan=2>1<td>2,5<tr><td><b>4</b>,5<tr><td>3&nbsp;<td>7,0</td></tr></table>"
    )
    assert contents(page.encode(encoding)) == {"Größe": [1, 1, 3], "Gewicht": [2.5, 4.5, 7]}


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "Excel 2003 XML"),
        (b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="a"', "MHTML"),
        (b'<?xml version="1.0"?><data><x>1</x></data>', "XML"),
        (b"<!DOCTYPE html><p>1, 2</p>", "web page"),
    ],
)
def test_other_markup_is_refused_by_name(data, name):
    assert name in refusal(data).message


def test_a_sheet_without_a_table_offers_the_others():
    (option,) = refusal(xlsx(TABLE), sheet="Cover").options
    assert dict(option.fields) == {"sheet": "Data", "header_row": "", "keep_line": "", "skip_line": "", "hidden": ""}


def test_uncalculated_totals_are_pointed_out_and_need_no_answer():
    rows = [["n", "x", "y"], *([name, *row] for name, row in zip("abcd", TABLE[1:], strict=True))]
    table = read(xlsx([*rows, ["Total", Formula(), Formula()]]))
    assert table["y"].values.drop_null().to_pylist() == XY["y"]
    assert (table["y"].info.question, "uncalculated_formulas" in note_codes(table)) == (None, True)
