"""The steps of any model that is more than a plain straight line."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from analyses.by_hand import formulas as line
from analyses.by_hand.exact import ExactRow
from analyses.by_hand.expressions import Expression, Ref, rewritten, total, value_or_none
from analyses.by_hand.model_formulas import coefficient, model_formulas, model_totals, std_error
from analyses.by_hand.notation import Notation
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.model.spec import MAX_DEGREE
from analyses.report.derivation.common import Terms, equation_step, explained, heading, model_step, why_undefined
from analyses.report.derivation.normal_equations import MOST_WRITTEN_OUT, POWERS, normal_steps
from analyses.report.derivation.steps import Line, Step
from analyses.report.derivation.t_curve import t_curve
from analyses.report.derivation.tables import RowLabels, shown_rows
from analyses.report.derivation.working import Working
from analyses.report.maths import coefficient_symbol, letter
from analyses.report.prose.equations import digits_needed
from analyses.report.prose.labels import term_label
from analyses.report.typesetting import added, beside, negative, numeral, over, raised, related, rooted, sigma
from analyses.text.digits import as_typed, figure
from analyses.text.wording import shortened

_WORDS = {
    "coefficient": "a term's coefficient",
    "right_side": "right side of a term's equation",
    "inverse_diagonal": "a term's entry on the diagonal of the inverse matrix",
    "std_error": "standard error of a coefficient",
    "term_t": "t statistic of a coefficient",
    "term_p": "two-sided p-value",
    "term_ci_low": "lower end of a coefficient's interval",
    "term_ci_high": "upper end of a coefficient's interval",
    "term_value": "a term's chosen value",
    "total_weight": "sum of the weights",
    "weighted_y": "weighted sum of y",
    "weighted_y2": "weighted sum of the squares of y",
}
_LONGEST_LABEL = 32
_HC3_OF_A_ROW = over(beside(letter("a", "ji"), letter("e", "i")), added([numeral(1), negative(letter("h", "i"))]))
_HC3 = rooted(sigma(raised(_HC3_OF_A_ROW, numeral(2))))


def _line_formula(name: str, **in_place: Expression) -> Expression:
    """A formula of the straight line, with any of its quantities replaced."""
    return rewritten(line.QUANTITIES[name].formulas[0], {Ref(old): new for old, new in in_place.items()}.get)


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
    """The steps, in parts that a derivation puts together. Its Working has a row for each term."""

    def __init__(self, fit: Fit, notation: Notation, names: Mapping[str, str], given: Mapping[str, Any]) -> None:
        self.fit, self.names, self.terms = fit, names, _terms(fit, notation)
        values = {**model_totals(fit.sums), **given}
        values |= {"coefficient": list(fit.solution.coefficients), "inverse_diagonal": [*fit.solution.inverse_diagonal]}
        formulas = model_formulas(fit.sums) | _FOLLOWING | (_PREDICTING if "term_value" in given else {})
        if fit.spec.robust:
            errors = [term.std_error for term in fit.terms if term.std_error is not None]
            values["std_error"] = list(map(as_typed, errors)) if len(errors) == len(fit.terms) else None
            del formulas["std_error"]
        for name, formula in formulas.items():
            values[name] = value_or_none(formula, values)
        rows = RowLabels("Term", tuple(shortened(term.name, _LONGEST_LABEL) for term in fit.terms), same_units=False)
        reason = partial(why_undefined, values, names["y"])
        self.working = Working(values, formulas, self._words, notation, reason, rows)

    def _words(self, name: str) -> str:
        return _WORDS.get(name) or line.QUANTITIES[name].in_words(self.names["x"], self.names["y"])

    def _step(self, key: str, *reached: str, **extras: Any) -> Step:
        return explained(self.working, key, reached, self.names, **extras)

    def solving(self) -> list[Step]:
        return list(normal_steps(self.working, self.fit.sums, self.terms, self.names))

    def fitting(self) -> Iterator[Step]:
        fit, names = self.fit, self.names
        legend = [(letter("y"), f"{names['y']}, the response")]
        legend += [(of, term_label(fit, term)) for term, (_, of) in zip(fit.terms, self.terms, strict=True) if of]
        if fit.sums.intercept:
            legend.append((self.terms[0][0], "the intercept"))
        legend += [(self.working.symbol("coefficient"), "the coefficient of term j, for each of the terms above")]
        legend += (
            [(letter("w"), f"the row's weight, {shortened(weights)}")] if (weights := fit.spec.weights_name) else []
        )
        levels = any(term.has_level for term in fit.terms)
        note = "A term for a category is 1 in the rows that have that category, and 0 in the rest." if levels else ""
        yield replace(model_step(self.terms, legend, names, slope_first=False), note=note)
        data, residuals = self._row_steps()
        yield data
        yield from self.solving()
        yield equation_step(self.terms, fit.solution.coefficients, digits_needed(fit), names, slope_first=False)
        if "prediction" in self.working.values:
            yield self._step("prediction", "prediction")
        yield residuals
        note = "Each squared residual is multiplied by its row's weight. " if fit.sums.weighted else ""
        note += "The normal equations give this total without going through the rows."
        yield self._step("rss", "ss_residual", note=note, draws_squares=fit.has_one_numeric_x)

    def inference_after_a_line(self) -> list[Step]:
        """The inference, for a reader who has already had the residual sum of squares and the prediction."""
        self.working.written.update(("ss_residual", "prediction"))
        return list(self.inference())

    def inference(self) -> Iterator[Step]:
        fit, values = self.fit, self.working.values
        yield self._step("residual_sd", "df", "residual_sd")
        yield self._robust_step() if fit.spec.robust else self._step("errors", "std_error")
        curve = t_curve(values["term_t"][-1], fit.model.df_residual) if values["k"] == 1 and values["term_t"] else None
        yield self._step("tests", "term_t", "term_p", curve=curve)
        about_zero = "With no intercept, variation is measured about 0 and not about the mean."
        yield self._step("squares", "ss_regression", "ss_total", note="" if fit.sums.intercept else about_zero)
        apart = "Through the origin, R² cannot be compared with that of a fit with an intercept."
        yield self._step("r_squared", "r_squared", note="" if fit.sums.intercept else apart)
        yield self._step("adjusted", "adj_r_squared")
        wald = f"This F assumes an equal spread. The robust Wald F, which the results give, is {figure(fit.model.f)}."
        yield self._step("f", "f", note=wald if fit.spec.robust and fit.model.f is not None else "")
        yield self._step("critical", "t_critical")
        yield self._step("term_intervals", "term_ci_low", "term_ci_high")
        source = "robust covariance matrix" if fit.spec.robust else "whole inverse matrix"
        note = f"The standard error at the chosen values comes from the {source}."
        for key, interval, error in (("mean_interval", "ci", "se_mean"), ("new_interval", "pi", "se_prediction")):
            if values.get(error) is not None:
                yield self._step(key, f"{interval}_low", f"{interval}_high", note=note)

    def _robust_step(self) -> Step:
        title, why = heading("robust", self.names)
        if self.working.values["std_error"] is None:
            reason = self.fit.undefined.get("p") or self.working.why_undefined("std_error")
            return Step("robust", title, "none exist", why, note=reason)
        legend = [(letter("e", "i"), "a row's residual"), (letter("h", "i"), "its leverage")]
        legend += [(letter("a", "ji"), "how much the coefficient changes for 1 more of that row's y")]
        lines = (Line(self._words("std_error"), self.working.symbol("std_error"), (related("=", _HC3),)),)
        return Step(
            "robust", title, "HC3", why, lines, tuple(legend), self.working.table(["std_error"], {}), len(lines)
        )

    def _row_steps(self) -> tuple[Step, Step]:
        """The data, and its fitted values, from a Working that has a row for each data row."""
        sums, wide = self.fit.sums, len(self.terms) > MOST_WRITTEN_OUT
        rows, labels = shown_rows(sums)
        values: dict[str, Any] = {"n": Fraction(sums.n), "y": [row.y for row in rows]}
        values["weight"], symbols, parts = [row.weight for row in rows], {}, []
        for j, ((sign, of), value) in enumerate(zip(self.terms, self.fit.solution.coefficients, strict=True)):
            values[f"b{j}"], symbols[f"b{j}"] = value, sign
            parts.append(Ref(f"b{j}") * Ref(f"x{j}_") if of else Ref(f"b{j}"))
            if of:
                values[f"x{j}_"], symbols[f"x{j}_"] = [row.x[j - sums.first_slope] for row in rows], of
        formulas = {"fitted": sum(parts[1:], parts[0]), "residuals": _line_formula("residuals")}
        values["fitted"] = _fitted(self.fit, rows)
        values["residuals"] = value_or_none(formulas["residuals"], values)
        working = Working(values, formulas, self._words, self.working.notation, str, labels, symbols)
        columns = [name for name in symbols if name.startswith("x")][:MOST_WRITTEN_OUT]
        table = working.table([*columns, "y", "weight"] if sums.weighted else [*columns, "y"], {})
        note = f"The table shows the first {MOST_WRITTEN_OUT} terms." if len(sums.x) > MOST_WRITTEN_OUT else ""
        data = explained(working, "terms", ["n"], self.names, table=table, note=note)
        title, why = heading("residuals", self.names)
        if wide:  # The prediction step already shows one such long sum.
            del formulas["fitted"]
        lines = tuple(map(working.line, formulas))
        table = working.table(["fitted", "residuals"], {})
        result = working.headline(["fitted", "residuals"])
        return data, Step("residuals", title, result, why, lines, table=table, lines_above_table=len(lines))


def _fitted(fit: Fit, rows: Sequence[ExactRow]) -> list[Fraction]:
    """The exact fitted values, worked over one denominator, since adding Fractions with hundreds of digits is slow."""
    coefficients = fit.solution.coefficients
    common = math.lcm(*(value.denominator for value in coefficients))
    whole = [value.numerator * (common // value.denominator) for value in coefficients]
    fitted = []
    for row in rows:
        x = [Fraction(1)] * fit.sums.first_slope + list(row.x)
        scale = math.lcm(*(value.denominator for value in x))
        top = sum(b * value.numerator * (scale // value.denominator) for b, value in zip(whole, x, strict=True))
        fitted.append(Fraction(top, common * scale))
    return fitted


def _terms(fit: Fit, notation: Notation) -> Terms:
    several, terms = len(fit.sums.x) > 1, []
    in_powers = fit.has_one_numeric_x and fit.spec.is_polynomial and len(fit.slopes) <= MAX_DEGREE
    for j in range(0 if fit.sums.intercept else 1, len(fit.slopes) + 1):
        of = POWERS[j - 1] if in_powers else letter("x", str(j))
        terms.append((coefficient_symbol(notation, j, numbered=several), of if j else None))
    return terms


def prediction_values(fit: Fit, prediction: Prediction) -> dict[str, Any]:
    errors = {"se_mean": prediction.se_mean, "se_prediction": prediction.se_prediction}
    given = {name: None if error is None else as_typed(error) for name, error in errors.items()}
    return {**given, "term_value": [Fraction(1)] * fit.sums.first_slope + list(prediction.exact_x)}
