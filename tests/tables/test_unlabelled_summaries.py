"""Summaries that only their figures give away, and ordinary rows that come near them by chance."""

import contextlib
import random

import pytest

from analyses.text.notices import Refusal
from tests.tables.helpers import cases, contents, read, refusal

TOWNS = "Kiel,12,3.1\nUlm,17,4.6\nHof,9,5.2\nJena,23,1.9\nTrier,21,4.9\n"

SUMMARIES = {  # the rows, and the first figures of those that are data
    "a median": (
        "Ana,52.3,17.1\nRui,47.9,22.6\nEva,61.4,15.2\nIvo,39.8,19.7\nGil,58.1,28.9\nMediaani,52.3,19.7\n",
        [52.3, 47.9, 61.4, 39.8, 58.1],
    ),
    "a total sorted among its parts": (
        "Austria,9.1,471\nBelgium,11.7,583\nEurope,37.2,1746\nFinland,5.6,283\nGreece,10.4,219\nMalta,0.4,190\n",
        [9.1, 11.7, 5.6, 10.4, 0.4],
    ),
    "totals over their groups": (
        "Nord,61,15.5\nKiel,11,3.2\nHusum,50,12.3\nSüd,120,28.4\nUlm,35,8.1\nPassau,41,9.9\nHof,44,10.4\n",
        [11, 50, 35, 41, 44],
    ),
    "whole means and deviations": (
        "Ada,62,71\nBo,48,90\nCia,77,55\nDan,53,68\nSnitt,60,71\nAvvik,13,14\n"
        "Eli,81,47\nFia,66,59\nGus,94,73\nHed,59,41\nSnitt,75,55\nAvvik,16,14\n",
        [62, 48, 77, 53, 81, 66, 94, 59],
    ),
}
CHANCES = {
    "a sum of three on the line": "Ann,1,3,3\nBo,2,5,6\nCy,5,15,15\nDi,8,23,24\nEd,9,27,27\nFlo,10,30,30\n",
    "a sum of two on the line": "Ann,1,2,3\nBo,7,15,13\nCy,8,17,16\nDi,11,22,22\n",
    "a mean on the line": "Ann,2,60,6\nBo,4,70,8\nCy,6,80,10\nDi,8,90,12\nEd,5,75,9\n",
    "a median and a count": "Ann,2,3,3\nBo,6,6,5\nCy,6,6,7\nDi,4,4,5\nEd,5,5,5\nFlo,4,4,4\nGil,3,4,3\nHal,5,5,5\n",
}


@cases(SUMMARIES)
def test_a_summary_goes_whatever_its_label(case):
    rows, data = case
    assert contents(f"name,a,b\n{rows}")["a"] == data


@cases(CHANCES)
def test_columns_that_follow_each_other_are_one_piece_of_evidence(case):
    assert read(f"name,a,b,c\n{case}").row_count == case.count("\n")


def test_classroom_tables_lose_no_row():
    chance, asked = random.Random(3), 0
    for _ in range(150):
        slope, xs = chance.randint(1, 3), chance.sample(range(1, 12), chance.randint(4, 8))
        figures = ([x, *(slope * x + chance.randint(-1, 1) for _ in "bc")] for x in xs)
        rows = "".join(f"{''.join(chance.choices('bdgklmpt', k=5))},{a},{b},{c}\n" for a, b, c in figures)
        try:
            assert read(f"name,a,b,c\n{rows}").row_count == len(xs)
        except Refusal:
            asked += 1
    assert asked < 150 / 20


RATINGS = "{},2,3\n{},4,1\n{},3,3\n{},5,5\n{},1,2\n{},1,4\n{},5,4\n"  # means 3 and 3.1; SDs 1.7 and 1.3


NAMES = "Kaisa|Eero|Mikko|Jussi|Aino|Lauri|Ilta"
UNLIKE = {  # the rows' labels, and the last row's
    "ends a series": ("S1|S2|S3|S4|S5|S6|S7", "Keskiarvo"),
    "is out of order": ("Aino|Eero|Ilta|Jussi|Kaisa|Lauri|Mikko", "Keskiarvo"),
    "is one word among full names": (NAMES.replace("|", " Aho|") + " Aho", "Keskiarvo"),
    "is none of the categories": ("red|blue|red|green|blue|red|green", "snitt"),
    "is far longer": (NAMES, "Gennemsnit"),
    "is a sign": (NAMES, "Ø"),
    "is in capitals": (NAMES, "SNITT"),
    "ends in a colon": (NAMES, "Snitt:"),
    "is blank": (NAMES, ""),
}


