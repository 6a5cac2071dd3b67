"""HC3 standard errors and the Wald test, which do not assume equal scatter."""

from dataclasses import dataclass

import numpy as np

from analyses.by_hand.decimals import blocks
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats
from analyses.fitting.fitted_rows import PINNED_LEVERAGE, FittedRows
from analyses.fitting.least_squares.design import Design
from analyses.fitting.least_squares.floating import LeastSquares, orthonormal_columns, standard_errors, triangle

_ROUNDING = 1e-13  # of the ordinary error; a group with no scatter has a robust error of 0, give or take this


@dataclass(frozen=True)
class Robust:
    covariance_root: Floats  # as in Basis
    std_errors: Floats
    f: float | None  # None where some combination of the slopes has no variance


def hc3(
    design: Design, floating: LeastSquares, rows: FittedRows, coefficients: Floats, ordinary_root: Floats
) -> Robust:
    """The robust errors and F. `coefficients` and the root of their ordinary covariance are as in Basis."""
    if len(alone := rows.rows[rows.leverage > PINNED_LEVERAGE]):
        raise refusals.full_leverage(alone)
    inflated = rows.residuals / (1 - rows.leverage)
    if design.root_weights is not None:
        inflated *= design.root_weights
    meat = triangle(orthonormal_columns(design, floating, block) * inflated[block] for block in blocks(len(inflated)))
    root = floating.inverse_root @ meat.T
    errors, ordinary = (
        standard_errors(design.to_terms(each / design.response_scale)) for each in (root, ordinary_root)
    )
    slopes = slice(design.first_slope, None)
    f = _wald_f(coefficients[slopes], root[slopes], standard_errors(ordinary_root[slopes]))
    return Robust(root, np.where(errors > _ROUNDING * ordinary, errors, 0), f)


def _wald_f(coefficients: Floats, root: Floats, scales: Floats) -> float | None:
    directions, sizes, _ = np.linalg.svd(root / scales[:, None], full_matrices=False)
    if sizes[-1] <= _ROUNDING:
        return None
    return float(np.mean(((coefficients / scales) @ directions / sizes) ** 2))
