"""One run's file: a curve for each analyte, with its controls and unknowns. Nothing is stored until it is saved."""

from dataclasses import dataclass, replace

import numpy as np

from analyses.calibration import curve_choices as choices
from analyses.calibration.criteria import Criteria, Particulars
from analyses.calibration.curve import Calibration, calibration_of
from analyses.calibration.run_columns import Pair, SampleKind, rows_with
from analyses.calibration.run_samples import analyte_name, samples_of
from analyses.calibration.unknowns import Unknown
from analyses.fitting.allowance import shared_allowance
from analyses.fitting.result import Fit
from analyses.model.choices import Choices
from analyses.model.expressions.tree import names_in
from analyses.model.expressions.writing import name_of, typed_among
from analyses.models import Batch
from analyses.options import Fields, fields_of_choices, one, several
from analyses.options.declaration import whole_number
from analyses.services.access import Opened
from analyses.services.batches import NewBatch, save_batches
from analyses.services.capacity import heavy_work
from analyses.services.consent import ANY_COLUMN
from analyses.services.creation import analyse, fit_data
from analyses.services.data import Data, from_analysis, read_with_text, with_columns
from analyses.services.loading import load_owner_details
from analyses.services.run_plan import MAX_ANALYTES, MAX_RUN_CELLS, RunPlan, amounts_in, is_small_enough, plan_of
from analyses.tables import ColumnInfo
from analyses.tables.table import Kind, Table
from analyses.text.notices import Denied, Refusal
from analyses.text.wording import MAX_TITLE_LENGTH, shortened

_CELLS_A_CURVE = 20_000  # which take about as long to read as a small curve takes to fit and draw
_OF_ITS_SHAPE = ("x", "degree", "intercept", "curve", "equation", "x_transform", "y_transform", "robust")
_OF_ANY_SHAPE = ("weights", "uncertainty", "weight_by_uncertainty", "missing")


@dataclass(frozen=True)
class AnalyteCurve:
    name: str
    curve: str
    weights: str
    excluded: tuple[int, ...]  # by hand
    fields: Fields  # that fit its standards
    fit: Fit | None = None
    calibration: Calibration | None = None
    samples: tuple[Unknown, ...] = ()
    refusal: Refusal | None = None


def run_plan(opened: Opened, asked: Fields) -> RunPlan:
    """Loads the whole file as a run. It is for the owner only, since the analysis's link shows fewer rows."""
    if not is_small_enough(opened.analysis.dataset):
        raise Refusal("too_large", f"A run holds up to {MAX_RUN_CELLS:,} cells. Split this file.", field="file")
    data = from_analysis(opened, {})
    data = with_columns(data, [info.name for info in data.outline.columns])
    was_guessed = load_owner_details(opened.analysis).guessed
    plan = plan_of(data.table, asked, None if was_guessed else opened.fit.choices)
    return replace(plan, table=_with_text_as_typed(data, [plan.columns.name, plan.columns.dilution]))


def _with_text_as_typed(data: Data, names: list[str]) -> Table:
    """The table with these columns read as text. Otherwise the name 007 is 7, and the dilution 1:10 is a time."""
    table = data.table
    names = [name for name in names if name and table[name].info.kind is not Kind.TEXT]
    if not names:
        return table
    again = read_with_text(data.source, data.outline.overrides, names)
    if again.row_count != table.row_count:
        raise Refusal("bad_option", f"Read “{shortened(names[0])}” as text, under How the data was read.", field="file")
    return replace(
        table, columns=tuple(again[each.info.name] if each.info.name in names else each for each in table.columns)
    )


def curves_of(opened: Opened, plan: RunPlan, asked: Fields) -> list[AnalyteCurve]:
    """A curve for each analyte. One that cannot be calibrated has its refusal, and costs the others nothing."""
    pairs, column = plan.columns.pairs, plan.columns.analyte
    if SampleKind.STANDARD not in plan.kinds.values():
        raise Refusal("no_standards", "No row is marked as a standard. Say which mark stands for one.", field="kind")
    if not pairs:
        message = "It is not clear which column holds the known amounts, and which the signals. Choose them."
        raise Refusal("choose_columns", message, field="y")
    if len(pairs) * len(plan.analytes) > MAX_ANALYTES:
        raise Refusal("too_many_values", f"A run holds up to {MAX_ANALYTES} analytes.", field="analyte")
    if column and (nameless := np.flatnonzero(rows_with(plan.table[column], [""]) & _has_signal(plan))).size:
        message = f"Row {nameless[0] + 1} has a signal but no “{shortened(column)}”. Fill it in, or remove the row."
        raise Refusal("no_analyte", message, field="analyte")
    signal_names = [analyte_name(y) if len(pairs) > 1 else x for x, y in pairs]
    if len(set(signal_names)) < len(pairs):
        signal_names = [f"{name_of(y)} against {x}" for x, y in pairs]
    data = replace(from_analysis(opened, {}), table=plan.table, dataset=None)
    with (
        heavy_work(cells=len(pairs) * len(plan.analytes) * (_CELLS_A_CURVE + plan.table.row_count)),
        shared_allowance(),
    ):
        curves = []
        for level in plan.analytes:
            for pair, signal in zip(pairs, signal_names, strict=True):
                name = f"{level}, {signal}" if level and len(pairs) > 1 else level or signal
                curves.append(_fitted(data, plan, level, _asked_for(opened.fit, plan, asked, name, level, pair)))
        return curves


