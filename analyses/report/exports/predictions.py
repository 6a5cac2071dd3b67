"""Rows beside their predictions, as CSV and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from analyses.fitting.arrays import Positions
from analyses.fitting.result import Fit
from analyses.fitting.selection import kept_by_filters, select_rows
from analyses.fitting.using.many import FIGURES, Predictions, predict_rows
from analyses.fitting.using.own_rows import influence_of
from analyses.report.exports.downloads import as_written, unlike
from analyses.report.exports.spreadsheet import csv_parts
from analyses.tables import Column, Table
from analyses.text.digits import percent

_ROWS_A_PART = 10_000
_to_json = TypeAdapter(Any).dump_json

_Columns = list[tuple[str, Any]]


def predictions_csv(table: Table, fit: Fit, predictions: Predictions, confidence: float) -> Iterator[bytes]:
    flags = [("extrapolated", predictions.extrapolated), ("unusual combination", predictions.unusual)]
    added = [*_figures(fit, predictions, "predicted", confidence), *flags, ("remark", predictions.remarks)]
    return _beside(table, *_a_line_for_each_row(fit, predictions, added))


def full_csv(table: Table, fit: Fit, confidence: float, *, only_kept: bool) -> Iterator[bytes]:
    """Every row and column of the table, with each row's intervals and, where the fit used it, its influence.

    `only_kept` omits the rows that the filters remove.
    """
    influence = influence_of(table, fit)
    kept = kept_by_filters(table, fit.spec) if only_kept else np.ones(table.row_count, bool)
    wanted = kept.repeat(1 + len(fit.spec.also_y))
    predictions = predict_rows(fit, table, confidence, influence.weights, wanted)
    scale = f" ({fit.spec.y_transform} scale)" if fit.spec.y_transform else ""
    used = ~np.isnan(influence.leverage[wanted])
    added = [
        *_figures(fit, predictions, "fitted", confidence),
        (f"residual{scale}", influence.residuals[wanted]),
        ("leverage", influence.leverage[wanted]),
        ("Cook's distance", influence.cooks_distance[wanted]),
        ("used", used),
    ]
    if not (used.all() or fit.spec.also_y):
        added.append(("left out because", _reasons(table, fit).filter(kept)))
    return _beside(table, *_a_line_for_each_row(fit, predictions, added))


def predictions_json(fit: Fit, predictions: Predictions, rest: dict[str, Any]) -> Iterator[bytes]:
    """An object with `rest` and `predictions`, a part at a time."""
    opening, total = _to_json(rest)[:-1] + b',"predictions":[', len(predictions.positions)
    for start in range(0, total or 1, _ROWS_A_PART):
        objects = _json_objects(_json_values(fit, predictions, slice(start, start + _ROWS_A_PART)))
        yield (b"," if start else opening) + objects + (b"]}" if start + _ROWS_A_PART >= total else b"")


def _json_values(fit: Fit, predictions: Predictions, part: slice) -> dict[str, pa.Array]:
    """Each field of some predictions, as an array whose text is JSON."""
    values = {"row": predictions.positions[part] + 1, **dict(zip(FIGURES, predictions.figures[:, part], strict=True))}
    values |= {"extrapolated": predictions.extrapolated[part], "unusual_combination": predictions.unusual[part]}
    fields = {name: pa.array(each, from_pandas=True) for name, each in values.items()}
    if fit.groups:
        names, codes = [_to_json(group.name) for group in fit.groups], predictions.groups[part]
        fields["group"] = pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))
    remarks = [_to_json([sentence]) for sentence in predictions.remarks.dictionary.to_pylist()]
    fields["remarks"] = pa.array(remarks, pa.string()).take(predictions.remarks.indices[part]).fill_null("[]")
    return fields


def _json_objects(fields: dict[str, pa.Array]) -> bytes:
    """An object for each row, with commas between. Arrow writes them, which is far quicker than a dict for each."""
    pieces: list[str | pa.Array] = []
    for name, values in fields.items():
        pieces += [f',"{name}":' if pieces else f'{{"{name}":', values.cast(pa.string()).fill_null("null")]
    objects = pc.binary_join_element_wise(*pieces, "}", "")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(objects)], objects), ",")[0].as_buffer().to_pybytes()


def _figures(fit: Fit, predictions: Predictions, estimate: str, confidence: float) -> _Columns:
    if fit.response.kind == "date":
        estimate += f" (days since {fit.response.origin_text})"
    ends = (f"{percent(confidence)} {interval} {end}" for interval in ("CI", "PI") for end in ("low", "high"))
    return list(zip((estimate, *ends), predictions.figures, strict=True))


def _a_line_for_each_row(fit: Fit, predictions: Predictions, added: _Columns) -> tuple[Positions, _Columns]:
    """The rows, and what is added to them. Several y stand side by side, so that no row's own cells are repeated."""
    if not fit.spec.also_y:
        return predictions.positions, added
    rows, lines = np.unique(predictions.positions, return_inverse=True)
    entries = np.full((len(fit.groups), len(rows)), -1)
    entries[predictions.groups, lines] = np.arange(len(lines))
    arrays = [(heading, pa.array(values, from_pandas=True)) for heading, values in added]
    return rows, [
        (f"{group.name}: {heading}", values.take(pa.array(own, mask=own < 0)))
        for group, own in zip(fit.groups, entries, strict=True)
        for heading, values in arrays
    ]


def _reasons(table: Table, fit: Fit) -> pa.Array:
    groups, codes = select_rows(table, fit.spec).groups, np.full(table.row_count, -1, np.int32)
    for code, (_, positions) in enumerate(groups):
        codes[positions] = code
    reasons = pa.array([reason for (_, _, reason), _ in groups], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), reasons)


def _beside(table: Table, positions: Positions, added: Sequence[tuple[str, Any]]) -> Iterator[bytes]:
    """The row's number, its cells, and then what is added. The user's own headings stay as they are."""
    names = [column.info.name for column in table.columns]
    is_every_row = np.array_equal(positions, np.arange(table.row_count))
    own = []
    for column in table.columns:
        for suffix, cells in _parts_of(column):
            heading = unlike(names, column.info.name + suffix) if suffix else column.info.name
            own.append((heading, cells if is_every_row else cells.take(positions)))
    ours = [(unlike(names, heading), values) for heading, values in (("row", positions + 1), *added)]
    return csv_parts([ours[0], *own, *ours[1:]])


def _parts_of(column: Column) -> Iterator[tuple[str, pa.Array]]:
    """Its values, and beside them whatever else its cells held, each with what its heading adds to the name."""
    yield " (one of two readings)" if column.info.question else "", as_written(column)
    if column.uncertainties is not None:
        yield " (uncertainty)", column.uncertainties
    if column.unread is not None:
        yield " (not read)", column.unread.cast(pa.string())
