"""The steps of any model that is more than a plain straight line."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from analyses.by_hand.expressions import Expression, Ref, rewritten, total, value_or_none
from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.model_formulas import coefficient, model_formulas, model_totals, std_error
from analyses.by_hand.notation import Notation
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.model.spec import MAX_DEGREE
from analyses.report.derivation.common import Terms, equation_step, explained, in_role, model_step, why_undefined
from analyses.report.derivation.normal_equations import MOST_WRITTEN_OUT, POWERS, normal_steps
from analyses.report.derivation.rows import row_steps
from analyses.report.derivation.steps import Step
from analyses.report.derivation.t_curve import t_curve
from analyses.report.derivation.tables import RowLabels
from analyses.report.derivation.working import Working
from analyses.report.maths import coefficient_symbol, letter
from analyses.report.prose.equations import digits_needed
from analyses.report.prose.labels import term_label
from analyses.report.typesetting import Math
from analyses.text.digits import as_typed
from analyses.text.wording import shortened

_WORDS = {
    "coefficient": "a term's coefficient",
    "right_side": "right side of a term's normal equation",
    "inverse_diagonal": "a term's entry on the diagonal of the inverse matrix",
    "std_error": "standard error of a coefficient",
    "term_t": "t statistic of a coefficient",
    "term_p": "two-sided p-value",
    "term_ci_low": "lower end of a coefficient's interval",
    "term_ci_high": "upper end of a coefficient's interval",
    "term_value": "a term's chosen value; for the intercept it is 1",
    "total_weight": "sum of the weights",
    "weighted_y": "weighted sum of y",
    "weighted_y2": "weighted sum of the squares of y",
}
_LONGEST_LABEL = 32
_A_COEFFICIENT = "term j's coefficient: how much predicted {y} changes when that term alone goes up by 1"
_LEVELS = "A term for a category is 1 in the rows that have that category, and 0 in the rest."
_SHORTCUT = "The normal equations give this total without going through the rows."
_THROUGH_THE_ORIGIN = {
    "squares": "With no intercept, variation is measured about 0 and not about the mean.",
    "r_squared": "Through the origin, R² cannot be compared with that of a fit with an intercept.",
}


def _line_formula(name: str, **in_place: Expression) -> Expression:
    """A formula of the straight line, with any of its quantities replaced."""
    return rewritten(QUANTITIES[name].formulas[0], {Ref(old): new for old, new in in_place.items()}.get)


_FOLLOWING = {
    "term_p": _line_formula("p", t=Ref("term_t")),
    "t_critical": _line_formula("t_critical"),
    **{
        f"term_ci_{end}": _line_formula(f"slope_ci_{end}", slope=coefficient, se_slope=std_error)
        for end in ("low", "high")
    },
}
_PREDICTING = {
    "prediction": total(coefficient * Ref("term_value")),
    **{name: _line_formula(name) for name in ("ci_low", "ci_high", "pi_low", "pi_high")},
}


class ModelSteps:
    """A model's steps, in parts that a derivation puts together. Its Working has a row for each term."""

    covariance = "whole inverse matrix"  # what the standard error of a prediction comes from

    def __init__(self, fit: Fit, notation: Notation, names: Mapping[str, str], given: Mapping[str, Any]) -> None:
        self.fit, self.names, self.terms = fit, names, _terms(fit, notation)
        self.notes, stated = self.step_notes(), self.stated_values()
        values = {**model_totals(fit.sums), **given, **stated}
        formulas = model_formulas(fit.sums) | _FOLLOWING | (_PREDICTING if "term_value" in given else {})
        formulas = {name: formula for name, formula in formulas.items() if name not in stated}
        for name, formula in formulas.items():
            values[name] = value_or_none(formula, values)
        rows = RowLabels("Term", tuple(shortened(term.name, _LONGEST_LABEL) for term in fit.terms), same_units=False)
        reason = partial(why_undefined, values, names["y"])
        self.working = Working(values, formulas, self._words, notation, reason, rows)

    def stated_values(self) -> dict[str, Any]:
        """The values that are taken from the fit, and not worked on the page."""
        solution = self.fit.solution
        return {"coefficient": list(solution.coefficients), "inverse_diagonal": list(solution.inverse_diagonal)}

    def step_notes(self) -> dict[str, str]:
        """What is said under a step, by its key."""
        at_chosen_values = f"The standard error at the chosen values comes from the {self.covariance}."
        notes = {"rss": _SHORTCUT, "mean_interval": at_chosen_values, "new_interval": at_chosen_values}
        if self.fit.sums.weighted:
            notes["rss"] = f"Each squared residual is multiplied by its row's weight. {_SHORTCUT}"
        return notes if self.fit.sums.intercept else notes | _THROUGH_THE_ORIGIN

    def fitting(self) -> Iterator[Step]:
        fit, names = self.fit, self.names
        response, predictors = in_role("y", "the response", names), self._predictor_legend()
        yield self._model_step([response, *predictors])
        data, residuals = row_steps(fit, self.terms, self.working, names)
        yield replace(data, legend=(*predictors[:MOST_WRITTEN_OUT], response))
        yield from normal_steps(self.working, fit.sums, self.terms, names)
        equation = equation_step(self.terms, fit.solution.coefficients, digits_needed(fit), names, slope_first=False)
        yield replace(equation, legend=(*equation.legend, *predictors[:MOST_WRITTEN_OUT]))
        if "prediction" in self.working.values:
            yield self._step("prediction", "prediction")
        yield residuals
        yield self._step("rss", "ss_residual", draws_squares=fit.has_one_numeric_x)

    def inference(self) -> Iterator[Step]:
        values = self.working.values
        yield self._step("residual_sd", "df", "residual_sd")
        yield self.errors_step()
        has_one_t = values["k"] == 1 and values["term_t"]
        curve = t_curve(values["term_t"][-1], self.fit.model.df_residual) if has_one_t else None
        yield self._step("tests", "term_t", "term_p", curve=curve)
        yield self._step("squares", "ss_regression", "ss_total")
        yield self._step("r_squared", "r_squared")
        yield self._step("adjusted", "adj_r_squared")
        yield self._step("f", "f")
        yield self._step("critical", "t_critical")
        yield self._step("term_intervals", "term_ci_low", "term_ci_high")
        if values.get("se_mean") is not None:
            yield self._step("mean_interval", "ci_low", "ci_high")
        if values.get("se_prediction") is not None:
            yield self._step("new_interval", "pi_low", "pi_high")

    def errors_step(self) -> Step:
        return self._step("errors", "std_error")

    def within_a_line(self, line: list[Step]) -> list[Step]:
        """A straight line's own steps, with the normal equations put in before its equation."""
        equation = [step.key for step in line].index("equation")
        return [*line[:equation], *normal_steps(self.working, self.fit.sums, self.terms, self.names), *line[equation:]]

    def _predictor_legend(self) -> list[tuple[Math, str]]:
        pairs = zip(self.fit.terms, self.terms, strict=True)
        return [(of, term_label(self.fit, term)) for term, (_, of) in pairs if of]

    def _model_step(self, legend: list[tuple[Math, str]]) -> Step:
        legend += [(sign, "the intercept") for sign, of in self.terms if of is None]
        legend.append((self.working.symbol("coefficient"), _A_COEFFICIENT.format_map(self.names)))
        if weights := self.fit.spec.weights_name:
            legend.append((letter("w"), f"the row's weight, {shortened(weights)}"))
        step = model_step(self.terms, legend, self.names, slope_first=False)
        return replace(step, note=_LEVELS) if any(term.has_level for term in self.fit.terms) else step

    def _step(self, key: str, *reached: str, **extras: Any) -> Step:
        return explained(self.working, key, reached, self.names, note=self.notes.get(key, ""), **extras)

    def _words(self, name: str) -> str:
        return _WORDS.get(name) or QUANTITIES[name].in_words(self.names["x"], self.names["y"])


def _terms(fit: Fit, notation: Notation) -> Terms:
    in_powers = fit.has_one_numeric_x and fit.spec.is_polynomial and len(fit.slopes) <= MAX_DEGREE
    terms: list[tuple[Math, Math | None]] = [(coefficient_symbol(notation, 0), None)] if fit.sums.intercept else []
    for j in range(1, len(fit.slopes) + 1):
        sign = coefficient_symbol(notation, j, numbered=len(fit.slopes) > 1)
        terms.append((sign, POWERS[j - 1] if in_powers else letter("x", str(j))))
    return terms


def prediction_values(fit: Fit, prediction: Prediction) -> dict[str, Any]:
    errors = {"se_mean": prediction.se_mean, "se_prediction": prediction.se_prediction}
    given = {name: None if error is None else as_typed(error) for name, error in errors.items()}
    return {**given, "term_value": fit.sums.with_constant(prediction.exact_x)}
