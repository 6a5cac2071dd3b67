"""The rows of a fit on a chart: every one, or for large data a density layer or a sample."""

from collections.abc import Sequence

from analyses.fitting.evidence import Density
from analyses.fitting.result import Fit
from analyses.report.charts.colouring import in_group
from analyses.report.charts.figures import Plot, Values
from analyses.report.charts.scales import Json
from analyses.text.digits import count

LEVEL_WIDTH = 0.4  # of the rows at one level of a category, where the levels are 1 apart
_GOLDEN_RATIO = 0.6180339887


def cloud(fit: Fit, plot: Plot, x: Values, y: Values, density: Density | None, *, name: str = "") -> list[Json]:
    """The traces of the rows used. `x` and `y` run parallel to the fit's observations."""
    seen = fit.observations
    if fit.groups:
        return _by_group(fit, plot, x, y)
    if density is None:
        return [plot.points(seen.rows, x, y, name=name)]
    on_top = plot.points(
        [seen.rows[i] for i in seen.extreme],
        [x[i] for i in seen.extreme],
        [y[i] for i in seen.extreme],
        name="Most extreme rows",
    )
    return [plot.density(density), on_top | {"marker": on_top["marker"] | {"size": 5, "opacity": 0.8}}]


def _by_group(fit: Fit, plot: Plot, x: Values, y: Values) -> list[Json]:
    seen, traces = fit.observations, []
    for position, group in enumerate(fit.groups):
        own = [i for i, code in enumerate(seen.x[-1]) if code == position]
        rows, across, up = ([values[i] for i in own] for values in (seen.rows, x, y))
        traces += in_group([plot.points(rows, across, up, among=len(seen.rows))], position, group.name)  # type: ignore[arg-type]
    return traces


def spread_out(row: int, position: float, width: float = LEVEL_WIDTH) -> float:
    """A row's place beside its level's position, so that equal values all show. A row always gets the same one."""
    return position + width * (row * _GOLDEN_RATIO % 1 - 0.5)


def hollow_remark(fit: Fit) -> str:
    return f" Left out and drawn hollow: {count(len(fit.excluded), 'row')}." if fit.excluded else ""


def hollow(plot: Plot, points: Sequence[tuple[int, float | None, float | None]]) -> list[Json]:
    """Excluded rows, each as (row, x, y); one that the model cannot place has a None and is not drawn."""
    placed = [point for point in points if None not in point]
    return [plot.excluded(*zip(*placed, strict=True))] if placed else []


def sample_note(fit: Fit, density: Density | None = None) -> str:
    shown = len(fit.observations.rows)
    if density is not None or shown == fit.model.n:
        return ""
    return f"Shows {shown:,} of {count(fit.model.n, 'row')}: the most extreme, and an even sample of the rest."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
