"""Each standard read back through the curve, and the weighting that would read the low ones better."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from analyses.calibration.curve import Calibration, StandardCurve
from analyses.calibration.monotone import MonotoneCurve
from analyses.fitting.doubles import FARTHEST
from analyses.fitting.result import Fit
from analyses.model.scales import transformed
from analyses.text.digits import as_typed, figure
from analyses.text.notices import Option

_ROUNDING_PERCENT = 1e-10


@dataclass(frozen=True)
class Standard:
    row: int
    x: float
    y: float
    back_calculated: float | None
    error_percent: float | None
    within_limit: bool | None  # None for a blank, whose error is no share of anything


def back_calculate(fit: Fit, curve: MonotoneCurve, limit_percent: float) -> list[Standard]:
    """In order of x."""
    kept = fit.observations
    signals = transformed(fit.response.transform, np.array(kept.y)).tolist()
    standards = []
    for x, row, y, signal in sorted(zip(kept.x[0], kept.rows, kept.y, signals, strict=True)):
        found = curve.in_original_units(curve.solve(as_typed(signal)))
        error = error_percent(found, x)
        within = error is not None and abs(error) <= limit_percent
        standards.append(Standard(row, x, y, found, error, within if x else None))
    return standards


def weighting_offers(calibration: Calibration, standards: list[Standard]) -> tuple[Option, ...]:
    """When standards in the lower half fail: the weights that lessen the worst error, best first."""
    fit, x = calibration.fit, calibration.curve.x
    levels = sorted({standard.x for standard in standards if standard.x})
    failing = [standard.x for standard in standards if standard.within_limit is False]
    if x.low < 0 or fit.spec.weights_are_given or not failing or failing[0] > levels[(len(levels) - 1) // 2]:
        return ()
    if (
        not fit.spec.is_polynomial
        or len(levels) < len(fit.terms)
        or sum(bool(standard.x) for standard in standards) <= len(fit.terms)
    ):
        return ()
    blanks = tuple(("exclude", str(standard.row)) for standard in standards if not standard.x)
    aside = f", without the blank{'s' if len(blanks) > 1 else ''}" if blanks else ""
    offers = []
    for weights, shown, power in (("1/x", "1/x", 1), ("1/x^2", "1/x²", 2)):
        worst = _worst(back_calculate(fit, _weighted_curve(fit, power), 0))
        if weights != fit.spec.weights_shorthand and worst < _worst(standards):
            label = f"Weight by {shown}{aside} (worst error {figure(worst, 2)}%)"
            offers.append((worst, Option(label, (("weights", weights), *blanks))))
    return tuple(option for _, option in sorted(offers, key=lambda offer: offer[0]))


def error_percent(found: float | None, x: float) -> float | None:
    if found is None or not x:
        return None
    error = 100 * (as_typed(found) - as_typed(x)) / abs(as_typed(x))
    if abs(error) > FARTHEST:
        return None
    return 0.0 if abs(error) < _ROUNDING_PERCENT else float(error)


def _worst(standards: list[Standard]) -> float:
    return max(np.inf if one.error_percent is None else abs(one.error_percent) for one in standards if one.x)


def _weighted_curve(fit: Fit, power: int) -> StandardCurve:
    """A preview in floating point, which needs no dataset. Taking up the offer makes the real fit."""
    x, y = np.array(fit.observations.x[0]), np.array(fit.observations.y)
    x, y = x[x > 0], transformed(fit.response.transform, y[x > 0])
    t = transformed(fit.predictors[0].transform, x)
    scale, first = np.abs(t).max() or 1.0, 0 if fit.spec.intercept else 1
    roots = (x.min() / x) ** (power / 2)
    design = np.vander(t / scale, fit.spec.degree + 1, increasing=True)[:, first:]
    solution = [0.0] * first + np.linalg.lstsq(design * roots[:, None], y * roots)[0].tolist()
    return StandardCurve(fit.predictors[0], *(Fraction(b) / Fraction(scale) ** at for at, b in enumerate(solution)))
