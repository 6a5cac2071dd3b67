"""Which rows are used, and what is said when a model cannot be fitted."""

from datetime import datetime

import numpy as np
import pytest

from analyses.fitting import fit_table, select_rows
from analyses.fitting.result import ExcludedPoint
from analyses.model.spec import Filter, ModelSpec, Transform
from analyses.options import edited_choices, grouped
from analyses.tables import read_table
from analyses.text.notices import Refusal
from tests.fitting.helpers import HOURS, choices_of, close, estimates, fit_of, fit_to, note_codes, refusal_of, table_of

LETTERS = ["a", "b", "a", "b", "c"]
DATES = [datetime(2024, 1, day, 12) for day in range(1, 6)]


def after_choosing(option, columns, **options):
    """The fit that one click on an option leads to."""
    table = table_of(columns)
    choices = edited_choices(choices_of(**options), grouped(option.fields), [column.info for column in table.columns])
    return fit_table(table, choices.spec(table))


def test_each_row_left_out_is_counted_once_under_its_first_reason():
    rows = ["1,2,1,a", "2,,1,a", ",,1,a", "4,secret,1,a", "5,-999,1,a", "6,1,0,a", "7,,1,b", "8,,1,b", "9,4,2,a"]
    table = read_table("\n".join(["x,y,w,g", *rows, "10,7,1,a", "11,9,1,a"]))
    filters = (Filter("g", levels=("a",)),)
    fit = fit_to(table, weights="w", exclude=(8,), filters=filters, missing_codes=(("y", -999),))
    assert [(group.code, group.column, group.rows) for group in fit.left_out] == [
        ("excluded", None, (8,)),
        ("filtered", "g", (7,)),
        ("blank", "x", (3,)),
        ("unread", "y", (4,)),
        ("blank", "y", (2,)),
        ("missing_code", "y", (5,)),
        ("zero_weight", "w", (6,)),
    ]
    assert fit.observations.rows == (1, 9, 10, 11)
    assert "secret" not in repr(fit)


def test_a_fit_keeps_the_first_rows_left_out_and_the_export_has_all():
    columns = {"x": range(500), "y": [1, 3, 2] + [None] * 497}
    fit = fit_of(columns)
    assert (fit.rows_left_out, fit.left_out[0].rows) == (497, tuple(range(4, 104)))
    assert select_rows(table_of(columns), fit.spec).left_out(1000)[0].rows == tuple(range(4, 501))


@pytest.mark.parametrize(
    ("kept", "rows"),
    [
        (Filter("x", "3", "7"), (2, 3, 4)),
        (Filter("x", high="5,5"), (1, 2, 3)),
        (Filter("x", levels=("2", "7.0", "8")), (1, 4, 5)),
        (Filter("g", levels=("b", "c")), (2, 4, 5)),
        (Filter("d", "2024-01-02", "2024-01-04"), (2, 3, 4)),
        (Filter("d", high="2024-01-04 11:59"), (1, 2, 3)),
    ],
)
def test_filters_include_their_ends(kept, rows):
    assert fit_of(HOURS | {"g": LETTERS, "d": DATES}, filters=(kept,)).observations.rows == rows


def test_an_excluded_row_keeps_its_place_and_shows_what_it_changed():
    fit = fit_of(HOURS, exclude=(1,))
    intercept, slope = np.polynomial.polynomial.polyfit(HOURS["x"][1:], HOURS["y"][1:], 1)
    at_2 = intercept + 2 * slope
    assert fit.excluded == (ExcludedPoint(1, (2,), 70, close(at_2), close(70 - at_2)),)
    assert fit.estimates_with_excluded == (967 / 13, 25 / 13)


def test_an_excluded_row_that_the_model_cannot_take_changes_nothing():
    fit = fit_of(HOURS | {"x": [0, 3, 5, 7, 8]}, exclude=(1,), x_transform=Transform.LN)
    assert (fit.excluded, fit.estimates_with_excluded) == ((ExcludedPoint(1, (0,), 70, None, None),), None)
    fit = fit_of(HOURS | {"x": LETTERS}, exclude=(5,))
    assert (fit.predictors[0].levels, fit.excluded, fit.estimates_with_excluded) == (("a", "b"), (), None)


def test_a_likely_missing_code_is_one_click_from_being_left_out():
    columns = {"x": [*HOURS["x"], 4], "y": [*HOURS["y"], -999]}
    (note,) = fit_of(columns).notes
    mended = after_choosing(note.options[0], columns)
    assert "y is −999 in 1 row" in note.message
    assert (estimates(mended), mended.notes) == ([967 / 13, 25 / 13], ())
    assert note_codes(fit_of(columns, exclude=(6,))) == set()


@pytest.mark.parametrize(
    ("first", "options", "words"),
    [
        ([0], {"weights": "1/x"}, "“x” is 0 in row 1."),
        ([0, 0], {"weights": "1/x^2"}, "“x” is 0 in rows 1 and 2."),
        ([-1, 0], {"x_transform": Transform.LN}, "“x” is 0 or less in rows 1 and 2."),
        ([-1, -2], {"x_transform": Transform.SQRT}, "“x” is negative in rows 1 and 2."),
        ([-0.5], {"weights": "x"}, "“x” is −0.5 in row 1."),
        (range(-500, 0), {"x_transform": Transform.LOG10}, "rows 1, 2, 3, 4, 5 and 495 others."),
    ],
)
def test_unusable_values_are_named_and_can_be_left_out(first, options, words):
    columns = {"x": [*first, *HOURS["x"]], "y": [*[1] * len(first), *HOURS["y"]]}
    refusal = refusal_of(columns, **options)
    leave_out, plain = refusal.options
    assert words in refusal.message
    assert len(leave_out.fields) <= 2
    assert estimates(after_choosing(leave_out, columns, **options)) == estimates(fit_of(HOURS, **options))
    assert after_choosing(plain, columns, **options).model.n == len(columns["x"])


