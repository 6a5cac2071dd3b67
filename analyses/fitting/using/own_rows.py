"""The rows of a fit's own data: those that still lack a y, and how much each of the used ones matters."""

from dataclasses import dataclass, replace

import numpy as np

from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.diagnostics.row_measures import measure_rows
from analyses.fitting.families import fitted_rows
from analyses.fitting.result import Fit
from analyses.fitting.selection import kept_by_filters
from analyses.fitting.using.columns import is_missing
from analyses.model.expressions.tree import names_in
from analyses.tables.table import Table


@dataclass(frozen=True)
class Influence:
    """An entry for each row, or with several y for each y of each row. NaN where the fit did not use it."""

    residuals: Floats
    weights: Floats
    leverage: Floats
    cooks_distance: Floats


def without_y(table: Table, fit: Fit) -> Mask:
    """For each y of each row, whether it is blank or marked as missing in a row that the filters keep."""
    spec = fit.spec
    each_y = [
        np.any([is_missing(table[name], spec.missing_codes_of(name)) for name in names_in(y)], axis=0)
        for y in (spec.y, *spec.also_y)
    ]
    return (np.array(each_y) & kept_by_filters(table, spec)).T.ravel()


def influence_of(table: Table, fit: Fit) -> Influence:
    """Each row's influence, as R's `hatvalues` and `cooks.distance` give it, within each group's own fit."""
    rows, repeats = fitted_rows(table, fit), 1 + len(fit.spec.also_y)
    groups = rows.x[-1].astype(np.intp) if fit.groups else np.zeros(len(rows.rows), np.intp)
    cooks_distance = np.full(len(groups), np.nan)
    for place, own in enumerate([group.fit for group in fit.groups] or [fit]):
        members = groups == place
        part = replace(
            rows,
            residuals=rows.residuals[members],
            leverage=rows.leverage[members],
            weights=None if rows.weights is None else rows.weights[members],
            design=np.empty((0, len(own.terms))),
        )
        measures = measure_rows(part, own.model.residual_sd)
        if measures.scatters:
            measures.cooks_distance[measures.pinned] = np.nan
            cooks_distance[members] = measures.cooks_distance
    spread = np.full((4, table.row_count * repeats), np.nan)
    entries = (rows.rows - 1) * repeats + groups % repeats
    for target, values in zip(spread, (rows.residuals, rows.weights, rows.leverage, cooks_distance), strict=True):
        target[entries] = np.nan if values is None else values
    return Influence(*spread)
