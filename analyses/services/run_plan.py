"""How a run's file is to be read: by the request's word, and otherwise as its headings and values show."""

from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
import pyarrow.compute as pc

from analyses.calibration.headings import are_replicates, may_scale_results
from analyses.calibration.run_columns import (
    MAX_LEVELS,
    Pair,
    RunColumns,
    SampleKind,
    guessed_columns,
    is_generic,
    kind_of,
    levels_in,
    marking_column,
    names_analytes,
    names_internal,
    rows_with,
)
from analyses.fitting.arrays import Mask
from analyses.model.choices import Choices
from analyses.model.expressions.parsing import tree_over
from analyses.model.expressions.tree import call, names_in
from analyses.model.expressions.writing import name_of, typed_among
from analyses.models import Dataset
from analyses.options import Fields, merged, one, several
from analyses.services.data import Data
from analyses.services.loading import load_outline, load_table
from analyses.tables import find_column
from analyses.tables.cells.patterns import quoted
from analyses.tables.table import Kind, Table
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed, shortened

MAX_RUN_CELLS = 500_000
MAX_ANALYTES = 100
NO_COLUMN = "-"


@dataclass(frozen=True)
class RunPlan:
    table: Table
    columns: RunColumns
    kinds: dict[str, SampleKind]  # of each level of the marking column

    def marks_of(self, kind: SampleKind) -> list[str]:
        return [mark for mark, its in self.kinds.items() if its is kind]

    def rows_of(self, kind: SampleKind) -> Mask:
        """The rows of one kind. A row without a mark is an unknown."""
        levels = self.marks_of(kind)
        return rows_with(self.table[self.columns.kind], [*levels, ""] if kind is SampleKind.UNKNOWN else levels)

    def filters(self, analyte: str) -> list[str]:
        """The filters that keep one analyte's standards."""
        kept = [f"{self.columns.kind}={mark}" for mark in self.marks_of(SampleKind.STANDARD)]
        return [*kept, f"{self.columns.analyte}={analyte}"] if self.columns.analyte else kept

    @property
    def analytes(self) -> list[str]:
        return levels_in(self.table[self.columns.analyte]) if self.columns.analyte else [""]

    @property
    def reading(self) -> str:
        columns = self.columns
        uses = {
            "Standards": self.marks_of(SampleKind.STANDARD),
            "Controls": self.marks_of(SampleKind.CONTROL),
            "Not used": self.marks_of(SampleKind.UNUSED),
            "Analytes": [columns.analyte],
            "Known amounts": [name_of(x) for x, _ in columns.pairs],
            "Signals": [name_of(y) for _, y in columns.pairs],
            "Names": [columns.name],
            "Dilution factors": [columns.dilution],
        }
        said = (
            f"{use}: {listed(list(map(quoted, dict.fromkeys(names))), 4)}." for use, names in uses.items() if any(names)
        )
        return " ".join([f"Rows are marked in {quoted(columns.kind)}.", *said])

    @property
    def cautions(self) -> list[str]:
        """What the file holds that would change the results, were it used."""
        table, columns, cautions = self.table, self.columns, []
        for name in (column.info.name for column in table.columns if not columns.dilution):
            if may_scale_results(name) and table[name].values.drop_null().unique().to_pylist() not in ([], [1]):
                cautions.append(f"{quoted(name)} is not used. If it holds dilution factors, choose it as such.")
        for x in dict.fromkeys(x for x, _ in columns.pairs):
            known = np.nan_to_num(table[x].values.to_numpy(zero_copy_only=False)) != 0
            marks = pc.unique(table[columns.kind].values.filter(known & self.rows_of(SampleKind.UNKNOWN)).drop_null())
            if unplaced := [quoted(mark) for mark in marks.to_pylist() if not is_generic(mark)]:
                cautions.append(f"Rows marked {listed(unplaced, 4)} have a known amount, but are taken as unknowns.")
        signals = [y for _, y in columns.pairs if isinstance(y, str)]
        if len(signals) > 1 and are_replicates(signals):
            mean = typed_among([column.info for column in table.columns], call("mean", *signals))
            cautions.append(f"Each signal has a curve of its own. If they are replicates, give the one signal {mean}.")
        for name in filter(names_internal, self.analytes):
            cautions.append(f"{quoted(name)} is taken as an analyte. An internal standard needs a column of its own.")
        return list(dict.fromkeys(cautions))


def is_small_enough(dataset: Dataset) -> bool:
    return dataset.row_count * len(dataset.outline["columns"]) <= MAX_RUN_CELLS


def column_that_marks(dataset: Dataset) -> str | None:
    """The column that marks the standards, if the dataset is a run."""
    texts = [info.name for info in load_outline(dataset).columns if info.kind is Kind.TEXT]
    return marking_column(load_table(dataset, texts).columns) if texts and is_small_enough(dataset) else None


