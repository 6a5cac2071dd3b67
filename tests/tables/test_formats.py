import io
import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt

from analyses.tables import Limits, read_table
from analyses.tables.formats import child
from analyses.text.notices import TooLarge
from tests.tables.helpers import XY, contents, read, refusal

TABLE = [["x", "y"], [1, 2], [2, 4], [3, 7], [4, 8]]


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for r, row in enumerate(TABLE):
        for c, cell in enumerate(row):
            sheet.write(r + 2, c + 1, cell)
    return saved(book.save)


def ods():
    return saved(lambda file: pd.DataFrame(XY).to_excel(file, engine="odf", index=False))


def parquet(**columns):
    return saved(lambda file: pq.write_table(pa.table(columns), file))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ["Größe", "温度"]),
        ("utf-16", ["Größe", "温度"]),
        ("utf-16-be", ["Größe", "Gewicht"]),
        ("cp1252", ["Température", "Durée"]),
        ("cp1252", ["Time (s)", "Temp (°C)"]),
        ("cp1252", ["Conc (µg/L)", "Area"]),
        ("cp1250", ["Długość", "Ciężar"]),
        ("cp1250", ["Výška", "Hmotnost těla"]),
        ("cp1251", ["температура", "давление"]),
        ("cp932", ["身長", "体重"]),
    ],
)
def test_text_is_read_in_its_own_encoding(encoding, names):
    assert list(contents((";".join(names) + "\r\n15;2048" * 200).encode(encoding))) == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late_in_a_long_file(encoding):
    assert contents(("x,shop\n" + "1,bar\n" * 60_000 + "2,café\n").encode(encoding))["shop"][-1] == "café"


def test_an_end_of_file_mark_is_no_sign_of_another_code_page():
    table = read(b"x,y\r\n" + b"1.5,2\r\n3,4.5\r\n" * 1000 + b"\x1a")
    assert (table.row_count, table.reading.notes) == (2000, ())


def test_pounds_saved_by_excel_are_numbers():
    assert contents("price,qty\r\n£5.50,3\r\n£7.25,2\r\n".encode("cp1252"))["price"] == [5.5, 7.25]
    assert contents("a;b\n£5;£6\n£7;£9\n£8;£9\n".encode("cp1252"))["a"] == [5, 7, 8]


def test_the_users_encoding_is_used_and_a_wrong_one_is_named():
    data = "Größe,y\n1,2\n".encode("cp850")
    assert "Größe" in contents(data, encoding="cp850")
    assert {refusal(data, encoding=name).field for name in ("utf-8", "klingon", "zip", "a\0b")} == {"encoding"}


@pytest.mark.parametrize("make", [lambda: xlsx(Data=TABLE), xls, ods], ids=["xlsx", "xls", "ods"])
def test_workbooks_are_read(make):
    assert contents(make()) == XY


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen():
    book = xlsx(Cover=[["Survey"], [1, "Results"], [2, "Notes"]], Empty=[], Data=TABLE, More=[["a", "b"], [5, 6]])
    reading = read(book).reading
    assert (reading.options.sheet, reading.sheets) == ("Data", ("Cover", "Empty", "Data", "More"))
    assert contents(book, sheet="more") == {"a": [5], "b": [6]}
    assert [refusal(book, sheet=name).field for name in ("Empty", "Absent")] == ["sheet", "sheet"]


def test_a_sheet_has_the_same_layout_rules_and_its_cells_keep_their_types():
    rows = [["Log"], [], ["when", "mass\nnet", "note"], [None, "kg"], [datetime(2024, 3, 4, 5, 6), 1.234, 'a\t"b"']]
    rows += [[date(2024, 3, 5), "2,5", True], [date(2024, 3, 6), "#DIV/0!"], [date(2024, 3, 7), 1e-7], ["Total", 3.7]]
    table = read(xlsx(Log=rows))
    assert (table.reading.options.header_row, table["mass net"].info.unit) == (3, "kg")
    assert table["when"].values[:2].to_pylist() == [datetime(2024, 3, 4, 5, 6), datetime(2024, 3, 5)]
    assert table["mass net"].values.to_pylist() == [1.234, 2.5, None, 1e-7]
    assert table["note"].values[:2].to_pylist() == ['a\t"b"', "True"]


