"""Is the scatter equally wide everywhere? Koenker's studentized Breusch–Pagan test, on the model's terms."""

from dataclasses import dataclass, replace
from math import exp, log

import numpy as np
from scipy.special import chdtrc

from analyses.fitting.arrays import Positions
from analyses.fitting.diagnostics import remedies, verdicts
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, orthonormal, rescaled, unit_columns
from analyses.fitting.diagnostics.verdicts import EQUAL_SPREAD, Finding
from analyses.fitting.evidence import Check, Verdict
from analyses.fitting.inference import CUSTOMARY_P
from analyses.text.digits import figure
from analyses.text.notices import Option

_LOG_RATIOS = (log(1.5), log(2))  # of the typical residual in the widest quarter of the rows to that in the narrowest
_GLARING_LOG_RATIO = log(3)
_STEADY_QUARTER = 5  # rows; between smaller quarters, chance alone gives glaring ratios
_GREATEST_RATIO = 100
_ROBUST = Option("Use robust standard errors", (("robust", "true"),))


@dataclass(frozen=True)
class _Fan(Finding):
    narrow: Positions  # within the sample
    wide: Positions

    @property
    def verdict(self) -> Verdict:
        """The test is weak on few rows, so a glaring fan needs less evidence."""
        glaring = self.p < CUSTOMARY_P and self.size >= _GLARING_LOG_RATIO and len(self.wide) >= _STEADY_QUARTER
        return Verdict.DOUBTFUL if glaring and super().verdict is Verdict.FINE else super().verdict


def check_spread(case: Case) -> Check:
    finding = measure_fan(case.sample)
    pinned = case.measures.pinned
    if finding is None or (len(pinned) and measure_fan(case.sample.without(pinned)) is None):
        return verdicts.cannot_tell(EQUAL_SPREAD, "All the scatter is in one place, so there is nothing to compare.")
    check = verdicts.tested_on_sample(case, EQUAL_SPREAD, finding)
    scatter = f"{'weighted ' if case.spec.weights else ''}scatter of {case.y}"
    even = f"{scatter} is not clearly wider in one part of the data than in another"
    if not finding.verdict.is_alarm:
        return verdicts.all_clear(case, check, f"The {even}.")
    if verdicts.strays_explain(case, measure_fan):
        return verdicts.apart_from_strays(case, check, Verdict.FINE, f"the {even}")
    ratio = "many" if finding.size >= log(_GREATEST_RATIO) else f"about {figure(exp(finding.size), 2)}"
    trials = (*remedies.reciprocal_weights(case), *remedies.logs(case, of_x_alone=False))
    check = replace(
        check,
        message=f"The {scatter} is {ratio} times as wide {_where(case, finding)}.",
        remedies=remedies.that_work(case, trials, measure_fan, finding),
    )
    if case.spec.robust:
        return verdicts.soften(check, "The robust standard errors allow for this, but prediction intervals do not.")
    robust = () if len(pinned) else (_ROBUST,)  # HC3 divides by 1 − leverage
    message = f"{check.message} Standard errors and intervals assume one width, so they may mislead."
    return replace(check, message=message, remedies=check.remedies + robust)


def measure_fan(sample: Sample) -> _Fan | None:
    terms = orthonormal(unit_columns(rescaled(sample.terms, centre=True)))
    sizes = np.abs(rescaled(sample.residuals, centre=False))
    if not terms.shape[1] or not sizes.any():
        return None
    squares = sizes**2 - np.mean(sizes**2)
    explained = terms @ (terms.T @ squares)
    total = float(squares @ squares)
    statistic = len(sizes) * float(explained @ explained) / total if total > 1e-20 else 0.0
    order = np.argsort(explained, kind="stable")
    quarter = max(len(order) // 4, 2)
    narrow, wide = order[:quarter], order[-quarter:]
    narrowest, widest = float(sizes[narrow].mean()), float(sizes[wide].mean())
    ratio = widest / narrowest if widest < narrowest * _GREATEST_RATIO else _GREATEST_RATIO
    return _Fan(statistic, float(chdtrc(terms.shape[1], statistic)), log(max(ratio, 1)), _LOG_RATIOS, narrow, wide)


def _where(case: Case, fan: _Fan) -> str:
    terms = unit_columns(rescaled(case.sample.terms, centre=True))
    column = int(np.argmax(np.abs(terms[fan.wide].mean(axis=0) - terms[fan.narrow].mean(axis=0))))
    position = case.predictor_of(column)
    if position is None or case.slopes[column].is_power:
        return f"at some values of {case.name_of(column)} as at others"
    predictor = case.predictors[position]
    if predictor.kind == "category":
        return f"in some groups of {predictor.name} as in others"
    x = case.rows.x[position][case.sample.positions]
    ends = ("early", "late") if predictor.kind == "date" else ("low", "high")
    narrow, wide = ends if x[fan.wide].mean() > x[fan.narrow].mean() else ends[::-1]
    return f"where {predictor.name} is {wide} as where it is {narrow}"
