"""Refitting models on the rows that they all use, so that they can be compared."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from analyses.fitting import select_rows
from analyses.fitting.arrays import Positions
from analyses.fitting.comparing.change import require_comparable
from analyses.fitting.comparing.rows import DifferentRows, matched_rows
from analyses.fitting.result import Variable
from analyses.model.spec import MAX_EXCLUDED, Exclusion, Filter
from analyses.services.comparing import Candidate, room_for
from analyses.services.creation import Created, Start, analyse
from analyses.services.data import from_analysis
from analyses.services.loading import load_table
from analyses.services.revision import own_title
from analyses.text.digits import number_text
from analyses.text.notices import Denied, Refusal

REASON = "to compare models on the same rows"


def on_shared_rows(
    models: Sequence[Candidate], anchor: Candidate, owner_digests: Sequence[str]
) -> list[Created | None]:
    """Refits those models whose table and y are the anchor's. None stands for one that needed no change."""
    require_comparable(anchor.fit)
    with room_for(*models):
        alike = [each for each in models if each is anchor or _has_the_same_table(anchor, each)]
        shared = reduce(_in_both, (each.rows.data.rows for each in alike))
        # Every model is planned before any is saved, so that a refusal for too many rows leaves nothing behind.
        starts = [_start(each, alike, shared) if each in alike else None for each in models]
        return [
            analyse(data=from_analysis(each.opened, {}), fields={}, owner_digest=digest, start=start) if start else None
            for each, start, digest in zip(models, starts, owner_digests, strict=True)
        ]


def _in_both(first: Positions, second: Positions) -> Positions:
    return np.intersect1d(first, second, assume_unique=True)


def _has_the_same_table(anchor: Candidate, other: Candidate) -> bool:
    try:
        require_comparable(other.fit)
        matched_rows(anchor.rows, other.rows)
    except DifferentRows:
        return True
    except Denied:
        raise
    except Refusal:
        return False
    return np.array_equal(anchor.rows.data.rows, other.rows.data.rows) and np.array_equal(anchor.rows.y, other.rows.y)


def _start(model: Candidate, alike: Sequence[Candidate], shared: Positions) -> Start | None:
    """The model without its spare rows, which go by number. Past the limit on those, filters take what they can."""
    spec, choices = model.fit.spec, model.fit.choices
    spare = np.setdiff1d(model.rows.data.rows, shared, assume_unique=True)
    if not len(spare):
        return None
    room = MAX_EXCLUDED - len(spec.exclude)
    if len(spare) > room and model.opened.is_owner:
        spec = replace(spec, filters=tuple(dict.fromkeys((*spec.filters, *_filters_of_others(model, alike)))))
        used = select_rows(load_table(model.opened.analysis.dataset, spec.columns), spec).used + 1
        spare = np.setdiff1d(used, shared, assume_unique=True)
    if len(spare) > room:
        message = (
            f"To share its rows, one model would have to leave out {len(spare):,} more by number, and the most in all "
            f"is {MAX_EXCLUDED:,}. Fit the models to one table that holds only the rows that they share."
        )
        raise Refusal("too_many_values", message, field="with")
    exclusions = (*spec.exclusions, Exclusion(tuple(spare.tolist()), REASON))
    return Start(replace(choices, filters=spec.filters, exclusions=exclusions), own_title(model.opened))


def _filters_of_others(model: Candidate, alike: Sequence[Candidate]) -> list[Filter]:
    """The filters of the same dataset's other models, and one for each of their columns that lost them rows."""
    filters: list[Filter] = []
    for other in alike:
        if other.opened.analysis.dataset_id == model.opened.analysis.dataset_id:
            gappy = {group.column for group in other.fit.left_out} - set(model.fit.spec.columns)
            filters += [*other.fit.spec.filters, *(_spanning(x) for x in other.fit.predictors if x.name in gappy)]
    return filters


def _spanning(variable: Variable) -> Filter:
    if variable.kind == "number":
        return Filter(variable.name, number_text(variable.low), number_text(variable.high))
    return Filter(variable.name, variable.origin, levels=variable.levels)
