"""The signals and dilution factors on pasted lines, read as a table's cells would be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from analyses.calibration.unknowns import MAX_NAME_LENGTH
from analyses.fitting.result import Variable
from analyses.tables import Kind, ReadOptions
from analyses.tables.cells.columns import RawColumn, type_columns
from analyses.tables.cells.patterns import Cell, classify, quoted
from analyses.tables.typed import settled_remarks
from analyses.text.notices import Refusal

_TWO_WAYS = re.compile(r"\d[.,]\d{3}")
FOLD = re.compile(r"^1\s*[:/]\s*|^[x×]\s*|\s*(?:[x×]|-?fold)$", re.IGNORECASE)  # 1:10, 10x


@dataclass(frozen=True)
class PastedLine:
    number: int
    name: str
    signals: list[str]
    dilution: str = ""


def bad_unknowns(message: str, line: int | None = None) -> Refusal:
    return Refusal("bad_unknowns", f"Line {line}: {message}" if line else message, field="unknowns")


def is_number(cell: str) -> bool:
    return classify(cell) in (Cell.NUMBER, Cell.MEASURE)


def _numbers(
    cells: list[str], separator: str, *, decimal: str | None = None, beside: Sequence[str] = ()
) -> tuple[dict[str, float], bool]:
    """The value of each cell that has one, and whether the decimal mark is in doubt even with the cells `beside`."""
    distinct, others = ([cell for cell in dict.fromkeys(group) if is_number(cell)] for group in (cells, beside))
    if not distinct:
        return {}, False
    options = ReadOptions(decimal=decimal, separator="comma" if separator == "," else None)
    columns = [RawColumn("cells", pa.array(group)) for group in (distinct, others) if group]
    column = type_columns(columns, options, native=False)[0][0]
    values = column.values.to_pylist() if column.info.kind is Kind.NUMBER else []
    return {c: v for c, v in zip(distinct, values, strict=False) if v is not None}, bool(column.info.question)


def signal_values(lines: list[PastedLine], signal: Variable, separator: str) -> tuple[dict[str, float], list[str]]:
    """Where nothing shows whether 1,250 is thousands, the size of the standards' signals does, with a remark."""
    cells = [cell for line in lines for cell in line.signals]
    values, in_doubt = _numbers(cells, separator)
    if not in_doubt:
        return values, []
    reach = max(-signal.low, signal.high) or 1
    readings = (_numbers(cells, separator, decimal=mark)[0] for mark in ("point", "comma"))
    values = min(readings, key=lambda read: abs(math.log(max(map(abs, read.values())) / reach)))
    return values, next(filter(None, (settled_remarks(cell, value) for cell, value in values.items())), [])


def factor_values(lines: list[PastedLine], separator: str) -> dict[str, float]:
    """A factor has no likely size, so only the signals' own decimal mark can settle 1,000."""
    cells = [FOLD.sub("", line.dilution) for line in lines]
    values, in_doubt = _numbers(cells, separator, beside=[cell for line in lines for cell in line.signals])
    if in_doubt:
        line = next(line for line in lines if _TWO_WAYS.search(line.dilution))
        message = f"the dilution {quoted(line.dilution)} can be read in two ways. Write it as in 1000 or 2.5."
        raise bad_unknowns(message, line.number)
    return values


def signals_of(line: PastedLine, values: dict[str, float]) -> list[float]:
    present = [cell for cell in line.signals if classify(cell) not in (Cell.BLANK, Cell.MISSING)]
    for cell in present:
        if cell not in values:
            raise bad_unknowns(f"{quoted(cell)} is not a number like the others. Correct it or remove it.", line.number)
    if not present:
        raise bad_unknowns(
            f"{quoted(line.name) if line.name else 'it'} has no signal. Add one or remove it.", line.number
        )
    if len(line.name) > MAX_NAME_LENGTH:
        raise bad_unknowns(f"the name is longer than {MAX_NAME_LENGTH} characters. Shorten it.", line.number)
    return [values[cell] for cell in present]


def factor_of(line: PastedLine, values: dict[str, float]) -> float:
    if classify(line.dilution) in (Cell.BLANK, Cell.MISSING):
        return 1.0
    factor = values.get(FOLD.sub("", line.dilution), 0)
    if factor <= 0:
        raise bad_unknowns(
            f"{quoted(line.dilution)} is not a dilution factor. Write it as 10, 10x or 1:10.", line.number
        )
    return factor
