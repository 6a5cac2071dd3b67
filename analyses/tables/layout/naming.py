"""Which of the body's columns belong to the table, and the name that each goes by."""

import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import flags, kept, matches
from analyses.tables.cells import patterns as look
from analyses.tables.cells.columns import RawColumn
from analyses.tables.layout.body import Body
from analyses.tables.layout.header import Header
from analyses.tables.layout.rows import Profile
from analyses.tables.layout.separators import SEPARATORS
from analyses.tables.remarks import Remarks
from analyses.tables.table import ReadOptions
from analyses.text.digits import count
from analyses.text.notices import Refusal

_LONGEST_NAME = 200
_CAUSES = {
    ",": "The likely cause is a comma inside a number, as in 2,5 or 1,250, with commas between the cells too. "
    "Save the file with semicolons or tabs between the cells, or put quotes around such numbers.",
    " ": "The likely cause is a space inside a number or a label. Put tabs or commas between the cells.",
}
_OTHER_CAUSE = "A name may be missing from the header, or the row may have a separator too many."


def unique_names(names: Sequence[str]) -> list[str]:
    """The names, cleaned, with repeats numbered. T and t are different names."""
    taken: set[str] = set()
    cleaned = [
        re.sub(r"^\*\*(.+)\*\*$", r"\1", " ".join(_printable(name).split()))[:_LONGEST_NAME].strip() for name in names
    ]
    copies: dict[str, int] = {}
    given = set(cleaned)
    result = []
    for place, name in enumerate(cleaned, 1):
        base = candidate = name or f"Column {place}"
        copy = copies.get(base, 1)
        while candidate in taken or (candidate != name and candidate in given):
            copy += 1
            candidate = f"{base} ({copy})"
        copies[base] = copy
        taken.add(candidate)
        result.append(candidate)
    return result


def _printable(name: str) -> str:
    return re.sub("[\x00-\x1f\x7f]", " ", re.sub("[\u200b\ufeff\u202a-\u202e\u2066-\u2069]", "", name))


def named_columns(
    body: Body, keep: np.ndarray, header: Header, profile: Profile, options: ReadOptions, remarks: Remarks
) -> dict[int, RawColumn]:
    """By their places in the body."""
    separator = SEPARATORS[options.separator or ""]
    columns = [kept(column, keep) for column in body.columns]
    names, units = header.names, header.units
    stacked = header.stacked if len(header.stacked) > 1 else []
    aliases = list(zip_longest(*(row.cells for row in stacked), fillvalue=""))
    if header.row and _has_row_names(columns, header, profile, separator):
        names, units, aliases = ["", *names], ["", *units], [(), *aliases]
        remarks.note("row_names", "The header is one name short, as R writes it, so the first column is row names.")
    # With no names to go by, a longer row is suspect only between commas, which may be inside its numbers.
    width = len(names) or (profile.usual_length if separator == "," else max(profile.usual_length, len(columns)))
    _check_overflow(body, np.flatnonzero(keep), columns, width, separator, remarks)

    names, units = ([*texts, *[""] * width][:width] for texts in (names, units))
    places = [at for at in range(min(width, len(columns))) if names[at] or columns[at].null_count < len(columns[at])]
    aliases = [tuple(alias[:_LONGEST_NAME] for alias in cells if alias) for cells in aliases] + [()] * width
    return {
        place: RawColumn(name, columns[place], _printable(units[place]) or None, aliases[place])
        for place, name in zip(places, unique_names([names[place] for place in places]), strict=True)
    }


def _has_row_names(columns: list[pa.Array], header: Header, profile: Profile, separator: str) -> bool:
    """Unquoted decimal commas also make rows one cell longer, so the first column must look the part."""
    length, block = len(header.names), profile.block
    if (
        not all(header.names)
        or any(len(row.cells) != length + 1 for row in block)
        or not any(row.cell(length) for row in block)
    ):
        return False
    first = columns[0][:1000]
    if first.null_count or len(first.unique()) < len(first):
        return False
    quoted = all(row.text.startswith('"') for row in block)
    if quoted and separator == " ":
        return True
    if 0 in profile.values:
        counting = first.to_pylist() == [str(number + 1) for number in range(len(first))]
        whole = all(row.cells[0].isdecimal() for row in block) and not all(row.text.endswith('"') for row in block)
        return (quoted and (whole or counting)) or (counting and separator in "\t " and length in profile.values)
    return not look.names_a_label(header.names[0]) and (quoted or (separator in "\t " and length in profile.values))


def _check_overflow(
    body: Body,
    rows: np.ndarray,
    columns: list[pa.Array],
    width: int,
    separator: str,
    remarks: Remarks,
) -> None:
    """Text past the last name is ignored. A number there, or one pushed into a column of text, means a shifted row."""
    if len(columns) <= width:
        return
    numbers, filled = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    for cells in columns[width:]:
        if cells.null_count < len(cells):
            # A remark split at its spaces may well hold a number.
            numbers |= matches(cells, look.whole(look.NUMBER)) & ~(filled & (separator == " "))
            filled |= flags(cells.is_valid())
    long = body.lengths[rows] > width
    if 0 < long.sum() < len(rows) and separator == ",":
        for place in range(1, width):
            is_number = matches(columns[place], r"^\d+(?:\.\d+)?$")
            numbers |= long & is_number & (not is_number[~long].any())
    if numbers.any():
        at = rows[numbers][:1]
        message = (
            f"Line {body.line_of(int(at[0])):,}, {look.quoted(body.texts(at)[0])}, has more cells than the table's "
            f"{count(width, 'column')}. {_CAUSES.get(separator, _OTHER_CAUSE)}"
        )
        raise Refusal("extra_numbers", message, field="separator")
    if filled.any():
        example = " ".join(body.rows(rows[filled][:1])[0].cells[width:])
        message = f"Text beyond the last named column is ignored, in {count(int(filled.sum()), 'row')}."
        remarks.note("extra_text", message, detail=f"The first is {look.quoted(example)}.")
