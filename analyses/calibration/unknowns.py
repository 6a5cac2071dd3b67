"""Samples measured against a calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import mean

from analyses.calibration.curve import Calibration, Inverse
from analyses.fitting.doubles import FARTHEST
from analyses.text.notices import Refusal

MAX_UNKNOWNS = 2000
MAX_REPLICATES = 2000
MAX_NAME_LENGTH = 100


class Flag(StrEnum):
    BELOW_RANGE = "below_range"
    ABOVE_RANGE = "above_range"
    BELOW_DETECTION = "below_detection_limit"
    BELOW_QUANTITATION = "below_quantitation_limit"
    NO_ESTIMATE = "no_estimate"

    @property
    def label(self) -> str:
        short = {Flag.BELOW_DETECTION: "Below LOD", Flag.BELOW_QUANTITATION: "Below LOQ"}
        return short.get(self) or self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Unknown:
    name: str
    signals: tuple[float, ...]
    dilution: float = 1.0


@dataclass(frozen=True)
class Measured:
    """The estimate and interval are of the sample before dilution. Flags judge `as_measured`, which the curve saw."""

    name: str
    signals: tuple[float, ...]
    dilution: float
    mean_signal: float
    as_measured: float | None
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    flags: tuple[Flag, ...]
    remarks: tuple[str, ...]


def measure(calibration: Calibration, unknowns: Sequence[Unknown], confidence: float) -> list[Measured]:
    return [_measured(calibration, unknown, confidence) for unknown in unknowns]


def _measured(calibration: Calibration, unknown: Unknown, confidence: float) -> Measured:
    try:
        found = calibration.inverse(unknown.signals, confidence)
    except Refusal as refusal:  # One blank that reads 0 on a log scale must not cost the whole batch.
        found = Inverse(None, None, None, False, True, (refusal.message,))
    estimate, low, high = (
        None if value is None or abs(value * unknown.dilution) > FARTHEST else value * unknown.dilution
        for value in (found.estimate, found.ci_low, found.ci_high)
    )
    flags = [Flag.NO_ESTIMATE] if estimate is None else []
    if found.extrapolated:
        flags.append(Flag.BELOW_RANGE if found.below else Flag.ABOVE_RANGE)
    limits = calibration.limits
    if found.estimate is not None and limits:
        if found.estimate < limits.detection:
            flags.append(Flag.BELOW_DETECTION)
        if found.estimate < limits.quantitation:
            flags.append(Flag.BELOW_QUANTITATION)
    return Measured(
        name=unknown.name,
        signals=unknown.signals,
        dilution=unknown.dilution,
        mean_signal=mean(unknown.signals),
        as_measured=found.estimate,
        estimate=estimate,
        ci_low=low,
        ci_high=high,
        flags=tuple(flags),
        remarks=found.remarks,
    )
