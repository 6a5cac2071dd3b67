import pytest

from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Route
from analyses.marking.exercise import STEPS
from analyses.marking.marking import mark
from tests.marking.exercises import exercise

HOURS = ([2, 3, 5, 7, 8], [70, 85, 95, 80, 90])
A = exercise(*HOURS, at=6)
B = exercise([1, 2, 3, 4, 5], [2, 3, 5, 4, 6], at=6)
HEIGHTS = exercise([160, 165, 171, 174, 180, 183, 158], [55, 61, 66, 72, 74, 85, 57])
YEARS = exercise(range(2015, 2023), [12.1, 13.4, 13.9, 15.2, 16.8, 17.1, 18.9, 19.4], at=2025)


def first_error(question, **answers):
    mistake = mark(question, answers).first_error
    return mistake and (mistake.step, mistake.slip)


def verdicts(question, **answers):
    return mark(question, answers).verdicts


@pytest.mark.parametrize(
    ("question", "step", "text", "slip"),
    [
        (A, "slope", "-1.92", "sign"),
        (A, "intercept", "93.6", "sign"),
        (A, "slope", "0.135", "swapped_xy"),
        (HEIGHTS, "slope", "0.87", "swapped_xy"),
        (A, "intercept", "-6.35", "swapped_xy"),
        (A, "mean_x", "84", "swapped_xy"),
        (A, "mean_y", "105", "wrong_divisor"),
        (A, "slope", "0.52", "inverted"),
        (A, "r_squared", "3.85", "inverted"),
        (A, "sum_x2", "625", "square_of_sum"),
        (A, "sum_xy", "10500", "square_of_sum"),
        (A, "sxx", "120.8", "square_of_sum"),
        (A, "sd_x", "6.5", "missing_root"),
        (A, "r", "0.0052", "missing_root"),
        (A, "se_slope", "3.51", "missing_root"),
        (A, "r_squared", "0.51", "r_for_r_squared"),
        (A, "r", "0.26", "r_for_r_squared"),
        (B, "r_squared", "0.9", "r_for_r_squared"),
        (B, "df", "4", "wrong_df"),
        (B, "se_slope", "0.218", "wrong_df"),
        (B, "residual_sd", "0.689", "wrong_df"),
        (B, "p", "0.0233", "wrong_df"),
        (B, "t_critical", "1.96", "wrong_df"),
        (B, "p", "0.0187", "one_tailed"),
        (B, "t_critical", "2.353", "one_tailed"),
        (B, "pi_high", "9.356", "wrong_interval"),
        (A, "slope", "3.7", "unknown"),
        (A, "slope", "1.75", "unknown"),
        (B, "p", "< 0.001", "unknown"),
    ],
)
def test_a_slip_is_named_from_one_value(question, step, text, slip):
    assert first_error(question, **{step: text}) == (step, slip)


@pytest.mark.parametrize(
    ("question", "answers", "found"),
    [
        (A, {"slope": "-1.31"}, ("products", "sign")),
        (A, {"intercept": "90.55"}, ("products", "sign")),
        (A, {"intercept": "83.3"}, ("slope", "swapped_xy")),
        (A, {"slope": "1.54"}, ("covariance", "wrong_divisor")),
        (B, {"t": "14.2"}, ("se_slope", "missing_root")),
    ],
)
def test_a_final_answer_is_traced_further_up(question, answers, found):
    assert first_error(question, **answers) == found


def test_a_slip_is_not_put_above_a_step_that_was_written_correctly():
    assert first_error(A, sxy="50", slope="-1.31") == ("slope", "unknown")


def test_two_slips_that_give_the_same_value_are_not_chosen_between():
    # On a perfect line Sxy/Syy equals Sxx/Sxy.
    mistake = mark(exercise([1, 2, 3, 4], [5, 9, 13, 17]), {"slope": "0.25"}).first_error
    assert mistake.slip == "unknown"
    assert {cause.slip for cause in mistake.causes} == {"swapped_xy", "inverted"}


def test_a_row_is_not_guessed_where_two_would_do():
    mistake = mark(exercise([1, 2, 3, 4, 5], [6, 3, 5, 4, 2]), {"sxy": "1"}).first_error
    assert (mistake.step, mistake.position, mistake.slip) == ("products", None, "sign")


def test_only_the_cells_worked_from_a_wrong_one_follow():
    marking = mark(A, {"dev_x": ["-3", "2", "0", "2", "3"], "products": ["42", "2", "0", "8", ""]})
    assert marking.cells["products"] == ["right", "follows", "right", "wrong", None]
    assert (marking.first_error.step, marking.first_error.position) == ("dev_x", 1)


def test_an_error_is_followed_through_steps_that_were_not_written():
    assert verdicts(A, sxy="-34", prediction="82.69") == {"sxy": "wrong", "prediction": "follows"}


