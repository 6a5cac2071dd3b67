"""y against one x: the rows, with a line or curve through them, or through each group of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.result import ExcludedPoint, Fit
from analyses.report.charts.clouds import cloud, hollow, hollow_remark, joined, sample_note
from analyses.report.charts.colouring import in_group
from analyses.report.charts.error_bars import extreme_lines, with_placed_bars
from analyses.report.charts.figures import Axis, Chart, Plot, plain_text
from analyses.report.charts.framing import role
from analyses.report.charts.lettering import equation_lines
from analyses.report.charts.looks import Axes, ChartLook
from analyses.report.charts.placing import Placing, axes_of
from analyses.report.charts.scales import Json
from analyses.report.charts.styling import typed_ends
from analyses.report.families import report_of
from analyses.report.prose.labels import extent, on_fitted_scale, plain_name, shown_name, x_label
from analyses.report.prose.sentences import default_title
from analyses.text.digits import count, percent
from analyses.text.wording import shortened

_POINTS_ALONG_A_LINE = 40
_MOST_GROUPS_WITH_BANDS = 4
# From the lowest. The rows lie above them all.
_LAYERS = ("prediction", "confidence", "extension", "steepest", "shallowest", "line")


@dataclass(frozen=True)
class Strand:
    """One line and its rows."""

    name: str
    placing: Placing
    positions: Sequence[int]  # among its fit's observations
    excluded: Sequence[ExcludedPoint]
    level: int | None = None  # of the category, where one fit draws every line

    @property
    def fit(self) -> Fit:
        return self.placing.fit


def scatter(fit: Fit, confidence: float, look: ChartLook) -> Chart:
    axes = axes_of(fit, look)
    fitted = axes is Axes.FITTED
    placing = Placing.of(fit, fitted=fitted)
    strands = list(_strands(fit, fitted=fitted))
    x_axis, no_log_x = _perhaps_log(placing.x_axis, placing.x(fit.observations.x), axes.is_log("x"))
    y_axis, no_log_y = _perhaps_log(placing.y_axis, placing.y(fit.observations.y), axes.is_log("y"))
    plot, seen = Plot(x_axis, y_axis), fit.observations
    is_plain = placing.is_original and not (x_axis.is_log or y_axis.is_log)
    density = seen.scatter_density if is_plain and len(fit.predictors) == 1 else None
    has_bands = not look.hide_bands and len(strands) <= _MOST_GROUPS_WITH_BANDS
    traces: list[Json] = []
    for position, strand in enumerate(strands):
        own = [*_lines(strand, plot, confidence, look, has_bands=has_bands, is_alone=len(strands) == 1)]
        own += cloud(fit, plot, seen.x[0], seen.y, density) if density else [_points(strand, plot, len(seen.rows))]
        own += _left_out(strand, plot)
        own = [with_placed_bars(strand.placing, trace) for trace in own]
        if look.extremes and len(strands) == 1:
            own += extreme_lines(placing, plot)
        traces += own if len(strands) == 1 else in_group(own, position, strand.name, _label(strand, look))
    traces.sort(key=lambda trace: _LAYERS.index(role(trace)) if role(trace) in _LAYERS else len(_LAYERS))
    figure = plot.figure(traces)
    # Least squares makes these squares small only where y is drawn as it was fitted and every row counts alike.
    is_as_fitted = fit.response.kind == "number" and (placing.transforms_y or not fit.response.transform)
    if len(strands) == 1 and is_as_fitted and not (density or fit.spec.weights or x_axis.is_log or y_axis.is_log):
        figure["layout"].setdefault("meta", {})["fitted"] = plot.y.data(seen.fitted)
    is_shaded = any(role(trace) == "confidence" for trace in traces)
    shading = f"Shading is each {percent(confidence)} confidence band." if is_shaded and len(strands) > 1 else ""
    note = joined(no_log_x, no_log_y, shading, sample_note(fit, density))
    bands = f", with {percent(confidence)} confidence and prediction bands" if is_shaded and not shading else ""
    if is_plain:
        _keep_whole_title(figure, placing)
    return Chart("scatter", title_of(placing), _description(placing, plot, len(strands), bands), figure, note)


def _keep_whole_title(figure: Json, placing: Placing) -> None:
    """Where the title has cut a long name short, `meta` gets it whole, for a saved image."""
    fit = placing.fit
    each = f", for each {fit.spec.by}" if fit.spec.by else ""
    whole = f"{shown_name(fit.response)} against {placing.column.name}{each}"
    if title_of(placing).count("…") > whole.count("…"):
        figure["layout"].setdefault("meta", {})["title"] = plain_text(whole)


def title_of(placing: Placing) -> str:
    fit = placing.fit
    if placing.is_original:
        return default_title(fit)
    y = on_fitted_scale(fit.response) if placing.transforms_y else plain_name(fit.response)
    x = plain_name(placing.column) if placing.base is None else x_label(fit, placing.base)
    return f"{y} against {x}" + (f", for each {shortened(fit.spec.by)}" if fit.spec.by else "")


def _strands(fit: Fit, *, fitted: bool) -> Iterator[Strand]:
    if fit.groups:
        for group in fit.groups:
            rows = range(len(group.fit.observations.rows))
            yield Strand(group.name, Placing.of(group.fit, fitted=fitted), rows, group.fit.excluded)
        return
    placing = Placing.of(fit, fitted=fitted)
    at = next((at for at, each in enumerate(fit.predictors) if each.levels), None)
    if at is None:
        yield Strand("", placing, range(len(fit.observations.rows)), fit.excluded)
        return
    codes = np.array(fit.observations.x[at])
    for level, name in enumerate(fit.predictors[at].levels):
        excluded = [point for point in fit.excluded if point.x[at] == level]
        yield Strand(name, placing, np.flatnonzero(codes == level).tolist(), excluded, level)


def _perhaps_log(axis: Axis, values: Floats, is_asked: bool) -> tuple[Axis, str]:
    """The axis, and what being by logs costs it, or why it cannot be."""
    if not is_asked:
        return axis, ""
    if axis.origin is not None or len(np.unique(values[values > 0])) < 2:
        why = "holds dates" if axis.origin is not None else "has too few values above 0"
        return axis, f"{shortened(axis.title)} {why}, so its axis cannot be logarithmic."
    lost = int((values <= 0).sum())
    remark = f"Fitted but not drawn: {count(lost, 'point')} where {shortened(axis.title)} is 0 or less."
    return replace(axis, is_log=True), remark if lost else ""


def _least_above_zero(values: Sequence[float], otherwise: float) -> float:
    return min((value for value in values if value > 0), default=otherwise)


def _points(strand: Strand, plot: Plot, among: int) -> Json:
    seen, placing = strand.fit.observations, strand.placing
    kept = np.array(strand.positions, int)
    x, y, rows = placing.x(seen.x)[kept], placing.y(seen.y)[kept], np.array(seen.rows)[kept]
    return plot.points(rows.tolist(), x.tolist(), y.tolist(), name="Data", among=among)


def _left_out(strand: Strand, plot: Plot) -> list[Json]:
    points, placing = strand.excluded, strand.placing
    if not points:
        return []
    x, y = placing.x(list(zip(*(point.x for point in points), strict=True))), placing.y([point.y for point in points])
    places = zip(points, x.tolist(), y.tolist(), (np.isfinite(x) & np.isfinite(y)).tolist(), strict=True)
    return hollow(plot, [(point.row, across, up) for point, across, up, has_place in places if has_place])


def _lines(
    strand: Strand, plot: Plot, confidence: float, look: ChartLook, *, has_bands: bool, is_alone: bool
) -> Iterator[Json]:
    fit, placing, level = strand.fit, strand.placing, percent(confidence)
    low, high = _ends(strand, is_log=plot.x.is_log)
    if plot.x.is_log and high <= 0:
        return
    x = placing.steps(low, high, by_logs=plot.x.is_log)
    is_straight = _shape(placing) == "line" and not (fit.spec.weights or plot.x.is_log or plot.y.is_log)
    if is_straight:  # Gentle bends need fewer points, and draw sooner.
        x = x[np.linspace(0, len(x) - 1, _POINTS_ALONG_A_LINE).round().astype(int)]
    drawn, along = placing.line(x, confidence, strand.level), x.tolist()
    if has_bands and fit.model.unit_error:
        if is_alone and drawn.pi_low is not None and drawn.pi_high is not None:
            edges = [*drawn.pi_low.tolist(), None, *drawn.pi_high.tolist()]
            yield plot.guide("prediction", f"{level} prediction band", [*along, None, *along], edges)
        if drawn.ci_low is not None and drawn.ci_high is not None:
            # A log axis has no place for an edge below 0, which is put far below the chart instead.
            floor = _least_above_zero(fit.observations.y, 1) / 1e6 if plot.y.is_log else -np.inf
            yield plot.band(f"{level} confidence band", x, np.maximum(drawn.ci_low, floor), drawn.ci_high)
    if look.extend:
        yield from _extension(strand, plot, confidence, look)
    yield plot.line(f"Fitted {_shape(placing)}", along, drawn.y.tolist())


def _ends(strand: Strand, *, is_log: bool) -> tuple[float, float]:
    """Where a line starts and stops: a level's stays among its own rows, unless they leave it no length."""
    low, high = strand.placing.ends
    if strand.level is None and not is_log:
        return low, high
    x = strand.placing.x(strand.fit.observations.x)[list(strand.positions)].tolist()
    if strand.level is not None and len(set(x)) > 1:
        low, high = min(x), max(x)
    return _least_above_zero([low, *x], high) if is_log else low, high


