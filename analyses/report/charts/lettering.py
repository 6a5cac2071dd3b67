"""Lines of text inside a chart's axes, in the corner where they hide the least."""

import textwrap
from collections.abc import Sequence

import numpy as np

from analyses.fitting.result import Fit
from analyses.report.charts.figures import INK, plain_text
from analyses.report.charts.framing import FONT_SIZE, role
from analyses.report.charts.scales import Json, shares
from analyses.report.families import report_of
from analyses.report.prose.equations import equation_pieces
from analyses.text.digits import share

_LETTERS_ACROSS = 38  # on a phone
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))  # in order of preference
_WIDTH, _HEIGHT = 0.6, 0.25  # of the plot, that a text may take


def equation_lines(fit: Fit) -> list[str]:
    about = "" if fit.spec.intercept else " (about 0)"
    r_squared = [] if fit.model.r_squared is None else [f"R²{about} = {share(fit.model.r_squared)}"]
    return [report_of(fit).equation(), *r_squared]


def write_on(figure: Json, lines: Sequence[str]) -> None:
    layout = figure["layout"]
    marks = [trace for trace in figure["data"] if role(trace) in ("points", "line", "extension")]
    x, y = (shares(layout[f"{letter}axis"], [value for trace in marks for value in trace[letter]]) for letter in "xy")
    across, up = min(_CORNERS, key=lambda at: np.sum((abs(x - at[0]) < _WIDTH) & (abs(y - at[1]) < _HEIGHT)))
    side = "right" if across else "left"
    wrapped = (part for line in lines for part in _wrapped(line))
    layout["annotations"] = [
        {
            "text": "<br>".join(map(plain_text, wrapped)),
            "name": "<br>".join(map(plain_text, lines)),  # An image has room for longer lines.
            **{"xref": "paper", "x": across, "xanchor": side, "xshift": -8 if across else 8, "align": side},
            **{"yref": "paper", "y": up, "yanchor": "top" if up else "bottom", "yshift": -4 if up else 4},
            **{"showarrow": False, "borderpad": 0, "borderwidth": 0, "font": {"color": INK, "size": FONT_SIZE}},
        }
    ]


def _wrapped(line: str) -> list[str]:
    """Broken between its terms, where that is enough."""
    lines: list[str] = []
    for piece in equation_pieces(line):
        if lines and len(f"{lines[-1]} {piece}") <= _LETTERS_ACROSS:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return [part for each in lines for part in textwrap.wrap(each, _LETTERS_ACROSS)]