def test_a_second_error_is_not_taken_to_follow_from_the_first():
    assert verdicts(A, sxy="-34", slope="-1.31", intercept="77.45")["intercept"] == "wrong"


def test_a_right_answer_stays_right_after_an_error():
    assert verdicts(A, sxy="-34", slope="1.92") == {"sxy": "wrong", "slope": "right"}


@pytest.mark.parametrize(
    ("question", "answers", "step"),
    [
        (A, {"slope": "1.9", "intercept": "74.5"}, "intercept"),
        (A, {"intercept": "74.5"}, "intercept"),
        (A, {"r": "0.5", "r_squared": "0.250"}, "r_squared"),
        (A, {"r": "0.5", "sd_x": "2.5", "sd_y": "9.6", "slope": "1.920", "intercept": "74"}, None),
        (YEARS, {"slope": "1.1", "intercept": "-2204.5"}, "intercept"),
    ],
)
def test_rounding_too_early_is_not_an_error(question, answers, step):
    marking = mark(question, answers)
    assert marking.first_error is None
    assert [name for name, verdict in marking.verdicts.items() if verdict == "rounded"] == ([step] if step else [])


@pytest.mark.parametrize("slope", ["1.4", "1.62", "1.8"])
def test_rounding_that_nothing_shows_does_not_excuse_a_large_miss(slope):
    assert verdicts(A, slope=slope) == {"slope": "wrong"}


# 0.54 × 9.6/2.5, with two digits throughout; and (10800 − 10500)/130, with nΣxy kept to three.
@pytest.mark.parametrize("slope", ["2.1", "2.31"])
def test_nor_does_it_pass_one_that_it_could_give(slope):
    assert verdicts(A, slope=slope) == {"slope": "unconfirmed"}


def test_right_work_on_years_can_double_the_slope_so_a_doubled_one_is_settled_by_sxx():
    # Kept to five digits, Σxy is 758,150 and Σx² is 16,249,000. They give 322/39, where the slope is 308/75.
    years = exercise([2009, 2015, 2021, 2017], [64, 102, 115, 95])
    marking = mark(years, {"slope": "8.26"})
    assert (marking.verdicts, [doubt.needs for doubt in marking.doubts]) == ({"slope": "unconfirmed"}, ["sxx"])
    assert verdicts(years, sxy="308", sxx="75", slope="8.26")["slope"] == "wrong"


def test_a_value_whose_operands_were_entered_is_judged_from_them():
    for r in ("0.54", "0.52", "0.48"):
        assert verdicts(A, sxy="50", sxx="26", syy="370", r=r)["r"] == "wrong"


@pytest.mark.parametrize(
    ("question", "step", "text"),
    [
        (YEARS, "prediction", "17.00"),
        (exercise([100, 200, 300], [3, 2.5, 1.44]), "slope", "-0.007"),
        (A, "r", "1"),
        (exercise([2, 3, 5, 7, 8], [7, 8.5, 9.5, 8, 9.5]), "slope", "0.3"),  # 0.25
    ],
)
def test_a_lone_answer_that_is_far_off_does_not_pass(question, step, text):
    assert verdicts(question, **{step: text})[step] in ("unconfirmed", "wrong")


def test_what_only_unseen_rounding_explains_is_unconfirmed_and_so_is_what_rests_on_it():
    falling = exercise([1, 2, 4, 5, 7, 9], [21.5, 19.2, 15.8, 14.9, 10.1, 7.3])
    marking = mark(falling, {"slope": "-1.77", "t": "-25.29", "f": "639.6"})
    assert marking.verdicts == {"slope": "right", "t": "unconfirmed", "f": "unconfirmed"}
    assert (marking.first_error, [doubt.needs for doubt in marking.doubts]) == (None, ["se_slope"])


def test_an_answer_with_too_few_digits_is_asked_for_again():
    assert [doubt.needs for doubt in mark(A, {"r": "1"}).doubts] == ["r"]


@pytest.mark.parametrize("products", [["42", "-2", "0", "-8", "18"], ["42", "", "", "", ""]])
def test_a_mended_cell_is_not_blamed_for_the_sum_left_behind(products):
    mistake = mark(A, {"products": products, "sxy": "-34"}).first_error
    assert (mistake.step, mistake.causes) == ("sxy", ())


def test_a_sum_may_be_of_cells_rounded_to_two_places():
    # 1.5376 + 5.5696 + 11.9716 + 20.7936 is 39.8724, but 1.54 + 5.57 + 11.97 + 20.79 is 39.87.
    assert verdicts(exercise([1.24, 2.36, 3.46, 4.56], [1, 3, 2, 5]), sum_x2="39.870") == {"sum_x2": "right"}


