import pytest

from analyses.by_hand.notation import Notation
from analyses.marking.exercise import STEPS, Exercise
from analyses.marking.feedback import feedback_on
from analyses.marking.scoring import score, sums_of_lists
from analyses.marking.worksheet import groups

HOURS = Exercise(sums_of_lists(["2", "3", "5", "7", "8"], ["70", "85", "95", "80", "90"]), names=("hours", "score"))
FALLING = Exercise(sums_of_lists(list("124579"), ["21.5", "19.2", "15.8", "14.9", "10.1", "7.3"]))


@pytest.mark.parametrize(
    ("typed", "earned"),
    [
        ({"slope": "1.92", "intercept": "74.4", "r": "0.51"}, {"slope", "intercept", "r"}),
        ({"slope": "1.9", "intercept": "74.5"}, {"slope", "intercept"}),
        ({"slope": "-1.92", "intercept": "93.6", "r": "0.51"}, {"intercept", "r"}),
        ({"sxy": "-34", "slope": "-1.31", "intercept": "90.55"}, {"intercept"}),
        ({"sxy": "26", "slope": "1", "mean_y": "5", "intercept": "0"}, set()),
    ],
    ids=["right", "rounded", "followed through", "an error in the working", "made-up working"],
)
def test_each_error_costs_one_question(typed, earned):
    found = score(HOURS, ["slope", "intercept", "r"], typed)
    assert {name for name, has_mark in found.earned.items() if has_mark} == earned
    assert (found.total, found.out_of) == (len(earned), 3)


def test_a_column_needs_every_cell():
    assert score(HOURS, ["dev_x"], {"dev_x": ["-3", "-2", "0", "2", ""]}).total == 0
    assert score(HOURS, ["dev_x"], {"dev_x": ["-3", "-2", "0", "2", "3"]}).total == 1


def test_an_unconfirmed_question_gets_a_box_for_the_value_that_completes_it():
    typed = {"slope": "-1.77", "t": "-25.29"}
    found = score(FALLING, typed, typed)
    assert (found.total, found.unconfirmed) == (1, ["t"])
    sheet = groups(FALLING, typed, Notation.BETA, typed, found.marking)
    assert [group.steps for group in sheet] == [["slope"], ["se_slope", "t"]]
    assert score(FALLING, typed, typed | {"se_slope": "0.07"}).total == 2


def test_every_step_has_a_group():
    assert sorted(name for group in groups(HOURS, STEPS, Notation.BETA, {}) for name in group.steps) == sorted(STEPS)


def test_a_marked_sheet_holds_no_right_value_unless_asked():
    typed = {"slope": "0.135"}
    marking = score(HOURS, ["slope", "r"], typed).marking
    shown = repr([groups(HOURS, ["slope", "r"], Notation.BETA, typed, marking), feedback_on(marking, Notation.BETA)])
    assert "Here x is hours" in shown
    assert not [value for value in ("1.92", "25/13", "0.509", "0.51") if value in shown]
    assert "25/13" in feedback_on(marking, Notation.BETA, reveal=True).right_value
