"""Sheets handed in by simulated students, for the three guarantees. Run as a module, it counts over many of them."""

import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from analyses.marking.marking import mark
from tests.marking.exercises import exercise
from tests.marking.student import ROUTES, Stuck, Student, random_data

HABITS = [
    *({"digits": digits} for digits in ((3,), (4,), (5,), (3, 4, 5))),
    *({"digits": digits, "keeps_raw_sums": True} for digits in ((3,), (3, 4, 5))),
    *({"digits": (25,), "places": places} for places in (2, 2, 3)),
]
FULL = 99
SIZES = (1, 2, 5, 10, 25, FULL)  # steps handed in
PASSES = ("right", "rounded")


def students(seeds):
    for seed in seeds:
        chance = random.Random(seed)
        data = random_data(chance)
        student = Student(chance.choice(ROUTES), seed=seed, by_n=chance.random() < 0.2, **chance.choice(HABITS))
        with suppress(Stuck):
            yield chance, data, student.work(*data)


def again(student, data, **changes):
    return replace(student, written={}, possible_slips=[], **changes).work(*data)


def unrounded(student, data):
    return again(student, data, digits=(25,), places=None)


def some(chance, answers, size):
    return dict(chance.sample(list(answers.items()), min(size, len(answers))))


def right_work(seeds):
    """Each sheet's seed and marking."""
    for chance, data, student in students(seeds):
        yield student.seed, mark(exercise(*data), some(chance, student.answers(), chance.choice(SIZES)))


def answers_5_percent_off(seeds):
    """Each verdict on one such answer, alone or among entries that are exact and so cannot give it."""
    for chance, data, student in students(seeds):
        exact = unrounded(replace(student, by_n=False), data)
        step = chance.choice([step for step, value in exact.written.items() if not isinstance(value, list)])
        right, digits = exact.cell(step, 0), chance.choice([2, 3, 3, 4])
        text = f"{right * (1 + chance.choice([-1, 1]) * chance.uniform(0.05, 0.08)):.{digits}g}"
        by_n = step.startswith(("covariance", "variance", "sd_"))  # which can be right, and as far off as this
        is_to_two_places = abs(float(text) - right) <= 0.005 and float(text) == round(float(text), 2)
        if right and abs(float(text) / right - 1) >= 0.05 and not by_n and not is_to_two_places:
            answers = some(chance, exact.answers(), chance.choice(SIZES) - 1) | {step: text}
            yield student.seed, mark(exercise(*data), answers).verdicts[step]


def slips(seeds, sizes):
    """For each slip larger than rounding, whether it was found at its step and row, and whether it was named."""
    for chance, data, honest in students(seeds):
        step = chance.choice(list(honest.written))
        _, kind, row = slip = chance.choice([slip for slip in honest.possible_slips if slip[0] == step])
        with suppress(Stuck):
            careless = again(honest, data, slip=slip)
            wrong, right, exact = (each.cell(step, row) for each in (careless, honest, unrounded(honest, data)))
            if abs(wrong - right) > max(0.03 * abs(right), 3 * abs(right - exact)):
                answers = careless.answers()
                marking = mark(exercise(*data), some(chance, answers, chance.choice(sizes) - 1) | {step: answers[step]})
                found = marking.first_error and marking.first_error.seen_at == (step, row)
                named = found and marking.first_error.slip == kind
                yield (
                    honest.seed,
                    "named" if named else "found" if found else str(marking.verdicts[step]),
                )


def report(size):
    worst = (max(marking.verdicts.values(), key=_badness) for _, marking in right_work(range(size)))
    print("Right work, by its worst verdict:", dict(Counter(map(str, worst))))
    print("Answers 5% off:", dict(Counter(str(verdict) for _, verdict in answers_5_percent_off(range(size)))))
    for label, sizes in (("full", [FULL]), ("sparse", SIZES[:-1])):
        print(f"Slips on {label} sheets:", dict(Counter(outcome for _, outcome in slips(range(size), sizes))))


def _badness(verdict):
    return list(type(verdict)).index(verdict)


if __name__ == "__main__":
    report(int(sys.argv[1]))
