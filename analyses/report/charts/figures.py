"""The parts of a Plotly figure, as plain dicts: plotly.graph_objects takes longer to build one than the fit takes.

Colours are CSS variables, which charts.js resolves for plotly.js, so that one figure serves light, dark and print.
"""

import html
import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.evidence import Density
from analyses.fitting.result import Variable
from analyses.report.charts.framing import FONT_SIZE, frame
from analyses.report.charts.key import Key, key_of
from analyses.report.charts.scales import CLOCK_FORMAT, Json
from analyses.report.charts.svg import svg
from analyses.report.prose.labels import axis_title, shown_name
from analyses.tables.typed import MICROSECONDS_A_DAY
from analyses.text.digits import digits_to_resolve
from analyses.text.wording import shortened

Values = Sequence[float] | Sequence[float | None]

ACCENT = "var(--accent)"
INK = "var(--ink)"
MUTED = "var(--muted)"
_TITLE_ACROSS, _TITLE_UP = 40, 32  # characters that fit along each axis, on a phone
_LONGEST_TITLE = 70
_AT_THE_EDGE = 500  # plotly.js stops a title at the chart's edge, wherever the tick labels end
_DIGITS_OF_DATA = 6
_DIGITS_OF_RESULTS = 5
_MARKERS = ((60, 9, 0.85), (300, 6.5, 0.65), (math.inf, 5, 0.55))  # up to so many rows: the size, and the opacity


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    description: str  # the text alternative
    figure: Json
    note: str = ""  # shown under the chart

    def __post_init__(self) -> None:
        frame(self.figure)

    @property
    def svg(self) -> str:
        return svg(self.figure)

    @property
    def key(self) -> Key:
        return key_of(self.figure)

    @property
    def figure_json(self) -> str:
        return json.dumps(self.figure, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def plain_text(text: str) -> str:
    """Escapes text for plotly.js, which reads tags, entities and %{fields}, but not the entities for quotes."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def set_title(layout: Json, letter: str, title: str, whole: str = "") -> None:
    """Gives an axis its title, cut and wrapped for a phone. `meta` then has it whole, for a saved image."""
    cut, whole = shortened(title, _LONGEST_TITLE), whole or title
    lines = textwrap.wrap(cut, _TITLE_ACROSS if letter == "x" else _TITLE_UP)
    text = "<br>".join(map(plain_text, lines))
    layout[f"{letter}axis"]["title"] = {"text": text, "standoff": _AT_THE_EDGE, "font": {"size": FONT_SIZE}}
    layout.get("meta", {}).pop(f"{letter}axis", None)
    if lines != [whole]:
        layout.setdefault("meta", {})[f"{letter}axis"] = plain_text(whole)


@dataclass(frozen=True)
class Axis:
    """How one quantity is titled, written into a trace and shown on hover."""

    title: str
    digits: int = _DIGITS_OF_RESULTS
    origin: np.datetime64 | None = None  # set where values are days since this moment
    levels: tuple[str, ...] = ()  # set where values are positions among these
    is_time_of_day: bool = False
    is_log: bool = False
    whole_title: str = ""  # where `title` may have been cut
    is_offset: bool = False  # as timestamps are: the values share their first digits, so ticks are long

    @classmethod
    def spanning(cls, title: str, values: Sequence[float], digits: int = _DIGITS_OF_RESULTS) -> "Axis":
        low, high = min(values), max(values)
        whole_digits = len(f"{max(-low, high):.0f}")
        needed = digits_to_resolve(low, high, digits)
        is_offset = low < high and needed > digits + 3
        return cls(title, max(needed, whole_digits) if whole_digits <= 15 else needed, is_offset=is_offset)

    @classmethod
    def of(cls, variable: Variable) -> "Axis":
        """A column in its original units."""
        if variable.kind == "date":
            origin = np.datetime64(variable.origin_moment, "us")
            return cls(shortened(variable.name), origin=origin, is_time_of_day=variable.is_time_of_day)
        if variable.kind == "category":
            return cls(shortened(variable.name), digits=4, levels=variable.levels)
        axis = cls.spanning(axis_title(variable), (variable.low, variable.high), _DIGITS_OF_DATA)
        return replace(axis, whole_title=axis_title(variable, shown_name(variable)))

    def data(self, values: Values) -> list[Any]:
        """Values as a trace holds them, without the digits that no screen could show, which halves the page."""
        if self.origin is None:
            form = f"%.{self.digits}g"
            lowest = 0 if self.is_log else -math.inf
            return [None if v is None or not lowest < v < math.inf else float(form % v) for v in values]
        elapsed = np.round(np.array(values, dtype=float) * MICROSECONDS_A_DAY, -2)
        moments = np.datetime_as_string(self.origin + elapsed.astype("timedelta64[us]"), unit="auto")
        return [None if moment == "NaT" else moment for moment in moments.tolist()]

    def layout(self) -> Json:
        axis: Json = {
            "type": "log" if self.is_log else "linear" if self.origin is None else "date",
            "gridcolor": "var(--chart-grid)",
            "linecolor": "var(--control)",
            "zeroline": False,
            "ticks": "",
            "ticklabelstandoff": 3,
            "ticklabeloverflow": "allow",  # spares measuring each label; the margins make room
        }
        if self.levels:
            names = [plain_text(shortened(level, 24)) for level in self.levels]
            ticks = {"tickvals": list(range(len(names))), "ticktext": names}
            return axis | ticks | {"range": [-0.6, len(names) - 0.4], "showgrid": False}
        if self.origin is None:
            axis |= {"exponentformat": "power", "minexponent": 5, "hoverformat": f".{self.digits}~g"}
        if self.is_time_of_day:
            axis |= {"tickformat": CLOCK_FORMAT, "hoverformat": CLOCK_FORMAT}
        if self.is_offset:
            axis |= {"tickformat": ",.15~g", "nticks": 4}
        return axis


@dataclass(frozen=True)
class Plot:
    """Makes the traces and the figure for a pair of axes. A trace's `uid` gives its role: see `framing.role`."""

    x: Axis
    y: Axis

    def points(self, rows: Sequence[int], x: Values, y: Values, *, name: str = "", among: int = 0) -> Json:
        """Rows as dots, fainter the more there are. `among` counts the whole chart's, if these are only some."""
        size, opacity = next((size, opacity) for most, size, opacity in _MARKERS if (among or len(rows)) <= most)
        return self._rows("points", name, rows, x, y) | {"marker": {"color": INK, "size": size, "opacity": opacity}}

    def excluded(self, rows: Sequence[int], x: Values, y: Values) -> Json:
        marker = {"symbol": "circle-open", "color": INK, "size": 9, "line": {"width": 1.5}}
        return self._rows("excluded", "Left out", rows, x, y, ", left out") | {"marker": marker}

    def _rows(self, uid: str, name: str, rows: Sequence[int], x: Values, y: Values, remark: str = "") -> Json:
        # Names go through `meta`, since a hover template would read the %{y} in one as a field.
        x_line = "" if self.x.levels else "<br>%{meta[0]}: %{x}"
        return self.trace(uid, name, x, y) | {
            "mode": "markers",
            "customdata": list(rows),
            "meta": [plain_text(shortened(axis.title, 40)) for axis in (self.x, self.y)],
            "hoverinfo": "all",
            "hovertemplate": f"<b>Row %{{customdata}}{remark}</b>{x_line}<br>%{{meta[1]}}: %{{y}}<extra></extra>",
        }

    def line(self, name: str, x: Values, y: Values) -> Json:
        return self.trace("line", name, x, y) | {"line": {"color": ACCENT, "width": 2.25}}

    def means(self, name: str, x: Values, y: Values, marker: Json) -> Json:
        """The fitted value at each level of a category."""
        hover = {"hoverinfo": "all", "hovertemplate": "Fitted value: %{y}<extra></extra>"}
        return self.trace("means", name, x, y) | {"mode": "markers", "marker": marker | {"size": 11}} | hover

    def band(self, name: str, x: Floats, low: Floats, high: Floats) -> Json:
        """One outline for each stretch where both edges exist, since undoing a transform can lose an edge."""
        present = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
        xs: list[float | None] = []
        ys: list[float | None] = []
        for run in np.split(present, np.flatnonzero(np.diff(present) > 1) + 1):
            xs += [*x[run].tolist(), *x[run[::-1]].tolist(), None]
            ys += [*low[run].tolist(), *high[run[::-1]].tolist(), None]
        look = {"fill": "toself", "fillcolor": "var(--chart-band)", "line": {"width": 0}}
        return self.trace("confidence", name, xs, ys) | look

    def guide(self, uid: str, name: str, x: Values, y: Values, *, dash: str = "5px,4px", width: float = 1.25) -> Json:
        return self.trace(uid, name, x, y) | {"line": {"color": ACCENT, "width": width, "dash": dash}}

    def trace(self, uid: str, name: str, x: Values, y: Values) -> Json:
        """Only a trace with a name is listed in the key."""
        return {
            "type": "scatter",
            "uid": uid,
            "name": name,
            "showlegend": bool(name),
            "mode": "lines",
            "hoverinfo": "skip",
            "x": self.x.data(x),
            "y": self.y.data(y),
        }

    def density(self, density: Density) -> Json:
        """A grid of counts, shaded by logs. The palest colour is plain to see, so a cell with one row shows."""
        counts = density.counts
        most = max(2, *map(max, counts))
        shades = 4
        return {
            "type": "heatmap",
            "uid": "density",
            "name": "Density of rows",
            "showlegend": True,
            "x": self.x.data(np.linspace(*density.x_range, len(counts[0]) + 1).tolist()),
            "y": self.y.data(np.linspace(*density.y_range, len(counts) + 1).tolist()),
            "z": [[cell or None for cell in row] for row in counts],
            "zmin": 1,
            "zmax": most,
            "colorscale": [
                [(most ** (shade / shades) - 1) / (most - 1), f"var(--chart-density-{shade})"]
                for shade in range(shades + 1)
            ],
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": "Rows here: %{z:,}<extra></extra>",
        }

    def figure(self, traces: Sequence[Json], **layout: Any) -> Json:
        figure: Json = {
            "data": list(traces),
            "layout": {
                "xaxis": self.x.layout(),
                "yaxis": self.y.layout(),
                "font": {"color": MUTED, "size": FONT_SIZE},
                "hoverlabel": {"bgcolor": "var(--surface)", "bordercolor": MUTED, "font": {"color": INK}},
                "hovermode": "closest",
                "showlegend": False,
                "paper_bgcolor": "rgba(0,0,0,0)",
                "plot_bgcolor": "rgba(0,0,0,0)",
                **layout,
            },
        }
        for letter, axis in (("x", self.x), ("y", self.y)):
            set_title(figure["layout"], letter, axis.title, axis.whole_title)
        return figure


def zero_line() -> Json:
    line = {"color": ACCENT, "width": 1.5}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": line}
