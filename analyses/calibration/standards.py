"""Each standard read back through the curve, and the weights or the curve that would read them better."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from analyses.calibration.curve import Calibration
from analyses.calibration.curve_choices import CURVES, WEIGHTS, curve_of
from analyses.calibration.monotone import MonotoneCurve, PolynomialCurve
from analyses.fitting.doubles import FARTHEST
from analyses.fitting.evidence import Verdict
from analyses.fitting.result import Fit
from analyses.model.scales import transformed
from analyses.model.spec import RECIPROCAL_WEIGHTS
from analyses.text.digits import as_typed, figure
from analyses.text.notices import Option

_ROUNDING_PERCENT = 1e-10
_BENDING_MORE = {"line": ("quadratic", "logistic4"), "origin": ("quadratic", "logistic4"), "quadratic": ("logistic4",)}


@dataclass(frozen=True)
class Standard:
    row: int
    x: float
    y: float
    back_calculated: float | None
    error_percent: float | None
    within_limit: bool | None  # None for a blank, whose error is no share of anything


def back_calculate(fit: Fit, curve: MonotoneCurve, limit_percent: float) -> list[Standard]:
    """Each standard as it reads back through the curve, in order of x."""
    kept = fit.observations
    signals = transformed(fit.response.transform, np.array(kept.y)).tolist()
    standards = []
    for x, row, y, signal in sorted(zip(kept.x[0], kept.rows, kept.y, signals, strict=True)):
        found = curve.read_back(as_typed(signal))
        error = error_percent(found, x)
        within = error is not None and abs(error) <= limit_percent
        standards.append(Standard(row, x, y, found, error, within if x else None))
    return standards


def weighting_offers(calibration: Calibration, standards: list[Standard]) -> tuple[Option, ...]:
    """When standards in the lower half fail: the weights that lessen the worst error, best first."""
    fit = calibration.fit
    if not _may_gain_by_weights(calibration, standards):
        return ()
    blanks = tuple(("exclude", str(standard.row)) for standard in standards if not standard.x)
    aside = f", without the blank{'s' if len(blanks) > 1 else ''}" if blanks else ""
    offers = []
    for weights, power in RECIPROCAL_WEIGHTS.items():
        worst = _worst_if_weighted(fit, power)
        if weights != fit.spec.weights_shorthand and worst < _worst(standards):
            label = f"Weight by {WEIGHTS[weights]}{aside} (worst error {figure(worst, 2)}%)"
            offers.append((worst, Option(label, (("weights", weights), *blanks))))
    return tuple(option for _, option in sorted(offers, key=lambda offer: offer[0]))


def curves_for_a_bend(
    calibration: Calibration, standards: list[Standard], limit_percent: float
) -> list[tuple[str, str]]:
    """The label and key of each curve to try, when standards fail by a clear bend that weights would not cure."""
    fit = calibration.fit
    is_bent = any(check.code == "linearity" and check.verdict is Verdict.PROBLEM for check in fit.checks)
    if not is_bent or all(standard.within_limit is not False for standard in standards):
        return []
    if _may_gain_by_weights(calibration, standards) and any(
        _worst_if_weighted(fit, power) <= limit_percent for power in RECIPROCAL_WEIGHTS.values()
    ):
        return []
    return [(CURVES[key].label, key) for key in _BENDING_MORE.get(curve_of(fit), ())]


def _may_gain_by_weights(calibration: Calibration, standards: list[Standard]) -> bool:
    fit, curve = calibration.fit, calibration.curve
    if not isinstance(curve, PolynomialCurve) or curve.x.low < 0 or fit.spec.weights_are_given:
        return False
    amounts = [standard.x for standard in standards if standard.x]
    levels = sorted(set(amounts))
    if len(levels) < len(fit.terms) or len(amounts) <= len(fit.terms):  # Too few are left without the blanks.
        return False
    middle = levels[(len(levels) - 1) // 2]
    return any(standard.within_limit is False and standard.x <= middle for standard in standards)


def error_percent(found: float | None, x: float) -> float | None:
    """How far a result is from the known x. It is worked in decimals, so that 1.15 for 1 is exactly 15%."""
    if found is None or not x:
        return None
    got, known = Decimal(repr(float(found))), Decimal(repr(float(x)))
    error = float(100 * (got - known) / abs(known))
    if abs(error) > FARTHEST:
        return None
    return 0.0 if abs(error) < _ROUNDING_PERCENT else error


def _worst(standards: list[Standard]) -> float:
    return max(np.inf if one.error_percent is None else abs(one.error_percent) for one in standards if one.x)


def _worst_if_weighted(fit: Fit, power: float) -> float:
    return _worst(back_calculate(fit, _weighted_curve(fit, power), 0))


def _weighted_curve(fit: Fit, power: float) -> PolynomialCurve:
    """A preview in floating point, which needs no dataset. Taking up the offer makes the real fit."""
    x, y = np.array(fit.observations.x[0]), np.array(fit.observations.y)
    x, y = x[x > 0], transformed(fit.response.transform, y[x > 0])
    t = transformed(fit.predictors[0].transform, x)
    scale, degrees = np.abs(t).max() or 1.0, [len(term.factors) for term in fit.terms]
    roots = (x.min() / x) ** (power / 2)
    design = np.power.outer(t / scale, degrees)
    scaled = np.linalg.lstsq(design * roots[:, None], y * roots)[0].tolist()
    coefficients = [Fraction(b) / Fraction(scale) ** degree for b, degree in zip(scaled, degrees, strict=True)]
    return PolynomialCurve.of(fit, coefficients)
