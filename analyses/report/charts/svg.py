"""Draws a framed figure as SVG, which is on the page before plotly.js is, and just where plotly.js will draw.

Places are percentages and sizes are pixels, so one drawing suits every width. All text goes through `_text`.
"""

import math
from collections.abc import Iterator
from html import escape

from analyses.report.charts.framing import FONT_SIZE, LINE_HEIGHT, lines_of
from analyses.report.charts.marks import shape, stretched, trace_marks
from analyses.report.charts.scales import Json, shares

# Where plotly.js puts the baseline or the end of a text, in pixels from the edge of the plot or of the chart.
_BELOW_AXIS = 19.4
_LEFT_OF_AXIS = 6.6
_TITLE_ABOVE_EDGE = 4
_TITLE_FROM_LEFT = 14
_NOTE_BELOW_TOP = 13.5
_NOTE_ABOVE_FOOT = 4
_ANCHORS = {"middle left": "end", "middle right": "start"}


def svg(figure: Json) -> str:
    layout = figure["layout"]
    across, up, margin = layout["xaxis"], layout["yaxis"], layout["margin"]
    layers = "".join(
        f'<g data-layer="{escape(trace["uid"])}">{trace_marks(trace, across, up)}{_point_labels(trace, across, up)}</g>'
        for trace in sorted(figure["data"], key=lambda trace: trace["type"] != "heatmap")  # Grids lie lowest.
    )
    shapes = "".join(shape(each, across, up) for each in layout.get("shapes", ()))
    notes = "".join(map(_annotation, layout.get("annotations", ())))
    padding = " ".join(f"{margin[side]}px" for side in "trbl")
    return (
        f'<svg class="ready" style="padding:{padding}" font-size="{FONT_SIZE}" text-anchor="middle" aria-hidden="true">'
        f"{_grid(across, up)}<svg>{layers}{shapes}</svg>{notes}"
        f"{''.join(_labels(across, up, margin))}</svg>"
    )


def _text(markup: str, x: str, y: str, *, dx: float = 0, dy: float = 0, angle: int = 0, anchor: str = "") -> str:
    """At (x, y), turned about that place by `angle`, then moved by pixels."""
    anchor = anchor and f' text-anchor="{anchor}"'
    place = f'transform="rotate({angle})"' if angle else f'x="{x}" y="{y}"'
    lines = "".join(
        f'<text {place} dx="{dx:g}" dy="{dy + LINE_HEIGHT * i:g}"{anchor}>{escape(line)}</text>'
        for i, line in enumerate(lines_of(markup))
    )
    return f'<svg x="{x}" y="{y}" overflow="visible">{lines}</svg>' if angle else lines


def _annotation(note: Json) -> str:
    """Text in a corner of the plot."""
    first = _NOTE_BELOW_TOP if note["y"] else -_NOTE_ABOVE_FOOT - LINE_HEIGHT * note["text"].count("<br>")
    place = f"{note['x']:.0%}", f"{1 - note['y']:.0%}"
    text = _text(
        note["text"], *place, dx=note["xshift"], dy=first - note["yshift"], anchor="end" if note["x"] else "start"
    )
    return f'<g style="fill:{escape(note["font"]["color"])}">{text}</g>'


def _grid(across: Json, up: Json) -> str:
    upright = "".join(f"M{1000 * share:.1f} 0v1000" for share in shares(across, across["tickvals"]))
    level = "".join(f"M0 {1000 - 1000 * share:.1f}h1000" for share in shares(up, up["tickvals"]))
    grid = "".join(lines for axis, lines in ((across, upright), (up, level)) if axis.get("showgrid", True))
    return stretched(f'<path class="grid-lines" d="{grid}"/><path class="axis-lines" d="M0 0v1000h1000"/>')


def _labels(across: Json, up: Json, margin: Json) -> Iterator[str]:
    for share, label in zip(shares(across, across["tickvals"]), across["ticktext"], strict=True):
        if angle := across["tickangle"]:
            yield _text(label, f"{share:.2%}", "100%", dx=-9.1, dy=15.7, angle=angle, anchor="end")
        else:
            yield _text(label, f"{share:.2%}", "100%", dy=_BELOW_AXIS)
    for share, label in zip(shares(up, up["tickvals"]), up["ticktext"], strict=True):
        rise = LINE_HEIGHT * label.count("<br>") / 2
        yield _text(label, "0", f"{1 - share:.2%}", dx=-_LEFT_OF_AXIS, dy=0.35 * FONT_SIZE - rise, anchor="end")
    title = across["title"]["text"]
    yield _text(title, "50%", "100%", dy=margin["b"] - _TITLE_ABOVE_EDGE - LINE_HEIGHT * title.count("<br>"))
    yield _text(up["title"]["text"], "0", "50%", dy=_TITLE_FROM_LEFT - margin["l"], angle=-90)


def _point_labels(trace: Json, across: Json, up: Json) -> str:
    if trace.get("mode") != "text":
        return ""
    places = zip(trace["text"], trace["textposition"], shares(across, trace["x"]), shares(up, trace["y"]), strict=True)
    labels = (
        _text(text, f"{x:.2%}", f"{1 - y:.2%}", dy=3, anchor=_ANCHORS[position])
        for text, position, x, y in places
        if not math.isnan(x + y)
    )
    return f'<g font-size="{trace["textfont"]["size"]}">{"".join(labels)}</g>'
