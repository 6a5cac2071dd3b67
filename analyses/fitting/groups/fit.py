"""From a table and a grouped model to a fit that holds each group's own."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.special import chdtrc

from analyses.fitting.diagnostics.verdicts import DOUBTFUL_P
from analyses.fitting.evidence import ErrorBars
from analyses.fitting.groups import merging
from analyses.fitting.groups.equal_slopes import Fitter, equal_slopes
from analyses.fitting.groups.splitting import Split, split
from analyses.fitting.inference import f_tail
from analyses.fitting.least_squares.cross_check import verdict_on
from analyses.fitting.result import Comparison, CrossCheck, EqualSlopes, Fit, Group, ModelRow, Variable
from analyses.fitting.selection import select_rows
from analyses.model.expressions.tree import substituted
from analyses.model.grouping import MAX_COEFFICIENTS, group_in_words
from analyses.model.refusals import bad_option, undoing
from analyses.model.spec import ModelSpec
from analyses.tables.table import Kind, Table
from analyses.text.digits import count, figure
from analyses.text.notices import Denied, Note, Option, Refusal
from analyses.text.wording import listed, shortened

_LEFT_OUT_ROWS_KEPT = 100
_MOST_GROUPS_LISTED_IN_FULL = 5
_UNEQUAL_SCATTER = 2  # the ratio of residual SDs from which the F test is doubted
_OF_EACH_GROUP = "It belongs to each group's own fit, and the table of groups has it."


def fit_groups(table: Table, spec: ModelSpec, fit_table: Fitter) -> Fit:
    parts = split(table, spec)
    names, fits = parts.variable.levels, _own_fits(parts, fit_table)
    test, checked = equal_slopes(parts, fits, fit_table)
    groups = [
        Group(name, replace(fit, observations=seen, error_bars=_bars_of(fit, seen.rows)))
        for name, fit, seen in zip(names, fits, merging.thinned(fits), strict=True)
    ]
    in_words = [replace(group, name=group_in_words(spec, group.name)) for group in groups]
    model, of_each_x = _model_row(spec, fits), zip(*(fit.predictors for fit in fits), strict=True)
    before = [value for fit in fits for value in fit.estimates_with_excluded or [None] * len(fit.terms)]
    return Fit(
        spec=spec,
        response=_response(spec, fits),
        predictors=(*(_spanning(each, fits) for each in of_each_x), parts.variable),
        terms=tuple(replace(term, name=f"{group.name}: {term.name}") for group in groups for term in group.fit.terms),
        model=model,
        undefined={
            name: _OF_EACH_GROUP for name, value in vars(model).items() if value is None and name != "chi_squared"
        },
        cross_check=_cross_check(groups, checked),
        observations=merging.merged_observations(groups),
        checks=merging.merged_checks(in_words),
        lack_of_fit=None,
        left_out=parts.selection.left_out(_LEFT_OUT_ROWS_KEPT),
        excluded=tuple(
            replace(point, x=(*point.x, float(position))) for position, fit in enumerate(fits) for point in fit.excluded
        ),
        estimates_with_excluded=tuple(before) if any(fit.estimates_with_excluded for fit in fits) else None,
        notes=(*merging.merged_notes(in_words), *_notes(parts, fits), *_on_unequal_scatter(spec, fits, test)),
        groups=tuple(map(_without_repeats, groups)),
        equal_slopes=test,
    )


def _bars_of(fit: Fit, rows: Sequence[int]) -> ErrorBars | None:
    return fit.error_bars and fit.error_bars.only((*rows, *(point.row for point in fit.excluded)))


def _own_fits(parts: Split, fit_table: Fitter) -> list[Fit]:
    fits: list[Fit] = []
    for name, model in zip(parts.variable.levels, parts.models, strict=True):
        try:
            fits.append(fit_table(parts.table, model))
        except Denied:
            raise
        except Refusal as refusal:
            raise _in_group(parts, name, model, refusal) from None
        if (total := len(fits[0].terms) * len(parts.models)) > MAX_COEFFICIENTS:
            message = f"These groups need {total:,} coefficients in all, and the most is {MAX_COEFFICIENTS}."
            raise bad_option(_field(parts.spec), f"{message} Use fewer predictors or fewer groups.")
        for own, first in zip(fits[-1].predictors, fits[0].predictors, strict=True):
            if own.levels != first.levels:
                message = (
                    f"“{shortened(name)}” and “{shortened(parts.variable.levels[0])}” do not have the same categories "
                    f"of “{shortened(own.name)}”, so they cannot have the same model."
                )
                raise bad_option(_field(parts.spec), message)
    return fits


def _field(spec: ModelSpec) -> str:
    return "by" if spec.by else "also_y"


def _in_group(parts: Split, name: str, model: ModelSpec, refusal: Refusal) -> Refusal:
    """A group's refusal, which names it and offers to go on without it."""
    spec, message = parts.spec, refusal.message
    if refusal.code == "too_much_work" or (refusal.code == "bad_option" and spec.by):
        return refusal
    if refusal.code == "too_few_rows":
        rows = count(len(select_rows(parts.table, model).used), "complete row")
        message = f"It has {rows}, which is too few for this model."
    options = (*(() if refusal.code == "too_few_rows" else refusal.options), *_without(parts, name))
    where = f"the group “{shortened(name)}” of “{shortened(spec.by)}”" if spec.by else f"“{shortened(name)}”"
    return Refusal(
        refusal.code,
        f"There is no fit for {where}. {message}",
        field=refusal.field or _field(spec),
        options=(*options, *undoing(_field(spec))),
    )


