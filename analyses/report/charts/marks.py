"""The SVG of what lies inside the axes: markers, lines, filled outlines and density grids."""

from collections.abc import Sequence
from html import escape

import numpy as np

from analyses.report.charts.framing import bar_ends, role
from analyses.report.charts.scales import Json, shares

# Outlines of plotly.js's symbols, for a marker whose radius is 1.
_SYMBOLS = {
    "circle": "M1 0A1 1 0 1 1 0-1A1 1 0 0 1 1 0Z",
    "diamond": "M1.3 0L0 1.3L-1.3 0L0-1.3Z",
    "square": "M1 1H-1V-1H1Z",
    "triangle-up": "M-1.15.5H1.15L0-1Z",
    "triangle-down": "M-1.15-.5H1.15L0 1Z",
    "cross": "M1.2.4H.4V1.2H-.4V.4H-1.2V-.4H-.4V-1.2H.4V-.4H1.2Z",
    "x": "M0 .57L.57 1.13 1.13.57.57 0 1.13-.57.57-1.13 0-.57-.57-1.13-1.13-.57-.57 0-1.13.57-.57 1.13Z",
    "star": "M.32-.43H1.33L.51.17.82 1.13 0 .53-.82 1.13-.51.17-1.33-.43H-.32L0-1.4Z",
}
_SHADES_A_STOP = 4
_DOT_PATHS = 16  # Dots are dealt out among these, since dots of one path do not darken where they overlap.
_OFF = -99  # out of sight, in thousandths of the plot
_FAR = 1e6  # thousandths of the plot; browsers lose a path whose coordinates are too large


def trace_marks(trace: Json, across: Json, up: Json) -> str:
    if trace["type"] == "heatmap":
        return _heatmap(trace, across, up)
    x, y = shares(across, trace["x"]), 1 - shares(up, trace["y"])
    modes = trace["mode"].split("+")
    lines = _line(trace, x, y) if "lines" in modes else ""
    bars = _bars(trace, "x", across, y) + _bars(trace, "y", up, x)
    return lines + bars + (_markers(trace, x, y) if "markers" in modes else "")


def shape(line: Json, across: Json, up: Json) -> str:
    """A line of the figure's layout, whose ends are values or, on "paper", shares of the plot."""

    def ends(letter: str, axis: Json) -> np.ndarray:
        given = line[f"{letter}0"], line[f"{letter}1"]
        return np.array(given) if line.get(f"{letter}ref") == "paper" else shares(axis, given)

    return _line(line, ends("x", across), 1 - ends("y", up))


def swatch(traces: Sequence[Json]) -> str:
    """A group's line and marker, for its entry in the key."""
    parts = []
    for trace in traces:
        if role(trace) == "line":
            line = trace["line"]
            style = f"stroke:{line['color']};stroke-width:2;stroke-dasharray:{line.get('dash', 'none')}"
            parts.append(f'<path style="{escape(style)}" d="M-13 0H13"/>')
        elif outline := _SYMBOLS.get(trace.get("marker", {}).get("symbol")):
            parts.append(f'<path style="fill:{escape(trace["marker"]["color"])}" d="{outline}" transform="scale(5)"/>')
    return f'<svg viewBox="-13 -7 26 14" width="26" height="14" aria-hidden="true">{"".join(parts)}</svg>'


def stretched(content: str, attributes: str = "") -> str:
    """Lays a square of side 1000 over the plot. charts.css keeps the strokes in it from stretching."""
    return f'<svg viewBox="0 0 1000 1000" preserveAspectRatio="none" overflow="visible" {attributes}>{content}</svg>'


def _each(pattern: str, rows: np.ndarray) -> str:
    """The pattern filled from each row in turn, in one call, which is several times quicker than a loop."""
    return pattern * len(rows) % tuple(rows.ravel().tolist())


def _line(trace: Json, x: np.ndarray, y: np.ndarray) -> str:
    places = np.clip(1000 * np.column_stack([x, y]), -_FAR, _FAR)
    runs = (run[~np.isnan(run.sum(axis=1))] for run in np.split(places, np.flatnonzero(np.isnan(x + y))))
    path = "".join("M" + _each(" %.1f,%.1f", run) for run in runs if len(run))
    line = trace["line"]
    style = f"fill:{trace.get('fillcolor', 'none')};stroke:{line.get('color', 'none')};stroke-width:{line['width']}"
    if "opacity" in trace:
        style += f";opacity:{trace['opacity']}"
    if "dash" in line:
        style += f";stroke-dasharray:{line['dash']}"
    return stretched(f'<path style="{escape(style)}" d="{path}"/>')


