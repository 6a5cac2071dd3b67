"""An interaction as a chart: the fit along one member, with a line for each setting of the others."""

from collections.abc import Mapping

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.arrays import Floats
from analyses.fitting.dials import Dial, bases_at, dials_of
from analyses.fitting.least_squares.basis import mean_and_error
from analyses.fitting.result import Fit
from analyses.fitting.simple_slopes import Crossing, Where, crossings
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.values import floats_of
from analyses.model.scales import on_branch_of, poles, restored, restored_interval
from analyses.report.charts.clouds import LEVEL_WIDTH, joined, sample_note, spread_out
from analyses.report.charts.colouring import in_group
from analyses.report.charts.figures import ACCENT, Axis, Chart, Plot
from analyses.report.charts.framing import frame, role
from analyses.report.charts.scales import Json
from analyses.report.prose.labels import plain_name
from analyses.report.prose.simple_slopes import moderator_names, setting_text, where_text
from analyses.text.digits import count, percent
from analyses.text.wording import listed

_POINTS_ALONG_A_LINE, _POINTS_ALONG_A_CURVE = 40, 120
_MOST_LINES = 14
_MOST_BANDS = 4
_MOST_NAMED = 6
_LAYERS = ("confidence", "line", "points", "excluded", "interval", "means")  # from the bottom


def interaction_names(fit: Fit) -> tuple[str, ...]:
    return tuple(f"interaction_{position}" for position in range(len(crossings(fit))))


def shows_whole_model(fit: Fit) -> bool:
    """Whether the first interaction holds every predictor, so that its chart can have the rows on it."""
    found = crossings(fit)
    return len(found) == 1 and found[0][0].members == set(dials_of(fit))


def leads_with_interaction(fit: Fit) -> bool:
    """Whether this is the main chart. One number with one category has its own, a line for each group."""
    categories = [variable for variable in fit.predictors if variable.levels]
    is_number_by_category = len(fit.predictors) == 2 and len(categories) == 1
    return not is_number_by_category and shows_whole_model(fit)


def interaction_chart(fit: Fit, name: str, confidence: float) -> Chart:
    """`name` is one of `interaction_names`, or "scatter" for the first."""
    crossing, dials = crossings(fit)[int(name.partition("_")[2] or 0)][0], dials_of(fit)
    focus, places, has_rows = crossing.focus, crossing.places(), shows_whole_model(fit)
    drawn = places[:_MOST_LINES]
    plot = Plot(Axis.of(focus.variable), Axis.of(fit.response))
    traces: list[Json] = []
    for position, where in enumerate(drawn):
        shift = LEVEL_WIDTH * ((position + 0.5) / len(drawn) - 0.5) if focus.variable.levels else 0
        own = _fitted(fit, dials, plot, focus, where, shift, confidence if len(drawn) <= _MOST_BANDS else None)
        own += _rows(fit, plot, crossing, where, shift) if has_rows else []
        label = ", ".join(f"{plain_name(dial.variable)}: {setting_text(dial, setting)}" for dial, setting in where)
        traces += in_group(own, position, label)
    figure = plot.figure(sorted(traces, key=lambda trace: _LAYERS.index(role(trace))))
    if not has_rows:
        _frame_the_lines(figure)
    x, y = plain_name(focus.variable), plain_name(fit.response)
    moderators = moderator_names(crossing)
    description = (
        f"Fitted {y} against {x}, as {count(len(drawn), 'line')} for different values of {moderators}. "
        "The further they are from parallel, the stronger the interaction."
    )
    note = _note(fit, dials, crossing, confidence, has_rows=has_rows)
    return Chart(name, f"{y} against {x}, by {moderators}", description, figure, note)


