"""Everything that a check may look at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Positions
from analyses.fitting.diagnostics.row_measures import RowMeasures
from analyses.fitting.diagnostics.sample import Sample
from analyses.fitting.fitted_rows import PINNED_LEVERAGE, FittedRows
from analyses.fitting.result import ModelRow, Term, Variable, is_one_numeric_x
from analyses.fitting.transforms import transformed_name
from analyses.model.spec import ModelSpec


@dataclass(frozen=True)
class Case:
    rows: FittedRows
    measures: RowMeasures
    spec: ModelSpec
    response: Variable  # this and the predictors have their names shortened, for sentences
    predictors: tuple[Variable, ...]
    terms: tuple[Term, ...]
    model: ModelRow
    strays: tuple[int, ...] = ()  # data rows that the influence check named

    @property
    def slopes(self) -> tuple[Term, ...]:
        """The terms in the order of a Sample's columns."""
        return self.terms[self.spec.intercept :]

    @property
    def has_one_numeric_x(self) -> bool:
        return is_one_numeric_x(self.predictors)

    @property
    def shape(self) -> str:
        """What to call the model in a sentence."""
        if not self.has_one_numeric_x:
            return "fit"
        return "curve" if self.spec.is_curved else "line"

    @property
    def y(self) -> str:
        """What the residuals are of. A logarithm or an inverse can scatter evenly where its column does not."""
        return transformed_name(self.response.transform, self.response.name)

    @property
    def scale(self) -> float:
        """The unit of a Sample's response, in which squares cannot overflow or vanish."""
        return self.model.residual_sd or 1.0

    @cached_property
    def sample(self) -> Sample:
        return self.sample_of(self.measures.sample)

    def sample_of(self, positions: Positions) -> Sample:
        rows = self.rows
        return Sample(
            positions=positions,
            terms=rows.design[positions, self.spec.intercept :],
            numeric=tuple(j for j, term in enumerate(self.slopes) if term.level is None and term.power == 1),
            degree=self.spec.degree,
            intercept=self.spec.intercept,
            root_weights=np.ones(len(positions)) if rows.weights is None else np.sqrt(rows.weights[positions]),
            response=rows.residuals[positions] / self.scale,
            trend=rows.fitted[positions] / self.scale,
        )

    def can_refit(self, sample: Sample) -> bool:
        """Whether a changed model has a solution and, if errors are robust, no row of leverage 1."""
        if sample.df < 1 or sample.basis.shape[1] < sample.terms.shape[1] + sample.intercept:
            return False
        return not self.spec.robust or bool((sample.basis**2).sum(axis=1).max() < PINNED_LEVERAGE)

    def predictor_of(self, column: int) -> int:
        return self.slopes[column].predictor or 0
