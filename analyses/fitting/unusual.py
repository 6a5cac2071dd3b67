"""Rows that are unlike the data in combination, though each of their values may be in range."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.families import family_of
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.values import floats_of

UNUSUAL_COMBINATION = "Each value is within the data's range, but no row of the data is like them in combination."
_ROUNDING = 1e-7

Bases = Mapping[Tree, Floats]


def bases_of_rows(fit: Fit, x: Sequence[Floats]) -> dict[Tree, Floats]:
    """Each base of the model, given each predictor in original units."""
    columns = dict(zip(fit.spec.x_columns, x, strict=True))
    return {tree: floats_of(tree, columns) for tree in fit.spec.bases}


def unusual_test(fit: Fit) -> Callable[[Bases, Floats | None], Mask]:
    """A test of whether rows, given their bases and the errors of their means, lie further out than any in the data.

    The error of the mean grows as the root of the leverage, so for ordinary least squares this is h > max h.
    """
    if len(fit.predictors) > 1:
        seen = bases_of_rows(fit, [np.array(values) for values in fit.observations.x])
        errors = family_of(fit.spec).mean_and_error(fit, seen)[1]
        if errors is not None and (largest := errors.max()) > 0:
            return lambda _, error: np.asarray(error) > largest * (1 + _ROUNDING)
        leverage = _leverage_among(fit, seen)
        highest = leverage(seen).max()
        return lambda bases, _: leverage(bases) > highest * (1 + _ROUNDING)
    return lambda bases, _: np.zeros(len(next(iter(bases.values()))), bool)


def _leverage_among(fit: Fit, seen: Bases) -> Callable[[Bases], Floats]:
    """Measures leverage directly, for a fit with no scatter, whose errors are all 0.

    A curve's parameters have no columns, so its x stand in.
    """

    def columns(bases: Bases) -> Floats:
        own = [term.at(bases) for term in fit.terms if term.factors] or list(bases.values())
        return np.nan_to_num(np.column_stack(own).astype(float))

    sizes = np.abs(columns(seen)).max(axis=0) + np.finfo(float).tiny
    centres = (columns(seen) / sizes).mean(axis=0)
    turn = np.linalg.pinv(np.linalg.qr(columns(seen) / sizes - centres, mode="r"), rcond=1e-12)

    def leverage(bases: Bases) -> Floats:
        with np.errstate(all="ignore"):
            return np.square((columns(bases) / sizes - centres) @ turn).sum(axis=1)

    return leverage
