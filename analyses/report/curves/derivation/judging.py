"""The steps from the fitted curve to its scatter, its intervals and a prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.inference import term_interval
from analyses.fitting.prediction import Prediction
from analyses.model.expressions.values import floats_of
from analyses.report.curves.derivation.maths import applied
from analyses.report.curves.derivation.writing import StepWriter, about, figure_table, figured, grouped, minus, squared
from analyses.report.derivation.steps import Line, Step, WorkedTable
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import FITTED, letter
from analyses.report.typesetting import (
    Math,
    beside,
    chained,
    lowered,
    numeral,
    over,
    raised,
    related,
    rooted,
    sigma,
    times,
)
from analyses.text.digits import TYPED_DIGITS, count, figure, rounded

_ROWS_SHOWN = 20
_SD, _RSS, _Y = letter("s"), letter("RSS"), letter("y")
_T = raised(letter("t"), Math("<mo>∗</mo>", "*"))


class JudgingSteps(StepWriter):
    def judging(self) -> Iterator[Step]:
        fit, model = self.fit, self.fit.model
        square = self.weighted(squared(minus(_Y, FITTED)))
        line = Line("", _RSS, (related("=", sigma(square)), about(model.ss_residual)))
        yield self.step("rss", chained(_RSS, about(model.ss_residual, 4)), [line], table=self._rows(square))
        if fit.spec.errors_are_known:
            why = "The uncertainties are taken as known, so s is 1 whatever the scatter, and the sum above is χ²."
            yield replace(self._standard_errors(), why=why)
            return

        df = minus(letter("n"), letter("p"))
        numbers = rooted(over(figured(model.ss_residual), minus(numeral(model.n), numeral(len(fit.terms)))))
        line = Line("", _SD, (related("=", rooted(over(_RSS, df))), related("≈", numbers), about(model.residual_sd)))
        legend = ((letter("n"), "the number of rows"), (letter("p"), "the number of parameters"))
        yield self.step("residual_sd", chained(_SD, about(model.residual_sd, 4)), [line], legend=legend)

        if model.ss_residual:
            yield self._standard_errors()

        r_squared, total = squared(letter("R")), letter("SS", "total")
        numbers = minus(numeral(1), over(figured(model.ss_residual), figured(model.ss_total)))
        links = (related("=", minus(numeral(1), over(_RSS, total))), related("≈", numbers), about(model.r_squared))
        legend_of_total = ((total, f"the same sum of squares, about the mean of {self.words['y']}"),)
        result = chained(r_squared, about(model.r_squared))
        yield self.step("squares", result, [Line("", r_squared, links)], legend=legend_of_total)

        if model.ss_residual:
            yield self._intervals()

    def _standard_errors(self) -> Step:
        fit, diagonal = self.fit, letter("c", "j")
        scale = fit.model.unit_error or 1
        lines = []
        for symbol, term in zip(self.parameters.values(), fit.terms, strict=True):
            entry = (Decimal(term.std_error or 0) / Decimal(scale)) ** 2
            numbers = times(figured(scale), rooted(numeral(Decimal(f"{entry:.{LINE_DIGITS}g}"))))
            links = (related("=", beside(_SD, rooted(diagonal))), related("≈", numbers), about(term.std_error))
            lines.append(Line("", applied(letter("SE"), symbol), links))
        matrix = "(JᵀWJ)⁻¹, where W holds the weights and" if fit.spec.weights else "(JᵀJ)⁻¹, where"
        legend = ((diagonal, f"the parameter's entry on the diagonal of {matrix} J holds the slopes in every row"),)
        return self.step("errors", chained(lines[0].subject, about(fit.terms[0].std_error, 4)), lines, legend=legend)

    def _intervals(self) -> Step:
        fit, t = self.fit, self._critical()
        lines = [Line(f"For {count(fit.model.df_residual, 'degree')} of freedom", _T, (about(t),))]
        for symbol, term in zip(self.parameters.values(), fit.terms, strict=True):
            low, high = term_interval(fit, term, self.confidence) or (None, None)
            lines.append(self._interval("", symbol, term.estimate, term.std_error, low, high))
        return self.step("critical", chained(_T, about(t, 4)), lines)

    def predicting(self, prediction: Prediction) -> Iterator[Step]:
        fit, mean, at = self.fit, float(prediction.fitted), lowered(FITTED, numeral(0))
        columns = dict(zip(fit.spec.x_columns, map(np.float64, prediction.x), strict=True))
        values = (figured(float(floats_of(tree, columns)), TYPED_DIGITS) for tree in fit.spec.x)
        inputs = {name: grouped(value) for name, value in zip(self.inputs, values, strict=True)}
        lines = [Line("", at, (related("≈", self.with_numbers(inputs, LINE_DIGITS + 1)), about(mean)))]
        if fit.model.unit_error and prediction.se_mean is not None:
            slopes = ", ".join(figure(slope, LINE_DIGITS) for slope in prediction.exact_x)
            words = f"The standard error of the curve here, where its slopes g are {slopes}, and V is the covariance"
            form = Math("<msup><mi>g</mi><mi>T</mi></msup><mi>V</mi><mi>g</mi>", r"g^{T} V g")
            lines.append(Line(words, letter("SE", "mean"), (related("=", rooted(form)), about(prediction.se_mean))))
            for words, error in (
                ("The mean of all such cases", prediction.se_mean),
                ("One new case, whose own scatter is added in", prediction.se_prediction),
            ):
                if error is not None:
                    margin = self._critical() * error
                    lines.append(self._interval(words, at, mean, error, mean - margin, mean + margin))
        undone = f"Undoing the transform gives about {figure(prediction.estimate, LINE_DIGITS)}."
        yield self.step("prediction", chained(at, about(mean, 4)), lines, note=undone if fit.response.transform else "")

    def _critical(self) -> float:
        return t_critical(self.confidence, self.fit.model.df_errors)

    def _interval(
        self, words: str, symbol: Math, value: float, error: float | None, low: float | None, high: float | None
    ) -> Line:
        margin = times(figured(self._critical()), figured(error))
        link = related("≈", chained(figured(value), Math("<mo>±</mo>", r"\pm"), margin))
        return Line(words, symbol, (link,), f"From {figure(low, LINE_DIGITS)} to {figure(high, LINE_DIGITS)}.")

    def _rows(self, square: Math) -> WorkedTable:
        fit, seen = self.fit, self.fit.observations
        first = slice(0, _ROWS_SHOWN if fit.model.n <= _ROWS_SHOWN else _ROWS_SHOWN // 2)
        fitted, residuals = np.array(seen.fitted[first]), np.array(seen.residuals[first])
        headings = [*self.inputs.values(), _Y]
        figures = [*(fit.observed(tree)[first] for tree in fit.spec.x), fitted + residuals]
        squares = residuals**2
        if seen.weights:
            headings.append(letter("w"))
            figures.append(np.array(seen.weights[first]))
            squares *= figures[-1]
        headings += [FITTED, minus(_Y, FITTED), square]
        figures += [fitted, residuals, squares]
        rows: list[tuple[str, Sequence[Decimal]]] = [
            (str(number), [rounded(value, LINE_DIGITS) for value in row])
            for number, row in zip(seen.rows[first], zip(*figures, strict=True), strict=True)
        ]
        if fit.model.n > len(rows):
            rows.append((count(fit.model.n - len(rows), "more row"), ()))
        return figure_table("Row", headings, rows)
