"""Columns of text cells become columns of numbers, dates or text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import blanked, by_distinct, first_bytes, flags, matches, raw_bytes, spread
from analyses.tables.cells import patterns as look
from analyses.tables.cells.ambiguity import DecimalMarks, Doubt, settle_order
from analyses.tables.cells.clocks import read_clocks
from analyses.tables.cells.dates import Dates, read_dates
from analyses.tables.cells.numerals import COMMA, POINT, Numerals, read_numerals
from analyses.tables.cells.patterns import Cell, classify
from analyses.tables.table import Column, ColumnInfo, Kind, ReadOptions
from analyses.text.notices import Note

_SAMPLE = 40
_NO_BREAK_SPACE = "\u00a0"
_DATE_NAME = re.compile(r"date|datum|day|fecha|time|yyyymm|month|period|日付|日期", re.IGNORECASE)
_DAY_NAME = re.compile(r"\b(date|datum|day|fecha)\b|日付|日期", re.IGNORECASE)
_is_compact_date = re.compile(look.COMPACT_DATE).fullmatch


@dataclass(frozen=True)
class RawColumn:
    name: str
    cells: pa.Array  # trimmed text, null where blank; or numbers or timestamps, from a format that has types
    unit: str | None = None
    aliases: tuple[str, ...] = ()


def type_columns(
    raw: Sequence[RawColumn], options: ReadOptions, *, native: bool
) -> tuple[tuple[Column, ...], ReadOptions]:
    """The columns, and the options with the decimal mark and date order as they turned out."""
    drafts = [_draft(column, native) for column in raw]
    numerals = [draft for _, draft in drafts if isinstance(draft, Numerals)]
    dates = [draft for _, draft in drafts if isinstance(draft, Dates)]
    marks = DecimalMarks(numerals, options.decimal, comma_separated=options.separator == "comma")
    columns: list[Column] = []
    order_used = None
    for column, (cells, draft) in zip(raw, drafts, strict=True):
        if isinstance(draft, Numerals):
            mark, doubt = marks.settle(column.name, draft)
            unit = column.unit or (None if draft.unit and draft.unit in column.name else draft.unit)
            info, values = (
                _with_doubt(ColumnInfo(column.name, Kind.NUMBER, unit, draft.notes), doubt),
                draft.values(mark),
            )
        elif isinstance(draft, Dates):
            order, doubt = settle_order(column.name, draft, dates, options.date_order)
            info, values = (
                _with_doubt(ColumnInfo(column.name, Kind.DATE, None, draft.notes), doubt),
                draft.readings[order],
            )
            order_used = order_used or (None if info.question else order or None)
        elif draft is Cell.CLOCK:
            info, values = read_clocks(column.name, cells, columns[-1] if columns else None)
        else:
            columns.append(_as_it_is(column))
            continue
        columns.append(_with_unread(info, values, cells) or _as_it_is(column))

    columns = [
        replace(column, info=replace(column.info, aliases=source.aliases)) if source.aliases else column
        for column, source in zip(columns, raw, strict=True)
    ]
    in_doubt = any(column.info.question and column.info.question.field == "decimal" for column in columns)
    mark_used = options.decimal or (None if in_doubt or not numerals else COMMA if marks.uses_commas else POINT)
    return tuple(columns), replace(options, decimal=mark_used, date_order=options.date_order or order_used)


def _with_doubt(info: ColumnInfo, doubt: Doubt) -> ColumnInfo:
    return replace(info, notes=(*info.notes, doubt)) if isinstance(doubt, Note) else replace(info, question=doubt)


def _draft(column: RawColumn, native: bool) -> tuple[pa.Array, Numerals | Dates | Cell]:
    """The cells without missing marks, and all that can be read from them before the other columns are heard."""
    cells = column.cells
    if cells.type != pa.string():
        return cells, Cell.WORD
    sample = spread(cells, _SAMPLE)
    kinds = Counter(map(classify, sample))
    if kinds[Cell.MISSING]:
        cells = blanked(cells, _is_missing(cells))
        sample = spread(cells, _SAMPLE)
        kinds = Counter(map(classify, sample))
    numbers = kinds[Cell.NUMBER] + kinds[Cell.MEASURE]
    if _are_compact_dates(column.name, sample) or kinds[Cell.MOMENT] > max(numbers, kinds[Cell.CLOCK]):
        return cells, read_dates(cells)
    if kinds[Cell.CLOCK] > numbers:
        return cells, Cell.CLOCK
    if sample and not numbers:
        return cells, Cell.WORD
    return cells, read_numerals(cells, sample, native=native, fractions=not _DAY_NAME.search(column.name))


def _are_compact_dates(name: str, sample: list[str]) -> bool:
    """202401, 202402 could be pupils' numbers, so months need a name that says so, or to run over several years."""
    if len(set(map(len, sample))) != 1 or not all(map(_is_compact_date, sample)):
        return False
    months_only = len(sample[0]) == len("yyyymm")
    varied = len({cell[:4] for cell in sample}) > 4 if months_only else len(set(sample)) > 4
    return varied or bool(_DATE_NAME.search(name))


def _is_missing(cells: pa.Array) -> np.ndarray:
    return flags(by_distinct(cells, lambda some: pa.array(matches(some, look.whole(look.MISSING)))))


def _with_unread(info: ColumnInfo, values: pa.Array, cells: pa.Array) -> Column | None:
    """None where so much is unread that the column is better taken as text."""
    if values.null_count == cells.null_count:
        return Column(info, values)
    unread = blanked(cells, flags(values.is_valid()))
    unread = blanked(unread, _is_missing(unread))
    words = unread.drop_null()
    if len(words) > len(values) - values.null_count:
        # Many a measured column is mostly "<0.5" or "absent".
        numbers = len(values.drop_null().unique())
        if numbers < 3 or numbers <= len(words.unique()):
            return None
    return Column(info, values, unread if len(words) else None)


def _as_it_is(column: RawColumn) -> Column:
    cells = column.cells
    if cells.type != pa.string():
        return Column(ColumnInfo(column.name, Kind.NUMBER if cells.type == pa.float64() else Kind.DATE), cells)
    if ord("#") in first_bytes(cells):
        cells = blanked(cells, matches(cells, look.whole(look.SPREADSHEET_ERROR)))
    if _NO_BREAK_SPACE.encode() in raw_bytes(cells)[1].tobytes():
        cells = pc.replace_substring(cells, _NO_BREAK_SPACE, " ")
    return Column(ColumnInfo(column.name, Kind.TEXT), cells)