def test_a_text_file_opened_into_one_column_is_split():
    assert contents(xlsx(Data=[[f"{x},{y}"] for x, y in TABLE])) == XY


def test_a_single_precision_stata_value_is_what_was_typed():
    frame = pd.DataFrame({"ratio": pd.array([3.58, None], "float32"), "day": pd.to_datetime(["2024-03-04"] * 2)})
    data = saved(lambda file: frame.to_stata(file, write_index=False, convert_dates={"day": "td"}))
    assert contents(data) == {"ratio": [3.58, None], "day": [datetime(2024, 3, 4)] * 2}


def test_a_declared_spss_missing_value_is_missing(tmp_path):
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(pd.DataFrame({"age": [31.0, 99.0], "sex": ["f", "m"]}), path, missing_ranges={"age": [99]})
    assert contents(path.read_bytes()) == {"age": [31, None], "sex": ["f", "m"]}


def test_parquet_types_become_numbers_dates_and_text():
    data = parquet(
        single=pa.array([3.58, float("inf")], pa.float32()),
        money=[Decimal("0.10"), None],
        day=[date(2024, 3, 4), None],
        level=pa.array(["a", "NA"]).dictionary_encode(),
        nested=[[1], [2]],
    )
    expected = {"single": [3.58, None], "money": [0.1, None], "day": [datetime(2024, 3, 4), None], "level": ["a", "NA"]}
    assert contents(data) == expected


@pytest.mark.parametrize(
    ("data", "word"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"\xff\xd8\xff\xe0", "image"),
        (b"\x1f\x8b\x08", "Unpack"),
        (b"<html><table>", "web page"),
        (bytes(range(256)) * 4, "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (saved(lambda file: zipfile.ZipFile(file, "w").writestr("a.csv", "x,y")), "ZIP"),
    ],
    ids=range(10),
)
def test_what_is_not_a_table_is_refused_with_the_reason(data, word):
    refused = refusal(data)
    assert (refused.field, word in refused.message) == ("file", True)


@pytest.mark.parametrize("make", [lambda: "x,y\n1,2\n2,4\n3,7\n4,8\n", lambda: xlsx(Data=TABLE), lambda: parquet(**XY)])
@pytest.mark.parametrize(
    ("limits", "code"),
    [
        (Limits(max_bytes=9), "too_large"),
        (Limits(max_rows=3), "too_many_rows"),
        (Limits(max_columns=1), "too_many_columns"),
    ],
)
def test_limits_hold_in_every_format(make, limits, code):
    with pytest.raises(TooLarge) as refused:
        read_table(make(), limits=limits)
    assert (refused.value.code, refused.value.field) == (code, "file")


def test_an_endless_line_of_spaced_numbers_is_refused_before_it_is_studied():
    assert refusal("x y\n" + "1 " * 50_000 + "\n").code == "too_many_columns"


def test_data_just_at_the_limits_is_read():
    assert read_table("x,y\n1,2\n2,4\n", limits=Limits(max_bytes=12, max_rows=2, max_columns=2)).row_count == 2


def test_a_tiny_workbook_that_unfolds_to_a_vast_one_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CU1000000"] = 1
    assert refusal(saved(book.save)).code == "too_many_cells"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_a_child_that_runs_out_of_memory_is_a_refusal(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["J1000000"] = 1
    monkeypatch.setattr(child, "MEMORY_BYTES", 100 * 2**20)
    assert refusal(saved(book.save)).code == "too_many_cells"


def test_a_child_that_runs_out_of_time_is_a_refusal(monkeypatch):
    monkeypatch.setattr(child, "SECONDS", 0)
    assert refusal(xlsx(Data=TABLE)).field == "file"
