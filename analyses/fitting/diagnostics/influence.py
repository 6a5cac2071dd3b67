"""Do a few rows decide the answer? The Bonferroni outlier test, with Cook's distance and leverage for the size."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtr

from analyses.fitting.arrays import Floats, Positions
from analyses.fitting.diagnostics import verdicts
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.row_measures import largest
from analyses.fitting.diagnostics.verdicts import DOUBTFUL_P, INFLUENCE, Finding
from analyses.fitting.evidence import Check, Verdict
from analyses.fitting.inference import CUSTOMARY_P
from analyses.text.digits import figure
from analyses.text.notices import Option
from analyses.text.wording import rows_named

_MOST_NAMED = 5
# An outlier starts to matter at any one of these, and is a problem at five times as much.
_COOKS_DISTANCE = 0.1
_SHARE_OF_SCATTER = 0.05
_STANDARDIZED = 8
_UNITS = (1, 5)
_APART = 7  # residual SDs of the other rows
_DF_TO_UNMASK = 12
_PULLING_DISTANCE = 1
_REMOTE_LEVERAGE = 0.9


def check_influence(case: Case) -> Check:
    measures, n = case.measures, case.model.n
    furthest = largest(np.abs(measures.standardized), _MOST_NAMED + 1, measures.sample)
    t, p = _studentized(case, furthest)
    standardized = np.abs(measures.standardized[furthest])
    sizes = np.maximum.reduce([
        measures.cooks_distance[furthest] / _COOKS_DISTANCE,
        standardized**2 / case.model.df_residual / _SHARE_OF_SCATTER,
        standardized / _STANDARDIZED,
    ])  # fmt: skip
    p = np.minimum(p * (n - len(measures.pinned)), 1)
    outlying = (p < DOUBTFUL_P) & (sizes >= _UNITS[0])
    size = float(sizes.max(where=outlying, initial=0))
    finding = Finding(float(t[0]) if np.isfinite(t[0]) else None, float(p[0]), size, _UNITS)
    strongest = int(measures.cooks_distance.argmax())
    distance = figure(round(float(measures.cooks_distance[strongest]), 12), 3)
    detail = f"The largest Cook's distance is {distance}, in row {case.rows.rows[strongest]}."
    check = replace(verdicts.tested(INFLUENCE, finding), detail=detail)

    alone = _alone_in_their_groups(case)
    if len(deciding := np.setdiff1d(measures.pinned, alone)):
        return _deciding(case, check, deciding)
    if outlying.any():
        return _outliers(case, check, furthest[outlying])
    if len(masked := _masked(case, furthest[:_MOST_NAMED])):
        return _outliers(case, replace(check, verdict=Verdict.DOUBTFUL), masked)
    clear = verdicts.all_clear(case, check, f"No single row has much pull on the {case.shape}.")
    if clear.verdict is Verdict.UNKNOWN:
        return clear
    return _pulling(case, check, strongest) or _remote(case, check, alone) or _lone_groups(case, check, alone) or clear


def _studentized(case: Case, positions: Positions) -> tuple[Floats, Floats]:
    """Externally studentized residuals and their two-sided p; infinite where the other rows fit exactly."""
    standardized, df = case.measures.standardized[positions], case.model.df_residual
    left = 1 - standardized**2 / df
    with np.errstate(divide="ignore"):
        t = standardized * np.sqrt((df - 1) / df / np.where(left > 1e-13, left, 0))
    return t, 2 * stdtr(df - 1, -np.abs(t))


def _masked(case: Case, furthest: Positions) -> Positions:
    """Outliers that together widen the residual SD so much that the test, which takes one at a time, passes each."""
    sizes, df = np.abs(case.measures.standardized[furthest]), case.model.df_residual
    for together in range(2, min(len(furthest), df - _DF_TO_UNMASK) + 1):
        if (sizes[:together] ** 2).sum() > df / 2:
            rest = case.sample.without(furthest[:together])
            if sizes[together - 1] > _APART * np.sqrt(rest.residuals @ rest.residuals / rest.df):
                return furthest[:together]
    return furthest[:0]


def _alone_in_their_groups(case: Case) -> Positions:
    pinned = case.measures.pinned
    alone = np.zeros(len(pinned), bool)
    for predictor, levels in zip(case.predictors, case.rows.x, strict=True):
        if predictor.kind == "category" and len(pinned):
            alone |= np.bincount(levels.astype(np.intp))[levels[pinned].astype(np.intp)] == 1
    return pinned[alone]


def _deciding(case: Case, check: Check, positions: Positions) -> Check:
    decided = "the slope" if case.shape == "line" else f"part of the {case.shape}"
    verb, pronoun = ("decides", "it") if len(positions) == 1 else ("decide", "them")
    message = (
        f"alone {verb} {decided}. With a leverage of 1, the {case.shape} must pass through {pronoun} "
        f"whatever {case.response.name} is there, and no other row can confirm it."
    )
    return _about(case, replace(check, verdict=Verdict.PROBLEM), positions, message)


def _outliers(case: Case, check: Check, positions: Positions) -> Check:
    one = len(positions) == 1
    if case.measures.cooks_distance[positions].max() >= _COOKS_DISTANCE:
        harm = f"and {'the row pulls' if one else 'they pull'} the {case.shape} that way"
    else:
        harm = f"though the {case.shape} barely moves for {'it' if one else 'any one of them'}"
    message = (
        f"{'is an outlier' if one else 'are outliers'}: {case.response.name} is far from what the other rows "
        f"predict, {harm}. Check for a slip in measuring or typing."
    )
    return _about(case, check, positions, message)


def _pulling(case: Case, check: Check, position: int) -> Check | None:
    """The check, if this row pulls the fit hard.

    Far out in x, a row drags the fit so close to itself that it need not be an outlier.
    """
    positions = np.array([position])
    if case.measures.cooks_distance[position] < _PULLING_DISTANCE or not _stands_out(case, position):
        return None
    if _studentized(case, positions)[1][0] >= CUSTOMARY_P:
        return None
    message = f"pulls the {case.shape} hard: without it, predictions of {case.response.name} would differ clearly."
    return _about(case, replace(check, verdict=Verdict.DOUBTFUL), positions, message)


def _remote(case: Case, check: Check, alone: Positions) -> Check | None:
    remote = np.setdiff1d(np.flatnonzero(case.rows.leverage >= _REMOTE_LEVERAGE), alone)
    if not len(remote) or not _stands_out(case, position := int(remote[case.rows.leverage[remote].argmax()])):
        return None
    where = case.predictors[0].name if len(case.predictors) == 1 else "its predictors"
    message = f"is so far from the other rows in {where} that the {case.shape} rests largely on it."
    return _about(case, replace(check, verdict=Verdict.DOUBTFUL), np.array([position]), message)


def _lone_groups(case: Case, check: Check, alone: Positions) -> Check | None:
    if not len(alone):
        return None
    verb = "is" if len(alone) == 1 else "are each"
    message = f"{verb} the only row of a group, so that group's estimate has nothing to confirm it."
    return _about(case, replace(check, verdict=Verdict.DOUBTFUL), alone, message)


def _stands_out(case: Case, position: int) -> bool:
    return bool(case.rows.leverage[position] > 3 * len(case.terms) / case.model.n)


def _about(case: Case, check: Check, positions: Positions, predicate: str) -> Check:
    """Names the rows, and offers to leave them out if the model can be fitted without them."""
    named = np.sort(positions[:_MOST_NAMED])
    rows = tuple(case.rows.rows[named].tolist())
    subject = rows_named(rows).capitalize() + (", among others," if len(positions) > len(named) else "")
    can_refit = case.can_refit(case.sample.without(named))
    leave_out = Option(f"Leave out {rows_named(rows)}", tuple(("exclude", str(row)) for row in rows))
    return replace(check, message=f"{subject} {predicate}", rows=rows, remedies=(leave_out,) if can_refit else ())
