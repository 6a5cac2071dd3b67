"""One more step, taken by statsmodels on the linearised problem. At a minimum it moves nothing."""

import math
from fractions import Fraction

import numpy as np
from statsmodels.regression.linear_model import OLS

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.problem import Squares
from analyses.fitting.curves.settling import Tangent
from analyses.fitting.least_squares.cross_check import compared, verdict_on
from analyses.fitting.least_squares.floating import ROWS_FITTED_DIRECTLY, standard_errors
from analyses.fitting.result import CrossCheck


def one_more_step(squares: Squares, here: Tangent, errors: Floats, variation: float) -> CrossCheck:
    """Compares the answer with statsmodels' next step. `variation` is the total sum of squares, as in `squares`."""
    n, count = len(squares.y), len(here.values)
    if n <= ROWS_FITTED_DIRECTLY:
        residuals, slopes = squares.linearised(here.values)
    else:  # The rows, rotated into a few with the same sums of products.
        residuals = np.append(here.along, math.sqrt(max(here.total - here.offset**2, 0)))
        slopes = np.vstack([here.slopes, np.zeros(count)]).T
    model = OLS(residuals, slopes.T / here.lengths, hasconst=False)
    results = model.fit(method="pinv")
    moved = here.values + results.params / here.lengths
    their_errors = standard_errors(model.pinv_wexog) * math.sqrt(results.ssr / (n - count)) / here.lengths
    # As for a line, a figure's natural scale is its size if it accounted for all the variation in y.
    reach = standard_errors(here.inverse_root()) * math.sqrt(variation)
    names, unit = squares.program.formula.parameters, Fraction(squares.unit) ** 2
    error_labels = [f"Standard error of {name}" for name in names]
    pairs = [
        *zip(names, here.values, moved, reach, strict=True),
        *zip(error_labels, errors, their_errors, reach / math.sqrt(n - count), strict=True),
    ]
    comparisons = [compared(label, Fraction(ours), theirs, Fraction(scale)) for label, ours, theirs, scale in pairs]
    sums = (Fraction(float(total)) * unit for total in (here.total, results.ssr, variation))
    comparisons.append(compared("Residual sum of squares", *sums))
    return verdict_on(comparisons)
