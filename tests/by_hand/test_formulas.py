import math
from decimal import Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from analyses.by_hand.expressions import evaluate, square_root
from analyses.by_hand.formulas import QUANTITIES, WORKSHEETS, work_out
from analyses.by_hand.notation import Route

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=40)
POINTS = st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=3, max_size=8)


def values_of(points):
    x, y = ([Fraction(point[axis]) for point in points] for axis in (0, 1))
    return work_out({"x": x, "y": y, "n": Fraction(len(x)), "at": Fraction(6), "confidence": Fraction("0.95")})


def test_the_study_hours_example_agrees_with_r():
    values = values_of([(2, 70), (3, 85), (5, 95), (7, 80), (8, 90)])
    assert (values["slope"], values["intercept"]) == (Fraction(25, 13), Fraction(967, 13))
    from_r = {"se_slope": 1.873725734, "p": 0.380254106, "pi_low": 52.08582831, "pi_high": 119.7603255}
    assert {name: float(values[name]) for name in from_r} == pytest.approx(from_r, rel=1e-9)


@SEEDED
@given(POINTS)
def test_all_formulas_for_a_quantity_agree(points):
    values = values_of(points)
    assume(None not in values.values())
    for name, quantity in QUANTITIES.items():
        for formula in quantity.formulas:
            assert evaluate(formula, values) == pytest.approx(values[name], rel=1e-40, abs=1e-40), name


def test_what_does_not_exist_is_none_and_so_is_all_that_follows():
    values = values_of([(1, 2), (3, 8)])
    assert values["r_squared"] == 1
    assert [values[name] for name in ("residual_sd", "t", "p", "t_critical", "pi_low")] == [None] * 5


@pytest.mark.parametrize("route", Route)
def test_a_worksheet_names_each_quantity_once(route):
    assert len(set(WORKSHEETS[route]) & set(QUANTITIES)) == len(WORKSHEETS[route])


@SEEDED
@given(st.integers(1, 10**40), st.integers(1, 10**40), st.integers(-560, 560))
def test_a_root_is_right_to_the_last_bit_far_beyond_the_range_of_a_double(top, bottom, power):
    context = Context(prec=80)
    expected = context.sqrt(context.divide(Decimal(f"{top}e{power}"), bottom))
    assert float(square_root(Fraction(top, bottom) * Fraction(10) ** power)) == float(expected)


def test_a_root_is_exact_when_it_can_be_and_never_pretends_to_be():
    assert square_root(Fraction("0.81")) == Fraction("0.9")
    assert square_root(1 + Fraction(1, 10**100)) != 1
    assert float(square_root(Fraction(2))) == math.sqrt(2)
