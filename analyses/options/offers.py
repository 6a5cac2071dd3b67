"""The controls whose offer depends on the fit, or on the columns that its reader may see."""

from collections.abc import Iterator

from analyses.fitting.result import Fit
from analyses.model.spec import MAX_DEGREE, Transform
from analyses.options.controls import Control, Menu, TickList
from analyses.options.declaration import Columns
from analyses.tables.table import Kind

TRANSFORMS = {
    "": "none",
    Transform.LN: "natural log",
    Transform.LOG10: "log to base 10",
    Transform.SQRT: "square root",
    Transform.INVERSE: "inverse",
}
_DEGREES = {"1": "straight"} | {str(degree): f"curve of degree {degree}" for degree in range(2, MAX_DEGREE + 1)}


def shapes(fit: Fit, columns: Columns) -> Iterator[Control]:
    if len(fit.choices.x) == 1:
        yield Menu("Shape", {"": "the present curve", **_DEGREES} if fit.spec.is_curve else _DEGREES)


def x_transforms(fit: Fit, columns: Columns) -> Iterator[Control]:
    """Each of several predictors has buttons of its own instead."""
    if len(fit.choices.x) == 1:
        yield Menu("Transform x", TRANSFORMS)


def categories(fit: Fit, columns: Columns) -> Iterator[Control]:
    choices = fit.choices
    if names := tuple(
        dict.fromkeys([*(name for name in _numbers(columns) if name in choices.x), *choices.categorical])
    ):
        yield TickList("Treat as categories", names)


def baselines(fit: Fit, columns: Columns) -> Iterator[Control]:
    """A menu for each category. A baseline that nobody chose is sent as no choice, so that it can follow the rows."""
    chosen = dict(fit.spec.baselines)
    for variable in fit.predictors:
        if variable.levels and variable != fit.grouping:
            name, (baseline, *others) = variable.name, variable.levels
            first = f"{name}={baseline}" if name in chosen else ""
            yield Menu(f"Baseline of {name}", {first: baseline} | {f"{name}={level}": level for level in others})


def groupings(fit: Fit, columns: Columns) -> Iterator[Control]:
    names = {info.name: info.name for info in columns if info.name != fit.choices.y}
    yield Menu("A separate fit for each", {"": "none", **names})


def further_y(fit: Fit, columns: Columns) -> Iterator[Control]:
    choices, numbers = fit.choices, _numbers(columns)
    if choices.y in numbers and (unused := tuple(name for name in numbers if name not in (choices.y, *choices.x))):
        yield TickList("Also predict, on the same chart", unused)


def _numbers(columns: Columns) -> list[str]:
    return [info.name for info in columns if info.kind is Kind.NUMBER]
