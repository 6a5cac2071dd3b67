"""A run's controls and unknowns, from its rows."""

import math

import numpy as np

from analyses.calibration.run_columns import RunColumns, is_generic
from analyses.calibration.unknowns import MAX_NAME_LENGTH, MAX_UNKNOWNS, Unknown
from analyses.calibration.values import dilution_factors
from analyses.fitting.arrays import Floats, Mask
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Call, Tree, names_in
from analyses.model.expressions.values import floats_of
from analyses.model.spec import peeled
from analyses.tables import cell_texts
from analyses.tables.table import Table
from analyses.text.notices import Refusal
from analyses.text.wording import shortened


def samples_of(table: Table, columns: RunColumns, fit: Fit, rows: Mask, controls: Mask) -> list[Unknown]:
    """The samples in these rows. Rows with the same name, dilution and nominal value are replicates."""
    places = np.flatnonzero(rows).tolist()
    if len(places) > MAX_UNKNOWNS:
        raise Refusal("too_many_unknowns", f"A run holds up to {MAX_UNKNOWNS:,} samples an analyte. Split this one.")
    names, dilutions = (
        cell_texts(table[name], places) if name else [""] * len(places) for name in (columns.name, columns.dilution)
    )
    factors = dilution_factors(dilutions, lambda at: f"Row {places[at] + 1}")
    signals, nominals = _values(table, peeled(fit.spec.y)[1], fit), _values(table, fit.predictors[0].name, fit)
    merged: dict[tuple[str, float, bool, float | None], list[float]] = {}
    for place, name, factor in zip(places, names, factors, strict=True):
        is_control = bool(controls[place])
        nominal = float(nominals[place]) if is_control and math.isfinite(nominals[place]) else None
        name = f"Row {place + 1}" if not name or is_generic(name) else name
        merged.setdefault((name, factor, is_control, nominal), []).append(float(signals[place]))
    samples = []
    for (name, factor, is_control, nominal), found in merged.items():
        present = tuple(filter(math.isfinite, found))
        missing = len(found) - len(present)
        samples.append(Unknown(shortened(name, MAX_NAME_LENGTH), present, factor, is_control, nominal, missing))
    return samples


def _values(table: Table, tree: Tree, fit: Fit) -> Floats:
    """The expression in every row; NaN where a cell is blank, unread or a missing-value code."""
    columns = {name: table[name].values.to_numpy(zero_copy_only=False) for name in names_in(tree)}
    for name, code in fit.spec.missing_codes:
        if name in columns:
            columns[name] = np.where(columns[name] == code, np.nan, columns[name])
    return floats_of(tree, columns)


def analyte_name(y: Tree) -> str:
    """The name of an analyte that has a column of its own: that column's, whatever it is divided by."""
    return names_in(y)[0] if isinstance(y, Call) else str(y)
