"""Comparing stored analyses. Rows are read only as a viewer gets them, so a verdict tells nothing that links do not."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.fitting.comparing.change import Change, change_between, require_comparable
from analyses.fitting.comparing.criteria import InformationCriteria, criteria_of, stored_log_weights, why_no_criteria
from analyses.fitting.comparing.nesting import by_their_terms, by_their_values
from analyses.fitting.comparing.rows import UsedRows, matched_rows, plainly_same_rows
from analyses.fitting.result import Fit
from analyses.models import Analysis
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work
from analyses.services.sharing import shared_table

MAX_MODELS = 5


@dataclass(frozen=True)
class Candidate:
    """An analysis to be compared. Its rows are loaded once, and only if they are asked for."""

    opened: Opened

    @property
    def fit(self) -> Fit:
        return self.opened.fit

    @cached_property
    def rows(self) -> UsedRows:
        return UsedRows(self.fit, shared_table(self.opened.analysis, self.fit))

    @cached_property
    def criteria(self) -> InformationCriteria | None:
        return criteria_of_stored(self.opened.analysis, self.fit)


def criteria_of_stored(analysis: Analysis, fit: Fit) -> InformationCriteria | None:
    """AIC and BIC. Only a large weighted fit in stored format 1 needs its rows for them."""
    if stored_log_weights(fit) is not None or why_no_criteria(fit):
        return criteria_of(fit)
    with heavy_work(cells=analysis.dataset.row_count * len(fit.spec.columns)):
        return criteria_of(fit, float(np.log(UsedRows(fit, shared_table(analysis, fit)).weights).sum()))


def room_for(*models: Candidate) -> AbstractContextManager[None]:
    widths = (max(len(each.fit.terms), len(each.fit.spec.columns)) for each in models)
    rows = (each.opened.analysis.dataset.row_count for each in models)
    return heavy_work(cells=sum(height * width for height, width in zip(rows, widths, strict=True)))


def smaller_first(one: Candidate, other: Candidate) -> tuple[Candidate, Candidate]:
    return (other, one) if len(other.fit.terms) < len(one.fit.terms) else (one, other)


def compare(one: Candidate, other: Candidate) -> Change:
    """The change from the model with fewer coefficients to the other. Refuses models that cannot be compared."""
    require_comparable(one.fit)
    require_comparable(other.fit)
    first, second = smaller_first(one, other)
    is_one_table = first.opened.analysis.dataset_id == second.opened.analysis.dataset_id
    if is_one_table and plainly_same_rows(first.fit, second.fit) and (inside := by_their_terms(first.fit, second.fit)):
        return change_between(first.fit, second.fit, inside)
    with room_for(one, other):
        order, inside = matched_rows(one.rows, other.rows), None
        if order is not None and first is other:
            order = np.argsort(order)
        if first.fit.exact and second.fit.exact:
            inside = by_their_values((first.fit, first.rows.data), (second.fit, second.rows.data), order)
    return change_between(first.fit, second.fit, inside, rows_in_step=order is None)