def _has_signal(plan: RunPlan) -> np.ndarray:
    names = names_in(*(y for _, y in plan.columns.pairs))
    return np.any([plan.table[name].values.is_valid().to_numpy(zero_copy_only=False) for name in names], axis=0)


def _rows_of_analyte(plan: RunPlan, level: str) -> np.ndarray:
    column = plan.columns.analyte
    return rows_with(plan.table[column], [level]) if column else np.ones(plan.table.row_count, bool)


def _asked_for(start: Fit, plan: RunPlan, asked: Fields, name: str, level: str, pair: Pair) -> AnalyteCurve:
    """The model of the analysis that the run was opened from, changed by what is asked for all analytes or this one."""
    x, y = pair
    curve, weights = (one(asked, f"{field}.{name}") or one(asked, field) for field in ("curve", "weights"))
    curve, weights = curve or choices.curve_of(start), weights or choices.weights_of(start)
    is_same = curve == choices.curve_of(start)
    inherited = (*_OF_ANY_SHAPE, *_OF_ITS_SHAPE) if is_same else _OF_ANY_SHAPE
    columns = [column.info for column in plan.table.columns]
    model = fields_of_choices(_on_columns_of(pair, start.choices, columns), columns)
    fields = {"x": [x]} | {field: values for field, values in model.items() if field in inherited}
    fields |= {} if is_same else choices.curve_fields(curve)
    if weights == choices.weights_of(start) == choices.AS_FITTED:
        fields["weights_are"] = ["weights"]
    else:
        is_uncertain = "uncertainty" in fields or any(plan.table[each].info.has_uncertainty for each in names_in(y))
        fields |= choices.weights_fields(weights, y, is_uncertain=is_uncertain)
    standards = plan.rows_of(SampleKind.STANDARD) & _rows_of_analyte(plan, level)
    numbers = set((np.flatnonzero(standards) + 1).tolist())
    blanks = numbers & set((np.flatnonzero(plan.table[x].values.to_numpy(zero_copy_only=False) == 0) + 1).tolist())
    if f"exclude.{name}" in asked:
        excluded = {whole_number(row, "exclude", ()) for row in several(asked, f"exclude.{name}")} & numbers
        reason = one(asked, f"exclude_reason.{name}") or ""
    else:
        is_its_own = y == start.choices.y or len(plan.columns.pairs) == 1
        excluded, reason = numbers & set(start.spec.exclude if is_its_own else ()), start.spec.exclude_reason
        excluded -= blanks if choices.needs_blanks_out(choices.weights_of(start)) else set()
    left_out = sorted(excluded | (blanks if choices.needs_blanks_out(weights) else set()))
    fields |= {"y": [typed_among(columns, y)], "filter": plan.filters(level), "publish": [ANY_COLUMN]}
    fields |= {"exclude": list(map(str, left_out)), "exclude_reason": [reason if excluded else ""]}
    return AnalyteCurve(name, curve, weights, tuple(sorted(excluded)), fields)


def _on_columns_of(pair: Pair, model: Choices, columns: list[ColumnInfo]) -> Choices:
    """The model with this analyte's amounts and signal in place of those that it was fitted to."""
    x, y = pair
    amounts = amounts_in(model)
    if amounts is None or model.y is None:
        return replace(model, x=(x,))
    names = {name: name for name in model.columns}
    names |= dict(zip(names_in(model.y), names_in(y), strict=False)) | {amounts: x}
    # A column of uncertainties belongs to one signal, so it must not pass to another.
    return replace(model.with_columns(names, columns), uncertainties=model.uncertainties)


def _fitted(data: Data, plan: RunPlan, level: str, curve: AnalyteCurve) -> AnalyteCurve:
    controls, rows = plan.rows_of(SampleKind.CONTROL), _rows_of_analyte(plan, level)
    try:
        if not (rows & plan.rows_of(SampleKind.STANDARD)).any():
            raise Refusal("no_standards", "It has no standards.")
        fit = fit_data(data, curve.fields)[0]
        curve = replace(curve, fit=fit)
        calibration = calibration_of(fit)
        samples = samples_of(
            plan.table, plan.columns, fit, rows & (controls | plan.rows_of(SampleKind.UNKNOWN)), controls
        )
    except Denied:
        raise
    except Refusal as refusal:
        return replace(curve, refusal=refusal)
    return replace(curve, calibration=calibration, samples=tuple(samples))


def save_run(
    *, opened: Opened, curves: list[AnalyteCurve], particulars: Particulars, criteria: Criteria, owner_digest: str
) -> list[Batch]:
    """Each curve becomes an analysis, whose link shows only its standards, and its samples a batch."""
    data, new = from_analysis(opened, {}), []
    with heavy_work(cells=len(curves) * _CELLS_A_CURVE):
        for curve in (curve for curve in curves if curve.calibration):
            title = {"title": [shortened(f"Calibration of {curve.name}", MAX_TITLE_LENGTH)]}
            created = analyse(data=data, fields={**curve.fields, **title}, owner_digest=owner_digest)
            new.append(NewBatch(created.analysis, curve.samples, curve.name))
    if not new:
        raise Refusal("no_standards", "No analyte is calibrated, so nothing was saved.")
    omitted = [shortened(curve.name) for curve in curves if not curve.calibration]
    return save_batches(new=new, particulars=particulars, criteria=criteria, omitted=omitted)
