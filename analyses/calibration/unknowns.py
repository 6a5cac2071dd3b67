"""Samples measured against a calibration: unknowns, and controls whose content is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import mean

from analyses.calibration.criteria import Criteria
from analyses.calibration.curve import Calibration, Inverse
from analyses.calibration.standards import error_percent
from analyses.fitting.doubles import FARTHEST
from analyses.text.digits import as_typed
from analyses.text.notices import Refusal

MAX_UNKNOWNS = 2000
MAX_REPLICATES = 2000
MAX_NAME_LENGTH = 100
_NOISE_ALLOWED = 2  # among replicates, in times the standards' own scatter
_LOWERED = "A dilution factor below 1 lowers the result. For a tenfold dilution, write 10."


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
    """A sample's signals. It is stored in a batch, so a new field needs a default."""

    name: str
    signals: tuple[float, ...]
    dilution: float = 1.0
    is_control: bool = False
    nominal: float | None = None  # what a control is known to hold, before dilution
    missing: int = 0  # of a run's rows for this sample, how many have no signal


@dataclass(frozen=True)
class Measured:
    """A sample's result. The estimate and interval are before dilution; flags judge `as_measured`."""

    name: str
    signals: tuple[float, ...]
    dilution: float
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

    @property
    def mean_signal(self) -> float | None:
        return mean(self.signals) if self.signals else None


def measure(calibration: Calibration, unknowns: Sequence[Unknown], criteria: Criteria) -> list[Measured]:
    usable: dict[int, Sequence[float]] = {}
    found = dict.fromkeys(range(len(unknowns)), _unread())
    for at, unknown in enumerate(unknowns):
        try:
            if unknown.signals:
                usable[at] = calibration.on_fitted_scale(unknown.signals)
        except Refusal as refusal:  # One blank that reads 0 on a log scale must not cost the whole batch.
            found[at] = _unread(refusal.message)
    found.update(zip(usable, calibration.inverses(list(usable.values()), criteria.confidence), strict=True))
    return [_measured(calibration, unknown, found[at], criteria) for at, unknown in enumerate(unknowns)]


def _unread(*remarks: str) -> Inverse:
    return Inverse(None, None, None, extrapolated=False, below=True, remarks=remarks)


def _measured(calibration: Calibration, unknown: Unknown, found: Inverse, criteria: Criteria) -> Measured:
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
    if _replicates_disagree(calibration, unknown.signals, found, criteria):
        flags.append(Flag.REPLICATES_DISAGREE)
    if unknown.missing:
        flags.append(Flag.MISSING_SIGNAL)
    error = error_percent(estimate, unknown.nominal or 0)
    return Measured(
        name=unknown.name,
        signals=unknown.signals,
        dilution=unknown.dilution,
        as_measured=found.estimate,
        estimate=estimate,
        ci_low=low,
        ci_high=high,
        flags=tuple(flags),
        remarks=(*found.remarks, _LOWERED) if unknown.dilution < 1 else found.remarks,
        is_control=unknown.is_control,
        nominal=unknown.nominal,
        recovery_percent=None if error is None else 100 + error,
        within_limit=(error is not None and abs(error) <= criteria.limit_percent) if unknown.nominal else None,
    )


def _replicates_disagree(
    calibration: Calibration, signals: Sequence[float], found: Inverse, criteria: Criteria
) -> bool:
    """Whether their CV, read back one by one, is over the limit, and more than noise explains next to a blank."""
    if found.estimate is None or len(set(signals)) < 2:
        return False
    scaled = calibration.on_fitted_scale(signals)
    if _sd(scaled) <= _NOISE_ALLOWED * found.signal_sd:
        return False
    read = [x for signal in scaled if (x := calibration.curve.read_back(as_typed(signal))) is not None]
    return len(read) < len(signals) or _sd(read) > abs(found.estimate) * criteria.limit_percent / 100


def _sd(values: Sequence[float]) -> float:
    """The sample SD. statistics.stdev and NumPy each take ten times as long over a few values."""
    centre = sum(value / len(values) for value in values)  # Dividing first cannot overflow.
    return math.dist(values, [centre] * len(values)) / math.sqrt(len(values) - 1)
