"""Three guarantees, on a few seeded sheets. `python -m tests.marking.simulation 1500` counts over many more."""

from collections import Counter

from tests.marking.simulation import FULL, SIZES, answers_5_percent_off, right_work, slips


def test_no_right_work_is_wrong():
    markings = dict(right_work([*range(80), 520]))  # The last rounds the raw sums of years, and shows only R².
    assert len(markings) > 70
    assert [seed for seed, marking in markings.items() if {"wrong", "follows"} & set(marking.verdicts.values())] == []


def test_no_answer_5_percent_off_passes():
    verdicts = Counter(verdict for _, verdict in answers_5_percent_off(range(100, 180)))
    assert verdicts.total() > 60
    assert verdicts.keys() == {"wrong", "unconfirmed"}


def test_a_slip_on_a_full_sheet_is_found_and_named():
    outcomes = Counter(outcome for _, outcome in slips(range(200, 240), [FULL]))
    assert outcomes.total() > 30
    assert outcomes["named"] >= outcomes.total() - 1


def test_so_are_nine_in_ten_on_sparse_sheets():
    outcomes = Counter(outcome for _, outcome in slips(range(300, 340), SIZES[:-1]))
    assert outcomes["named"] + outcomes["found"] >= 0.9 * outcomes.total() > 27
