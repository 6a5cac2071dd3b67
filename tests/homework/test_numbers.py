from itertools import permutations

import numpy as np
import pytest
from scipy.stats import linregress

from analyses.by_hand.notation import Notation, Route
from analyses.homework.handing_in import outcome_of
from analyses.homework.numbers import Draw
from analyses.homework.task import Task
from tests.homework.classes import right_answers

TEACHERS = {
    "marks out of 100": ("2 3 5 7 8", "70 85 95 80 90"),
    "falling": ("1 2 4 5 7 9", "21.5 19.2 15.8 14.9 10.1 7.3"),
    "years": ("2015 2016 2017 2018 2019 2020", "1210 1530 1470 1920 2140 2650"),
    "replicates": ("0 0 5 5 10 10", "0.001 0.002 0.251 0.249 0.502 0.499"),
    "below zero": ("-1.5 0.5 2.0 3.5 4.0", "-12 -30 -26 -51 -47"),
}


def class_of(size, x, y, questions=("slope", "intercept")):
    task = Task(x.split(), y.split(), "x", "y", 6, list(questions), 0.95, Route.SUMS, Notation.B)
    generator, students = np.random.default_rng(1), []
    for _ in range(size):
        students.append(Draw(task, generator).furthest_from([student.signature for student in students]))
    return task, students


def places(texts):
    return {len(text.partition(".")[2]) for text in texts}


def r_of(x, y):
    return linregress([*map(float, x)], [*map(float, y)]).rvalue


@pytest.mark.parametrize("name", TEACHERS)
def test_numbers_have_the_teachers_size_digits_direction_and_rough_scatter(name):
    task, students = class_of(40, *TEACHERS[name])
    assert len({(*student.x, *student.y) for student in students}) == 40
    for student in students:
        for own, teachers in ((student.x, task.x), (student.y, task.y)):
            assert (len(own), places(own)) == (len(teachers), places(teachers))
            assert max(len(text.lstrip("-")) for text in own) <= max(len(text.lstrip("-")) for text in teachers)
            assert {text[0] == "-" for text in own} <= {text[0] == "-" for text in teachers}
        assert len(set(student.x)) == len(set(task.x))
        assert r_of(student.x, student.y) == pytest.approx(r_of(task.x, task.y), abs=0.22)


@pytest.mark.parametrize("name", TEACHERS)
def test_in_a_small_class_no_classmates_slope_passes_and_nor_does_the_teachers(name):
    task, students = class_of(6, *TEACHERS[name])
    pairs = [*permutations(students, 2), *((task, student) for student in students)]
    for source, copier in pairs:
        copied = {"slope": right_answers(vars(source))["slope"]}
        assert outcome_of(task, task.exercise(copier.x, copier.y), copied).score == 0


def test_in_a_class_of_300_hardly_any_two_lines_are_within_two_percent():
    lines = np.array(
        [
            linregress([*map(float, each.x)], [*map(float, each.y)])[:2]
            for each in class_of(300, *TEACHERS["marks out of 100"])[1]
        ]
    )
    alike = (np.abs(lines[:, None] / lines - 1) < 0.02).all(axis=2)
    assert (alike.sum() - 300) / (300 * 299) < 0.003


def test_nobody_is_asked_to_predict_at_their_own_mean():
    _, students = class_of(40, *TEACHERS["marks out of 100"], questions=["prediction"])
    assert 5 * 6 not in [sum(map(int, student.x)) for student in students]


def test_a_perfect_line_is_given_some_scatter_so_that_t_exists():
    assert all(0.8 < r_of(student.x, student.y) < 1 - 1e-9 for student in class_of(20, "1 2 3 4", "3 5 7 9")[1])
