"""Groups that share their slopes, each with its own intercept: the exact fit, and its test against separate slopes."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from analyses.by_hand.exact import Sums
from analyses.by_hand.expressions import Ref, total

# `rss` and `df_own` have a value for each group.
TEST_FORMULAS = {
    "rss_separate": total(Ref("rss")),
    "df_separate": total(Ref("df_own")),
    "df_test": (Ref("groups") - 1) * Ref("tested"),
    "f_groups": ((Ref("rss_shared") - Ref("rss_separate")) / Ref("df_test"))
    / (Ref("rss_separate") / Ref("df_separate")),
}
# With one slope, from each group's own Sxx, Sxy and Syy.
LINE_FORMULAS = {
    "sxx_all": total(Ref("sxx_own")),
    "sxy_all": total(Ref("sxy_own")),
    "syy_all": total(Ref("syy_own")),
    "shared_slope": Ref("sxy_all") / Ref("sxx_all"),
    "rss_shared": Ref("syy_all") - Ref("shared_slope") * Ref("sxy_all"),
}


def centred(sums: Sums) -> np.ndarray:
    """[X y]ᵀ W [X y] about the group's own means, or about 0 where there is no intercept."""
    table = np.array([*([*row, xy] for row, xy in zip(sums.xx, sums.xy, strict=True)), [*sums.xy, sums.yy]])
    totals = np.array([*sums.x, sums.y])
    return table - np.outer(totals, totals / sums.total_weight) if sums.intercept else table


def within_groups(groups: Sequence[Sums]) -> Sums:
    """Sums whose fit through the origin gives the shared slopes, and the residual sum of squares that they leave."""
    table = np.sum([centred(sums) for sums in groups], axis=0)
    return Sums(
        n=sum(sums.n - sums.first_slope for sums in groups),
        intercept=False,
        weighted=groups[0].weighted,
        total_weight=sum((sums.total_weight for sums in groups), Fraction(0)),
        x=(Fraction(0),) * (len(table) - 1),
        y=Fraction(0),
        xx=tuple(map(tuple, table[:-1, :-1])),
        xy=tuple(table[:-1, -1]),
        yy=table[-1, -1],
        rows=(),
    )
