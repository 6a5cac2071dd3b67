"""The rows of a model as numbers, ready for either calculation."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.by_hand.exact import Sums
from analyses.by_hand.sums import exact_sums
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats, Mask, Positions
from analyses.fitting.doubles import FARTHEST, out_of_range
from analyses.fitting.result import Variable, choices_for
from analyses.fitting.selection import Selection, numbers_in
from analyses.fitting.uncertainty.sizes import Sizes
from analyses.fitting.units import unit_of
from analyses.fitting.variables import Observed, cells_at, indicator, observe, observe_as, with_range
from analyses.model.choices import Choices
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.series import Series
from analyses.model.expressions.tree import Call, Tree, call, names_in
from analyses.model.expressions.values import first_failure, floats_of, series_of
from analyses.model.expressions.writing import name_of, spelt
from analyses.model.spec import MAX_TERMS, ModelSpec, peeled
from analyses.model.terms import Factor, Levels, Slot, count_slopes, effects_of, slots_of
from analyses.tables.table import Table
from analyses.text.notices import Refusal

_LARGEST_WEIGHT = 1e200
_LONGEST_TERM = 250  # digits
_RECIPROCALS_NEED = {"1/x": "A weight of 1/x needs x above 0", "1/x^2": "A weight of 1/x² needs x other than 0"}
# A code, what is needed, what is to blame, its values, and the rows at fault, which may be none.
_Fault = tuple[str, str, Tree, Floats, Mask]


@dataclass(frozen=True)
class ModelData:
    spec: ModelSpec
    rows: Positions  # data row numbers, from 1
    columns: Mapping[str, Observed]  # those that y and x use
    weights: Series | None  # NaN where a row can have none

    @cached_property
    def x(self) -> tuple[Observed, ...]:
        return tuple(self.columns[name] for name in self.spec.x_columns)

    @cached_property
    def y(self) -> Observed:
        """y before its transform: a column, or a value worked out from columns."""
        transform, tree = peeled(self.spec.y)
        name = name_of(tree)
        if isinstance(tree, str):
            observed = self.columns[tree]
        else:
            observed = with_range(Observed(self._calculated(tree), series_of(tree, self.column_series)))
        return observed.with_transform(call(transform.value, name) if transform else None)

    @cached_property
    def predictors(self) -> tuple[Variable, ...]:
        return tuple(observed.with_transform(self._scale_of(observed.variable.name)).variable for observed in self.x)

    @property
    def choices(self) -> Choices:
        return choices_for(self.spec, self.predictors)

    @cached_property
    def levels(self) -> Levels:
        return {variable.name: variable.levels for variable in self.predictors if variable.levels}

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return slots_of(self.spec, self.levels)

    @property
    def slopes(self) -> tuple[Slot, ...]:
        return self.slots[self.spec.first_slope :]

    @cached_property
    def column_series(self) -> dict[str, Series]:
        return {name: observed.series for name, observed in self.columns.items()}

    @cached_property
    def response(self) -> Series:
        """y on the fitted scale."""
        transform = self.y.variable.transform
        return self.y.series if transform is None else series_of(transform, {self.y.variable.name: self.y.series})

    @property
    def weight_floats(self) -> Floats | None:
        return self.weights.floats if self.weights else None

    @cached_property
    def bases(self) -> dict[Tree, Series]:
        """The values of each base. Those in a product of very many digits are rounded, or it would take seconds."""
        bases = {tree: series_of(tree, self.column_series) for tree in self.spec.bases}
        for members in effects_of(self.spec):
            factors = [base for base, power in map(self.spec.as_power, members) for _ in range(power)]
            calculated = [tree for tree in factors if isinstance(tree, Call)]
            if len(factors) > 1 and sum(bases[tree].length for tree in calculated) > _LONGEST_TERM:
                bases |= {tree: Series(bases[tree].floats) for tree in calculated}
        return bases

    @cached_property
    def factors(self) -> dict[Factor, Series]:
        """The values of each factor that any term has."""
        used = dict.fromkeys(factor for slot in self.slots for factor in slot.factors)
        return {
            factor: self.bases[factor.tree]
            if factor.level is None
            else indicator(self.bases[factor.tree], factor.level)
            for factor in used
        }

    @cached_property
    def products(self) -> list[tuple[int, ...]]:
        """Each term, as the positions in `factors` of what it multiplies. The intercept multiplies nothing."""
        positions = {factor: position for position, factor in enumerate(self.factors)}
        return [tuple(sorted(positions[factor] for factor in slot.factors)) for slot in self.slots]

    def sums(self) -> Sums:
        return exact_sums(
            [series.exact for series in self.factors.values()],
            self.response.exact,
            self.weights.exact if self.weights else None,
            self.rows,
            terms=[product for product in self.products if product],
            intercept=self.spec.intercept,
        )

    @property
    def is_complete(self) -> bool:
        columns = [self.response, *self.bases.values(), self.weights or self.response]
        return all(np.isfinite(series.floats).all() for series in columns)

    def at_other_rows(self, table: Table, positions: Positions) -> "ModelData":
        """Rows outside the fit, with this model's levels and origins."""
        columns = {
            name: observe_as(observed.variable, cells_at(table[name], positions))
            for name, observed in self.columns.items()
        }
        return _assembled(table, self.spec, positions, columns)

    def _calculated(self, tree: Tree) -> Variable:
        """The variable for a y that is worked out. With `T (s)` squared, its symbol is T² and its unit s²."""
        columns = [self.columns[name].variable for name in names_in(tree)]
        symbols = {each.name: each.symbol or each.name for each in columns}
        symbol, _ = spelt(
            tree, "label", lambda name: (symbols[name], Grip.LOOSE if " " in symbols[name] else Grip.ATOM)
        )
        return Variable(name_of(tree), "number", unit_of(tree, columns), symbol=symbol)

    def _scale_of(self, column: str) -> Tree | None:
        """The expression of this column alone that the model sees in its place, if there is just one."""
        bases = [tree for tree in self.spec.bases if column in names_in(tree)]
        return bases[0] if len(bases) == 1 and isinstance(bases[0], Call) and len(names_in(bases[0])) == 1 else None


