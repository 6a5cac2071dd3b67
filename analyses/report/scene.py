"""A small straight line's points, for the scripts that draw them: the live view and the steps' pictures."""

import json
from dataclasses import asdict, dataclass

from analyses.by_hand.exact import ALL_ROWS_UP_TO
from analyses.fitting.result import Fit
from analyses.report.prose.labels import on_fitted_scale

MOST_POINTS = ALL_ROWS_UP_TO
# A browser has only doubles, whose squares must stay finite and which must keep digits to drag with.
_SMALLEST_RANGE, _LARGEST_VALUE, _MOST_VALUE_PER_RANGE = 1e-30, 1e30, 1e10


@dataclass(frozen=True)
class Scene:
    """On the fitted scale, so a logarithm is already taken."""

    names: tuple[str, str]
    points: tuple[tuple[float, float], ...]

    @property
    def json(self) -> str:
        return json.dumps(asdict(self) | {"most": MOST_POINTS}, separators=(",", ":"), ensure_ascii=False)


def scene_of(fit: Fit) -> Scene | None:
    """None unless plain least squares on the points gives the fit's own line."""
    if not fit.is_textbook_line or fit.model.n > MOST_POINTS or fit.model.chi_squared is not None:
        return None
    points = tuple((float(row.x[0]), float(row.y)) for row in fit.sums.rows)
    if not all(map(_can_be_drawn, zip(*points, strict=True))):
        return None
    return Scene((on_fitted_scale(fit.predictors[0]), on_fitted_scale(fit.response)), points)


def _can_be_drawn(values: tuple[float, ...]) -> bool:
    size, extent = max(map(abs, values)), max(values) - min(values)
    return size < _LARGEST_VALUE and (not extent or extent > max(_SMALLEST_RANGE, size / _MOST_VALUE_PER_RANGE))
