"""A calibration's figures as the page and the download give them."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyses.calibration.standards import Standard
from analyses.calibration.unknowns import Measured
from analyses.fitting.inference import CUSTOMARY_P
from analyses.fitting.result import Fit
from analyses.report.exports.spreadsheet import csv_bytes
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
    percent,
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
    name: str
    signals: str
    dilution: str
    estimate: str
    interval: str
    flags: list[str]


def x_heading(fit: Fit) -> str:
    return axis_title(fit.predictors[0], quantity(fit.predictors[0]))


def standard_rows(fit: Fit, standards: Sequence[Standard], limit: float) -> list[StandardRow]:
    digits = _digits(fit)
    return [
        StandardRow(
            row=one.row,
            x=figure_in_full(one.x),
            y=figure_in_full(one.y),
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


def lack_of_fit_verdict(fit: Fit) -> str:
    lack, shape = fit.lack_of_fit, shape_name(fit)
    if lack is None:
        return (
            f"This test needs repeated standards, at {len(fit.terms) + 1} or more levels of {fit.predictors[0].name}."
        )
    if lack.p is None:
        return "The repeated standards are identical, so there is no scatter among them to compare with."
    test = f"F({lack.df_lack_of_fit:,}, {lack.df_pure_error:,}) = {figure(lack.f)}, {p_statement(lack.p)}"
    if lack.p < CUSTOMARY_P:
        return (
            f"The standards miss the {shape} by more than their repeats differ: {test}. "
            f"The {shape} may be the wrong shape, or the repeats may share errors of preparation."
        )
    return f"The standards miss the {shape} by no more than their repeats would suggest: {test}."


def unknown_rows(fit: Fit, results: Sequence[Measured]) -> list[UnknownRow]:
    return [_unknown_row(one, _digits(fit)) for one in results]


def remarks_on(results: Sequence[Measured]) -> list[str]:
    return list(dict.fromkeys(remark for one in results for remark in one.remarks))


def unknowns_csv(fit: Fit, results: Sequence[Measured], confidence: float) -> bytes:
    x, level = x_heading(fit), percent(confidence)
    replicates = range(max(len(one.signals) for one in results))
    return csv_bytes([
        ("name", [one.name for one in results]),
        (x, [one.estimate for one in results]),
        (f"{level} low", [one.ci_low for one in results]),
        (f"{level} high", [one.ci_high for one in results]),
        ("flags", ["; ".join(flag.label for flag in one.flags) for one in results]),
        ("dilution factor", [one.dilution for one in results]),
        (f"{x} as measured", [one.as_measured for one in results]),
        (f"mean {fit.response.name}", [one.mean_signal for one in results]),
        *((f"{fit.response.name} {at + 1}", [_replicate(one, at) for one in results]) for at in replicates),
    ])  # fmt: skip


def _replicate(one: Measured, at: int) -> float | None:
    return one.signals[at] if at < len(one.signals) else None


def _digits(fit: Fit) -> int:
    return digits_to_resolve(fit.predictors[0].low, fit.predictors[0].high, 4)


def _unknown_row(one: Measured, digits: int) -> UnknownRow:
    interval = interval_text(one.ci_low, one.ci_high, digits) or UNDEFINED
    signals = ", ".join(figure_in_full(signal) for signal in one.signals)
    flags = [flag.label for flag in one.flags]
    return UnknownRow(one.name, signals, figure_in_full(one.dilution), figure(one.estimate, digits), interval, flags)


def _error_text(error: float | None, limit: float) -> str:
    """To one decimal, or as many as show which side of the limit it is on."""
    if error is None:
        return UNDEFINED
    size = abs(error)
    places = next((at for at in range(1, TYPED_DIGITS) if (round(size, at) <= limit) == (size <= limit)), TYPED_DIGITS)
    text = f"{size:.{places}f}" if size < _ERROR_IN_FULL else figure(size)
    sign = "+" if error > 0 else MINUS
    return f"{sign if round(size, places) else ''}{text}%"
