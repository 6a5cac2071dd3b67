"""Error bars on a chart's points, and the steepest and shallowest lines through them."""

from collections.abc import Iterator

import numpy as np

from analyses.fitting.result import Fit
from analyses.fitting.uncertainty.extremes import extremes_of, has_extremes
from analyses.model.expressions.tree import Tree
from analyses.model.scales import restored, transformed
from analyses.model.spec import peeled
from analyses.report.charts.figures import INK, MUTED, Plot
from analyses.report.charts.framing import role
from analyses.report.charts.placing import Placing
from analyses.report.charts.scales import Json

_MOST_ROWS_WITH_CAPS = 60
_CAPPED = {"color": INK, "thickness": 1, "width": 3}  # A cap's width is in pixels to each side.
_FAINT = {"color": MUTED, "thickness": 0.5, "width": 0}
_LARGEST_MARKER = 6  # pixels; a larger one would hide a short bar
_DIGITS = 4


def with_bars(fit: Fit, trace: Json, across: Tree | None, up: Tree) -> Json:
    """The trace, with a bar for each of its rows along each axis whose tree has an uncertainty."""
    if fit.error_bars is None or role(trace) not in ("points", "excluded"):
        return trace
    rows, bars = trace["customdata"], {}
    look = _CAPPED if len(fit.error_bars.rows) <= _MOST_ROWS_WITH_CAPS else _FAINT
    for name, tree in (("error_x", across), ("error_y", up)):
        if tree is not None and fit.error_bars.has(tree):
            sizes = fit.error_bars.in_rows(tree, rows).tolist()
            bars[name] = {
                "type": "data",
                "array": [None if np.isnan(s) else float(f"{s:.{_DIGITS}g}") for s in sizes],
            } | look
    smaller = {"marker": trace["marker"] | {"size": min(trace["marker"]["size"], _LARGEST_MARKER)}} if bars else {}
    return trace | bars | smaller


def with_placed_bars(placing: Placing, trace: Json) -> Json:
    y = placing.fit.spec.y
    across = placing.column.name if placing.base is None else placing.base
    return with_bars(placing.fit, trace, across, y if placing.transforms_y else peeled(y)[1])


def extreme_lines(placing: Placing, plot: Plot) -> Iterator[Json]:
    """The steepest and shallowest lines, which are straight on the fitted scale and bend on any other."""
    fit = placing.fit
    if not (has_extremes(fit) and (extremes := extremes_of(fit))):
        return
    x = placing.steps(*placing.ends, by_logs=plot.x.is_log)
    along = x if placing.base is not None else transformed(fit.spec.x[0], x)
    for name, line, dash in (
        ("Steepest", extremes.steepest, "9px,3px"),
        ("Shallowest", extremes.shallowest, "2px,3px"),
    ):
        y = restored(None if placing.transforms_y else fit.response.transform, line.intercept + line.slope * along)
        trace = plot.trace(name.lower(), f"{name} line", x.tolist(), y.tolist())
        yield trace | {"line": {"color": INK, "width": 1.25, "dash": dash}}
