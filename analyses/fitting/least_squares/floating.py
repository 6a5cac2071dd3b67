"""The floating-point calculation: statsmodels, by QR."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dgeqrf
from statsmodels.regression.linear_model import OLS

from analyses.by_hand.decimals import blocks
from analyses.fitting.arrays import Floats
from analyses.fitting.least_squares.design import Design

ROWS_FITTED_DIRECTLY = 2000


@dataclass(frozen=True)
class LeastSquares:
    """statsmodels' solution, on the design's own columns and scales."""

    coefficients: Floats
    inverse_root: Floats  # C, where CCᵀ is (designᵀ W design)⁻¹
    residual_variance: float | None
    ss_residual: float
    ss_total: float


def least_squares(design: Design) -> LeastSquares:
    """statsmodels' solution.

    Many rows are first rotated into a few with the same sums of products, since statsmodels copies them often.
    """
    terms, n = design.columns.shape
    parts = _whitened_blocks(design)
    table = next(parts).T if n <= ROWS_FITTED_DIRECTLY else triangle(parts)
    response, columns = table[:, -1], table[:, :-1]
    model = OLS(response, columns, hasconst=False)
    model.df_resid = n - terms
    try:
        results = model.fit(method="qr")
    except np.linalg.LinAlgError:  # It also inverts RᵀR, which can round to a singular matrix where R is sound.
        results = model.fit(method="pinv")
    if design.has_intercept:
        ones = columns[:, 0]
        response = response - ones * (ones @ response / (ones @ ones))
    return LeastSquares(
        coefficients=results.params,
        # statsmodels' own covariance comes from that inverse, and keeps half as many digits as its pseudoinverse.
        inverse_root=triangle([model.pinv_wexog]).T,
        residual_variance=float(results.scale) if n > terms else None,
        ss_residual=float(results.ssr),
        ss_total=float(response @ response),
    )


def leverages(design: Design, fitted: LeastSquares) -> Floats:
    leverage = np.empty(len(design.response))
    for block in blocks(len(leverage)):
        orthonormal = orthonormal_columns(design, fitted, block)
        np.einsum("ij,ij->j", orthonormal, orthonormal, out=leverage[block])
    return np.minimum(leverage, 1, out=leverage)


def standard_errors(covariance_root: Floats) -> Floats:
    """The length of each row, without the squares that could overflow."""
    return np.hypot.reduce(covariance_root, axis=1, initial=0)


def orthonormal_columns(design: Design, fitted: LeastSquares, block: slice) -> Floats:
    return design.whitened(fitted.inverse_root.T @ design.columns[:, block], block)


def _whitened_blocks(design: Design) -> Iterator[Floats]:
    for block in blocks(len(design.response)):
        yield design.whitened(np.vstack([design.columns[:, block], design.response[block]]), block)


def triangle(parts: Iterable[Floats]) -> Floats:
    """R of the QR decomposition of all the parts' rows. A part holds them transposed, as LAPACK wants them."""
    triangles = [np.triu(dgeqrf(part.T)[0][: len(part)]) for part in parts]
    return triangles[0] if len(triangles) == 1 else triangle([np.vstack(triangles).T])
