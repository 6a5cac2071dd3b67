"""The steps from the fitted curve to its scatter, its intervals and a prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.inference import term_interval
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Term
from analyses.model.expressions.values import floats_of
from analyses.report.curves.derivation.maths import applied
from analyses.report.curves.derivation.writing import (
    StepWriter,
    about,
    digits_to_give,
    figure_table,
    figured,
    grouped,
    minus,
    squared,
)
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
        rss, ss_total = model.ss_residual, model.ss_total
        digits = digits_to_give([model.residual_sd], lambda kept: [(rounded(rss, kept) / model.df_residual).sqrt()])
        numbers = rooted(over(figured(rss, digits), minus(numeral(model.n), numeral(len(fit.terms)))))
        line = Line("", _SD, (related("=", rooted(over(_RSS, df))), related("≈", numbers), about(model.residual_sd)))
        legend = ((letter("n"), "the number of rows"), (letter("p"), "the number of parameters"))
        yield self.step("residual_sd", chained(_SD, about(model.residual_sd, 4)), [line], legend=legend)

        if model.ss_residual:
            yield self._standard_errors()

        r_squared, total = squared(letter("R")), letter("SS", "total")
        digits = digits_to_give([model.r_squared], lambda kept: [1 - rounded(rss, kept) / rounded(ss_total, kept)])
        numbers = minus(numeral(1), over(figured(rss, digits), figured(ss_total, digits)))
        links = (related("=", minus(numeral(1), over(_RSS, total))), related("≈", numbers), about(model.r_squared))
        legend_of_total = ((total, f"the same sum of squares, about the mean of {self.words['y']}"),)
        result = chained(r_squared, about(model.r_squared))
        yield self.step("squares", result, [Line("", r_squared, links)], legend=legend_of_total)

        if model.ss_residual:
            yield self._intervals()

    def _standard_errors(self) -> Step:
        fit, diagonal = self.fit, letter("c", "j")
        lines = []
        for symbol, term in zip(self.parameters.values(), fit.terms, strict=True):
            numbers = self._error_in_numbers(term)
            links = (related("=", beside(_SD, rooted(diagonal))), related("≈", numbers), about(term.std_error))
            lines.append(Line("", applied(letter("SE"), symbol), links))
        matrix = "(JᵀWJ)⁻¹, where W holds the weights and" if fit.spec.weights else "(JᵀJ)⁻¹, where"
        legend = ((diagonal, f"the parameter's entry on the diagonal of {matrix} J holds the slopes in every row"),)
        return self.step("errors", chained(lines[0].subject, about(fit.terms[0].std_error, 4)), lines, legend=legend)

    def _error_in_numbers(self, term: Term) -> Math:
        scale = self.fit.model.unit_error or 1
        entry = (Fraction(term.std_error or 0) / Fraction(scale)) ** 2  # which may be beyond a double
        digits = digits_to_give([term.std_error], lambda kept: [rounded(scale, kept) * rounded(entry, kept).sqrt()])
        return times(figured(scale, digits), rooted(numeral(rounded(entry, digits))))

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
        values = {name: float(floats_of(tree, columns)) for name, tree in zip(self.inputs, fit.spec.x, strict=True)}
        inputs = {name: grouped(figured(value, TYPED_DIGITS)) for name, value in values.items()}

        def height(kept: int) -> list[float]:
            leaves = {name: np.float64(value) for name, value in (values | self.estimates(kept)).items()}
            return [float(floats_of(fit.spec.formula.tree, leaves))]

        lines = [Line("", at, (related("≈", self.with_numbers(inputs, digits_to_give([mean], height))), about(mean)))]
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
        t = self._critical()

        def ends(kept: int) -> list[Decimal]:
            centre, reach = rounded(value, kept), rounded(t, kept) * rounded(error or 0, kept)
            return [centre - reach, centre + reach]

        digits = digits_to_give([low, high], ends)
        margin = times(figured(t, digits), figured(error, digits))
        link = related("≈", chained(figured(value, digits), Math("<mo>±</mo>", r"\pm"), margin))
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
