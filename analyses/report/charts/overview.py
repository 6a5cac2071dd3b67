"""The main chart: a scatter with its line, the groups of a category, or observed against fitted."""

from collections.abc import Sequence

import numpy as np

from analyses.fitting.prediction import predict
from analyses.fitting.result import Fit
from analyses.model.spec import peeled
from analyses.report.charts.clouds import LEVEL_WIDTH, cloud, hollow, hollow_remark, sample_note, spread_out
from analyses.report.charts.error_bars import with_bars
from analyses.report.charts.figures import ACCENT, Axis, Chart, Plot
from analyses.report.charts.looks import ChartLook
from analyses.report.charts.placing import has_one_x
from analyses.report.charts.scatter import scatter
from analyses.report.families import report_of
from analyses.report.prose.labels import extent, fitted_title
from analyses.report.prose.sentences import default_title
from analyses.text.digits import count, percent
from analyses.text.wording import shortened


def main_chart(fit: Fit, confidence: float, look: ChartLook) -> Chart:
    if has_one_x(fit):
        return scatter(fit, confidence, look)
    return _observed_against_fitted(fit) if len(fit.predictors) > 1 else _dot_plot(fit, confidence)


def _dot_plot(fit: Fit, confidence: float) -> Chart:
    seen, x, y = fit.observations, fit.predictors[0], fit.response
    plot = Plot(Axis.of(x), Axis.of(y))
    traces = cloud(fit, plot, list(map(spread_out, seen.rows, seen.x[0])), seen.y, seen.scatter_density, name="Data")
    traces += hollow(plot, [(point.row, spread_out(point.row, point.x[0]), point.y) for point in fit.excluded])
    traces = [with_bars(fit, trace, None, peeled(fit.spec.y)[1]) for trace in traces]
    means = [predict(fit, [level], confidence) for level in x.levels]
    beside = [position + LEVEL_WIDTH * 0.8 for position in range(len(means))]
    if any(mean.ci_low is not None for mean in means):
        ends = [end for mean in means for end in (mean.ci_low, mean.ci_high, None)]
        at = [position for position in beside for _ in range(3)]
        traces.append(plot.line(f"{percent(confidence)} confidence interval", at, ends))
    diamond = {"symbol": "diamond", "color": ACCENT}
    traces.append(plot.means("Fitted value", beside, [mean.estimate for mean in means], diamond))
    description = (
        f"Dot plot of {count(fit.model.n, 'row')}: {extent(y)}, in {count(len(means), 'group')} by "
        f"{shortened(x.name)}, each beside its fitted value. "
        f"The model is {report_of(fit).equation()}.{hollow_remark(fit)}"
    )
    return Chart(
        "scatter", default_title(fit), description, plot.figure(traces), sample_note(fit, seen.scatter_density)
    )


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
        f"The closer the rows lie to the diagonal line, the better the model predicts them.{hollow_remark(fit)}"
    )
    traces = [with_bars(fit, trace, None, fit.spec.y) for trace in traces]
    note = sample_note(fit, seen.scatter_density)
    return Chart("scatter", "Observed against fitted", description, plot.figure(traces), note)
