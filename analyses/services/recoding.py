"""Carrying what a model says of a column's codes over to the labels that have replaced them."""

from dataclasses import replace

import pyarrow.compute as pc

from analyses.fitting.selection import kept_by_filters
from analyses.fitting.variables import level_index
from analyses.model.choices import Choices
from analyses.model.spec import MAX_TERMS, Filter
from analyses.services.access import Opened
from analyses.services.loading import load_table
from analyses.tables import Column, Kind, Table
from analyses.text.digits import number_text


def with_codes_as_labels(choices: Choices, opened: Opened, table: Table) -> Choices:
    """The choices for another reading, with the same rows and baselines in any column that has become text."""
    spec = opened.fit.spec
    named = {*(kept.column for kept in spec.filters), *dict(spec.missing_codes), *dict(spec.baselines)}
    for column in table.columns:
        name = column.info.name
        if name not in named or column.info.kind is not Kind.TEXT:
            continue
        stored = load_table(opened.analysis.dataset, [name])
        if not (labels := _labels_by_code(stored[name], column)):
            continue
        filters, missing = tuple(kept for kept in spec.filters if kept.column == name), set(spec.missing_codes)
        passing = set(stored[name].values.filter(kept_by_filters(stored, replace(spec, filters=filters))).to_pylist())
        levels = tuple(label for code, label in labels.items() if code in passing and (name, code) not in missing)
        by_labels = [Filter(name, levels=levels)] if filters or len(levels) < len(labels) else []
        choices = replace(
            choices,
            filters=(*(kept for kept in choices.filters if kept.column != name), *by_labels),
            missing_codes=tuple(pair for pair in choices.missing_codes if pair[0] != name),
            baselines=tuple((of, _label(level, labels) if of == name else level) for of, level in choices.baselines),
        )
    return choices


def _labels_by_code(codes: Column, labels: Column) -> dict[float, str]:
    """Empty unless the codes are few, and each has become one label."""
    if codes.info.kind is not Kind.NUMBER or len(codes.values) != len(labels.values):
        return {}
    distinct = pc.unique(codes.values.drop_null()).sort()
    if len(distinct) > MAX_TERMS + 1:
        return {}
    found = {code.as_py(): pc.unique(labels.values.filter(pc.equal(codes.values, code))) for code in distinct}
    is_one_each = all(len(texts) == 1 and not texts.null_count for texts in found.values())
    return {code: texts[0].as_py() for code, texts in found.items()} if is_one_each else {}


def _label(level: str, labels: dict[float, str]) -> str:
    place = level_index(tuple(map(number_text, labels)), level)
    return level if place is None else list(labels.values())[place]
