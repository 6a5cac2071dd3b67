"""Decimal mark and date order: the user's word, then the column's evidence, then the file's, and last a question."""

from collections.abc import Sequence
from functools import cached_property

import pyarrow.compute as pc

from analyses.tables.arrays import flags, matches
from analyses.tables.cells.dates import ORDERS, Dates
from analyses.tables.cells.numerals import COMMA, POINT, Numerals
from analyses.tables.cells.patterns import quoted
from analyses.tables.stored import as_text
from analyses.tables.table import Question
from analyses.text.notices import Note, Option

_OUTNUMBERED = 20

Doubt = Question | Note | None  # what to ask, or what was assumed


class DecimalMarks:
    def __init__(self, columns: Sequence[Numerals], chosen: str | None, *, comma_separated: bool) -> None:
        self._columns = columns
        self._chosen = chosen
        self._comma_separated = comma_separated

    @cached_property
    def uses_commas(self) -> bool:
        return any(column.shows(COMMA) for column in self._columns)

    @cached_property
    def _uses_points(self) -> bool:
        return any(column.shows(POINT) for column in self._columns)

    def settle(self, name: str, column: Numerals) -> tuple[str, Doubt]:
        if column.plain and self._chosen != COMMA and (self._chosen or not self.uses_commas):
            return column.plain[0], None
        points, commas = column.votes(POINT), column.votes(COMMA)
        mark, doubt = self._by_evidence(name, column, points, commas)
        # An answer about one column must not spoil another that can be read in one way only.
        if self._chosen and (doubt or bool(points) == bool(commas)):
            return self._chosen, None
        return mark, doubt

    def _by_evidence(self, name: str, column: Numerals, points: int, commas: int) -> tuple[str, Doubt]:
        if points and points >= commas:
            return POINT, None
        with_point, with_comma = column.two_way_cells("."), column.two_way_cells(",")
        favours_thousands = self._comma_separated or column.has_english_currency
        if commas and favours_thousands and _OUTNUMBERED * commas < len(with_comma) and not len(with_point):
            return POINT, _decimal_question(name, with_comma[0].as_py())  # 1,25 may be a slip for 1,250
        if commas and (commas >= len(with_point) or matches(column.bare, r"\..*[.,]").any()):
            return COMMA, None
        if len(with_point):
            in_doubt = commas or len(with_comma) or (self.uses_commas and not column.has_english_currency)
            return POINT, _decimal_question(name, with_point[0].as_py()) if in_doubt else None
        if not len(with_comma) or column.has_english_currency:
            return POINT, None
        if self.uses_commas and not self._uses_points:
            return COMMA, Note("decimal_comma", "Commas are read as decimal marks, as in the file's other columns.")
        if self._comma_separated:
            return POINT, None
        if self._uses_points and not self.uses_commas:
            return POINT, Note(
                "thousands_comma", "Commas are read as thousands marks; other columns use decimal points."
            )
        return POINT, _decimal_question(name, with_comma[0].as_py())


def _decimal_question(name: str, cell: str) -> Question:
    mark, other = (COMMA, POINT) if "," in cell else (POINT, COMMA)
    small, large = as_text(float(cell.replace(",", "."))), cell.replace(",", "").replace(".", "")
    message = f"In column “{name}”, {quoted(cell)} could be {small} (a decimal {mark}) or {large} (a thousands mark)."
    options = (
        Option(f"{cell} is {small}: the {mark} marks decimals", (("decimal", mark),)),
        Option(f"{cell} is {large}: the {mark} marks thousands", (("decimal", other),)),
    )
    return Question("ambiguous_decimal", "decimal", message, options)


def settle_order(name: str, column: Dates, columns: Sequence[Dates], chosen: str | None) -> tuple[str, Doubt]:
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
    settled = {other.orders[0] for other in columns if len(other.orders) == 1} & set(orders)
    if len(settled) == 1 and first.null_count == column.cells.null_count:
        order = settled.pop()
        return order, Note("date_order", f"Dates are read {ORDERS[order]}, as in the file's other columns.")
    if matches(column.cells.filter(differing)[:1], r"^\d\d?\. ?\d\d?\.").all():
        return "dmy", Note("date_order", "Dates written with points are read day first.")
    return "dmy", _order_question(name, column, int(differing.argmax()))


def _order_question(name: str, column: Dates, row: int) -> Question:
    cell = column.cells[row].as_py()
    moments = {order: column.readings[order][row].as_py() for order in column.orders}
    spelt = {order: f"{when.day} {when:%B %Y}" if when else "a mistake" for order, when in moments.items()}
    message = f"In column “{name}”, {quoted(cell)} could be {spelt['dmy']} (day first) or {spelt['mdy']} (month first)."
    options = tuple(Option(f"{cell} is {spelt[order]}: {ORDERS[order]}", (("date_order", order),)) for order in spelt)
    return Question("ambiguous_date_order", "date_order", message, options)
