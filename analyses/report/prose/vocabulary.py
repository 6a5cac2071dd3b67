"""The words that change with a model's settings, so that every page and sentence uses the same ones."""

from collections.abc import Callable

from analyses.model.spec import ModelSpec
from analyses.text.digits import estimate_figure, figure


def r_squared_caveat(spec: ModelSpec) -> str:
    """What follows the label R², with its leading space."""
    return "" if spec.intercept else " (about 0; not comparable)"


def average_word(spec: ModelSpec) -> str:
    """What a prediction estimates. Once a transform of y is undone, it is a median and not a mean."""
    return "typical" if spec.y_transform else "average"


def statistic_letter(spec: ModelSpec) -> str:
    """The letter of a coefficient's test statistic."""
    return "z" if spec.errors_are_known else "t"


def weighted_or_plain(spec: ModelSpec, noun: str) -> str:
    return f"weighted {noun}" if spec.weights else noun


def coefficient_writer(spec: ModelSpec) -> Callable[..., str]:
    """How a coefficient is written. A line's keeps its whole digits, as the data does; a curve's may be of any size."""
    return estimate_figure if spec.is_curve else figure
