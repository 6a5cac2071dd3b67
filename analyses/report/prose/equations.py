"""The fitted equation in the user's column names, with enough digits to predict from."""

import math
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np

from analyses.fitting.result import Fit
from analyses.model.expressions.calculus import inverse
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.writing import spelt
from analyses.model.scales import log_of_base
from analyses.model.spec import Transform, peeled
from analyses.report.prose.labels import as_base, on_fitted_scale, quantity, term_label
from analyses.text.digits import MINUS, TYPED_DIGITS, count, estimate_figure, figure, rounded

SHORT_LENGTH = 300
_FEWEST_DIGITS = 4
_LARGEST_EXPONENT = 700  # that a double can raise e to
# Rounding the coefficients moves a typical prediction by at most this share of y's standard deviation.
_ROUNDING_ALLOWED = Decimal("0.005")
_ONE_LETTER = re.compile(r"(?![eElIoO])[A-Za-z][⁰¹²³⁴-⁹]*")


def equation(fit: Fit, *, whole: bool = False, slope_first: bool = False) -> str:
    """The equation on the fitted scale.

    Unless `whole`, the terms that would take it past SHORT_LENGTH are only counted. A whole one is for copying,
    so its figures have no separators.
    """
    return _written(fit, on_fitted_scale(fit.response), "{}", whole, slope_first)


def equation_in_original_units(fit: Fit, *, whole: bool = False, slope_first: bool = False) -> str | None:
    """The equation solved for y; None where y was not transformed."""
    undone = inverse(fit.response.transform) if fit.response.transform else None
    if undone is None:
        return None
    right = spelt(undone, "label", lambda _: ("{}", Grip.SUM))[0]
    return _written(fit, quantity(fit.response), right, whole, slope_first)


def growth_form(fit: Fit) -> str | None:
    """A line in log y as `y = a·e^(bx)`, or with log x too as `y = a·x^b`. None for any other model."""
    y_log = log_of_base(fit.response.transform)
    if not (y_log and fit.is_textbook_line):
        return None
    (intercept, slope), digits = fit.terms, digits_needed(fit)
    if abs(intercept.estimate * y_log) > _LARGEST_EXPONENT:
        return None
    # Only the intercept's decimals set the factor's digits. Its whole part gives the power of ten.
    needed = max(_FEWEST_DIGITS, digits[0] - max(0, rounded(intercept.estimate, 6).adjusted()))
    factor = estimate_figure(math.exp(intercept.estimate * y_log), needed)
    start = f"{quantity(fit.response)} = {factor}{' × ' if '×' in factor else '·'}"
    transform, x = peeled(fit.spec.x[0])
    if transform in (Transform.LN, Transform.LOG10):
        power = figure(slope.estimate * y_log / (math.log(10) if transform is Transform.LOG10 else 1), digits[1])
        return f"{start}{as_base(fit, x)}^{power if slope.estimate >= 0 else f'({power})'}"
    rate = _product(figure(abs(slope.estimate) * y_log, digits[1]), term_label(fit, slope))
    return f"{start}e^({MINUS if slope.estimate < 0 else ''}{rate})"


def equation_pieces(text: str) -> list[str]:
    """An equation cut where it may wrap: its left side with the equals sign, and then each term with its sign."""
    pieces: list[str] = []
    for part in re.split(r"(?<= =) | (?=[+−] )", text):
        if pieces and pieces[-1].count("(") > pieces[-1].count(")"):
            pieces[-1] += f" {part}"
        else:
            pieces.append(part)
    return pieces


def _written(fit: Fit, left: str, right: str, whole: bool, slope_first: bool) -> str:
    parts = _signed_terms(fit, grouped=not whole)
    if slope_first and fit.has_one_numeric_x:
        parts.reverse()
    room = SHORT_LENGTH - len(f"{left} = {right}")
    if not whole and len(" ".join(parts)) > room:
        total = len(parts)
        while parts and len(" ".join(parts)) > room - len(" + … (50 more terms)"):
            parts.pop()
        parts.append(f"+ … ({count(total - len(parts), 'more term')})")
    sign, _, rest = " ".join(parts or ["+ 0"]).partition(" ")
    return f"{left} = {right.format(rest if sign == '+' else sign + rest)}"


def _signed_terms(fit: Fit, *, grouped: bool) -> list[str]:
    parts = []
    for term, value, digits in zip(fit.terms, fit.coefficients, digits_needed(fit), strict=True):
        if value:
            text = figure(abs(value), digits, grouped=grouped)
            if not term.is_intercept:
                text = _product(text, term_label(fit, term))
            parts.append(f"{'+' if value > 0 else MINUS} {text}")
    return parts


def _product(number: str, label: str) -> str:
    """A coefficient times its term.

    One letter follows its coefficient directly, as in a textbook, unless it could pass for part of the number.
    """
    if number == "1":
        return label
    return number + label if _ONE_LETTER.fullmatch(label) and "×" not in number else f"{number} × {label}"


def digits_needed(fit: Fit) -> list[int]:
    """The digits to print of each coefficient. A year or a timestamp magnifies its rounding, and so needs more."""
    coefficients, (variance, mean_squares) = fit.coefficients, _moments(fit)
    if variance <= 0:
        return [TYPED_DIGITS if fit.spec.intercept else _FEWEST_DIGITS] * len(coefficients)
    allowed = _ROUNDING_ALLOWED * _root(variance) / len(coefficients)
    sizes = list(map(_root, mean_squares))
    return [
        max(_FEWEST_DIGITS, rounded(value, 6).adjusted() - (2 * allowed / size).adjusted() + 1)
        for value, size in zip(coefficients, sizes, strict=True)
    ]


def _moments(fit: Fit) -> tuple[Fraction, list[Fraction]]:
    """The variance of y, and each term's mean square. York's line keeps no sums, so its ranges stand in for them."""
    if fit.exact:
        sums = fit.sums
        variance = sums.yy / sums.total_weight - (sums.y / sums.total_weight) ** 2
        return variance, [row[j] / sums.total_weight for j, row in enumerate(sums.normal_matrix)]
    seen = fit.observations
    largest = {fit.spec.x[0]: Fraction(np.abs(fit.observed(fit.spec.x[0])).max())}
    variance = Fraction(np.ptp(np.add(seen.fitted, seen.residuals)) / 3) ** 2
    return variance, [Fraction(term.at(largest)) ** 2 for term in fit.terms]


def _root(value: Fraction) -> Decimal:
    return rounded(value, 6).sqrt()
