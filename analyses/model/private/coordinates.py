"""Latitudes and longitudes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from analyses.model.private.samples import ColumnSample, correlation, paired
from analyses.tables.table import Kind

_COORDINATE = re.compile(
    r"\b(latitud[ei]?(ne)?|lng|longitud(e|ine)|breitengrad|langengrad|breedtegraad|lengtegraad|enlem|boylam"
    r"|easting|northing|utm|coords?|coordinates?|koordinate?n?|coordenadas?)\b|^gps\b"
    r"|широта|долгота|довгота|[纬经緯経經]度|위도|경도|خط (ال)?(عرض|طول)"
)
# Alone, these may be Polish years or Nordic wages.
_SHORT = re.compile(r"\b(lat|lon)\b")
# These also mean a length or a width, so they count only beside one another or a name above.
_MAYBE = re.compile(r"\b(long|longitud|breite|lange|szerokosc|dlugosc)\b")
_COUNTRY_DEGREES = 15


def coordinates(table: Sequence[ColumnSample]) -> Iterator[str]:
    numbers = {each for each in table if each.kind is Kind.NUMBER and len(each.values)}
    named = {each for each in numbers if _COORDINATE.search(each.words)}
    short = {each for each in numbers if _SHORT.search(each.words)}
    has_company = len(named | short) > 1 or any(_MAYBE.search(each.words) for each in numbers)
    named |= {each for each in short if has_company or (not each.is_whole and np.abs(each.values).max() <= 180)}
    yield from (each.name for each in named)
    for pair in pairwise(table):
        if not numbers.issuperset(pair):
            continue
        by_name = named.intersection(pair) and any(_MAYBE.search(each.words) for each in pair)
        # A table of only these two is an x and a y.
        if by_name or (len(table) > 2 and not named.intersection(pair) and _are_places(*pair)):
            yield from (each.name for each in pair)


def _are_places(first: ColumnSample, second: ColumnSample) -> bool:
    """Degrees to the few metres that a device gives, gathered in one region or spread over the globe."""
    if not all(map(_is_in_degrees, (first, second))):
        return False
    a, b = paired(first, second)
    if len(a) < 3 or abs(correlation(a, b) or 1) > 0.995:
        return False
    nearer, farther = sorted((np.abs(a).max(), np.abs(b).max()))
    if nearer > 90:
        return False
    if max(np.ptp(a), np.ptp(b)) > _COUNTRY_DEGREES:
        return farther > 90 and nearer > 20 and min(a.min(), b.min()) < -20
    gathered = any(np.ptp(each) < np.abs(each).min() / 2 and np.abs(each).min() > 5 for each in (a, b))
    # Two weighings of the same things overlap.
    return gathered and (a.max() < b.min() or b.max() < a.min()) and (nearer > 1 or farther > 30)


def _is_in_degrees(column: ColumnSample) -> bool:
    if (column.is_named_as_measured and "°" not in (column.unit or column.name)) or np.abs(column.values).max() > 180:
        return False
    return _share_with_more_decimals(column, 3) > 0.5 and _share_with_more_decimals(column, 8) < 0.5


def _share_with_more_decimals(column: ColumnSample, decimals: int) -> float:
    return float((np.round(column.values, decimals) != column.values).mean())
