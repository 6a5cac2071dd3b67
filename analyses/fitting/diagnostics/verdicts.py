"""From a test to a verdict. An alarm needs both evidence (a small p) and a departure large enough to matter."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample
from analyses.fitting.evidence import Check, Verdict
from analyses.fitting.inference import CUSTOMARY_P
from analyses.text.digits import count
from analyses.text.wording import rows_named

# Stricter than the customary 0.05, at which five tests would fault one sound fit in four.
DOUBTFUL_P = 0.01
PROBLEM_P = 0.001
_ENOUGH_DF = 6  # with fewer, finding nothing means nothing
_AMPLE_DF = 20


def _blank(code: str, title: str, test: str, symbol: str) -> Check:
    return Check(code, title, Verdict.UNKNOWN, "", test, symbol=symbol)


LINEARITY = _blank("linearity", "Linearity", "Ramsey RESET", "F")
EQUAL_SPREAD = _blank("equal_spread", "Equal spread", "Breusch–Pagan", "χ²")
NORMALITY = _blank("normality", "Normality", "Shapiro–Wilk", "W")
INDEPENDENCE = _blank("independence", "Independence", "Breusch–Godfrey", "χ²")
INFLUENCE = _blank("influence", "Influence", "Bonferroni outlier test", "t")


@dataclass(frozen=True)
class Finding:
    statistic: float | None  # None where it is infinite
    p: float
    size: float
    thresholds: tuple[float, float]  # the sizes at which it is doubtful, and a problem

    @property
    def verdict(self) -> Verdict:
        if self.p < PROBLEM_P and self.size >= self.thresholds[1]:
            return Verdict.PROBLEM
        return Verdict.DOUBTFUL if self.p < DOUBTFUL_P and self.size >= self.thresholds[0] else Verdict.FINE


Measure = Callable[[Sample], Finding | None]


def alarms(finding: Finding | None) -> bool:
    return finding is not None and finding.verdict.is_alarm


def tested(check: Check, finding: Finding) -> Check:
    p = None if finding.statistic is None else finding.p
    return replace(check, verdict=finding.verdict, statistic=finding.statistic, p=p)


def tested_on_sample(case: Case, check: Check, finding: Finding) -> Check:
    size = len(case.measures.sample)
    detail = f"Tested on an even sample of {size:,} of the {case.model.n:,} rows." if size < case.model.n else ""
    return replace(tested(check, finding), detail=detail)


def all_clear(case: Case, check: Check, message: str) -> Check:
    """Words a check that raised no alarm, with what limits the reassurance."""
    if case.model.df_residual < _ENOUGH_DF:
        return cannot_tell(check, _too_few(case))
    if check.p is not None and check.p < DOUBTFUL_P:
        message += " The test detects a departure, but it is too small to matter."
    elif check.p is not None and check.p < CUSTOMARY_P:
        message += " The test hints at a departure, but not clearly enough to act on."
    elif case.model.df_residual < _AMPLE_DF:
        message += f" With {count(case.model.n, 'row')}, only a large departure would show."
    return replace(check, verdict=Verdict.FINE, message=message)


def cannot_tell(check: Check, message: str) -> Check:
    return replace(check, verdict=Verdict.UNKNOWN, message=message)


def soften(check: Check, because: str) -> Check:
    """The check with its reason for doubt. An alarm that something else may explain is no more than a doubt."""
    if not check.verdict.is_alarm:
        return check
    return replace(check, verdict=Verdict.DOUBTFUL, message=f"{check.message} {because}")


def strays_explain(case: Case, measure: Measure) -> bool:
    """Whether an alarm goes away without the few rows that the influence check named."""
    if not case.strays:
        return False
    rest = case.sample.without(np.searchsorted(case.rows.rows, case.strays))
    if rest.df < _ENOUGH_DF - 1:
        return False
    left = measure(rest)
    return left is None or left.p >= CUSTOMARY_P or left.size < left.thresholds[0]


def apart_from_strays(case: Case, check: Check, verdict: Verdict, clause: str) -> Check:
    return replace(check, verdict=verdict, message=f"Apart from {rows_named(case.strays)}, {clause}.", rows=case.strays)


def unexamined(case: Case) -> tuple[Check, ...]:
    exact = f"The {case.shape} passes through every point, so there is no scatter to examine."
    message = exact if case.model.df_residual and not case.measures.scatters else _too_few(case)
    return tuple(cannot_tell(check, message) for check in (LINEARITY, EQUAL_SPREAD, NORMALITY, INDEPENDENCE, INFLUENCE))


def _too_few(case: Case) -> str:
    needed = len(case.terms) + _ENOUGH_DF
    return f"Too few rows to tell: this model needs about {needed}, and has {case.model.n}."
