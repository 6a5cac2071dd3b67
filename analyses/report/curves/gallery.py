"""The shapes that a user may choose from, each drawn on their rows, closest first."""

import math
from dataclasses import dataclass

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.previews import POLYNOMIALS, Cloud, Sketch, cloud_of, preview
from analyses.fitting.diagnostics.row_measures import even_sample
from analyses.fitting.result import Fit
from analyses.report.curves.other_way import as_a_line, asking_for
from analyses.report.prose.units import with_unit
from analyses.text.digits import figure
from analyses.text.notices import Option

# Each shape's title, its formula, and where it is met.
SHAPES = {
    "line": ("Straight line", "a + b·x", "The same change in y for every step in x."),
    "quadratic": ("Quadratic", "a + b·x + c·x²", "One gentle bend: a thrown ball, or a detector near its limit."),
    "exponential": ("Exponential", "a·e^(k·x)", "Growth or decay by a steady share: cultures, radioactivity."),
    "power": ("Power law", "a·x^b", "Scaling from 0: a pendulum's period, body size, inverse squares."),
    "plateau": ("Approach to a plateau", "c + a·e^(−k·x)", "Cooling, charging, or decay above a background."),
    "michaelis_menten": ("Michaelis–Menten", "Vmax·x/(Km + x)", "Saturation from 0: enzyme rates and binding."),
    "logistic": ("Logistic growth", "top/(1 + e^(−k·(x − midpoint)))", "An S from 0 to a ceiling: a population."),
    "logistic4": (
        "Dose–response (4PL)",
        "bottom + (top − bottom)/(1 + (EC50/x)^hill)",
        "An S between two levels, on a log scale of dose: ELISA, EC50 and IC50.",
    ),
    "gaussian": ("Gaussian peak", "height·e^(−½((x − centre)/width)²)", "One bell-shaped peak, as in a spectrum."),
}
_AS_GOOD = 2  # in Akaike's criterion, by custom
_DOTS = 150
_WIDTH, _HEIGHT, _MARGIN = 240, 120, 8


@dataclass(frozen=True)
class ShapeCard:
    title: str
    formula: str
    use: str
    options: tuple[Option, ...]
    remark: str
    line: str = ""  # an SVG path; empty where the shape has no answer
    badge: str = ""


@dataclass(frozen=True)
class Gallery:
    dots: str  # an SVG path
    is_logarithmic: bool
    group: str
    fitting: tuple[ShapeCard, ...]
    unsuited: tuple[ShapeCard, ...]


def gallery_of(fit: Fit) -> Gallery | None:
    """Every shape on the fit's rows, or on its first group's. None where they cannot be drawn against one x."""
    group, fit = (fit.groups[0].name, fit.groups[0].fit) if fit.groups else ("", fit)
    if (cloud := cloud_of(fit)) is None:
        return None
    tried = {name: preview(cloud, name) for name in SHAPES}
    fitting = {name: each for name, each in tried.items() if isinstance(each, Sketch)}
    order = sorted(fitting, key=lambda name: (bool(fitting[name].doubt), fitting[name].score))
    cards = []
    for name in order:
        each = fitting[name]
        is_close = not each.doubt and each.score <= fitting[order[0]].score + _AS_GOOD < math.inf
        # Under weights, the shape with the least plain miss need not be the closest.
        miss = f"A typical row misses it by {with_unit(figure(each.miss, 2), fit.response.unit)}."
        cards.append(
            ShapeCard(
                *SHAPES[name],
                _options(cloud, name),
                f"{miss} {each.doubt}".strip() if cloud.weights is None else each.doubt,
                "M" + "L".join(_points(cloud, cloud.along, each.heights)),
                ("Closest" if name == order[0] else "About as close") if is_close else "",
            )
        )
    shown = even_sample(len(cloud.x), _DOTS)
    dots = "".join(f"M{point}h0" for point in _points(cloud, cloud.x[shown], cloud.y[shown]))
    unsuited = (ShapeCard(*SHAPES[name], (), why) for name, why in tried.items() if isinstance(why, str))
    return Gallery(dots, cloud.is_logarithmic, group, tuple(cards), tuple(unsuited))


def _options(cloud: Cloud, name: str) -> tuple[Option, ...]:
    if name in POLYNOMIALS:
        return (asking_for(f"Fit the {name}", degree=str(POLYNOMIALS[name])),)
    has_logs = cloud.y.min() > 0 and (name == "exponential" or (name == "power" and cloud.x.min() > 0))
    direct = asking_for("Fit this curve", curve=name)
    return (direct, as_a_line(name, "Fit it as a spreadsheet's trendline")) if has_logs else (direct,)


def _points(cloud: Cloud, x: Floats, y: Floats) -> list[str]:
    """Places in the sketch, as an SVG path has them. On a log axis, an x of 0 is at the left edge."""
    ends = cloud.along[[0, -1]]
    if cloud.is_logarithmic:
        x, ends = np.log(np.maximum(x, ends[0] / 2)), np.log(ends / [2 if cloud.x.min() == 0 else 1, 1])
    across = _MARGIN + (x - ends[0]) / np.ptp(ends) * (_WIDTH - 2 * _MARGIN)
    down = _HEIGHT - _MARGIN - np.clip((y - cloud.y.min()) / np.ptp(cloud.y), -1, 2) * (_HEIGHT - 2 * _MARGIN)
    return [f"{a:.1f} {b:.1f}" for a, b in zip(across, down, strict=True) if math.isfinite(b)]
