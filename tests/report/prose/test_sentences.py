import re
from dataclasses import replace

import pytest

from analyses.model.spec import Transform
from analyses.report.prose.apa import apa_sentence
from analyses.report.prose.sentences import default_title, reading
from tests.report.fits import CLASSROOM_A, CLASSROOM_B, EVERY_KIND, example, fit_of

X = [1, 2, 3, 4]


def test_weak_evidence_is_called_weak():
    assert reading(fit_of(CLASSROOM_A), 0.95) == (
        "Each increase of 1 in hours goes with a rise of 1.923 in predicted score.",
        "The line accounts for 26% of the variation in score.",
        "The evidence is weak: with 5 rows, chance alone could give a pattern this strong (p = 0.38).",
    )


def test_a_low_confidence_level_does_not_make_weak_evidence_strong():
    assert "weak" in reading(fit_of(CLASSROOM_A), 0.5)[2]


def test_a_significant_slope_claims_no_cause_and_depends_on_the_level():
    fit = fit_of(CLASSROOM_B)
    assert reading(fit, 0.95)[2].endswith(
        "(p = 0.0374), but 5 rows are few to go on, and the fit does not show cause and effect."
    )
    assert "too weak for the 99% confidence" in reading(fit, 0.99)[2]


def test_a_failed_check_qualifies_a_small_p():
    bent = fit_of({"x": range(60), "y": [x * x + x % 3 for x in range(60)]})
    assert "a check of the assumptions finds a problem" in reading(bent, 0.95)[2]


@pytest.mark.parametrize(
    ("columns", "model", "expected"),
    [
        ({"x": X, "y": [9, 7, 5, 3]}, {}, "Each increase of 1 in x goes with a fall of 2 in predicted y."),
        ({"x": [1, 2, 3], "y": [1, 2, 1]}, {}, "goes with no change in predicted y."),
        ({"x": [0, 2e4, 5e4], "y": [0, 2, 5]}, {}, "increase of 1000 in x goes with a rise of 0.1 in"),
        ({"x": [1e-9, 2e-9, 4e-9], "y": [3, 6, 12]}, {}, "increase of 1 × 10⁻⁹ in x goes with a rise of 3 in"),
        ({"x": X, "y": [2, 4, 8, 16]}, {"y_transform": Transform.LN}, "a rise of 100% in predicted y."),
        ({"x": X, "y": [1000, 100, 10, 1]}, {"y_transform": Transform.LOG10}, "a fall of 90% in predicted y."),
        ({"x": [1, 2, 4], "y": [5, 8, 11]}, {"x_transform": Transform.LOG10}, "doubling of x goes with a rise of 3 in"),
        ({"x": [1, 4, 9], "y": [2, 4, 6]}, {"x_transform": Transform.SQRT}, "1 in √x goes with a rise of 2 in"),
        (
            {"on": ["2024-03-01", "2024-03-03", "2024-03-06"], "y": [1, 5, 11]},
            {},
            "Predicted y rises by 2 a day.",
        ),
        (
            {"on": ["2000-01-01", "2004-01-01", "2008-01-01"], "y": [0, 8, 16]},
            {},
            "Predicted y rises by 2 a year.",
        ),
        (
            {"x": range(11), "y": [-((x - 4) ** 2) for x in range(11)]},
            {"degree": 2},
            "rises until x is about 4, then falls.",
        ),
        ({"x": X, "y": [1, 4, 9, 16]}, {"degree": 2}, "As x goes from 1 to 4, predicted y rises throughout."),
        ({"x": range(-3, 4), "y": [x**3 - 4 * x for x in range(-3, 4)]}, {"degree": 3}, "changes direction twice."),
        (
            {"side": list("LRLR"), "y": [4, 1, 6, 3]},
            {},
            "Predicted y is highest where side is L (5) and lowest where it is R (2).",
        ),
        (
            {"a": [1, 2, 1, 2, 1, 2], "b": [1, 1, 2, 2, 3, 3], "y": [11, 10, 20, 21, 30, 30]},
            {"x": ("a", "b")},
            "With the other predictors held fixed, each increase of 1 in a goes with no change in predicted y. "
            "Each increase of 1 in b goes with a rise of 9.75 in predicted y.",
        ),
    ],
)
def test_the_first_sentence_says_what_goes_with_what(columns, model, expected):
    assert expected in reading(fit_of(columns, **model), 0.95)[0]


