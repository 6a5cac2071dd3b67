"""Standard additions: what a sample held, from its signal after known amounts were added to it."""

from dataclasses import dataclass

from analyses.by_hand.expressions import t_critical
from analyses.fitting.doubles import FARTHEST, double
from analyses.fitting.families import family_of
from analyses.fitting.result import Fit
from analyses.report.charts.figures import Axis, Chart, Plot
from analyses.report.prose.labels import axis_title
from analyses.text.digits import figure
from analyses.text.notices import Option, Refusal

_STRAIGHT = (("degree", "1"), ("intercept", "true"), ("x_transform", ""), ("y_transform", ""))


@dataclass(frozen=True)
class Additions:
    """What the sample held. The estimate, its error and its interval are of the sample before dilution."""

    estimate: float
    std_error: float | None
    ci_low: float | None
    ci_high: float | None
    dilution: float
    as_measured: float  # where the line meets the axis, without its sign
    remarks: tuple[str, ...]


def additions_of(fit: Fit, confidence: float, dilution: float = 1) -> Additions:
    """Intercept over slope, with the delta method's interval. No new signal is measured, so none adds to its error."""
    _require_straight_line(fit)
    x, (intercept, slope) = fit.predictors[0], fit.coefficients
    if not slope:
        raise _refusal(f"The fitted line is flat, so adding {x.name} shows nothing of the sample.")
    found = double(intercept / slope, "The sample's content")
    at_the_axis = family_of(fit.spec).at_row(fit, {fit.spec.x[0]: -intercept / slope}).error
    error = None if at_the_axis is None else float(at_the_axis[0]) / abs(float(slope)) * dilution
    estimate = found * dilution
    if not abs(estimate) + (error or 0) < FARTHEST:
        raise Refusal("out_of_range", "The result is too large to give. Check the dilution factor.", field="dilution")
    remarks = []
    if found < 0:
        remarks.append("The result is below 0. The sample may hold none, or too large a blank was subtracted.")
    if found > 2 * x.high > 0:
        remarks.append("The additions are small beside what the sample holds, so the line is extended a long way.")
    if fit.model.p is not None and fit.model.p > 1 - confidence:
        remarks.append(
            "The additions have no clear effect, so the true uncertainty is greater than the interval shows."
        )
    if error is None:
        remarks.append(f"There is no interval. {fit.undefined['residual_sd']}")
        return Additions(estimate, None, None, None, dilution, found, tuple(remarks))
    margin = t_critical(confidence, fit.model.df_errors) * error
    return Additions(estimate, error, estimate - margin, estimate + margin, dilution, found, tuple(remarks))


def additions_chart(fit: Fit, found: Additions) -> Chart:
    """The line, extended to where the signal is 0."""
    x, y, kept, crossing = fit.predictors[0], fit.response, fit.observations, -found.as_measured
    intercept, slope = (term.estimate for term in fit.terms)
    ends = [x.low, x.high]
    nearer = min(ends, key=lambda end: abs(end - crossing))
    plot = Plot(Axis.spanning(axis_title(x), [crossing, *ends]), Axis.spanning(axis_title(y), [0, y.low, y.high]))
    at_the_axis = plot.trace("crossing", "", [crossing], [0])
    traces = [
        plot.line("Fitted line", ends, [intercept + slope * end for end in ends]),
        plot.guide("extension", "Extended", [crossing, nearer], [0, intercept + slope * nearer]),
        at_the_axis | {"mode": "markers", "marker": {"color": "var(--accent)", "size": 11, "symbol": "diamond"}},
        plot.points(kept.rows, kept.x[0], kept.y),
    ]
    if left_out := fit.excluded:
        traces.append(plot.excluded(*zip(*((point.row, point.x[0], point.y) for point in left_out), strict=True)))
    description = f"{y.name} against {x.name}. The line is extended to a signal of 0, at {figure(crossing)}."
    return Chart("additions", "The line, extended to no signal", description, plot.figure(traces))


def _require_straight_line(fit: Fit) -> None:
    x = fit.predictors[0]
    if not fit.has_one_numeric_x or x.kind != "number":
        raise _refusal("Standard additions need one column of amounts added, and one of signals.")
    if fit.spec.is_curved or len(fit.terms) != 2 or not fit.spec.intercept:
        message = "Standard additions need a straight line with an intercept, and no transform."
        raise _refusal(message, Option("Fit a straight line", _STRAIGHT))


def _refusal(message: str, *options: Option) -> Refusal:
    return Refusal("not_additions", message, options=options)
