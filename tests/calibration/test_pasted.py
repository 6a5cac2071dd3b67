import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.calibration.pasted import read_unknowns
from analyses.calibration.roles import Layout, laid_out, roles_of
from analyses.calibration.sheet import Signal, sheet_for, sheet_of
from analyses.fitting.result import Variable
from analyses.model.expressions.tree import call
from analyses.text.notices import Refusal

TWO = [("A", (0.45,), 1), ("B", (0.6,), 1)]
DUPLICATES = [("A", (0.45, 0.47), 1), ("B", (0.6, 0.61), 1)]
DILUTED = [("A", (0.45,), 10), ("B", (0.6,), 1)]


RIVER = "River, 45210, 45890\nOutfall, 310500, 308900, 10"
RATIO = Signal(Variable("Area/IS", "number", high=2), call("/", "Area", "IS"))


def pasted(text, layout=None, high=2, roles="", signal=None):
    signal = signal or Signal(Variable("Fluor", "number", high=high))
    sheet, given = sheet_of(text, signal), roles.split(",")
    if layout:
        sheet, given = laid_out(sheet, signal, Layout(layout))
    return read_unknowns(sheet, signal, roles_of(sheet, signal, given))


def read(*arguments, **options):
    return [(one.name, one.signals, one.dilution) for one in pasted(*arguments, **options).unknowns]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.45", [("Unknown 1", (0.45,), 1)]),
        ("0,45\r\n\r\n−0,02\r\n", [("Unknown 1", (0.45,), 1), ("Unknown 2", (-0.02,), 1)]),
        ("0.45,0.47", [("Unknown 1", (0.45, 0.47), 1)]),
        ("A\t0.45\t\nB\t0.6\t\n\t\t", TWO),
        ("A,0.45\nB,0.6", TWO),
        ("A;0,45\nB;0,6", TWO),
        ("A 0,45\nB 0,6", TWO),
        ("A: 0.45\nB: 6e-1", TWO),
        ("Well\tSample\tFluor (RFU)\nA1\tA\t0.45\nA2\tB\t0.6", TWO),
        ("Name,Fluor,Mass\nA,0.45,3\nB,0.6,4", TWO),
        ("A, 0.45, 0.47\nB, 0.6, 0.61", DUPLICATES),
        ("A 0.45\nB 0.6\nA 0.47\nB 0.61", DUPLICATES),
        ("Sample Rep 1 Rep 2\nA 0.45 0.47\nB 0.6 0.61", DUPLICATES),
        ("Sample,Replicate,Signal\nA,1,0.45\nA,2,0.47\nB,1,0.6\nB,2,0.61", DUPLICATES),
        ("Name,1,2\nA,0.45,0.47\nB,0.6,0.61", DUPLICATES),
        ("A,0.45\nB,0.6,n/a,0.61", [("A", (0.45,), 1), ("B", (0.6, 0.61), 1)]),
        ("A 0.45 10\nB 0.6 1", DILUTED),
        ("A 0.45 1:10\nB 0.6", DILUTED),
        ("A, 0.45, 0.47, 3x\nB, 0.6, 0.61", [("A", (0.45, 0.47), 3), ("B", (0.6, 0.61), 1)]),
        ("name,signal,dilution\nA,0.9,2\nA,0.45,4", [("A", (0.9,), 2), ("A", (0.45,), 4)]),
        ("Name,Fluor,Response factor,Dilution\nA,0.45,1.2,10\nB,0.6,0.9,1", DILUTED),
        ("A, 0.45, 10x\nB, 0.6, 1", DILUTED),
        ("A, 0.45\t\t\nB, 0.6\t\t", TWO),
        ("A,0.45\n102,0.6", [("A", (0.45,), 1), ("102", (0.6,), 1)]),
        ("A,0.45\n0.6", [("A", (0.45,), 1), ("Unknown 2", (0.6,), 1)]),
        ("Blank,0.001,0.004", [("Blank", (0.001, 0.004), 1)]),
        ("ID\tsignal\n007\t0.45\n1.10\t0.6", [("007", (0.45,), 1), ("1.10", (0.6,), 1)]),
        ("Sample 1 0.45\nUpper river 0.6", [("Sample 1", (0.45,), 1), ("Upper river", (0.6,), 1)]),
        ("Sample 1,45\nSample 2,60", [("Sample 1", (45,), 1), ("Sample 2", (60,), 1)]),
        ('"Smith, J",0.45\nTotal,0.6', [("Smith, J", (0.45,), 1), ("Total", (0.6,), 1)]),
    ],
)
def test_unknowns_as_people_paste_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Sample | Abs |\n|---|---|\n| A | 0.45 |\n| B | 0.6 |", TWO),
        ("Probe;Verdünnung;Extinktion\nA;10;0,45\nB;;0,6", DILUTED),
        ("Name,Response factor,Dilution factor,Absorbance\nA,1.2,10,0.45\nB,0.9,1,0.6", DILUTED),
        ("Name,Abs,Date,Temp\nA,0.45,1/5/2024,25\nB,0.6,1/5/2024,25", TWO),
        ("Name,Read 1,Read 2\nA,0.45,0.47\nB,0.6,0.61", DUPLICATES),
        ("Name,OD,D.F.\nA,0.45,10\nB,0.6,1", DILUTED),
        ("Name,Abs (595 nm),Volume (mL)\nA,0.45,10\nB,0.6,10", TWO),
        ("Name,OD595 1,OD595 2\nA,0.45,0.47\nB,0.6,0.61", DUPLICATES),
    ],
)
@pytest.mark.parametrize("y", ["Absorbance", "A595", "Absorbance (595)", "y"])
def test_a_signal_may_go_by_another_of_its_names(text, expected, y):
    assert read(text, signal=Signal(Variable(y, "number", high=2))) == expected