def _bars(trace: Json, letter: str, axis: Json, other: np.ndarray) -> str:
    """`other` has the points' places along the other axis. An end that a log axis cannot hold runs off the chart."""
    if not (look := trace.get(f"error_{letter}")):
        return ""
    low, high = (shares(axis, ends.tolist()) for ends in bar_ends(trace, letter))
    ends = np.clip(1000 * np.column_stack([np.nan_to_num(low, nan=-1), high]), -_FAR, _FAR)
    ends = ends if letter == "x" else 1000 - ends
    bars = np.column_stack([ends[:, 0], 1000 * other, ends[:, 1]])[~np.isnan(high + other)]
    bars = bars if letter == "x" else bars[:, [1, 0, 2]]
    paths = stretched(f'<path d="{_each("M%.1f %.1fH%.1f" if letter == "x" else "M%.1f %.1fV%.1f", bars)}"/>')
    if width := look["width"]:
        tips = np.vstack([bars[:, :2], bars[:, [2, 1] if letter == "x" else [0, 2]]]) / 10
        cap = f"M0 -{width}v{2 * width}" if letter == "x" else f"M-{width} 0h{2 * width}"
        paths += _each(f'<svg x="%.2f%%" y="%.2f%%" overflow="visible"><path d="{cap}"/></svg>', tips)
    return f'<g class="bars" style="stroke:{escape(look["color"])};stroke-width:{look["thickness"]}">{paths}</g>'


def _markers(trace: Json, x: np.ndarray, y: np.ndarray) -> str:
    """A trace's markers. A dot is a stroke of no length with round ends, which costs far less than an element.

    Every row has a dot, painted or not, since charts.js finds the row that was tapped from them.
    """
    marker = trace["marker"]
    places = np.nan_to_num(1000 * np.column_stack([x, y]), nan=_OFF).clip(_OFF, 1000 - _OFF).round().astype(int)
    hands = (places[first::_DOT_PATHS] for first in range(min(len(places), _DOT_PATHS)))
    paths = "".join(f'<path d="{_each("M%d %dh.01", hand)}"/>' for hand in hands)
    symbol, is_open, _ = marker.get("symbol", "circle").partition("-open")
    colour, size, opacity = escape(marker["color"]), marker["size"], marker.get("opacity", 1)
    if symbol == "circle" and not is_open:
        return stretched(paths, f'class="dots" style="stroke:{colour};stroke-width:{size};stroke-opacity:{opacity}"')
    paint = f"fill:none;stroke:{colour};stroke-width:{marker['line']['width']}" if is_open else f"fill:{colour}"
    outline = f'<path d="{_SYMBOLS[symbol]}" transform="scale({size / 2:g})" opacity="{opacity}"/>'
    marks = "".join(f'<svg x="{a / 10}%" y="{b / 10}%" overflow="visible">{outline}</svg>' for a, b in places.tolist())
    return stretched(paths, 'class="dots"') + f'<g style="{paint}">{marks}</g>'


def _heatmap(trace: Json, across: Json, up: Json) -> str:
    """A path for each shade, in which neighbouring cells of a row are one stroke."""
    stops, colours = zip(*trace["colorscale"], strict=True)
    depths = (np.array(trace["z"], dtype=float) - trace["zmin"]) / (trace["zmax"] - trace["zmin"])
    shades = np.nan_to_num(np.interp(depths, stops, range(len(stops))) * _SHADES_A_STOP, nan=-1).round().astype(int)
    height, width = shades.shape
    rows, starts = np.nonzero(np.diff(shades, prepend=-2))
    lengths = np.diff(rows * width + starts, append=shades.size)
    runs, run_shades = np.column_stack([starts, height - 1 - rows, lengths]), shades[rows, starts]
    paths = []
    for shade in np.unique(run_shades[run_shades >= 0]).tolist():
        stop, beyond = divmod(shade, _SHADES_A_STOP)
        colour = colours[stop]
        if beyond:
            colour = f"color-mix(in srgb,{colours[stop + 1]} {beyond / _SHADES_A_STOP:.0%},{colour})"
        paths.append(f'<path style="stroke:{escape(colour)}" d="{_each("M%d %dh%d", runs[run_shades == shade])}"/>')
    (left, right), (low, high) = (shares(axis, trace[each])[[0, -1]] for each, axis in (("x", across), ("y", up)))
    box = f'x="{left:.2%}" y="{1 - high:.2%}" width="{right - left:.2%}" height="{high - low:.2%}"'
    view = f'viewBox="0 -0.5 {width} {height}" preserveAspectRatio="none"'
    return f'<svg class="cells" {box} {view}>{"".join(paths)}</svg>'
