"""Columns of text cells become columns of numbers, dates or text, by the first of a few tests that each passes."""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import blanked, first_bytes, flags, matches, matches_by_distinct, raw_bytes, spread
from analyses.tables.cells import calendars, pointed_months, worded
from analyses.tables.cells import patterns as look
from analyses.tables.cells.ambiguity import DateOrders, DecimalMarks, with_doubt
from analyses.tables.cells.centuries import century_question
from analyses.tables.cells.clocks import read_clocks
from analyses.tables.cells.date_forms import date_form
from analyses.tables.cells.dates import USUAL_FIRST_YEAR, Dates, dates_from_numbers, read_dates
from analyses.tables.cells.lookalikes import lookalike_question
from analyses.tables.cells.numerals import Numerals, amount_in, read_numerals
from analyses.tables.cells.patterns import Cell, classify_all
from analyses.tables.cells.quantities import read_numbers
from analyses.tables.cells.shapes import LONGEST_VALUE
from analyses.tables.cells.uncertain import margins_of
from analyses.tables.cells.ways import Typed, Way, answer, ways_by_column
from analyses.tables.stored import as_text
from analyses.tables.table import Column, ColumnInfo, Kind, ReadOptions
from analyses.text.notices import Note
from analyses.text.numerals import COMMA, POINT

_LONG_COLUMN = 20_000
_SAMPLE = 40
_CELLS_KEPT_AS_TYPED = 1_000
_NO_BREAK_SPACE = "\u00a0"
_DAY_NAME = re.compile(r"\b(date|datum|day|fecha)\b|日付|日期", re.IGNORECASE)
_RATIO_NAME = re.compile(r"(?i)dilu|verdünn|tit(?:er|re)|\bratio\b")
_is_ratio = re.compile(r"1:[1-9]\d*").fullmatch
_is_compact_date = re.compile(look.COMPACT_DATE).fullmatch
_is_whole_hour = re.compile(r"\d\d? ?(?:([Aa])|[Pp])\.?[Mm]\.?").fullmatch


@dataclass(frozen=True)
class RawColumn:
    name: str
    cells: pa.Array  # trimmed text, null where blank; or numbers or timestamps, from a format that has types
    unit: str | None = None
    aliases: tuple[str, ...] = ()


class Sampled:
    """A column's cells without their missing marks, and a look at some of them."""

    def __init__(self, source: RawColumn, way: Way, native: bool) -> None:
        self.name, self.way, self.native = source.name, way, native
        self.cells = source.cells
        self._look()
        if self.kinds[Cell.MISSING]:
            self.cells = blanked(self.cells, _is_missing(self.cells))
            self._look()
        may_have_margins = way.type in ("", "number") and self.kinds[Cell.MEASURE] + self.kinds[Cell.WORD]
        self.margins = margins_of(f"{self.name} {source.unit}", self.cells, self.sample) if may_have_margins else None
        if self.margins:
            self.cells = self.margins.values
            self._look()

    def _look(self) -> None:
        self.sample = spread(self.cells, _SAMPLE)
        self.kinds = Counter(classify_all(self.sample))
        self.numbers = self.kinds[Cell.NUMBER] + self.kinds[Cell.MEASURE]

    @cached_property
    def worded_shapes(self) -> list[str]:
        short = (cell for cell in self.sample if len(cell) <= LONGEST_VALUE)
        return [shape for shape in map(look.shape_of, short) if "1" in shape] if self.kinds[Cell.WORD] else []

    def dates(self) -> Dates:
        return read_dates(self.cells, int(self.way.years.removeprefix("from:") or USUAL_FIRST_YEAR))

    def numerals(self) -> Numerals:
        fractions = self.way.type == "number" or not _DAY_NAME.search(self.name)
        return read_numerals(self.cells, self.sample, native=self.native, fractions=fractions)


# All that can be read from a column before the other columns are heard. Sampled stands for clock times.
Draft = Dates | Numerals | Sampled | Typed | None


