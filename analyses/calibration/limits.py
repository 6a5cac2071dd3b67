"""The smallest x that a calibration can detect, and the smallest that it can quantify."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from analyses.calibration.monotone import MonotoneCurve
from analyses.fitting.doubles import FARTHEST, double
from analyses.fitting.result import Fit, Variable
from analyses.model.scales import stretch, transformed
from analyses.report.prose.units import with_unit
from analyses.text.digits import as_typed, figure

DETECTION_FACTOR = 3.3
QUANTITATION_FACTOR = 10
_NEAR_THE_LIMIT = 10  # times the detection limit, which is about three times the quantitation limit


@dataclass(frozen=True)
class DetectionLimits:
    at: float  # the standard at which sd and slope are taken
    sd: float  # of one signal, on the fitted scale
    slope: float  # its size: signal on the fitted scale, per original unit of x
    detection: float
    quantitation: float
    is_read_from_curve: bool = False  # and not from its slope, which is then that of the chord to the detection limit
    caveat: str | None = None


def detection_limits(fit: Fit, curve: MonotoneCurve, signal_sd: Callable[[float], float]) -> DetectionLimits | None:
    """The limits, from the scatter at the lowest standard. `signal_sd` gives that of one signal at any x."""
    x = curve.x
    if not fit.model.unit_error or not _is_an_amount(x):
        return None
    lowest_above_0 = min((value for value in fit.observations.x[0] if value > 0), default=0)
    at = lowest_above_0 if x.transform and not x.low else x.low
    limits = (_read_from_curve if curve.may_start_flat else _from_slope)(curve, at, signal_sd(at))
    return limits and replace(limits, caveat=_caveat(limits.detection, lowest_above_0, x.unit))


def why_none(fit: Fit) -> str:
    """Why a fit has no limits."""
    x = fit.predictors[0]
    if not fit.model.unit_error:
        return "The standards show no scatter from which to estimate the limits."
    if not _is_an_amount(x):
        return f"Limits are measured from none at all, and {x.name} is not an amount that starts at 0."
    return "The curve is flat at the lowest standard, so there are no limits."


def _is_an_amount(x: Variable) -> bool:
    return x.low >= 0 and x.kind != "date"


def _from_slope(curve: MonotoneCurve, at: float, sd: float) -> DetectionLimits | None:
    transform = curve.x.transform
    if not (units_of_x := stretch(transform, at)):
        return None
    t = as_typed(transformed(transform, np.array([at]))[0])
    slope = double(abs(curve.slope(t)) / units_of_x, "The slope at the lowest standard")
    if not sd < slope * FARTHEST:
        return None
    return DetectionLimits(at, sd, slope, DETECTION_FACTOR * sd / slope, QUANTITATION_FACTOR * sd / slope)


def _read_from_curve(curve: MonotoneCurve, at: float, sd: float) -> DetectionLimits | None:
    """How far x must rise from the lowest standard to move the signal by so many SDs."""
    low = curve.height(as_typed(transformed(curve.x.transform, np.array([at]))[0]))
    step = as_typed(sd) * (1 if curve.height(curve.ends[1]) > low else -1)
    signals = (low + as_typed(factor) * step for factor in (DETECTION_FACTOR, QUANTITATION_FACTOR))
    detected, quantified = (curve.read_back(signal) for signal in signals)
    if detected is None or quantified is None or not sd < (detected - at) * FARTHEST:
        return None
    chord = DETECTION_FACTOR * sd / (detected - at)
    return DetectionLimits(at, sd, chord, detected - at, quantified - at, is_read_from_curve=True)


def _caveat(detection: float, lowest: float, unit: str | None) -> str | None:
    """Warns of limits far below the standards. A blank is not counted as one, since it shows nothing of the slope."""
    if not 0 < _NEAR_THE_LIMIT * detection < lowest:
        return None
    standard = with_unit(figure(lowest), unit)
    return (
        f"The detection limit is {figure(lowest / detection, 2)} times below the lowest standard, {standard}, "
        "so both limits are extrapolations. Measure standards near them before you quote them, as ICH Q2 asks."
    )
