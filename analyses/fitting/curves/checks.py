"""The five checks of a curve. They are those of a line, on the curve's tangent plane."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, orthonormal, unit_columns
from analyses.fitting.evidence import Check
from analyses.fitting.result import Term
from analyses.model.terms import Factor

_REMEDIES_THAT_KEEP_THE_CURVE = {"weights", "exclude"}


@dataclass(frozen=True)
class TangentSample(Sample):
    """Rows on a curve's tangent plane, which `slopes` span. `terms` are only what the tests look along."""

    slopes: Floats

    @cached_property
    def basis(self) -> Floats:
        return orthonormal(unit_columns(self.whiten(self.slopes)))

    def without(self, positions: Positions) -> Sample:
        rest = super().without(positions)
        assert isinstance(rest, TangentSample)
        return replace(rest, slopes=self.slopes[~np.isin(self.positions, positions)])


class CurveCase(Case):
    @property
    def slopes(self) -> tuple[Term, ...]:
        """A stand-in for each predictor."""
        return tuple(Term(name, (Factor(name),), 0, 0, None, None, None) for name in self.spec.x_columns)

    def terms_in(self, positions: Positions) -> Floats:
        """Each predictor by rank, so that doses in a geometric series count alike."""
        return np.column_stack([np.unique(x[positions], return_inverse=True)[1] for x in self.rows.x]).astype(float)

    def sample_of(self, positions: Positions) -> Sample:
        return TangentSample(**vars(super().sample_of(positions)), slopes=self.rows.design[positions])

    def can_refit(self, sample: Sample) -> bool:
        return sample.df >= 1 and sample.basis.shape[1] == len(self.terms)


def for_a_curve(check: Check) -> Check:
    remedies = tuple(each for each in check.remedies if dict(each.fields).keys() <= _REMEDIES_THAT_KEEP_THE_CURVE)
    return replace(check, title="Shape" if check.code == "linearity" else check.title, remedies=remedies)
