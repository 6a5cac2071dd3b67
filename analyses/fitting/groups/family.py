"""Groups as a family, each of whose members belongs to another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from analyses.fitting.allowance import shared_allowance
from analyses.fitting.arrays import Floats
from analyses.fitting.family import AtRow, Family
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.groups.fit import fit_groups
from analyses.fitting.groups.splitting import split
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.grouping import MAX_GROUPS
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table
from analyses.text.notices import Refusal


@dataclass(frozen=True)
class GroupsFamily(Family):
    family_of: Callable[[ModelSpec], Family]
    fit_table: Callable[[Table, ModelSpec], Fit]

    def fit(self, table: Table, spec: ModelSpec) -> Fit:
        with shared_allowance():
            return fit_groups(table, spec, self.fit_table)

    def cells_of_work(self, table: Table, spec: ModelSpec) -> int:
        """Each group's fit, one of all the rows, and a pass through the table to pick out each group."""
        plain = spec.of_one_group
        one = self.family_of(plain).cells_of_work(table, plain)
        if spec.by is None:
            return 2 * one * (1 + len(spec.also_y))
        groups = min(len(table[spec.by].values.unique()), MAX_GROUPS) or 1
        share = tuple(replace(each, values=each.values[: table.row_count // groups + 1]) for each in table.columns)
        own = self.family_of(plain).cells_of_work(replace(table, columns=share), plain)
        return one + groups * (own + table.row_count // 10)

    def rows(self, table: Table, fit: Fit) -> FittedRows:
        """In row order, with each row's group as a last predictor. A row comes once for each y that uses it."""
        parts, family = split(table, fit.spec), self.family_of(fit.spec.of_one_group)
        own = [
            family.rows(parts.table, replace(group.fit, spec=model))
            for group, model in zip(fit.groups, parts.models, strict=True)
        ]
        order = np.argsort(np.concatenate([each.rows for each in own]), kind="stable")

        def joined(name: str) -> Any:
            return np.concatenate([getattr(each, name) for each in own])[order]

        codes = np.repeat(np.arange(len(own), dtype=float), [len(each.rows) for each in own])
        x = (*map(np.concatenate, zip(*(each.x for each in own), strict=True)), codes)
        return replace(
            own[0],
            x=tuple(values[order] for values in x),
            weights=None if own[0].weights is None else joined("weights"),
            leftovers=None,
            design=np.empty((len(order), 0)),  # Each group has its own.
            **{name: joined(name) for name in ("rows", "y", "fitted", "residuals", "leverage")},
        )

    def has_likelihood(self, fit: Fit) -> bool:
        """That of one model with the group crossed with every term. Several y are not one model."""
        return fit.spec.by is not None and self.family_of(fit.spec.of_one_group).has_likelihood(fit.groups[0].fit)

    def mean_and_error(self, fit: Fit, bases: Mapping[Tree, Floats]) -> tuple[Floats, Floats | None]:
        raise _needs_one_group()

    def at_row(self, fit: Fit, bases: Mapping[Tree, Fraction]) -> AtRow:
        raise _needs_one_group()

    def mean_weight(self, fit: Fit) -> float:
        raise _needs_one_group()


def _needs_one_group() -> Refusal:
    return Refusal("needs_one_group", "That needs a single fit. Open one of the groups by itself, from their table.")
