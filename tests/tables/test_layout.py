import pytest

from tests.tables.helpers import XY, cases, contents, note_codes, read, refusal

ROWS = "1,2\n2,4\n3,7\n4,8\n"

SAME_TABLE = {
    "old Mac line ends": "x,y\r1,2\r2,4\r3,7\r4,8",
    "doubled carriage returns": "x,y\r\r\n1,2\r\r\n2,4\r\r\n3,7\r\r\n4,8\r\r\n",
    "double spaced": "x,y\n\n1,2\n\n2,4\n\n3,7\n\n4,8\n\n",
    "a sep line": "sep=;\nx;y\n1;2\n2;4\n3;7\n4;8\n",
    "pipes": "x|y\n1|2\n2|4\n3|7\n4|8\n",
    "spaces round the commas": 'x , y\n1 , "2"\n 2, "4"\n3 , "7" \n4 , "8"\n',
    "full-width commas": "x，y\n1，2\n2，4\n3，7\n4，8\n",
    "all quoted": '"x","y"\n"1","2"\n"2","4"\n"3","7"\n"4","8"\n',
    "whole lines quoted": '"x,y"\n"1,2"\n"2,4"\n"3,7"\n"4,8"\n',
    "tabs that only line things up": "x\ty\n1\t\t2\n2\t4\n3\t\t7\n4\t\t8\n",
    "blank rows and columns": ",,,,\n,x,,y,\n,1,,2,\n,,,,\n,2,,4,\n,3,,7,\n,4,,8,\n,,,,\n",
    "a padded title": f"Spring test,\n,\nx,y\n{ROWS}",
    "a title with a comma": f"Spring test, second run\nx,y\n{ROWS}",
    "a title with a year": f"Results,2024\nx,y\n{ROWS}",
    "a title with a stray quote": f'"Spring test\nx,y\n{ROWS}',
    "a title over two lines": f'"Spring\ntest",\nx,y\n{ROWS}',
    "settings": f"Operator,Kim\nRate,15\nPoints,4\nDate,2024-01-02\nx,y\n{ROWS}",
    "more settings than data": "".join(f"Setting {n},{n}\n" for n in range(40)) + f"\nx,y\n{ROWS}",
    "settings with another separator": "Range: 1,5\nGain: 2,0\n\nx\ty\n" + ROWS.replace(",", "\t"),
    "a count above the header": f"4,2\nx,y\n{ROWS}",
    "a thousand comments": "# made by a logger, version 2\n" * 1000 + f"x,y\n{ROWS}",
    "a header on a comment line": f"# run 5\n# x,y\n{ROWS}",
    "a header on a percent line": f"% run 5\n% x,y\n{ROWS}",
    "a comment under the header": f"x,y\n# first, second\n{ROWS}",
    "comments among the data": "x,y\n1,2\n# paused, 5, 6\n2,4\n#9,9\n3,7\n4,8\n",
    "a gap under the header": f"x,y\n\n{ROWS}",
    "types under the names": f"x,y\n<dbl>,<int>\n{ROWS}",
    "survey questions": f"x,y\nHow many hours did you study in all?,And what was your exam score?\n{ROWS}",
    "dashes for units": f"x,y\n-,-\n{ROWS}",
    "field widths under the names": f"x,y\n5s,14n\n{ROWS}",
    "units of several kinds": f"x,y\nmg/100mL,furlongs\n{ROWS}",
    "a report after the data": f"x,y\n{ROWS}\nSample1\nInstrument  Cary\nScan mode,dual\nBaseline,1,2,3,4\n",
    "keys and values on each line": "x=1, y=2\nx=2, y=4\nx=3, y=7\nx=4, y=8\n",
    "a footnote": f"x,y\n{ROWS}Source: harbour log, 2020, page 4\n",
    "numbered footnotes": f"x,y\n{ROWS}\n1 Provisional figures\n2 Revised in 2020\n",
    "results under the data": f"x,y\n{ROWS}\nslope,2.1\nintercept,0\nR2,0.97\n",
    "a total in a column of numbers": f"x,y\n{ROWS}Total,21\nMean,5.25\nMax,8\n",
    "subtotals in a column of numbers": "x,y\n1,2\n2,4\nSubtotal,6\n3,7\n4,8\nSubtotal,15\n",
    "a second table": f"x,y\n{ROWS}\nFit\na,b\n5,6\n",
    "a small table first": f"gain,offset\n5,6\n\nx,y\n{ROWS}",
    "an end-of-file mark": f"x,y\n{ROWS}\x1a",
    "fenced Markdown": "Here:\n```\n| **x** | **y** |\n|:-:|--:|\n| 1 | 2 |\n| 2 | 4 |\n|3|**7**|\n|4|8|\n```\n",
    "a database's box": "+---+---+\n| x | y |\n+---+---+\n|1|2|\n|2|4|\n|3|7|\n|4|8|\n+---+---+\n4 rows in set\n",
    "psql": " x | y\n---+---\n 1 | 2\n 2 | 4\n 3 | 7\n 4 | 8\n(4 rows)\n",
    "single spaces": "x y\n1 2\n2 4\n3 7\n4 8\n",
    "underlined names": "  x    y\n---  ---\n  1    2\n  2    4\n  3    7\n  4    8\n",
    "numpy's savetxt": "# x y\n1.0e+00 2.0e+00\n2.0e+00 4.0e+00\n3.0e+00 7.0e+00\n4.0e+00 8.0e+00\n",
    "lists with colons": "x: 1 2 3 4\ny: 2 4 7 8",
    "lists on one line": "x = 1,2,3,4; y = 2,4,7,8",
    "R vectors": "x <- c(1, 2, 3, 4)\ny <- c(2, 4,\n  7, 8)\n",
    "Python lists": "x = [1, 2, 3, 4]\ny = [2, 4, 7, 8]\n",
    "lists with no names": "1, 2, 3, 4\n2, 4, 7, 8\n",
    "lists under their names": "x\n1\n2\n3\n4\n\ny\n2\n4\n7\n8\n",
    "lists on the line after their names": "x:\n1, 2, 3, 4\ny:\n2, 4, 7, 8\n",
    "a sideways table": "x\t1\t2\t3\t4\ny\t2\t4\t7\t8\n",
    "a sideways Markdown table": "| x | 1 | 2 | 3 | 4 |\n|---|---|---|---|---|\n| y | 2 | 4 | 7 | 8 |\n",
    "pairs on their own lines": "(x, y)\n(1,2)\n(2,4)\n(3,7)\n(4,8)\n",
    "pairs under plain names": "x, y\n(1, 2)\n(2, 4)\n(3, 7)\n(4, 8)\n",
    "a set of pairs": "points = {(1, 2), (2, 4), (3, 7) and (4, 8)}",
    "nested lists": "[[1, 2], [2, 4], [3, 7], [4, 8]]",
    "pairs with semicolons": "(1; 2,0) (2; 4,0) (3; 7,0) (4; 8,0)",
    "pairs with no brackets": "1,2; 2,4; 3,7; 4,8",
}


