"""The SVG of what lies inside the axes: markers, lines, filled outlines and density grids."""

import math
from collections import defaultdict
from html import escape
from itertools import groupby

import numpy as np

from analyses.report.charts.scales import Json, shares

# Outlines of plotly.js's symbols, for a marker whose radius is 1. A circle needs none.
_SYMBOLS = {"diamond": "M1.3 0L0 1.3L-1.3 0L0-1.3Z"}
_SHADES_A_STOP = 4
_FAR = 1e6  # thousandths of the plot; browsers lose a path whose coordinates are too large


def trace_marks(trace: Json, across: Json, up: Json) -> str:
    if trace["type"] == "heatmap":
        return _heatmap(trace, across, up)
    x, y = shares(across, trace["x"]), 1 - shares(up, trace["y"])
    modes = trace["mode"].split("+")
    return (_line(trace, x, y) if "lines" in modes else "") + (_markers(trace, x, y) if "markers" in modes else "")


def shape(line: Json, across: Json, up: Json) -> str:
    x, y = (
        np.array(ends) if line.get(f"{letter}ref") == "paper" else shares(axis, ends)
        for letter, axis in (("x", across), ("y", up))
        for ends in [(line[f"{letter}0"], line[f"{letter}1"])]
    )
    return _line(line, x, 1 - y)


def stretched(content: str) -> str:
    """Lays a square of side 1000 over the plot. charts.css keeps the strokes in it from stretching."""
    return f'<svg viewBox="0 0 1000 1000" preserveAspectRatio="none" overflow="visible">{content}</svg>'


def _line(trace: Json, x: np.ndarray, y: np.ndarray) -> str:
    places = np.clip(1000 * np.column_stack([x, y]), -_FAR, _FAR).tolist()
    runs = (run for is_gap, run in groupby(places, lambda place: math.isnan(place[0] + place[1])) if not is_gap)
    path = "".join("M" + " ".join([f"{a:.1f},{b:.1f}" for a, b in run]) for run in runs)
    line = trace["line"]
    style = f"fill:{trace.get('fillcolor', 'none')};stroke:{line.get('color', 'none')};stroke-width:{line['width']}"
    if "dash" in line:
        style += f";stroke-dasharray:{line['dash']}"
    return stretched(f'<path style="{escape(style)}" d="{path}"/>')


def _markers(trace: Json, x: np.ndarray, y: np.ndarray) -> str:
    """One element for each, in order, so that a script can tell which row was touched; a gap is an empty one."""
    marker = trace["marker"]
    symbol, is_open, _ = marker.get("symbol", "circle").partition("-open")
    radius, opacity = marker["size"] / 2, marker.get("opacity", 1)
    style = f"fill:{marker['color']};fill-opacity:{opacity}"
    if is_open:
        style = f"fill:none;stroke:{marker['color']};stroke-width:{marker['line']['width']}"
    mark = f'<circle cx="%.1f%%" cy="%.1f%%" r="{radius:g}"/>'
    if symbol != "circle":
        outline = f'<path d="{_SYMBOLS[symbol]}" transform="scale({radius:g})"/>'
        mark = f'<svg x="%.1f%%" y="%.1f%%" overflow="visible">{outline}</svg>'
    places = zip((100 * x).tolist(), (100 * y).tolist(), strict=True)
    marks = "".join([mark % (a, b) if -5 < a < 105 and -5 < b < 105 else "<g></g>" for a, b in places])
    return f'<g class="markers" style="{escape(style)}">{marks}</g>'


def _heatmap(trace: Json, across: Json, up: Json) -> str:
    """A path for each shade, in which neighbouring cells of a row are one stroke."""
    stops, colours = zip(*trace["colorscale"], strict=True)
    depths = (np.array(trace["z"], dtype=float) - trace["zmin"]) / (trace["zmax"] - trace["zmin"])
    shades = np.nan_to_num(np.interp(depths, stops, range(len(stops))) * _SHADES_A_STOP, nan=-1).round().astype(int)
    height, width = shades.shape
    rows, starts = np.nonzero(np.diff(shades, prepend=-2))
    lengths = np.diff(rows * width + starts, append=shades.size)
    strokes = defaultdict(list)
    for shade, row, start, length in np.column_stack([shades[rows, starts], rows, starts, lengths]).tolist():
        if shade >= 0:
            strokes[shade].append(f"M{start} {height - 1 - row}h{length}")
    paths = []
    for shade, parts in strokes.items():
        stop, beyond = divmod(shade, _SHADES_A_STOP)
        colour = colours[stop]
        if beyond:
            colour = f"color-mix(in srgb,{colours[stop + 1]} {beyond / _SHADES_A_STOP:.0%},{colour})"
        paths.append(f'<path style="stroke:{escape(colour)}" d="{"".join(parts)}"/>')
    (left, right), (low, high) = (shares(axis, trace[each])[[0, -1]] for each, axis in (("x", across), ("y", up)))
    box = f'x="{left:.2%}" y="{1 - high:.2%}" width="{right - left:.2%}" height="{high - low:.2%}"'
    view = f'viewBox="0 -0.5 {width} {height}" preserveAspectRatio="none"'
    return f'<svg class="cells" {box} {view}>{"".join(paths)}</svg>'
