"""Values such as −999 that a data set probably uses to mean "missing"."""

import numpy as np
import pyarrow.compute as pc

from analyses.tables.table import Column, Kind

_NINES = [round(10.0**whole - (10.0**-places), places) for whole in range(1, 10) for places in range(5)]
_CODES = frozenset(
    {code for nines in _NINES if nines >= 99 for code in (nines, -nines)}
    | {-9.0, -9.9, -9.99, -9.999, -99.0, -88.0, -888.0, -8888.0, 888.0, 8888.0, 998.0, 9998.0, -998.0, -9998.0}
    | {-32768.0, -32767.0, 32767.0, 65535.0, 1e20, 1e30, -1e30, 9.9e37, 9.91e37}
)
_FEWEST_OTHER_VALUES = 3


def suspected_missing_codes(column: Column) -> tuple[float, ...]:
    """Customary codes at either end of the column that stand well apart from all its other values."""
    if column.info.kind is not Kind.NUMBER or not _CODES.intersection(pc.min_max(column.values).as_py().values()):
        return ()
    values = column.values.drop_null().to_numpy()
    is_code = np.isin(values, list(_CODES))
    others = values[~is_code]
    if len(others) < _FEWEST_OTHER_VALUES:
        return ()
    low, high = float(others.min()), float(others.max())
    gap = max((high - low) / 2, 10.0)
    above, below = max(high + gap, 1.3 * high), 0 if low >= 0 else low - gap
    return tuple(code for code in np.unique(values[is_code]).tolist() if not below <= code <= above)
