"""The fitted equation in the user's column names, with enough digits to predict from."""

import re
from decimal import Decimal
from fractions import Fraction

from analyses.fitting.result import Fit
from analyses.model.spec import Transform
from analyses.report.prose.labels import on_fitted_scale, quantity, term_label
from analyses.text.digits import MINUS, TYPED_DIGITS, count, figure, rounded

SHORT_LENGTH = 300
_FEWEST_DIGITS = 4
# Rounding the coefficients moves a typical prediction by at most this share of y's standard deviation.
_ROUNDING_ALLOWED = Decimal("0.005")
_ONE_LETTER = re.compile(r"(?![eElIoO])[A-Za-z][⁰¹²³⁴-⁹]*")
_UNDONE = {
    Transform.LN: "exp({})",
    Transform.LOG10: "10^({})",
    Transform.SQRT: "({})²",
    Transform.INVERSE: "1 / ({})",
}


def equation(fit: Fit, *, whole: bool = False) -> str:
    """On the fitted scale. Unless `whole`, the terms that would take it past SHORT_LENGTH are only counted."""
    return _written(fit, on_fitted_scale(fit.response), "{}", whole)


def equation_in_original_units(fit: Fit, *, whole: bool = False) -> str | None:
    """The equation solved for y; None where y was not transformed."""
    transform = fit.response.transform
    return _written(fit, quantity(fit.response), _UNDONE[transform], whole) if transform else None


def _written(fit: Fit, left: str, right: str, whole: bool) -> str:
    parts = _signed_terms(fit)
    room = SHORT_LENGTH - len(f"{left} = {right}")
    if not whole and len(" ".join(parts)) > room:
        total = len(parts)
        while parts and len(" ".join(parts)) > room - len(" + … (50 more terms)"):
            parts.pop()
        parts.append(f"+ … ({count(total - len(parts), 'more term')})")
    sign, _, rest = " ".join(parts or ["+ 0"]).partition(" ")
    return f"{left} = {right.format(rest if sign == '+' else sign + rest)}"


def _signed_terms(fit: Fit) -> list[str]:
    parts = []
    for term, value, digits in zip(fit.terms, fit.solution.coefficients, digits_needed(fit), strict=True):
        if value:
            text = figure(abs(value), digits)
            if term.predictor is not None:
                text = _product(text, term_label(fit, term))
            parts.append(f"{'+' if value > 0 else MINUS} {text}")
    return parts


def _product(number: str, label: str) -> str:
    """One letter follows its coefficient directly, as in a textbook, unless it could pass for part of the number."""
    if number == "1":
        return label
    return number + label if _ONE_LETTER.fullmatch(label) and "×" not in number else f"{number} × {label}"


def digits_needed(fit: Fit) -> list[int]:
    """A year or a timestamp magnifies its coefficient's rounding, so each term gets digits to suit its size."""
    sums, coefficients = fit.sums, fit.solution.coefficients
    variance = sums.yy / sums.total_weight - (sums.y / sums.total_weight) ** 2
    if variance <= 0:
        return [TYPED_DIGITS if sums.intercept else _FEWEST_DIGITS] * len(coefficients)
    allowed = _ROUNDING_ALLOWED * _root(variance) / len(coefficients)
    sizes = [Decimal(1)] * sums.intercept + [_root(row[j] / sums.total_weight) for j, row in enumerate(sums.xx)]
    return [
        max(_FEWEST_DIGITS, rounded(value, 6).adjusted() - (2 * allowed / size).adjusted() + 1)
        for value, size in zip(coefficients, sizes, strict=True)
    ]


def _root(value: Fraction) -> Decimal:
    return rounded(value, 6).sqrt()
