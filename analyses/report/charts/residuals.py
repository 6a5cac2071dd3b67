"""The charts behind the checks of the model's assumptions, and the added-variable charts."""

import math
from collections.abc import Sequence

import numpy as np

from analyses.fitting.result import Fit
from analyses.report.charts.clouds import cloud, hollow, joined, sample_note
from analyses.report.charts.figures import MUTED, Axis, Chart, Plot, Values, zero_line
from analyses.report.charts.scales import Json
from analyses.report.prose.labels import axis_title, fitted_title, on_fitted_scale, term_label
from analyses.text.digits import count, figure

_STANDARDIZED = "Standardized residual"
_STANDARDIZED_NOTE = "Standardized (internally studentized) residuals: each is divided by its own standard error."
_COOKS_CONTOURS = (0.5, 1)
_ROWS_LABELLED = 5


def _weighted_residuals(fit: Fit) -> tuple[Axis, Sequence[float], str]:
    """The residuals that should look alike if the model is right, their axis, and which kind they are."""
    seen, y = fit.observations, fit.response
    if seen.weights is not None:
        values = (np.sqrt(seen.weights) * seen.residuals).tolist()
        if fit.spec.errors_are_known:
            kind = "Each miss, (observed − fitted), in its own error bars. About two in three should lie within ±1."
            return Axis.spanning("Residual / σ", values), values, kind
        return Axis.spanning("Weighted residual", values), values, "Weighted residuals: (observed − fitted) × √weight."
    title = "Residual" if y.transform else "Residual (days)" if y.kind == "date" else axis_title(y, "Residual")
    scale = f" {on_fitted_scale(y)}" if y.transform else ""
    return Axis.spanning(title, seen.residuals), seen.residuals, f"Raw residuals: observed − fitted{scale}."


def _fitted_axis(fit: Fit) -> Axis:
    return Axis.spanning(fitted_title(fit.response, "Fitted"), fit.observations.fitted)


def _hollow_residuals(fit: Fit, plot: Plot, *, by_row: bool) -> list[Json]:
    """The residuals of excluded rows. Those have no weight, so they have no place among weighted residuals."""
    points = [] if fit.spec.weights else fit.excluded
    return hollow(plot, [(point.row, point.row if by_row else point.fitted, point.residual) for point in points])


def _farthest(fit: Fit, values: Values, what: str) -> str:
    pairs = [(abs(value), row, value) for row, value in zip(fit.observations.rows, values, strict=True) if value]
    if not pairs:
        return ""
    _, row, value = max(pairs)
    return f"The largest {what} is {figure(value)}, in row {row}."


def _chart(fit: Fit, name: str, title: str, drawn: Json, note: str, finding: str) -> Chart:
    if not fit.model.ss_residual:
        note = "Every residual is exactly 0, so there is no scatter to examine."
    description = joined(f"{title}, for {count(fit.model.n, 'row')}.", finding)
    return Chart(name, title, description, drawn, note)


def residuals(fit: Fit) -> Chart:
    seen = fit.observations
    axis, values, kind = _weighted_residuals(fit)
    plot = Plot(_fitted_axis(fit), axis)
    traces = cloud(fit, plot, seen.fitted, values, seen.residual_density) + _hollow_residuals(fit, plot, by_row=False)
    note = joined(kind, "Look for a bend or a funnel.", sample_note(fit, seen.residual_density))
    drawn = plot.figure(traces, shapes=[zero_line()])
    return _chart(fit, "residuals", "Residuals against fitted", drawn, note, _farthest(fit, values, "residual"))


def order(fit: Fit) -> Chart:
    rows = fit.observations.rows
    axis, values, kind = _weighted_residuals(fit)
    plot = Plot(Axis.spanning("Row", rows), axis)
    traces = [plot.points(rows, rows, values), *_hollow_residuals(fit, plot, by_row=True)]
    if len(rows) == fit.model.n:
        traces.insert(0, plot.trace("path", "", rows, values) | {"line": {"color": "var(--control)", "width": 0.75}})
    note = joined(kind, "Look for long runs on one side of 0.", sample_note(fit))
    drawn = plot.figure(traces, shapes=[zero_line()])
    if rows[-1] - rows[0] < 8:
        drawn["layout"]["xaxis"]["dtick"] = 1
    return _chart(fit, "order", "Residuals in row order", drawn, note, _farthest(fit, values, "residual"))


def _standardized_chart(fit: Fit, name: str, title: str, drawn: Json, advice: str) -> Chart:
    finding = _farthest(fit, fit.observations.standardized, "standardized residual")
    return _chart(fit, name, title, drawn, joined(_STANDARDIZED_NOTE, advice, sample_note(fit)), finding)


