"""How a curve was fitted: the sum that is minimised, the steps that converged, and what follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.inference import term_interval
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.model.expressions.calculus import derivative
from analyses.model.expressions.tree import Tree, subtrees
from analyses.model.expressions.values import floats_of
from analyses.report.curves.equation import digits_needed, with_signs
from analyses.report.curves.explanations import EXPLANATIONS, STARTS
from analyses.report.curves.maths import applied, parameter_symbol, typeset_tree
from analyses.report.curves.meanings import meanings
from analyses.report.derivation.steps import Derivation, Line, Step, WorkedTable
from analyses.report.derivation.tables import head_html, latex_array, row_html
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import FITTED, letter
from analyses.report.prose.labels import on_fitted_scale, predictor_names, x_label
from analyses.report.typesetting import (
    Binding,
    Math,
    added,
    beside,
    bracketed,
    chained,
    lowered,
    negative,
    numeral,
    over,
    plain_numeral,
    raised,
    related,
    rooted,
    sigma,
    times,
)
from analyses.text.digits import TYPED_DIGITS, count, figure, percent, rounded

_ROWS_SHOWN = 20
_MOST_PARTS_OF_A_SLOPE = 60
_STEP_DIGITS = 8
_S, _SD, _RSS, _Y = letter("S"), letter("s"), letter("RSS"), letter("y")
_T = raised(letter("t"), Math("<mo>∗</mo>", "*"))


def derive_curve(fit: Fit, confidence: float, prediction: Prediction | None) -> Derivation:
    steps = _CurveSteps(fit, confidence)
    return Derivation([*steps.finding(), *steps.judging(), *(steps.predicting(prediction) if prediction else ())])


def _number(value: float | None, digits: int = LINE_DIGITS) -> Math:
    return numeral(rounded(value or 0, digits))


def _about(value: float | None, digits: int = LINE_DIGITS) -> Math:
    return related("≈", _number(value, digits))


def _minus(left: Math, right: Math) -> Math:
    return added([left, right.magnitude or negative(right)])


def _squared(part: Math) -> Math:
    return raised(part, numeral(2))


def _table(first: str, headings: Sequence[Math], rows: Sequence[tuple[str, Sequence[Decimal]]]) -> WorkedTable:
    """A row without figures marks a gap."""
    body, latex = [], []
    for label, figures in rows:
        cells = [plain_numeral(each) for each in figures]
        gap = f'<tr><td class="gap" colspan="{len(headings) + 1}">⋮ {label}</td></tr>'
        body.append(row_html(label, [text for text, _ in cells]) if cells else gap)
        latex.append(" & ".join([written for _, written in cells] or [r"\vdots"] * len(headings)))
    head = head_html(first, [heading.inline for heading in headings])
    return WorkedTable(f"{head}<tbody>{''.join(body)}</tbody>", latex_array(headings, latex))


@dataclass
class _CurveSteps:
    fit: Fit
    confidence: float

    @cached_property
    def inputs(self) -> dict[str, Math]:
        names = self.fit.spec.formula.inputs
        return {name: letter("x", str(at) if len(names) > 1 else "") for at, name in enumerate(names, 1)}

    @cached_property
    def parameters(self) -> dict[str, Math]:
        return {term.name: parameter_symbol(term.name) for term in self.fit.terms}

    @cached_property
    def words(self) -> dict[str, str]:
        fit = self.fit
        return {"x": predictor_names(fit), "y": on_fitted_scale(fit.response), "level": percent(self.confidence)}

    def in_symbols(self, tree: Tree) -> Math:
        def product(left: Math, right: Math) -> Math:
            return times(left, right) if right.mathml.startswith("<mn>") else beside(left, right)

        return typeset_tree(tree, self.inputs | self.parameters, product)

    def with_numbers(self, inputs: dict[str, Math], fewest_digits: int) -> Math:
        sizes = {
            term.name: _number(abs(term.estimate), max(digits, fewest_digits))
            for term, digits in zip(self.fit.terms, digits_needed(self.fit), strict=True)
        }
        return typeset_tree(with_signs(self.fit), inputs | sizes, times)

    def step(self, key: str, result: Math | str, lines: Sequence[Line] = (), **extras: Any) -> Step:
        title, why = (text.format_map(self.words) for text in EXPLANATIONS[key])
        shown = result if isinstance(result, str) else result.display
        return Step(key, title, f"<span>{shown}</span>", why, tuple(lines), **extras)

    def finding(self) -> Iterator[Step]:
        fit, formula, iteration = self.fit, self.fit.spec.formula, self.fit.iteration
        assert iteration
        curve, error = self.in_symbols(formula.tree), letter("ε")
        legend = [
            (_Y, self.words["y"]),
            *zip(self.inputs.values(), (x_label(fit, tree) for tree in fit.spec.x), strict=True),
            *(
                (symbol, meaning.meaning or "a parameter, to be estimated")
                for symbol, meaning in zip(self.parameters.values(), meanings(fit, self.confidence), strict=False)
            ),
            (error, f"the error: the part of {self.words['y']} that the curve misses"),
        ]
        link = related("=", added([curve, error]))
        yield self.step("model", chained(_Y, link), [Line("", _Y, (link,))], legend=tuple(legend))

        brief, full = (
            related("=", sigma(self._weighted(_squared(added([_Y, negative(each)])))))
            for each in (FITTED, _grouped(curve))
        )
        weights = ((letter("w"), f"the row's weight, {fit.spec.weights_name}"),) if fit.spec.weights else ()
        yield self.step("sum", chained(_S, brief), [Line("", _S, (brief, full))], legend=weights)

        slopes = {name: derivative(formula.tree, name) for name in formula.parameters}
        lines = [
            Line("", self._partial(name), (related("=", self.in_symbols(slope)),))
            for name, slope in slopes.items()
            if sum(1 for _ in subtrees(slope)) <= _MOST_PARTS_OF_A_SLOPE
        ]
        unwritten = "" if len(lines) == len(slopes) else "The slopes that are too long to read are not written out."
        yield self.step("slopes", count(len(slopes), "derivative"), lines, note=unwritten)

        yield self._iterations()

        first = self.with_numbers(self.inputs, 0)
        links = (related("=", curve), related("≈", self.with_numbers(self.inputs, LINE_DIGITS)))
        yield self.step("equation", chained(FITTED, related("≈", first)), [Line("", FITTED, links)])

    def _iterations(self) -> Step:
        fit, iteration = self.fit, self.fit.iteration
        assert iteration
        rows: list[tuple[str, Sequence[Decimal]]] = []
        for before, step in zip((None, *iteration.steps), iteration.steps, strict=False):
            if before and (skipped := step.number - before.number - 1):
                rows.append((f"{count(skipped, 'more step')}", ()))
            figures = [rounded(value, _STEP_DIGITS) for value in (*step.values, step.sum_of_squares)]
            rows.append((str(step.number or "Start"), figures))
        start = STARTS["given" if iteration.start_was_given else "named" if fit.spec.curve else "drawn"]
        digits = count(fit.cross_check.digits, "digit")
        check = f"One more step, taken by statsmodels, leaves the answer unchanged to {digits}."
        taken = count(iteration.steps[-1].number, "step")
        table = _table("Step", [*self.parameters.values(), _S], rows)
        return self.step("steps", f"{taken} to the minimum", table=table, note=f"{start} {check}")

    def judging(self) -> Iterator[Step]:
        fit, model = self.fit, self.fit.model
        square = self._weighted(_squared(_minus(_Y, FITTED)))
        line = Line("", _RSS, (related("=", sigma(square)), _about(model.ss_residual)))
        yield self.step("rss", chained(_RSS, _about(model.ss_residual, 4)), [line], table=self._rows(square))

        df = _minus(letter("n"), letter("p"))
        numbers = rooted(over(_number(model.ss_residual), _minus(numeral(model.n), numeral(len(fit.terms)))))
        line = Line("", _SD, (related("=", rooted(over(_RSS, df))), related("≈", numbers), _about(model.residual_sd)))
        legend = ((letter("n"), "the number of rows"), (letter("p"), "the number of parameters"))
        yield self.step("residual_sd", chained(_SD, _about(model.residual_sd, 4)), [line], legend=legend)

        if model.ss_residual:
            yield self._standard_errors()

        r_squared, total = _squared(letter("R")), letter("SS", "total")
        numbers = _minus(numeral(1), over(_number(model.ss_residual), _number(model.ss_total)))
        links = (related("=", _minus(numeral(1), over(_RSS, total))), related("≈", numbers), _about(model.r_squared))
        legend_of_total = ((total, f"the same sum of squares, about the mean of {self.words['y']}"),)
        result = chained(r_squared, _about(model.r_squared))
        yield self.step("squares", result, [Line("", r_squared, links)], legend=legend_of_total)

        if model.ss_residual:
            yield self._intervals()

    def _standard_errors(self) -> Step:
        fit, diagonal = self.fit, letter("c", "j")
        scale = fit.model.residual_sd or 1
        lines = []
        for symbol, term in zip(self.parameters.values(), fit.terms, strict=True):
            entry = (Decimal(term.std_error or 0) / Decimal(scale)) ** 2
            numbers = times(_number(scale), rooted(numeral(Decimal(f"{entry:.{LINE_DIGITS}g}"))))
            links = (related("=", beside(_SD, rooted(diagonal))), related("≈", numbers), _about(term.std_error))
            lines.append(Line("", applied(letter("SE"), symbol), links))
        matrix = "(JᵀWJ)⁻¹, where W holds the weights and" if fit.spec.weights else "(JᵀJ)⁻¹, where"
        legend = ((diagonal, f"the parameter's entry on the diagonal of {matrix} J holds the slopes in every row"),)
        return self.step("errors", chained(lines[0].subject, _about(fit.terms[0].std_error, 4)), lines, legend=legend)

    def _intervals(self) -> Step:
        fit, t = self.fit, self._critical()
        lines = [Line(f"For {count(fit.model.df_residual, 'degree')} of freedom", _T, (_about(t),))]
        for symbol, term in zip(self.parameters.values(), fit.terms, strict=True):
            low, high = term_interval(fit, term, self.confidence) or (None, None)
            lines.append(self._interval("", symbol, term.estimate, term.std_error, low, high))
        return self.step("critical", chained(_T, _about(t, 4)), lines)

    def predicting(self, prediction: Prediction) -> Iterator[Step]:
        fit, mean, at = self.fit, float(prediction.fitted), lowered(FITTED, numeral(0))
        columns = dict(zip(fit.spec.x_columns, map(np.float64, prediction.x), strict=True))
        values = (_number(float(floats_of(tree, columns)), TYPED_DIGITS) for tree in fit.spec.x)
        inputs = {name: _grouped(value) for name, value in zip(self.inputs, values, strict=True)}
        lines = [Line("", at, (related("≈", self.with_numbers(inputs, LINE_DIGITS + 1)), _about(mean)))]
        if fit.model.ss_residual and prediction.se_mean is not None:
            slopes = ", ".join(figure(slope, LINE_DIGITS) for slope in prediction.exact_x)
            words = f"The standard error of the curve here, where its slopes g are {slopes}, and V is the covariance"
            form = Math("<msup><mi>g</mi><mi>T</mi></msup><mi>V</mi><mi>g</mi>", r"g^{T} V g")
            lines.append(Line(words, letter("SE", "mean"), (related("=", rooted(form)), _about(prediction.se_mean))))
            for words, error in (
                ("The mean of all such cases", prediction.se_mean),
                ("One new case, whose own scatter is added in", prediction.se_prediction),
            ):
                if error is not None:
                    margin = self._critical() * error
                    lines.append(self._interval(words, at, mean, error, mean - margin, mean + margin))
        undone = f"Undoing the transform gives about {figure(prediction.estimate, LINE_DIGITS)}."
        yield self.step(
            "prediction", chained(at, _about(mean, 4)), lines, note=undone if fit.response.transform else ""
        )

    def _critical(self) -> float:
        return t_critical(self.confidence, self.fit.model.df_errors)

    def _interval(
        self, words: str, symbol: Math, value: float, error: float | None, low: float | None, high: float | None
    ) -> Line:
        margin = times(_number(self._critical()), _number(error))
        link = related("≈", chained(_number(value), Math("<mo>±</mo>", r"\pm"), margin))
        return Line(words, symbol, (link,), f"From {figure(low, LINE_DIGITS)} to {figure(high, LINE_DIGITS)}.")

    def _rows(self, square: Math) -> WorkedTable:
        fit, seen = self.fit, self.fit.observations
        first = slice(0, _ROWS_SHOWN if fit.model.n <= _ROWS_SHOWN else _ROWS_SHOWN // 2)
        columns = dict(zip(fit.spec.x_columns, (np.array(x[first]) for x in seen.x), strict=True))
        fitted, residuals = np.array(seen.fitted[first]), np.array(seen.residuals[first])
        weights = [np.array(seen.weights[first])] if seen.weights else []
        squares = residuals**2 * (weights[0] if weights else 1)
        figures = [
            *(floats_of(tree, columns) for tree in fit.spec.x),
            fitted + residuals,
            *weights,
            fitted,
            residuals,
            squares,
        ]
        rows: list[tuple[str, Sequence[Decimal]]] = [
            (str(number), [rounded(value, LINE_DIGITS) for value in row])
            for number, row in zip(seen.rows[first], zip(*figures, strict=True), strict=True)
        ]
        if fit.model.n > len(rows):
            rows.append((count(fit.model.n - len(rows), "more row"), ()))
        headings = [*self.inputs.values(), _Y, *[letter("w")] * len(weights), FITTED, _minus(_Y, FITTED), square]
        return _table("Row", headings, rows)

    def _weighted(self, square: Math) -> Math:
        return beside(letter("w"), square) if self.fit.spec.weights else square

    def _partial(self, name: str) -> Math:
        sign = Math("<mo>∂</mo>", r"\partial")
        return over(chained(sign, FITTED), chained(sign, self.parameters[name]))


def _grouped(part: Math) -> Math:
    return part if part.binding >= Binding.PRODUCT else bracketed(part)
