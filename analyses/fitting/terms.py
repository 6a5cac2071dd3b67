"""The terms of a model, in order: the intercept, then each predictor's powers or levels."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyses.fitting.result import Variable
from analyses.fitting.transforms import transformed_name
from analyses.model.spec import ModelSpec, Transform


@dataclass(frozen=True)
class Slot:
    name: str
    predictor: int | None = None  # None for the intercept
    power: int = 1
    level: int | None = None  # a position in the predictor's levels


def slots_of(spec: ModelSpec, predictors: Sequence[Variable]) -> tuple[Slot, ...]:
    """With no intercept to stand for its baseline, the first category gets a term for every level, as in R."""
    slots = [Slot("Intercept")] if spec.intercept else []
    has_baseline = spec.intercept
    for position, variable in enumerate(predictors):
        if variable.kind == "category":
            levels = range(has_baseline, len(variable.levels))
            slots += [Slot(f"{variable.name}: {variable.levels[level]}", position, level=level) for level in levels]
            has_baseline = True
        else:
            slots += [Slot(_power_name(variable, power), position, power) for power in range(1, spec.degree + 1)]
    return tuple(slots)


def _power_name(variable: Variable, power: int) -> str:
    name = transformed_name(variable.transform, variable.name)
    if power == 1:
        return name
    return f"({name})^{power}" if variable.transform is Transform.INVERSE else f"{name}^{power}"
