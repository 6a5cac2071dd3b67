"""Samples measured against a calibration: unknowns, and controls whose content is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import mean

from analyses.calibration.criteria import Criteria
from analyses.calibration.curve import Calibration, Inverse
from analyses.calibration.precision import replicates_disagree
from analyses.calibration.standards import error_percent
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
    REPLICATES_DISAGREE = "replicates_disagree"
    MISSING_SIGNAL = "missing_signal"

    @property
    def label(self) -> str:
        short = {Flag.BELOW_DETECTION: "Below LOD", Flag.BELOW_QUANTITATION: "Below LOQ"}
        return short.get(self) or self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Unknown:
    """Stored in a batch, so a new field needs a default."""

    name: str
    signals: tuple[float, ...]
    dilution: float = 1.0
    is_control: bool = False
    nominal: float | None = None  # what a control is known to hold, before dilution
    missing: int = 0  # of a run's rows for this sample, how many have no signal


@dataclass(frozen=True)
class Measured:
    """The estimate and interval are of the sample before dilution. Flags judge `as_measured`, which the curve saw."""

    name: str
    signals: tuple[float, ...]
    dilution: float
    mean_signal: float | None
    as_measured: float | None
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    flags: tuple[Flag, ...]
    remarks: tuple[str, ...]
    is_control: bool
    nominal: float | None
    recovery_percent: float | None
    within_limit: bool | None  # None unless it is a control with a nominal value other than 0


def measure(calibration: Calibration, unknowns: Sequence[Unknown], criteria: Criteria) -> list[Measured]:
    return [_measured(calibration, unknown, criteria) for unknown in unknowns]


def _measured(calibration: Calibration, unknown: Unknown, criteria: Criteria) -> Measured:
    found = _inverse(calibration, unknown, criteria.confidence)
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
    if found.estimate is not None and replicates_disagree(calibration, unknown.signals, found.estimate, criteria):
        flags.append(Flag.REPLICATES_DISAGREE)
    if unknown.missing:
        flags.append(Flag.MISSING_SIGNAL)
    error = error_percent(estimate, unknown.nominal or 0)
    lowered = ("A dilution factor below 1 lowers the result. For a tenfold dilution, write 10.",)
    return Measured(
        name=unknown.name,
        signals=unknown.signals,
        dilution=unknown.dilution,
        mean_signal=mean(unknown.signals) if unknown.signals else None,
        as_measured=found.estimate,
        estimate=estimate,
        ci_low=low,
        ci_high=high,
        flags=tuple(flags),
        remarks=found.remarks + lowered * (unknown.dilution < 1),
        is_control=unknown.is_control,
        nominal=unknown.nominal,
        recovery_percent=None if error is None else 100 + error,
        within_limit=(error is not None and abs(error) <= criteria.limit_percent) if unknown.nominal else None,
    )


def _inverse(calibration: Calibration, unknown: Unknown, confidence: float) -> Inverse:
    if not unknown.signals:
        return Inverse(None, None, None, False, True, ())
    try:
        return calibration.inverse(unknown.signals, confidence)
    except Refusal as refusal:  # One blank that reads 0 on a log scale must not cost the whole batch.
        return Inverse(None, None, None, False, True, (refusal.message,))
