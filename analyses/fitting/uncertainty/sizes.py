"""The uncertainty of any expression in some rows, to first order. Separate uncertainties are independent."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa

from analyses.fitting.arrays import Floats, Mask, Positions
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.values import floats_of
from analyses.model.expressions.writing import ANY_COLUMNS, name_of, typed_among
from analyses.model.refusals import undoing
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty import ORDINARY_FIT, Uncertainty, sensitivities
from analyses.tables.table import Table
from analyses.text.digits import figure_in_full, number_text
from analyses.text.notices import Option, Refusal
from analyses.text.wording import rows_named, shortened

_MOST_ROWS_OFFERED = 500
_LARGEST_WEIGHT = 1e200


@dataclass(frozen=True)
class Sizes:
    """The uncertainties in some rows of a table. NaN stands for one that a row does not have."""

    table: Table
    spec: ModelSpec
    positions: Positions

    def of(self, tree: Tree) -> Floats | None:
        """The tree's uncertainty in each row, or None where none reaches it."""
        parts = self.parts(tree).values()
        return reduce(np.hypot, map(np.abs, parts)) if parts else None

    def parts(self, tree: Tree) -> dict[Uncertainty, Floats]:
        """How far each uncertainty moves the tree, with its sign."""
        reaching = sensitivities(tree, self.spec.uncertainties)
        with np.errstate(all="ignore"):
            return {each: self._floats(slope) * self._given[each] for each, slope in reaching.items()}

    def weights(self) -> Floats:
        """1/σ² for y, and NaN where that gives no weight."""
        sigma = self.of(self.spec.y)
        assert sigma is not None
        with np.errstate(all="ignore"):
            weights = (1 / sigma) ** 2  # in this order, 0.1 gives exactly 100
        return np.where((weights > 1 / _LARGEST_WEIGHT) & (weights < _LARGEST_WEIGHT), weights, np.nan)

    def require_usable(self, weights: Floats | None) -> None:
        """Refuses a negative uncertainty, and a row without one that the fit needs. `weights` are the rows' own."""
        for each, sizes in self._given.items():
            if (sizes < 0).any():
                raise self._refusal(f"An uncertainty cannot be negative, but that of {_quoted(each.of)} is", sizes < 0)
        for tree in self.spec.weighed:
            for each, part in self.parts(tree).items():
                if (blank := np.isnan(self._given[each])).any():
                    raise self._refusal(f"{_quoted(each.of)} has no uncertainty", blank, self._for_every_row(each))
                if not np.isfinite(part).all():
                    raise self._refusal(f"No uncertainty of {_quoted(tree)} can be worked out", ~np.isfinite(part))
        if self.spec.errors_are_known and weights is not None and np.isnan(weights).any():
            problem = (
                f"Weights of 1/σ² need σ above 0, but the uncertainty of {_quoted(self.spec.y)} is 0 or out of range"
            )
            raise self._refusal(problem, np.isnan(weights))

    @cached_property
    def _given(self) -> dict[Uncertainty, Floats]:
        return {each: self._sigma(each) for each in self.spec.uncertainties}

    def _sigma(self, uncertainty: Uncertainty) -> Floats:
        if uncertainty.sigma is not None:
            return self._floats(uncertainty.sigma)
        return self._in_rows(self.table[str(uncertainty.of)].uncertainties)

    def _floats(self, tree: Tree) -> Floats:
        columns = {name: self._in_rows(self.table[name].values) for name in names_in(tree)}
        return np.broadcast_to(floats_of(tree, columns), len(self.positions))

    def _in_rows(self, cells: pa.Array) -> Floats:
        return cells.take(self.positions).to_numpy(zero_copy_only=False)

    def _for_every_row(self, uncertainty: Uncertainty) -> tuple[Option, ...]:
        """Offers a column's only uncertainty for every row, since a sheet may give it in just the first cell."""
        sizes = self._given[uncertainty]
        given = np.unique(sizes[~np.isnan(sizes)])
        if len(given) != 1:
            return ()
        field = ("uncertainty", f"{typed_among(ANY_COLUMNS, uncertainty.of)}={number_text(given[0])}")
        return (Option(f"Use ± {figure_in_full(given[0])} in every row", (field,)),)

    def _refusal(self, problem: str, bad: Mask, first: tuple[Option, ...] = ()) -> Refusal:
        rows = self.positions[bad] + 1
        options = first
        if not bad.all() and len(rows) <= _MOST_ROWS_OFFERED:
            label = "Leave out this row" if len(rows) == 1 else f"Leave out these {len(rows)} rows"
            options += (Option(label, tuple(("exclude", str(row)) for row in rows)),)
        is_negative = any((sizes < 0).any() for sizes in self._given.values())
        options += undoing("uncertainty") if is_negative else (ORDINARY_FIT,)
        return Refusal("bad_uncertainty", f"{problem} in {rows_named(rows)}.", field="uncertainty", options=options)


def _quoted(tree: Tree) -> str:
    return f"“{shortened(name_of(tree))}”"
