"""Predictions for many rows at once, from a fit of any family."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from analyses.fitting.arrays import Floats, Mask, Positions
from analyses.fitting.data import weights_at
from analyses.fitting.families import family_of
from analyses.fitting.prediction import new_row_weights, with_intervals
from analyses.fitting.result import Fit, Variable
from analyses.fitting.unusual import UNUSUAL_COMBINATION, bases_of_rows, unusual_test
from analyses.fitting.using.new_values import faults_in, new_values
from analyses.model.expressions.tree import Tree, call, names_in
from analyses.model.scales import log_of_base
from analyses.model.spec import ModelSpec
from analyses.tables.table import Kind, Table
from analyses.text.digits import figure

FIGURES = ("estimate", "ci_low", "ci_high", "pi_low", "pi_high")
_ROWS_AT_ONCE = 2**15
_NO_VALUE = "The model has no value here."
_OUTSIDE = "This lies outside the data, where the pattern may not hold."


@dataclass(frozen=True)
class Predictions:
    """Parallel arrays. With several y, a row comes once for each."""

    positions: Positions  # in the table, from 0
    groups: Positions  # which of `fit.groups` each is by; −1 for none
    figures: Floats  # a row for each of FIGURES, in original units; NaN where there is none
    extrapolated: Mask
    unusual: Mask
    remarks: pa.DictionaryArray  # null where there is nothing to say
    weight_is_assumed: bool


def asked_for(fit: Fit) -> tuple[Variable, ...]:
    """The columns that a row needs for a prediction."""
    return fit.predictors[:-1] if fit.spec.also_y else fit.predictors


def own_weights(spec: ModelSpec) -> Tree | None:
    """How a row's weight follows from its columns other than y, where it does not follow from x."""
    if not spec.errors_are_known:
        return spec.weights if spec.weights_are_given else None
    sigma = next((each.sigma for each in spec.uncertainties if each.of == spec.y), None)
    is_of_columns = sigma is not None and names_in(sigma) and set(names_in(sigma)).isdisjoint(names_in(spec.y))
    return call("inverse", call("^", sigma, 2.0)) if sigma and is_of_columns else None


def predict_rows(
    fit: Fit, table: Table, confidence: float, weight: float | Floats | None = None, wanted: Mask | None = None
) -> Predictions:
    """Predicts for each row of a table that has every column of `asked_for`, under that name.

    `weight` and `wanted` have an entry for each row, or with several y for each y of each row. A row without a
    weight takes it from its columns, or failing that the mean weight.
    """
    read = {variable: new_values(variable, table[variable.name], fit.spec) for variable in asked_for(fit)}
    repeats = 1 + len(fit.spec.also_y)
    entries = np.arange(table.row_count * repeats) if wanted is None else np.flatnonzero(wanted)
    positions, x = entries // repeats, [each.values for each in read.values()]
    groups = entries % repeats
    if fit.spec.by:  # A row's group is its last predictor.
        groups = np.nan_to_num(x.pop(), nan=-1).astype(np.intp)[positions]
    remarks = _Remarks(len(entries))
    for variable, cells in read.items():
        for sentence, rows in faults_in(variable, cells):
            remarks.add(sentence, rows[positions])
    given = np.broadcast_to(np.nan if weight is None else weight, table.row_count * repeats)[entries]
    if weight is None or np.ndim(weight):
        given = np.where(np.isnan(given), _weights_in(table, fit.spec)[positions], given)
    figures = np.full((len(FIGURES), len(entries)), np.nan)
    outside, unusual = np.zeros(len(entries), bool), np.zeros(len(entries), bool)
    for place, own in enumerate([group.fit for group in fit.groups] or [fit]):
        members = np.flatnonzero((groups == place) & (remarks.codes < 0))
        is_unusual = unusual_test(own)
        for start in range(0, len(members), _ROWS_AT_ONCE):
            block = members[start : start + _ROWS_AT_ONCE]
            columns = [
                _as_the_group_has(whole, part, values[positions[block]])
                for whole, part, values in zip(fit.predictors, own.predictors, x, strict=False)
            ]
            bases = bases_of_rows(own, columns)
            figures[:, block], error = _figures(own, columns, bases, given[block], confidence)
            for variable, values in zip(own.predictors, columns, strict=True):
                outside[block] |= (values < variable.low) | (values > variable.high)
            unusual[block] = is_unusual(bases, error)
    exists = ~np.isnan(figures[0])
    outside &= exists
    unusual &= exists & ~outside
    remarks.add(_NO_VALUE, ~exists)
    remarks.add(_OUTSIDE, outside)
    remarks.add(UNUSUAL_COMBINATION, unusual)
    remarks.add("Not every limit of the intervals exists here.", np.isnan(figures).any(axis=0))
    is_assumed = fit.spec.weights_are_given and bool((np.isnan(given) & exists).any())
    groups = groups if fit.groups else np.full(len(entries), -1)
    return Predictions(positions, groups, figures, outside, unusual, remarks.array(), is_assumed)