def model_data(table: Table, spec: ModelSpec, selection: Selection) -> ModelData:
    """The used rows. Refuses those that the model cannot take, and a model with more terms than they can determine."""
    used = selection.used
    if len(used) < 2:
        raise refusals.too_few_rows(spec, len(used), 2, selection.left_out(0))
    data = _assembled(table, spec, used, {name: observe(table[name], used, spec) for name in names_in(spec.y, *spec.x)})
    for tree, series in data.bases.items():
        _require_values(data, tree, series, "x")
        if len(data.levels.get(tree, ())) == 1:
            raise refusals.constant(data.choices, tree)
    _require_values(data, spec.y, data.response, "y")
    if spec.uncertainties:
        Sizes(table, spec, used).require_usable(data.weight_floats)
    if data.weights and not spec.errors_are_known:
        _require_weights(data, _weight_columns(table, spec, used), data.weights.floats)
    if (terms := count_slopes(spec, data.levels)) > MAX_TERMS:
        raise Refusal(
            "too_many_terms",
            f"This model has {terms} terms, counting each category, and the most is {MAX_TERMS}. Use fewer predictors.",
            field="x",
        )
    if len(used) < len(data.slots):
        raise refusals.too_few_rows(spec, len(used), len(data.slots), selection.left_out(0))
    return data


def weights_at(tree: Tree, columns: Mapping[str, Floats]) -> Floats:
    """The weights of some rows, NaN where the tree gives none above 0."""
    weights = floats_of(tree, columns)
    return np.where(weights > 0, weights, np.nan)


def _weight_columns(table: Table, spec: ModelSpec, positions: Positions) -> dict[str, Floats]:
    return {name: numbers_in(cells_at(table[name], positions)) for name in spec.weight_columns}


def _assembled(table: Table, spec: ModelSpec, positions: Positions, columns: Mapping[str, Observed]) -> ModelData:
    if spec.errors_are_known:
        return ModelData(spec, positions + 1, columns, Series(Sizes(table, spec, positions).weights()))
    sources = _weight_columns(table, spec, positions)
    weights = None if spec.weights is None else Series(weights_at(spec.weights, sources))
    return ModelData(spec, positions + 1, columns, weights)


def _require_values(data: ModelData, tree: Tree, series: Series, field: str) -> None:
    variables = [data.columns[name].variable for name in names_in(tree)]
    largest = max(max(-variable.low, variable.high) for variable in variables)
    if isinstance(tree, Call):
        largest = np.maximum(largest, np.abs(series.floats).max())
    if np.isnan(largest) and (failure := first_failure(tree, data.column_series)):
        is_shorthand = data.choices.y_transform if field == "y" else data.choices.x_transform
        raise refusals.unusable_values(
            "untransformable",
            f"{field}_transform" if is_shorthand else field,
            failure.need,
            failure.argument,
            failure.values,
            failure.bad,
            data.rows,
        )
    if not largest <= FARTHEST:
        raise out_of_range(f"The sums of “{name_of(peeled(tree)[1])}”", too_large=True, field=field)


def _require_weights(data: ModelData, columns: Mapping[str, Floats], weights: Floats) -> None:
    spec = data.spec
    assert spec.weights is not None
    fault: _Fault
    if shorthand := spec.weights_shorthand:
        ((blamed, values),) = columns.items()
        bad = (values == 0) | (floats_of(spec.weights, columns) < 0)
        fault = "no_weight", _RECIPROCALS_NEED[shorthand], blamed, values, bad
        too_large = np.abs(values).min() < 1
    else:
        fault = _fault_in_weights(spec.weights, columns)
        too_large = not weights.min() < 1
    code, need, tree, values, bad = fault
    if bad.any():
        raise refusals.unusable_values(code, "weights", need, tree, values, bad, data.rows)
    if not 1 / _LARGEST_WEIGHT <= weights.max() <= _LARGEST_WEIGHT:
        raise out_of_range("The weighted sums", too_large=bool(too_large), field="weights")


def _fault_in_weights(tree: Tree, columns: Mapping[str, Floats]) -> _Fault:
    values = floats_of(tree, columns)
    if np.isnan(values).any() and (failure := first_failure(tree, {name: Series(v) for name, v in columns.items()})):
        return "no_weight", failure.need, failure.argument, failure.values, failure.bad
    if (values < 0).any():
        return "negative_weight", "A weight cannot be negative", tree, values, values < 0
    return "no_weight", "A weight must be above 0", tree, values, values == 0