def test_a_student_seen_to_round_raw_sums_is_allowed_what_that_costs():
    # 49700 − 385²/3, where Σx² is 49713 and Sxx is 304.67.
    found = verdicts(exercise([142, 125, 118], [10, 7, 5]), sum_x2="49700", sxx="291.7")
    assert found == {"sum_x2": "right", "sxx": "rounded"}


def test_rounding_does_not_excuse_a_sum_of_whole_numbers():
    question = exercise([142, 125, 118], [10, 7, 5])
    assert verdicts(question, sum_x2="49723") == {"sum_x2": "unconfirmed"}
    assert first_error(question, x2=["20164", "15625", "13924"], sum_x2="49723") == ("sum_x2", "unknown")


@pytest.mark.parametrize(
    "answers",
    [
        {"covariance": "10"},
        {"sd_x": "2.28", "sd_y": "8.60", "covariance": "10", "r": "0.51"},
        {"sd_x": "2.5", "variance_x": "6.25"},
        {"sd_x": "2.5", "sxx": "25"},
        {"slope": "1.9", "sd_x": "2.5", "sd_y": "9.6", "r": "0.495"},
        {"r_squared": "0.3", "ss_residual": "259"},
    ],
)
def test_other_textbooks_ways_are_not_blamed(answers):
    assert first_error(A, **answers) is None


@pytest.mark.parametrize(
    ("answers", "step"),
    [
        ({"covariance": "10", "variance_x": "6.5"}, "covariance"),
        ({"covariance": "12.5", "variance_x": "5.2"}, "variance_x"),
    ],
)
def test_n_in_only_one_of_the_two_is_the_error(answers, step):
    assert first_error(A, **answers) == (step, "wrong_divisor")


def test_n_less_1_among_divisions_by_n_is_the_error():
    assert first_error(A, covariance="12.5", variance_x="5.2", variance_y="74") == ("covariance", "wrong_divisor")


def test_dividing_by_n_is_recognised_after_an_error():
    found = verdicts(A, sxy="-34", covariance="-6.8", variance_x="5.2", slope="-1.31")
    assert found == {"sxy": "wrong", "covariance": "follows", "variance_x": "right", "slope": "follows"}


@pytest.mark.parametrize(("route", "step"), [(Route.CORRELATION, "r"), (Route.DEVIATIONS, "slope")])
def test_the_route_says_whether_r_or_the_slope_came_first(route, step):
    assert first_error(exercise(*HOURS, route=route), r="-0.51", slope="-1.92") == (step, "sign")


@pytest.mark.parametrize(
    ("text", "verdict"), [("2.026", "right"), ("2.042", "right"), ("2.021", "right"), ("2.2", "wrong")]
)
def test_t_may_come_from_the_nearest_line_of_a_table(text, verdict):
    assert verdicts(exercise(range(39), [x * x % 17 for x in range(39)]), t_critical=text) == {"t_critical": verdict}


def test_unreadable_cells_get_no_verdict_and_the_rest_are_marked():
    marking = mark(A, {"dev_x": ["-3", "minus two", "", "", ""], "slope": "?"})
    assert marking.cells == {"dev_x": ["right", None, None, None, None]}
    assert marking.unread.keys() == {("dev_x", 1), ("slope", 0)}


def test_a_value_that_does_not_exist_must_be_called_so():
    two_points = exercise([1, 3], [2, 8])
    assert verdicts(two_points, slope="3", df="0", se_slope="undefined")["se_slope"] == "right"
    assert verdicts(two_points, slope="undefined", se_slope="0.5") == {"slope": "wrong", "se_slope": "wrong"}


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 3], [2, 8]),
        ([1, 2, 3], [5, 5, 5]),
        ([1, 2, 3], [0, 0, 0]),
        ([1, 2, 3], [2, 4, 6]),
        ([1, 2, 3], [1, 4, 1]),
        (["1e-150", "2e-150", "4e-150"], ["1e150", "3e150", "4e150"]),
        ([1700000000001, 1700000000002, 1700000000004], [1, 3, 4]),
        (range(150), [x % 7 for x in range(150)]),
    ],
    ids=["two points", "constant y", "zero y", "perfect line", "zero slope", "extremes", "timestamps", "many rows"],
)
@pytest.mark.filterwarnings("error")
def test_awkward_data_is_marked_like_any_other(xs, ys):
    question = exercise(xs, ys, at=2)
    steps = [name for name in STEPS if question.has_rows or not QUANTITIES[name].per_row]

    def everywhere(text):
        return {name: [text] * len(xs) if QUANTITIES[name].per_row else text for name in steps}

    for text in ("0", "-7.25e300", "undefined"):
        assert mark(question, everywhere(text)).verdicts.keys() == set(steps)
    for name in ("mean_x", "sxx", "slope", "r", "t", "p"):
        assert first_error(question, **{name: "-731.7"})[0] == name
    assert verdicts(question, pi_low="-731.7")["pi_low"] in ("wrong", "unconfirmed")
