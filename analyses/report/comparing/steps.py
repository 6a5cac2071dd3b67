"""How the comparison of two models was worked out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from analyses.by_hand.comparing import CHANGE, criteria_formulas
from analyses.by_hand.expressions import value_or_none
from analyses.by_hand.notation import Notation
from analyses.by_hand.precision import Figure, TailArea
from analyses.fitting.comparing.change import Change, Relation
from analyses.fitting.comparing.criteria import InformationCriteria
from analyses.report.comparing.sentences import CriteriaPair
from analyses.report.derivation.steps import Line, Step
from analyses.report.derivation.working import LINE_DIGITS, SUMMARY_DIGITS, Working, equals
from analyses.report.maths import letter
from analyses.report.typesetting import (
    Binding,
    Math,
    added,
    beside,
    bracketed,
    chained,
    lowered,
    negative,
    numeral,
    over,
    related,
    sigma,
    times,
)
from analyses.text.digits import as_typed

_OF_EACH_MODEL = {
    "rss": ("RSS", "residual sum of squares of {}"),
    "k": ("k", "number of coefficients in {}, counting any intercept"),
    "df": ("df", "residual degrees of freedom of {}"),
    "deviance": ("D", "−2 × the log-likelihood of {}"),
    "aic": ("AIC", "AIC of {}"),
    "bic": ("BIC", "BIC of {}"),
}
_WORDS = {
    "n": "number of rows",
    "log_n": "natural logarithm of the number of rows",
    "ss_total": "total sum of squares",
    "extra": "fall in the residual sum of squares",
    "delta_r_squared": "change in R²",
    "df_test": "number of coefficients added",
    "f": "F for the change",
}
_WHY = {
    "extra": "Each model's own steps give the sum of its squared residuals. The difference is what the second explains "
    "that the first does not.",
    "delta_r_squared": "R² is the share of the total that is explained, so its change is that fall as a share of the "
    "total.",
    "df_test": "Each coefficient uses up one degree of freedom. The test has as many as the larger model spends more.",
    "f": "Even useless predictors lower the RSS a little. F sets the fall for each added coefficient against the "
    "scatter that is left, and is near 1 if they are useless.",
    "p": "This is how often chance alone would give an F so large, if the smaller model were right.",
    "wald": "With robust errors the test does not assume equal scatter. It asks how far from 0 the added coefficients "
    "are, taken together, by their HC3 covariance.",
    "deviance": "The likelihood says how probable the data is under a model with normal errors. It rests on the RSS.",
    "aic": "AIC charges 2 for each coefficient, and for the scatter. Lower is better, and only differences matter.",
    "bic": "BIC charges ln n for each instead, so with 8 rows or more it leans further towards the smaller model.",
}
_TWO_PI = Math("<mn>2</mn><mi>π</mi>", r"2\pi", Binding.PRODUCT)
_WALD = Math(
    "<msup><mi>b</mi><mi>T</mi></msup><msup><mi>V</mi><mn>−1</mn></msup><mi>b</mi>", "b^{T} V^{-1} b", Binding.PRODUCT
)
_DEVIANCE_DIGITS = 12  # of the RSS, whose logarithm is multiplied by n


@dataclass(frozen=True)
class PairStep(Step):
    part: str = ""

    @property
    def opens_part(self) -> str:
        return self.part


def change_steps(change: Change, criteria: CriteriaPair, numbers: tuple[int, int]) -> list[Step]:
    """`numbers` are those by which the page calls the first and the second model."""
    a, b = numbers
    heading = f"From Model {a} to Model {b}"
    return [
        replace(PairStep(**vars(step)), key=f"{a}-{b}-{step.key}", part="" if position else heading)
        for position, step in enumerate(_steps(change, criteria, numbers))
    ]


def _steps(change: Change, criteria: CriteriaPair, numbers: tuple[int, int]) -> Iterator[Step]:
    working = _working(change, criteria, numbers)
    yield working.step("extra", "The fall in the residual sum of squares", _WHY["extra"], ["extra"])
    yield working.step("delta", "The change in R²", _WHY["delta_r_squared"], ["delta_r_squared"])
    if change.relation is Relation.NESTED:
        yield working.step("df", "The degrees of freedom", _WHY["df_test"], ["df_test", "df_2"])
        title = "The ordinary partial F" if change.is_robust else "The partial F"
        yield working.step("f", title, _WHY["f"], ["f"])
    if change.f is not None and change.p is not None:
        if change.is_robust:
            yield _wald_step(change.f, change.df)
        yield _p_step(change, change.f, change.p)
    if criteria[0] and criteria[1]:
        lines = tuple(_deviance_line(working, index, each) for index, each in enumerate(filter(None, criteria), 1))
        yield Step(
            "deviance", "The likelihoods", working.headline(["deviance_1", "deviance_2"]), _WHY["deviance"], lines
        )
        for name in ("aic", "bic"):
            yield working.step(name, name.upper(), _WHY[name], [f"{name}_1", f"{name}_2"])


def _working(change: Change, criteria: CriteriaPair, numbers: tuple[int, int]) -> Working:
    values: dict[str, Any] = {**change.values, "log_n": as_typed(math.log(change.second.model.n))}
    formulas, words = dict(CHANGE), dict(_WORDS)
    symbols = {
        "extra": letter("SS", "extra"),
        "delta_r_squared": Math("<mi>Δ</mi><msup><mi>R</mi><mn>2</mn></msup>", r"\Delta R^{2}", Binding.PRODUCT),
        "df_test": letter("q"),
        "log_n": _ln(letter("n")),
    }
    for index, (number, own) in enumerate(zip(numbers, criteria, strict=True), 1):
        for name, (sign, phrase) in _OF_EACH_MODEL.items():
            symbols[f"{name}_{index}"] = letter(sign, str(number))
            words[f"{name}_{index}"] = phrase.format(f"Model {number}")
        values[f"deviance_{index}"] = own and as_typed(own.deviance)
        for name, formula in criteria_formulas(f"_{index}").items():
            formulas[name], values[name] = formula, value_or_none(formula, values)
    undefined = "There is no scatter to compare with, so the formula would divide by 0."
    return Working(values, formulas, words.__getitem__, Notation.BETA, lambda _: undefined, symbols=symbols)


def _ln(inner: Math) -> Math:
    held = bracketed(inner)
    return Math(f"<mrow><mi>ln</mi>{held.mathml}</mrow>", rf"\ln{held.latex}")


def _rounded(value: float | Fraction, digits: int) -> Math:
    return numeral(Figure(value if isinstance(value, Fraction) else as_typed(value)).to(digits).number)


def _deviance_line(working: Working, index: int, criteria: InformationCriteria) -> Line:
    name, rss, n = f"deviance_{index}", f"rss_{index}", working.values["n"]

    def written(count: Math, left: Math, log_weights: Math, product: Any) -> Math:
        main = product(count, added([_ln(over(product(_TWO_PI, left), count)), numeral(1)]))
        return added([main, log_weights.magnitude or negative(log_weights)]) if criteria.log_weights else main

    in_symbols = written(letter("n"), working.symbol(rss), sigma(_ln(letter("w"))), beside)
    left, weights = (_rounded(value, _DEVIANCE_DIGITS) for value in (working.values[rss], criteria.log_weights))
    in_numbers = written(numeral(int(n)), left, weights, times)
    links = related("=", in_symbols), related("≈", in_numbers), equals(working.figure(name).to(LINE_DIGITS))
    return Line(working.words(name), working.symbol(name), links)


def _wald_step(f: float, df: int) -> Step:
    sign, value = letter("F", "robust"), Figure(as_typed(f))
    in_numbers = over(_rounded(as_typed(f) * df, LINE_DIGITS + 3), numeral(df))
    links = related("=", over(_WALD, letter("q"))), related("≈", in_numbers), equals(value.to(LINE_DIGITS))
    legend = (
        (letter("b"), "the added coefficients, or the combinations of coefficients that the smaller model sets to 0"),
        (letter("V"), "their HC3 covariance matrix"),
    )
    result = f"<span>{chained(sign, equals(value.to(SUMMARY_DIGITS))).inline}</span>"
    step = Step("wald", "The robust F", result, _WHY["wald"], (Line("", sign, links),), legend)
    return replace(step, note="V is a sum over every row, so it is worked in floating point.")


def _p_step(change: Change, f: float, p: float) -> Step:
    degrees = Math(
        f"<mn>{change.df}</mn><mo>,</mo><mn>{change.df_residual}</mn>",
        f"{change.df}, {change.df_residual}",
        Binding.SUM,
    )
    event = bracketed(chained(lowered(letter("F"), degrees), related(">", _rounded(f, LINE_DIGITS + 3))))
    tail = Math(f"<mi>P</mi>{event.mathml}", f"P{event.latex}")
    area = TailArea(as_typed(p))
    result = f"<span>{chained(letter('p'), equals(area.to(SUMMARY_DIGITS))).inline}</span>"
    line = Line("", letter("p"), (related("≈", tail), equals(area.to(SUMMARY_DIGITS))))
    return Step("p", "The p-value", result, _WHY["p"], (line,))