def _fitted(
    fit: Fit, dials: Mapping[Tree, Dial], plot: Plot, focus: Dial, where: Where, shift: float, confidence: float | None
) -> list[Json]:
    x, y = _along(fit, focus), fit.response
    bases = bases_at(fit, dials, {dial.tree: setting.value for dial, setting in where} | {focus.tree: x})
    mean, error = mean_and_error(fit.basis, fit.terms, bases)
    mean = on_branch_of(y.transform, mean, y.low, y.high)
    across, up = (x + shift).tolist(), restored(y.transform, mean).tolist()
    traces = [plot.line("", across, up)]
    if focus.variable.levels:
        traces.append(plot.means("", across, up, {}))
    if confidence is None or error is None or not fit.solution.ss_residual:
        return traces
    with np.errstate(all="ignore"):
        low, high = restored_interval(y.transform, mean, t_critical(confidence, fit.model.df_errors) * error)
    if not focus.variable.levels:
        return [*traces, plot.band("", x, low, high)]
    ends = [end for pair in zip(low.tolist(), high.tolist(), strict=True) for end in (*pair, None)]
    whiskers = plot.trace("interval", "", np.repeat(across, 3).tolist(), ends)
    return [*traces, whiskers | {"line": {"color": ACCENT, "width": 1.5}}]


def _along(fit: Fit, focus: Dial) -> Floats:
    variable = focus.variable
    if variable.levels:
        return np.arange(len(variable.levels), dtype=float)
    breaks = [pole for pole in poles(variable.transform) if variable.low < pole < variable.high]
    points = _POINTS_ALONG_A_CURVE if fit.spec.is_curved else _POINTS_ALONG_A_LINE
    return np.union1d(np.linspace(variable.low, variable.high, points), breaks)


def _rows(fit: Fit, plot: Plot, crossing: Crossing, where: Where, shift: float) -> list[Json]:
    """The rows, used and left out, that are nearer to this line's settings than to any other's."""
    seen, focus = fit.observations, crossing.focus
    columns = {name: np.array([point.x[at] for point in fit.excluded]) for at, name in enumerate(fit.spec.x_columns)}
    used = {dial.tree: dial.seen for dial in (focus, *crossing.moderators)}
    left_out = {tree: floats_of(tree, columns) for tree in used}
    traces = []
    for draw, values, numbers, y in (
        (plot.points, used, seen.rows, seen.y),
        (plot.excluded, left_out, [point.row for point in fit.excluded], [point.y for point in fit.excluded]),
    ):
        here = np.ones(len(numbers), bool)
        for dial, setting in where:
            settings = np.array([each.value for each in dial.settings])
            here &= settings[np.abs(values[dial.tree][:, None] - settings).argmin(axis=1)] == setting.value
        rows, x = np.array(numbers)[here].tolist(), values[focus.tree][here].tolist()
        if focus.variable.levels:
            width = 0.8 * LEVEL_WIDTH / len(crossing.places())  # which leaves a gap before the next line's rows
            x = [spread_out(row, level + shift, width) for row, level in zip(rows, x, strict=True)]
        if rows:
            traces.append(draw(rows, x, np.array(y, float)[here].tolist()))
    look = plot.points(seen.rows, [], [])["marker"]  # as crowded as the whole chart is
    look = look | {"size": 5, "opacity": 0.4} if focus.variable.levels else look
    return [trace | {"marker": look} if role(trace) == "points" else trace for trace in traces]


def _frame_the_lines(figure: Json) -> None:
    """With no rows to give way to, the lines and bands set the ranges."""
    firm = figure | {"data": [trace | {"uid": "firm"} for trace in figure["data"]]}
    frame(firm)


def _note(fit: Fit, dials: Mapping[Tree, Dial], crossing: Crossing, confidence: float, *, has_rows: bool) -> str:
    lines = len(crossing.places())
    numeric = [plain_name(dial.variable) for dial in crossing.moderators if dial.settings[0].meaning]
    others = tuple((dial, dial.usual) for tree, dial in dials.items() if tree not in crossing.members)
    has_bands = lines <= _MOST_BANDS and fit.solution.ss_residual and fit.model.df_residual
    return joined(
        f"Shows the first {_MOST_LINES} of {lines} lines." if lines > _MOST_LINES else "",
        f"With {percent(confidence)} confidence intervals." if has_bands else "",
        f"Each row has the look of the line nearest to its {listed(numeric)}." if has_rows and numeric else "",
        f"Drawn where {where_text(others)}." if 0 < len(others) <= _MOST_NAMED else "",
        "The other predictors are at their middle values and baselines." if len(others) > _MOST_NAMED else "",
        sample_note(fit) if has_rows else "",
    )