def type_columns(
    raw: Sequence[RawColumn], options: ReadOptions, *, native: bool
) -> tuple[tuple[Column, ...], ReadOptions]:
    """The columns, and the options with the decimal mark and date order as they turned out."""
    named = [ColumnInfo(column.name, Kind.TEXT, column.unit, aliases=column.aliases) for column in raw]
    told = ways_by_column(options.read_as, named)
    ways = [told.get(column.name, Way()) for column in raw]
    raw = [_retyped(column, way) for column, way in zip(raw, ways, strict=True)]
    sampled = [
        Sampled(column, way, native) if column.cells.type == pa.string() and way.type != "text" else None
        for column, way in zip(raw, ways, strict=True)
    ]
    drafts = _drafts(sampled)
    numerals = [draft for draft in drafts if isinstance(draft, Numerals)]
    marks = DecimalMarks(numerals, options.decimal, options.separator)
    orders = DateOrders([draft for draft in drafts if isinstance(draft, Dates)], options.date_order)

    columns: list[Column] = []
    for source, column, draft in zip(raw, sampled, drafts, strict=True):
        if column is None:
            columns.append(_as_it_is(source))
            continue
        typed = _settled(source, column, draft, marks, orders, columns[-1] if columns else None)
        read = (typed and _with_unread(*typed, column)) or _as_it_is(source)
        if column.margins and isinstance(draft, Numerals) and read.info.kind is Kind.NUMBER:
            read = column.margins.put_on(read, draft, marks.settle(column.name, draft, column.way.marks)[0])
        columns.append(read)
    is_short = sum(column.info.kind is not Kind.TEXT for column in columns) < 2
    for place, column in enumerate(sampled):
        if column and columns[place].info.kind is Kind.TEXT:
            columns[place] = _from_words(column, columns[place], is_short)

    in_doubt = any(column.info.question and column.info.question.field == "decimal" for column in columns)
    mark_used = options.decimal
    if numerals and not (mark_used or in_doubt):
        mark_used = COMMA if marks.uses_commas else POINT
    found = replace(options, decimal=mark_used, date_order=options.date_order or orders.used)
    return tuple(map(_with_source, columns, raw)), found


def _retyped(column: RawColumn, way: Way) -> RawColumn:
    """A format's own numbers or dates, as text if the user wants them to be something else."""
    own = {pa.float64(): ("number", "duration"), pa.timestamp("us"): ("date",)}.get(column.cells.type)
    if own is None or way.type in ("", *own):
        return column
    encoded = column.cells.dictionary_encode()
    texts = [as_text(value) for value in encoded.dictionary.to_pylist()]
    return replace(column, cells=pa.array(texts, pa.string()).take(encoded.indices))


def _drafts(columns: Sequence[Sampled | None]) -> list[Draft]:
    """Each column's draft. Long ones are read two at a time, since Arrow does that without holding the interpreter."""
    if not any(column and len(column.cells) >= _LONG_COLUMN for column in columns):
        return [column and _draft(column) for column in columns]
    with ThreadPoolExecutor(2) as readers:
        return list(readers.map(lambda column: column and _draft(column), columns))


def _draft(column: Sampled) -> Draft:
    """By the user's word, or else by the first test that the column passes. None leaves it as text, for now."""
    if column.way.type == "date":
        if pointed_months.could_be_months(column.sample):
            return pointed_months.read_months(column.cells)
        numerals = column.numerals() if column.kinds[Cell.NUMBER] > len(column.sample) / 2 else None
        return dates_from_numbers(numerals.values(POINT)) if numerals else column.dates()
    if column.way.type == "time" or (column.way.type == "duration" and not column.numbers):
        return column
    if not column.way.type and (dates := _as_dates(column)):
        return dates
    return _as_clocks(column) or _as_rating(column) or _as_numerals(column)


def _as_dates(column: Sampled) -> Dates | None:
    if pointed_months.are_months(column.name, column.cells, column.sample):
        return pointed_months.read_months(column.cells)
    moments = max(column.kinds[Cell.MOMENT], sum(date_form(shape) is not None for shape in column.worded_shapes))
    are_most = moments > max(column.numbers, column.kinds[Cell.CLOCK])
    return column.dates() if are_most or _are_compact_dates(column.name, column.sample) else None


def _as_clocks(column: Sampled) -> Sampled | None:
    if column.kinds[Cell.CLOCK] and _are_ratios(column):
        return None
    # Alone, 5 pm is five picometres.
    hours = [hour for cell in column.sample if (hour := _is_whole_hour(cell))] if column.kinds[Cell.WORD] else []
    clocks = column.kinds[Cell.CLOCK] + (len(hours) if any(hour[1] for hour in hours) else 0)
    return column if clocks > column.numbers or clocks > len(column.sample) / 2 else None


def _are_ratios(column: Sampled) -> bool:
    """1:10 and 1:20 may be times, but not beside 1:80 or under a name that says otherwise."""
    if not all(map(_is_ratio, column.sample)):
        return False
    return bool(_RATIO_NAME.search(column.name)) or not all(re.fullmatch(r"1:[0-5]\d", cell) for cell in column.sample)


def _as_rating(column: Sampled) -> Typed | None:
    # The labelled ends of a long column may be too rare to show in its sample.
    may_have_labels = (
        column.kinds[Cell.WORD] or column.kinds[Cell.MEASURE] or (len(column.cells) > _SAMPLE and _has_words(column))
    )
    return worded.read_rating(column.name, column.cells, column.sample) if may_have_labels else None


def _as_numerals(column: Sampled) -> Numerals | None:
    suffixes = [amount.suffix for shape in column.worded_shapes if (amount := amount_in(shape)).marks]
    has_units = 2 * len(suffixes) > len(column.sample) and len(set(suffixes)) <= 5
    # Among many different codes, a few are all digits by chance.
    are_codes = len(set(column.sample)) > 0.9 * _SAMPLE and column.kinds[Cell.WORD] > 2 * column.numbers
    return column.numerals() if (column.numbers and not are_codes) or has_units or not column.sample else None


