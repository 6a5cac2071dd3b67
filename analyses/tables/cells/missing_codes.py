"""Values such as −999 that a data set probably uses to mean "missing"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import flags
from analyses.tables.table import Column, Kind

_NINES = [round(10.0**whole - (10.0**-places), places) for whole in range(1, 10) for places in range(5)]
_ALSO_VALUES = {-1.0, -200.0}  # codes only where they come again and again
_CODES = frozenset(
    {code for nines in _NINES if nines >= 99 for code in (nines, -nines)}
    | {-9.0, -9.9, -9.99, -9.999, -99.0, -88.0, -888.0, -8888.0, 888.0, 8888.0, 998.0, 9998.0, -998.0, -9998.0}
    | {-888.88, -777.0, -7777.0, *_ALSO_VALUES}
    | {-32768.0, -32767.0, 32767.0, 65535.0, 1e20, 1e30, -1e30, 9.9e37, 9.91e37}
)
CODES = sorted({abs(code) for code in _CODES - _ALSO_VALUES if abs(code) > 998})
_FEWEST_OTHER_VALUES = 3
_FEWEST_REPEATS = 3
_MOST_LEVELS = 10


def suspected_missing_codes(column: Column) -> tuple[float, ...]:
    """Customary codes at either end of the column that stand well apart from all its other values."""
    if column.info.kind is not Kind.NUMBER or not _CODES.intersection(pc.min_max(column.values).as_py().values()):
        return ()
    cells = column.values.drop_null()
    values = cells.to_numpy()
    possible = (_CODES - _ALSO_VALUES) | (_ALSO_VALUES & {values.min()})
    is_code = flags(pc.is_in(cells, pa.array(list(possible))))  # NumPy's isin would sort the whole column.
    others = values[~is_code]
    if len(others) < _FEWEST_OTHER_VALUES:
        return ()
    low, high = float(others.min()), float(others.max())
    gap = max((high - low) / 2, 10.0)
    above, below = max(high + gap, 1.3 * high), 0 if low >= 0 else low - gap
    codes, counts = np.unique(values[is_code], return_counts=True)
    repeated = (counts >= _FEWEST_REPEATS) & (codes < low - 1) & (len(np.unique(others[:1000])) > _MOST_LEVELS)
    return tuple(codes[((codes < below) | (codes > above)) & (repeated | ~np.isin(codes, list(_ALSO_VALUES)))].tolist())
