"""Simple fractions among numbers: 1/2, 2 3/4, 1½."""

import math
import re
import unicodedata
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import matches
from analyses.tables.cells import patterns as look

_MOST_DISTINCT = 2_000


def without_fractions(cells: pa.Array) -> pa.Array | None:
    """None unless there are some, all in lowest terms over customary denominators, as days and test marks are not."""
    written = cells.filter(matches(cells, r"\d/\d|[¼-¾⅓-⅞]")).unique()
    if not 0 < len(written) <= _MOST_DISTINCT or not matches(written, look.whole(look.FRACTION)).all():
        return None
    values = [_as_number(cell) for cell in written.to_pylist()]
    return None if None in values else pc.coalesce(pa.array(values).take(pc.index_in(cells, written)), cells)


def _as_number(cell: str) -> str | None:
    """With an exponent, 5e-1, so that it is no evidence for either decimal mark."""
    spelt = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅓-⅞])", " ", cell))
    *whole, above, below = map(int, re.findall(r"\d+", spelt))
    if math.gcd(above, below) > 1:
        return None
    _, digits, exponent = Decimal(repr((sum(whole) * below + above) / below)).as_tuple()
    sign = "-" if cell[0] in "-−" else ""
    return f"{sign}{''.join(map(str, digits))}e{exponent}"
