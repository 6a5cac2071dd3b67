"""Short imitations of what agencies, instruments, forms and statistics programs write."""

from datetime import datetime

import pytest

from analyses.model.guess import guess_columns
from analyses.tables import find_column
from tests.tables.helpers import cases, column_of, contents, note_codes, read, refusal

A, B = [1.5, 2.5, 3.5], [2, 4, 7]
ROWS = "1.5,2\n2.5,4\n3.5,7\n"
LABELLED = "e,1.5,2\nf,2.5,4\ng,3.5,7\n"
THIRD = "1.5,2,9\n2.5,4,8\n3.5,7,6\n"

FILES = {  # the text, and the names under which A and B must come
    "World Bank DataBank": (f"Country,2019 [YR2019],2020 [YR2020]\n{LABELLED}", "2019 [YR2019]", "2020 [YR2020]"),
    "Eurostat's flags": ("geo\t2019 \t2020 \nAT\t1.5 bd\t2 \nBE\t2.5 u\t4 p\nCZ\t3.5 ep\t7 \n", "2019", "2020"),
    "census years under a spanning name": (f"Area,Estimate,\n,2020,2021\n{LABELLED}", "2020", "2021"),
    "percentiles as names": (f"Name,25%,50%\n{LABELLED}", "25%", "50%"),
    "Wikipedia's references": ("a\tb\n1.5[4][5]\t2 (est.)\n2.5[citation needed]\t4\n3.5\t7\n", "a", "b"),
    "a quiz": ("a,b\n1.5,2.00 / 10\n2.5,4.00 / 10\n3.5,7.00 / 10\n", "a", "b"),
    "cells as formulas": ('="a",="b"\n="1.5",="2"\n="2.5","=""4"""\n="3.5",="7"\n', "a", "b"),
    "quotes after backslashes": ('n,a,b\n"a \\"big\\", one",1.5,2\n"5\\"",2.5,4\n"C:\\\\",3.5,7\n', "a", "b"),
    "paths that end in a backslash": ('n,a,b\n"C:\\p\\",1.5,2\n"C:\\q\\",2.5,4\n"C:\\r\\",3.5,7\n', "a", "b"),
    "Vernier's names over symbols": (f"Time,Position,Velocity\nt,x,v\ns,m,m/s\n{THIRD}", "Time", "Position"),
    "names that wrap": (f"Engine,Fuel,Top\nsize,use,speed\n{THIRD}", "Engine size", "Fuel use"),
    "settings in three columns": (f"Operator,Site,Rig\nSmith,Leeds,B\ntime,load,gap\n{THIRD}", "time", "load"),
    "yfinance": (f"Price,Close,High\nTicker,AAPL,AAPL\nDate,,\n{THIRD}", "Date", "Close"),
    "R's row names with numbers in": (
        "                 a b\nMazda RX4      1.5 2\nHornet 4 Drive 2.5 4\nFiat 128       3.5 7\n",
        "a",
        "b",
    ),
    "R's cells with spaces in": ("     fold   a b\n1  R on L 1.5 2\n2 Neither 2.5 4\n3  L on R 3.5 7\n", "a", "b"),
    "R's write.table": ('"a" "b" "seed"\n"1" 1.5 2 "301"\n"15" 2.5 4 "301"\n"29" 3.5 7 "303"\n', "a", "b"),
    "R Markdown": ("> head(d)\n##     a b\n## 1 1.5 2\n## 2 2.5 4\n## 3 3.5 7\n", "a", "b"),
    "R's wrapped columns": ("    a b\n1 1.5 2\n2 2.5 4\n3 3.5 7\n    c d\n1 9.5 1\n2 8.5 3\n3 6.5 2\n", "a", "b"),
    "monthly, then annual": (f"Monthly factors\n\na,b\n{ROWS}\nAnnual factors\nc,d\n30.5,9\n35.5,8\n", "a", "b"),
    "a tensile tester's parts": (
        "Data Acquisition,,Time:,10.2\na,b\n1.5,2\n2.5,4\n\nData Acquisition,,Time:,20.2\na,b\n3.5,7\n",
        "a",
        "b",
    ),
    "a plate reader's results": (f"a,b,c\n{THIRD}\nResults\n,1,2\nA,0.5,0.6\n", "a", "b"),
    "sums and means set apart": (f"a,b\n{ROWS}\n7.5,13\n2.5,4.33\n", "a", "b"),
    "a total named on the right": ("a,b,note\n1.5,2,\n2.5,4,\n3.5,7,\n7.5,13,total\n", "a", "b"),
    "names with commas over spaces": (
        "% Mean for 1961 to 1990 was 9.1\n%\n% Low mark, Days open\n\n  1.5   2\n  2.5   4\n  3.5   7\n",
        "Low mark",
        "Days open",
    ),
    "a sparse row between names and units": (
        "Yr,Mn,n,gas,gas\n,,,,filled\n,,[s],[ppm],[ppm]\n1990,1,5,1.5,2\n1990,2,6,2.5,4\n1990,3,8,3.5,7\n",
        "gas",
        "gas filled",
    ),
    "a series under its title": (f"Title,Rents\nCode,AB12\nUnit,pounds\nEdition,3\nNotes,\n{ROWS}", "Title", "Rents"),
    "tables under comments": (f"#a,b\n{ROWS}\n#Part two\n#c,d\n9.5,1\n8.5,3\n", "a", "b"),
    "remarks under a comment": ("#a,b\n1.5,2\n2.5,4\n#paused, then resumed\n3.5,7\n", "a", "b"),
    "sums with working under them": ("n,a,b\n10,1.5,2\n20,2.5,4\n30,3.5,7\n,7.5,13\n,0.58,\n", "a", "b"),
    "a national total": (f"state,a,b\n{LABELLED}U.S. total,7.5,13\n", "a", "b"),
}

