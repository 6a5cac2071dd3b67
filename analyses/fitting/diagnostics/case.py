"""Everything that a check may look at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics.row_measures import RowMeasures
from analyses.fitting.diagnostics.sample import Sample
from analyses.fitting.fitted_rows import PINNED_LEVERAGE, FittedRows
from analyses.fitting.result import ModelRow, Term, Variable, is_one_numeric_x
from analyses.model.choices import Choices
from analyses.model.expressions.tree import call, names_in
from analyses.model.expressions.writing import name_of
from analyses.model.predictors import Predictors
from analyses.model.spec import ModelSpec
from analyses.text.wording import shortened


@dataclass(frozen=True)
class Case:
    rows: FittedRows
    measures: RowMeasures
    spec: ModelSpec
    choices: Choices
    response: Variable  # this and the predictors have their names shortened, for sentences
    predictors: tuple[Variable, ...]
    terms: tuple[Term, ...]
    model: ModelRow
    strays: tuple[int, ...] = ()  # data rows that the influence check named

    @property
    def slopes(self) -> tuple[Term, ...]:
        """The terms in the order of a Sample's columns."""
        return self.terms[self.spec.first_slope :]

    @property
    def has_one_numeric_x(self) -> bool:
        return is_one_numeric_x(self.predictors)

    @property
    def number_columns(self) -> list[str]:
        return [name for name, each in zip(self.spec.x_columns, self.predictors, strict=True) if each.kind == "number"]

    @property
    def written_out(self) -> Predictors:
        return Predictors.of(self.choices, self.number_columns)

    @property
    def shape(self) -> str:
        """What to call the model in a sentence."""
        if not self.has_one_numeric_x:
            return "fit"
        return "curve" if self.spec.is_curved else "line"

    @property
    def y(self) -> str:
        """What the residuals are of. A logarithm or an inverse can scatter evenly where its column does not."""
        transform = self.spec.y_transform
        return name_of(call(transform.value, self.response.name)) if transform else self.response.name

    @property
    def scale(self) -> float:
        """The unit of a Sample's response, in which squares cannot overflow or vanish."""
        return self.model.residual_sd or 1.0

    @cached_property
    def sample(self) -> Sample:
        return self.sample_of(self.measures.sample)

    def terms_in(self, positions: Positions) -> Floats:
        """What the tests look along, in some rows: a column for each of `slopes`."""
        return self.rows.design[positions, self.spec.first_slope :]

    def sample_of(self, positions: Positions) -> Sample:
        rows = self.rows
        return Sample(
            positions=positions,
            terms=self.terms_in(positions),
            numeric=tuple(j for j, term in enumerate(self.slopes) if len(term.factors) == 1 and not term.has_level),
            degree=self.spec.degree,
            intercept=self.spec.intercept,
            root_weights=rows.whitened(np.ones(len(positions)), positions),
            response=rows.residuals[positions] / self.scale,
            trend=rows.fitted[positions] / self.scale,
        )

    def can_refit(self, sample: Sample) -> bool:
        """Whether a changed model has a solution and, if errors are robust, no row of leverage 1."""
        if sample.df < 1 or sample.basis.shape[1] < sample.terms.shape[1] + (1 if sample.intercept else 0):
            return False
        return not self.spec.robust or bool((sample.basis**2).sum(axis=1).max() < PINNED_LEVERAGE)

    def predictor_of(self, column: int) -> int | None:
        """The position of the one predictor that a Sample's column follows from; None if it uses several."""
        first, *others = names_in(*(factor.tree for factor in self.slopes[column].factors))
        return None if others else self.spec.x_columns.index(first)

    def name_of(self, column: int) -> str:
        """What a sentence calls a Sample's column."""
        position = self.predictor_of(column)
        return shortened(self.slopes[column].name) if position is None else self.predictors[position].name

    def values_of(self, column: int) -> Floats:
        """A Sample's column in every row: its predictor in original units, or else the design's column."""
        position = self.predictor_of(column)
        return self.rows.design[:, self.spec.first_slope + column] if position is None else self.rows.x[position]
