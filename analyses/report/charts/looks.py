"""Ways of looking at a chart. They change how it is drawn, and nothing that was fitted."""

from dataclasses import dataclass
from enum import StrEnum


class Axes(StrEnum):
    ORIGINAL = "original"
    FITTED = "fitted"
    LOG_X = "log_x"
    LOG_Y = "log_y"
    LOG_XY = "log_xy"

    def is_log(self, letter: str) -> bool:
        return self.startswith("log_") and letter in self.removeprefix("log_")


@dataclass(frozen=True)
class ChartLook:
    """Ends of ranges are as typed, since a date axis reads them its own way."""

    axes: Axes | None = None  # None leaves it to the model
    chart_title: str = ""
    x_title: str = ""
    y_title: str = ""
    x_min: str = ""
    x_max: str = ""
    y_min: str = ""
    y_max: str = ""
    extend: bool = False
    show_equation: bool = False
    hide_bands: bool = False
    extremes: bool = False  # the steepest and shallowest lines through the error bars

    def title_of(self, letter: str) -> str:
        return self.x_title if letter == "x" else self.y_title

    def ends_of(self, letter: str) -> tuple[str, str]:
        return (self.x_min, self.x_max) if letter == "x" else (self.y_min, self.y_max)


PLAIN = ChartLook()
