"""The main chart: a scatter with its line, the groups of a category, or observed against fitted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analyses.fitting.prediction import Curve, curve, predict
from analyses.fitting.result import Fit, Variable
from analyses.report.charts.clouds import cloud, hollow, sample_note
from analyses.report.charts.figures import ACCENT, Axis, Chart, Plot
from analyses.report.families import report_of
from analyses.report.prose.labels import fitted_title, shape_name, value_text
from analyses.report.prose.sentences import default_title
from analyses.text.digits import count, percent
from analyses.text.wording import shortened

_GOLDEN_RATIO = 0.6180339887
_GROUP_WIDTH = 0.4
_POINTS_ALONG_A_LINE = 40


def main_chart(fit: Fit, confidence: float) -> Chart:
    if len(fit.predictors) > 1:
        return _observed_against_fitted(fit)
    return _scatter(fit, confidence) if fit.has_one_numeric_x else _groups(fit, confidence)


def _scatter(fit: Fit, confidence: float) -> Chart:
    seen, x, y = fit.observations, fit.predictors[0], fit.response
    plot, drawn, level = Plot(Axis.of(x), Axis.of(y)), _curve(fit, confidence), percent(confidence)
    along = drawn.x.tolist()
    traces = []
    has_bands = bool(fit.model.ss_residual)
    if has_bands and drawn.pi_low is not None and drawn.pi_high is not None:
        edges = [*drawn.pi_low.tolist(), None, *drawn.pi_high.tolist()]
        traces.append(plot.guide("prediction", f"{level} prediction band", [*along, None, *along], edges))
    if has_bands and drawn.ci_low is not None and drawn.ci_high is not None:
        traces.append(plot.band(f"{level} confidence band", drawn.x, drawn.ci_low, drawn.ci_high))
    traces.append(plot.line(f"Fitted {shape_name(fit)}", along, drawn.y.tolist()))
    traces += cloud(fit, plot, seen.x[0], seen.y, seen.scatter_density, name="Data")
    traces += hollow(plot, [(point.row, point.x[0], point.y) for point in fit.excluded])
    figure = plot.figure(traces)
    # Least squares makes these squares small only where y is drawn as it was fitted and every row counts alike.
    if seen.scatter_density is None and y.kind == "number" and not y.transform and not fit.spec.weights:
        figure["layout"]["meta"] = {"fitted": plot.y.data(seen.fitted)}
    bands = f", with {level} confidence and prediction bands" if has_bands else ""
    description = (
        f"Scatter plot of {count(fit.model.n, 'row')}: {_extent(y)}, against {_extent(x)}. "
        f"The fitted {shape_name(fit)} is {report_of(fit).equation()}{bands}.{_hollow_remark(fit)}"
    )
    return Chart("scatter", default_title(fit), description, figure, sample_note(fit, seen.scatter_density))


def _curve(fit: Fit, confidence: float) -> Curve:
    """A straight line's bands bend gently, so fewer points draw them as well, and sooner."""
    drawn = curve(fit, confidence)
    if shape_name(fit) != "line" or fit.spec.weights:
        return drawn
    kept = np.linspace(0, len(drawn.x) - 1, _POINTS_ALONG_A_LINE).round().astype(int)
    return replace(drawn, **{name: values[kept] for name, values in vars(drawn).items() if values is not None})


def _groups(fit: Fit, confidence: float) -> Chart:
    seen, x, y = fit.observations, fit.predictors[0], fit.response
    plot = Plot(Axis.of(x), Axis.of(y))
    traces = cloud(fit, plot, list(map(_spread_out, seen.rows, seen.x[0])), seen.y, seen.scatter_density, name="Data")
    traces += hollow(plot, [(point.row, _spread_out(point.row, point.x[0]), point.y) for point in fit.excluded])
    means = [predict(fit, [level], confidence) for level in x.levels]
    beside = [position + _GROUP_WIDTH * 0.8 for position in range(len(means))]
    if any(mean.ci_low is not None for mean in means):
        ends = [end for mean in means for end in (mean.ci_low, mean.ci_high, None)]
        at = [position for position in beside for _ in range(3)]
        traces.append(plot.line(f"{percent(confidence)} confidence interval", at, ends))
    diamonds = {"mode": "markers", "marker": {"symbol": "diamond", "color": ACCENT, "size": 11}}
    hover = {"hoverinfo": "all", "hovertemplate": "Fitted value: %{y}<extra></extra>"}
    traces.append(plot.trace("means", "Fitted value", beside, [mean.estimate for mean in means]) | diamonds | hover)
    description = (
        f"Dot plot of {count(fit.model.n, 'row')}: {_extent(y)}, in {count(len(means), 'group')} by "
        f"{shortened(x.name)}, each beside its fitted value. "
        f"The model is {report_of(fit).equation()}.{_hollow_remark(fit)}"
    )
    return Chart(
        "scatter", default_title(fit), description, plot.figure(traces), sample_note(fit, seen.scatter_density)
    )


def _spread_out(row: int, position: float) -> float:
    """Rows of a group are set a little apart, each always in the same place, so that equal values all show."""
    return position + _GROUP_WIDTH * (row * _GOLDEN_RATIO % 1 - 0.5)


def _observed_against_fitted(fit: Fit) -> Chart:
    seen, y = fit.observations, fit.response
    observed: Sequence[float] = np.add(seen.fitted, seen.residuals).tolist()
    across, up = fitted_title(y, "Fitted"), fitted_title(y, "Observed")
    plot = Plot(Axis.spanning(across, seen.fitted), Axis.spanning(up, observed))
    ends = [min(seen.fitted), max(seen.fitted)]
    traces = [
        plot.line("Observed = fitted", ends, ends),
        *cloud(fit, plot, seen.fitted, observed, seen.scatter_density, name="Data"),
        *hollow(
            plot,
            [
                (p.row, p.fitted, p.fitted + p.residual)
                for p in fit.excluded
                if p.fitted is not None and p.residual is not None
            ],
        ),
    ]
    description = (
        f"Scatter plot of {count(fit.model.n, 'row')}: {up} against {across}. "
        f"The closer the rows lie to the diagonal line, the better the model predicts them.{_hollow_remark(fit)}"
    )
    note = sample_note(fit, seen.scatter_density)
    return Chart("scatter", "Observed against fitted", description, plot.figure(traces), note)


def _extent(variable: Variable) -> str:
    low, high = value_text(variable, variable.low), value_text(variable, variable.high)
    return f"{shortened(variable.name)}, from {low} to {high}"


def _hollow_remark(fit: Fit) -> str:
    return f" Left out and drawn hollow: {count(len(fit.excluded), 'row')}." if fit.excluded else ""
