"""Decimal mark and date order: the user's word, then the column's evidence, then the file's, and last a question."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from analyses.tables.arrays import flags, matches, raw_bytes
from analyses.tables.cells.dates import ORDERS, Dates
from analyses.tables.cells.missing_codes import CODES
from analyses.tables.cells.numerals import Numerals
from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.ways import question
from analyses.tables.stored import as_text
from analyses.tables.table import ColumnInfo, Question
from analyses.text.notices import Note, Option
from analyses.text.numerals import COMMA, POINT

_OUTNUMBERED = 20
_HALFWAY_TO_A_THOUSAND = 1000**0.5
_NEARLY_A_THOUSAND = 200
_WITHIN_REACH = 2  # times the largest of the values that new ones are to be set beside
_could_be_grouped = re.compile(r"-?(?:[1-9][0-9]{0,2}\.[0-9]{3}|[0-9]{1,3})").fullmatch
_shows_a_point = re.compile(r"-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))").fullmatch

Doubt = Question | Note | None  # what to ask, or what was assumed


def with_doubt(info: ColumnInfo, doubt: Doubt) -> ColumnInfo:
    if isinstance(doubt, Note):
        return replace(info, notes=(*info.notes, doubt))
    return replace(info, question=doubt) if doubt else info


class DecimalMarks:
    def __init__(self, columns: Sequence[Numerals], chosen: str | None, separator: str | None) -> None:
        self._columns = columns
        self._chosen = chosen
        self._separator = separator
        self._comma_separated = separator == "comma"

    @cached_property
    def uses_commas(self) -> bool:
        return any(column.shows(COMMA) for column in self._columns)

    @cached_property
    def _uses_points(self) -> bool:
        return any(column.shows(POINT) for column in self._columns)

    def _doubts_points(self, column: Numerals) -> bool:
        """Whether 1.250 may be thousands: beside decimal commas, in prices, or all round and between semicolons."""
        if self.uses_commas or (column.has_currency and not self._uses_points):
            return not column.has_english_currency
        if self._separator != "semicolon" or any(each.has_other_decimals for each in self._columns):
            return False
        if not (raw_bytes(column.cells)[1] == ord(".")).any():
            return False
        return not matches(column.cells, r"\.\d\d[1-9]").any() and not self._uses_points

    def settle(self, name: str, column: Numerals, told: str) -> tuple[str, Doubt]:
        """`told` is the user's word on this column alone."""
        chosen = told if told in (POINT, COMMA) else self._chosen
        if column.plain and chosen != COMMA and (chosen or not self._doubts_points(column)) and not _may_jump(column):
            return column.plain[0], None
        points, commas = column.votes(POINT), column.votes(COMMA)
        mark, doubt = self._by_evidence(name, column, points, commas)
        # An answer about one column must not spoil another that can be read in one way only.
        if chosen and (doubt or bool(points) == bool(commas)):
            return chosen, None
        if told in ("decimals", "thousands"):
            return mark, None
        if isinstance(doubt, Question) or not (cell := _jumping_cell(column, mark)):
            return mark, doubt
        return mark, _jump_question(name, cell) if points or commas else _decimal_question(name, cell)

    def _by_evidence(self, name: str, column: Numerals, points: int, commas: int) -> tuple[str, Doubt]:
        if points and points >= commas:
            return POINT, None
        if column.plain and column.plain[0] == COMMA:
            return COMMA, None
        with_point, with_comma = column.two_way("."), column.two_way(",")
        favours_thousands = self._comma_separated or column.has_english_currency
        if commas and favours_thousands and _OUTNUMBERED * commas < with_comma.sum() and not with_point.any():
            return POINT, _decimal_question(name, _first(column, with_comma))  # 1,25 may be a slip for 1,250
        has_grouping_points = any(re.search(r"\..*[.,]", amount.digits) for amount in column.amounts)
        if commas and (commas >= with_point.sum() or has_grouping_points):
            return COMMA, None
        if with_point.any():
            in_doubt = commas or with_comma.any() or self._doubts_points(column)
            return POINT, _decimal_question(name, _first(column, with_point)) if in_doubt else None
        if not with_comma.any() or column.has_english_currency:
            return POINT, None
        if self.uses_commas and not self._uses_points:
            return COMMA, Note("decimal_comma", "Commas are read as decimal marks, as in the file's other columns.")
        if self._comma_separated:
            return POINT, None
        if self._uses_points and not self.uses_commas:
            return POINT, Note(
                "thousands_comma", "Commas are read as thousands marks; other columns use decimal points."
            )
        return POINT, _decimal_question(name, _first(column, with_comma))


def _first(column: Numerals, rows: np.ndarray) -> str:
    row = int(rows.argmax())
    amount = column.amounts[column.shapes.index[row]]
    return column.cells[row].as_py().encode()[amount.start : amount.stop].decode()


def _may_jump(column: Numerals) -> bool:
    """A cheap first test for plain numbers: could they be such as 950 and 1.250?"""
    mark, values = column.plain or (COMMA, column.cells)
    if mark == COMMA or column.has_other_decimals:
        return False
    starts, content = raw_bytes(column.cells)
    return 0 < int(np.count_nonzero(content[starts[0] :] == ord("."))) < len(values) - values.null_count


