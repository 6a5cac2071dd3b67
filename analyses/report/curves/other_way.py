"""An exponential or power shape can be fitted to y itself, or as a line through logarithms. The answers differ."""

from analyses.fitting.result import Fit
from analyses.model.scales import log_of_base
from analyses.report.prose.labels import plain_name
from analyses.text.notices import Note, Option

_PLAIN = {"curve": "", "equation": "", "degree": "1", "x_transform": "", "y_transform": "", "intercept": ""}


def asking_for(label: str, **fields: str) -> Option:
    """An option that replaces the whole of the present shape."""
    return Option(label, tuple((_PLAIN | fields).items()))


def as_a_line(name: str, label: str) -> Option:
    return asking_for(label, y_transform="ln", x_transform="ln" if name == "power" else "")


def from_a_curve(fit: Fit) -> Note | None:
    name, y, x = fit.spec.curve, fit.response, fit.predictors[0]
    if name not in ("exponential", "power") or y.transform or fit.spec.x != (x.name,):
        return None
    suits = ", which suits scatter of about the same size in every row" if fit.spec.weights is None else ""
    start = f"This is fitted to {plain_name(y)} itself{suits}."
    if y.low <= 0 or (name == "power" and x.low <= 0):
        return Note("other_way", f"{start} A spreadsheet's trendline takes logs, which these rows do not all have.")
    message = f"{start} A spreadsheet's {name} trendline fits a straight line to logs, so its numbers differ."
    return Note("other_way", message, options=(as_a_line(name, "Fit it as a spreadsheet does"),))


def from_a_line(fit: Fit) -> Note | None:
    x, y = fit.predictors[0], fit.response
    if not (fit.is_textbook_line and log_of_base(y.transform) and fit.choices.y_transform):
        return None
    if fit.choices.x != (x.name,) or (x.transform and not log_of_base(x.transform)):
        return None
    name = "power" if x.transform else "exponential"
    message = (
        f"This agrees with a spreadsheet's {name} trendline, and suits scatter that grows in step with {plain_name(y)}."
    )
    return Note("other_way", message, options=(asking_for(f"Fit the curve to {plain_name(y)} itself", curve=name),))
