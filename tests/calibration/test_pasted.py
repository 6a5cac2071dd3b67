import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.calibration.pasted import Layout, read_unknowns
from analyses.fitting.result import Variable
from analyses.text.notices import Refusal

TWO = [("A", (0.45,), 1), ("B", (0.6,), 1)]
DUPLICATES = [("A", (0.45, 0.47), 1), ("B", (0.6, 0.61), 1)]
DILUTED = [("A", (0.45,), 10), ("B", (0.6,), 1)]


def read(text, layout=None, high=2):
    pasted = read_unknowns(text, Variable("Fluor", "number", high=high), layout)
    return [(one.name, one.signals, one.dilution) for one in pasted.unknowns]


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
        ("| Sample | Abs |\n|---|---|\n| A | 0.45 |\n| B | 0.6 |", TWO),
        ("Well\tSample\tFluor (RFU)\nA1\tA\t0.45\nA2\tB\t0.6", TWO),
        ("Name,Fluor,Mass\nA,0.45,3\nB,0.6,4", TWO),
        ("A, 0.45, 0.47\nB, 0.6, 0.61", DUPLICATES),
        ("A 0.45\nB 0.6\nA 0.47\nB 0.61", DUPLICATES),
        ("Sample Rep 1 Rep 2\nA 0.45 0.47\nB 0.6 0.61", DUPLICATES),
        ("Sample,Replicate,Signal\nA,1,0.45\nA,2,0.47\nB,1,0.6\nB,2,0.61", DUPLICATES),
        ("Name,1,2\nA,0.45,0.47\nB,0.6,0.61", DUPLICATES),
        ("A,0.45\nB,0.6,n/a,0.61", [("A", (0.45,), 1), ("B", (0.6, 0.61), 1)]),
        ("Probe;Verdünnung;Extinktion\nA;10;0,45\nB;;0,6", DILUTED),
        ("A 0.45 10\nB 0.6 1", DILUTED),
        ("A 0.45 1:10\nB 0.6", DILUTED),
        ("A, 0.45, 0.47, 3x\nB, 0.6, 0.61", [("A", (0.45, 0.47), 3), ("B", (0.6, 0.61), 1)]),
        ("name,signal,dilution\nA,0.9,2\nA,0.45,4", [("A", (0.9,), 2), ("A", (0.45,), 4)]),
        ("ID\tsignal\n007\t0.45\n1.10\t0.6", [("007", (0.45,), 1), ("1.10", (0.6,), 1)]),
        ("Sample 1 0.45\nUpper river 0.6", [("Sample 1", (0.45,), 1), ("Upper river", (0.6,), 1)]),
        ("Sample 1,45\nSample 2,60", [("Sample 1", (45,), 1), ("Sample 2", (60,), 1)]),
        ('"Smith, J",0.45\nTotal,0.6', [("Smith, J", (0.45,), 1), ("Total", (0.6,), 1)]),
    ],
)
def test_unknowns_as_people_paste_them(text, expected):
    assert read(text) == expected


def test_the_standards_settle_whether_a_comma_marks_thousands():
    assert read("A\t1,250", high=2) == [("A", (1.25,), 1)]
    assert read("A\t1,250", high=9000) == [("A", (1250,), 1)]
    assert "“1,250” is read as 1250" in read_unknowns("A\t1,250", Variable("y", "number", high=9000)).reading


@pytest.mark.parametrize(
    ("text", "factor"), [("A\t0.45\t1:1,000", 1000), ("A\t0,45\t1,000x", 1), ("A\t0,45\t2.5x", 2.5)]
)
def test_a_dilution_follows_the_decimal_mark_of_the_signals(text, factor):
    assert read(text) == [("A", (0.45,), factor)]


@pytest.mark.parametrize("text", ["A 90 100", "15 90 44", "A 15 3", "1 20\n2 50", "Site 1 15.2\nSite 2 90.1"])
def test_numbers_that_could_mean_two_things_are_asked_about(text):
    with pytest.raises(Refusal) as raised:
        read(text, high=105)
    assert raised.value.field == "layout"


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
        ("name,area,height\nA,0.45,0.2", "Give it the heading “Fluor”"),
        ("1\n" * 2001, "up to 2,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_refused_with_its_place(text, words):
    with pytest.raises(Refusal, match=words):
        read(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*'\n\n\t,;| "x-\0', "A", "0", "1,250", "0.5", "10", "1:", "name", "dil", "NA", "5 g"]))
)
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(Refusal):
        assert all(signals and dilution > 0 for _, signals, dilution in read("".join(pieces)))
