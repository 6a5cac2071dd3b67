"""Can the line be trusted? Five verdicts, the lack-of-fit test, and the rows behind the charts."""

from dataclasses import replace

from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.independence import check_independence
from analyses.fitting.diagnostics.influence import check_influence
from analyses.fitting.diagnostics.lack_of_fit import lack_of_fit
from analyses.fitting.diagnostics.linearity import allow_for_drift, check_linearity
from analyses.fitting.diagnostics.normality import check_normality
from analyses.fitting.diagnostics.observations import kept_observations
from analyses.fitting.diagnostics.row_measures import measure_rows
from analyses.fitting.diagnostics.spread import check_spread
from analyses.fitting.diagnostics.verdicts import soften, unexamined
from analyses.fitting.evidence import Check, LackOfFit, Observations, Verdict
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.result import ModelRow, Term, Variable, choices_for
from analyses.model.spec import ModelSpec
from analyses.text.wording import shortened

_FEWEST_DF = 3  # with fewer, rounded values line up by chance too often


def examine(
    rows: FittedRows,
    spec: ModelSpec,
    response: Variable,
    predictors: tuple[Variable, ...],
    terms: tuple[Term, ...],
    model: ModelRow,
    kind: type[Case] = Case,
) -> tuple[Observations, tuple[Check, ...], LackOfFit | None]:
    measures = measure_rows(rows, model.residual_sd)
    y, *x = (replace(variable, name=shortened(variable.name)) for variable in (response, *predictors))
    case = kind(rows, measures, spec, choices_for(spec, predictors), y, tuple(x), terms, model)
    checks = _checks(case) if measures.scatters and model.df_residual >= _FEWEST_DF else unexamined(case)
    return kept_observations(rows, measures), checks, lack_of_fit(case)


def _checks(case: Case) -> tuple[Check, ...]:
    """The five checks. One fault trips several tests, so each check is told what the earlier ones found."""
    influence = check_influence(case)
    case = replace(case, strays=influence.rows)
    linearity = check_linearity(case)
    independence = check_independence(case, bent=linearity.verdict.is_alarm)
    if independence.verdict.is_alarm:
        linearity = allow_for_drift(case, linearity)
    spread, normality = check_spread(case), check_normality(case)
    if linearity.verdict is Verdict.PROBLEM:
        because = "The bend may be the cause, so deal with that first."
        spread, normality, influence = (soften(check, because) for check in (spread, normality, influence))
    elif spread.verdict is Verdict.PROBLEM and not len(case.measures.pinned):
        because = "The uneven spread may be the cause, so deal with that first."
        normality, influence = soften(normality, because), soften(influence, because)
    return linearity, spread, normality, independence, influence