def _jumping_cell(column: Numerals, mark: str) -> str | None:
    """One such as 1.250 that is a thousandfold from the cells that read one way, and would not be if read the other."""
    if column.plain and not _may_jump(column):
        return None
    decimal, group = ".," if mark == POINT else ",."
    small, large = column.two_way(decimal), column.two_way(group)
    if not (two_way := small | large).any():
        return None
    suffix = column.amounts[column.shapes.index[two_way.argmax()]].suffix
    alike = column.shapes.per_cell([amount.suffix == suffix for amount in column.amounts], bool)
    sizes = np.abs(column.values(mark))
    neighbours = sizes[alike & ~two_way & (sizes > 0)]
    if not len(neighbours := neighbours[~np.isin(neighbours, CODES)]):
        return None
    if (
        large.any()
        and np.nanmin(sizes[large]) / _NEARLY_A_THOUSAND > neighbours.max()
        and not column.has_english_currency
    ):
        return _first(column, large)
    # Where other cells have decimals too, a small number among large ones is only a small number.
    if small.any() and not column.votes(mark) and neighbours.max() >= 100:
        return _first(column, small) if neighbours.max() > _HALFWAY_TO_A_THOUSAND * np.median(sizes[small]) else None
    return None


def _both_readings(cell: str) -> tuple[str, str]:
    return as_text(float(re.sub("[dD]", "e", cell.replace(",", ".")))), cell.replace(",", "").replace(".", "")


def _decimal_question(name: str, cell: str) -> Question:
    mark, other = (COMMA, POINT) if "," in cell else (POINT, COMMA)
    small, large = _both_readings(cell)
    message = f"In column “{name}”, {quoted(cell)} could be {small} (a decimal {mark}) or {large} (a thousands mark)."
    options = (
        Option(f"{cell} is {small}: the {mark} marks decimals", (("decimal", mark),)),
        Option(f"{cell} is {large}: the {mark} marks thousands", (("decimal", other),)),
    )
    return Question("ambiguous_decimal", "decimal", message, options)


def thousands_question(name: str, cells: Sequence[str], reach: float, beside: Iterable[str] = ()) -> Question | None:
    """For cells such as 2.500 with none about them to show a decimal point, where values near `reach` are expected."""
    numbers = [cell for cell in cells if re.search(r"\d", cell)]
    pointed = [cell for cell in numbers if "." in cell]
    if not (pointed and all(map(_could_be_grouped, numbers))) or any(map(_shows_a_point, beside)):
        return None
    is_in_reach = 1000 * max(abs(float(cell)) for cell in pointed) <= _WITHIN_REACH * reach
    return _decimal_question(name, pointed[0]) if is_in_reach else None


def _jump_question(name: str, cell: str) -> Question:
    """For a column whose other cells settle its decimal mark, which this cell may not share."""
    small, large = _both_readings(cell)
    message = f"{quoted(cell)} would be {large} (a thousands mark), far from the other values. It could be {small}."
    labels = {"decimals": f"{cell} is {small}", "thousands": f"{cell} is {large}"}
    return question("ambiguous_decimal", name, message, labels)


class DateOrders:
    def __init__(self, columns: Sequence[Dates], chosen: str | None) -> None:
        self._shown = {column.orders[0] for column in columns if len(column.orders) == 1}
        self._chosen = chosen
        self.used: str | None = None  # by the first column that needed one and was not asked about

    def settle(self, name: str, column: Dates, told: str) -> tuple[str, Doubt]:
        """`told` is the user's word on this column alone."""
        order, doubt = self._settle(name, column, told or self._chosen)
        self.used = self.used or (None if isinstance(doubt, Question) or told else order or None)
        return order, doubt

    def _settle(self, name: str, column: Dates, chosen: str | None) -> tuple[str, Doubt]:
        orders = column.orders
        if chosen in column.readings and column.readings[chosen].null_count == column.readings[orders[0]].null_count:
            return chosen, None
        if len(orders) == 1:
            overruled = chosen and orders[0]
            message = "The date order that was set does not fit these dates, so the one that fits is used."
            return orders[0], Note("date_order", message, warning=True) if overruled else None
        first, second = (column.readings[order] for order in orders)
        differing = flags(pc.not_equal(first, second)) | flags(pc.xor(first.is_null(), second.is_null()))
        if not differing.any():
            return "dmy", None
        settled = self._shown & set(orders)
        if len(settled) == 1 and first.null_count == column.cells.null_count:
            order = settled.pop()
            return order, Note("date_order", f"Dates are read {ORDERS[order]}, as in the file's other columns.")
        row = int(differing.argmax())
        if re.match(r"\d\d?\. ?\d\d?\.", column.cells[row].as_py()):
            return "dmy", Note("date_order", "Dates written with points are read day first.")
        return "dmy", _order_question(name, column, row)


def _order_question(name: str, column: Dates, row: int) -> Question:
    cell = column.cells[row].as_py()
    moments = {order: column.readings[order][row].as_py() for order in column.orders}
    spelt = {order: f"{when.day} {when:%B %Y}" if when else "a mistake" for order, when in moments.items()}
    message = f"In column “{name}”, {quoted(cell)} could be {spelt['dmy']} (day first) or {spelt['mdy']} (month first)."
    options = tuple(Option(f"{cell} is {spelt[order]}: {ORDERS[order]}", (("date_order", order),)) for order in spelt)
    return Question("ambiguous_date_order", "date_order", message, options)