GUESSES = {  # the text, y and x
    "a tensile test": ("Time,Extension,Load\n0.1,0.2,3.5\n0.2,0.5,7.5\n0.3,0.6,9.5\n", "Load", "Extension"),
    "a filtered pandas index": (",tv,radio\n0,1.5,2\n7,2.5,4\n19,3.5,7\n", "radio", "tv"),
    "unnamed years": (",tv,radio\n1990,1.5,2\n1997,2.5,4\n1999,3.5,7\n", "tv", "Column 1"),
    "a month beside its year": ("Month,Year,Level\n3,1990,1.5\n9,1991,2.5\n5,1993,3.5\n", "Level", "Year"),
    "unnamed months": ("1990 11 1990.87 5.5\n1990 12 1990.96 7.5\n1991 1 1991.04 6.5\n", "Column 4", "Column 1"),
    "a position in time": ("t (s),x (m),v (m/s)\n0.1,0.2,3.5\n0.2,0.5,7.5\n0.3,0.6,9.5\n", "x (m)", "t (s)"),
    "a form": (
        "Timestamp,Height,Shoe\n3/4/2020 10:11,170,40\n3/4/2020 10:12,180,44\n3/4/2020 10:13,160,38\n"
        "3/5/2020 9:00,175,41",
        "Shoe",
        "Height",
    ),
    "a staff survey": (
        "Staff number,Mobile,Date of birth,q1,q2\n4411,7700900123,1980-01-02,1,5\n4527,7700900456,1975-03-04,4,3\n",
        "q2",
        "q1",
    ),
    "a count called a number": ("Hours,Cell number\n2,80\n5,300\n9,1100\n", "Cell number", "Hours"),
}


@cases(FILES)
def test_the_data_and_nothing_else_is_read(case):
    text, a, b = case
    columns = contents(text)
    assert (columns[a], columns[b]) == (A, B)


@cases(GUESSES)
def test_the_guess_is_what_was_measured(case):
    text, y, x = case
    guess = guess_columns(read(text), None, ())
    assert (guess.y, guess.x) == (y, (x,))


def test_a_first_row_that_counts_up_is_data_under_names_that_repeat():
    columns = contents("ID,mass,size,mass,size\na,1,2,3,4\nb,2,3,5,6\nc,4,5,6,9\n")
    assert columns["mass"] == [1, 2, 4]


def test_either_row_of_a_survey_header_names_a_column():
    table = read(f"Q1,Q2,Q3\nHow old?,How tall?,How far?\n{THIRD}")
    infos = [column.info for column in table.columns]
    assert [table[find_column(infos, name, "y")].values.to_pylist() for name in ("q2", "How tall?")] == [B, B]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("189502", datetime(1895, 2, 1)),
        ("2020031409", datetime(2020, 3, 14, 9)),
        ("202003140930", datetime(2020, 3, 14, 9, 30)),
        ("2020Mar", datetime(2020, 3, 1)),
        ("2020/03/14 1:11:12 PM GMT+1", datetime(2020, 3, 14, 13, 11, 12)),
    ],
)
def test_dates_as_agencies_and_forms_spell_them(cell, moment):
    assert contents(f"date,y\n{cell},1\n{cell},2\n")["date"] == [moment, moment]


def test_a_chosen_header_row_is_not_mixed_with_the_one_above():
    assert list(contents(f"Time,Position,Speed\nt,x,v\n{THIRD}", header_row=2)) == ["t", "x", "v"]


def test_pupils_numbers_are_not_months():
    assert column_of(range(202401, 202409)).values[0].as_py() == 202401


def test_quarters_among_months_are_unread():
    column = column_of(["1989 Q1", "1989 JAN", "1989 FEB", "1989 MAR"])
    assert column.unread.to_pylist() == ["1989 Q1", None, None, None]


@pytest.mark.parametrize("first", ["World,900,50", "England,7.52,13.03"])
def test_a_row_that_may_hold_the_others_is_asked_about(first):
    assert refusal(f"place,a,b\n{first}\n{LABELLED}").code == "summary_row"


def test_a_row_taken_for_a_total_can_be_kept():
    text = f"company,a,b\n{LABELLED}Total,7.5,13\n"
    assert (contents(text)["b"], contents(text, totals="keep")["b"]) == (B, [*B, 13])


def test_south_dakota_does_not_hide_a_total():
    assert read(f"state,a,b\nSD,1,1\n{LABELLED},8.5,14\n").row_count == 4


def test_an_unusual_encoding_is_named():
    assert note_codes(read(f"температура,давление\n{ROWS}".encode("cp1251"))) == ["encoding"]


def test_numbered_footnotes_are_no_second_table():
    table = read(f"shop,a,b\n{LABELLED * 2}\nFootnotes:\n1,Rounded, see notes\n2,Revised\n")
    assert (table.row_count, note_codes(table)) == (6, ["footnotes"])