@cases(UNLIKE)
@pytest.mark.parametrize("figures", ["3,3", "2,1"])
def test_one_digit_figures_under_a_label_unlike_the_rest_are_asked_about(case, figures):
    labels, last = case
    text = f"name,a,b\n{RATINGS.format(*labels.split('|'))}{last},{figures}\n"
    assert refusal(text).code == "summary_row"


def test_one_digit_figures_that_end_a_sorted_column_are_asked_about():
    assert refusal("name,a,b\nKaisa,1,2\nEero,2,1\nMikko,3,3\nJussi,3,4\nAino,4,3\nLauri,5,5\nSnitt,3,3\n").options


@pytest.mark.parametrize("figures", ["3,3", "2,1"])
def test_one_digit_figures_under_one_more_name_are_pointed_out(figures):
    (note,) = read(f"name,a,b\n{RATINGS.format(*NAMES.split('|'))}Snitt,{figures}\n").reading.notes
    assert (note.warning, note.options[0].fields) == (True, (("exclude", "8"),))


@pytest.mark.parametrize("figures", ["3,3", "2,1"])
def test_one_digit_figures_under_the_next_label_of_a_series_are_data(figures):
    table = read(f"name,a,b\n{RATINGS.format(*(f'S{n}' for n in range(3, 10)))}S10,{figures}\n")
    assert (table.row_count, table.reading.notes) == (8, ())


def test_a_label_written_once_for_its_group_costs_no_row():
    chance, asked = random.Random(5), 0
    for _ in range(150):
        labels = [f"{town}||" for town in ("Kiel", "Ulm", "Hof", "Jena")]
        rows = "".join(f"{at},{chance.randint(0, 5)},{chance.randint(1, 5)}\n" for at in "|".join(labels).split("|"))
        try:
            assert read(f"town,a,b\n{rows}").row_count == 12
        except Refusal:
            asked += 1
    assert asked < 150 / 15


def test_a_blank_label_before_0_and_1_is_no_header():
    assert contents("town,a,b\nKiel,6,4\n,0,1\n,7,1\nJena,3,8\n,8,6\n")["a"] == [6, 0, 7, 3, 8]


def test_an_outlier_does_not_make_a_median_unlikely():
    assert read("a,b,c\n0.00,0.01,0.00\n0.00,0.00,-2966.89\n0.00,0.01,0.00\n0.00,3027.16,0.01\n").row_count == 4


def test_a_run_of_weak_matches_costs_no_row():
    figures = ["5,6", "1,1", "6,5", "1,1", "6,5", "1,1", "5,4", "4,3", "6,6", "6,5", "5,4", "2,2"]
    names = ["Kara", "Papu", "Depi", "Lobi", "Pobi", "Pebo", "Dapu", "Geba", "Patu", "Gemi", "Gado", "Lebo"]
    text = "name,a,b\n" + "".join(f"{name},{pair}\n" for name, pair in zip(names, figures, strict=True))
    with contextlib.suppress(Refusal):
        assert read(text).row_count == 12


def test_a_category_that_recurs_is_not_the_label_of_means():
    chance = random.Random(4)
    names = ("".join(chance.choices("bdgklmpt", k=7)) for _ in range(1300))
    rows = "".join(f"{name},{chance.choice(['male', 'female'])},{chance.randint(18, 50)}\n" for name in names)
    assert read(f"name,sex,age\n{rows}").row_count == 1300


def test_row_numbers_that_run_on_do_not_hide_a_mean():
    text = "Nr,Namn,Tim,Poäng\n1,Ada,4,52\n2,Bo,7,71\n3,Cia,3,48\n4,Dan,9,90\n5,Medel,5.75,65.25\n"
    assert contents(text)["Tim"] == [4, 7, 3, 9]


@pytest.mark.parametrize("label", ["Total", "Average"])
def test_a_lone_label_in_mid_table_is_asked_about(label):
    assert refusal(f"town,a,b\n{TOWNS}{label},20,2.5\nGera,11,4.4\nBonn,19,2.8\n").code == "summary_row"


def test_a_note_that_wanders_over_cells_is_no_row():
    assert read(f"town,a,b\n{TOWNS}Some,,\n,like to write at length,\n,,down here\n").row_count == 5