def scale_location(fit: Fit) -> Chart:
    seen = fit.observations
    roots = [None if value is None else math.sqrt(abs(value)) for value in seen.standardized]
    plot = Plot(_fitted_axis(fit), Axis("√|standardized residual|", digits=4))
    drawn = plot.figure([plot.points(seen.rows, seen.fitted, roots)])
    drawn["layout"]["yaxis"]["rangemode"] = "tozero"
    return _standardized_chart(fit, "scale_location", "Scale and location", drawn, "Look for a rise or a fall.")


def qq(fit: Fit) -> Chart:
    seen = fit.observations
    plot = Plot(Axis("Normal quantile", digits=4), Axis(_STANDARDIZED, digits=4))
    reach = max((abs(value) for value in seen.normal_quantiles if value), default=1)
    diagonal = plot.line("", [-reach, reach], [-reach, reach])
    drawn = plot.figure([diagonal, plot.points(seen.rows, seen.normal_quantiles, seen.standardized)])
    return _standardized_chart(fit, "qq", "Normal Q-Q plot", drawn, "Normal errors would follow the line.")


def leverage(fit: Fit) -> Chart:
    seen = fit.observations
    plot = Plot(Axis("Leverage", digits=4), Axis(_STANDARDIZED, digits=4))
    widest = min(1.0, max(seen.leverage) * 1.08)
    tallest = 1.15 * max([2.0, *(abs(value) for value in seen.standardized if value)])
    points = plot.points(seen.rows, seen.leverage, seen.standardized)
    points["hovertext"] = [f"{distance:.3g}" if distance is not None else "" for distance in seen.cooks_distance]
    points["hovertemplate"] = points["hovertemplate"].replace("<extra>", "<br>Cook's distance: %{hovertext}<extra>")
    traces = [_cooks_contours(plot, widest, len(fit.terms) // (len(fit.groups) or 1)), points, _labels(fit, plot)]
    drawn = plot.figure(traces, shapes=[zero_line()])
    drawn["layout"]["xaxis"]["range"] = [0, widest * 1.03]
    drawn["layout"]["yaxis"]["range"] = [-tallest, tallest]
    advice = "Rows beyond the dashed curves pull the fit strongly."
    if any(value is None for value in seen.standardized):
        advice = "A row with leverage 1 fixes the fit by itself, and has no standardized residual to draw."
    return _standardized_chart(fit, "leverage", "Residuals against leverage", drawn, advice)


def _cooks_contours(plot: Plot, widest: float, terms: int) -> Json:
    """Curves of equal Cook's distance, r²h / (p(1 − h)), solved for the standardized residual r."""
    h = np.linspace(widest / 100, widest, 50)
    heights = [sign * np.sqrt(distance * terms * (1 - h) / h) for distance in _COOKS_CONTOURS for sign in (1, -1)]
    x, y = [*h.tolist(), None] * len(heights), [value for curve in heights for value in (*curve.tolist(), None)]
    return plot.guide("cooks", "Cook's distance 0.5 and 1", x, y)


def _labels(fit: Fit, plot: Plot) -> Json:
    """Row numbers beside the points that the influence check names."""
    seen = fit.observations
    named = [row for check in fit.checks if check.code == "influence" for row in check.rows[:_ROWS_LABELLED]]
    at = [position for position, row in enumerate(seen.rows) if row in named]
    return plot.trace("labels", "", [seen.leverage[i] for i in at], [seen.standardized[i] for i in at]) | {
        "mode": "text",
        "text": [f"&nbsp;&nbsp;Row {seen.rows[i]}&nbsp;&nbsp;" for i in at],
        "textposition": ["middle left" if seen.leverage[i] > max(seen.leverage) / 2 else "middle right" for i in at],
        "textfont": {"color": MUTED, "size": 12},
    }


def added_variable(fit: Fit, position: int) -> Chart:
    """y and one term, each less what the other terms predict of it; the slope between them is the coefficient."""
    seen, term = fit.observations, fit.terms[position]
    x = seen.added_variable[position - fit.spec.first_slope]
    y = (np.multiply(term.estimate, x) + seen.residuals).tolist()
    name, response = term_label(fit, term), on_fitted_scale(fit.response)
    plot = Plot(Axis.spanning(f"{name}, given the rest", x), Axis.spanning(f"{response}, given the rest", y))
    ends = [min(x), max(x)]
    drawn = plot.figure([plot.line("", ends, [term.estimate * end for end in ends]), plot.points(seen.rows, x, y)])
    slope = f"The line's slope is the coefficient, {figure(term.estimate)}."
    description = f"Scatter plot of {response} against {name}, each less what the other terms predict of it. {slope}"
    return Chart(f"added_{position}", f"What {name} adds", description, drawn, joined(slope, sample_note(fit)))