def test_many_zeros_between_usable_values_can_be_left_out():
    columns = {"x": range(24), "y": [-1, -2, *[0] * 20, 3, 1]}
    option = refusal_of(columns, y_transform=Transform.INVERSE).options[0]
    assert after_choosing(option, columns, y_transform=Transform.INVERSE).observations.rows == (1, 2, 23, 24)


@pytest.mark.parametrize(
    ("z", "words"),
    [
        ([4, 6, 10, 14, 16], "“x” and “z” are collinear: “z” follows exactly from “x”"),
        ([1.2, 0.3, 4.5, 1.7, 5.8], "“x”, “other” and “z” are collinear"),
        (np.array(HOURS["x"]) * 0.1, "“z” follows to within rounding from “x”"),
        (["no", "no", "no", "no", "no"], "“z” is the same in every row"),
    ],
)
def test_collinear_predictors_are_named(z, words):
    columns, x = HOURS | {"other": [1, 0, 4, 1, 5], "z": z}, ("x", "other", "z")
    refusal = refusal_of(columns, x=x)
    assert words in refusal.message
    assert after_choosing(refusal.options[0], columns, x=x).spec.x == ("x", "other")


def test_a_category_that_follows_from_another_is_named_with_its_level():
    columns = HOURS | {"x": LETTERS, "z": ["p", "p", "p", "p", "q"]}
    assert "“z” being “q” follows exactly from “x”" in refusal_of(columns, x=["x", "z"]).message


def test_too_high_a_degree_offers_the_highest_that_works():
    columns = {"x": [1, 2, 3] * 3, "y": range(9)}
    assert after_choosing(refusal_of(columns, degree=5).options[0], columns, degree=5).spec.degree == 2


@pytest.mark.parametrize(
    ("options", "field", "words"),
    [
        ({"x": []}, "x", "at least one"),
        ({"x": ["y"]}, "x", "from itself"),
        ({"x": ["x", "x"]}, "x", "twice"),
        ({"x": ["same"]}, "x", "same in every row"),
        ({"y": "g"}, "y", "holds text"),
        ({"y": "d", "y_transform": Transform.LN}, "y_transform", "dates"),
        ({"degree": 11}, "degree", "from 1 to 10"),
        ({"degree": 2, "x": ["x", "d"]}, "degree", "exactly one x"),
        ({"degree": 5}, None, "at least 6 complete rows, and there are only 5"),
        ({"weights": "g"}, "weights", "must be numbers"),
        ({"weights": "1/x", "x": ["d"]}, "weights", "holds numbers"),
        ({"x_transform": Transform.LN, "x": ["g"]}, "x_transform", "Only numbers"),
        ({"exclude": (6,)}, "exclude", "has 5 rows"),
        ({"exclude": (1, 2, 3, 4)}, None, "there is only 1"),
        ({"filters": (Filter("x", "100"),)}, None, "x is outside the chosen range"),
        ({"filters": (Filter("x", "7", "3"),)}, "filter", "backwards"),
        ({"filters": (Filter("x", "low"),)}, "filter", "needs a number"),
        ({"filters": (Filter("g", "1"),)}, "filter", "by category"),
        ({"missing_codes": (("g", 9),), "x": ["g"]}, "missing", "not a number column"),
        ({"x": ["g"], "baselines": (("g", "z"),)}, "baseline", "It has “a”, “b” and “c”"),
        ({"x": ["g"], "robust": True}, "robust", "forced through row 5"),
    ],
)
def test_refusals_say_what_is_wrong_and_where(options, field, words):
    refusal = refusal_of(HOURS | {"g": LETTERS, "d": DATES, "same": [0.1] * 5}, **options)
    assert refusal.field == field
    assert words in refusal.message


def test_more_than_fifty_terms_are_refused():
    columns = {"x": [f"level {i % 51}" for i in range(120)], "y": np.sin(range(120)), "z": range(120)}
    assert fit_of(columns).model.df_model == 50
    assert "51 terms" in refusal_of(columns, x=["x", "z"]).message
    assert "120 different values" in refusal_of(columns, x=["z"], categorical=("z",)).message


def test_rounding_that_would_change_the_answer_is_refused():
    columns = {"x": np.logspace(-280, 0, 15), "y": np.sin(range(15))}
    assert "orders of magnitude" in refusal_of(columns, degree=10).message


def test_a_used_column_that_reads_two_ways_is_asked_about():
    table = read_table("x\ty\tz\n1\t1,250\t2\n2\t2,375\t1\n3\t3,125\t5\n")
    assert fit_table(table, ModelSpec("z", ("x",))).model.n == 3
    with pytest.raises(Refusal) as raised:
        fit_table(table, ModelSpec("y", ("x",)))
    assert raised.value.field == "decimal"
