"""The t distribution with the tails of a p-value shaded, as the paths of a small SVG."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from analyses.text.digits import MINUS, count, figure

_HALF_WIDTH, _BASELINE, _HEIGHT = 170, 100, 92  # in the template's viewBox, which is centred on t = 0
_NARROWEST, _WIDEST = 4.0, 7.0  # how far along t the picture reaches
_LEAST_LABELLED = 0.6  # a smaller t would have its label on top of the 0


@dataclass(frozen=True)
class TCurve:
    """Each path is the right half, which the template mirrors."""

    curve: str
    tail: str
    cut: str  # where t falls
    labels: tuple[str, str]
    description: str


def t_curve(t: Fraction, df: int) -> TCurve:
    size = float(min(abs(t), Fraction(_WIDEST)))
    reach = min(max(_NARROWEST, 1.3 * size), _WIDEST)

    def points(start: float, number: int) -> str:
        along = np.linspace(start, reach, number)
        heights = np.exp(-(df + 1) / 2 * np.log1p(along**2 / df))
        corners = zip((along / reach * _HALF_WIDTH).tolist(), (_BASELINE - heights * _HEIGHT).tolist(), strict=True)
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)

    cut, text = f"{size / reach * _HALF_WIDTH:.1f}", figure(abs(t))
    description = f"The t distribution with {count(df, 'degree')} of freedom. "
    if size == _WIDEST:
        description += f"The tails beyond ±{text} lie outside the picture. Their area together is p."
    elif t:
        description += f"The tails beyond ±{text} are shaded. Their area together is p."
    else:
        description += "With t at 0, the whole of it is shaded."
    labels = (MINUS + text, text) if _LEAST_LABELLED < size < _WIDEST else ("", "")
    tail = f"M{cut},{_BASELINE} {points(size, 24)} V{_BASELINE}Z"
    return TCurve(f"M{points(0, 45)}", tail, cut, labels, description)
