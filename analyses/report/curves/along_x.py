"""Places and steps along a curve's x, in words. Over dates they are moments and lengths of time."""

from dataclasses import dataclass

from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import unit_of
from analyses.report.prose.labels import x_label
from analyses.report.prose.units import with_unit
from analyses.text.digits import estimate_figure, figure

_IN_A_DAY = {"day": 1, "hour": 24, "minute": 1440, "second": 86_400}


@dataclass(frozen=True)
class AlongNumbers:
    name: str
    unit: str | None

    @property
    def step(self) -> str:
        return f"the step in {self.name}"

    def at(self, value: float, digits: int = 4) -> str:
        return f"where {self.name} is {with_unit(estimate_figure(value, digits), self.unit)}"

    def with_each(self, size: float) -> str:
        return f"with each increase of {with_unit(estimate_figure(size), self.unit)} in {self.name}"

    @property
    def onwards(self) -> str:
        return f"as {self.name} increases"


@dataclass(frozen=True)
class AlongDates:
    date: Variable
    unit = "day"
    step = "the time"
    onwards = "as time goes on"

    @property
    def name(self) -> str:
        return f"time since {self.date.origin_text}"

    def at(self, days: float, digits: int = 4) -> str:
        if days == 0:
            return f"at the start ({self.date.origin_text})"
        return f"{_duration(abs(days), digits)} {'after' if days > 0 else 'before'} {self.date.origin_text}"

    def with_each(self, days: float) -> str:
        return f"every {_duration(days).removeprefix('1 ')}"


def along_x(fit: Fit) -> AlongNumbers | AlongDates:
    x = fit.spec.x[0]
    if isinstance(x, str) and fit.predictor(x).kind == "date":
        return AlongDates(fit.predictor(x))
    return AlongNumbers(x_label(fit, x), unit_of(x, fit.predictors))


def _duration(days: float, digits: int = 4) -> str:
    """In the largest unit of which there is at least one."""
    unit = next((unit for unit, many in _IN_A_DAY.items() if days * many >= 1), "second")
    number = figure(days * _IN_A_DAY[unit], digits)
    return f"{number} {unit}{'' if number == '1' else 's'}"