def _extension(strand: Strand, plot: Plot, confidence: float, look: ChartLook) -> Iterator[Json]:
    """The line carried on, dashed, to x = 0 and to the ends of any range that was chosen."""
    low, high = _ends(strand, is_log=plot.x.is_log)
    typed = [] if plot.x.origin is not None else typed_ends(look, "x", is_log=plot.x.is_log)
    has_intercept = not plot.x.is_log and np.isfinite(strand.placing.line(np.zeros(1), confidence, strand.level).y[0])
    reached = [end for end in (*typed, 0.0 if has_intercept else None) if end is not None]
    xs: list[float | None] = []
    ys: list[float | None] = []
    for start, end in ((min([low, *reached]), low), (high, max([high, *reached]))):
        if start < end:
            x = strand.placing.steps(start, end, by_logs=plot.x.is_log)
            xs += [*x.tolist(), None]
            ys += [*strand.placing.line(x, confidence, strand.level).y.tolist(), None]
    if xs:
        yield plot.guide("extension", "Extended beyond the data", xs, ys, dash="2px,3px", width=2)


def _shape(placing: Placing) -> str:
    fit = placing.fit
    is_straightened = fit.spec.x == (placing.base or placing.column.name,) and bool(fit.terms[-1].factors)
    if is_straightened and (placing.transforms_y or not fit.response.transform):
        return "line"
    return "curve" if fit.spec.is_curved or not fit.terms[-1].factors else "line"


def _label(strand: Strand, look: ChartLook) -> str:
    """What follows a group's name in the key."""
    return f": {', '.join(equation_lines(strand.fit))}" if look.show_equation and strand.level is None else ""


def _description(placing: Placing, plot: Plot, lines: int, bands: str) -> str:
    fit = placing.fit
    up = plot.y.title if placing.transforms_y else extent(fit.response)
    across = extent(placing.column) if placing.base is None else plot.x.title
    groups = f", in {lines} groups" if lines > 1 else ""
    return (
        f"Scatter plot of {count(fit.model.n, 'row')}{groups}: {up}, against {across}. "
        f"The fitted {'model' if lines > 1 else _shape(placing)} is {report_of(fit).equation()}{bands}."
        f"{hollow_remark(fit)}"
    )
