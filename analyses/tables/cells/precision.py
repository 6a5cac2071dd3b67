"""Numbers with more digits than a double keeps, where the lost ones matter against the column's spread."""

from decimal import Decimal, localcontext

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import flags, raw_bytes
from analyses.tables.cells.numerals import Numerals
from analyses.tables.cells.ways import answer, question
from analyses.tables.table import Question
from analyses.text.digits import TYPED_DIGITS
from analyses.text.notices import Note

_CELLS_COMPARED = 500
_SHOWS = 1e-7  # as a share of the spread: the last of the digits that a result is given to
_MISLEADS = 1e-2
_OFFSET = "Keep every digit, by counting from the smallest value"


def lost_digits(name: str, numerals: Numerals, mark: str, values: np.ndarray) -> Question | Note | None:
    """A question or a note, if rounding to doubles moves the values enough to show."""
    starts = raw_bytes(numerals.cells)[0]
    if (starts[1:] - starts[:-1]).max(initial=0) <= TYPED_DIGITS:
        return None
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[:: len(rows) // _CELLS_COMPARED + 1]
    with np.errstate(all="ignore"):
        if len(rows) < 2 or np.spacing(np.abs(values[rows]).max()) < _SHOWS * np.ptp(values[rows]) / 4:
            return None
    typed = _typed(Numerals(numerals.cells.take(rows)), mark, np.ones(len(rows), bool))
    pairs = [(exact, Decimal(repr(kept))) for exact, kept in zip(typed, values[rows].tolist(), strict=False)]
    if len(typed) < len(rows) or not (spread := max(typed) - min(typed)):
        return None
    share = max(abs(exact - kept) for exact, kept in pairs) / (spread / 4)  # a quarter of the range, for the SD
    cause = "the numbers differ in digits past the fifteenth, which are rounded away"
    if share > _MISLEADS:
        labels = {"offset": _OFFSET, "rounded": "Use the rounded numbers"}
        return question("lost_digits", name, f"{cause}. That would change the result.", labels)
    message = f"In this column {cause}. That changes the last digits of the result."
    return Note("lost_digits", message, True, (answer(name, "offset", _OFFSET),)) if share > _SHOWS else None


def from_smallest(numerals: Numerals, mark: str, values: np.ndarray) -> tuple[np.ndarray, Note]:
    """Subtracts exactly, before anything is rounded."""
    wanted = ~np.isnan(values) & numerals.valid[mark]
    typed = _typed(numerals, mark, wanted)
    smallest, result = min(typed, default=0), np.full(len(values), np.nan)
    with localcontext(prec=40):
        result[wanted] = [float(value - smallest) for value in typed]
    result[np.isinf(result)] = np.nan
    message = "The numbers are counted from the smallest, so that no digit is lost."
    return result, Note("offset", message, private_detail=f"That is {smallest}.")  # A filter may remove its row.


def _typed(numerals: Numerals, mark: str, wanted: np.ndarray) -> list[Decimal]:
    spelt: pa.Array = numerals.spelt(mark, wanted & numerals.valid[mark])
    negative = numerals.signs[flags(spelt.is_valid())] < 0
    unsigned = spelt.drop_null().to_pylist()
    texts = [f"-{text}" if minus else text for minus, text in zip(negative.tolist(), unsigned, strict=True)]
    return [Decimal(text) if float(text) else Decimal(0) for text in texts]
