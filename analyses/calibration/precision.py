"""Where a figure rests on less than it seems to: replicates that disagree, and limits far below the standards."""

from collections.abc import Sequence

import numpy as np

from analyses.calibration.criteria import Criteria
from analyses.calibration.curve import Calibration
from analyses.model.scales import transformed
from analyses.report.prose.labels import with_unit
from analyses.text.digits import as_typed, figure

_NOISE_ALLOWED = 2  # times the standards' own scatter
_NEAR_THE_LIMIT = 10  # times the detection limit, which is about three times the quantitation limit


def replicates_disagree(calibration: Calibration, signals: Sequence[float], at: float, criteria: Criteria) -> bool:
    """Whether their CV, read back one by one, is over the limit, and more than noise explains next to a blank."""
    if len(set(signals)) < 2:
        return False
    curve, fit = calibration.curve, calibration.fit
    scaled = transformed(fit.response.transform, np.array(signals, float))
    with np.errstate(all="ignore"):
        if np.std(scaled, ddof=1) <= _NOISE_ALLOWED * calibration.signal_sd(at):
            return False
        found = np.array([curve.in_original_units(curve.solve(as_typed(signal))) for signal in scaled], float)
        return not np.std(found, ddof=1) <= abs(at) * criteria.limit_percent / 100


def limits_caveat(calibration: Calibration) -> str | None:
    """ICH Q2 wants the limits from standards in their own range. A blank shows nothing of the slope there."""
    limits = calibration.limits
    lowest = min((x for x in calibration.fit.observations.x[0] if x > 0), default=0)
    if limits is None or not 0 < _NEAR_THE_LIMIT * limits.detection < lowest:
        return None
    standard = with_unit(figure(lowest), calibration.curve.x.unit)
    return (
        f"The detection limit is {figure(lowest / limits.detection, 2)} times below the lowest standard, {standard}, "
        "so both limits are extrapolations. Measure standards near them before you quote them, as ICH Q2 asks."
    )