def _without(parts: Split, name: str) -> tuple[Option, ...]:
    by, others = parts.spec.by, [level for level in parts.variable.levels if level != name]
    if by is None or len(others) < 2 or parts.table[by].info.kind is Kind.DATE:
        return ()
    return (Option(f"Leave out {shortened(name, 40)}", only_levels(parts.spec, others)),)


def only_levels(spec: ModelSpec, levels: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """The request fields that keep just these groups, and every filter on another column."""
    others = (value for kept in spec.filters if kept.column != spec.by for value in kept.as_typed)
    return tuple(("filter", value) for value in ("", *others, *(f"{spec.by}={level}" for level in levels)))


def _without_repeats(group: Group) -> Group:
    """A group's fit, less what the whole fit holds."""
    spec = replace(group.fit.spec, filters=(), exclusions=())
    checked = replace(group.fit.cross_check, comparisons=())
    return replace(group, fit=replace(group.fit, spec=spec, left_out=(), notes=(), cross_check=checked))


def _spanning(variables: Sequence[Variable], fits: Sequence[Fit]) -> Variable:
    rows = sum(fit.model.n for fit in fits)
    mean = sum(each.mean * (fit.model.n / rows) for each, fit in zip(variables, fits, strict=True))
    low, high = min(each.low for each in variables), max(each.high for each in variables)
    return replace(variables[0], low=low, high=high, mean=min(max(mean, low), high))


def _response(spec: ModelSpec, fits: Sequence[Fit]) -> Variable:
    response = _spanning([fit.response for fit in fits], fits)
    if spec.by:
        return response
    name = listed([shortened(fit.response.name, 30) for fit in fits], 4)
    unit = response.unit if all(fit.response.unit == response.unit for fit in fits) else None
    transform = response.transform and substituted(response.transform, {response.name: name})
    return replace(response, name=name, unit=unit, symbol="", transform=transform)


def _model_row(spec: ModelSpec, fits: Sequence[Fit]) -> ModelRow:
    """All the fits as one model, as R has it with the group crossed with every term."""
    n, df_residual = sum(fit.model.n for fit in fits), sum(fit.model.df_residual for fit in fits)
    df_model = n - df_residual - spec.first_slope
    left, total = (math.fsum(getattr(fit.model, name) for fit in fits) for name in ("ss_residual", "ss_total"))
    r_squared = adjusted = f = None
    if spec.by and fits[0].exact:
        weight, y, yy = (sum(getattr(fit.sums, name) for fit in fits) for name in ("total_weight", "y", "yy"))
        exact_total = yy - y * y / weight if spec.intercept else yy
        exact_left = sum((fit.solution.ss_residual for fit in fits), Fraction(0))
        total = float(exact_total)
        if exact_total:
            r_squared = float(1 - exact_left / exact_total)
        if exact_total and df_residual:
            adjusted = float(1 - exact_left / exact_total * (df_model + df_residual) / df_residual)
        if left > total * 1e-290 and not (spec.robust or spec.errors_are_known):
            f = float((exact_total / exact_left - 1) * df_residual / df_model)
    return ModelRow(
        n=n,
        df_model=df_model,
        df_residual=df_residual,
        r=None,
        r_squared=r_squared,
        adj_r_squared=adjusted,
        residual_sd=math.sqrt(left / df_residual) if df_residual and spec.by else None,
        f=f,
        p=f_tail(f, df_model, df_residual),
        ss_regression=max(total - left, 0),
        ss_residual=left,
        ss_total=total,
        chi_squared=left if spec.errors_are_known else None,
    )


def _cross_check(groups: Sequence[Group], of_test: Sequence[Comparison]) -> CrossCheck:
    """The groups' cross-checks and the test's, together. Of many groups, each keeps only its least agreeing figure."""
    own: list[Comparison] = []
    for group in groups:
        rows = group.fit.cross_check.comparisons
        if len(groups) > _MOST_GROUPS_LISTED_IN_FULL:
            rows = (min(rows, key=lambda row: row.digits),)
        own += (replace(row, label=f"{shortened(group.name, 40)}: {row.label}") for row in rows)
    whole = verdict_on([*own, *of_test])
    return replace(whole, agrees=whole.agrees and all(group.fit.cross_check.agrees for group in groups))


def _notes(parts: Split, fits: Sequence[Fit]) -> tuple[Note, ...]:
    if parts.spec.by:
        return tuple(note for note in parts.table[parts.spec.by].info.notes if note.code == "value_labels")
    if all(fit.model.n == len(parts.selection.used) for fit in fits):
        return ()
    return (Note("own_rows", "A row with no value for one of the columns predicted is still used for the others."),)


def _on_unequal_scatter(spec: ModelSpec, fits: Sequence[Fit], test: EqualSlopes) -> tuple[Note, ...]:
    """A warning where Bartlett's test finds the groups' scatter far from equal, since the F test pools it."""
    models = [fit.model for fit in fits if fit.model.residual_sd]
    if test.df_residual is None or test.f is None or spec.robust or len(models) < 2:
        return ()
    sd, df = np.array([(model.residual_sd, model.df_residual) for model in models]).T
    logs = 2 * (np.log(sd) - np.log(sd.max()))
    statistic = df.sum() * np.log(np.average(np.exp(logs), weights=df)) - df @ logs
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (len(df) - 1))
    if sd.max() < _UNEQUAL_SCATTER * sd.min() or chdtrc(len(df) - 1, statistic / correction) >= DOUBTFUL_P:
        return ()
    message = (
        f"The scatter differs between the groups, with residual SDs from {figure(sd.min(), 3)} to "
        f"{figure(sd.max(), 3)}. Each group's own figures hold, but the test that compares them takes it to be equal."
    )
    options = (Option("Use robust errors", (("robust", "true"),)),) if fits[0].exact else ()
    return (Note("unequal_scatter", message, warning=True, options=options),)