@pytest.mark.parametrize(
    ("y", "unit"), [("I (µA)", "µA"), ("I", "uA"), ("I_uA", None), ("Current uA", None), ("uA", None)]
)
def test_units_in_the_cells_are_converted_to_the_standards(y, unit):
    signal = Signal(Variable(y, "number", unit=unit, high=50))
    assert [one[1] for one in read("A\t450 nA\nB\t800 nA\nC\t20 µA", signal=signal)] == [(0.45,), (0.8,), (20,)]
    assert "converted" in pasted("A\t450 nA", signal=signal).reading
    assert read("Name\tI (nA)\nA\t450", signal=signal, roles="name,signal") == [("A", (0.45,), 1)]
    with pytest.raises(Refusal, match="The standards' signal is"):
        read("Name\tI (nA)\nA\t450", signal=signal)


def test_a_unit_that_cannot_be_converted_to_the_standards_is_refused():
    with pytest.raises(Refusal, match="mV cannot be converted"):
        read("A\t450 mV", signal=Signal(Variable("I (µA)", "number", unit="µA", high=50)))


@pytest.mark.parametrize(
    ("y", "cell", "expected"),
    [
        *(("Cond_uS_cm", "1413 µS/cm", 1413), ("Cond (µS/cm)", "1.413 mS/cm", 1413)),
        *(("Abs_595_nm", "0.25 AU", 0.25), ("Abs (mAU)", "0.25 AU", 250), ("Abs (AU)", "250 mAU", 0.25)),
    ],
)
def test_a_cells_unit_is_set_beside_the_one_that_the_name_means(y, cell, expected):
    assert read(f"A\t{cell}", signal=Signal(Variable(y, "number", high=5200))) == [("A", (expected,), 1)]


def test_the_parts_of_a_signal_may_share_a_unit():
    assert read("Name\tArea\tIS\nA\t450 mV\t900 mV", signal=RATIO) == [("A", (0.5,), 1)]


def test_saved_unknowns_are_read_back_without_a_question():
    unknowns = pasted("A\t12.345\nB\t9.00", high=5200).unknowns
    assert pasted(sheet_for(unknowns).text, high=5200).unknowns == unknowns


@pytest.mark.parametrize(("text", "signal"), [("A\t450 nA\nB\t20 µA", None), ("Name\tArea\tIS\nA\t450 mV\t2 V", RATIO)])
def test_units_are_not_converted_to_one_that_the_standards_may_not_have(text, signal):
    with pytest.raises(Refusal, match="standards"):
        read(text, signal=signal)


def test_a_point_that_the_standards_show_may_mark_thousands_is_not_read_as_decimal():
    with pytest.raises(Refusal, match=r"“45\.210” could be 45\.21 .* or 45210"):
        read("A\t45.210\nB\t950", high=300_000)
    assert read("A\t45.210", high=100) == read("A\t45.21", high=300_000) == [("A", (45.21,), 1)]


def test_the_standards_settle_whether_a_comma_marks_thousands():
    assert read("A\t1,250", high=2) == [("A", (1.25,), 1)]
    assert read("A\t1,250", high=9000) == [("A", (1250,), 1)]
    assert "“1,250” is read as 1250" in pasted("A\t1,250", high=9000).reading


@pytest.mark.parametrize(
    ("text", "factor"), [("A\t0.45\t1:1,000", 1000), ("A\t0,45\t1,000x", 1), ("A\t0,45\t2.5x", 2.5)]
)
def test_a_dilution_follows_the_decimal_mark_of_the_signals(text, factor):
    assert read(text) == [("A", (0.45,), factor)]


