"""Do the groups' fits differ? The test that suits each family."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.special import chdtrc
from statsmodels.regression.linear_model import OLS

from analyses.by_hand.expressions import value_or_none
from analyses.by_hand.parallel import TEST_FORMULAS, within_groups
from analyses.by_hand.solution import solve
from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.data import model_data
from analyses.fitting.groups.splitting import Split
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.cross_check import compared
from analyses.fitting.least_squares.design import Design, design_of
from analyses.fitting.least_squares.floating import least_squares
from analyses.fitting.result import Comparison, EqualSlopes, Fit
from analyses.fitting.selection import select_rows
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table
from analyses.text.digits import as_typed
from analyses.text.notices import Refusal

Fitter = Callable[[Table, ModelSpec], Fit]
Tested = tuple[EqualSlopes, tuple[Comparison, ...]]  # the test, and its rows of the cross-check

_NO_SCATTER = "Every row lies exactly on its group's fit, so there is no scatter to test the differences against."


def equal_slopes(split: Split, fits: Sequence[Fit], fit_table: Fitter) -> Tested:
    first = fits[0]
    is_linear = first.exact is not None or any(term.factors for term in first.terms)
    tested = len(first.slopes) if is_linear else len(first.terms)
    blank = EqualSlopes("slopes" if is_linear else "curves", (len(fits) - 1) * tested)
    if len({fit.response.unit for fit in fits} - {None}) > 1:
        return replace(blank, why_none="The columns have different units, so their fits cannot be compared."), ()
    if split.spec.errors_are_known and is_linear and tested == 1:
        return _of_known_errors(blank, fits)
    if split.spec.errors_are_known and split.spec.also_y:
        return replace(blank, why_none="With error bars, only straight lines of several columns are compared."), ()
    if first.exact:
        return _of_least_squares(blank, split, fits)
    return _of_curves(blank, split, fits, fit_table)


def _by_extra_squares(test: EqualSlopes, shared: Fraction, own: Sequence[Fraction], fits: Sequence[Fit]) -> EqualSlopes:
    values = {"rss": list(own), "df_own": [Fraction(fit.model.df_residual) for fit in fits], "rss_shared": shared}
    values |= {"groups": Fraction(len(fits)), "tested": Fraction(test.df, len(fits) - 1)}
    for name, formula in TEST_FORMULAS.items():
        values[name] = value_or_none(formula, values)
    df_residual = sum(fit.model.df_residual for fit in fits)
    test = replace(test, df_residual=df_residual, ss_shared=float(shared))
    if not isinstance(ratio := values["f_groups"], Fraction) or ratio > 1e300:
        return replace(test, why_none=_NO_SCATTER)
    f = max(float(ratio), 0.0)
    return replace(test, f=f, p=f_tail(f, test.df, df_residual))


def _of_least_squares(blank: EqualSlopes, split: Split, fits: Sequence[Fit]) -> Tested:
    """The exact sums of each group give the test, and statsmodels fits the shared slopes to the rows again."""
    within = within_groups([fit.sums for fit in fits])
    shared = solve(within).ss_residual
    test = _by_extra_squares(blank, shared, [fit.solution.ss_residual for fit in fits], fits)
    together = split.together
    data = model_data(together.table, together.spec, select_rows(together.table, together.spec))
    design, codes = design_of(data), together.codes[data.rows - 1]
    if design.has_intercept:
        _centre_each_group(design, codes)
    unit = Fraction(design.response_scale) ** 2 * Fraction(design.largest_weight)
    again = Fraction(least_squares(design).ss_residual) * unit
    scale = within.yy or sum((fit.sums.yy for fit in fits), Fraction(0))
    if split.spec.robust and test.f is not None:
        test = _robust(test, design, codes, len(fits))
    return test, (compared("Residual sum of squares with equal slopes", shared, again, scale),)


def _centre_each_group(design: Design, codes: Positions) -> None:
    """Takes each group's own means from the columns, in place, which is the same as giving it an intercept."""
    weights = None if design.root_weights is None else design.root_weights**2
    totals = np.bincount(codes, weights)
    for column in (*design.columns[1:], design.response):
        column -= (np.bincount(codes, column if weights is None else column * weights) / totals)[codes]


def _robust(test: EqualSlopes, design: Design, codes: Positions, groups: int) -> EqualSlopes:
    """The Wald test, with each group's HC3 covariance."""
    estimates, roots, first = [], [], design.first_slope
    for position in range(groups):
        own = np.flatnonzero(codes == position)
        basis, triangle = np.linalg.qr(design.whitened(design.columns[:, own], own).T)
        y = design.whitened(design.response[own], own)
        with np.errstate(all="ignore"):
            inflated = (y - basis @ (basis.T @ y)) / (1 - (basis**2).sum(axis=1))
        estimates.append(np.linalg.solve(triangle, basis.T @ y)[first:])
        roots.append(np.linalg.solve(triangle, basis.T * inflated)[first:])
    chi_squared = _wald(estimates, [root @ root.T for root in roots])
    if chi_squared is None:
        return replace(test, f=None, p=None, why_none="A group has too little scatter for a robust test.")
    f = chi_squared / test.df
    return replace(test, f=f, p=f_tail(f, test.df, test.df_residual or 0))


def _wald(estimates: Sequence[Floats], covariances: Sequence[Floats]) -> float | None:
    """How far the groups' estimates lie from their best common value, in squared standard errors."""
    try:
        whiteners = [np.linalg.inv(np.linalg.cholesky(covariance)) for covariance in covariances]
    except np.linalg.LinAlgError:
        return None
    if not np.isfinite(whiteners).all():
        return None
    whitened = [whitener @ (each - estimates[0]) for whitener, each in zip(whiteners, estimates, strict=True)]
    return float(OLS(np.concatenate(whitened), np.vstack(whiteners), hasconst=False).fit().ssr)


def _of_known_errors(blank: EqualSlopes, fits: Sequence[Fit]) -> Tested:
    """The slopes' standard errors come from stated uncertainties, so the test is by χ², with F = χ²/df."""
    slopes = [fit.slopes[0] for fit in fits]
    largest = max(slope.std_error or 0 for slope in slopes) or 1
    variances = [np.array([[((slope.std_error or 0) / largest) ** 2]]) for slope in slopes]
    chi_squared = _wald([np.array([slope.estimate / largest]) for slope in slopes], variances)
    if chi_squared is None:
        return replace(blank, why_none="A group's slope has no standard error."), ()
    return replace(blank, f=chi_squared / blank.df, p=float(chdtrc(blank.df, chi_squared))), ()


def _of_curves(blank: EqualSlopes, split: Split, fits: Sequence[Fit], fit_table: Fitter) -> Tested:
    """One curve through all the rows, against a curve for each group."""
    try:
        one = fit_table(split.together.table, split.together.spec)
    except Refusal:
        return replace(blank, why_none="No single curve could be fitted to all the rows, to compare these with."), ()
    own = [as_typed(fit.model.ss_residual) for fit in fits]
    checked = (replace(row, label=f"One curve for all: {row.label}") for row in one.cross_check.comparisons)
    test = replace(blank, shared_estimates=tuple(term.estimate for term in one.terms))
    return _by_extra_squares(test, as_typed(one.model.ss_residual), own, fits), tuple(checked)
