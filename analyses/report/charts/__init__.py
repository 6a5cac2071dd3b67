"""Plotly figures of a fit, by name."""

from analyses.fitting.result import Fit
from analyses.report.charts import residuals
from analyses.report.charts.figures import Chart
from analyses.report.charts.interactions import interaction_chart, interaction_names, leads_with_interaction
from analyses.report.charts.lettering import equation_lines, write_on
from analyses.report.charts.looks import PLAIN, ChartLook
from analyses.report.charts.overview import main_chart
from analyses.report.charts.placing import has_one_x
from analyses.report.charts.styling import styled

__all__ = ["CHECK_CHARTS", "Chart", "added_variable_charts", "chart", "chart_names"]

CHECK_CHARTS = {
    "error_bars": "residuals",
    "linearity": "residuals",
    "equal_spread": "scale_location",
    "normality": "qq",
    "independence": "order",
    "influence": "leverage",
}
_DIAGNOSTICS = {
    "residuals": residuals.residuals,
    "scale_location": residuals.scale_location,
    "qq": residuals.qq,
    "order": residuals.order,
    "leverage": residuals.leverage,
}


def added_variable_charts(fit: Fit) -> tuple[str, ...]:
    """Their names: one for each term but the intercept, where there are several predictors."""
    first = fit.spec.first_slope
    return tuple(f"added_{first + position}" for position in range(len(fit.observations.added_variable)))


def chart_names(fit: Fit) -> tuple[str, ...]:
    return ("scatter", *_DIAGNOSTICS, *added_variable_charts(fit), *interaction_names(fit))


def chart(fit: Fit, name: str, confidence: float, look: ChartLook = PLAIN) -> Chart:
    """`name` is one of `chart_names(fit)`."""
    drawn = _drawn(fit, name, confidence, look)
    if look == PLAIN:
        return drawn
    drawn = styled(drawn, look)
    if look.show_equation and name == "scatter" and not (fit.groups and has_one_x(fit)):  # Their key has theirs.
        write_on(drawn.figure, equation_lines(fit))
    return drawn


def _drawn(fit: Fit, name: str, confidence: float, look: ChartLook) -> Chart:
    if name.startswith("interaction_") or (name == "scatter" and leads_with_interaction(fit)):
        return interaction_chart(fit, name, confidence)
    if name == "scatter":
        return main_chart(fit, confidence, look)
    if name in _DIAGNOSTICS:
        return _DIAGNOSTICS[name](fit)
    return residuals.added_variable(fit, int(name.removeprefix("added_")))
