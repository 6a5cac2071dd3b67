"""What uncertainties add to a fit of any family: its bars, and errors that take them as known."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from analyses.by_hand.expressions import square_root, two_tails
from analyses.fitting.doubles import double
from analyses.fitting.evidence import BarSizes, Check, ErrorBars
from analyses.fitting.result import Fit, Term
from analyses.fitting.uncertainty.chi_squared import check_error_bars
from analyses.fitting.uncertainty.notes import uncertainty_notes
from analyses.fitting.uncertainty.sizes import Sizes
from analyses.model.spec import peeled
from analyses.tables.table import Table
from analyses.text.digits import as_typed

# With known uncertainties a fit has errors whatever its scatter, so these no longer hold.
_ABOUT_SCATTER = ("no_residual_df", "perfect_fit", "near_perfect_fit", "constant_y")
# The first conflicts with known uncertainties; the second would change the weights, so its trial proves nothing.
_UNTRIED_REMEDIES = {"robust", "y_transform"}


def with_uncertainties(table: Table, fit: Fit) -> Fit:
    """Adds the error bars; and where they weight the fit, χ² and errors from the family's unscaled covariance."""
    fit = replace(fit, error_bars=_error_bars(table, fit), notes=(*uncertainty_notes(fit.spec), *fit.notes))
    if not fit.spec.errors_are_known:
        return fit
    model = replace(fit.model, chi_squared=fit.model.ss_residual)
    undefined = fit.undefined
    if not fit.iteration or fit.spec.is_straight:
        explained = model.ss_regression
        model = replace(model, f=explained / model.df_model, p=float(chdtrc(model.df_model, explained)))
        undefined = {name: why for name, why in undefined.items() if name not in ("f", "p")}
    terms = tuple(
        _taken_as_known(term, error, model.residual_sd) for term, error in zip(fit.terms, _errors(fit), strict=True)
    )
    return replace(
        fit,
        terms=terms,
        model=model,
        undefined=undefined,
        checks=(check_error_bars(model), *map(_with_sound_remedies, fit.checks)),
        notes=tuple(note for note in fit.notes if note.code not in _ABOUT_SCATTER),
    )


def _errors(fit: Fit) -> list[float]:
    if fit.exact:
        return [double(square_root(each), "A standard error", "uncertainty") for each in fit.solution.inverse_diagonal]
    assert fit.iteration
    return [math.hypot(*row) for row in fit.iteration.covariance_root or ()]


def _taken_as_known(term: Term, error: float, scatter: float | None) -> Term:
    z = double(as_typed(term.estimate) / as_typed(error), "The test statistics", "uncertainty")
    scaled = None if scatter is None else error * scatter
    return replace(term, std_error=error, std_error_scaled=scaled, t=z, p=two_tails(z, math.inf))


def _with_sound_remedies(check: Check) -> Check:
    return replace(
        check, remedies=tuple(each for each in check.remedies if _UNTRIED_REMEDIES.isdisjoint(dict(each.fields)))
    )


def _error_bars(table: Table, fit: Fit) -> ErrorBars | None:
    """The bars of whatever a chart may have on an axis, in the rows that it may show."""
    spec, rows = fit.spec, (*fit.observations.rows, *(point.row for point in fit.excluded))
    sizes = Sizes(table, spec, np.array(rows) - 1)
    bars = []
    for tree in dict.fromkeys((peeled(spec.y)[1], spec.y, *spec.x_columns, *spec.bases)):
        if (sigma := sizes.of(tree)) is not None:
            bars.append(BarSizes(tree, tuple(size if math.isfinite(size) else None for size in sigma.tolist())))
    return ErrorBars(rows, tuple(bars)) if bars else None
