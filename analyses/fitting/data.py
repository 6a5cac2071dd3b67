"""The rows of a model as numbers, ready for either calculation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.by_hand.exact import Sums
from analyses.by_hand.sums import exact_sums
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.doubles import FARTHEST, out_of_range
from analyses.fitting.result import Variable
from analyses.fitting.selection import Selection, numbers_in
from analyses.fitting.terms import Slot, slots_of
from analyses.fitting.transforms import requirement
from analyses.fitting.variables import Observed, Series, cells_at, observe, observe_as
from analyses.model.spec import MAX_TERMS, ModelSpec
from analyses.tables.table import Table
from analyses.text.notices import Refusal

_LARGEST_WEIGHT = 1e200


@dataclass(frozen=True)
class ModelData:
    spec: ModelSpec
    rows: Positions  # data row numbers, from 1
    y: Observed
    x: tuple[Observed, ...]
    weights: Series | None  # NaN where a row can have none

    @cached_property
    def predictors(self) -> tuple[Variable, ...]:
        return tuple(observed.variable for observed in self.x)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return slots_of(self.spec, self.predictors)

    @cached_property
    def regressors(self) -> tuple[Series, ...]:
        """A term each, without the intercept; for a polynomial, only its x."""
        return tuple(
            self.x[slot.predictor].series if slot.level is None else self.x[slot.predictor].indicator(slot.level)
            for slot in self.slots
            if slot.predictor is not None and slot.power == 1
        )

    def sums(self) -> Sums:
        return exact_sums(
            [series.exact for series in self.regressors],
            self.y.series.exact,
            self.weights.exact if self.weights else None,
            self.rows,
            degree=self.spec.degree,
            intercept=self.spec.intercept,
        )

    @property
    def is_complete(self) -> bool:
        columns = [self.y.series, *(observed.series for observed in self.x), self.weights or self.y.series]
        return all(np.isfinite(series.floats).all() for series in columns)

    def at_other_rows(self, table: Table, positions: Positions) -> "ModelData":
        """Rows outside the fit, with this model's levels and origins."""
        y, *x = (
            observe_as(observed.variable, cells_at(table[observed.variable.name], positions))
            for observed in (self.y, *self.x)
        )
        return _assembled(table, self.spec, positions, y, x)


def model_data(table: Table, spec: ModelSpec, selection: Selection) -> ModelData:
    """Refuses rows that the model cannot take, and models that the rows cannot determine by their number alone."""
    used = selection.used
    if len(used) < 2:
        raise refusals.too_few_rows(spec, len(used), 2, selection.left_out(0))
    y, *x = (observe(table[name], used, spec) for name in (spec.y, *spec.x))
    data = _assembled(table, spec, used, y, x)
    for observed in (*x, y):
        _require_usable(observed, "y" if observed is y else "x", data.rows)
        if len(observed.variable.levels) == 1:
            raise refusals.constant(spec, observed.variable.name)
    if data.weights:
        source = _weight_source(table, spec, used, x)
        _require_weights(spec, source, data.weights.floats, data.rows)
    if (terms := len(data.slots) - spec.intercept) > MAX_TERMS:
        raise Refusal(
            "too_many_terms",
            f"This model has {terms} terms, counting each category, and the most is {MAX_TERMS}. Use fewer predictors.",
            field="x",
        )
    if len(used) < len(data.slots):
        raise refusals.too_few_rows(spec, len(used), len(data.slots), selection.left_out(0))
    return data


def weights_from(spec: ModelSpec, source: Floats) -> Floats:
    """`source` is the weight column, or x in its original units. NaN where it gives no positive weight."""
    with np.errstate(all="ignore"):
        weights = source if spec.weight_column else 1 / (source if spec.weights == "1/x" else source * source)
    return np.where((weights > 0) & (weights < np.inf), weights, np.nan)


def _weight_source(table: Table, spec: ModelSpec, positions: Positions, x: Sequence[Observed]) -> Floats:
    return numbers_in(cells_at(table[spec.weight_column], positions)) if spec.weight_column else x[0].original


def _assembled(table: Table, spec: ModelSpec, positions: Positions, y: Observed, x: Sequence[Observed]) -> ModelData:
    weights = Series(weights_from(spec, _weight_source(table, spec, positions, x))) if spec.weights else None
    return ModelData(spec, positions + 1, y, tuple(x), weights)


def _require_usable(observed: Observed, field: str, rows: Positions) -> None:
    variable, values = observed.variable, observed.series.floats
    largest = max(-variable.low, variable.high)
    if variable.transform:
        bad = np.isnan(values) & (observed.original <= 0)
        if bad.any():
            need = requirement(variable.transform)
            raise refusals.unusable_values(
                "untransformable", f"{field}_transform", need, variable.name, observed.original, bad, rows
            )
        largest = np.maximum(largest, np.abs(values).max())
    if not largest <= FARTHEST:
        raise out_of_range(f"The sums of “{variable.name}”", too_large=True, field=field)


def _require_weights(spec: ModelSpec, source: Floats, weights: Floats, rows: Positions) -> None:
    if spec.weight_column:
        code, need, bad = "negative_weight", "A weight cannot be negative", source < 0
    elif spec.weights == "1/x":
        code, need, bad = "no_weight", "A weight of 1/x needs x above 0", source <= 0
    else:
        code, need, bad = "no_weight", "A weight of 1/x² needs x other than 0", source == 0
    if bad.any():
        raise refusals.unusable_values(code, "weights", need, spec.weight_column or spec.x[0], source, bad, rows)
    if not 1 / _LARGEST_WEIGHT <= weights.max() <= _LARGEST_WEIGHT:
        too_large = not weights.min() < 1 if spec.weight_column else np.abs(source).min() < 1
        raise out_of_range("The weighted sums", too_large=bool(too_large), field="weights")
