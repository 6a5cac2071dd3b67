"""Putting a stored analysis to use: predictions for other rows and for its own, and the data with them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from analyses.fitting.result import Fit
from analyses.fitting.using.many import Predictions, assumptions, predict_rows
from analyses.fitting.using.own_rows import without_y
from analyses.model.expressions.tree import names_in
from analyses.options import Fields
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work
from analyses.services.data import Upload, read_with_text
from analyses.services.loading import load_outline, load_table
from analyses.services.new_rows import read_new_rows
from analyses.services.sharing import shared_table
from analyses.tables import Table
from analyses.text.notices import Refusal, TooLarge

MAX_PREDICTIONS = 5_000_000  # rows times y columns
MOST_OF_SEVERAL_Y_AS_JSON = 20_000  # Each row comes once for each y, so a short list could ask for a vast answer.
_FIGURES_A_ROW = 10


@dataclass(frozen=True)
class Predicted:
    table: Table
    predictions: Predictions
    notes: tuple[str, ...]


def for_rows_sent(
    fit: Fit, upload: Upload, fields: Fields, confidence: float, weight: float | None, *, as_json: bool = False
) -> Predicted:
    """Predictions for the rows of an upload."""
    rows = read_new_rows(fit, upload, fields)
    if as_json:
        _require_few_as_json(fit, rows.table.row_count * (1 + len(fit.spec.also_y)))
    with _turn(fit, rows.table.row_count, len(rows.table.columns)):
        predictions = predict_rows(fit, rows.table, confidence, weight)
    return Predicted(rows.table, predictions, (*rows.notes, *assumptions(fit, predictions)))


def for_blank_rows(
    opened: Opened, confidence: float, weight: float | None, *, every_column: bool, as_json: bool = False
) -> Predicted:
    """Predictions for those of the analysis's own rows that have no y."""
    fit = opened.fit
    with visible_table(opened, every_column=every_column) as table:
        wanted = without_y(table, fit)
        if as_json:
            _require_few_as_json(fit, int(wanted.sum()))
        predictions = predict_rows(fit, table, confidence, weight, wanted)
    return Predicted(table, predictions, tuple(assumptions(fit, predictions)))


def _require_few_as_json(fit: Fit, wanted: int) -> None:
    if fit.spec.also_y and wanted > MOST_OF_SEVERAL_Y_AS_JSON:
        message = f"That is {wanted:,} predictions. With several y, the most as JSON is {MOST_OF_SEVERAL_Y_AS_JSON:,}."
        raise TooLarge("too_large", f"{message} Send fewer rows at a time, or ask for format=csv.", field="format")


def has_blank_rows(fit: Fit) -> bool:
    in_y = names_in(fit.spec.y, *fit.spec.also_y)
    left_out = (each for own in (fit, *(group.fit for group in fit.groups)) for each in own.left_out)
    return any(each.column in in_y and each.code in ("blank", "unread", "missing_code") for each in left_out)


@contextmanager
def visible_table(opened: Opened, *, every_column: bool = True) -> Iterator[Table]:
    """All that the one who asks may see of the data, within a turn to work on it."""
    dataset, fit = opened.analysis.dataset, opened.fit
    names = list(fit.spec.columns)
    if opened.is_owner and every_column:
        names = [info.name for info in load_outline(dataset).columns]
    with _turn(fit, dataset.row_count, len(names)):
        if opened.is_owner:
            yield _with_doubts_as_typed(opened, load_table(dataset, names))
        else:
            yield shared_table(opened.analysis, fit)


@contextmanager
def _turn(fit: Fit, rows: int, columns: int) -> Iterator[None]:
    wanted = rows * (1 + len(fit.spec.also_y))
    if wanted > MAX_PREDICTIONS:
        message = f"That is {wanted:,} predictions, and the most is {MAX_PREDICTIONS:,}. Use fewer rows or y columns."
        raise TooLarge("too_large", message, field="file")
    with heavy_work(cells=wanted * max(columns, len(fit.terms), _FIGURES_A_ROW)):
        yield


def _with_doubts_as_typed(opened: Opened, table: Table) -> Table:
    """A column that reads two ways is given back as its text, where the original is still there to read."""
    if doubtful := [column.info.name for column in table.columns if column.info.question]:
        overrides = load_outline(opened.analysis.dataset).overrides
        with suppress(Refusal, KeyError):
            again = read_with_text(opened.analysis.source, overrides, doubtful)
            if all(again[name].values.equals(table[name].values) for name in opened.fit.spec.columns):
                columns = (again[each.info.name] if each.info.question else each for each in table.columns)
                return replace(table, columns=tuple(columns))
    return table
