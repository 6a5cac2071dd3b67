"""Do the error bars match the scatter? χ² is near its degrees of freedom when they do."""

from dataclasses import replace

from scipy.special import chdtr, chdtrc

from analyses.fitting.diagnostics.verdicts import PROBLEM_P
from analyses.fitting.evidence import Check, Verdict
from analyses.fitting.result import ModelRow
from analyses.text.digits import count, figure

ERROR_BARS = Check("error_bars", "Error bars", Verdict.UNKNOWN, "", "χ² against its degrees of freedom", symbol="χ²")
_TAIL = 0.025  # on each side
_MATTERS, _MISLEADS = 1.1, 1.5  # times as much scatter as the bars allow, or as little
_FAINT = 1e-6


def check_error_bars(model: ModelRow) -> Check:
    """Judges the bars by χ². `p` is the chance of one this large, so near 1 it says that the bars are too large."""
    chi_squared, df, ratio = model.ss_residual, model.df_residual, model.residual_sd
    if ratio is None:
        return replace(ERROR_BARS, message="No row is left over to show whether the error bars match the scatter.")
    above, below = float(chdtrc(df, chi_squared)), float(chdtr(df, chi_squared))
    detail = f"With {count(df, 'degree')} of freedom, χ²/df is {figure(chi_squared / df, 3)}."
    check = replace(ERROR_BARS, statistic=chi_squared, p=above, detail=detail)
    if above < _TAIL and ratio >= _MATTERS:
        message = (
            f"The error bars are too small for the scatter: the points miss the fit by about {figure(ratio, 2)} times "
            "what they allow. Either the uncertainties are underestimated or the model is wrong, so the ± of each "
            "coefficient is too small by as much."
        )
        is_problem = above < PROBLEM_P and ratio >= _MISLEADS
        return replace(check, verdict=Verdict.PROBLEM if is_problem else Verdict.DOUBTFUL, message=message)
    if below < _TAIL and ratio <= 1 / _MATTERS:
        closer = (
            "lie on the fit"
            if ratio < _FAINT
            else f"lie about {figure(1 / ratio, 2)} times closer to the fit than they suggest"
        )
        message = (
            f"The error bars are too large for the scatter: the points {closer}. The uncertainties may be "
            "overestimated, or be an error that all the rows share, and the ± of each coefficient is cautious."
        )
        return replace(check, verdict=Verdict.DOUBTFUL, message=message)
    return replace(check, verdict=Verdict.FINE, message="The error bars are about the right size for the scatter.")
