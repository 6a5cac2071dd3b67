"""Where x repeats, the residual sum of squares splits into scatter among replicates and the model's own misses."""

import numpy as np
import pandas as pd

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.evidence import LackOfFit
from analyses.fitting.inference import f_tail

_ALWAYS_UP_TO_ROWS = 50_000
_MOST_LEVELS_BEYOND = 1000  # in more rows than that, values of x that merely collide are not replicates


def lack_of_fit(case: Case) -> LackOfFit | None:
    rows, n = case.rows, case.model.n
    if n > _ALWAYS_UP_TO_ROWS and _groups([x[case.measures.sample] for x in rows.x])[1] > _MOST_LEVELS_BEYOND:
        return None
    groups, levels = _groups(list(rows.x))
    df_lack, df_pure = levels - len(case.terms), n - levels
    if df_lack < 1 or df_pure < 1:
        return None
    # Measured from one member of each group, so that identical replicates give exactly 0.
    member = np.empty(levels)
    member[groups] = rows.residuals
    offsets = (rows.residuals - member[groups]) / case.scale
    weighted = offsets if rows.weights is None else offsets * rows.weights
    totals = np.bincount(groups, rows.weights)
    means = np.bincount(groups, weighted) / totals
    pure = max(float(weighted @ offsets - totals @ means**2), 0.0)
    lack = float(totals @ (means + member / case.scale) ** 2)
    if lack < 1e-20:
        lack = 0.0
    f = (lack / df_lack) / (pure / df_pure) if pure else None
    p = f_tail(f, df_lack, df_pure)
    return LackOfFit(lack * case.scale * case.scale, pure * case.scale * case.scale, df_lack, df_pure, f, p)


def _groups(columns: list[Floats]) -> tuple[Positions, int]:
    """A code for each row, shared by rows that are equal in every column, and the number of codes."""
    groups = pd.factorize(columns[0])[0]
    for column in columns[1:]:
        if groups.max() + 1 == len(groups):
            break
        codes, values = pd.factorize(column)
        groups = pd.factorize(groups * len(values) + codes)[0]
    return groups, int(groups.max()) + 1
