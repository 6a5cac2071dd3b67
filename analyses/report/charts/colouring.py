"""Tells groups apart on one chart, by colour and by shape, so that no reader needs to see the colour."""

from collections.abc import Iterable

from analyses.report.charts.figures import plain_text
from analyses.report.charts.framing import role
from analyses.report.charts.scales import Json
from analyses.text.wording import shortened

# Their counts share no factor, so no two of the first 56 groups look alike.
_COLOURS = 7  # --chart-group-0 and so on, in charts.css
_SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "star", "x")
_DASHES = (None, "9px,4px", "2px,3px", "9px,3px,2px,3px")  # for each round of the colours
_LONGEST_NAME = 40


def in_group(traces: Iterable[Json], position: int, name: str, remark: str = "") -> list[Json]:
    """The traces in the look of the group at this position, with one entry in the key, which switches them all.

    Each must have a role of its own. `name` is plain text, and so is `remark`, which follows it in the key.
    """
    label = plain_text(shortened(name, _LONGEST_NAME))
    styled = [_styled(trace, position, label) for trace in traces]
    listed = min(styled, key=lambda trace: (role(trace) != "points", role(trace) != "line"))
    listed["showlegend"] = True
    listed["name"] = plain_text(name + remark)
    return styled


def _styled(trace: Json, position: int, label: str) -> Json:
    colour, group = f"var(--chart-group-{position % _COLOURS})", f"group-{position}"
    trace = trace | {"uid": f"{role(trace)}-{position}", "legendgroup": group, "name": label, "showlegend": False}
    if "marker" in trace:
        symbol = _SHAPES[position % len(_SHAPES)]
        if trace["marker"].get("symbol", "").endswith("-open"):
            symbol += "-open"
        trace["marker"] = trace["marker"] | {"color": colour, "symbol": symbol}
        if symbol.startswith("triangle"):  # It has half the area of the others.
            trace["marker"]["size"] = round(trace["marker"]["size"] * 1.25, 1)
    if "fill" in trace:
        trace |= {"fillcolor": colour, "opacity": 0.14}
    elif "line" in trace:
        dash = _DASHES[position // _COLOURS % len(_DASHES)]
        trace["line"] = ({"dash": dash} if dash else {}) | trace["line"] | {"color": colour}
    for bars in {"error_x", "error_y"} & trace.keys():
        trace[bars] = trace[bars] | {"color": colour}
    if "customdata" in trace:
        trace["hovertemplate"] = trace["hovertemplate"].replace("</b>", "</b><br>%{meta[2]}", 1)
        trace["meta"] = [*trace["meta"], label]
    return trace