def assumptions(fit: Fit, predictions: Predictions) -> list[str]:
    """What holds for all the rows, and is said once."""
    said = []
    if predictions.weight_is_assumed:
        typical = "the mean weight of its group" if fit.groups else "the mean weight"
        if fit.spec.errors_are_known:
            typical = "an uncertainty that is typical of the data"
        elif not fit.groups:
            typical += f", {figure(family_of(fit.spec).mean_weight(fit))}"
        said.append(f"Where a row does not give its own, the prediction interval is for {typical}.")
    if kept := [text for each in fit.spec.filters for text in each.as_typed]:
        said.append(f"The model was fitted only to rows with {', '.join(kept[:10])}, and may not suit others.")
    if fit.response.kind == "date":
        said.append(f"The predictions are in days since {fit.response.origin_text}.")
    return said


def _figures(
    fit: Fit, columns: list[Floats], bases: dict[Tree, Floats], given: Floats, confidence: float
) -> tuple[Floats, Floats | None]:
    """FIGURES at some rows, and the error of each mean."""
    mean, error = family_of(fit.spec).mean_and_error(fit, bases)
    weights = new_row_weights(fit, columns)
    if fit.spec.weights_are_given:
        weights = np.where(np.isnan(given), weights, given)
    with np.errstate(all="ignore"):
        ends = with_intervals(fit, mean, error, weights, confidence)
    figures = np.array([np.full(len(mean), np.nan) if each is None else each for each in ends])
    is_lost = ~np.isfinite(figures[0]) | np.isnan(list(bases.values())).any(axis=0)
    if log_of_base(fit.response.transform):
        is_lost |= figures[0] == 0
    figures[~np.isfinite(figures) | is_lost] = np.nan
    return figures, error


def _as_the_group_has(whole: Variable, part: Variable, values: Floats) -> Floats:
    """A category's levels, renumbered for a group that lacks some of them."""
    if whole.levels == part.levels:
        return values
    places = [part.levels.index(level) if level in part.levels else np.nan for level in whole.levels]
    return np.array(places, float)[values.astype(np.intp)]


def _weights_in(table: Table, spec: ModelSpec) -> Floats:
    tree = own_weights(spec)
    numbers = {column.info.name: column for column in table.columns if column.info.kind is Kind.NUMBER}
    if tree is None or not numbers.keys() >= set(names_in(tree)):
        return np.full(table.row_count, np.nan)
    columns = {name: new_values(Variable(name, "number"), numbers[name], spec).values for name in names_in(tree)}
    return np.broadcast_to(weights_at(tree, columns), table.row_count)


class _Remarks:
    """A sentence for each row: the first that applies to it."""

    def __init__(self, rows: int) -> None:
        self.codes = np.full(rows, -1, np.int16)
        self.sentences: list[str] = []

    def add(self, sentence: str, rows: Mask) -> None:
        if (new := rows & (self.codes < 0)).any():
            self.codes[new] = len(self.sentences)
            self.sentences.append(sentence)

    def array(self) -> pa.DictionaryArray:
        codes = pa.array(self.codes, mask=self.codes < 0)
        return pa.DictionaryArray.from_arrays(codes, pa.array(self.sentences, pa.string()))
