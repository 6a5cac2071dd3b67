"""Decimal mark and date order: the user's word, then the column's evidence, then the file's, and last a question."""

from collections.abc import Sequence
from functools import cached_property

import pyarrow.compute as pc

from analyses.notices import Option
from analyses.tables.arrays import flags, matches
from analyses.tables.cells import quoted
from analyses.tables.dates import ORDERS, Dates
from analyses.tables.numerals import COMMA, POINT, Numerals
from analyses.tables.stored import as_text
from analyses.tables.table import Question


class DecimalMarks:
    def __init__(self, columns: Sequence[Numerals], chosen: str | None, *, comma_separated: bool) -> None:
        self._columns = columns
        self._chosen = chosen
        self._comma_separated = comma_separated

    @cached_property
    def uses_commas(self) -> bool:
        return any(column.votes(COMMA) and column.votes(COMMA) > column.votes(POINT) for column in self._columns)

    @cached_property
    def _uses_points(self) -> bool:
        return any(column.votes(POINT) > column.votes(COMMA) for column in self._columns)

    def settle(self, name: str, column: Numerals) -> tuple[str, Question | None]:
        if column.plain and self._chosen != COMMA and (self._chosen or not self.uses_commas):
            return column.plain[0], None
        points, commas = column.votes(POINT), column.votes(COMMA)
        # An answer about one column must not spoil another that can be read in one way only.
        if self._chosen and bool(points) == bool(commas):
            return self._chosen, None
        if points and points >= commas:
            return POINT, None
        with_point, with_comma = column.two_way_cells("."), column.two_way_cells(",")
        if commas and (self._chosen == COMMA or commas >= len(with_point) or matches(column.bare, r"\..*,").any()):
            return COMMA, None
        if self._chosen:
            return self._chosen, None
        if len(with_point):
            in_doubt = commas or len(with_comma) or (self.uses_commas and not column.has_english_currency)
            return POINT, _decimal_question(name, with_point[0].as_py()) if in_doubt else None
        if not len(with_comma) or column.has_english_currency:
            return POINT, None
        if self.uses_commas and not self._uses_points:
            return COMMA, None
        if self._comma_separated or (self._uses_points and not self.uses_commas):
            return POINT, None
        return POINT, _decimal_question(name, with_comma[0].as_py())


def _decimal_question(name: str, cell: str) -> Question:
    mark, other = (COMMA, POINT) if "," in cell else (POINT, COMMA)
    small, large = as_text(float(cell.replace(",", "."))), cell.replace(",", "").replace(".", "")
    message = (
        f"In column “{name}”, {quoted(cell)} could be {small} (a decimal {mark}) or {large} (a thousands mark). "
        f"Set decimal to “{mark}” for the first or “{other}” for the second."
    )
    options = (
        Option(f"{cell} is {small}: the {mark} marks decimals", (("decimal", mark),)),
        Option(f"{cell} is {large}: the {mark} marks thousands", (("decimal", other),)),
    )
    return Question("ambiguous_decimal", "decimal", message, options)


def settle_order(name: str, column: Dates, columns: Sequence[Dates], chosen: str | None) -> tuple[str, Question | None]:
    orders = column.orders
    if chosen in column.readings and column.readings[chosen].null_count == column.readings[orders[0]].null_count:
        return chosen, None
    if len(orders) == 1:
        return orders[0], None
    first, second = (column.readings[order] for order in orders)
    differing = flags(pc.not_equal(first, second)) | flags(pc.xor(first.is_null(), second.is_null()))
    # No country writes the month first with points.
    if not differing.any() or matches(column.cells.filter(differing)[:1], r"^\d\d?\. ?\d\d?\.").all():
        return "dmy", None
    settled = {other.orders[0] for other in columns if len(other.orders) == 1} & set(orders)
    if len(settled) == 1 and first.null_count == column.cells.null_count:
        return settled.pop(), None
    return "dmy", _order_question(name, column, int(differing.argmax()))


def _order_question(name: str, column: Dates, row: int) -> Question:
    cell = column.cells[row].as_py()
    moments = {order: column.readings[order][row].as_py() for order in column.orders}
    spelt = {order: f"{when.day} {when:%B %Y}" if when else "a mistake" for order, when in moments.items()}
    message = (
        f"In column “{name}”, {quoted(cell)} could be {spelt['dmy']} (day first) or {spelt['mdy']} (month first). "
        "Set date_order to “dmy” for the first or “mdy” for the second."
    )
    options = tuple(Option(f"{cell} is {spelt[order]}: {ORDERS[order]}", (("date_order", order),)) for order in spelt)
    return Question("ambiguous_date_order", "date_order", message, options)
