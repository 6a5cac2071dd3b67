"""Fitting a stored analysis again, to see whether its result still follows from its data. Nothing is written."""

from dataclasses import asdict, dataclass
from math import isclose

import numpy as np

from analyses.fitting.result import Fit
from analyses.models import Analysis
from analyses.services.data import fit_in_turn, room_to_load
from analyses.services.loading import load_fit, load_table

# Far above what another machine's floating point changes, and below any digit that is shown.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Difference:
    what: str
    stored: object
    recomputed: object


def verify(*, analysis: Analysis) -> list[Difference]:
    stored = load_fit(analysis)
    with room_to_load(analysis.dataset):
        fresh = fit_in_turn(load_table(analysis.dataset, stored.spec.columns), stored.spec)
    before = _figures(stored) | _listed(analysis.n, analysis.r_squared, analysis.cross_check_agrees)
    after = _figures(fresh) | _listed(fresh.model.n, fresh.model.r_squared, fresh.cross_check.agrees)
    differences = [Difference(what, before.get(what), after.get(what)) for what in before | after]
    differences = [each for each in differences if not _same(each.stored, each.recomputed)]
    if (stored.exact and stored.sums) != (fresh.exact and fresh.sums):
        differences.append(Difference("exact sums", "as saved", "different"))
    if not _same_points(stored, fresh):
        differences.append(Difference("points in the charts", "as saved", "different"))
    return differences


def _figures(fit: Fit) -> dict[str, object]:
    tables = {
        **{f"term {term.name}": asdict(term) for term in fit.terms},
        "model": asdict(fit.model),
        "lack of fit": asdict(fit.lack_of_fit) if fit.lack_of_fit else {},
        "cross-check": {"agrees": fit.cross_check.agrees},
        "assumption": {check.code: check.verdict.value for check in fit.checks},
        "rows": {"left out": fit.rows_left_out},
    }
    return {f"{table}: {name}": value for table, row in tables.items() for name, value in row.items()}


def _listed(n: int, r_squared: float | None, agrees: bool) -> dict[str, object]:
    return {"queue: n": n, "queue: R²": r_squared, "queue: cross-check agrees": agrees}


def _same(stored: object, recomputed: object) -> bool:
    if isinstance(stored, float) and isinstance(recomputed, float):
        return isclose(stored, recomputed, rel_tol=TOLERANCE)
    return stored == recomputed


def _same_points(stored: Fit, fresh: Fit) -> bool:
    before, after = stored.observations, fresh.observations
    if (before.rows, before.x, before.y) != (after.rows, after.x, after.y):
        return False
    noise = TOLERANCE * np.abs([after.fitted, after.residuals]).max()
    return np.allclose([before.fitted, before.residuals], [after.fitted, after.residuals], rtol=0, atol=noise)