@pytest.mark.parametrize(
    "text",
    [
        *("A 90 100", "15 90 44", "A 15 3", "1 20\n2 50", "Site 1 15.2\nSite 2 90.1", RIVER),
        "A, 90, 91\nB, 80, 81\nC, 70, 10",
        "A, 9.1, 9.2\nB, 9.5, 9.6, 10",
        "A, 3.1, 3.2, 1\nB, 90, 91, 3",
        "101, 98.2, 99.1\n102, 88.5, 87.9",
        "101, 98, 99\n102, 88, 87",
        "1, 45, 46\n2, 80, 81\n3, 20, 21",
        "A, 45, 10x\nB, 60, 5",
        "name,area,height\nA,0.45,0.2",
        "name,Fluor,Response factor\nA,0.45,1.2",
        "name,Fluor,Dilution 1,Dilution 2\nA,0.45,10,2",
        "name,Fluor,Diluent volume\nA,0.45,10",
        "name,Fluor,FD\nA,0.45,10\nB,0.6,1",
        "name\tFluor\nA\t0.45\t10",
    ],
)
def test_numbers_that_could_mean_two_things_are_asked_about_and_each_option_settles_it(text):
    with pytest.raises(Refusal) as raised:
        read(text, high=1e6)
    assert raised.value.code == "ambiguous_unknowns"
    readings = [read(text, high=1e6, **dict(option.fields)) for option in raised.value.options]
    assert len({tuple(each) for each in readings}) > 1


def signals_under(headings, y, unit=None, **answer):
    signal = Signal(Variable(y, "number", unit=unit, high=2))
    return read(f"Name,{headings}\nA,0.45,1.3", signal=signal, **answer)[0][1]


@pytest.mark.parametrize(
    ("headings", "y", "unit", "expected"),
    [
        ("Area [mAU*s],Area [%]", "Area [mAU*s]", None, (0.45,)),
        ("Abs (260nm),Abs (280nm)", "Abs (280 nm)", None, (1.3,)),
        ("E (V),E (mV)", "E", "mV", (1.3,)),
        ("E / V,E / mV", "E / mV", "mV", (1.3,)),
        ("Abs (1),Abs (2)", "Abs", None, (0.45, 1.3)),
        ("Abs (rep 1),Abs (rep 2)", "Abs (595 nm)", None, (0.45, 1.3)),
        ("Abs 1 (AU),Abs 2 (AU)", "Abs", "AU", (0.45, 1.3)),
        ("Abs (AU) 1,Abs (AU) 2", "Abs (AU)", "AU", (0.45, 1.3)),
        ("Abs (1st),Abs (2nd)", "Abs", None, (0.45, 1.3)),
        ("Abs (AU rep 1),Abs (AU rep 2)", "Abs", "AU", (0.45, 1.3)),
        ("I (uA),I (mA)", "I (µA)", "µA", (0.45,)),
        ("P (MW),P (mW)", "P (mW)", "mW", (1.3,)),
        ("Abs,Abs.1", "Abs", None, (0.45, 1.3)),
        ("Abs a,Abs b", "Abs", None, (0.45, 1.3)),
    ],
)
def test_only_columns_of_one_quantity_are_averaged(headings, y, unit, expected):
    assert signals_under(headings, y, unit) == expected


@pytest.mark.parametrize(
    ("headings", "y"),
    [
        ("Area,Area (%)", "Area"),
        ("Area [mAU*s],Area [%]", "Area"),
        ("Abs (mean),Abs (SD)", "Abs"),
        ("Abs (raw),Abs (blank corrected)", "Signal"),
        ("T,t", "T"),
        ("Chl a,Chl b", "Chl a"),
        ("Cu63,Cu65", "Counts"),
        ("Area (PCB 28),Area (PCB 52)", "Area"),
        ("Area (Peak 1),Area (Peak 2)", "Area"),
        ("Area (63),Area (65)", "Area"),
        ("Ch1,Ch2", "Signal"),
    ],
)
def test_columns_that_only_look_like_replicates_are_asked_about(headings, y):
    with pytest.raises(Refusal, match=f"The standards' signal is “{y}”") as raised:
        signals_under(headings, y)
    readings = [signals_under(headings, y, **dict(option.fields)) for option in raised.value.options]
    assert (readings[0], readings[-1]) == ((0.45,), (0.45, 1.3))


