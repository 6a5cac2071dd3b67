"""The rows of the results page's tables, and the lines that say what was left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median
from typing import NamedTuple

from analyses.fitting.inference import Alternative, SlopeTest, slope_test, term_interval
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import CrossCheck, Fit, Term, Variable
from analyses.model.expressions.tree import Call
from analyses.model.spec import Filter
from analyses.model.terms import Factor
from analyses.report.prose.labels import term_label
from analyses.report.prose.vocabulary import coefficient_writer
from analyses.text.digits import aligned, count, digits_to_tell_apart, figure, interval_text, rounded
from analyses.text.wording import shortened

ROWS_NAMED = 12
COMPARED_DIGITS = 12
_SHIFTS_NAMED = 2


@dataclass(frozen=True)
class CoefficientRow:
    name: str
    term: Term
    estimate: str
    std_error: str
    std_error_scaled: str
    interval: str | None
    test: SlopeTest | None


class ListedRow(NamedTuple):
    number: int
    excluded: bool
    values: tuple[float | None, ...]  # the predictors, y, the fitted value and the residual


def coefficient_rows(fit: Fit, confidence: float, null_value: float, alternative: Alternative) -> list[CoefficientRow]:
    rows, written = [], coefficient_writer(fit.spec)
    for term in fit.terms:
        low, high = term_interval(fit, term, confidence) or (None, None)
        digits = digits_to_tell_apart(low, high)
        test = None if term.is_intercept else slope_test(fit, term, null_value, alternative)
        figures = written(term.estimate, digits), written(term.std_error), written(term.std_error_scaled)
        interval = interval_text(low, high, digits, written)
        rows.append(CoefficientRow(_term_name(fit, term), term, *figures, interval, test))
    return rows


def _term_name(fit: Fit, term: Term) -> str:
    """A column or level goes by its own name, and whatever is worked out from them as the equation has it."""
    is_worked_out = len(term.factors) > 1 or any(isinstance(factor.tree, Call) for factor in term.factors)
    return term_label(fit, term) if is_worked_out and not fit.groups else term.name


def compared_with_baselines(fit: Fit) -> list[Variable]:
    """The categories whose first level has no term of its own."""
    present = {term.factors for term in fit.terms}
    return [
        each
        for each in fit.predictors
        if each.levels and each != fit.grouping and (Factor(each.name, 0),) not in present
    ]


def predicted(prediction: Prediction) -> dict[str, str | None]:
    digits = digits_to_tell_apart(prediction.ci_low, prediction.ci_high)
    return {
        "estimate": figure(prediction.estimate, digits),
        "mean": interval_text(prediction.ci_low, prediction.ci_high, digits),
        "single": interval_text(prediction.pi_low, prediction.pi_high, digits),
    }


def comparison_rows(check: CrossCheck) -> list[tuple[str, str, str, int]]:
    """The cross-check's rows.

    Where the exact figure is 0 and the two agree, what statsmodels has is rounding noise and is shown as such.
    """
    return [
        (
            row.label,
            figure(row.by_hand, COMPARED_DIGITS),
            "≈ 0" if row.statsmodels and not row.by_hand and check.agrees else figure(row.statsmodels, COMPARED_DIGITS),
            row.digits,
        )
        for row in check.comparisons
    ]


def data_rows(fit: Fit) -> list[ListedRow]:
    seen = fit.observations
    used = zip(seen.rows, zip(*seen.x, seen.y, seen.fitted, seen.residuals, strict=True), strict=True)
    rows = [ListedRow(number, False, values) for number, values in used]
    return sorted(rows + [ListedRow(p.row, True, (*p.x, p.y, p.fitted, p.residual)) for p in fit.excluded])


def data_cells(fit: Fit, rows: Sequence[ListedRow]) -> list[tuple[ListedRow, tuple[str, ...]]]:
    *typed, fitted, residuals = zip(*(row.values for row in rows), strict=True)
    variables = (*fit.predictors, fit.response)
    columns = [_typed_cells(variable, values) for variable, values in zip(variables, typed, strict=True)]
    sizes = [abs(residual) for residual in residuals if residual]
    places = 3 - rounded(median(sizes), 4).adjusted() if sizes else None
    columns += [aligned(fitted, places), aligned(residuals, places)]
    return list(zip(rows, zip(*columns, strict=True), strict=True))


def left_out_lines(fit: Fit, cell_texts: Mapping[int, str]) -> list[str]:
    """A line for each reason. `cell_texts` quotes what stood in a row's cell, for those who may see it."""
    lines = [f"Only rows where {filter_in_words(kept)} are used." for kept in fit.spec.filters]
    for group in sorted(fit.left_out, key=lambda group: group.code != "filtered"):
        named = [f"{row} (“{cell_texts[row]}”)" if row in cell_texts else str(row) for row in group.rows[:ROWS_NAMED]]
        more = f" and {group.count - len(named):,} more" if group.count > len(named) else ""
        was, rows = ("was", "row") if group.count == 1 else ("were", "rows")
        why = "by hand" if group.code == "excluded" else f"because {group.reason}"
        lines.append(f"{count(group.count, 'row')} {was} left out {why}: {rows} {', '.join(named)}{more}.")
        if group.reason_given:
            lines[-1] += f" The reason given: “{group.reason_given}”."
    return lines


def filter_in_words(kept: Filter) -> str:
    if kept.levels:
        return f"{kept.column} is {' or '.join(kept.levels)}"
    if kept.low and kept.high:
        return f"{kept.column} is from {kept.low} to {kept.high}"
    return f"{kept.column} is at least {kept.low}" if kept.low else f"{kept.column} is at most {kept.high}"


def slope_shifts(fit: Fit) -> list[str]:
    """How the slope moved when rows were excluded; of several, those that moved by the most standard errors."""
    paired = zip(fit.terms, fit.estimates_with_excluded or (), strict=False)
    slopes = [(term, before) for term, before in paired if not term.is_intercept and before is not None]
    slopes.sort(key=lambda pair: -abs(pair[0].estimate - pair[1]) / (pair[0].std_error or 1))
    lines = []
    for term, before in slopes[:_SHIFTS_NAMED]:
        name = "The slope" if fit.model.df_model == 1 else f"The coefficient of {term_label(fit, term)}"
        if fit.groups:
            name = f"The coefficient “{shortened(term.name)}”"
        name = name if term.factors else term.name
        digits = digits_to_tell_apart(before, term.estimate)
        old, new = figure(before, digits), figure(term.estimate, digits)
        lines.append(f"{name} stayed at {new}." if old == new else f"{name} moved from {old} to {new}.")
    if len(slopes) > len(lines):
        lines.append("The others moved by fewer standard errors.")
    return lines


def _typed_cells(variable: Variable, values: Sequence[float]) -> list[str]:
    if variable.kind == "category":
        return [variable.levels[int(value)] for value in values]
    if variable.kind == "date":
        elapsed = (timedelta(milliseconds=round(days * 86_400_000)) for days in values)
        return [variable.moment_text(variable.origin_moment + each) for each in elapsed]
    return aligned(values)