def with_first_curve(data: Data, fields: Fields) -> Fields:
    """For a run, the fields of its first analyte's curve, since one line through all its rows would mean nothing."""
    table = data.table
    if several(fields, "filter") or table.row_count * len(table.columns) > MAX_RUN_CELLS:
        return fields
    if marking_column(table.columns) is None:
        return fields
    plan = plan_of(table, {})
    standards = plan.rows_of(SampleKind.STANDARD)
    analyte = table[plan.columns.analyte].values[int(np.argmax(standards))].as_py() if plan.columns.analyte else ""
    first = {}
    if plan.columns.pairs:
        x, y = plan.columns.pairs[0]
        first = {"x": [x], "y": [typed_among(data.outline.columns, y)]}
    # All that the link shows of these two is a mark such as “Standard”, and one analyte's name.
    harmless = [plan.columns.kind, *filter(names_analytes, [plan.columns.analyte])]
    asked = {name: values for name, values in fields.items() if any(values)}
    return merged(first | asked, {"filter": plan.filters(analyte), "publish": harmless})


def plan_of(table: Table, asked: Fields, fitted: Choices | None = None) -> RunPlan:
    """How to read the table as a run. `fitted` has an x and y that the user chose, which outrank a guess."""
    kind = _column(table, asked, "kind", needs_text=True) or marking_column(table.columns)
    if kind is None:
        texts = [column.info.name for column in table.columns if column.info.kind is Kind.TEXT]
        options = tuple(Option(f"It is {shortened(name)}", (("kind", name),)) for name in texts[:6])
        message = "A run needs a column that marks its standards, controls and unknowns, and none was found."
        raise Refusal("no_run", message, field="kind", options=options)
    levels = levels_in(table[kind])
    if len(levels) > MAX_LEVELS:
        raise Refusal("bad_option", f"“{shortened(kind)}” has over {MAX_LEVELS} different marks.", field="kind")
    kinds = {level: _kind(one(asked, f"is.{level}"), level) for level in levels}
    plan = RunPlan(table, RunColumns(kind), kinds)
    columns = guessed_columns(table, kind, plan.rows_of(SampleKind.STANDARD))
    for field, role in (("analyte", "analyte"), ("sample", "name"), ("dilution", "dilution")):
        if (name := _column(table, asked, field, needs_text=field == "analyte")) is not None:
            columns = replace(columns, **{role: name})  # type: ignore[arg-type]
    pairs = columns.pairs
    if fitted and fitted.y is not None and len(pairs) < 2 and (amounts := amounts_in(fitted)):
        pairs = ((amounts, fitted.y),)
    return replace(plan, columns=replace(columns, pairs=_pairs(table, asked, pairs)))


def amounts_in(model: Choices) -> str | None:
    """The column of known amounts, where the model's only x is that column or is calculated from it alone."""
    columns = names_in(*model.x)
    return columns[0] if len(model.x) == len(columns) == 1 else None


def _kind(said: str | None, level: str) -> SampleKind:
    try:
        return SampleKind(said) if said else kind_of(level)
    except ValueError:
        field = f"is.{level}"
        raise Refusal("bad_option", f"“{shortened(field)}” is one of {', '.join(SampleKind)}.", field=field) from None


def _column(table: Table, asked: Fields, field: str, *, needs_text: bool) -> str | None:
    """The column that a field names: None where the request is silent, and "" where it says that there is none."""
    reference = one(asked, field)
    if reference is None or reference == NO_COLUMN:
        return reference and ""
    name = find_column([column.info for column in table.columns], reference, field)
    if needs_text and table[name].info.kind is not Kind.TEXT:
        message = f"“{shortened(name)}” does not hold text. Choose another column, or read this one as text."
        raise Refusal("bad_option", message, field=field)
    return name


def _pairs(table: Table, asked: Fields, present: tuple[Pair, ...]) -> tuple[Pair, ...]:
    """The (x, y) asked for, or else those present. Each y goes with the x in its place, or with the only x."""
    infos = [column.info for column in table.columns]
    x_texts, y_texts = asked.get("x", ()), asked.get("y", ())
    if max(len(x_texts), len(y_texts)) > MAX_ANALYTES + 1:
        raise Refusal("too_many_values", f"A run holds up to {MAX_ANALYTES} analytes.", field="y")
    xs = [find_column(infos, text, "x") if text else None for text in x_texts]
    ys = [tree_over(infos, text, "y") if text.strip() else None for text in y_texts]
    if not xs:
        xs = list(dict.fromkeys(x for x, _ in present))
    if not any(ys):
        ys = [y for _, y in present]
    if len(given := [x for x in xs if x is not None]) == 1:
        xs = [given[0]] * len(ys)
    if xs and any(y is not None and x is None for x, y in zip_longest(xs, ys)):
        raise Refusal("bad_option", "Give one column of known amounts for each signal, or one for them all.", field="x")
    pairs = tuple(dict.fromkeys((x, y) for x, y in zip(xs, ys, strict=False) if x is not None and y is not None))
    for field, trees in zip("xy", zip(*pairs, strict=True), strict=False):
        for name in names_in(*trees):
            if table[name].info.kind is not Kind.NUMBER:
                raise Refusal("bad_option", f"“{shortened(name)}” does not hold numbers.", field=field)
    return pairs