@pytest.mark.parametrize(
    ("heading", "y"),
    [
        *(("Abs (280 nm)", "Abs (260 nm)"), ("A280", "A260"), ("Abs 450", "Abs 595"), ("Chl b", "Chl a")),
        *(("E / V", "E (mV)"), ("E/V", "E (mV)"), ("Signal_V", "Signal_mV")),
        *(
            ("Peak Height", "Peak Area"),
            ("Area%", "Peak Area"),
            ("IS Area", "Area"),
            ("Abs", "Fluor"),
            ("Area", "A595"),
            ("Area", "Area ratio"),
        ),
    ],
)
def test_a_signal_headed_otherwise_than_the_standards_is_asked_about(heading, y):
    with pytest.raises(Refusal, match="The standards' signal is"):
        read(f"Name,{heading}\nA,0.45", signal=Signal(Variable(y, "number", high=2)))


@pytest.mark.parametrize(
    ("heading", "y"), [("RFU", "Fluorescence"), ("Peak area", "Caffeine area"), ("T (%)", "%T"), ("T", "T (%)")]
)
def test_a_heading_that_says_less_than_the_standards_is_their_signal(heading, y):
    assert read(f"Name,{heading}\nA,0.45", signal=Signal(Variable(y, "number", high=2))) == [("A", (0.45,), 1)]


def test_a_factor_on_only_some_lines_is_not_averaged_in():
    expected = [("River", (45210, 45890), 1), ("Outfall", (310500, 308900), 10)]
    assert read(RIVER, "dilution") == read(RIVER, roles="name,signal,signal,dilution") == expected


def test_one_role_from_the_user_can_settle_the_rest():
    assert read("101, 98.2, 99.1", roles="name") == [("101", (98.2, 99.1), 1)]


def test_a_ratio_is_worked_out_from_its_columns_or_given_itself():
    assert read("Sample,IS,Area\nA,200,90\nB,100,60", signal=RATIO) == TWO
    assert read("Sample,Area/IS\nA,0.45\nB,0.6", signal=RATIO) == read("A,0.45\nB,0.6", signal=RATIO) == TWO
    for text, words in [
        ("A,90,91", "not clear"),
        ("Name,Area\nA,90", "each of"),
        ("Name,Area,IS\nA,90,0", "worked out"),
    ]:
        with pytest.raises(Refusal, match=words):
            read(text, signal=RATIO)


def test_the_users_answer_settles_them():
    assert read("A 90 100", Layout.REPLICATES) == [("A", (90, 100), 1)]
    assert read("A 90 100", Layout.DILUTION) == [("A", (90,), 100)]
    assert read("90 100", Layout.SEPARATE) == [("Unknown 1", (90,), 1), ("Unknown 2", (100,), 1)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "at least one"),
        ("A,0.45\n\nB,O.6", "Line 3: “O.6” is not a number"),
        ("A,<0.01\nB,0.6", "Line 1: “<0.01” is not a number"),
        ("A 0.45\nB <0.01 0.02", "Line 2: “<0.01”"),
        ("A,0.45\nB,", "Line 2: “B” has no signal"),
        ("A,1e999", "Line 1: “1e999”"),
        ("name,signal,dilution\nA,0.45,0", "Line 2: “0” is not a dilution factor"),
        ("A\t45\t10x\nB\t60\t1:1,000", "Line 2: the dilution “1:1,000” can be read in two ways"),
        ("A;0,45;1:1.000", "Line 1: the dilution “1:1.000” can be read in two ways"),
        ("name,signal\nA,0,45", "Line 2: there are more cells than headings"),
        ("A\t0.85\nB\t79%", "“79%”.* Write them all in the same way"),
        ("A\t900\nB\t1.1M", "“1.1M”.* Write them all in the same way"),
        ("A\t5 g\nB\t3 mL", "“5 g” and “3 mL” are in units that cannot be converted"),
        ("1\n" * 2001, "up to 2,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_refused_with_its_place(text, words):
    with pytest.raises(Refusal, match=words):
        read(text)


def test_a_unit_on_the_signals_does_not_clash_with_the_dilutions_beside_them():
    assert read("A\t0.5 mV\t10\nB\t0.6 mV\t20") == [("A", (0.5,), 10), ("B", (0.6,), 20)]


def test_a_signal_is_a_number_though_it_looks_like_a_grade_or_a_time():
    assert read("0-") == [("Unknown 1", (0,), 1)]
    assert read("A\t0830\nB\t1215", high=2000) == [("A", (830,), 1), ("B", (1215,), 1)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*'\n\n\t,;| "x-\0', "A", "0", "1,250", "0.5", "10", "1:", "name", "dil", "NA", "5 g"]))
)
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(Refusal):
        assert all(signals and dilution > 0 for _, signals, dilution in read("".join(pieces)))
