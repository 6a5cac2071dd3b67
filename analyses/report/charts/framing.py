"""Fixes a figure's ranges, ticks and margins, so that svg.py and plotly.js put everything in the same place.

The server does not know the screen, so the ticks are those that fit on a phone.
"""

import html
import math
from collections.abc import Sequence

import numpy as np

from analyses.report.charts.scales import CLOCK_FORMAT, SCALES, Json, shares

# Traces with these roles give way to the data: they widen a range by at most _REACH of the data's own, at each end.
YIELDING = {"line", "confidence", "prediction", "excluded"}
_REACH = 0.5
_PADDING = 0.06
_MOST_TICKS = 8
_MOST_LEVELS_NAMED = 16
# In pixels.
FONT_SIZE = 13
LINE_HEIGHT = 17
_LETTER_WIDTH = 7
_NARROWEST_PLOT = 260
_LEAST_MARGIN = 12


def role(trace: Json) -> str:
    """A trace's `uid` is its role, then a hyphen and whatever tells it from others with that role."""
    return trace["uid"].partition("-")[0]


def bar_ends(trace: Json, letter: str) -> np.ndarray:
    """A row of the lower ends of a trace's error bars along one axis, and a row of the upper. NaN for no bar."""
    sizes = np.array(trace[f"error_{letter}"]["array"], float)
    return np.array(trace[letter], float) + np.array([-sizes, sizes])


def lines_of(markup: str) -> list[str]:
    """The plain lines of a text that was escaped for plotly.js."""
    return [html.unescape(line) for line in markup.split("<br>")]


def frame(figure: Json) -> None:
    """Gives the figure its margins, and whichever ranges and ticks it does not have yet."""
    layout = figure["layout"]
    for letter in "xy":
        axis = layout[f"{letter}axis"]
        if "range" not in axis:
            axis["range"] = _range(figure, letter)
        if "tickvals" not in axis:
            axis["tickvals"], axis["ticktext"] = _ticks(axis, is_across=letter == "x")
    _slant_crowded_labels(layout["xaxis"])
    layout["margin"] = _margins(layout["xaxis"], layout["yaxis"])


def _range(figure: Json, letter: str) -> list[object]:
    axis = figure["layout"][f"{letter}axis"]
    scale = SCALES[axis["type"]]
    firm, yielding = [np.empty(0)], [np.empty(0)]
    if axis.get("rangemode") == "tozero":
        firm.append(np.zeros(1))
    for trace in figure["data"]:
        (yielding if role(trace) in YIELDING else firm).append(scale.numbers(trace[letter]))
        if f"error_{letter}" in trace:  # One huge bar must not squash the rest.
            yielding.append(scale.numbers(bar_ends(trace, letter).ravel().tolist()))
    for shape in figure["layout"].get("shapes", ()):
        if shape.get(f"{letter}ref") != "paper":
            firm.append(scale.numbers([shape[f"{letter}0"], shape[f"{letter}1"]]))
    data, others = (values[np.isfinite(values)] for values in map(np.concatenate, (firm, yielding)))
    low, high = (float(data.min()), float(data.max())) if data.size else (0.0, 0.0)
    if reach := _REACH * (high - low):
        others = others[(others >= low - reach) & (others <= high + reach)]
    low, high = float(others.min(initial=low)), float(others.max(initial=high))
    padding = _PADDING * high - _PADDING * low or max(1.0, abs(low) / 100)
    padding = max(padding, 4 * math.ulp(low))
    return [scale.written(low - padding), scale.written(high + padding)]


def _ticks(axis: Json, *, is_across: bool) -> tuple[list[object], list[str]]:
    scale = SCALES[axis["type"]]
    low, high = scale.ends(axis["range"]).tolist()
    most = min(_MOST_TICKS, math.floor(high) - math.ceil(low) + 1) if axis.get("dtick") == 1 else _MOST_TICKS
    chosen = None
    for values, labels in scale.ticks(low, high, most):
        if chosen and len(values) < 2:
            break
        if axis.get("tickformat") == CLOCK_FORMAT:
            labels = [label.partition("<br>")[0] if ":" in label else "00:00" for label in labels]
        chosen = values, labels
        if not is_across or len(values) <= 2 or _fit_side_by_side(axis, values, labels):
            break
    return chosen or ([], [])


def _width(label: str) -> int:
    return _LETTER_WIDTH * max(map(len, lines_of(label)))


def _fit_side_by_side(axis: Json, values: Sequence[object], labels: Sequence[str]) -> bool:
    halves = np.array([_width(label) / 2 + 3 for label in labels])
    return bool((np.diff(shares(axis, values)) * _NARROWEST_PLOT >= halves[1:] + halves[:-1]).all())


def _slant_crowded_labels(axis: Json) -> None:
    axis["tickangle"] = 0 if _fit_side_by_side(axis, axis["tickvals"], axis["ticktext"]) else -45
    every = math.ceil(len(axis["tickvals"]) / _MOST_LEVELS_NAMED) or 1
    axis["tickvals"], axis["ticktext"] = axis["tickvals"][::every], axis["ticktext"][::every]


def _margins(across: Json, up: Json) -> Json:
    def title_depth(axis: Json) -> int:
        return LINE_HEIGHT * len(lines_of(axis["title"]["text"])) + 14

    left, right = title_depth(up) + max(map(_width, up["ticktext"]), default=0), _LEAST_MARGIN
    depth = LINE_HEIGHT
    for share, label in zip(shares(across, across["tickvals"]).tolist(), across["ticktext"], strict=True):
        if across["tickangle"]:
            before, after = round(_width(label) * 0.7), 0
            depth = max(depth, before + 8)
        else:
            before = after = _width(label) // 2
            depth = max(depth, LINE_HEIGHT * len(lines_of(label)))
        left = max(left, before - round(share * _NARROWEST_PLOT))
        right = max(right, after - round((1 - share) * _NARROWEST_PLOT))
    return {"l": left, "r": right, "t": 10, "b": title_depth(across) + depth}
