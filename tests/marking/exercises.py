"""Exercises made straight from numbers, with no table or fit."""

from fractions import Fraction

from analyses.marking.exercise import Exercise
from tests.by_hand.helpers import line_sums


def exercise(xs, ys, at=None, **options):
    return Exercise(line_sums(xs, ys), None if at is None else Fraction(at), **options)