@cases(SAME_TABLE)
def test_the_same_table_is_found_however_it_is_laid_out(case):
    assert contents(case) == XY


OTHER_TABLES = {
    "a header that comes again": (
        "x,y\n1,2\nx,y\n2,4\n3,7\n\nx,y\n4,8\n",
        XY | {"Run": ["Run 1", "Run 2", "Run 2", "Run 3"]},
    ),
    "units that come again": (
        "x,y\ns,mm\n1,2\n2,4\nx,y\ns,mm\n3,7\n4,8\n",
        XY | {"Run": ["Run 1", "Run 1", "Run 2", "Run 2"]},
    ),
    "no header": ("1,2\n2,4\n", {"Column 1": [1, 2], "Column 2": [2, 4]}),
    "no header, under a title": ("Run 5\n1,2\n2,4\n3,5\n", {"Column 1": [1, 2, 3], "Column 2": [2, 4, 5]}),
    "no header, with labels": (
        "a,1,2\nb,2,4\nc,3,5\n",
        {"Column 1": list("abc"), "Column 2": [1, 2, 3], "Column 3": [2, 4, 5]},
    ),
    "repeated and empty names": ("a,A,,a\n1,2,3,4\n", {"a": [1], "A": [2], "Column 3": [3], "a (2)": [4]}),
    "names that start with a hash": ("# of cars,#\n1,2\n", {"# of cars": [1], "#": [2]}),
    "names that are units": ("m,s\n1,2\n", {"m": [1], "s": [2]}),
    "a name over two lines": ('"load\n(N)",y\n1,2\n', {"load (N)": [1], "y": [2]}),
    "a header of years": ("Land,2019,2020\nA,5,6\nB,7,9\n", {"Land": ["A", "B"], "2019": [5, 7], "2020": [6, 9]}),
    "a header of years alone": ("2019,2020\n5,6\n7,9\n", {"2019": [5, 7], "2020": [6, 9]}),
    "years under a title": (
        "Updated,2024-01-02\n\nLand,2019,2020\nA,5,6\nB,7,9\n",
        {"Land": ["A", "B"], "2019": [5, 7], "2020": [6, 9]},
    ),
    "a header of dates": (
        "Land,1/22/20,1/23/20\nA,5,6\nB,7,9\n",
        {"Land": ["A", "B"], "1/22/20": [5, 7], "1/23/20": [6, 9]},
    ),
    "a header of depths": ("t,10 cm,20 cm\n1,5,6\n2,7,9\n", {"t": [1, 2], "10 cm": [5, 7], "20 cm": [6, 9]}),
    "one name that is a number": ("x,500\n1,2\n2,4\n", {"x": [1, 2], "500": [2, 4]}),
    "pandas with no names": (",0,1\n0,1.5,2\n1,2.5,4\n", {"Column 1": [0, 1], "0": [1.5, 2.5], "1": [2, 4]}),
    "years above a row with no figures": (
        "Land,2019,2020\nA,,\nB,5,6\nC,7,9\n",
        {"Land": list("ABC"), "2019": [None, 5, 7], "2020": [None, 6, 9]},
    ),
    "settings and no header": (
        "TYPE,UV\nYUNITS,ABS\nFIRSTX,800\nNPOINTS,2\n800,0.1\n799,0.2\n",
        {"Column 1": [800, 799], "Column 2": [0.1, 0.2]},
    ),
    "a range of years and no header": (
        "1948 1949\n1948 1.1 2.2 3.3\n1949 1.2 2.3 3.1\n",
        {"Column 1": [1948, 1949], "Column 2": [1.1, 1.2], "Column 3": [2.2, 2.3], "Column 4": [3.3, 3.1]},
    ),
    "sodium": ("site,Na\nA,1\nB,2\n", {"site": ["A", "B"], "Na": [1, 2]}),
    "a first answer in words": (
        "sex,age\nf,rather not say\nm,31\nf,45\n",
        {"sex": list("fmf"), "age": [None, 31, 45]},
    ),
    "a first pupil with two excuses": (
        "Name,a,b\nAl,absent,ill\nBo,1,2\nCy,2,4\n",
        {"Name": ["Al", "Bo", "Cy"], "a": [None, 1, 2], "b": [None, 2, 4]},
    ),
    "a second class, mostly unmarked": (
        "who,a\nAl,1\nBo,2\n\nCy,\nDi,\nEd,\nFi,\nGus,5\n",
        {"who": ["Al", "Bo", "Cy", "Di", "Ed", "Fi", "Gus"], "a": [1, 2, None, None, None, None, 5]},
    ),
    "two rows sideways that go on below": (
        "x 1 2 3 4 5\ny 2 4 7 8 11\n\nx 6 7\ny 12 15\n",
        {"x": [1, 2, 3, 4, 5, 6, 7], "y": [2, 4, 7, 8, 11, 12, 15]},
    ),
    "three rows sideways": (
        "h,1,2,3,4\na,5,6,8,9\nb,7,8,6,7\n",
        {"h": [1, 2, 3, 4], "a": [5, 6, 8, 9], "b": [7, 8, 6, 7]},
    ),
    "R's print, with what could be thousands": (
        "       a   b\nFiat   4 108\nVolvo  6 160\n",
        {"Column 1": ["Fiat", "Volvo"], "a": [4, 6], "b": [108, 160]},
    ),
    "years as data": ("2019,5\n2020,6\n2021,8\n", {"Column 1": [2019, 2020, 2021], "Column 2": [5, 6, 8]}),
    "group names": (
        ",Men,,Women,\nid,h,w,h,w\n1,2,3,4,5\n",
        {"id": [1], "Men h": [2], "Men w": [3], "Women h": [4], "Women w": [5]},
    ),
    "a stray word in the first row": ("x,y\n1,oops\n2,4\n3,5\n", {"x": [1, 2, 3], "y": [None, 4, 5]}),
    "a row of stray words": ("x,y\n1,2\nfoo,bar\n2,4\n3,5\n", {"x": [1, None, 2, 3], "y": [2, None, 4, 5]}),
    "absent first and last": (
        "who,a,b\nAl,absent,absent\nBo,1,2\nCy,2,4\nDi,3,5\nEd,,\n",
        {"who": ["Al", "Bo", "Cy", "Di", "Ed"], "a": [None, 1, 2, 3, None], "b": [None, 2, 4, 5, None]},
    ),
    "short rows": ("x,y,z\n1,2\n2,4,6\n3\n", {"x": [1, 2, 3], "y": [2, 4, None], "z": [None, 6, None]}),
    "a line break in a cell": (
        'x,note,y\n1,"a,\n5,b",2\n2,c,4\n',
        {"x": [1, 2], "note": ["a,\n5,b", "c"], "y": [2, 4]},
    ),
    "inch marks": ('size,y\n5" pipe,2\n6" pipe,4\n', {"size": ['5" pipe', '6" pipe'], "y": [2, 4]}),
    "ranks are not comments": ("rank,y\n#1,2\n#2,4\n", {"rank": ["#1", "#2"], "y": [2, 4]}),
    "an error is not a comment": ("x,y\n1,2\n#N/A,3\n2,4\n", {"x": [1, None, 2], "y": [2, 3, 4]}),
    "R's write.table": ('"x" "y"\n"1" 5 2\n"2" 6 4\n', {"Column 1": [1, 2], "x": [5, 6], "y": [2, 4]}),
    "R's row names": (
        '"x","y"\n"Fiat 128",5,2\n"Valiant",6,4\n',
        {"Column 1": ["Fiat 128", "Valiant"], "x": [5, 6], "y": [2, 4]},
    ),
    "R's print": (
        "               mpg cyl\nMazda RX4     21.0   6\nDatsun 710    22.8   4\nValiant       18.1   6\n",
        {"Column 1": ["Mazda RX4", "Datsun 710", "Valiant"], "mpg": [21, 22.8, 18.1], "cyl": [6, 4, 6]},
    ),
    "pandas' print": (
        "     x  y\n0  1.5  2\n1  2.5  4\n2  NaN  5\n",
        {"Column 1": [0, 1, 2], "x": [1.5, 2.5, None], "y": [2, 4, 5]},
    ),
    "a gap in aligned columns": (
        "  a     b     c\n1.0  10.5   100\n2.0         200\n     12.5   300\n4.0  13.5\n5.0  14.5   500\n",
        {"a": [1, 2, None, 4, 5], "b": [10.5, None, 12.5, 13.5, 14.5], "c": [100, 200, 300, None, 500]},
    ),
    "a gap beside the widest cell": (
        "a       b       c\n-1000           5\n1       2       3\n4       5       6\n",
        {"a": [-1000, 1, 4], "b": [None, 2, 5], "c": [5, 3, 6]},
    ),
    "a gap made up by a remark": (
        "  a     b     c\n1.0  10.5   100\n2.0         200  checked\n3.0  12.5   300\n",
        {"a": [1, 2, 3], "b": [10.5, None, 12.5], "c": [100, 200, 300]},
    ),
    "a gap that cannot be placed": (
        "a b c\n1 10.5 100\n20 200\n300 2 3\n",
        {"a": [1, None, 300], "b": [10.5, None, 2], "c": [100, None, 3]},
    ),
    "aligned names with spaces": (
        "Hours studied   Exam score\n2               70\n3               85\n",
        {"Hours studied": [2, 3], "Exam score": [70, 85]},
    ),
    "copied from a PDF": (
        "State Area (km2) People\nNew York 141,297 19.5\nOhio 116,098 11.8\nRhode Island 4,001 1.1\nUtah 219,882 3.4\n",
        {
            "State": ["New York", "Ohio", "Rhode Island", "Utah"],
            "Area (km2)": [141297, 116098, 4001, 219882],
            "People": [19.5, 11.8, 1.1, 3.4],
        },
    ),
    "as many words in the header as in some rows": (
        "Land GDP Life span\nUnited States 65.2 78\nChad 0.7 54\nSouth Korea 31.8 83\n",
        {"Land": ["United States", "Chad", "South Korea"], "GDP": [65.2, 0.7, 31.8], "Life span": [78, 54, 83]},
    ),
    "numbered labels between spaces": (
        "Sample Mass Volume\nTrial 1 2.5 10\nTrial 2 3.5 14\n",
        {"Sample": ["Trial 1", "Trial 2"], "Mass": [2.5, 3.5], "Volume": [10, 14]},
    ),
    "decimal commas between spaces": ("x y\n1,5 2,25\n2,5 4,5\n", {"x": [1.5, 2.5], "y": [2.25, 4.5]}),
    "thousands spaced in aligned columns": (
        "x      y\n1  1 200\n2  2 400\n3    900\n",
        {"x": [1, 2, 3], "y": [1200, 2400, 900]},
    ),
    "sentences among commas": (
        "note,y\nsaw 5 of 7 birds; 2 left,1\nsaw 3 of 9 birds; 1 left,2\n",
        {"note": ["saw 5 of 7 birds; 2 left", "saw 3 of 9 birds; 1 left"], "y": [1, 2]},
    ),
}


