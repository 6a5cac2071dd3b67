"""A calibration's figures as the page gives them."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyses.calibration.standards import Standard
from analyses.calibration.unknowns import Flag, Measured
from analyses.fitting.inference import CUSTOMARY_P
from analyses.fitting.result import Fit
from analyses.report.prose.labels import axis_title, quantity, shape_name, with_unit
from analyses.text.digits import (
    MINUS,
    TYPED_DIGITS,
    UNDEFINED,
    count,
    digits_to_resolve,
    figure,
    figure_in_full,
    interval_text,
    p_statement,
)

_ERROR_IN_FULL = 1e5


@dataclass(frozen=True)
class StandardRow:
    row: int
    x: str
    y: str
    back_calculated: str
    error: str
    within_limit: bool | None


@dataclass(frozen=True)
class UnknownRow:
    """A line of the table of unknowns, or of controls."""

    name: str
    signals: str
    dilution: str
    estimate: str
    interval: str
    flags: list[str]
    nominal: str
    recovery: str
    within_limit: bool | None


def x_heading(fit: Fit) -> str:
    return axis_title(fit.predictors[0], quantity(fit.predictors[0]))


def standard_rows(fit: Fit, standards: Sequence[Standard], limit: float) -> list[StandardRow]:
    digits = _digits(fit)
    return [
        StandardRow(
            row=one.row,
            x=figure_in_full(one.x),
            y=_signal_text(one.y),
            back_calculated=figure(one.back_calculated, digits),
            error=_error_text(one.error_percent, limit),
            within_limit=one.within_limit,
        )
        for one in standards
    ]


def standards_verdict(fit: Fit, standards: Sequence[Standard], limit: float) -> str:
    judged = [one for one in standards if one.within_limit is not None]
    failed = [one for one in judged if not one.within_limit]
    within = f"within {figure_in_full(limit)}%"
    if not failed:
        return (
            f"{'The one standard reads' if len(judged) == 1 else f'All {len(judged):,} standards read'} back {within}."
        )
    worst = max(failed, key=lambda one: abs(one.error_percent or float("inf")))
    how = "cannot be read back at all"
    if worst.error_percent is not None:
        how = f"reads {_error_text(worst.error_percent, limit).lstrip('+' + MINUS)} too "
        how += "high" if worst.error_percent > 0 else "low"
    return (
        f"{len(failed):,} of {count(len(judged), 'standard')} {'does' if len(failed) == 1 else 'do'} not read back "
        f"{within}. The one at {with_unit(figure_in_full(worst.x), fit.predictors[0].unit)} {how}."
    )


def lack_of_fit_verdict(fit: Fit) -> str | None:
    """The test in words, if enough standards were repeated for one."""
    lack, shape = fit.lack_of_fit, shape_name(fit)
    if lack is None:
        return None
    if lack.p is None:
        return "The repeated standards are identical, so there is no scatter among them to compare with."
    test = f"F({lack.df_lack_of_fit:,}, {lack.df_pure_error:,}) = {figure(lack.f)}, {p_statement(lack.p)}"
    if lack.p < CUSTOMARY_P:
        return (
            f"The standards miss the {shape} by more than their repeats differ: {test}. "
            f"The {shape} may be the wrong shape, or the repeats may share errors of preparation."
        )
    return f"The standards miss the {shape} by no more than their repeats would suggest: {test}."


def unknown_rows(fit: Fit, results: Sequence[Measured], limit: float) -> list[UnknownRow]:
    digits = _digits(fit)
    return [_unknown_row(one, digits, limit) for one in results]


def controls_verdict(controls: Sequence[Measured], limit: float) -> str:
    judged = [one for one in controls if one.within_limit is not None]
    failed, within = sum(not one.within_limit for one in judged), f"within {figure_in_full(limit)}%"
    if not judged:
        return "No control has a known amount above 0, so there is no recovery."
    if not failed:
        every = {1: "The one control is", 2: "Both controls are"}.get(len(judged), f"All {len(judged):,} controls are")
        return f"{every} recovered {within}."
    verb = "is" if failed == 1 else "are"
    return f"{failed:,} of {count(len(judged), 'control')} {verb} not recovered {within}, so the unknowns are in doubt."


def remarks_on(results: Sequence[Measured]) -> list[str]:
    return list(dict.fromkeys(remark for one in results for remark in one.remarks))


def _digits(fit: Fit) -> int:
    return digits_to_resolve(fit.predictors[0].low, fit.predictors[0].high, 4)


def _unknown_row(one: Measured, digits: int, limit: float) -> UnknownRow:
    interval = interval_text(one.ci_low, one.ci_high, digits) or UNDEFINED
    recovery = one.recovery_percent
    implied = Flag.BELOW_QUANTITATION if Flag.BELOW_DETECTION in one.flags else None
    return UnknownRow(
        name=one.name,
        signals=", ".join(map(_signal_text, one.signals)) or UNDEFINED,
        dilution=figure_in_full(one.dilution),
        estimate=figure(one.estimate, digits),
        interval=interval,
        flags=[flag.label for flag in one.flags if flag is not implied],
        nominal=UNDEFINED if one.nominal is None else figure_in_full(one.nominal),
        recovery=UNDEFINED if recovery is None else _percent_text(recovery, _places(abs(recovery - 100), limit)),
        within_limit=one.within_limit,
    )


def _signal_text(signal: float) -> str:
    """A signal as it was typed. A ratio, which has more digits than anyone measured, is cut to five."""
    return figure_in_full(signal) if float(f"{signal:.12g}") == signal else figure(signal, 5)


def _places(size: float, limit: float) -> int:
    """One decimal, or as many as show which side of the limit an error is on."""
    return next((at for at in range(1, TYPED_DIGITS) if (round(size, at) <= limit) == (size <= limit)), TYPED_DIGITS)


def _percent_text(value: float, places: int) -> str:
    return f"{value:.{places}f}%".replace("-", MINUS) if abs(value) < _ERROR_IN_FULL else f"{figure(value)}%"


def _error_text(error: float | None, limit: float) -> str:
    if error is None:
        return UNDEFINED
    size, sign = abs(error), "+" if error > 0 else MINUS
    places = _places(size, limit)
    return f"{sign if round(size, places) else ''}{_percent_text(size, places)}"