def _has_words(column: Sampled) -> bool:
    return len(set(column.sample)) < _SAMPLE / 2 and raw_bytes(column.cells)[1].max(initial=0) > ord("9")


def _are_compact_dates(name: str, sample: list[str]) -> bool:
    """202401, 202402 could be pupils' numbers, so months need a name that says so, or to run over several years."""
    if not all(map(_is_compact_date, sample)) or len(set(map(len, sample))) != 1:
        return False
    months_only = len(sample[0]) == len("yyyymm")
    varied = len({cell[:4] for cell in sample}) > 4 if months_only else len(set(sample)) > 4
    return varied or bool(look.names_a_date(name))


def _settled(
    source: RawColumn, column: Sampled, draft: Draft, marks: DecimalMarks, orders: DateOrders, previous: Column | None
) -> Typed | None:
    name, way = column.name, column.way
    if isinstance(draft, Numerals):
        info, values = read_numbers(name, source.unit, draft, marks, way)
        return with_doubt(info, None if way.type else lookalike_question(name, column.cells, column.sample)), values
    if isinstance(draft, Dates):
        order, doubt = orders.settle(name, draft, way.order)
        century = None if way.years else century_question(name, draft, draft.readings[order])
        return with_doubt(ColumnInfo(name, Kind.DATE, None, draft.notes, century), doubt), draft.readings[order]
    return read_clocks(name, source.unit, column.cells, way, previous) if isinstance(draft, Sampled) else draft


def _from_words(column: Sampled, as_labels: Column, is_short: bool) -> Column:
    """A last try for a column of text. `is_short` says that the table has too few other columns of values."""
    name, is_told = column.name, bool(column.way.type)
    typed = calendars.read_months(name, column.cells, column.sample, column.way, is_needed=is_short or is_told)
    if not typed and 2 * len(column.worded_shapes) > len(column.sample):
        typed = calendars.read_days_of_the_year(name, column.cells, column.sample, column.way)
    if not typed and column.worded_shapes and (word := worded.counting_word(column.sample)):
        # Trial 1, Trial 2 count the rows, but Group 1, Group 1 sort them, and Pupil 1 names one.
        counts_rows = len(set(column.sample)) == len(column.sample) and not look.names_a_label(f"{name} {word}")
        if is_told or (is_short and counts_rows) or worded.is_period(word):
            typed = worded.read_counted(name, column.cells, word, column.way)
        if not typed:
            option = answer(name, "number", "Read them as numbers")
            note = Note("numbered_labels", "These labels hold numbers, and are read as categories.", options=(option,))
            as_labels = replace(as_labels, info=replace(as_labels.info, notes=(note,)))
    if not typed and is_told:
        typed = read_numbers(name, None, column.numerals(), DecimalMarks([], None, None), column.way)
    return (typed and _with_unread(*typed, column)) or as_labels


def _is_missing(cells: pa.Array) -> np.ndarray:
    return matches_by_distinct(cells, look.whole(look.MISSING))


def _with_unread(info: ColumnInfo, values: pa.Array, column: Sampled) -> Column | None:
    """None where so much is unread that the column is better taken as text."""
    cells = column.cells
    if values.null_count == cells.null_count:
        return Column(info, values)
    unread = blanked(cells, flags(values.is_valid()))
    unread = blanked(unread, _is_missing(unread))
    words = unread.drop_null()
    if len(words) > len(values) - values.null_count and not (column.way.type or column.way.only):
        # Many a measured column is mostly "<0.5" or "absent".
        numbers = len(values.drop_null().unique())
        if numbers < 3 or numbers <= len(words.unique()):
            return None
    return Column(info, values, unread if len(words) else None)


def _as_it_is(column: RawColumn) -> Column:
    cells = column.cells
    if cells.type != pa.string():
        kind = Kind.NUMBER if cells.type == pa.float64() else Kind.DATE
        return Column(ColumnInfo(column.name, kind, column.unit), cells)
    if ord("#") in first_bytes(cells):
        cells = blanked(cells, matches(cells, look.whole(look.SPREADSHEET_ERROR)))
    if _NO_BREAK_SPACE.encode() in raw_bytes(cells)[1].tobytes():
        cells = pc.replace_substring(cells, _NO_BREAK_SPACE, " ")
    return Column(ColumnInfo(column.name, Kind.TEXT), cells)


def _with_source(column: Column, source: RawColumn) -> Column:
    info = replace(column.info, aliases=source.aliases) if source.aliases else column.info
    typed = source.cells if source.cells.type == pa.string() else None
    if typed is not None and len(typed) > _CELLS_KEPT_AS_TYPED:
        typed = pa.concat_arrays([typed[:_CELLS_KEPT_AS_TYPED]])  # a copy, so that the rest can be freed
    return Column(info, column.values, column.unread, typed, column.uncertainties)