@cases(OTHER_TABLES)
def test_each_cell_lands_under_its_own_name(case):
    text, expected = case
    assert contents(text) == expected


def test_units_are_kept_and_a_loggers_other_header_rows_are_skipped():
    table = read(
        '"TOA5","Mast","CR1000","1234","Std.32","CPU:a.CR1","5","Hourly"\n"TIMESTAMP","RECORD","Air"\n'
        '"TS","RN","Deg C"\n"","","Avg"\n"2024-01-02 10:00:00",0,5.5\n"2024-01-02 11:00:00",1,"NAN"\n'
    )
    assert [(c.info.name, c.info.unit) for c in table.columns] == [
        ("TIMESTAMP", None),
        ("RECORD", None),
        ("Air", "Deg C"),
    ]
    assert table["Air"].values.to_pylist() == [5.5, None]


def test_what_was_skipped_is_listed_for_the_owner_and_kept_out_of_the_notes():
    table = read(f"Class of Dr Secret\nx,y\n# Secret comment\n{ROWS}5,9,Secret remark\n\nSource: Secret\n")
    assert table.reading.skipped == (
        ("Class of Dr Secret", "above the header"),
        ("# Secret comment", "a comment"),
        ("Source: Secret", "below the data"),
    )
    assert note_codes(table) == ["preamble", "comments", "footnotes", "extra_text"]
    assert not any("Secret" in note.message for note in table.reading.notes)
    assert "Secret remark" in table.reading.notes[-1].private_detail


