"""Results as a lab report gives them: value ± uncertainty, with units."""

import re
from dataclasses import dataclass

from analyses.fitting.result import Fit
from analyses.fitting.uncertainty.derived import Derived
from analyses.fitting.uncertainty.extremes import Extremes
from analyses.report.prose.units import fitted_unit, slope_unit
from analyses.report.uncertainty.steps import label_of
from analyses.text.digits import digits_to_tell_apart, estimate_figure, figure, interval_text, percent
from analyses.text.measured import measured
from analyses.text.wording import shortened

_WITH_UNIT = re.compile(r"(.+?) ?(?:\((.+)\)|\[(.+)\]| / (.+))")


@dataclass(frozen=True)
class QuantityInWords:
    result: str
    formula: str
    working: list[str]


def line_units(fit: Fit) -> tuple[str | None, str | None]:
    """The units of a straight line's gradient and intercept, where they are known."""
    return slope_unit(fit), fitted_unit(fit.response)


def gradient_and_intercept(fit: Fit) -> list[tuple[str, str]]:
    """A straight line's coefficients as value ± uncertainty, each with its name."""
    parts = zip(("Gradient", "Intercept"), fit.terms[::-1], line_units(fit), strict=False)
    return [(name, measured(term.estimate, term.std_error, unit)) for name, term, unit in parts]


def extremes_in_words(fit: Fit, extremes: Extremes | None) -> list[str]:
    if extremes is None:
        return ["These bars set no limit to the gradient, since an upright line meets them all."]
    (of_slope, of_height), steepest, shallowest = line_units(fit), extremes.steepest, extremes.shallowest
    digits = digits_to_tell_apart(steepest.slope, shallowest.slope)
    most, least = figure(steepest.slope, digits), figure(shallowest.slope, digits)
    bars, lines = "every bar", []
    if not extremes.through_every_bar:
        bars = "the first and last bars" if fit.spec.intercept else "the farthest bar"
        lines.append("No straight line passes through every bar.")
    lines.append(f"The steepest line through {bars} has a gradient of {most}, and the shallowest {least}.")
    result = f"the gradient is {measured(fit.terms[-1].estimate, extremes.slope_uncertainty, of_slope)}"
    if fit.spec.intercept:
        result += f" and the intercept {measured(fit.terms[0].estimate, extremes.intercept_uncertainty, of_height)}"
    return [*lines, f"Taking half their difference as the uncertainty, {result}."]


def quantity_in_words(derived: Derived, confidence: float) -> QuantityInWords:
    """The result and its working. A unit after the name, as in `g (m/s²)`, goes after the value."""
    found = _WITH_UNIT.fullmatch(derived.name)
    name, unit = (found[1], found[2] or found[3] or found[4]) if found else (derived.name, None)
    formula = label_of(derived.tree)
    value = measured(derived.estimate, derived.std_error, unit)
    return QuantityInWords(
        f"{name or formula} = {value}",
        f"{name} = {formula}" if name else formula,
        _working(derived, confidence),
    )


def _working(derived: Derived, confidence: float) -> list[str]:
    if derived.std_error is None:
        return []
    lines = [
        f"The derivative by {shortened(each.name)} is {estimate_figure(each.sensitivity)}. Times its uncertainty, "
        f"{estimate_figure(each.std_error)}, that is {estimate_figure(abs(each.sensitivity) * (each.std_error or 0))}."
        for each in derived.inputs[:8]
    ]
    if len(derived.inputs) > 1:
        coefficients = [each for each in derived.inputs if each.position is not None]
        linked = ", with the covariance of the coefficients" if len(coefficients) > 1 else ""
        lines.append(f"Added in squares{linked}, these come to {estimate_figure(derived.std_error)}.")
    digits = digits_to_tell_apart(derived.ci_low, derived.ci_high)
    interval = interval_text(derived.ci_low, derived.ci_high, digits, estimate_figure)
    lines.append(f"{percent(confidence)} interval: {interval}.")
    if derived.std_error_scaled is not None:
        lines.append(f"Scaled to the scatter, the uncertainty would be {estimate_figure(derived.std_error_scaled, 2)}.")
    return lines
