"""From a column's numerals to its values: one decimal mark, one currency, one scale, and all the digits that matter."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from analyses.tables.cells.ambiguity import DecimalMarks, with_doubt
from analyses.tables.cells.measures import is_plainly_a_unit
from analyses.tables.cells.numerals import Numerals
from analyses.tables.cells.precision import from_smallest, lost_digits
from analyses.tables.cells.scales import Scaled, mixed_units, on_one_scale
from analyses.tables.cells.suffixes import currency_rows, sort_suffixes
from analyses.tables.cells.ways import Way
from analyses.tables.table import ColumnInfo, Kind
from analyses.tables.units import unit_key


def read_numbers(
    name: str, unit: str | None, numerals: Numerals, marks: DecimalMarks, way: Way
) -> tuple[ColumnInfo, pa.Array]:
    """`unit` is the one under the column's name."""
    mark, doubt = marks.settle(name, numerals, way.marks)
    written = numerals.values(mark, way.marks if way.marks in ("decimals", "thousands") else "")
    is_bare = numerals.plain or not any(a.suffix or a.currency or a.is_marked for a in numerals.amounts)
    scaled = Scaled(written) if is_bare else _scaled(name, unit, numerals, written, way)
    values, notes = scaled.values, numerals.notes + scaled.notes
    unit = unit or (None if scaled.unit and _shows(name, scaled.unit) else scaled.unit)
    info = with_doubt(ColumnInfo(name, Kind.NUMBER, unit, notes, scaled.question), doubt)

    if not any(note.code == "converted" for note in notes):
        if way.digits == "offset":
            values, note = from_smallest(numerals, mark, values)
            info = with_doubt(info, note)
        elif not way.digits and not info.question:
            info = with_doubt(info, lost_digits(name, numerals, mark, values))
    if numerals.plain and mark == numerals.plain[0] and values is written and not way.marks:
        return info, numerals.plain[1]
    return info, pa.array(values, from_pandas=True)


def _shows(name: str, unit: str) -> bool:
    """Whether the name says the unit: `mass_g` and `mass in grams` do, but the g of `weight` is no gram."""
    if not unit.isalpha():
        return unit in name
    words = re.findall(r"[^\W\d_]+", name[:200])
    return unit in words or unit_key(unit) in map(unit_key, filter(is_plainly_a_unit, words))


def _scaled(name: str, unit: str | None, numerals: Numerals, values: np.ndarray, way: Way) -> Scaled:
    currencies = currency_rows(numerals, values)
    only = way.only.removeprefix("only:") if way.only.startswith("only:") else None
    if only in currencies:
        others = np.any([rows for sign, rows in currencies.items() if sign != only], axis=0)
        values, currencies, only = np.where(others, np.nan, values), {only: currencies[only]}, None
    currency = next(iter(currencies)) if len(currencies) == 1 else ""
    column = sort_suffixes(numerals, values, currency, any_word=way.type == "number")
    if len(currencies) > 1 and way.only != "written":
        return Scaled(column.values, question=mixed_units(name, column, currencies))
    if only is not None:
        column = replace(column, values=np.where(column.rows(only) if only in column.suffixes else 0, values, np.nan))
    scaled = on_one_scale(name, unit, column, way)
    return replace(scaled, notes=column.notes + scaled.notes)
