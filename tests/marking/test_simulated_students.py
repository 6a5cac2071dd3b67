"""Seeded properties over random small data sets, each worked by a student who shares no code with the checker."""

import random
from contextlib import suppress

from analyses.marking.marking import mark
from tests.marking.exercises import exercise
from tests.marking.student import ROUTES, Stuck, Student, random_data

DIGITS = [(3,), (3,), (4,), (5,), (3, 4, 5)]


def students(seeds, habits=DIGITS):
    for seed in seeds:
        chance = random.Random(seed)
        data = random_data(chance)
        with suppress(Stuck):
            student = Student(chance.choice(ROUTES), chance.choice(habits), seed, by_n=chance.random() < 0.2)
            yield chance, data, student.work(*data)


def blamed(workings, handed_in):
    found = []
    for chance, data, student in workings:
        marking = mark(exercise(*data), handed_in(chance, student.answers()))
        if marking.first_error or {"wrong", "follows"} & set(marking.verdicts.values()):
            found.append((student.seed, marking.first_error))
    return found


def test_correct_work_rounded_at_each_step_is_never_marked_wrong():
    assert blamed(students(range(150)), lambda _, answers: answers) == []


def test_nor_is_it_when_only_some_steps_are_handed_in_and_all_were_rounded_alike():
    def some(chance, answers):
        return dict(chance.sample(list(answers.items()), chance.choice([2, 10, 25])))

    assert blamed(students(range(1000, 1100), [(3,), (3,), (4,), (5,)]), some) == []


def test_one_slip_larger_than_rounding_is_found_at_its_step_99_times_in_100():
    found, named = [], []
    for chance, data, honest in students(range(2000, 2330)):
        step = chance.choice(list(honest.written))
        _, kind, row = slip = chance.choice([slip for slip in honest.possible_slips if slip[0] == step])
        with suppress(Stuck):
            careless = Student(honest.route, honest.digits, honest.seed, honest.by_n, slip).work(*data)
            unrounded = Student(honest.route, (25,), honest.seed, honest.by_n).work(*data)
            wrong, right, exact = (student.cell(step, row) for student in (careless, honest, unrounded))
            if abs(wrong - right) > max(0.03 * abs(right), 3 * abs(right - exact)):
                mistake = mark(exercise(*data), careless.answers()).first_error
                found.append(bool(mistake) and (mistake.step, mistake.position or 0) == (step, row))
                named.append(found[-1] and mistake.slip == kind)
    assert len(found) > 250
    assert sum(found) >= 0.99 * len(found)
    assert sum(named) >= 0.95 * len(named)
