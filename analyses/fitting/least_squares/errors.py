"""The standard errors and tests that a fit reports: the ordinary ones, or the robust."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyses.by_hand.decimals import blocks
from analyses.by_hand.exact import Solution
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats
from analyses.fitting.fitted_rows import PINNED_LEVERAGE, FittedRows
from analyses.fitting.least_squares.design import Design
from analyses.fitting.least_squares.floating import LeastSquares, orthonormal_columns, standard_errors, triangle
from analyses.model.spec import ModelSpec

_ROUNDING = 1e-13  # of the ordinary error; a group with no scatter has a robust error of 0, give or take this


@dataclass(frozen=True)
class ReportedErrors:
    covariance_root: Floats | None  # as in Basis
    std_errors: Sequence[float | None]  # this and `t` have one for each term
    t: Sequence[float | None]
    f: float | None


def reported_errors(
    spec: ModelSpec, solution: Solution, design: Design, floating: LeastSquares, rows: FittedRows, coefficients: Floats
) -> ReportedErrors:
    """The errors that the model asks for. `coefficients` are as in Basis."""
    ordinary = ReportedErrors(None, solution.std_errors, solution.t, solution.f)
    unit_error = 1.0 if spec.errors_are_known else solution.residual_sd
    if unit_error is None:
        return ordinary
    root = floating.inverse_root * (unit_error / math.sqrt(design.largest_weight))
    if spec.robust and solution.ss_residual:
        return _hc3(solution, design, floating, rows, coefficients, root)
    return replace(ordinary, covariance_root=root)


def _hc3(
    solution: Solution,
    design: Design,
    floating: LeastSquares,
    rows: FittedRows,
    coefficients: Floats,
    ordinary_root: Floats,
) -> ReportedErrors:
    """HC3 errors and the Wald F, which do not assume equal scatter."""
    if len(alone := rows.rows[rows.leverage > PINNED_LEVERAGE]):
        raise refusals.full_leverage(alone)
    inflated = design.whitened(rows.residuals / (1 - rows.leverage))
    meat = triangle(orthonormal_columns(design, floating, block) * inflated[block] for block in blocks(len(inflated)))
    root = floating.inverse_root @ meat.T
    errors, ordinary = (
        standard_errors(design.to_terms(each / design.response_scale)) for each in (root, ordinary_root)
    )
    slopes = slice(design.first_slope, None)
    f = _wald_f(coefficients[slopes], root[slopes], standard_errors(ordinary_root[slopes]))
    std_errors = np.where(errors > _ROUNDING * ordinary, errors, 0).tolist()
    t = [float(b) / error if error else None for b, error in zip(solution.coefficients, std_errors, strict=True)]
    return ReportedErrors(root, std_errors, t, f)


def _wald_f(coefficients: Floats, root: Floats, scales: Floats) -> float | None:
    """The F that tests every slope; None where some combination of them has no variance."""
    directions, sizes, _ = np.linalg.svd(root / scales[:, None], full_matrices=False)
    if sizes[-1] <= _ROUNDING:
        return None
    return float(np.mean(((coefficients / scales) @ directions / sizes) ** 2))
