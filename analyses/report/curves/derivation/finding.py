"""The steps from the model to its fitted equation."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from analyses.model.expressions.calculus import derivative
from analyses.model.expressions.tree import subtrees
from analyses.report.curves.derivation.explanations import STARTS
from analyses.report.curves.derivation.maths import tidied
from analyses.report.curves.derivation.writing import StepWriter, figure_table, grouped, squared
from analyses.report.curves.meanings import meanings
from analyses.report.derivation.steps import Line, Step
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import FITTED, letter
from analyses.report.prose.labels import x_label
from analyses.report.typesetting import (
    Math,
    added,
    chained,
    negative,
    over,
    related,
    sigma,
)
from analyses.text.digits import count, rounded

_MOST_PARTS_OF_A_SLOPE = 80
_STEP_DIGITS = 8
_S, _Y = letter("S"), letter("y")


class FindingSteps(StepWriter):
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
            related("=", sigma(self.weighted(squared(added([_Y, negative(each)])))))
            for each in (FITTED, grouped(curve))
        )
        weights = ((letter("w"), f"the row's weight, {fit.spec.weights_name}"),) if fit.spec.weights else ()
        yield self.step("sum", chained(_S, brief), [Line("", _S, (brief, full))], legend=weights)

        slopes = {name: tidied(derivative(formula.tree, name)) for name in formula.parameters}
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
        table = figure_table("Step", [*self.parameters.values(), _S], rows)
        return self.step("steps", f"{taken} to the minimum", table=table, note=f"{start} {check}")

    def _partial(self, name: str) -> Math:
        sign = Math("<mo>∂</mo>", r"\partial")
        return over(chained(sign, FITTED), chained(sign, self.parameters[name]))
