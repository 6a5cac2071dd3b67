import sys
from contextlib import contextmanager

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from analyses.tables import read_table
from analyses.tables.formats.room import HEAVY_CELLS
from analyses.text.notices import TooLarge
from tests.tables.formats.books import every_format, ods, rewritten, saved

TABLE = [["x", "y"], [1, 2], [2, 4], [3, 7]]


class NoRoomError(Exception):
    pass


@contextmanager
def no_heavy_turn(cells):
    if cells >= HEAVY_CELLS:
        raise NoRoomError
    yield


def stray_xlsx(address):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[address] = 1
    return saved(book.save)


def stray_xls(_):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, 1)
    sheet.write(65_535, 255, 1)
    return saved(book.save)


def repeated_ods(_):
    return rewritten(ods(TABLE), b"<table:table-row>", b'<table:table-row table:number-rows-repeated="100000">')


def zeros():
    return pd.DataFrame({"x": np.zeros(130_000, np.int8), "y": np.zeros(130_000, np.int8)})


def compressed_spss(folder):
    pyreadstat.write_sav(zeros(), folder / "zeros.zsav", compress=True)
    return (folder / "zeros.zsav").read_bytes()


SMALL_FILES = {
    "xlsx": lambda _: stray_xlsx("Z100000"),
    "xls": stray_xls,
    "ods": repeated_ods,
    "html": lambda _: b"<table><tr><td colspan=999>1<td>2" + b"<tr><td>1" * 300,
    "parquet": lambda _: saved(zeros().to_parquet),
    "long text": lambda _: saved(pd.DataFrame({"x": pd.Categorical(["a" * 20_000] * 1_000)}).to_parquet),
    "stata": lambda _: saved(lambda file: zeros().to_stata(file, write_index=False)),
    "spss": compressed_spss,
}


@pytest.mark.parametrize("make", SMALL_FILES.values(), ids=SMALL_FILES)
def test_a_small_file_that_unfolds_large_waits_for_a_heavy_turn(make, tmp_path):
    data = make(tmp_path)
    assert len(data) < 300_000
    with pytest.raises(NoRoomError):
        read_table(data, room=no_heavy_turn)


def test_given_its_turn_it_is_read():
    assert read_table(saved(zeros().to_parquet)).row_count == 130_000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize("address", ["BI1048576", "XFD1048576"])
def test_a_stray_cell_past_the_limit_is_refused_without_a_turn(address):
    with pytest.raises(TooLarge, match="stray cells"):
        read_table(stray_xlsx(address), room=no_heavy_turn)


def test_an_ods_that_repeats_its_way_past_the_limit_is_refused_without_a_turn():
    data = rewritten(repeated_ods(None), b'value="7"', b'value="7" table:number-columns-repeated="16000"')
    with pytest.raises(TooLarge):
        read_table(data, room=no_heavy_turn)


@every_format
def test_an_ordinary_workbook_needs_no_turn(book):
    assert read_table(book(TABLE), room=no_heavy_turn).row_count == 3
