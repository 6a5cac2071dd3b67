"""The derivation of a line from summary statistics, and what those leave open."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Notation, Route
from analyses.by_hand.precision import Figure
from analyses.by_hand.summary_statistics import from_summary, still_needed
from analyses.report.derivation.common import why_undefined
from analyses.report.derivation.line import line_steps
from analyses.report.derivation.steps import Derivation
from analyses.report.derivation.working import SUMMARY_DIGITS, Working
from analyses.text.digits import percent
from analyses.text.wording import listed

# What a question may ask for, and the quantities that answer it.
_ANSWERS = {
    "slope": ("slope",),
    "intercept": ("intercept",),
    "correlation": ("r",),
    "share of the variation explained": ("r_squared",),
    "residual standard deviation": ("residual_sd",),
    "standard error of the slope": ("se_slope",),
    "test of the slope": ("t", "p"),
    "{level} interval for the slope": ("slope_ci_low", "slope_ci_high"),
    "prediction": ("at", "prediction"),
    "{level} interval for the mean": ("ci_low", "ci_high"),
    "{level} prediction interval": ("pi_low", "pi_high"),
}


@dataclass(frozen=True)
class Summary:
    equation_html: str
    answers: list[tuple[str, str]]  # in words, and as markup
    open_questions: list[str]
    derivation: Derivation


def derive_from_summary(given: Mapping[str, Fraction], route: Route, notation: Notation) -> Summary:
    """What the figures give, with the confidence level among them. Refuses figures that no data could have."""
    values, formulas = from_summary(given, route)
    names = {"x": "x", "y": "y", "level": percent(float(given["confidence"]))}
    reason = partial(why_undefined, values, "y")
    working = Working(values, formulas, lambda name: QUANTITIES[name].in_words(), notation, reason)
    steps = list(line_steps(working, route, names, [equation_digits(values)] * 2))
    answers, waiting = [], dict[tuple[str, ...], list[str]]()
    for question, reached in _ANSWERS.items():
        if reached[-1] in values:
            answers.append((question.format_map(names), working.headline(reached)))
        else:
            waiting.setdefault(still_needed(reached[-1], given, route), []).append(f"the {question.format_map(names)}")
    open_questions = [
        f"Add {listed([f'the {QUANTITIES[name].in_words()}' for name in needed])} to get {listed(questions)}."
        for needed, questions in waiting.items()
    ]
    if not answers:  # The nearest answer is enough to start on.
        del open_questions[1:]
    equation = next((step.result_html for step in steps if step.key == "equation"), "")
    return Summary(equation, answers, open_questions, Derivation(steps))


def equation_digits(values: Mapping[str, Any]) -> int:
    """The digits for the equation's coefficients. Data far from 0, as years are, magnify rounding and need more."""
    pairs = [(values.get(f"mean_{axis}"), values.get(f"sd_{axis}")) for axis in "xy"]
    return SUMMARY_DIGITS + max([0, *(Figure(mean / sd).exponent for mean, sd in pairs if mean and sd)])
