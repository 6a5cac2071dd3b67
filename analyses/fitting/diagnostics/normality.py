"""Do the residuals follow a bell curve? Shapiro–Wilk for the evidence; skewness and kurtosis for the size."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import shapiro

from analyses.fitting.diagnostics import remedies, verdicts
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, rescaled
from analyses.fitting.diagnostics.verdicts import NORMALITY, Finding
from analyses.fitting.evidence import Check, Verdict

# Each departure is measured in units of the amount that starts to matter.
_SKEWNESS = 0.7
_HEAVY_KURTOSIS = 2.0
_SPLIT_KURTOSIS = -1.4  # evenly spread errors, at −1.2, are harmless
_UNITS = (1, 2)
_ROWS_THAT_PROTECT_ESTIMATES = 100


@dataclass(frozen=True)
class _Shape(Finding):
    description: str


def check_normality(case: Case) -> Check:
    finding = measure_shape(case.sample)
    if finding is None:
        return verdicts.cannot_tell(NORMALITY, "Too few rows scatter for their shape to show.")
    check = verdicts.tested_on_sample(case, NORMALITY, finding)
    subject = f"residuals of {case.y}"
    if not finding.verdict.is_alarm:
        return verdicts.all_clear(case, check, f"The {subject} are close enough to a bell curve.")
    if verdicts.strays_explain(case, measure_shape):
        return verdicts.apart_from_strays(case, check, Verdict.DOUBTFUL, f"the {subject} are close to a bell curve")
    if case.model.df_residual >= _ROWS_THAT_PROTECT_ESTIMATES:
        harm = "With this many rows the coefficients' tests still hold, but prediction intervals may mislead."
    else:
        harm = "Intervals and p-values may mislead."
    offers = remedies.that_work(case, remedies.logs(case, of_x_alone=False), measure_shape, finding)
    return replace(check, message=f"The {subject} {finding.description}. {harm}", remedies=offers)


def measure_shape(sample: Sample) -> _Shape | None:
    residuals = rescaled(sample.residuals, centre=True)
    if not residuals.any():
        return None
    w, p = shapiro(residuals)
    squares = residuals**2
    variance = squares.mean()
    skewness = float(np.mean(squares * residuals) / variance**1.5)
    kurtosis = float(np.mean(squares**2) / variance**2 - 3)
    if abs(skewness) >= _SKEWNESS:
        description = f"are lopsided, with a long tail of {'high' if skewness > 0 else 'low'} values"
    elif kurtosis > 0:
        description = "include more large ones than a bell curve would give"
    else:
        description = "gather above and below the fit, as if the rows came from two groups"
    size = max(abs(skewness) / _SKEWNESS, kurtosis / _HEAVY_KURTOSIS, kurtosis / _SPLIT_KURTOSIS)
    return _Shape(float(w), float(p), size, _UNITS, description)
