"""Puts the titles and ranges that were asked for on a figure."""

import math
from dataclasses import replace

import numpy as np

from analyses.report.charts.clouds import joined
from analyses.report.charts.figures import Chart, set_title
from analyses.report.charts.framing import role
from analyses.report.charts.looks import ChartLook
from analyses.report.charts.scales import SCALES, Json, shares
from analyses.tables.typed import number_readings, typed_moment, typed_number
from analyses.text.digits import count
from analyses.text.notices import Refusal

_FARTHEST = 1e300


def styled(drawn: Chart, look: ChartLook) -> Chart:
    """The chart with the titles and ranges asked for. Its note says if a range is unusable, or hides rows."""
    layout, remarks = drawn.figure["layout"], []
    if not look.x_min and _starts_at_intercept(drawn.figure):
        look = replace(look, x_min="0")  # The line then meets the y axis, where its intercept is read.
    for letter in "xy":
        axis = layout[f"{letter}axis"]
        if title := look.title_of(letter):
            set_title(layout, letter, title)
        if any(look.ends_of(letter)) and axis.get("showgrid", True):  # An axis of categories has no grid.
            try:
                axis["range"] = _range_asked(axis, look, letter)
                del axis["tickvals"], axis["ticktext"]
            except Refusal as refusal:
                remarks.append(f"The range of the {letter} axis was not used. {refusal.message}")
    if hidden := _rows_outside(drawn.figure):
        remarks.append(f"{count(hidden, 'point')} {'is' if hidden == 1 else 'are'} outside the ranges chosen.")
    if look.chart_title:
        layout.get("meta", {}).pop("title", None)
    return replace(drawn, title=look.chart_title or drawn.title, note=joined(*remarks, drawn.note))


def _starts_at_intercept(figure: Json) -> bool:
    extended = [trace for trace in figure["data"] if role(trace) == "extension"]
    if not extended or figure["layout"]["xaxis"]["type"] != "linear":
        return False
    return min(x for trace in figure["data"] for x in trace["x"] if x is not None) == 0


def _rows_outside(figure: Json) -> int:
    outside = 0
    for trace in figure["data"]:
        if role(trace) == "points":
            x, y = (abs(shares(figure["layout"][f"{letter}axis"], trace[letter]) - 0.5) for letter in "xy")
            outside += int(((x > 0.5 + 1e-9) | (y > 0.5 + 1e-9)).sum())
    return outside


def typed_ends(look: ChartLook, letter: str, *, is_log: bool) -> list[float | None]:
    """The ends asked for on an axis of numbers, with None for one that is absent or unusable."""
    ends: list[float | None] = []
    for text in look.ends_of(letter):
        try:
            ends.append(_number(text, is_log=is_log) if text else None)
        except Refusal:
            ends.append(None)
    return ends


def _range_asked(axis: Json, look: ChartLook, letter: str) -> list[object]:
    """The axis's range, with the ends that were typed. Refuses those that make no range."""
    scale = SCALES[axis["type"]]
    ends = scale.ends(axis["range"]).tolist()
    for at, text in enumerate(look.ends_of(letter)):
        if text and axis["type"] == "date":
            if number_readings(text) and len(text.strip()) != 4:
                raise Refusal("bad_option", f"“{text}” is not a date, such as 2024-03-01.")
            moment = typed_moment(f"{text.strip()}-01-01" if number_readings(text) else text, letter, "")
            ends[at] = float(scale.numbers([str(np.datetime64(moment, "us"))])[0])
        elif text:
            ends[at] = float(scale.numbers([_number(text, is_log=axis["type"] == "log")])[0])
    low, high = ends
    if not high - low > 64 * max(math.ulp(low), math.ulp(high), 1e-300):
        raise Refusal("bad_option", "Its start must be below its end.")
    return [scale.written(low), scale.written(high)]


def _number(text: str, *, is_log: bool) -> float:
    value = typed_number(text, "An axis", "")
    if abs(value) > _FARTHEST or (is_log and value <= 0):
        raise Refusal("bad_option", f"{text} has no place on {'a logarithmic' if is_log else 'an'} axis.")
    return value