@pytest.mark.parametrize(
    ("x_unit", "y_unit", "expected"),
    [
        ("h", "%", "Each increase of 1 h in hours goes with a rise of 0.9 percentage points in predicted score."),
        ("%", "$", "Each increase of 1 percentage point in hours goes with a rise of $0.9 in predicted score."),
    ],
)
def test_the_reading_uses_units(x_unit, y_unit, expected):
    fit = fit_of(CLASSROOM_B)
    fit = replace(
        fit, predictors=(replace(fit.predictors[0], unit=x_unit),), response=replace(fit.response, unit=y_unit)
    )
    assert reading(fit, 0.95)[0] == expected


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("two points", "With only 2 rows, this line would fit exactly whatever the values were."),
        ("constant y", "In every row used, y is 5."),
        ("perfect", "The line fits all 4 rows exactly"),
        ("flat", "accounts for none of the variation"),
        ("origin", "The line is forced through the origin"),
        ("origin", "better than always guessing that yield is 0"),
        ("weighted", "of the weighted variation in yield"),
        ("logs", "of the variation in log₁₀(yield)"),
    ],
)
def test_an_unusual_fit_is_read_for_what_it_is(kind, expected):
    assert expected in " ".join(reading(example(kind)[1], 0.95))


def test_a_fit_short_of_perfect_never_reads_as_100_percent():
    assert "99.9999" in reading(fit_of({"x": X, "y": [1000, 2000, 3001, 4000]}), 0.95)[1]


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_fit_has_two_or_three_whole_sentences_and_one_for_a_paper(kind):
    fit = example(kind)[1]
    sentences = reading(fit, 0.95)
    assert len(sentences) in (2, 3)
    for sentence in (*sentences, apa_sentence(fit, 0.95)):
        assert re.fullmatch(r"[A-Z].*\.", sentence, re.DOTALL)
        assert not re.search(r"\b(None|nan|inf)\b|—|\de-\d|= 0?\.000\b", sentence)


def test_the_apa_sentence_has_the_figures_of_the_worked_example():
    assert apa_sentence(fit_of(CLASSROOM_A), 0.95) == (
        "In a simple linear regression (N = 5), hours did not significantly predict score, "
        "b = 1.92, 95% CI [−4.04, 7.89], t(3) = 1.03, p = .380, R² = .26."
    )
    assert "hours significantly predicted score, b = 0.90," in apa_sentence(fit_of(CLASSROOM_B), 0.95)


def test_the_apa_sentence_has_the_decimals_that_a_narrow_interval_needs():
    fit = fit_of({"x": [1000, 2000, 3000, 4000, 5000], "y": CLASSROOM_B["score"]})
    assert "b = 0.0009, 95% CI [0.0001, 0.0017]," in apa_sentence(fit, 0.95)


def test_the_apa_sentence_tests_several_predictors_together():
    sentence = apa_sentence(example("several")[1], 0.95)
    assert (
        "multiple linear regression with HC3 robust standard errors (N = 28), dose, region and age together" in sentence
    )
    assert re.search(r"F\(4, 23\) = \d+\.\d\d, p < \.001, R² = \.\d+\. The coefficients", sentence)


def test_the_title_is_y_against_x():
    assert default_title(fit_of(CLASSROOM_A)) == "score against hours"
    assert default_title(example("several")[1]) == "yield against dose, region and age"
    assert len(default_title(fit_of({"x" * 150: X, "y" * 150: X}))) <= 200
