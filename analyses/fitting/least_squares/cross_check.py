"""The two calculations side by side."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from analyses.by_hand.exact import Solution, Sums
from analyses.by_hand.expressions import square_root
from analyses.fitting.doubles import double
from analyses.fitting.least_squares.design import Design
from analyses.fitting.least_squares.floating import LeastSquares, standard_errors
from analyses.fitting.result import Comparison, CrossCheck

DIGITS_TO_AGREE = 6
_MOST_DIGITS = 15
# Stored fits hold these labels, and are compared by them.
RESIDUAL_SUM, TOTAL_SUM = "Residual sum of squares", "Total sum of squares"

_Pair = tuple[str, Fraction, Fraction | float, Fraction]  # label, by hand, statsmodels, natural scale


def cross_check(
    sums: Sums, solution: Solution, design: Design, fitted: LeastSquares, *, errors_are_known: bool = False
) -> CrossCheck:
    pairs = [*_pairs(sums, solution, design, fitted, errors_are_known)]
    return verdict_on([compared(*pair) for pair in pairs])


def verdict_on(comparisons: Sequence[Comparison]) -> CrossCheck:
    digits = min(comparison.digits for comparison in comparisons)
    return CrossCheck(digits >= DIGITS_TO_AGREE, digits, tuple(comparisons))


def _pairs(
    sums: Sums, solution: Solution, design: Design, fitted: LeastSquares, errors_are_known: bool
) -> Iterator[_Pair]:
    """Each figure from both calculations, with its scale.

    A figure's natural scale is the size that it would have if it accounted for all the variation in y.
    """
    variation = solution.ss_total or sums.yy
    reach = [square_root(variation * inverse) for inverse in solution.inverse_diagonal]
    estimates = design.to_terms(fitted.coefficients)
    estimates[0] += float(design.response_centre)
    for slot, exact, estimate, scale in zip(design.slots, solution.coefficients, estimates, reach, strict=True):
        yield slot.name if slot.is_intercept else f"Coefficient of {slot.name}", exact, estimate, scale
    if errors_are_known:
        errors = standard_errors(
            design.to_terms(fitted.inverse_root / design.response_scale / math.sqrt(design.largest_weight))
        )
        for slot, known, error in zip(design.slots, map(square_root, solution.inverse_diagonal), errors, strict=True):
            yield f"Standard error of {slot.name}", known, error, known
    elif fitted.residual_variance is not None:
        errors = standard_errors(design.to_terms(fitted.inverse_root * math.sqrt(fitted.residual_variance)))
        root_df = square_root(Fraction(solution.df_residual))
        for slot, by_hand, error, scale in zip(design.slots, solution.std_errors, errors, reach, strict=True):
            yield f"Standard error of {slot.name}", Fraction(by_hand or 0), error, scale / root_df
    unit = Fraction(design.response_scale) ** 2 * Fraction(design.largest_weight)
    explained = fitted.ss_total - fitted.ss_residual
    yield "Regression sum of squares", solution.ss_regression, Fraction(explained) * unit, variation
    yield RESIDUAL_SUM, solution.ss_residual, Fraction(fitted.ss_residual) * unit, variation
    yield TOTAL_SUM, solution.ss_total, Fraction(fitted.ss_total) * unit, variation
    if solution.r_squared is not None:
        yield "R²", Fraction(solution.r_squared), explained / fitted.ss_total if fitted.ss_total else 0, Fraction(1)


def compared(label: str, by_hand: Fraction, statsmodels: Fraction | float, scale: Fraction) -> Comparison:
    size, gap = max(abs(by_hand), scale), abs(Fraction(statsmodels) - by_hand)
    digits = _MOST_DIGITS if gap * 10**_MOST_DIGITS <= size else len(str(size // gap)) - 1
    return Comparison(label, double(by_hand, label), float(statsmodels), digits)