def test_a_second_table_is_announced_and_can_be_chosen():
    text = f"x,y\n{ROWS}\na,b\n5,6\n7,8\n"
    assert [note.warning for note in read(text).reading.notes] == [True]
    assert contents(text, header_row=7) == {"a": [5, 7], "b": [6, 8]}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x,y\n1,2,5\n2,4,5\n3,7,25\n", 2),
        ("x,y\n1,2\n2,4,5\n3,7\n", 3),
        ("1,2\n2,4,5\n3,7\n", 2),
        ("who,y\nAl,2,5\nBo,4,5\n", 2),
        ("x,y,note\n1,900,ok\n2,1,200,ok\n3,800,ok\n", 3),
        ("x,y,note\n1,900,\n2,1,200,\n3,800,\n", 3),
        ('x,y,note\n1,2,"a\nb"\n' + "1,2,c\n" * 5000 + "2,4,d,5\n", 5004),
    ],
    ids=range(7),
)
def test_numbers_beyond_the_last_name_are_refused_with_their_line_and_likely_cause(text, line):
    refused = refusal(text)
    assert f"Line {line:,}," in refused.message
    assert "comma inside a number" in refused.message


@pytest.mark.parametrize("rows", ['"Al,2,4\nBo,3,5\nCy,4,6\n', '"Al,2,4\n"Bo",3,5\n', '",2,4\n",3,5\n', '"Al,2,4\n'])
def test_an_unclosed_quote_does_not_swallow_rows_in_silence(rows):
    assert "line 3" in refusal(f"who,x,y\nDi,1,2\n{rows}").message


def test_lists_of_different_lengths_are_refused():
    assert "“x” has 4 and “y” has 3" in refusal("x = 1, 2, 3, 4\ny = 2, 4, 7").message


def test_overrides_beat_the_readers_own_choice():
    assert contents("1,2\n3,4\n5,6\n", header_row=1) == {"1": [3, 5], "2": [4, 6]}
    assert contents("2019,2020\n5,6\n7,9\n", header_row=0) == {"Column 1": [2019, 5, 7], "Column 2": [2020, 6, 9]}
    assert contents("1,5\n2,5\n", separator=";") == {"Column 1": [1.5, 2.5]}


@cases(SAME_TABLE)
def test_the_options_that_a_reading_reports_give_that_reading_again(case):
    assert contents(case, **vars(read(case).reading.options)) == XY


@pytest.mark.parametrize("option", [{"separator": "x"}, {"decimal": "!"}, {"date_order": "dym"}, {"header_row": 9}])
def test_a_bad_option_is_named(option):
    assert [refusal(f"x,y\n{ROWS}", **option).field] == list(option)
