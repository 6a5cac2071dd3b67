"""Results as a spreadsheet, in full precision."""

from collections.abc import Mapping, Sequence
from typing import Any

from analyses.calibration.listings import x_heading
from analyses.calibration.unknowns import Measured
from analyses.fitting.result import Fit
from analyses.report.exports.spreadsheet import csv_bytes
from analyses.text.digits import percent


def results_csv(curves: Mapping[str, tuple[Fit, Sequence[Measured]]], confidence: float) -> bytes:
    """A row for each sample. `curves` are by analyte, whose name is "" outside a run."""
    fits = [fit for fit, _ in curves.values()]
    results = [one for _, some in curves.values() for one in some]
    x_headings, y_names, level = set(map(x_heading, fits)), {fit.response.name for fit in fits}, percent(confidence)
    x = x_heading(fits[0]) if len(x_headings) == 1 else "result"
    y = fits[0].response.name if len(y_names) == 1 else "signal"
    columns: list[tuple[str, list[Any]]] = [
        ("name", [one.name for one in results]),
        (x, [one.estimate for one in results]),
        (f"{level} low", [one.ci_low for one in results]),
        (f"{level} high", [one.ci_high for one in results]),
        ("flags", [_flags(one) for one in results]),
        ("dilution factor", [one.dilution for one in results]),
        (f"{x} as measured", [one.as_measured for one in results]),
        (f"mean {y}", [one.mean_signal for one in results]),
    ]
    if len(x_headings) > 1:
        columns.insert(2, ("result is", [x_heading(fit) for fit, some in curves.values() for _ in some]))
    if any(curves):
        columns.insert(0, ("analyte", [name for name, (_, some) in curves.items() for _ in some]))
    if any(one.is_control for one in results):
        columns.append(("kind", ["control" if one.is_control else "unknown" for one in results]))
        columns.append(("nominal", [one.nominal for one in results]))
        columns.append(("recovery %", [one.recovery_percent for one in results]))
    for at in range(max((len(one.signals) for one in results), default=0)):
        columns.append((f"{y} {at + 1}", [one.signals[at] if at < len(one.signals) else None for one in results]))
    return csv_bytes(columns)


def _flags(one: Measured) -> str:
    labels = [flag.label for flag in one.flags]
    return "; ".join(["Recovery fails", *labels] if one.within_limit is False else labels)
